//! The scenes on Box3D, with its default settings.

use boxddd::SphericalJointDef;
use boxddd::prelude::*;
use surefoot::Pose;
use surefoot_benches::settings::{DT, FRICTION, GRAVITY, RAY_LENGTH, SUBSTEPS};
use surefoot_benches::{Body, Description, Engine, JointKind, Mesh, Moved, Ray, Solid};

use crate::{narrow, widen};

const SOUND: &str = "the scenes give Box3D no cause to refuse";
const NO_CHARACTERS: &str = "Box3D plays no scene with characters";
/// Box3D's cylinder is a prism. With this many sides, a barrel's is within 8 mm of round.
const CYLINDER_SIDES: i32 = 16;
/// Corners of a mesh that are this close are one, so that the edges between them count as inner ones.
const WELD_DISTANCE: f32 = 0.001;

pub struct Box3d {
    world: World,
    bodies: Vec<BodyId>,
}

impl Box3d {
    fn try_build(description: &Description) -> boxddd::Result<Self> {
        let foundation = Foundation::initialize_default()?;
        let gravity: Vec3 = narrow([0.0, GRAVITY, 0.0]);
        let mut world = foundation.create_world(foundation.world_def_builder().gravity(gravity).build()?)?;
        let material = foundation
            .shape_def_builder()
            .friction(FRICTION as f32)
            .density(description.density as f32)
            .build()?;

        let ground = world.create_body(foundation.body_def_builder().build()?)?;
        if let Some(mesh) = &description.mesh {
            world.create_mesh_shape(ground, &material, mesh_data(mesh)?, [1.0; 3])?;
        }
        let mut create = |body: &Body, body_type| -> boxddd::Result<BodyId> {
            let Transform { p, q } = transform(body.pose);
            let def = foundation
                .body_def_builder()
                .body_type(body_type)
                .position(p)
                .rotation(q)
                .enable_sleep(false);
            let id = world.create_body(def.build()?)?;
            create_shape(&mut world, id, &material, &body.solid)?;
            Ok(id)
        };
        for body in description.static_bodies() {
            create(&body, BodyType::Static)?;
        }
        let dynamic: Vec<_> = description.dynamic_bodies().collect();
        let bodies =
            dynamic.iter().map(|body| create(body, BodyType::Dynamic)).collect::<boxddd::Result<Vec<_>>>()?;

        for joint in &description.joints {
            let (parent, child) = (joint.parent.map_or(ground, |parent| bodies[parent]), bodies[joint.child]);
            let [a, b] = joint.local_frames(&dynamic, surefoot::Vec3::Z).map(transform);
            let ball = SphericalJointDef::new(parent, child).local_frame_a(a).local_frame_b(b);
            match joint.kind {
                JointKind::Ball => world.create_spherical_joint(ball),
                JointKind::Cone(swing) => world.create_spherical_joint(ball.cone_limit(true, swing as f32)),
                JointKind::Hinge(angle) => {
                    let hinge = RevoluteJointDef::new(parent, child).local_frame_a(a).local_frame_b(b);
                    world.create_revolute_joint(hinge.limit(true, 0.0, angle as f32))
                }
            }?;
        }
        Ok(Self { world, bodies })
    }
}

impl Engine for Box3d {
    const NAME: &'static str = "Box3D";
    const SEES_BACK_FACES: bool = false;
    const HAS_CHARACTERS: bool = false;

    type Snapshot = ();

    fn build(description: &Description) -> Self {
        Self::try_build(description).expect(SOUND)
    }

    fn step(&mut self) {
        self.world.step(DT as f32, SUBSTEPS as i32).expect(SOUND);
    }

    fn body_poses(&self) -> Vec<Pose> {
        let transforms = self.bodies.iter().map(|&id| self.world.body_transform(id).expect(SOUND));
        transforms.map(|WorldTransform { p, q }| widen([p.x, p.y, p.z], [q.v.x, q.v.y, q.v.z, q.s])).collect()
    }

    fn cast_ray(&self, ray: &Ray) -> Option<f64> {
        let [origin, translation]: [Vec3; 2] =
            [ray.origin, ray.direction.map(|share| share * RAY_LENGTH)].map(narrow);
        let hit = self.world.cast_ray_closest(origin, translation, QueryFilter::default()).expect(SOUND);
        hit.map(|hit| f64::from(hit.fraction) * RAY_LENGTH)
    }

    fn position(&self, _: usize) -> [f64; 3] {
        unreachable!("{NO_CHARACTERS}")
    }

    fn move_character(&mut self, _: usize, _: [f64; 3]) -> Moved {
        unreachable!("{NO_CHARACTERS}")
    }

    fn save(&mut self) {
        unreachable!("{NO_CHARACTERS}, and the one that rewinds has them")
    }

    fn restore(&mut self, (): ()) {
        unreachable!("{NO_CHARACTERS}, and the one that rewinds has them")
    }
}

fn create_shape(world: &mut World, body: BodyId, def: &ShapeDef, solid: &Solid) -> boxddd::Result<ShapeId> {
    match *solid {
        Solid::Sphere { radius } => {
            world.create_sphere_shape(body, def, &Sphere::new([0.0; 3], radius as f32))
        }
        Solid::Capsule { half_height, radius } => {
            let [low, high] = [-half_height, half_height].map(|y| [0.0, y as f32, 0.0]);
            world.create_capsule_shape(body, def, &Capsule::new(low, high, radius as f32))
        }
        Solid::Cylinder { half_height, radius } => {
            let prism =
                Hull::cylinder(2.0 * half_height as f32, radius as f32, -half_height as f32, CYLINDER_SIDES)?;
            world.create_created_hull_shape(body, def, &prism)
        }
        Solid::Cuboid([x, y, z]) => {
            world.create_hull_shape(body, def, &BoxHull::new(x as f32, y as f32, z as f32)?)
        }
        Solid::Hull(ref points) => {
            let points: Vec<Vec3> = points.iter().copied().map(narrow).collect();
            world.create_created_hull_shape(body, def, &Hull::from_points(&points, points.len() as i32)?)
        }
    }
}

fn mesh_data(mesh: &Mesh) -> boxddd::Result<MeshData> {
    let vertices: Vec<Vec3> = mesh.vertices.iter().copied().map(narrow).collect();
    let indices: Vec<_> = mesh.triangles.iter().flatten().map(|&corner| corner as i32).collect();
    MeshData::builder(vertices, indices)
        .weld_vertices(true)
        .weld_tolerance(WELD_DISTANCE)
        .identify_edges(true)
        .build()
}

fn transform(pose: Pose) -> Transform {
    let [x, y, z, w] = pose.rotation.to_array();
    Transform::new(narrow(pose.position), Quat::new(narrow([x, y, z]), w as f32))
}

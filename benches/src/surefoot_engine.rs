use surefoot::prelude::*;

use crate::settings::{DT, RAY_LENGTH, SUBSTEPS};
use crate::{Block, Body, Description, Engine, Joint, JointKind, Moved, Ray, Solid};

const LEVEL: u64 = 1;
const CHARACTERS: u64 = 2;
const SOUND: &str = "the scenes give Surefoot no cause to refuse";

/// Surefoot, driven through the facade's [`World`].
pub struct SurefootEngine {
    /// The world, for measurements that add to it.
    pub world: World,
    /// The characters, in the order of the description.
    pub characters: Vec<CharacterId>,
    bodies: Vec<BodyId>,
}

impl SurefootEngine {
    fn try_build(description: &Description) -> surefoot::Result<Self> {
        let mut world = World::default();
        if let Some(mesh) = &description.mesh {
            let shape = Shape::mesh(mesh.vertices.iter().copied(), mesh.triangles.iter().copied())?;
            world.create_body(BodyDef::fixed().with_shape(shape))?;
        }
        let mut bodies = Vec::new();
        for &Block { half_extents, position, yaw, dynamic } in &description.blocks {
            let body = if dynamic { BodyDef::dynamic().with_can_sleep(false) } else { BodyDef::fixed() };
            let collider = ColliderDef::new(Shape::cuboid(half_extents)?).with_density(description.density);
            let id = world.create_body(
                body.at(position).with_rotation(Quat::from_rotation_y(yaw)).with_collider(collider),
            )?;
            bodies.extend(dynamic.then_some(id));
        }
        for Body { solid, pose } in &description.bodies {
            let body =
                BodyDef::dynamic().with_can_sleep(false).at(pose.position).with_rotation(pose.rotation);
            let collider = ColliderDef::new(shape(solid)?).with_density(description.density);
            bodies.push(world.create_body(body.with_collider(collider))?);
        }
        for joint in &description.joints {
            world.create_joint(joint_def(joint, &bodies))?;
        }
        let mut def = CharacterDef::default().with_layers(CHARACTERS);
        def.settings.mask = if description.characters_block { LEVEL | CHARACTERS } else { LEVEL };
        if !description.characters_push {
            def.settings.push_max_mass_ratio = 0.0;
        }
        let characters =
            description.characters.iter().map(|&position| world.create_character(def.at(position)));
        Ok(Self { characters: characters.collect::<Result<_, _>>()?, world, bodies })
    }
}

impl Engine for SurefootEngine {
    const NAME: &'static str = "Surefoot";
    type Snapshot = Snapshot;

    fn build(description: &Description) -> Self {
        // One thread, unless a caller installs a pool of its own. Only the first call can set this.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(1).build_global();
        Self::try_build(description).expect(SOUND)
    }

    fn position(&self, character: usize) -> [f64; 3] {
        self.world.character(self.characters[character]).expect(SOUND).position().into()
    }

    fn move_character(&mut self, character: usize, displacement: [f64; 3]) -> Moved {
        let report = self.world.move_character(self.characters[character], displacement).expect(SOUND);
        Moved { grounded: report.is_grounded(), ceiling: report.hit_ceiling }
    }

    fn step(&mut self) {
        self.world.step(DT, SUBSTEPS).expect(SOUND);
    }

    fn save(&mut self) -> Snapshot {
        self.world.snapshot()
    }

    fn restore(&mut self, snapshot: Snapshot) {
        self.world.restore(&snapshot);
    }

    fn body_poses(&self) -> Vec<Pose> {
        self.bodies.iter().map(|&id| self.world.body(id).expect(SOUND).pose()).collect()
    }

    fn cast_ray(&self, ray: &Ray) -> Option<f64> {
        let translation = Vec3::from(ray.direction) * RAY_LENGTH;
        let hit = self.world.colliders().cast_ray(ray.origin, translation, Filter::default()).expect(SOUND);
        hit.map(|hit| hit.distance)
    }
}

fn shape(solid: &Solid) -> surefoot::Result<Shape> {
    match *solid {
        Solid::Sphere { radius } => Shape::sphere(radius),
        Solid::Capsule { half_height, radius } => Shape::capsule(half_height, radius),
        Solid::Cylinder { half_height, radius } => Shape::cylinder(half_height, radius),
        Solid::Cuboid(half_extents) => Shape::cuboid(half_extents),
        Solid::Hull(ref points) => Shape::hull(points.iter().copied()),
    }
}

fn joint_def(&Joint { parent, child, anchor, axis, kind }: &Joint, bodies: &[BodyId]) -> JointDef {
    let mut def = match kind {
        JointKind::Ball => JointDef::ball(bodies[child], anchor),
        JointKind::Cone(swing) => {
            JointDef::ball(bodies[child], anchor).with_axis(axis).with_limits(0.0, swing)
        }
        JointKind::Hinge(angle) => JointDef::hinge(bodies[child], anchor, axis).with_limits(0.0, angle),
    };
    def.other = parent.map(|parent| bodies[parent]);
    def
}

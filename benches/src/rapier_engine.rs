//! The scenes on Rapier, used the way that its guide to the character controller shows.

use rapier3d::control::{
    CharacterAutostep, CharacterCollision, CharacterLength, KinematicCharacterController,
};
use rapier3d::prelude::*;

use crate::settings::{
    CHARACTER_MASS, DT, FRICTION, GRAVITY, HALF_HEIGHT, MAX_SLOPE_ANGLE, RADIUS, RAY_LENGTH, SKIN,
    SNAP_DISTANCE, STEP_HEIGHT, SUBSTEPS,
};
use crate::{Block, Body, Description, Engine, JointKind, Mesh, Moved, Solid};

/// The narrowest tread that the controller steps onto.
const MIN_STEP_WIDTH: f64 = 0.2;
/// A surface whose normal has a y below this is a ceiling. The controller itself reports none.
const CEILING_NORMAL_Y: f32 = -0.7;

/// Rapier in f32, with `enhanced-determinism`.
pub struct RapierEngine {
    world: PhysicsWorld,
    controller: KinematicCharacterController,
    capsule: Capsule,
    characters: Vec<Character>,
    characters_push: bool,
    dynamic_bodies: Vec<RigidBodyHandle>,
    /// The hits of the last move; kept to spare each move an allocation.
    collisions: Vec<CharacterCollision>,
}

#[derive(Clone, Copy)]
struct Character {
    position: Vector,
    /// A character that nothing has to see needs no body, and so costs the broad phase nothing.
    body: Option<RigidBodyHandle>,
}

/// Clones of Rapier's sets. They share their shapes with the world, and no scene that rewinds has joints.
pub struct RapierSnapshot {
    bodies: RigidBodySet,
    colliders: ColliderSet,
    islands: IslandManager,
    broad_phase: BroadPhaseBvh,
    narrow_phase: NarrowPhase,
    characters: Vec<Character>,
}

impl Engine for RapierEngine {
    const NAME: &'static str = "Rapier";

    type Snapshot = RapierSnapshot;

    fn build(description: &Description) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = vector([0.0, GRAVITY, 0.0]);
        world.integration_parameters.dt = DT as f32;
        // Rapier's solver iterations are substeps.
        world.integration_parameters.num_solver_iterations = SUBSTEPS as usize;

        if let Some(mesh) = &description.mesh {
            world.insert_collider(mesh_collider(mesh, description.dynamic_bodies().next().is_some()), None);
        }
        let mut dynamic_bodies: Vec<_> = description
            .blocks
            .iter()
            .filter_map(|block| insert_block(&mut world, block, description.density))
            .collect();
        dynamic_bodies
            .extend(description.bodies.iter().map(|body| insert_body(&mut world, body, description.density)));
        insert_joints(&mut world, description, &dynamic_bodies);

        let capsule = Capsule::new_y(HALF_HEIGHT as f32, RADIUS as f32);
        let shape = SharedShape::new(capsule);
        let needs_body = description.characters_block || description.characters_push;
        let characters = description.characters.iter().map(|&position| {
            let position = vector(position);
            Character { position, body: needs_body.then(|| insert_character(&mut world, &shape, position)) }
        });
        Self {
            characters: characters.collect(),
            world,
            controller: controller(),
            capsule,
            characters_push: description.characters_push,
            dynamic_bodies,
            collisions: Vec::new(),
        }
    }

    fn position(&self, character: usize) -> [f64; 3] {
        array(self.characters[character].position)
    }

    fn move_character(&mut self, character: usize, displacement: [f64; 3]) -> Moved {
        let Character { position, body } = self.characters[character];
        let filter = QueryFilter { exclude_rigid_body: body, ..QueryFilter::default() };
        self.collisions.clear();
        let movement = self.controller.move_shape(
            DT as f32,
            &self.world.query_pipeline_with_filter(filter),
            &self.capsule,
            &Pose::from_translation(position),
            vector(displacement),
            |collision| self.collisions.push(collision),
        );
        if self.characters_push {
            self.push(filter);
        }

        let position = position + movement.translation;
        self.characters[character].position = position;
        if let Some(body) = body {
            // Others see this only after the step. That is Rapier's way, and it saves a tree update a move.
            self.world.bodies[body].set_next_kinematic_translation(position);
        }
        let ceiling = self.collisions.iter().any(|collision| collision.hit.normal1.y < CEILING_NORMAL_Y);
        Moved { grounded: movement.grounded, ceiling }
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn save(&mut self) -> RapierSnapshot {
        RapierSnapshot {
            bodies: self.world.bodies.clone(),
            colliders: self.world.colliders.clone(),
            islands: self.world.islands.clone(),
            broad_phase: self.world.broad_phase.clone(),
            narrow_phase: self.world.narrow_phase.clone(),
            characters: self.characters.clone(),
        }
    }

    fn restore(&mut self, snapshot: RapierSnapshot) {
        self.world.bodies = snapshot.bodies;
        self.world.colliders = snapshot.colliders;
        self.world.islands = snapshot.islands;
        self.world.broad_phase = snapshot.broad_phase;
        self.world.narrow_phase = snapshot.narrow_phase;
        self.characters = snapshot.characters;
    }

    fn body_poses(&self) -> Vec<surefoot::Pose> {
        let pose = |body: &RigidBody| {
            surefoot::Pose::new(array(body.translation()), body.rotation().to_array().map(f64::from))
        };
        self.dynamic_bodies.iter().map(|&body| pose(&self.world.bodies[body])).collect()
    }

    fn cast_ray(&self, ray: &crate::Ray) -> Option<f64> {
        let ray = Ray::new(vector(ray.origin), vector(ray.direction));
        let hit = self.world.cast_ray_and_get_normal(&ray, RAY_LENGTH as f32, true, QueryFilter::default());
        std::hint::black_box(hit).map(|(_, hit)| hit.time_of_impact.into())
    }
}

impl RapierEngine {
    /// Gives the dynamic bodies that the last move met their impulses.
    fn push(&mut self, filter: QueryFilter) {
        let mut queries = self.world.broad_phase.as_query_pipeline_mut(
            self.world.narrow_phase.query_dispatcher(),
            &mut self.world.bodies,
            &mut self.world.colliders,
            filter,
        );
        self.controller.solve_character_collision_impulses(
            DT as f32,
            &mut queries,
            &self.capsule,
            CHARACTER_MASS as f32,
            &self.collisions,
        );
    }
}

fn controller() -> KinematicCharacterController {
    let metres = |length: f64| CharacterLength::Absolute(length as f32);
    KinematicCharacterController {
        offset: metres(SKIN),
        autostep: Some(CharacterAutostep {
            max_height: metres(STEP_HEIGHT),
            min_width: metres(MIN_STEP_WIDTH),
            include_dynamic_bodies: true,
        }),
        snap_to_ground: Some(metres(SNAP_DISTANCE)),
        max_slope_climb_angle: MAX_SLOPE_ANGLE as f32,
        min_slope_slide_angle: MAX_SLOPE_ANGLE as f32,
        ..KinematicCharacterController::default()
    }
}

fn mesh_collider(mesh: &Mesh, carries_bodies: bool) -> ColliderBuilder {
    // Sliding bodies catch on the joins without this flag. A scene with none is spared its cost.
    let flags = if carries_bodies { TriMeshFlags::FIX_INTERNAL_EDGES } else { TriMeshFlags::empty() };
    let vertices = mesh.vertices.iter().copied().map(vector).collect();
    ColliderBuilder::trimesh_with_flags(vertices, mesh.triangles.clone(), flags)
        .expect("the scenes' meshes are valid")
        .friction(FRICTION as f32)
}

/// Returns the block's body. A static block needs none.
fn insert_block(world: &mut PhysicsWorld, block: &Block, density: f64) -> Option<RigidBodyHandle> {
    let half = vector(block.half_extents);
    let collider = ColliderBuilder::cuboid(half.x, half.y, half.z).friction(FRICTION as f32);
    let pose = Pose::new(vector(block.position), vector([0.0, block.yaw, 0.0]));
    if block.dynamic {
        let body = RigidBodyBuilder::dynamic().pose(pose).can_sleep(false);
        Some(world.insert(body, collider.density(density as f32)).0)
    } else {
        world.insert_collider(collider.position(pose), None);
        None
    }
}

fn insert_body(world: &mut PhysicsWorld, body: &Body, density: f64) -> RigidBodyHandle {
    let collider = match body.solid {
        Solid::Sphere { radius } => ColliderBuilder::ball(radius as f32),
        Solid::Capsule { half_height, radius } => {
            ColliderBuilder::capsule_y(half_height as f32, radius as f32)
        }
        Solid::Cylinder { half_height, radius } => {
            ColliderBuilder::cylinder(half_height as f32, radius as f32)
        }
        Solid::Cuboid([x, y, z]) => ColliderBuilder::cuboid(x as f32, y as f32, z as f32),
        Solid::Hull(ref points) => {
            let points: Vec<_> = points.iter().copied().map(vector).collect();
            ColliderBuilder::convex_hull(&points).expect("the scenes' hulls have volume")
        }
    };
    let body = RigidBodyBuilder::dynamic().pose(pose(body.pose)).can_sleep(false);
    world.insert(body, collider.friction(FRICTION as f32).density(density as f32)).0
}

fn insert_joints(world: &mut PhysicsWorld, description: &Description, handles: &[RigidBodyHandle]) {
    let bodies: Vec<_> = description.dynamic_bodies().collect();
    for joint in &description.joints {
        let ball = GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES);
        let builder = match joint.kind {
            JointKind::Ball => ball,
            JointKind::Cone(swing) => ball
                .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
                .limits(JointAxis::AngY, [0.0, swing as f32]),
            JointKind::Hinge(angle) => GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES)
                .limits(JointAxis::AngX, [0.0, angle as f32]),
        };
        let [on_parent, on_child] = joint.local_frames(&bodies, surefoot::Vec3::X).map(pose);
        let parent = match joint.parent {
            Some(parent) => handles[parent],
            None => world.bodies.insert(RigidBodyBuilder::fixed()),
        };
        let builder = builder.local_frame1(on_parent).local_frame2(on_child).contacts_enabled(false);
        world.insert_impulse_joint(parent, handles[joint.child], builder);
    }
}

fn insert_character(world: &mut PhysicsWorld, shape: &SharedShape, position: Vector) -> RigidBodyHandle {
    let body = RigidBodyBuilder::kinematic_position_based().translation(position);
    world.insert(body, ColliderBuilder::new(shape.clone()).friction(FRICTION as f32)).0
}

fn pose(pose: surefoot::Pose) -> Pose {
    let rotation = Rotation::from_array(pose.rotation.to_array().map(|value| value as f32));
    Pose::from_parts(vector(pose.position.into()), rotation)
}

fn vector(array: [f64; 3]) -> Vector {
    Vector::from_array(array.map(|value| value as f32))
}

fn array(vector: Vector) -> [f64; 3] {
    vector.to_array().map(f64::from)
}

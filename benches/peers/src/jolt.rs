//! The scenes on Jolt, set up as its samples are, with its default solver effort.

use oxijolt::*;
use surefoot_benches::settings::{
    CHARACTER_MASS, DT, FRICTION, GRAVITY, HALF_HEIGHT, MAX_SLOPE_ANGLE, RADIUS, RAY_LENGTH, SKIN,
    SNAP_DISTANCE, STEP_HEIGHT,
};
use surefoot_benches::{Body, Description, Engine, Joint, JointKind, Moved, Ray, Solid};

use crate::{narrow, widen};

const SOUND: &str = "the scenes give Jolt no cause to refuse";
/// The density of every shape of Jolt's.
const DEFAULT_DENSITY: f64 = 1000.0;
/// A character pushes with its weight, in newtons. Jolt's default of 100 would not slide a crate.
const STRENGTH: f64 = -GRAVITY * CHARACTER_MASS;
/// A surface whose normal has a y below this is a ceiling. The controller itself reports none.
const CEILING_NORMAL_Y: f32 = -0.7;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub struct Jolt {
    world: PhysicsWorld,
    bodies: Vec<BodyId>,
    characters: Vec<CharacterId>,
    stairs_and_floor: ExtendedUpdateSettings,
}

impl Jolt {
    fn try_build(description: &Description) -> Result<Self> {
        let settings = WorldSettings::default()
            .single_threaded()
            .gravity(narrow([0.0, GRAVITY, 0.0]))
            .max_bodies(1 << 14)
            .max_contact_constraints(20_480)
            .temp_allocator_size(32 << 20);
        let mut world = PhysicsWorld::new(settings)?;

        let mut statics = Vec::new();
        let fixed = || BodySettings::new_static().friction(FRICTION as f32);
        if let Some(mesh) = &description.mesh {
            let vertices: Vec<_> = mesh.vertices.iter().copied().map(narrow).collect();
            let (shape, _without_area) = Shape::new_mesh(&vertices, &mesh.triangles)?;
            statics.push(world.create_body(&shape, &fixed())?);
        }
        for body in description.static_bodies() {
            statics.push(create_body(&mut world, &body, fixed())?);
        }
        let bodies = create_dynamic_bodies(&mut world, description)?;
        for joint in &description.joints {
            // The binding holds a body to the world through any static one.
            let parent = joint.parent.map_or(statics[0], |parent| bodies[parent]);
            create_joint(&mut world, parent, bodies[joint.child], joint)?;
        }
        let characters = create_characters(&mut world, description)?;
        world.optimize_broad_phase();

        let stairs_and_floor = ExtendedUpdateSettings::default()
            .walk_stairs_step_up(narrow([0.0, STEP_HEIGHT, 0.0]))
            .stick_to_floor_step_down(narrow([0.0, -SNAP_DISTANCE, 0.0]));
        Ok(Self { world, bodies, characters, stairs_and_floor })
    }
}

impl Engine for Jolt {
    const NAME: &'static str = "Jolt";

    type Snapshot = WorldState;

    fn build(description: &Description) -> Self {
        Self::try_build(description).expect(SOUND)
    }

    fn position(&self, character: usize) -> [f64; 3] {
        let RVec3 { x, y, z } = self.world.character(self.characters[character]).expect(SOUND).position();
        // Jolt holds the shape its padding above the position.
        [x.into(), f64::from(y) + SKIN, z.into()]
    }

    fn move_character(&mut self, character: usize, displacement: [f64; 3]) -> Moved {
        let id = self.characters[character];
        let velocity = narrow(displacement.map(|length| length / DT));
        self.world.character_mut(id).and_then(|mut it| it.set_linear_velocity(velocity)).expect(SOUND);
        let gravity = narrow([0.0, GRAVITY, 0.0]);
        self.world
            .update_character(id, DT as f32, gravity, &self.stairs_and_floor, &QueryFilter::new())
            .expect(SOUND);

        let character = self.world.character(id).expect(SOUND);
        let is_ceiling =
            |contact: &CharacterContact| contact.had_collision && contact.contact_normal.y < CEILING_NORMAL_Y;
        Moved {
            grounded: character.ground_state() == GroundState::OnGround,
            // Listing the contacts allocates, and only a rising character needs to know.
            ceiling: displacement[1] > 0.0 && character.active_contacts().iter().any(is_ceiling),
        }
    }

    fn step(&mut self) {
        let report = self.world.step(DT as f32).expect(SOUND);
        assert!(report.is_complete(), "Jolt dropped contacts: {report:?}");
    }

    fn save(&mut self) -> WorldState {
        self.world.save_state()
    }

    fn restore(&mut self, snapshot: WorldState) {
        self.world.restore_state(&snapshot).expect(SOUND);
    }

    fn body_poses(&self) -> Vec<surefoot::Pose> {
        let bodies = self.bodies.iter().map(|&id| self.world.body(id).expect(SOUND));
        bodies.map(|body| widen(body.position().into(), body.rotation().into())).collect()
    }

    fn cast_ray(&self, ray: &Ray) -> Option<f64> {
        let cast = RayCast::new(narrow(ray.origin), narrow(ray.direction.map(|share| share * RAY_LENGTH)));
        self.world.cast_ray(&cast, &QueryFilter::new()).expect(SOUND).map(|hit| hit.distance.into())
    }
}

fn create_body(world: &mut PhysicsWorld, body: &Body, settings: BodySettings) -> Result<BodyId> {
    let shape = match body.solid {
        Solid::Sphere { radius } => Shape::new_sphere(radius as f32),
        Solid::Capsule { half_height, radius } => Shape::new_capsule(half_height as f32, radius as f32),
        Solid::Cylinder { half_height, radius } => Shape::new_cylinder(half_height as f32, radius as f32),
        Solid::Cuboid(half_extents) => Shape::new_box(narrow(half_extents)),
        Solid::Hull(ref points) => {
            Shape::new_convex_hull(&points.iter().copied().map(narrow).collect::<Vec<_>>())
        }
    }?;
    let settings =
        settings.position(narrow(body.pose.position)).rotation(narrow(body.pose.rotation.to_array()));
    Ok(world.create_body(&shape, &settings)?)
}

fn create_dynamic_bodies(world: &mut PhysicsWorld, description: &Description) -> Result<Vec<BodyId>> {
    let unjoined = unjoined_pairs(description)?;
    let mut ids = Vec::new();
    for (body, index) in description.dynamic_bodies().zip(0..) {
        let mut settings = BodySettings::new_dynamic()
            .friction(FRICTION as f32)
            .linear_damping(0.0)
            .angular_damping(0.0)
            .allow_sleeping(false);
        if let Some(table) = &unjoined {
            settings = settings.collision_group(CollisionGroup::new(table, 0, index)?);
        }
        // A ragdoll's limbs fall further in a step than they are thick, and would pass through a mesh.
        if matches!(body.solid, Solid::Capsule { .. }) {
            settings = settings.motion_quality(MotionQuality::LinearCast);
        }
        match body.solid {
            Solid::Cuboid([x, y, z]) => {
                settings = settings.mass((8.0 * x * y * z * description.density) as f32)
            }
            _ => assert_eq!(description.density, DEFAULT_DENSITY, "only boxes are given another density"),
        }
        ids.push(create_body(world, &body, settings)?);
    }
    Ok(ids)
}

/// Joined bodies collide in Jolt, unless a table says otherwise, as it does for Jolt's own ragdolls.
fn unjoined_pairs(description: &Description) -> Result<Option<GroupFilterTable>> {
    if description.joints.is_empty() {
        return Ok(None);
    }
    let mut table = GroupFilterTableBuilder::new(description.dynamic_bodies().count() as u32)?;
    for joint in &description.joints {
        if let Some(parent) = joint.parent {
            table.disable_collision(parent as u32, joint.child as u32)?;
        }
    }
    Ok(Some(table.build()))
}

fn create_joint(world: &mut PhysicsWorld, parent: BodyId, child: BodyId, joint: &Joint) -> Result<()> {
    let (anchor, axis) = (narrow(joint.anchor), narrow(joint.axis));
    match joint.kind {
        JointKind::Ball => {
            world.create_constraint(parent, child, &PointConstraintSettings::new(anchor))?;
        }
        JointKind::Cone(swing) => {
            world.create_constraint(
                parent,
                child,
                &ConeConstraintSettings::new(anchor, axis, swing as f32),
            )?;
        }
        JointKind::Hinge(angle) => {
            let across = surefoot::Quat::from_rotation_arc(surefoot::Vec3::X, joint.axis) * surefoot::Vec3::Y;
            let hinge = HingeConstraintSettings::new(anchor, axis, narrow(across)).limits(0.0, angle as f32);
            world.create_constraint(parent, child, &hinge)?;
        }
    }
    Ok(())
}

fn create_characters(world: &mut PhysicsWorld, description: &Description) -> Result<Vec<CharacterId>> {
    let capsule = Shape::new_capsule(HALF_HEIGHT as f32, RADIUS as f32)?;
    // Inner bodies are found through the broad phase. Jolt's other way tests every character against every other.
    let inner_body = InnerBody { shape: &capsule, object_layer: ObjectLayer::MOVING };
    let settings = CharacterSettings::new(&capsule)
        .supporting_volume(Vec3::new(0.0, 1.0, 0.0), HALF_HEIGHT as f32)
        .max_slope_angle(MAX_SLOPE_ANGLE as f32)
        .character_padding(SKIN as f32)
        .mass(CHARACTER_MASS as f32)
        .max_strength(if description.characters_push { STRENGTH as f32 } else { 0.0 })
        .inner_body(description.characters_block.then_some(inner_body));
    let create = |&[x, y, z]: &[f64; 3]| {
        Ok(world.create_character(&settings, narrow([x, y - SKIN, z]), Quat::IDENTITY)?)
    };
    description.characters.iter().map(create).collect()
}

//! A world with some of everything, and random commands for it.

use fastrand::Rng;
use surefoot::{JointChange, JointMotor, VoxelChunk};

use crate::hero::*;

/// A small world that has every kind of object and shape, with contacts, a sleeper, a rider and a visit.
pub fn busy_world() -> Result<World> {
    let mut yard = Yard { world: World::default(), frame: Pose::IDENTITY, dt: DT }.floored();
    yard.add(voxels([2, 0, 2], [3, 0, 3]));
    yard.add(meshed(fixed([-4.0, 0.0, -4.0], [-2.0, 0.3, -2.0])));
    yard.add(BodyDef::fixed().at([-4.0, 0.0, 2.0]).with_shape(Shape::height_field(
        1.0,
        2,
        [0.0, 0.2, 0.1, 0.4],
    )?));
    yard.add(made(fixed([-1.0, 0.0, -1.0], [1.0, 2.0, 1.0]), |it| it.with_sensor(true)));
    yard.add(block(BodyDef::kinematic().with_angular_velocity(Vec3::Y), [2.0, 0.0, -4.0], [4.0, 0.2, -2.0]));
    yard.add(weighing(5.0, [0.8, 0.0, -0.3], [1.4, 0.6, 0.3]).with_can_sleep(false).with_key(1));
    yard.add(BodyDef::dynamic().at([0.0, 0.3, 3.0]).with_shape(Shape::cylinder(0.3, 0.4)?));
    let wedge = Shape::hull([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z])?;
    let wedge = yard.add(BodyDef::dynamic().at([0.0, 2.0, -3.0]).with_shape(wedge));
    yard.world.create_joint(JointDef::hinge(wedge, [0.0, 2.0, -3.0], Vec3::X))?;
    yard.world.create_constraint(ConstraintDef::angular(wedge, Vec3::X).with_force_limit(1.0))?;
    yard.world.create_floating(FloatingDef::default().at([-3.0, 1.5, 0.0]))?;
    let mut heroes =
        [[0.0, REST, 0.0], [3.3, REST + 0.2, -3.0], [2.5, REST + 1.0, 2.5]].map(|at| yard.hero(at));
    yard.run_all(&mut heroes, 60);
    Ok(yard.world)
}

/// Gives a world one command, valid or not, that depends only on its state and on `seed`.
pub fn command(world: &mut World, seed: u64) -> Result<()> {
    let mut dice = Dice(Rng::with_seed(seed));
    match dice.0.u32(0..13) {
        0..2 => world.step(dice.mostly(DT), dice.0.u32(0..9)),
        2..5 => character_command(world, &mut dice),
        5..8 => body_command(world, &mut dice),
        8 => link_command(world, &mut dice),
        9..11 => controller_command(world, &mut dice),
        11 => object_command(world, &mut dice),
        _ => floating_command(world, &mut dice),
    }
}

fn object_command(world: &mut World, dice: &mut Dice) -> Result<()> {
    let [body, other] = [(); 2].map(|()| dice.id(world.bodies(), BodyId::from_bits));
    match dice.0.u32(0..4) {
        0 => world.set_object_state(body, world.object_state(other)?),
        1 => world.set_hit_boxes(body, [surefoot::HitBox::new(0, Shape::sphere(dice.size())?, dice.pose())]),
        2 => world.set_object_state(
            body,
            surefoot::BodyState::default().with_pose(dice.pose()).with_asleep(dice.usually()),
        ),
        _ => {
            let mut tried = World::from(&world.snapshot());
            let parcel = tried.take_out([dice.0.u64(0..4)])?;
            // A refusal must leave no trace, so the round trip is tried on a copy first.
            tried.put_in(&parcel)?;
            world.take_out(parcel.keys()).and_then(|parcel| world.put_in(parcel))
        }
    }
}

fn character_command(world: &mut World, dice: &mut Dice) -> Result<()> {
    let [id, other] = [(); 2].map(|()| dice.id(world.characters(), CharacterId::from_bits));
    match dice.0.u32(0..24) {
        0..2 => world.create_character(dice.character()).map(drop),
        2 => world.destroy_character(id),
        3 => world.teleport_character(id, dice.place()),
        4 => world.set_stance(id, dice.size(), dice.size()),
        5 => world.set_character_settings(id, dice.character().settings),
        6 => world.set_character_state(id, *world.character(other)?.state()),
        7 => world.set_character_enabled(id, dice.usually()),
        _ => {
            let request = Move::by(dice.vector(0.6) - Vec3::Y * 0.4).with_snap(dice.usually());
            world.move_character(id, request.with_stairs(dice.usually()).with_push(dice.usually())).map(drop)
        }
    }
}

fn controller_command(world: &mut World, dice: &mut Dice) -> Result<()> {
    let (id, body) =
        (dice.id(world.characters(), CharacterId::from_bits), dice.id(world.bodies(), BodyId::from_bits));
    let input = ControllerInput::new(dice.vector(4.0)).with_jump(dice.0.bool()).with_crouch(!dice.usually());
    match dice.0.u32(0..16) {
        0..3 => {
            let abilities = Abilities::default()
                .with_air_jumps(1)
                .with_wall_jump([dice.size(), 4.0])
                .with_climb_layers(dice.0.u64(0..2));
            let abilities = abilities
                .with_crouch_half_height(dice.size())
                .with_mantle_height(dice.size())
                .with_swim_speed(dice.size());
            world.set_controller(id, Controller::new(Walker::default(), abilities)?)
        }
        3 => world.remove_controller(id),
        4 => world.set_move_options(id, Move::by(Vec3::ZERO).with_snap(dice.usually())),
        5 => world.set_character_shape(
            id,
            dice.pick([CharacterShape::Capsule, CharacterShape::Cylinder, CharacterShape::Box]),
        ),
        6 | 7 => {
            let settings = ContactSettings::default()
                .with_presses_ground(dice.usually())
                .with_yields_to_mass(dice.force());
            world.set_contact_settings(id, settings.with_separation_speed(dice.mostly(1.0)))
        }
        8 => world.create_body(motor_body_def(dice.size(), dice.size(), 80.0)?.at(dice.place())).map(drop),
        9 | 10 => world.set_motor(body, Motor::default()),
        11 => world.remove_motor(body),
        12 | 13 => world.set_input(body, input),
        _ => world.set_input(id, input),
    }
}

fn body_command(world: &mut World, dice: &mut Dice) -> Result<()> {
    let body = dice.id(world.bodies(), BodyId::from_bits);
    let collider = dice.id(world.colliders().iter(), ColliderId::from_bits);
    match dice.0.u32(0..24) {
        0..4 => {
            let mut def =
                BodyDef::new(dice.body_type()).with_pose(dice.pose()).with_velocity(dice.vector(2.0));
            def.key = dice.key();
            world.create_body(def.with_collider(dice.collider()?)).map(drop)
        }
        4 => world.destroy_body(body),
        5 => world.add_collider(body, dice.collider()?).map(drop),
        6 => world.replace_collider(collider, dice.collider()?),
        7 => world.remove_collider(collider),
        8 => world.set_gravity(dice.vector(3.0) - Vec3::Y * 9.0),
        9..12 => {
            let grids = world.colliders().iter().filter(|(_, it)| !it.shape().is_convex());
            world.edit_voxels(dice.id(grids, ColliderId::from_bits), dice.voxel_edit())
        }
        12 => {
            let others = [(); 2].map(|()| dice.id(world.bodies(), BodyId::from_bits));
            world.set_ignored(body, &others[..dice.0.u32(0..3) as usize])
        }
        13 => world.change_body(body, BodyChange::CenterOfMass(Some(dice.vector(0.3)))),
        14 => {
            let fluid =
                surefoot::Fluid::default().with_density(dice.mostly(1000.0)).with_drag(dice.mostly(2.0));
            let water = ColliderDef::new(Shape::cuboid([dice.mostly(4.0), 1.0, 4.0])?);
            world.add_collider(body, water.with_fluid(fluid.with_flow(dice.vector(1.0)))).map(drop)
        }
        _ => world.change_body(body, dice.body_change()),
    }
}

fn link_command(world: &mut World, dice: &mut Dice) -> Result<()> {
    let [body, other] = [(); 2].map(|()| dice.id(world.bodies(), BodyId::from_bits));
    let constraint = dice.id(world.dynamics().constraints(), ConstraintId::from_bits);
    let joint = dice.id(world.dynamics().joints(), JointId::from_bits);
    let (anchor, axis, other) = (dice.place(), dice.vector(1.0), dice.0.bool().then_some(other));
    let row = dice.pick([ConstraintDef::linear(body, axis), ConstraintDef::angular(body, axis)]);
    let mut row = row.with_target_velocity(dice.number(2.0)).with_force_limit(dice.force());
    let mut def = dice.pick([
        JointDef::fixed(body, anchor),
        JointDef::ball(body, anchor),
        JointDef::hinge(body, anchor, axis).with_motor(1.0, f64::INFINITY),
        JointDef::slider(body, anchor, axis),
        JointDef::distance(body, anchor, anchor + axis),
    ]);
    (row.other, def.other, def.key) = (other, other, dice.key());
    let spring = surefoot::JointSpring::new(dice.mostly(2.0)).with_damping_ratio(dice.mostly(0.5));
    match dice.0.u32(0..12) {
        9 => world.change_joint(joint, JointChange::Spring(Some(spring.with_max_force(dice.force())))),
        10 => world.change_joint(joint, JointChange::TwistLimits(Some([-dice.size(), dice.size()]))),
        11 => world.change_joint(joint, JointChange::BreakForce(Some(dice.force()))),
        0 => world.create_constraint(row).map(drop),
        1 => world.set_constraint(constraint, row),
        2 => world.destroy_constraint(constraint),
        3 => world.add_step_constraint(row).map(drop),
        4 | 5 => world.create_joint(def).map(drop),
        6 => world.change_joint(joint, JointChange::Limits(Some([dice.number(1.0), dice.size()]))),
        7 => world
            .change_joint(joint, JointChange::Motor(Some(JointMotor::new(dice.number(2.0), dice.force())))),
        _ => world.destroy_joint(joint),
    }
}

fn floating_command(world: &mut World, dice: &mut Dice) -> Result<()> {
    let id = dice.id(world.floatings(), FloatingId::from_bits);
    let settings = FloatingSettings::default().with_radius(dice.mostly(0.3)).with_walk_force(dice.force());
    let input = FloatingInput::default().with_velocity(dice.vector(4.0)).with_facing(dice.number(3.0));
    match dice.0.u32(0..12) {
        0 | 1 => {
            world.create_floating(FloatingDef::default().at(dice.place()).with_settings(settings)).map(drop)
        }
        2 => world.destroy_floating(id),
        3 => world.set_floating_settings(id, settings),
        4 => world.teleport_floating(id, dice.place()),
        5 => world.change_floating(id, FloatingChange::Launch(dice.vector(5.0))),
        6 => world.change_floating(id, FloatingChange::Enabled(dice.usually())),
        _ => world.set_floating_input(id, input.with_jump(dice.0.bool())),
    }
}

/// Numbers at and past the limits.
pub const ODD_NUMBERS: [f64; 16] = [
    f64::NAN,
    f64::INFINITY,
    f64::MAX,
    f64::MIN_POSITIVE,
    0.0,
    -0.0,
    -1.0,
    1e-9,
    1e-6,
    1e3,
    1e4,
    1e9,
    1e15,
    -1e15,
    1e18,
    1e30,
];

/// Arguments that are mostly plausible, and now and then not.
struct Dice(Rng);

impl Dice {
    fn pick<T: Clone, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.0.u32(..N as u32) as usize].clone()
    }

    fn usually(&mut self) -> bool {
        self.0.u32(0..5) > 0
    }

    fn id<I: Copy, T>(&mut self, living: impl Iterator<Item = (I, T)>, from_bits: fn(u64) -> I) -> I {
        let mut ids: Vec<I> = living.map(|(id, _)| id).collect();
        ids.push(from_bits(self.0.u64(0..20)));
        ids[self.0.u32(..ids.len() as u32) as usize]
    }

    fn key(&mut self) -> Option<u64> {
        (!self.usually()).then(|| self.0.u64(0..4))
    }

    fn mostly(&mut self, plausible: f64) -> f64 {
        if self.0.u32(0..40) == 0 { self.pick(ODD_NUMBERS) } else { plausible }
    }

    fn number(&mut self, reach: f64) -> f64 {
        let plausible = reach * (2.0 * self.0.f64() - 1.0);
        self.mostly(plausible)
    }

    fn size(&mut self) -> f64 {
        let plausible = 0.1 + self.0.f64();
        self.mostly(plausible)
    }

    fn force(&mut self) -> f64 {
        if self.usually() { 500.0 * self.size() } else { f64::INFINITY }
    }

    fn vector(&mut self, reach: f64) -> Vec3 {
        [(); 3].map(|()| self.number(reach)).into()
    }

    fn place(&mut self) -> Vec3 {
        self.vector(4.0).with_y(2.0 * self.size())
    }

    fn pose(&mut self) -> Pose {
        Pose::new(
            self.place(),
            Quat::from_xyzw(0.0, self.number(0.1), 0.0, 1.0).try_normalize().unwrap_or_default(),
        )
    }

    fn body_type(&mut self) -> BodyType {
        self.pick([BodyType::Static, BodyType::Kinematic, BodyType::Dynamic, BodyType::Dynamic])
    }

    fn character(&mut self) -> CharacterDef {
        let mut def = CharacterDef::default().at(self.place()).with_radius(self.size());
        def.key = self.key();
        let def =
            def.with_skin(self.mostly(0.02)).with_mass(self.mostly(80.0)).with_up(Vec3::Y + self.vector(0.1));
        def.with_step_height(self.size()).with_snap_distance(self.size()).with_layers(self.0.u64(1..4))
    }

    fn collider(&mut self) -> Result<ColliderDef> {
        let shape = match self.0.u32(0..8) {
            0 => Shape::sphere(self.size()),
            1 => Shape::capsule(self.size(), self.size()),
            2 => Shape::cuboid([(); 3].map(|()| self.size())),
            3 => Shape::cylinder(self.size(), self.size()),
            4 => Shape::hull([(); 6].map(|()| self.vector(1.0))),
            5 => Shape::mesh([(); 4].map(|()| self.vector(2.0)), [[0, 1, 2], [1, 2, 3]]),
            6 => Shape::height_field(self.size(), 2, [(); 6].map(|()| self.number(0.3))),
            _ => VoxelGrid::new(self.size()).map(Shape::voxels),
        };
        let mut def = ColliderDef::new(shape?).at(self.vector(0.3)).with_friction(self.size());
        (def.sensor, def.one_way, def.key) = (!self.usually(), !self.usually(), self.key());
        Ok(if self.usually() { def } else { def.with_surface_velocity(self.vector(2.0)) })
    }

    fn voxel_edit(&mut self) -> VoxelEdit {
        let [cell, corner] = [(); 2].map(|()| self.vector(4.0).to_array().map(|value| value as i32));
        let voxel = self.pick([Voxel::Empty, Voxel::Solid(0), Voxel::Solid(3)]);
        match self.0.u32(0..4) {
            0 => VoxelEdit::Box(cell, corner.map(|value| value.clamp(-40, 40)), voxel),
            1 => VoxelEdit::Chunk(
                cell,
                VoxelChunk::from_fn(|[_, j, _]| if j == 0 { voxel } else { Voxel::Empty }),
            ),
            _ => VoxelEdit::Cell(cell, voxel),
        }
    }

    fn body_change(&mut self) -> BodyChange {
        let (vector, point) = (self.vector(5.0), self.0.bool().then(|| self.place()));
        let changes = [
            BodyChange::Teleport(self.pose()),
            BodyChange::Target(self.pose()),
            BodyChange::Velocity(vector),
            BodyChange::AngularVelocity(vector),
            BodyChange::Force { force: vector, point },
            BodyChange::Torque(vector),
            BodyChange::Impulse { impulse: vector, point },
            BodyChange::AngularImpulse(vector),
            BodyChange::Type(self.body_type()),
            BodyChange::Mass(self.usually().then(|| self.size())),
            BodyChange::Damping { linear: self.size(), angular: self.size() },
            BodyChange::GravityScale(self.number(2.0)),
            BodyChange::Locks(self.pick([Locks::NONE, Locks::ROTATION, Locks::TRANSLATION_Y])),
            BodyChange::CanSleep(self.usually()),
            BodyChange::Enabled(self.0.bool()),
            BodyChange::UserData(self.0.u64(..)),
            BodyChange::Wake,
            BodyChange::Sleep,
        ];
        self.pick(changes)
    }
}

/// How many cases a seeded test runs: `quick`, or the number in an environment variable.
pub fn cases(variable: &str, quick: u64) -> std::ops::Range<u64> {
    0..std::env::var(variable).map_or(quick, |count| count.parse().expect("a number of cases"))
}

/// Runs one case, and names its seed if it fails.
pub fn with_seed<T>(seed: u64, case: impl FnOnce(Rng) -> T) -> T {
    let case = std::panic::AssertUnwindSafe(|| case(Rng::with_seed(seed)));
    std::panic::catch_unwind(case).unwrap_or_else(|_| panic!("the case with seed {seed} failed"))
}

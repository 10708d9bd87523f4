//! A world and some values that hold every kind of record and every variant, with no field at its default.

use surefoot::*;

const DT: f64 = 1.0 / 50.0;

fn tilted(position: [f64; 3]) -> Pose {
    Pose::new(position, Quat::from_axis_angle([1.0, 2.0, 3.0], 0.3))
}

fn timing() -> JumpTiming {
    JumpTiming::default().with_coyote_time(0.11).with_jump_buffer(0.12).with_jump_cut(0.6)
}

pub fn character_def() -> CharacterDef {
    let def =
        CharacterDef::default().at([-6.0, 0.8, 0.0]).with_half_height(0.45).with_radius(0.3).with_key(21);
    let def = def.with_max_slope_angle(0.7).with_snap_distance(0.25).with_skin(0.03).with_step_height(0.4);
    let def =
        def.with_mass(70.0).with_push_max_mass_ratio(1.5).with_up([0.01, 1.0, 0.0]).with_snap_in_air(false);
    def.with_slope_speed(SlopeSpeed::AlongSurface).with_layers(3).with_mask(0xff).with_user_data(22)
}

pub fn floating_def() -> FloatingDef {
    let mut it = FloatingSettings::default().with_jump_timing(timing());
    (it.radius, it.torso_spacing, it.leg_length, it.leg_reach, it.leg_gain) = (0.35, 0.45, 0.55, 0.25, 11.0);
    (it.mass, it.walk_force, it.air_force, it.leg_force, it.jump_force) =
        (75.0, 2300.0, 400.0, 5500.0, 7000.0);
    (it.upright_torque, it.turn_torque, it.max_slope_angle, it.jump_speed) = (900.0, 300.0, 0.75, 4.5);
    (it.layers, it.mask, it.user_data) = (5, 0xfff, 23);
    FloatingDef::default().at([-6.0, 1.1, 4.0]).with_facing(0.4).with_settings(it).with_key(24)
}

pub fn floating_input() -> FloatingInput {
    FloatingInput::default().with_velocity([0.5, 0.0, 0.25]).with_facing(0.2).with_jump(true)
}

pub fn walker_settings() -> WalkerSettings {
    let settings = WalkerSettings::default().with_up([0.0, 0.0, 1.0]).with_gravity(12.0).with_jump_speed(6.0);
    let settings =
        settings.with_ground_acceleration(35.0).with_air_acceleration(7.0).with_max_fall_speed(45.0);
    settings.with_jump_timing(timing())
}

pub fn motor_config() -> Result<MotorConfig> {
    let config = MotorConfig::default().with_speed(5.5)?.with_response_time(0.2)?.with_jump_speed(4.5)?;
    let config =
        config.with_ground_acceleration(25.0)?.with_ground_braking(7.0)?.with_air_acceleration(5.0)?;
    config.with_air_braking(0.75)?.with_max_slope_cos(0.7)?.with_probe_distance(0.08)
}

/// One that has just jumped off a belt.
pub fn walker() -> Result<Walker> {
    let mut level = Colliders::default();
    level.insert(
        Owner::default(),
        ColliderDef::new(Shape::cuboid([9.0, 9.0, 0.5])?).with_surface_velocity(Vec3::X),
    )?;
    let mut hero = Character::new(CharacterDef::default().at([0.0, 0.0, 1.42]).with_up([0.0, 0.0, 1.0]))?;
    let mut walker = Walker::new(walker_settings())?;
    walker.set_gravity_scale(1.25)?;
    for _ in 0..5 {
        let request = walker.plan([2.0, 1.0, 0.0], false, DT)?;
        walker.absorb(&hero.move_by(&level, &NoBodies, request)?);
    }
    walker.plan([2.0, 1.0, 0.0], true, DT).map(|_| walker)
}

/// One whose button is down.
pub fn motor() -> Result<Motor> {
    let mut motor = Motor::new(motor_config()?);
    motor.tick(MotorBody::new(80.0, Vec3::ZERO), Vec3::X, true, DT).map(|_| motor)
}

/// One in the air, and one on each kind of part.
pub fn character_states(view: &View) -> Vec<CharacterState> {
    view.characters().map(|(_, character)| *character.state()).collect()
}

/// Plays a run that gives every command. It ends between two steps, with commands still to take effect.
pub fn play(world: &mut World) -> Result<()> {
    world.set_gravity([0.0, -9.0, 0.01])?;
    let voxels = lay_grounds(world)?;
    let props = drop_props(world)?;
    let hero = add_characters(world)?;
    let floating = world.create_floating(floating_def())?;
    let row =
        ConstraintDef::linear(props[0], [0.0, 0.6, 0.8]).with_other(props[1]).with_anchor([0.1, 0.0, 0.0]);
    let row = row.with_other_anchor([0.0, 0.2, 0.0]).with_target_velocity(0.1).with_warm_force(1.0);
    let row = row.with_min_force(-2.0).with_max_force(3.0);
    let lasting = world.create_constraint(row)?;
    world.set_constraint(lasting, row.with_max_force(4.0))?;
    let spin = ConstraintDef::angular(props[2], Vec3::Y).with_target_velocity(1.0).with_force_limit(5.0);
    let spare = world.create_constraint(spin)?;
    world.destroy_constraint(spare)?;
    add_joints(world)?;
    change_a_body(world)?;
    world.edit_voxels(voxels, VoxelEdit::Cell([1, 0, 1], Voxel::Solid(4)))?;
    world.edit_voxels(voxels, VoxelEdit::Box([-4, -1, -4], [-3, -1, -3], Voxel::Empty))?;
    let pillar = VoxelChunk::from_fn(|[i, _, k]| if i + k == 0 { Voxel::Solid(9) } else { Voxel::Empty });
    world.edit_voxels(voxels, VoxelEdit::Chunk([0, 1, 0], pillar))?;

    let characters = Vec::from_iter(world.characters().map(|(id, _)| id));
    for tick in 0..40 {
        if tick == 0 || tick > 37 {
            world.add_step_constraint(spin)?;
            for &id in &characters[..5] {
                world.move_character(id, [0.01, -0.1, 0.0])?;
            }
        }
        world.step(DT, 3)?;
    }
    world.set_floating_input(floating, floating_input())?;
    world.step(DT, 3)?;
    world.add_step_constraint(spin)?;
    world.apply_force_at(props[0], [1.0, 2.0, 3.0], [0.0, 1.0, 0.0])?;
    let cart = world.create_body(BodyDef::kinematic().at([0.0, 9.0, 9.0]).with_shape(Shape::sphere(0.2)?))?;
    world.set_target(cart, tilted([0.1, 9.0, 9.0]))?;
    let dash = Move::by([0.0, 0.0, -3.0]).with_snap(false).with_stairs(false).with_push(false).with_mask(7);
    world.move_character(hero, dash.without_collider(voxels)).map(drop)
}

fn lay_grounds(world: &mut World) -> Result<ColliderId> {
    let floor = ColliderDef::new(Shape::cuboid([9.0, 0.5, 9.0])?).with_material_index(3).with_key(1);
    world.create_body(BodyDef::fixed().at([0.0, -0.5, 0.0]).with_collider(floor).with_key(2))?;
    let corners = [[-2.0, 0.0, -2.0], [-2.0, 0.0, 2.0], [2.0, 0.1, 2.0], [2.0, 0.1, -2.0]];
    let mesh = Shape::mesh_with_materials(corners, [[0, 1, 2], [0, 2, 3]], [5, 6])?;
    world.create_body(
        BodyDef::kinematic().at([20.0, 0.0, 0.0]).with_angular_velocity([0.0, 0.2, 0.0]).with_shape(mesh),
    )?;
    let field = Shape::height_field_with_materials(2.0, 3, [0.0, 0.1, 0.0, 0.1, 0.0, 0.1], [7, 8])?;
    world.create_body(BodyDef::fixed().at([29.0, 0.0, -1.0]).with_shape(field))?;
    let gate = ColliderDef::new(Shape::cuboid([1.0, 1.0, 0.2])?).with_sensor(true);
    let gates = BodyDef::fixed().at([-6.0, 1.0, 0.0]).with_collider(gate.clone());
    world.create_body(gates.with_collider(gate.at([0.0, 0.0, -1.5])))?;
    let mut grid = VoxelGrid::new(0.5)?;
    grid.edit(&VoxelEdit::Box([-4, -1, -4], [3, -1, 3], Voxel::Solid(2)))?;
    let rock = world.create_body(BodyDef::fixed().at([40.0, 0.0, 0.0]))?;
    world.add_collider(rock, Shape::voxels(grid))
}

/// The first three are kept awake by rows, and the rest fall asleep.
fn drop_props(world: &mut World) -> Result<Vec<BodyId>> {
    let wedge = [[-0.3, -0.3, -0.3], [0.3, -0.3, -0.3], [0.3, -0.3, 0.3], [-0.3, -0.3, 0.3], [0.0, 0.3, 0.0]];
    let shapes =
        [Shape::hull(wedge)?, Shape::cylinder(0.3, 0.25)?, Shape::sphere(0.3)?, Shape::capsule(0.0, 0.3)?];
    let mut defs = Vec::from_iter(
        (shapes.into_iter().zip(0..))
            .map(|(shape, place)| BodyDef::dynamic().at([f64::from(place), 0.3, 0.0]).with_shape(shape)),
    );
    let cube = Shape::cuboid([0.3; 3])?;
    defs.extend([0.3, 0.9, 1.5].map(|y| BodyDef::dynamic().at([6.0, y, 0.0]).with_shape(cube.clone())));
    defs.into_iter().map(|def| world.create_body(def)).collect()
}

fn add_characters(world: &mut World) -> Result<CharacterId> {
    let hero = world.create_character(character_def())?;
    for position in [[20.5, 1.0, 0.0], [30.5, 1.0, 0.0], [39.7, 0.95, -0.2], [0.0, 30.0, 0.0]] {
        world.create_character(CharacterDef::default().at(position))?;
    }
    let extra = world.create_character(CharacterDef::default().at([0.0, 50.0, 0.0]))?;
    world.teleport_character(extra, [1.0, 51.0, 2.0])?;
    world.set_stance(extra, 0.3, 0.2)?;
    world.set_character_settings(extra, character_def().settings)?;
    let mut state = *world.character(extra)?.state();
    state.position.x += 1.0;
    world.set_character_state(extra, state)?;
    world.set_character_enabled(extra, false)?;
    let gone = world.create_character(CharacterDef::default().at([0.0, 60.0, 0.0]))?;
    world.destroy_character(gone)?;

    let changes = [
        FloatingChange::Input(floating_input()),
        FloatingChange::Settings(floating_def().settings),
        FloatingChange::Teleport(Vec3::new(5.0, 70.0, 1.0)),
        FloatingChange::Launch(Vec3::new(0.0, 30.0, 1.0)),
    ];
    let [flier, _faller, gone] =
        [70.0, 80.0, 90.0].map(|y| world.create_floating(FloatingDef::default().at([0.0, y, 0.0])));
    let (flier, gone) = (flier?, gone?);
    changes.into_iter().try_for_each(|change| world.change_floating(flier, change))?;
    world.change_floating(gone, FloatingChange::Enabled(false))?;
    world.destroy_floating(gone)?;
    let stander = world.create_floating(FloatingDef::default().at([-3.0, 1.15, -6.0]));
    stander.map(|_| hero)
}

fn add_joints(world: &mut World) -> Result<()> {
    let link = |world: &mut World, x: f64| {
        world.create_body(
            BodyDef::dynamic().with_pose(tilted([x, 6.0, -6.0])).with_shape(Shape::cuboid([0.3, 0.1, 0.2])?),
        )
    };
    let [a, b, c, d, e] = [0.0, 1.0, 2.0, 3.0, 4.0].map(|x| link(world, x));
    let (a, b, c, d, e) = (a?, b?, c?, d?, e?);
    let at = |x: f64| [x, 6.0, -6.0];
    let hinge = JointDef::hinge(a, at(-0.5), [0.0, 0.6, 0.8]).with_limits(-1.0, 0.5).with_motor(0.5, 20.0);
    let hinge = world.create_joint(hinge.with_key(31).with_user_data(32))?;
    world.create_joint(JointDef::fixed(b, at(0.5)).with_other(a).with_collide_connected(true))?;
    let ball = JointDef::ball(c, at(1.5)).with_other(b).with_axis(Vec3::X);
    world.create_joint(ball.with_limits(0.0, 0.8).with_motor(1.0, 2.0))?;
    world.create_joint(JointDef::slider(d, at(3.0), [0.0, 0.8, 0.6]).with_limits(-0.4, 0.3))?;
    world.create_joint(JointDef::distance(e, at(4.0), [5.0, 7.0, -6.0]))?;
    let spare =
        world.create_joint(JointDef::distance(e, at(4.0), at(3.0)).with_other(d).with_limits(0.5, 2.0))?;
    world.destroy_joint(spare)?;
    let changes = [
        JointChange::Limits(Some([-1.2, 0.4])),
        JointChange::Motor(Some(JointMotor::new(0.25, 30.0))),
        JointChange::CollideConnected(true),
        JointChange::UserData(33),
    ];
    changes.into_iter().try_for_each(|change| world.change_joint(hinge, change))
}

fn change_a_body(world: &mut World) -> Result<()> {
    let part = ColliderDef::new(Shape::capsule(0.2, 0.1)?)
        .at([0.1, 0.2, 0.3])
        .with_rotation(tilted([0.0; 3]).rotation);
    let part = part
        .with_friction(0.3)
        .with_restitution(0.4)
        .with_density(500.0)
        .with_surface_velocity([1.0, 0.0, 2.0]);
    let part = part.with_material_index(11).with_layers(6).with_mask(9).with_one_way(true).with_user_data(12);
    let def =
        BodyDef::kinematic().with_pose(tilted([0.0, 20.0, 9.0])).with_collider(part.clone().with_key(13));
    let def = def.with_velocity([0.1, 0.2, 0.3]).with_angular_velocity([0.4, 0.5, 0.6]).with_mass(14.0);
    let def = def
        .with_linear_damping(0.15)
        .with_angular_damping(0.16)
        .with_gravity_scale(0.17)
        .with_can_sleep(false);
    let def = def.with_locks(Locks::TRANSLATION_X | Locks::ROTATION_Z).with_enabled(false).with_user_data(18);
    let body = world.create_body(def.clone().with_key(19))?;
    let (load, point) = (Vec3::new(0.3, 0.2, 0.1), Some(Vec3::new(0.0, 21.0, 9.0)));
    let changes = [
        BodyChange::Enabled(true),
        BodyChange::Target(tilted([1.0, 20.0, 9.0])),
        BodyChange::Teleport(tilted([2.0, 20.0, 9.0])),
        BodyChange::Type(BodyType::Static),
        BodyChange::Type(BodyType::Dynamic),
        BodyChange::Mass(Some(15.0)),
        BodyChange::Damping { linear: 0.25, angular: 0.26 },
        BodyChange::GravityScale(0.27),
        BodyChange::Locks(Locks::TRANSLATION_Z | Locks::ROTATION_X),
        BodyChange::CanSleep(true),
        BodyChange::UserData(28),
        BodyChange::Sleep,
        BodyChange::Wake,
        BodyChange::Velocity(load),
        BodyChange::AngularVelocity(load * 2.0),
        BodyChange::Force { force: load * 3.0, point },
        BodyChange::Torque(load * 4.0),
        BodyChange::Impulse { impulse: load * 5.0, point },
        BodyChange::AngularImpulse(load * 0.1),
    ];
    changes.into_iter().try_for_each(|change| world.change_body(body, change))?;
    let added = world.add_collider(body, Shape::sphere(0.1)?)?;
    world.replace_collider(added, part)?;
    let removed = world.add_collider(body, Shape::sphere(0.2)?)?;
    world.remove_collider(removed)?;
    let gone = world.create_body(BodyDef::fixed())?;
    world.destroy_body(gone)
}

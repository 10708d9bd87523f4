//! What changes a world.

use surefoot::{DecomposeOptions, JointChange, JointMotor, JumpTiming, VoxelChunk};

use super::{Arguments, try_calls};
use crate::hero::*;

impl Arguments<'_> {
    pub fn collider_def(&self) -> Result<ColliderDef> {
        let def =
            ColliderDef::new(Shape::sphere(0.3)?).at(self.vector(Vec3::ZERO)).with_rotation(self.rotation());
        let def = def.with_friction(self.number(0.5)).with_restitution(self.number(0.5));
        let def = def.with_material_index(self.whole(0) as u16).with_rolling_resistance(self.number(0.1));
        let def = def.with_layers(self.whole(1)).with_mask(self.whole(1)).with_user_data(self.whole(0));
        Ok(def.with_density(self.number(500.0)).with_surface_velocity(self.vector(Vec3::X)))
    }

    pub fn character_def(&self) -> CharacterDef {
        CharacterDef::default()
            .at(self.vector([0.0, REST, 1.0]))
            .with_radius(self.number(0.4))
            .with_half_height(self.number(0.5))
            .with_settings(self.character_settings())
    }

    pub fn character_settings(&self) -> CharacterSettings {
        CharacterSettings::default()
            .with_max_slope_angle(self.number(0.7))
            .with_snap_distance(self.number(0.3))
            .with_skin(self.number(0.02))
            .with_step_height(self.number(0.3))
            .with_mass(self.number(80.0))
            .with_push_max_mass_ratio(self.number(2.0))
            .with_up(self.vector(Vec3::Y))
    }

    pub fn character_state(&self) -> CharacterState {
        let mut state = *self.start.characters().next().unwrap().1.state();
        (state.position, state.half_height, state.radius) =
            (self.vector(state.position), self.number(0.5), self.number(0.4));
        let ground = state.ground.as_mut().unwrap();
        [ground.normal, ground.point, ground.velocity] =
            [ground.normal, ground.point, ground.velocity].map(|it| self.vector(it));
        (ground.body, ground.collider) =
            (self.id(ground.body, BodyId::from_bits), self.id(ground.collider, ColliderId::from_bits));
        state
    }

    pub fn jump_timing(&self) -> JumpTiming {
        JumpTiming::default()
            .with_coyote_time(self.number(0.1))
            .with_jump_buffer(self.number(0.1))
            .with_jump_cut(self.number(0.5))
    }

    pub fn motor_config(&self) -> Result<MotorConfig> {
        MotorConfig::default()
            .with_speed(self.number(4.0))?
            .with_response_time(self.number(0.1))?
            .with_ground_acceleration(self.number(30.0))?
            .with_ground_braking(self.number(6.0))?
            .with_air_acceleration(self.number(6.0))?
            .with_air_braking(self.number(0.5))?
            .with_jump_speed(self.number(5.0))?
            .with_max_slope_cos(self.number(0.6))?
            .with_probe_distance(self.number(0.1))
    }

    fn floating_settings(&self) -> FloatingSettings {
        FloatingSettings::default()
            .with_jump_timing(self.jump_timing())
            .with_radius(self.number(0.4))
            .with_torso_spacing(self.number(0.5))
            .with_leg_length(self.number(0.5))
            .with_leg_reach(self.number(0.3))
            .with_leg_gain(self.number(12.0))
            .with_mass(self.number(80.0))
            .with_walk_force(self.number(2400.0))
            .with_air_force(self.number(480.0))
            .with_leg_force(self.number(6000.0))
            .with_jump_force(self.number(4e4))
            .with_jump_speed(self.number(5.2))
            .with_turn_torque(self.number(500.0))
            .with_upright_torque(self.number(2e4))
            .with_max_slope_angle(self.number(0.8))
    }

    fn row(&self, make: fn(BodyId, Vec3) -> ConstraintDef) -> ConstraintDef {
        make(self.body(), self.vector(Vec3::X))
            .with_other(self.platform())
            .with_anchor(self.vector(Vec3::ZERO))
            .with_other_anchor(self.vector(Vec3::ZERO))
            .with_target_velocity(self.number(1.0))
            .with_min_force(self.number(-10.0))
            .with_max_force(self.number(10.0))
            .with_warm_force(self.number(0.0))
    }

    fn powered(&self, def: JointDef) -> JointDef {
        def.with_limits(self.number(0.0), self.number(1.0)).with_motor(self.number(1.0), self.number(50.0))
    }
}

fn drop_in(world: &mut World, def: BodyDef, shape: Result<Shape>) -> Result<BodyId> {
    world.create_body(def.at([0.6, 0.4, 0.0]).with_shape(shape?))
}

#[test]
fn shapes() {
    let triangle = |odd: &Arguments| [odd.vector(Vec3::X), odd.vector(Vec3::Y), odd.vector(Vec3::Z)];
    try_calls! { |world, odd|
        drop_in(world, BodyDef::dynamic(), Shape::sphere(odd.number(0.3)));
        drop_in(world, BodyDef::dynamic(), Shape::capsule(odd.number(0.3), odd.number(0.3)));
        drop_in(world, BodyDef::dynamic(), Shape::cylinder(odd.number(0.3), odd.number(0.3)));
        drop_in(world, BodyDef::dynamic(), Shape::cuboid(odd.vector([0.3; 3])));
        drop_in(world, BodyDef::dynamic(), Shape::hull(triangle(odd).into_iter().chain([Vec3::ZERO])));
        drop_in(world, BodyDef::fixed(), Shape::mesh_with_materials(triangle(odd), [[0, 1, odd.integer(2) as u32]], [1]));
        drop_in(world, BodyDef::fixed(), Shape::height_field(odd.number(1.0), odd.integer(2) as usize, [0.0; 4].map(|it| odd.number(it))));
        drop_in(world, BodyDef::fixed(), VoxelGrid::new(odd.number(1.0)).and_then(|mut grid| {
            grid.edit(&VoxelEdit::Cell(odd.cell(), Voxel::Solid(0))).map(|_| Shape::voxels(grid))
        }));
        drop_in(world, BodyDef::fixed(), Shape::mesh(triangle(odd), [[0, 1, 2]]).and_then(|mesh| mesh.scaled(odd.vector([2.0; 3]))));
        drop_in(world, BodyDef::dynamic(), Shape::hull([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z])?.scaled(odd.vector([2.0; 3])));
        drop_in(world, BodyDef::dynamic(), CharacterShape::Cylinder.sized(odd.number(0.3), odd.number(0.3)));
        drop_in(world, BodyDef::fixed(), Shape::height_field_with_materials(odd.number(1.0), 2, [0.0; 4], [odd.whole(1) as u16]));
        {
            let options = DecomposeOptions::default().with_max_hulls(odd.whole(4) as u32).with_resolution(odd.whole(16) as u32);
            let faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
            let mesh = Shape::mesh([Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z], faces)?;
            mesh.decompose(options.with_concavity(odd.number(0.1))).map(|hulls| hulls.len())
        };
        world.edit_voxels(odd.collider(), VoxelEdit::Box(odd.cell(), odd.cell(), Voxel::Empty));
        world.edit_voxels(odd.collider(), VoxelEdit::Chunk(odd.cell(), VoxelChunk::from_fn(|_| Voxel::Solid(1))));
    }
}

#[test]
fn bodies() {
    try_calls! { |world, odd|
        world.step(odd.number(DT), odd.integer(4) as u32);
        world.set_gravity(odd.vector(-Vec3::Y));
        world.create_body(
            BodyDef::dynamic()
                .with_pose(odd.pose())
                .with_velocity(odd.vector(Vec3::X))
                .with_angular_velocity(odd.vector(Vec3::X))
                .with_mass(odd.number(1.0))
                .with_center_of_mass(odd.vector(Vec3::ZERO))
                .with_linear_damping(odd.number(0.1))
                .with_angular_damping(odd.number(0.1))
                .with_gravity_scale(odd.number(1.0))
                .with_shape(Shape::sphere(0.3)?),
        );
        world.destroy_body(odd.body());
        world.destroy_object(odd.body());
        world.set_ignored(odd.body(), [odd.platform()]);
        world.set_object_state(odd.body(), surefoot::BodyState::default().with_pose(odd.pose()).with_velocity(odd.vector(Vec3::X)).with_angular_velocity(odd.vector(Vec3::X)));
        world.set_hit_boxes(odd.body(), [surefoot::HitBox::new(0, Shape::sphere(0.1)?, odd.pose())]);
        world.teleport_body(odd.body(), odd.pose());
        world.set_target(odd.platform(), odd.pose());
        world.set_velocity(odd.platform(), odd.vector(Vec3::X));
        world.set_angular_velocity(odd.body(), odd.vector(Vec3::X));
        world.apply_force(odd.body(), odd.vector(Vec3::X));
        world.apply_force_at(odd.body(), odd.vector(Vec3::X), odd.vector(Vec3::Z));
        world.apply_torque(odd.body(), odd.vector(Vec3::X));
        world.apply_impulse(odd.body(), odd.vector(Vec3::X));
        world.apply_impulse_at(odd.body(), odd.vector(Vec3::X), odd.vector(Vec3::Z));
        world.change_body(odd.body(), BodyChange::AngularImpulse(odd.vector(Vec3::X)));
        world.change_body(odd.body(), BodyChange::Mass(Some(odd.number(2.0))));
        world.change_body(odd.body(), BodyChange::Damping { linear: odd.number(0.1), angular: odd.number(0.1) });
        world.change_body(odd.body(), BodyChange::GravityScale(odd.number(2.0)));
        world.change_body(odd.body(), BodyChange::Type(BodyType::Static));
        world.change_body(odd.body(), BodyChange::Enabled(false));
        world.change_body(odd.body(), BodyChange::Sleep);
        world.add_collider(odd.body(), odd.collider_def()?);
        world.replace_collider(odd.collider(), odd.collider_def()?);
        world.remove_collider(odd.collider());
    }
}

#[test]
fn constraints_and_joints() {
    try_calls! { |world, odd|
        world.create_constraint(odd.row(ConstraintDef::linear));
        world.set_constraint(odd.constraint(), odd.row(ConstraintDef::angular));
        world.add_step_constraint(odd.row(ConstraintDef::linear).with_force_limit(odd.number(5.0)));
        world.destroy_constraint(odd.constraint());
        world.create_joint(JointDef::fixed(odd.body(), odd.vector(Vec3::X)).with_other(odd.platform()));
        world.create_joint(odd.powered(JointDef::ball(odd.body(), odd.vector(Vec3::X)).with_axis(odd.vector(Vec3::Y))));
        world.create_joint(odd.powered(JointDef::hinge(odd.body(), odd.vector(Vec3::X), odd.vector(Vec3::Y))));
        world.create_joint(odd.powered(JointDef::slider(odd.body(), odd.vector(Vec3::X), odd.vector(Vec3::Y))));
        world.create_joint(odd.powered(JointDef::distance(odd.body(), odd.vector(Vec3::X), odd.vector(Vec3::Y))));
        world.change_joint(odd.joint(), JointChange::Limits(Some([odd.number(-1.0), odd.number(1.0)])));
        world.change_joint(odd.joint(), JointChange::Motor(Some(JointMotor::new(odd.number(1.0), odd.number(9.0)))));
        world.destroy_joint(odd.joint());
    }
}

#[test]
fn characters() {
    try_calls! { |world, odd|
        world.create_character(odd.character_def());
        world.destroy_character(odd.character());
        world.move_character(odd.character(), Move::by(odd.vector(Vec3::X)).without_collider(odd.collider()));
        {
            let mut reports = Vec::new();
            world.move_characters(&[(odd.character(), Move::by(odd.vector(Vec3::X)))], &mut reports);
            reports.remove(0)
        };
        world.teleport_character(odd.character(), odd.vector(Vec3::Y));
        world.set_stance(odd.character(), odd.number(0.3), odd.number(0.3));
        world.set_character_settings(odd.character(), odd.character_settings());
        world.set_character_state(odd.character(), odd.character_state());
        world.set_character_enabled(odd.character(), false);
        world.create_body(motor_body_def(odd.number(0.4), odd.number(0.4), odd.number(80.0))?);
        world.create_floating(
            FloatingDef::default().at(odd.vector([0.0, 1.1, -2.0])).with_facing(odd.number(1.0)).with_settings(odd.floating_settings()),
        );
        world.destroy_floating(odd.floating());
        world.set_floating_settings(odd.floating(), odd.floating_settings());
        world.set_floating_input(
            odd.floating(),
            FloatingInput::default().with_velocity(odd.vector(Vec3::X)).with_facing(odd.number(1.0)).with_jump(true),
        );
        world.teleport_floating(odd.floating(), odd.vector(Vec3::Y));
        world.change_floating(odd.floating(), FloatingChange::Launch(odd.vector(Vec3::Y)));
    }
}

#[test]
fn controllers() {
    let controller = |odd: &Arguments| {
        let abilities = Abilities::default()
            .with_ground_braking(odd.number(9.0))
            .with_air_braking(odd.number(1.0))
            .with_grip_friction(odd.number(0.9))
            .with_air_jumps(odd.integer(1) as u32)
            .with_wall_slide_speed(odd.number(1.0))
            .with_wall_jump([odd.number(3.0), odd.number(3.0)])
            .with_crouch_half_height(odd.number(0.1))
            .with_climb_layers(odd.integer(1) as u64)
            .with_climb_speed(odd.number(2.0))
            .with_mantle_height(odd.number(1.0))
            .with_mantle_speed(odd.number(3.0))
            .with_swim_speed(odd.number(2.0));
        Controller::new(Walker::default(), abilities)
    };
    let held = |odd: &Arguments| ControllerInput::new(odd.vector(Vec3::X)).with_jump(true).with_crouch(true);
    try_calls! { |world, odd|
        world.create_walker(odd.character_def());
        {
            let (id, input) = (odd.character(), held(odd).checked()?);
            world.set_controller(id, controller(odd)?).and_then(|()| world.set_input(id, input))
        };
        world.remove_controller(odd.character());
        world.set_input(odd.floating(), held(odd));
        world.remove_motor(odd.body());
        {
            let ball = world.bodies().find(|(_, body)| body.is_character()).unwrap().0;
            Ok(world.set_motor(odd.id(ball, BodyId::from_bits), Motor::default()).is_ok())
        };
        {
            let (id, speed, mut world) = (odd.character(), odd.number(3.0), World::from(&world.snapshot()));
            world.set_controller(id, Controller::default())?;
            world.set_move_options(id, Move::by(Vec3::ZERO).with_mask(odd.whole(1)).without_collider(odd.collider()))?;
            world.edit_controller(id, |controller| controller.walker_mut().force_jump(speed))?;
            super::play_on(&mut world);
            Ok((world.input(id)?, *world.controller(id)?, world.last_move(id).cloned()))
        };
        world.character_status(odd.character());
        world.set_character_shape(odd.character(), CharacterShape::Cylinder);
        world.set_contact_settings(
            odd.character(),
            ContactSettings::default().with_presses_ground(true).with_yields_to_mass(odd.number(2.0)).with_separation_speed(odd.number(1.0)),
        );
    }
}

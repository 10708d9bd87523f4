//! Joints and velocity constraints

use engine::{JointChange, SpringTarget};

use super::prelude::*;

enums! {
    pub enum JointKind { Fixed = 0, Ball = 1, Hinge = 2, Slider = 3, Distance = 4, General = 5, }
    pub enum JointAxis { TranslationX = 0, TranslationY = 1, TranslationZ = 2, RotationX = 3, RotationY = 4, RotationZ = 5, }
    pub enum ConstraintKind { Linear = 0, Angular = 1, }
}

/// What a spring pulls towards. With neither set, it is where the joint was made.
#[derive(Default)]
#[repr(C)]
pub struct SpringGoal {
    /// An angle or a length.
    at: Maybe<f64>,
    /// That of a ball.
    rotation: Maybe<Quat>,
}

impl FromRust<SpringTarget> for SpringGoal {
    fn of(rust: &SpringTarget) -> Self {
        match *rust {
            SpringTarget::At(at) => Self { at: Maybe::of(&Some(at)), ..Self::default() },
            SpringTarget::Pose(rotation) => Self { rotation: Maybe::of(&Some(rotation)), ..Self::default() },
            _ => Self::default(),
        }
    }
}

impl ToRust<SpringTarget> for SpringGoal {
    fn rust(&self) -> Result<SpringTarget> {
        match (self.at.rust()?, self.rotation.rust()?) {
            (None, None) => Ok(SpringTarget::Rest),
            (Some(at), None) => Ok(SpringTarget::At(at)),
            (None, Some(rotation)) => Ok(SpringTarget::Pose(rotation)),
            _ => Err(Failure::invalid("a spring's target has both `at` and `rotation`")),
        }
    }
}

mirror! {
    #[of(engine::JointMotor = engine::JointMotor::new(0.0, 0.0))]
    pub struct JointMotor { target_velocity: f64, max_force: f64, }

    #[of(engine::JointSpring = engine::JointSpring::new(1.0))]
    pub struct JointSpring { frequency: f64, damping_ratio: f64, max_force: f64, target: SpringGoal, }

    #[of(engine::JointFrames = engine::JointFrames::new(engine::Pose::IDENTITY, engine::Pose::IDENTITY))]
    pub struct JointFrames { body: Pose, other: Pose, length: f64, angle: f64, }

    #[of(engine::AxisDrive = engine::AxisDrive::default())]
    pub struct AxisDrive {
        #[init(sf_init_axis_drive)] head: Head,
        limits: Maybe<Range>,
        motor: Maybe<JointMotor>,
        spring: Maybe<JointSpring>,
    }

    /// A fixed joint by default.
    #[of(engine::JointDef = engine::JointDef::fixed(engine::BodyId::from_bits(0), engine::Vec3::ZERO))]
    pub struct JointDef {
        #[init(sf_init_joint_def)] head: Head,
        kind: JointKind,
        locks: Locks,
        /// It is needed.
        #[own] body: BodyId,
        /// 0 is the world.
        other: BodyId,
        anchor: Vec3,
        other_anchor: Maybe<Vec3>,
        axis: Vec3,
        frames: Maybe<JointFrames>,
        limits: Maybe<Range>,
        twist_limits: Maybe<Range>,
        motor: Maybe<JointMotor>,
        spring: Maybe<JointSpring>,
        break_force: Maybe<f64>,
        break_torque: Maybe<f64>,
        collide_connected: bool,
        user_data: u64,
        key: Maybe<u64>,
    }

    /// Where a joint is, and what it bore in the last step.
    #[of((engine::JointReading, &engine::Joint))]
    #[derive(Default)]
    pub struct Joint {
        #[init(sf_init_joint)] head: Head,
        #[at(1.def().kind)] kind: JointKind,
        #[at(1.def().body)] body: BodyId,
        #[at(1.def().other)] other: BodyId,
        #[at(0.anchor)] anchor: Vec3,
        #[at(0.other_anchor)] other_anchor: Vec3,
        #[at(0.axis)] axis: Vec3,
        #[at(0.angle)] angle: f64,
        #[at(0.total_angle)] total_angle: f64,
        #[at(0.swing)] swing: f64,
        #[at(0.translation)] translation: f64,
        #[at(0.distance)] distance: f64,
        #[at(1.force())] force: Vec3,
        #[at(1.torque())] torque: Vec3,
        #[at(1.motor_force())] motor_force: f64,
        #[at(1.def().user_data)] user_data: u64,
        #[at(1.def().key)] key: Maybe<u64>,
    }

    #[of(engine::ConstraintDef = engine::ConstraintDef::linear(engine::BodyId::from_bits(0), engine::Vec3::Y))]
    pub struct ConstraintDef {
        #[init(sf_init_constraint_def)] head: Head,
        kind: ConstraintKind,
        /// It is needed.
        #[own] body: BodyId,
        /// 0 is the world.
        other: BodyId,
        anchor: Vec3,
        other_anchor: Vec3,
        axis: Vec3,
        target_velocity: f64,
        min_force: f64,
        max_force: f64,
        warm_force: f64,
    }
}

impl In<ConstraintDef> {
    fn whole(&self) -> Result<engine::ConstraintDef> {
        let given = self.read("def")?;
        let mut def: engine::ConstraintDef = given.rust()?;
        def.body = given.body.get()?;
        Ok(def)
    }
}

fn change(world: Mut<World>, joint: JointId, change: impl FnOnce() -> Result<JointChange>) -> Status {
    world.edit(|world| Ok(world.change_joint(joint.get()?, change()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_create_joint(world: Mut<World>, def: In<JointDef>, joint: Out<JointId>) -> Status {
    world.edit(|world| {
        let given = def.read("def")?;
        let mut def: engine::JointDef = given.rust()?;
        def.body = given.body.get()?;
        joint.fill("joint", || Ok(JointId::of(&world.create_joint(def)?)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_destroy_joint(world: Mut<World>, joint: JointId) -> Status {
    world.edit(|world| Ok(world.destroy_joint(joint.get()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_get_joint(world: In<World>, joint: JointId, state: Out<Joint>) -> Status {
    world.ask(|view| {
        state.update("state", |_| Ok(Joint::of(&(view.read_joint(joint.get()?)?, view.joint(joint.get()?)?))))
    })
}

/// The joint that has a key, or else 0.
#[unsafe(no_mangle)]
pub extern "C" fn sf_find_joint(world: In<World>, key: u64, joint: Out<JointId>) -> Status {
    world.ask(|view| joint.fill("joint", || Ok(JointId::of(&view.find_joint(key)))))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_list_joints(
    world: In<World>,
    joints: Buffer<JointId>,
    capacity: Length,
    count: Out<usize>,
) -> Status {
    world.ask(|view| joints.fill(capacity, count, || Ok(each(view.dynamics().joints().map(|(id, _)| id)))))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_joint_limits(world: Mut<World>, joint: JointId, limits: Maybe<Range>) -> Status {
    change(world, joint, || Ok(JointChange::Limits(limits.rust()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_joint_twist_limits(
    world: Mut<World>,
    joint: JointId,
    limits: Maybe<Range>,
) -> Status {
    change(world, joint, || Ok(JointChange::TwistLimits(limits.rust()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_joint_motor(world: Mut<World>, joint: JointId, motor: Maybe<JointMotor>) -> Status {
    change(world, joint, || Ok(JointChange::Motor(motor.rust()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_joint_spring(
    world: Mut<World>,
    joint: JointId,
    spring: Maybe<JointSpring>,
) -> Status {
    change(world, joint, || Ok(JointChange::Spring(spring.rust()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_joint_break_force(world: Mut<World>, joint: JointId, force: Maybe<f64>) -> Status {
    change(world, joint, || Ok(JointChange::BreakForce(force.rust()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_joint_break_torque(world: Mut<World>, joint: JointId, torque: Maybe<f64>) -> Status {
    change(world, joint, || Ok(JointChange::BreakTorque(torque.rust()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_joint_collide_connected(world: Mut<World>, joint: JointId, collide: bool) -> Status {
    change(world, joint, || Ok(JointChange::CollideConnected(collide)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_joint_user_data(world: Mut<World>, joint: JointId, user_data: u64) -> Status {
    change(world, joint, || Ok(JointChange::UserData(user_data)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_joint_axis(
    world: Mut<World>,
    joint: JointId,
    axis: JointAxis,
    drive: In<AxisDrive>,
) -> Status {
    change(world, joint, || Ok(JointChange::Axis(axis.rust()?, drive.take("drive")?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_create_constraint(
    world: Mut<World>,
    def: In<ConstraintDef>,
    constraint: Out<ConstraintId>,
) -> Status {
    world.edit(|world| {
        constraint.fill("constraint", || Ok(ConstraintId::of(&world.create_constraint(def.whole()?)?)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_destroy_constraint(world: Mut<World>, constraint: ConstraintId) -> Status {
    world.edit(|world| Ok(world.destroy_constraint(constraint.get()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_set_constraint(
    world: Mut<World>,
    constraint: ConstraintId,
    def: In<ConstraintDef>,
) -> Status {
    world.edit(|world| Ok(world.set_constraint(constraint.get()?, def.whole()?)?))
}

/// Its force or its torque in the last step.
#[unsafe(no_mangle)]
pub extern "C" fn sf_get_constraint_force(
    world: In<World>,
    constraint: ConstraintId,
    force: Out<f64>,
) -> Status {
    world.ask(|view| force.fill("force", || Ok(view.constraint(constraint.get()?)?.force())))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_add_step_constraint(
    world: Mut<World>,
    def: In<ConstraintDef>,
    index: Out<usize>,
) -> Status {
    world.edit(|world| index.fill("index", || Ok(world.add_step_constraint(def.whole()?)?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_get_step_constraint_force(
    world: In<World>,
    index: usize,
    force: Out<Maybe<f64>>,
) -> Status {
    world.ask(|view| force.fill("force", || Ok(Maybe::of(&view.step_constraint_force(index)))))
}

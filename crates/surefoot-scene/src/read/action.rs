//! What an event can do, and to which kinds of object.

use surefoot_collision::ColliderDef;
use surefoot_core::internal::check;
use surefoot_core::limits;
use surefoot_dynamics::{BodyChange, ConstraintDef, JointChange};
use surefoot_kinematic::{CharacterState, Move};
use surefoot_math::{Pose, Vec3};

use super::kinds::Kinds;
use super::table::{fields, patch};
use super::{OpenLevel, Registry, Result, Table, Value, body, character, check_gravity, link, shape};
use crate::script::{Action, Control, Patch};

pub(crate) struct Context<'a> {
    pub kinds: Kinds,
    pub registry: &'a Registry,
    pub open: OpenLevel<'a>,
}

pub(crate) struct Verb {
    pub key: &'static str,
    pub on: Kinds,
    pub read: fn(Value<'_>, &Context<'_>) -> Result<Action>,
}

macro_rules! verbs {
    ($value:ident, $context:ident: $($key:literal on $($kind:ident)|+ => $read:expr,)*) => {
        &[$(Verb {
            key: $key,
            on: Kinds::any(&[$(Kinds::$kind),+]),
            read: |$value, #[allow(unused_variables, reason = "few actions need it")] $context| Ok($read),
        }),*]
    };
}

/// The keys of a TOML table have no order, so the actions of one event apply in this one.
pub(crate) const ACTIONS: &[Verb] = verbs! { value, context:
    "gravity" on WORLD => Action::Gravity(value.accept(check_gravity(value.read()?))?),
    "enabled" on BODY | CHARACTER => Action::Enabled(value.read()?),
    "type" on BODY => change(value, BodyChange::Type(value.read()?))?,
    "settings" on CHARACTER => value.table(|table| settings(table, context.kinds))?,
    "teleport" on BODY | CHARACTER => Action::Teleport(pose(value, context.kinds)?),
    "state" on KINEMATIC | WALKER => Action::State(value.table(state)?),
    "stance" on KINEMATIC | WALKER => Action::Stance(value.table(stance)?),
    "options" on KINEMATIC | WALKER => value.table(|table| move_options(table, context.registry))?,
    "walk" on CHARACTER => Action::Control(Control::Walk(walk(value, context.kinds)?)),
    "jump" on WALKER | MOTOR | FLOATING => Action::Control(Control::Jump(value.read()?)),
    "crouch" on WALKER => Action::Control(Control::Crouch(value.read()?)),
    "facing" on FLOATING => Action::Control(Control::Facing(value.read()?)),
    "launch" on KINEMATIC | WALKER | FLOATING => Action::Control(Control::Launch(value.read()?)),
    "move" on KINEMATIC | WALKER => Action::Control(Control::Move(value.read()?)),

    "shape" on BODY | COLLIDER => {
        let shape = shape::read(value, context.open)?;
        Action::Collider(Patch::of(move |def: &mut ColliderDef| def.shape = shape.clone()))
    },
    "surface" on BODY | COLLIDER => Action::Collider(value.table(body::surface)?),
    "voxel_chunk" on BODY | COLLIDER => Action::Voxels(value.table(shape::voxel_chunk)?),
    "voxel_box" on BODY | COLLIDER => Action::Voxels(value.table(shape::voxel_box)?),
    "voxel" on BODY | COLLIDER => Action::Voxels(value.table(shape::voxel_cell)?),

    "mass" on DYNAMIC | MOTOR => change(value, BodyChange::Mass(value.read()?))?,
    "center_of_mass" on DYNAMIC => change(value, BodyChange::CenterOfMass(value.read()?))?,
    "ignore" on BODY => Action::Ignore(body::ignored(value, context.registry)?),
    "linear_damping" on DYNAMIC | MOTOR | FLOATING => Action::LinearDamping(value.read()?),
    "angular_damping" on DYNAMIC | MOTOR | FLOATING => Action::AngularDamping(value.read()?),
    "gravity_scale" on DYNAMIC | MOTOR | FLOATING => change(value, BodyChange::GravityScale(value.read()?))?,
    "locks" on DYNAMIC => change(value, BodyChange::Locks(value.read()?))?,
    "can_sleep" on BODY => change(value, BodyChange::CanSleep(value.read()?))?,
    "user_data" on BODY => change(value, BodyChange::UserData(value.read()?))?,
    "velocity" on BODY | MOTOR | FLOATING => change(value, BodyChange::Velocity(value.read()?))?,
    "angular_velocity" on BODY | FLOATING => change(value, BodyChange::AngularVelocity(value.read()?))?,
    "target" on PLATFORM => Action::Target(pose(value, context.kinds)?),
    "force" on DYNAMIC | MOTOR | FLOATING => {
        let (force, point) = load(value)?;
        change(value, BodyChange::Force { force, point })?
    },
    "torque" on DYNAMIC | FLOATING => change(value, BodyChange::Torque(value.read()?))?,
    "impulse" on DYNAMIC | MOTOR | FLOATING => {
        let (impulse, point) = load(value)?;
        change(value, BodyChange::Impulse { impulse, point })?
    },
    "angular_impulse" on DYNAMIC | FLOATING => change(value, BodyChange::AngularImpulse(value.read()?))?,
    "sleep" on DYNAMIC => Action::Body(if value.read()? { BodyChange::Sleep } else { BodyChange::Wake }),

    "limits" on JOINT => Action::Joint(value.accept(JointChange::Limits(value.read()?).checked())?),
    "motor" on JOINT => Action::Joint(value.accept(JointChange::Motor(value.read()?).checked())?),
    "spring" on JOINT => Action::Joint(value.accept(JointChange::Spring(value.read()?).checked())?),
    "twist_limits" on JOINT => Action::Joint(value.accept(JointChange::TwistLimits(value.read()?).checked())?),
    "break_force" on JOINT => Action::Joint(value.accept(JointChange::BreakForce(value.read()?).checked())?),
    "break_torque" on JOINT => Action::Joint(value.accept(JointChange::BreakTorque(value.read()?).checked())?),
    "collide_connected" on JOINT => Action::Joint(JointChange::CollideConnected(value.read()?)),
    "axis_drive" on JOINT => Action::Joint(value.table(link::axis_drive)?),
    "drive" on CONSTRAINT => Action::Constraint(value.table(drive)?),

    "destroy" on BODY | CHARACTER | COLLIDER | JOINT | CONSTRAINT => Action::Destroy(value.read()?),
};

fn change(value: Value<'_>, change: BodyChange) -> Result<Action> {
    value.accept(change.checked()).map(|_| Action::Body(change))
}

/// The others only get a displacement or a direction from it, which have wider limits.
fn walk(value: Value<'_>, kinds: Kinds) -> Result<Vec3> {
    let is_capped = kinds.meets(Kinds::any(&[Kinds::WALKER, Kinds::FLOATING]));
    value.accept(check::vector("walk", value.read()?, if is_capped { limits::MAX_SPEED } else { f64::MAX }))
}

/// A position or, for a body, a table with a position, a rotation or both.
fn pose(value: Value<'_>, kinds: Kinds) -> Result<Patch<Pose>> {
    if value.is_table() && kinds.meets(Kinds::BODY) {
        return value.table(|table| Ok(patch!(table, Pose { position, rotation })));
    }
    let position = value.accept(check::position(value.key, value.read()?))?;
    Ok(Patch::of(move |pose: &mut Pose| pose.position = position))
}

/// A force or an impulse, and the point at which it acts.
fn load(value: Value<'_>) -> Result<(Vec3, Option<Vec3>)> {
    if value.is_table() {
        return value.table(|table| Ok((table.require("vector")?, table.get("point")?)));
    }
    Ok((value.read()?, None))
}

fn state(table: &mut Table<'_>) -> Result<Patch<CharacterState>> {
    Ok(patch!(table, CharacterState { position, half_height, radius }))
}

fn stance(table: &mut Table<'_>) -> Result<Patch<CharacterState>> {
    Ok(patch!(table, CharacterState { half_height, radius }))
}

fn drive(table: &mut Table<'_>) -> Result<Patch<ConstraintDef>> {
    Ok(patch!(table, ConstraintDef { axis, target_velocity, min_force, max_force }))
}

fn settings(table: &mut Table<'_>, kinds: Kinds) -> Result<Action> {
    table.subject = Some("table of settings".to_owned());
    Ok(match kinds {
        Kinds::MOTOR => Action::MotorSettings(character::motor_settings(table)?),
        Kinds::FLOATING => Action::FloatingSettings(character::floating_settings(table)?),
        Kinds::WALKER => Action::KinematicSettings(
            character::kinematic_settings(table)?,
            Some(character::controller_settings(table)?),
        ),
        _ => Action::KinematicSettings(character::kinematic_settings(table)?, None),
    })
}

fn move_options(table: &mut Table<'_>, registry: &Registry) -> Result<Action> {
    table.subject = Some("table of options".to_owned());
    let options = fields!(table, Move::by(Vec3::ZERO), Move { snap, stairs, push, mask });
    let names: Vec<Value<'_>> = table.get("ignore")?.unwrap_or_default();
    let ignored = names.into_iter().map(|name| registry.find(name, &["body", "character", "collider"]));
    Ok(Action::MoveOptions(Box::new(options), ignored.collect::<Result<_>>()?))
}

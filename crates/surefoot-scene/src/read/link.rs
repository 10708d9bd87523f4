//! `[[joint]]` and `[[constraint]]`.

use surefoot_core::BodyId;
use surefoot_dynamics::{
    AxisDrive, ConstraintDef, JointAxis, JointChange, JointDef, JointFrames, JointKind, JointMotor,
    JointSpring, SpringTarget,
};
use surefoot_math::{Pose, Vec3};

use super::registry::Identity;
use super::table::fields;
use super::value::FromValue;
use super::{Registry, Result, Table, Value};
use crate::script::{Ends, Plan};

/// The body in a definition until the real one exists.
const STAND_IN: BodyId = BodyId::from_bits(0);

pub(super) fn read_joint(table: &mut Table<'_>, registry: &mut Registry) -> Result<()> {
    let (ends, identity) = ends(table, registry)?;
    let def = joint(table)?;
    registry.add(table, identity, Plan::Joint(ends, def)).map(drop)
}

/// All of a joint but its bodies.
pub(crate) fn joint(table: &mut Table<'_>) -> Result<JointDef> {
    let frames = table.get("frames")?.flatten();
    let anchor: Vec3 = if frames.is_some() { Vec3::ZERO } else { table.require("anchor")? };
    let mut def = JointDef::fixed(STAND_IN, anchor);
    (def.kind, def.frames) = (table.require("type")?, frames);
    match def.kind {
        _ if frames.is_some() => {}
        JointKind::Hinge | JointKind::Slider => def.axis = table.require("axis")?,
        JointKind::Distance => def.other_anchor = Some(table.require("other_anchor")?),
        _ => {}
    }
    let def = fields!(
        table,
        def,
        JointDef {
            other_anchor,
            axis,
            limits,
            motor,
            collide_connected,
            user_data,
            key,
            spring,
            twist_limits,
            break_force,
            break_torque,
            locks
        }
    );
    table.accept(def.checked()).map(|_| def)
}

pub(super) fn read_constraint(table: &mut Table<'_>, registry: &mut Registry) -> Result<()> {
    let (ends, identity) = ends(table, registry)?;
    let def = constraint(table)?;
    let plan = if table.get("each_step")?.unwrap_or(false) { Plan::StepConstraint } else { Plan::Constraint };
    registry.add(table, identity, plan(ends, def)).map(drop)
}

/// All of a constraint but its bodies.
pub(crate) fn constraint(table: &mut Table<'_>) -> Result<ConstraintDef> {
    let mut def = ConstraintDef::linear(STAND_IN, table.require::<Vec3>("axis")?);
    def.kind = table.get("type")?.unwrap_or(def.kind);
    let def =
        fields!(table, def, ConstraintDef { anchor, other_anchor, target_velocity, min_force, max_force });
    table.accept(def.checked()).map(|_| def)
}

fn ends(table: &mut Table<'_>, registry: &Registry) -> Result<(Ends, Identity)> {
    let find = |value| registry.find(value, &["body", "character"]);
    let body = find(table.require("body")?)?;
    let other = match table.value("other") {
        Some(value) if find(value)? == body => return Err(value.expected("another name than `body`")),
        value => value.map(find).transpose()?,
    };
    let earliest =
        registry.objects[body].appears.max(other.map_or(0, |other| registry.objects[other].appears));
    Ok((Ends { body, other }, Identity::read(table, earliest)?))
}

/// One axis of a general joint, and what acts on it.
pub(super) fn axis_drive(table: &mut Table<'_>) -> Result<JointChange> {
    let axis = table.require::<Value<'_>>("axis")?.one_of(&[
        ("x", JointAxis::TranslationX),
        ("y", JointAxis::TranslationY),
        ("z", JointAxis::TranslationZ),
        ("rotation_x", JointAxis::RotationX),
        ("rotation_y", JointAxis::RotationY),
        ("rotation_z", JointAxis::RotationZ),
    ])?;
    let drive = fields!(table, AxisDrive::default(), AxisDrive { limits, motor, spring });
    table.accept(JointChange::Axis(axis, drive).checked())
}

impl FromValue<'_> for JointFrames {
    fn from_value(value: Value<'_>) -> Result<Self> {
        let frames = Self::new(Pose::IDENTITY, Pose::IDENTITY);
        value.table(|table| Ok(fields!(table, frames, JointFrames { body, other, length, angle })))
    }
}

impl FromValue<'_> for JointMotor {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.table(|table| Ok(Self::new(table.require("target_velocity")?, table.require("max_force")?)))
    }
}

impl FromValue<'_> for JointSpring {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.table(|table| {
            let spring = Self::new(table.require("frequency")?);
            Ok(fields!(table, spring, JointSpring { damping_ratio, target, max_force }))
        })
    }
}

impl FromValue<'_> for SpringTarget {
    fn from_value(value: Value<'_>) -> Result<Self> {
        let is_rotation = value.is_table() || value.is_list();
        if is_rotation { value.read().map(Self::Pose) } else { value.read().map(Self::At) }
    }
}

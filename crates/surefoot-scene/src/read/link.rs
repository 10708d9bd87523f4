//! `[[joint]]` and `[[constraint]]`.

use surefoot_core::BodyId;
use surefoot_dynamics::{ConstraintDef, JointDef, JointKind, JointMotor, JointSpring, SpringTarget};
use surefoot_math::Vec3;

use super::registry::Identity;
use super::table::fields;
use super::value::FromValue;
use super::{Registry, Result, Table, Value};
use crate::script::{Ends, Plan};

/// The body in a definition until the real one exists.
const STAND_IN: BodyId = BodyId::from_bits(0);

pub(super) fn read_joint(table: &mut Table<'_>, registry: &mut Registry) -> Result<()> {
    let (ends, identity) = ends(table, registry)?;
    let mut def = JointDef::fixed(STAND_IN, table.require::<Vec3>("anchor")?);
    def.kind = table.require("type")?;
    match def.kind {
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
            break_torque
        }
    );
    table.accept(def.checked())?;
    registry.add(table, identity, Plan::Joint(ends, def)).map(drop)
}

pub(super) fn read_constraint(table: &mut Table<'_>, registry: &mut Registry) -> Result<()> {
    let (ends, identity) = ends(table, registry)?;
    let mut def = ConstraintDef::linear(STAND_IN, table.require::<Vec3>("axis")?);
    def.kind = table.get("type")?.unwrap_or(def.kind);
    let def =
        fields!(table, def, ConstraintDef { anchor, other_anchor, target_velocity, min_force, max_force });
    table.accept(def.checked())?;
    let plan = if table.get("each_step")?.unwrap_or(false) { Plan::StepConstraint } else { Plan::Constraint };
    registry.add(table, identity, plan(ends, def)).map(drop)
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
        let is_rotation = value.is_table() || value.read::<Vec<Value<'_>>>().is_ok();
        if is_rotation { value.read().map(Self::Pose) } else { value.read().map(Self::At) }
    }
}

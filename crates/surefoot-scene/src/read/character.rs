//! `[[character]]`, and the settings of each kind.

use surefoot_character3d::{FloatingDef, FloatingSettings, MotorConfig, motor_body_def};
use surefoot_collision::ColliderDef;
use surefoot_kinematic::{Character, CharacterDef, CharacterSettings, Walker, WalkerSettings};
use surefoot_math::Vec3;

use super::registry::Identity;
use super::table::{fields, patch};
use super::{Registry, Result, Table};
use crate::CharacterKind;
use crate::script::{Patch, Plan};

const MOTOR_RADIUS: f64 = 0.4;
const MOTOR_MASS: f64 = 80.0;

pub(super) fn read(table: &mut Table<'_>, registry: &mut Registry, number: usize) -> Result<()> {
    let mut identity = Identity::read(table, 0)?;
    // A trace lists every character, and by name.
    identity.name.get_or_insert_with(|| format!("character {number}").into());
    let kind: CharacterKind = table.get("type")?.unwrap_or_default();
    table.subject = Some(format!("{kind} character"));
    let (position, key) = (table.get("position")?.unwrap_or_default(), table.get("key")?);
    let plan = match kind {
        CharacterKind::Kinematic => Plan::Kinematic(kinematic(table, position, key)?),
        CharacterKind::Walker => {
            let walker = walker_settings(table)?.on(WalkerSettings::default()).and_then(Walker::new);
            Plan::Walker(kinematic(table, position, key)?, table.accept(walker)?)
        }
        CharacterKind::Motor => motor(table, position, key)?,
        CharacterKind::Floating => {
            let mut def = FloatingDef::default().at(position);
            let settings = floating_settings(table)?.on(def.settings);
            (def.settings, def.key) = (table.accept(settings)?, key);
            Plan::Floating(fields!(table, def, FloatingDef { facing }))
        }
    };
    registry.add(table, identity, plan).map(drop)
}

fn kinematic(table: &mut Table<'_>, position: Vec3, key: Option<u64>) -> Result<CharacterDef> {
    let mut def = fields!(table, CharacterDef::default().at(position), CharacterDef { radius, half_height });
    let settings = kinematic_settings(table)?.on(def.settings);
    (def.settings, def.key) = (table.accept(settings)?, key);
    table.accept(Character::new(def)).map(|_| def)
}

fn motor(table: &mut Table<'_>, position: Vec3, key: Option<u64>) -> Result<Plan> {
    let radius = table.get("radius")?.unwrap_or(MOTOR_RADIUS);
    let half_height = table.get("half_height")?.unwrap_or(0.0);
    let mass = table.get("mass")?.unwrap_or(MOTOR_MASS);
    let mut def = table.accept(motor_body_def(half_height, radius, mass))?.at(position);
    def.key = key;
    def.colliders[0] = fields!(table, def.colliders[0].clone(), ColliderDef { layers, mask, user_data });
    let config = motor_settings(table)?.on(MotorConfig::default());
    Ok(Plan::Motor(def, table.accept(config)?))
}

pub(super) fn kinematic_settings(table: &mut Table<'_>) -> Result<Patch<CharacterSettings>> {
    Ok(patch!(
        table,
        CharacterSettings {
            max_slope_angle,
            snap_distance,
            skin,
            step_height,
            mass,
            push_max_mass_ratio,
            up,
            snap_in_air,
            slope_speed,
            layers,
            mask,
            user_data,
        }
    ))
}

/// Its `up` is the character's, and its gravity the world's.
pub(super) fn walker_settings(table: &mut Table<'_>) -> Result<Patch<WalkerSettings>> {
    Ok(patch!(
        table,
        WalkerSettings {
            ground_acceleration,
            air_acceleration,
            jump_speed,
            max_fall_speed,
            coyote_time: jump_timing.coyote_time,
            jump_buffer: jump_timing.jump_buffer,
            jump_cut: jump_timing.jump_cut,
        }
    ))
}

pub(super) fn floating_settings(table: &mut Table<'_>) -> Result<Patch<FloatingSettings>> {
    Ok(patch!(
        table,
        FloatingSettings {
            radius,
            torso_spacing,
            leg_length,
            leg_reach,
            leg_gain,
            mass,
            walk_force,
            air_force,
            leg_force,
            upright_torque,
            turn_torque,
            max_slope_angle,
            jump_speed,
            jump_force,
            coyote_time: jump_timing.coyote_time,
            jump_buffer: jump_timing.jump_buffer,
            jump_cut: jump_timing.jump_cut,
            layers,
            mask,
            user_data,
        }
    ))
}

pub(super) fn motor_settings(table: &mut Table<'_>) -> Result<Patch<MotorConfig>> {
    type Setter = fn(MotorConfig, f64) -> surefoot_core::Result<MotorConfig>;
    const SETTERS: [(&str, Setter); 9] = [
        ("speed", MotorConfig::with_speed),
        ("response_time", MotorConfig::with_response_time),
        ("ground_acceleration", MotorConfig::with_ground_acceleration),
        ("ground_braking", MotorConfig::with_ground_braking),
        ("air_acceleration", MotorConfig::with_air_acceleration),
        ("air_braking", MotorConfig::with_air_braking),
        ("jump_speed", MotorConfig::with_jump_speed),
        ("max_slope_cos", MotorConfig::with_max_slope_cos),
        ("probe_distance", MotorConfig::with_probe_distance),
    ];
    let mut patch = Patch::<MotorConfig>::default();
    for (key, set) in SETTERS {
        if let Some(value) = table.get(key)? {
            patch.push(move |config| set(*config, value).map(|changed| *config = changed));
        }
    }
    Ok(patch)
}

//! `[[character]]`, and the settings of each kind.

use surefoot_character3d::{FloatingDef, FloatingSettings, MotorConfig, motor_body_def};
use surefoot_collision::ColliderDef;
use surefoot_kinematic::{
    Abilities, Character, CharacterDef, CharacterSettings, ContactSettings, Controller, WalkerSettings,
};
use surefoot_math::Vec3;

use super::registry::Identity;
use super::table::{fields, patch};
use super::{Registry, Result, Table};
use crate::CharacterKind;
use crate::script::{KinematicDef, Patch, Plan};

const MOTOR_RADIUS: f64 = 0.4;
const MOTOR_MASS: f64 = 80.0;

pub(super) fn read(table: &mut Table<'_>, registry: &mut Registry, number: usize) -> Result<()> {
    let mut identity = Identity::read(table, 0)?;
    // A trace lists every character, and by name.
    identity.name.get_or_insert_with(|| format!("character {number}").into());
    let plan = plan(table)?;
    registry.add(table, identity, plan).map(drop)
}

pub(crate) fn plan(table: &mut Table<'_>) -> Result<Plan> {
    let kind: CharacterKind = table.get("type")?.unwrap_or_default();
    table.subject = Some(format!("{kind} character"));
    let (position, key) = (table.get("position")?.unwrap_or_default(), table.get("key")?.flatten());
    Ok(match kind {
        CharacterKind::Kinematic => Plan::Kinematic(kinematic(table, position, key)?),
        CharacterKind::Walker => {
            let controller = controller_settings(table)?.on(Controller::default());
            Plan::Walker(kinematic(table, position, key)?, Box::new(table.accept(controller)?))
        }
        CharacterKind::Motor => motor(table, position, key)?,
        CharacterKind::Floating => {
            let mut def = FloatingDef::default().at(position);
            let settings = floating_settings(table)?.on(def.settings);
            (def.settings, def.key) = (table.accept(settings)?, key);
            Plan::Floating(fields!(table, def, FloatingDef { facing }))
        }
    })
}

fn kinematic(table: &mut Table<'_>, position: Vec3, key: Option<u64>) -> Result<KinematicDef> {
    let mut character =
        fields!(table, CharacterDef::default().at(position), CharacterDef { radius, half_height });
    character.key = key;
    let def = KinematicDef { character, shape: Default::default(), contact: Default::default() };
    let def = kinematic_settings(table)?.on(def);
    table.accept(def)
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

pub(super) fn kinematic_settings(table: &mut Table<'_>) -> Result<Patch<KinematicDef>> {
    let settings = patch!(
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
    );
    let contact = patch!(table, ContactSettings { presses_ground, yields_to_mass, separation_speed });
    let mut patch = patch!(table, KinematicDef { shape });
    patch.push(move |def| {
        (def.character.settings, def.contact) =
            (settings.on(def.character.settings)?, contact.on(def.contact)?);
        Character::new(def.character)?.set_contact_settings(def.contact)
    });
    Ok(patch)
}

/// Its `up` is the character's, and its gravity the world's.
pub(super) fn controller_settings(table: &mut Table<'_>) -> Result<Patch<Controller>> {
    let settings = patch!(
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
    );
    let abilities = patch!(
        table,
        Abilities {
            ground_braking,
            air_braking,
            grip_friction,
            air_jumps,
            wall_slide_speed,
            wall_jump,
            crouch_half_height,
            climb_layers,
            climb_speed,
            mantle_height,
            mantle_speed,
            swim_speed,
        }
    );
    let mut patch = Patch::<Controller>::default();
    patch.push(move |controller| {
        let walker = controller.walker_mut();
        walker.set_settings(settings.on(*walker.settings())?)?;
        controller.set_abilities(abilities.on(*controller.abilities())?)
    });
    Ok(patch)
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

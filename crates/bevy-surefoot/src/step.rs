//! Applies forces, moves characters and steps the world, each in the order of the keys.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_time::Time;
use surefoot::limits::MAX_SPEED;
use surefoot::{BodyChange, BodyId, ControllerInput, Error, FloatingId, FloatingInput, Result, Vec3};

use crate::messages::Outbox;
use crate::refusals::Refusals;
use crate::{CharacterInput, CharacterMove, ExternalForce, ExternalImpulse, Physics, SubstepCount};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Drive {
    entity: Entity,
    force: Option<&'static ExternalForce>,
    impulse: Option<&'static mut ExternalImpulse>,
    input: Option<&'static CharacterInput>,
    request: Option<&'static mut CharacterMove>,
}

/// A longer step, in seconds, may wake a body, move it and put it back to sleep.
const LONG_STEP: f64 = 0.25;

type Driven = Or<(With<ExternalForce>, With<ExternalImpulse>, With<CharacterInput>, With<CharacterMove>)>;

pub(crate) fn step(
    mut physics: ResMut<Physics>,
    (time, substeps): (Res<Time>, Res<SubstepCount>),
    mut drives: Query<Drive, Driven>,
    mut refusals: Refusals,
    mut outbox: Outbox,
) {
    if time.delta().is_zero() {
        return;
    }
    let (physics, dt) = (&mut *physics, time.delta_secs_f64());
    let mut drives: Vec<_> = (drives.iter_mut())
        .filter_map(|drive| {
            Some((physics.bindings.key(drive.entity)?, physics.body_id(drive.entity)?, drive))
        })
        .collect();
    drives.sort_unstable_by_key(|&(key, ..)| key);

    physics.take_back_walkers();
    physics.ledger.last_moves.clear();
    physics.stirred.all |= dt > LONG_STEP;
    for (key, body, mut drive) in drives {
        for load in drive.take_loads().into_iter().flatten() {
            refusals.check(drive.entity, physics.world.change_body(body, load));
        }
        let request = drive.request.as_mut().filter(|request| request.0.is_some());
        if let Some(request) = request.and_then(|request| request.0.take()) {
            refusals.check(drive.entity, physics.move_character(key, request));
        }
        // A character whose input is refused lets go of it.
        let input = drive.input.copied().unwrap_or_default();
        if refusals.check(drive.entity, physics.steer(body, input)).is_none() {
            refusals.check(drive.entity, physics.steer(body, CharacterInput::default()));
        }
    }

    let stepped = physics.world.step(dt, substeps.0).or_else(|error| {
        if error.field() == "substeps" {
            refusals.report("SubstepCount", error);
        }
        physics.world.step(dt, SubstepCount::default().0)
    });
    match stepped {
        Ok(()) => {
            physics.note_moves(&mut refusals);
            outbox.post(physics);
            physics.note_broken_joints();
            physics.departed = Default::default();
        }
        Err(error) => refusals.report("Time", error),
    }
}

impl DriveItem<'_, '_> {
    fn take_loads(&mut self) -> [Option<BodyChange>; 4] {
        let force = self.force.copied().unwrap_or_default();
        let impulse =
            self.impulse.as_mut().and_then(|impulse| impulse.replace_if_neq(ExternalImpulse::default()));
        let impulse = impulse.unwrap_or_default();
        let given = |load: bevy_math::Vec3| (load != bevy_math::Vec3::ZERO).then(|| Vec3::from(load));
        [
            given(force.force).map(|force| BodyChange::Force { force, point: None }),
            given(force.torque).map(BodyChange::Torque),
            given(impulse.impulse).map(|impulse| BodyChange::Impulse { impulse, point: None }),
            given(impulse.angular_impulse).map(BodyChange::AngularImpulse),
        ]
    }
}

impl Physics {
    fn steer(&mut self, body: BodyId, input: CharacterInput) -> Result<()> {
        // The engine's own names for this field differ by the kind of character.
        if !input.velocity.is_finite() || f64::from(input.velocity.abs().max_element()) > MAX_SPEED {
            let problem = format_args!("is {}, but must be within ±{MAX_SPEED}", input.velocity);
            return Err(Error::invalid("velocity", problem));
        }
        if let Some(floating) = self.world.floating_of(body) {
            return self.steer_floating(floating, input);
        }
        let wanted = ControllerInput::new(input.velocity).with_jump(input.jump).with_crouch(input.crouch);
        match self.world.input(body) {
            Ok(held) if held != wanted => self.world.set_input(body, wanted),
            _ => Ok(()),
        }
    }

    /// Keeps the reports of the step's own moves.
    fn note_moves(&mut self, refusals: &mut Refusals) {
        for (id, made) in self.world.last_moves() {
            if let Some(entry) =
                self.world.character_body(id).ok().and_then(|body| self.ledger.bodies.get(body))
                && let Some(report) = refusals.check(entry.entity, made.clone())
            {
                self.ledger.last_moves.insert(entry.key, report);
            }
        }
    }

    fn steer_floating(&mut self, floating: FloatingId, input: CharacterInput) -> Result<()> {
        let held = self.world.floating(floating)?.input();
        let wanted = (FloatingInput::default().with_velocity(input.velocity).with_jump(input.jump))
            .with_facing(input.facing.map_or(held.facing, f64::from));
        if wanted == held { Ok(()) } else { self.world.set_floating_input(floating, wanted) }
    }

    fn move_character(&mut self, key: u64, request: surefoot::Move) -> Result<()> {
        if let Some(character) = self.world.find_character(key) {
            self.ledger.last_moves.insert(key, self.world.move_character(character, request)?);
        }
        Ok(())
    }
}

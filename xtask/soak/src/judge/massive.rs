//! What a dynamic body may not do in a tick, be it a character or not.

use surefoot::math::min;

use super::Rule;
use super::geometry::solids_of;
use super::sighting::{Moment, Sighting};
use super::tick::{self, JUMP_SPEED, LEVERAGE, LIFT, STILL};

/// No character's motor, legs and weight together accelerate it by more, in metres a second squared.
const THRUST: f64 = 150.0;
/// Nor do a body's weight and its lift in water,
const WEIGHT: f64 = 30.0;
/// once it is as fast as a fall through this many radii.
const RISING_RADII: f64 = 2.5;
/// A press is kept for a tenth of a second, and the push that follows takes no longer.
const JUMP_DELAY: f64 = 0.2;
/// The solver undoes an overlap no faster, in metres a second.
const PUSH_OUT_SPEED: f64 = 3.0;
/// In this many seconds, a character has got going or found its ground.
const PATIENCE: f64 = 1.0;
/// A way is open if it is for this far, in metres.
const STEP: f64 = 0.1;

/// Times are in seconds.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    /// How much longer a press of the jump button may still become a push.
    jump_due: f64,
    /// How long a character has been still: off the ground without input, or on it against its input.
    hanging: f64,
    stuck: f64,
    /// The least energy for each kilogram that it may have had since anything could give it any.
    energy: Option<f64>,
}

pub struct Tick<'a>(pub &'a tick::Tick<'a>);

impl Tick<'_> {
    pub fn broken_rule(&self) -> Option<Rule> {
        let Memory { hanging, stuck, .. } = self.0.remembered.massive;
        if self.is_thrown() || self.gains_energy() {
            Some(Rule::Speed)
        } else if hanging > PATIENCE {
            Some(Rule::Hanging)
        } else {
            (stuck > PATIENCE).then_some(Rule::Stall)
        }
    }

    pub fn remember(&self) -> Memory {
        let Self(tick) = self;
        let (memory, after) = (&tick.memory.massive, tick.after);
        let is_still = after.kind.is_some() && tick.stride().length() < 10.0 * STILL * tick.dt;
        let jump_due = if after.input.jump { JUMP_DELAY } else { memory.jump_due - tick.dt };
        let most = self.energy(after) + 0.5 * after.rim_speed * after.rim_speed;
        Memory {
            jump_due,
            hanging: tick.count(
                memory.hanging,
                is_still
                    && tick.is_idle()
                    && after.ground.is_none()
                    && !after.is_near_water
                    && !self.is_crushed(),
            ),
            stuck: tick.count(memory.stuck, is_still && self.is_open()),
            energy: (jump_due <= 0.0 && self.is_on_its_own())
                .then(|| memory.energy.map_or(most, |it| min(it, most))),
        }
    }

    /// Whether it is deeper in static geometry than a contact lets it rest.
    pub fn is_deep(&self, moment: &Moment, seen: &Sighting) -> bool {
        let Self(tick) = self;
        let own = moment.movers.iter().filter(|mover| mover.body == seen.body);
        let mut cores =
            own.flat_map(|mover| solids_of(mover.pose, &mover.shape)).map(|solid| solid.inset(LIFT));
        cores
            .any(|core| tick.geometry.any(tick.world, core.bounds(), |solid| core.distance_to(solid) < STILL))
    }

    fn is_crushed(&self) -> bool {
        self.0.after.figure.is_some_and(|figure| self.0.meets(|it| it.is_machine, &figure, -2.0 * LIFT))
    }

    fn is_on_its_own(&self) -> bool {
        let Self(tick) = self;
        let is_free = tick.world.body(tick.after.body).is_ok_and(|body| body.joints().next().is_none());
        let is_driven = !tick.is_idle() || tick.after.ground.is_some();
        is_free && !is_driven && tick.company().is_none() && !tick.after.is_near_water && !tick.is_arriving()
    }

    fn energy(&self, seen: &Sighting) -> f64 {
        0.5 * seen.velocity.length_squared() - self.0.world.gravity().dot(seen.position)
    }

    /// Leaving an overlap may lift it by its size, and leave it a little speed.
    fn gains_energy(&self) -> bool {
        let Self(tick) = self;
        let allowed =
            0.5 * PUSH_OUT_SPEED * PUSH_OUT_SPEED + tick.world.gravity().length() * tick.after.radius;
        tick.remembered.massive.energy.is_some_and(|least| self.energy(tick.after) > least + allowed)
    }

    fn is_thrown(&self) -> bool {
        let Self(tick) = self;
        let jump = if tick.remembered.massive.jump_due > 0.0 { JUMP_SPEED } else { 0.0 };
        let own =
            if tick.after.kind.is_some() { THRUST } else { WEIGHT } * tick.dt + jump + tick.before.rim_speed;
        let wake = 2.0 * RISING_RADII * tick.after.radius * tick.world.gravity().length();
        let own = own + if tick.before.is_near_water { wake.sqrt() } else { 0.0 };
        let allowed = own + PUSH_OUT_SPEED + LEVERAGE * tick.company().unwrap_or(0.0);
        tick.after.velocity.length() > tick.before.velocity.length() + allowed && !tick.is_near_strain()
    }

    /// Whether it wants to walk, and could.
    fn is_open(&self) -> bool {
        let Self(tick) = self;
        let (Some(figure), Some(ground), walk) =
            (tick.after.figure, tick.after.ground, tick.after.input.walk)
        else {
            return false;
        };
        let way = walk.across(ground.normal).normalize_or_zero() * STEP;
        let mut places =
            (0..=10).map(|it| tick.after.position + ground.normal * LIFT + way * (f64::from(it) / 10.0));
        let is_near =
            |place| tick.is_within(&figure, place, 0.5 * LIFT) || tick.is_touched(&figure, place, 0.5 * LIFT);
        walk.length() > 0.5 && !places.any(is_near)
    }
}

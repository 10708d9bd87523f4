//! What a character may not do in a tick.

use std::fmt::{self, Display};

use surefoot::math::{cos, max};
use surefoot::scene::CharacterKind;
use surefoot::{CharacterShape, MovementMode, SlopeSpeed, Vec3, View};

use super::sighting::Figure;
use super::{Geometry, Memory, Sighting};

/// A figure may be this deep in static geometry, in metres.
const OVERLAP: f64 = 1e-3;
/// A shorter move, in metres, is none.
const STILL: f64 = 1e-4;
/// A way that comes this near a surface, in metres, crosses it.
const CROSSING: f64 = 1e-6;
/// A way is open if it is clear when raised by this much, in metres, off the floor that it follows.
const LIFT: f64 = 0.01;
/// A walker has shed any speed of its own after this many seconds on the ground without input.
const BRAKING_TIME: f64 = 1.0;
/// Whatever has held a figure up for this many seconds is ground.
const LONGEST_HANG: f64 = 0.5;
/// No character's motor, legs and weight together accelerate it by more, in metres a second squared.
const THRUST: f64 = 150.0;
/// No jump is faster, in metres a second.
const JUMP_SPEED: f64 = 7.0;
/// A press is kept for a tenth of a second, and the push that follows takes no longer.
const JUMP_DELAY: f64 = 0.2;
/// The solver undoes an overlap no faster, in metres a second.
const PUSH_OUT_SPEED: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Finite,
    Overlap,
    PassingThrough,
    Stall,
    Shaking,
    Hanging,
    Speed,
}

impl Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Finite => "has a number that is not finite",
            Self::Overlap => "overlaps static geometry",
            Self::PassingThrough => "passes through static geometry",
            Self::Stall => "stalls with the way open",
            Self::Shaking => "shakes at rest",
            Self::Hanging => "hangs in the air",
            Self::Speed => "has speed from nowhere",
        })
    }
}

/// One tick of one character.
pub(super) struct Tick<'a> {
    /// As the tick left it.
    pub world: &'a View,
    pub geometry: &'a Geometry,
    pub dt: f64,
    pub before: &'a Sighting,
    pub after: &'a Sighting,
    pub memory: Memory,
}

impl Tick<'_> {
    pub fn broken_rule(&self) -> Option<Rule> {
        if !self.after.position.is_finite() || !self.after.velocity.is_finite() {
            return Some(Rule::Finite);
        }
        let Some((old, new)) = self.before.figure.zip(self.after.figure) else {
            return self.body_gains_speed().then_some(Rule::Speed);
        };
        let rule = if self.is_within(&new, self.after.position, -OVERLAP) {
            Rule::Overlap
        } else if self.passes_through(&new) {
            Rule::PassingThrough
        } else if !self.is_undisturbed() {
            return None;
        } else if self.stalls(&old) {
            Rule::Stall
        } else if self.shakes(&new) {
            Rule::Shaking
        } else if self.memory.hanging > LONGEST_HANG {
            Rule::Hanging
        } else if self.figure_is_thrown(&new) && !self.is_recovering(&old) {
            Rule::Speed
        } else {
            return None;
        };
        // It was made inside something, or voxels were put around it. There may be no room to get out.
        (!self.is_within(&old, self.before.position, -OVERLAP)).then_some(rule)
    }

    pub fn remembered(&self) -> Memory {
        let Self { memory, after, dt, .. } = self;
        let count = |time: f64, goes_on: bool| if goes_on { time + dt } else { 0.0 };
        let is_grounded = after.is_grounded();
        let slide = if after.mode == MovementMode::Slide { self.fall() } else { 0.0 };
        Memory {
            left_alone: count(memory.left_alone, self.is_idle() && self.is_undisturbed()),
            on_ground: count(memory.on_ground, is_grounded),
            in_air: count(memory.in_air, !is_grounded),
            hanging: count(
                memory.hanging,
                !is_grounded && self.is_idle() && self.made().length() < STILL * dt,
            ),
            jump_due: if after.input.jump { JUMP_DELAY } else { memory.jump_due - dt },
            top_speed: max(
                max(memory.top_speed, slide),
                after.input.walk.length() + self.company().unwrap_or(0.0),
            ),
        }
    }

    fn made(&self) -> Vec3 {
        self.after.position - self.before.position
    }

    /// The most speed that gravity can have given it.
    fn fall(&self) -> f64 {
        self.world.gravity().length() * (self.memory.in_air + self.dt)
    }

    fn company(&self) -> Option<f64> {
        self.before.company.into_iter().chain(self.after.company).reduce(max)
    }

    fn is_idle(&self) -> bool {
        self.after.input.walk == Vec3::ZERO && !self.after.input.jump
    }

    /// Whether all that it did was its own move through geometry that stood still. The first may be a recovery.
    fn is_undisturbed(&self) -> bool {
        let size = |seen: &Sighting| seen.figure.map(|figure| (figure.half_height, figure.radius));
        self.world.tick() > 1
            && self.company().is_none()
            && size(self.before) == size(self.after)
            && self.before.voxels == self.after.voxels
    }

    fn is_within(&self, figure: &Figure, center: Vec3, gap: f64) -> bool {
        figure.is_within((self.geometry, self.world), center, gap)
    }

    /// A long move may slide around a corner, so a straight line through one is let off if a bent one is clear.
    fn passes_through(&self, figure: &Figure) -> bool {
        let (from, to) = (self.before.position, self.after.position);
        let is_barred = |from: Vec3, to: Vec3| self.geometry.is_within(self.world, [from, to], CROSSING);
        let offsets =
            (0..125).map(|i| Vec3::from([i % 5, i / 5 % 5, i / 25].map(|index| f64::from(index - 2))));
        let mut bends = offsets.map(|offset| from.lerp(to, 0.5) + offset * (0.25 * from.distance(to)));
        from.distance(to) > figure.radius
            && is_barred(from, to)
            && bends.all(|bend| is_barred(from, bend) || is_barred(bend, to))
    }

    /// Only the plain host loop asks for a move that the judge can know.
    fn stalls(&self, figure: &Figure) -> bool {
        let (Some(floor), CharacterKind::Kinematic) = (figure.ground_normal, self.after.kind) else {
            return false;
        };
        let asked = self.after.input.walk * self.dt;
        let mut way = asked.with_y(-asked.dot(floor) / floor.y);
        if figure.settings.slope_speed == SlopeSpeed::AlongSurface {
            way = way.clamp_length(asked.length());
        }
        let falls_short = asked.length() > STILL && self.made().dot(asked) < 0.5 * way.dot(asked);
        falls_short && self.after.is_grounded() && self.is_open(figure, way)
    }

    /// Of all that the figure touches, the lift takes it this far only from floors. Its round foot adds a little.
    fn is_open(&self, figure: &Figure, way: Vec3) -> bool {
        let skin = figure.settings.skin;
        let curve = skin + if figure.shape == CharacterShape::Capsule { figure.radius } else { 0.0 };
        let room = skin + LIFT * cos(figure.settings.max_slope_angle) + LIFT * LIFT / (2.0 * curve);
        let samples = (way.length() / LIFT).ceil();
        let mut places =
            (1..=samples as u32).map(|sample| self.before.position + way * (f64::from(sample) / samples));
        // A slope may bend away from its tangent, and lead into a wall that the tangent passes over.
        let keeps_to_floor = |place: Vec3| way.y == 0.0 || self.is_within(figure, place, skin + LIFT);
        places.all(|place| !self.is_within(figure, place + Vec3::Y * LIFT, room) && keeps_to_floor(place))
    }

    /// The judge does not see a script's `launch`, but only a rise that ends in the air or under a ceiling.
    fn may_have_jumped(&self, figure: &Figure) -> bool {
        let raised = self.after.position + Vec3::Y * LIFT;
        let is_under_ceiling = || self.is_within(figure, raised, figure.settings.skin - OVERLAP);
        self.made().y > 0.0 && (!self.after.is_grounded() || is_under_ceiling())
    }

    fn shakes(&self, figure: &Figure) -> bool {
        let wait = if self.after.kind == CharacterKind::Walker { BRAKING_TIME } else { 1.5 * self.dt };
        let is_at_rest = self.is_idle() && self.memory.left_alone > wait && self.memory.on_ground > wait;
        is_at_rest && self.made().length() > STILL && !self.may_have_jumped(figure)
    }

    /// A slide may turn a fall sideways, and slipping back off a bank may add as much again as was asked for.
    fn figure_is_thrown(&self, figure: &Figure) -> bool {
        let (walk, memory) = (self.after.input.walk.length(), self.remembered());
        let own = if self.after.kind == CharacterKind::Walker { memory.top_speed } else { walk };
        let excess = (self.made().with_y(0.0).length() - STILL) / self.dt - (2.0 * own + self.fall());
        excess > JUMP_SPEED
            || (excess > 0.0 && memory.on_ground > 1.5 * self.dt && !self.may_have_jumped(figure))
    }

    /// After a deep overlap, getting its whole skin clear can take another move.
    fn is_recovering(&self, figure: &Figure) -> bool {
        self.is_within(figure, self.before.position, figure.settings.skin - OVERLAP)
    }

    fn body_gains_speed(&self) -> bool {
        let jump = if self.remembered().jump_due > 0.0 { JUMP_SPEED } else { 0.0 };
        let allowed = THRUST * self.dt + jump + PUSH_OUT_SPEED + 2.0 * self.company().unwrap_or(0.0);
        self.after.velocity.length() > self.before.velocity.length() + allowed
    }
}

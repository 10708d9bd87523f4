//! One tick of one character or body: what the judge remembers, and the rules that hold for all.

use surefoot::math::max;
use surefoot::{Vec3, View};

use super::figure::Figure;
use super::geometry::{Geometry, solids_of};
use super::sighting::{Moment, Mover, Sighting, is_idle};
use super::{Rule, kinematic, massive};

/// A shorter move, in metres, is none.
pub const STILL: f64 = 1e-4;
/// A way is open if it is clear when raised by this much, in metres, off the floor that it follows.
pub const LIFT: f64 = 0.01;
/// No jump is faster, in metres a second.
pub const JUMP_SPEED: f64 = 7.0;
/// A wedge shoves at most this many times as fast as it closes.
pub const LEVERAGE: f64 = 3.0;
/// A way that comes this near a surface, in metres, crosses it.
const CROSSING: f64 = 1e-6;
/// A move that differs from the last by less, in metres, is too small a jolt to see.
const JOLT: f64 = 1e-3;
/// So many jolts that each undo the last, with half as many other ticks at most, are shaking,
const REVERSALS: f64 = 20.0;
/// unless they take it further than this over its ground, in metres.
const SPOT: f64 = 0.05;

/// Times are in seconds.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    /// How long it has stood on the ground, or been off it.
    pub on_ground: f64,
    pub in_air: f64,
    /// Its last move over its ground, and how that differed from the one before.
    stride: Vec3,
    jolt: Vec3,
    reversals: f64,
    /// How far it has come since they began.
    strayed: Vec3,
    /// Whether it is still where it was made, or where voxels were put: inside static geometry.
    pub is_buried: bool,
    pub kinematic: kinematic::Memory,
    pub massive: massive::Memory,
}

pub struct Tick<'a> {
    /// As the tick left it.
    pub world: &'a View,
    pub geometry: &'a Geometry,
    pub dt: f64,
    moments: [&'a Moment; 2],
    pub before: &'a Sighting,
    pub after: &'a Sighting,
    pub memory: Memory,
    pub remembered: Memory,
}

impl<'a> Tick<'a> {
    /// It can be measured, but has remembered nothing.
    pub fn new(
        (world, geometry, dt): (&'a View, &'a Geometry, f64),
        moments: [&'a Moment; 2],
        [before, after]: [&'a Sighting; 2],
    ) -> Self {
        let (memory, remembered) = Default::default();
        Self { world, geometry, dt, moments, before, after, memory, remembered }
    }

    pub fn with_memory(self, memory: Memory) -> Self {
        let (after, mut tick) = (self.after, Self { memory, ..self });
        if after.position.is_finite() && after.velocity.is_finite() {
            tick.memory.is_buried |= tick.is_arriving() && tick.is_deep(0);
            tick.remembered = tick.remember();
        }
        tick
    }

    pub fn broken_rule(&self) -> Option<Rule> {
        if !self.after.position.is_finite() || !self.after.velocity.is_finite() {
            Some(Rule::Finite)
        } else if self.memory.is_buried {
            None
        } else if self.passes_through() {
            Some(Rule::PassingThrough)
        } else if self.remembered.reversals > REVERSALS {
            Some(Rule::Shaking)
        } else if self.after.is_kinematic() {
            kinematic::Tick::of(self)?.broken_rule()
        } else {
            massive::Tick(self).broken_rule()
        }
    }

    fn remember(&self) -> Memory {
        let (memory, is_grounded) = (&self.memory, self.after.ground.is_some());
        let (stride, jolt) = (self.stride(), self.stride() - memory.stride);
        let is_reversal = jolt.length() > JOLT && jolt.dot(memory.jolt) < 0.0;
        let rubs = |mover: &Mover| self.after.kind.is_none() && mover.is_machine && mover.speed > 0.0;
        let is_worked =
            self.is_near_strain() || self.neighbours(1).any(|mover| mover.is_driven || rubs(mover));
        let keeps_ground = self.before.ground.map(|it| it.body) == self.after.ground.map(|it| it.body);
        let strayed = memory.strayed + if keeps_ground { stride } else { self.made() };
        let stays = self.is_idle() && !is_worked && strayed.length() < SPOT;
        let reversals =
            if stays { max(memory.reversals + if is_reversal { 1.0 } else { -0.5 }, 0.0) } else { 0.0 };
        Memory {
            on_ground: self.count(memory.on_ground, is_grounded),
            in_air: self.count(memory.in_air, !is_grounded),
            stride,
            jolt,
            reversals,
            strayed: if reversals > 0.0 { strayed } else { Vec3::ZERO },
            is_buried: memory.is_buried && self.is_deep(1),
            kinematic: kinematic::Tick::of(self).map(|it| it.remember()).unwrap_or_default(),
            massive: if self.after.is_kinematic() { memory.massive } else { massive::Tick(self).remember() },
        }
    }

    /// Adds this tick to a time, or starts that again.
    pub fn count(&self, time: f64, goes_on: bool) -> f64 {
        if goes_on { time + self.dt } else { 0.0 }
    }

    pub fn up(&self) -> Vec3 {
        self.geometry.up
    }

    pub fn made(&self) -> Vec3 {
        self.after.position - self.before.position
    }

    /// How far its ground has come under its centre, and by what angle that has turned.
    pub fn ride(&self) -> (Vec3, f64) {
        let ride = self.after.ground.and_then(|ground| {
            // Whoever stands on a character goes with that one's ground, and not with its moves.
            if self.world.character_of(ground.body).is_some() {
                return Some((ground.velocity * self.dt, 0.0));
            }
            let [from, to] = self.moments.map(|moment| moment.pose_of(ground.collider));
            let (from, to, point) = (from?, to?, self.geometry.point(ground.point));
            let point = point + (self.after.position - point).across(self.up());
            Some((
                point - from * to.to_local(point),
                2.0 * (to.rotation * from.rotation.inverse()).xyz().length(),
            ))
        });
        ride.unwrap_or_default()
    }

    /// What it made over its ground.
    pub fn stride(&self) -> Vec3 {
        self.made() - self.ride().0
    }

    pub fn company(&self) -> Option<f64> {
        self.before.company.into_iter().chain(self.after.company).reduce(max)
    }

    pub fn is_idle(&self) -> bool {
        is_idle(self.after.input)
    }

    /// Whether it is new, or the voxels about it are.
    pub fn is_arriving(&self) -> bool {
        self.world.tick() == 1 || self.before.voxels != self.after.voxels
    }

    /// Whether anything static is less than `gap` from a figure. A negative one is a depth.
    pub fn is_within(&self, figure: &Figure, center: Vec3, gap: f64) -> bool {
        self.geometry
            .any(self.world, figure.bounds(center, gap), |solid| figure.is_within(center, gap, solid))
    }

    /// The same for what is not static, wherever that has been in this tick or the last. Its own ground stood still.
    pub fn is_touched(&self, figure: &Figure, center: Vec3, gap: f64) -> bool {
        let is_ground = |mover: &Mover| self.before.ground.is_some_and(|ground| ground.body == mover.body);
        let touches = |mover: &Mover, gap: f64| {
            mover.bounds.intersects(&figure.bounds(center, gap))
                && solids_of(mover.pose, &mover.shape)
                    .iter()
                    .any(|solid| figure.is_within(center, gap, solid))
        };
        let ride = self.ride().0.length();
        let slack = |mover: &Mover| mover.speed * self.dt + ride;
        self.neighbours(0)
            .any(|mover| touches(mover, gap + if is_ground(mover) { 0.0 } else { slack(mover) }))
            || self.neighbours(1).any(|mover| !is_ground(mover) && touches(mover, gap + slack(mover)))
    }

    /// Whether its foot has touched a body that it does not stand on, or it stands on a character that goes its own way.
    pub fn is_jostled(&self, figure: &Figure) -> bool {
        let (ground, gap) = (self.after.ground, figure.skin + STILL);
        self.neighbours(1).any(|mover| match ground.filter(|ground| ground.body == mover.body) {
            Some(_) => {
                let made = self.moments[0].pose_of(mover.id).map(|was| mover.pose.position - was.position);
                self.world.character_of(mover.body).is_some()
                    && made.is_some_and(|made| made.distance(self.ride().0) > STILL)
            }
            None => solids_of(mover.pose, &mover.shape)
                .iter()
                .any(|it| figure.is_within(self.after.position, gap + mover.speed * self.dt, it)),
        })
    }

    /// Whether such a mover, other than its ground, has come within `gap` of a figure.
    pub fn meets(&self, is_such: impl Fn(&Mover) -> bool, figure: &Figure, gap: f64) -> bool {
        let is_ground = |mover: &Mover| self.after.ground.is_some_and(|ground| ground.collider == mover.id);
        self.neighbours(1).filter(|mover| is_such(mover) && !is_ground(mover)).any(|it| {
            solids_of(it.pose, &it.shape).iter().any(|it| figure.is_within(self.after.position, gap, it))
        })
    }

    /// Whether it is, or is near, a body that the level or a machine has forced away from its joint.
    pub fn is_near_strain(&self) -> bool {
        let own =
            |moment: usize| self.moments[moment].movers.iter().filter(|mover| mover.body == self.after.body);
        [0, 1]
            .into_iter()
            .flat_map(|moment| own(moment).chain(self.neighbours(moment)))
            .any(|mover| mover.is_strained)
    }

    /// Before the tick or after it.
    pub fn neighbours(&self, moment: usize) -> impl Iterator<Item = &Mover> {
        let movers = &self.moments[moment].movers;
        [self.before, self.after][moment].neighbours.iter().map(|&index| &movers[index])
    }

    fn is_deep(&self, moment: usize) -> bool {
        let seen = [self.before, self.after][moment];
        match seen.figure {
            Some(figure) if seen.is_kinematic() => {
                self.is_within(&figure, seen.position, -kinematic::OVERLAP)
            }
            _ => massive::Tick(self).is_deep(self.moments[moment], seen),
        }
    }

    /// A long move may slide around a corner, so a straight line through one is let off if a bent one is clear.
    /// A short one has no room for that.
    fn passes_through(&self) -> bool {
        let (from, to) = (self.before.position, self.after.position);
        let is_barred = |from: Vec3, to: Vec3| self.geometry.is_within(self.world, [from, to], CROSSING);
        let offsets =
            (0..125).map(|i| Vec3::from([i % 5, i / 5 % 5, i / 25].map(|index| f64::from(index - 2))));
        let mut bends = offsets.map(|offset| from.lerp(to, 0.5) + offset * (0.25 * from.distance(to)));
        from != to && is_barred(from, to) && bends.all(|bend| is_barred(from, bend) || is_barred(bend, to))
    }
}

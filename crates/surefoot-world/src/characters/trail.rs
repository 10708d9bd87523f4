//! What the world remembers of how a character came to be where it is.

use serde::{Deserialize, Serialize};
use surefoot_core::internal::{NO_BODY, Renaming, check};
use surefoot_core::{Result, State, limits};
use surefoot_kinematic::internal::{Past, Pin};
use surefoot_kinematic::{Carried, MoveReport};
use surefoot_math::Vec3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, State)]
pub(crate) struct Trail {
    /// The last tick in which it was moved, placed or carried.
    tick: u64,
    /// How far momentum takes it in that tick's step.
    drift: Vec3,
    /// How far it goes in that step, unless its ground or its momentum tells that. A client knows no more than those.
    carried: Option<Vec3>,
    /// Whether it has been teleported since its last move, if that is known.
    teleported: Option<bool>,
    was_crushed: bool,
    pins: Vec<Pin>,
    /// The sum of that tick's moves, less steps and snaps.
    stride: Vec3,
}

impl Trail {
    /// In ticks. A trail that is on its way between worlds is [shifted](Self::shift) to this one.
    pub const LONG_AGO: u64 = 2;

    pub fn created(now: u64) -> Self {
        Self { tick: now, ..Self::default() }
    }

    pub fn teleported(now: u64) -> Self {
        Self { tick: now, carried: Some(Vec3::ZERO), teleported: Some(true), ..Self::default() }
    }

    /// It was given a state from elsewhere, which came about as that state suggests.
    pub fn note_correction(&mut self, now: u64) {
        *self = Self::created(if self.tick == now { now } else { now.saturating_sub(1) });
    }

    #[inline]
    pub fn note_move(&mut self, now: u64, report: &MoveReport, up: Vec3) {
        let earlier = if self.tick == now { self.stride } else { Vec3::ZERO };
        self.stride = earlier + report.displacement - up * (report.stepped - report.snapped);
        (self.tick, self.drift, self.carried, self.teleported) = (now, report.drift(), None, Some(false));
        self.was_crushed = report.crushed;
        if !(self.pins.is_empty() && report.pins().is_empty()) {
            report.pins().clone_into(&mut self.pins);
        }
    }

    pub fn note_carry(&mut self, tick: u64, from: Vec3, carried: &Carried) {
        self.stride = if self.tick == tick { self.stride } else { Vec3::ZERO };
        (self.tick, self.drift) = (tick, Vec3::ZERO);
        self.carried = carried.was_blocked().then(|| carried.state.position - from);
    }

    /// The step of `tick` did not carry it. If it was not moved in that tick either, its drift is over.
    pub fn note_step(&mut self, tick: u64) {
        if self.tick != tick {
            self.drift = Vec3::ZERO;
        }
    }

    pub fn stride(&self, now: u64) -> Vec3 {
        if now.wrapping_sub(self.tick) <= 1 { self.stride } else { Vec3::ZERO }
    }

    #[inline]
    pub fn has_drifted(&self) -> bool {
        self.drift != Vec3::ZERO
    }

    /// The ground by which it went `carried` in the last step can no longer tell that.
    pub fn note_lost_ground(&mut self, now: u64, carried: Vec3) {
        self.carried.get_or_insert(if self.tick == now { Vec3::ZERO } else { carried });
    }

    /// How far momentum has taken it ahead of the rest of the world, which has yet to make this tick's step.
    #[inline]
    pub fn lead(&self, now: u64) -> Vec3 {
        if self.tick == now { self.drift } else { Vec3::ZERO }
    }

    #[inline]
    pub fn past(&self, now: u64) -> Past<'_> {
        let carried = if now.wrapping_sub(self.tick) == 1 { self.carried } else { Some(Vec3::ZERO) };
        let Self { teleported, was_crushed, .. } = *self;
        Past { is_settled: self.tick == now, carried, teleported, was_crushed, pins: &self.pins }
    }

    /// Has it mean in the tick `to` what it means in `from`. Anything over a tick ago is all the same.
    pub fn shift(&mut self, from: u64, to: u64) {
        self.tick = to.wrapping_sub(from.wrapping_sub(self.tick).min(Self::LONG_AGO));
    }

    pub fn rename(&mut self, names: &mut dyn Renaming) {
        self.pins.iter_mut().for_each(|pin| pin.body = names.body(pin.body));
        self.pins.retain(|pin| pin.body != NO_BODY);
    }

    pub fn validate(&self) -> Result<()> {
        check::vector("stride", self.stride, f64::MAX)?;
        let mut vectors = self.pins.iter().map(|pin| pin.place).chain(self.carried).chain([self.drift]);
        vectors.try_for_each(|vector| check::vector("trail", vector, limits::MAX_TRANSLATION).map(drop))
    }
}

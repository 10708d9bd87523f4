//! What a floating character remembers, and how that decides what its legs do in a step.

use surefoot_collision::Colliders;
use surefoot_core::internal::check;
use surefoot_core::{BodyId, JumpAction, JumpInput, JumpTimer, Result, State, limits};
use surefoot_dynamics::{Body, Dynamics};
use surefoot_math::{Vec3, max};

use super::FloatingSettings;
use super::legs::{Foothold, find_foothold};
use super::normals::RecentNormals;
use crate::Support;
use crate::support::check_floor_normal;

/// Speeds this close, in m/s, are the same, so that rounding keeps neither a push nor a rise going.
const SAME_SPEED: f64 = 0.01;
/// A push may end short by what gravity takes in this many steps. Another step of it would add more height than it lacks.
const SHORTFALL_STEPS: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, State)]
enum Phase {
    /// The legs reach only their own length.
    #[default]
    #[state(tag = 0)]
    Falling,
    /// The legs hold the support.
    #[state(tag = 1)]
    Standing,
    /// The legs push off along `normal`. `speed` is what it had along it before the last step.
    #[state(tag = 2)]
    Pushing { normal: Vec3, speed: f64, cut: bool },
    /// The legs have let go.
    #[state(tag = 3)]
    Rising,
}

/// What the legs do in one step.
pub(super) enum Stride {
    Stand(Foothold),
    /// Without a support, as when that has just been destroyed, they push on the world.
    Push {
        support: Option<Support>,
        normal: Vec3,
        speed: f64,
    },
    Fly {
        cut: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, State)]
pub(super) struct Gait {
    phase: Phase,
    /// The last one that the legs held. Outside of `Standing`, its ids may be stale.
    support: Option<Support>,
    normals: RecentNormals,
    timer: JumpTimer,
}

impl Gait {
    pub fn ground(&self) -> Option<&Support> {
        self.support.as_ref().filter(|_| self.phase == Phase::Standing)
    }

    pub fn is_jumping(&self) -> bool {
        matches!(self.phase, Phase::Pushing { .. } | Phase::Rising)
    }

    /// The velocity of the ground last stood on, to which steering in the air is relative.
    pub fn drift(&self) -> Vec3 {
        self.support.map_or(Vec3::ZERO, |support| support.velocity())
    }

    /// As if it had walked off an edge: a late press still jumps.
    pub fn lose_ground(&mut self) {
        if self.phase == Phase::Standing {
            self.phase = Phase::Falling;
        }
    }

    /// Stands on `foothold` instead of the ground that it has.
    pub fn regain_ground(&mut self, foothold: Option<Foothold>) {
        match foothold {
            Some(foothold) => self.support = Some(foothold.support),
            None => self.lose_ground(),
        }
    }

    /// Forgets all but the button.
    pub fn reset(&mut self) {
        self.timer.launch();
        *self = Self { timer: self.timer, ..Self::default() };
    }

    pub fn launch(&mut self) {
        self.reset();
        self.phase = Phase::Rising;
    }

    /// Feels for ground and takes in the button.
    pub fn advance(
        &mut self,
        (dynamics, colliders): (&Dynamics, &Colliders),
        settings: &FloatingSettings,
        (id, torso): (BodyId, &Body),
        held: bool,
        dt: f64,
    ) -> Stride {
        let holding = matches!(self.phase, Phase::Standing | Phase::Pushing { .. });
        let reach = settings.leg_length + if holding { settings.leg_reach } else { 0.0 };
        let mut foothold = find_foothold(dynamics, colliders, settings, (id, torso.pose()), reach);
        let last_support = self.support.and_then(|support| support.refreshed(dynamics, colliders));

        let shortfall = SHORTFALL_STEPS * dt * (dynamics.gravity().y * torso.gravity_scale()).abs();
        let mut cut = self.finish_push(settings, torso, last_support, max(shortfall, SAME_SPEED));
        if self.phase == Phase::Rising {
            foothold = foothold.filter(|foothold| foothold.gap <= settings.leg_length);
            self.finish_rise(torso, foothold);
        }
        let foothold = foothold.filter(|_| !self.is_jumping());
        if !self.is_jumping() {
            self.phase = if foothold.is_some() { Phase::Standing } else { Phase::Falling };
        }
        let ground = foothold.map(|foothold| foothold.support);
        self.support = ground.or(self.support);
        self.normals.tick(ground.map(|ground| ground.normal()), settings.jump_timing.coyote_time, dt);

        let (support, rising) = (ground.or(last_support), self.is_jumping());
        let input = JumpInput::default().with_held(held).with_grounded(ground.is_some()).with_rising(rising);
        match (self.timer.tick(&settings.jump_timing, input, dt), &mut self.phase) {
            (JumpAction::Jump, _) => self.start_push(torso, support),
            // The cut waits for the push to end, so that a tap jumps alike at every tick rate.
            (JumpAction::Cut, Phase::Pushing { cut, .. }) => *cut = true,
            (JumpAction::Cut, _) => cut = true,
            _ => {}
        }
        match (self.phase, foothold) {
            (Phase::Pushing { normal, speed, .. }, _) => Stride::Push { support, normal, speed },
            (_, Some(foothold)) => Stride::Stand(foothold),
            (phase, None) => Stride::Fly { cut: cut && phase == Phase::Rising },
        }
    }

    fn start_push(&mut self, torso: &Body, support: Option<Support>) {
        let latest = self.support.map_or(Vec3::Y, |support| support.normal());
        let normal = std::mem::take(&mut self.normals).most_upward(latest);
        self.phase = Phase::Pushing { normal, speed: self.speed_along(normal, torso, support), cut: false };
    }

    /// Ends a push that has its speed, gains no more, or has stretched the legs. Returns whether a cut is due.
    fn finish_push(
        &mut self,
        settings: &FloatingSettings,
        torso: &Body,
        support: Option<Support>,
        shortfall: f64,
    ) -> bool {
        let Phase::Pushing { normal, speed: before, cut } = self.phase else { return false };
        // A light support that springs back after the first shove must not ask for a second one.
        let speed = max(self.speed_along(normal, torso, support), self.speed_along(normal, torso, None));
        let stretch = self.support.map_or(0.0, |support| torso.position().y - support.point().y);
        let goes_on = speed < settings.jump_speed - shortfall
            && speed > before
            && stretch < settings.ride_height() + settings.leg_reach;
        self.phase = if goes_on { Phase::Pushing { normal, speed, cut } } else { Phase::Rising };
        cut && !goes_on
    }

    /// Ends a rise at its top, or where ground within reach is catching up with it.
    fn finish_rise(&mut self, torso: &Body, foothold: Option<Foothold>) {
        let support = foothold.map(|foothold| foothold.support);
        let normal = support.map_or(Vec3::Y, |support| support.normal());
        if self.speed_along(normal, torso, support) < SAME_SPEED {
            self.phase = Phase::Falling;
        }
    }

    fn speed_along(&self, normal: Vec3, torso: &Body, support: Option<Support>) -> f64 {
        (torso.velocity() - support.map_or(self.drift(), |support| support.velocity())).dot(normal)
    }

    pub fn validate(&self) -> Result<()> {
        if let Phase::Pushing { normal, speed, .. } = self.phase {
            check_floor_normal(normal)?;
            check::within("speed", speed, -limits::MAX_TRANSLATION, limits::MAX_TRANSLATION)?;
        }
        self.support.as_ref().map_or(Ok(()), Support::validate)?;
        self.normals.validate()
    }
}

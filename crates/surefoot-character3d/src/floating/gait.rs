//! What a floating character remembers, and how that decides what its legs do in a step.

use serde::{Deserialize, Serialize};
use surefoot_core::internal::{check, climb_rate, take_off_speed};
use surefoot_core::{JumpAction, JumpInput, JumpTimer, Result, State, limits};
use surefoot_dynamics::Body;
use surefoot_math::{Vec3, max, min};

use super::FloatingSettings;
use super::legs::{Foothold, Legs};
use super::normals::RecentNormals;
use crate::Support;
use crate::support::check_floor_normal;

/// Speeds this close, in m/s, are the same, so that rounding keeps neither a push nor a rise going.
const SAME_SPEED: f64 = 0.01;
/// A push may end short by what gravity takes in this many steps. Another step of it would add more height than it lacks.
const SHORTFALL_STEPS: f64 = 0.75;
/// A push that gains less than this share of what it should is blocked. A sloping ceiling would turn it into a run.
const LEAST_GAIN: f64 = 0.25;
/// Legs that need more seconds than this to reach their speed are at full stretch first.
const LONGEST_PUSH: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
enum Phase {
    /// The legs reach only their own length.
    #[default]
    #[state(tag = 0)]
    Falling,
    /// The legs hold the support.
    #[state(tag = 1)]
    Standing,
    /// The legs push off along `normal`. `speed` is what it had along it before the last step, and it is to get
    /// `boost` more than the jump speed.
    #[state(tag = 2)]
    Pushing {
        normal: Vec3,
        speed: f64,
        cut: bool,
        #[state(since = 2)]
        boost: f64,
    },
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
        target: f64,
    },
    Fly {
        cut: bool,
        has_just_pushed: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
pub(super) struct Gait {
    phase: Phase,
    /// The last one that the legs held. Outside of `Standing`, its ids may be stale.
    pub support: Option<Support>,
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
    pub fn advance(&mut self, legs: &Legs<'_>, held: bool, dt: f64) -> Stride {
        let Legs { dynamics, colliders, settings, torso, .. } = *legs;
        let holding = matches!(self.phase, Phase::Standing | Phase::Pushing { .. });
        let reach = settings.leg_length + if holding { settings.leg_reach } else { 0.0 };
        let mut foothold = legs.find_foothold(reach, self.ground());
        let was_pushing = matches!(self.phase, Phase::Pushing { .. });
        if was_pushing {
            self.support = self.support.map(|support| support.after(dynamics.last_dt()));
        }
        let last_support = self.support.and_then(|support| support.refreshed(dynamics, colliders));

        let mut cut = self.finish_push(legs, last_support, dt);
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
            (JumpAction::Jump, _) => self.start_push(legs, support, dt),
            // The cut waits for the push to end, so that a tap jumps alike at every tick rate.
            (JumpAction::Cut, Phase::Pushing { cut, .. }) => *cut = true,
            (JumpAction::Cut, _) => cut = true,
            _ => {}
        }
        match (self.phase, foothold) {
            (Phase::Pushing { normal, speed, boost, .. }, _) => {
                Stride::Push { support, normal, speed, target: settings.jump_speed + boost }
            }
            (_, Some(foothold)) => Stride::Stand(foothold),
            (Phase::Rising, None) => Stride::Fly { cut, has_just_pushed: was_pushing },
            (_, None) => Stride::Fly { cut: false, has_just_pushed: false },
        }
    }

    /// The push is along the most upward recent normal, and the jump is as high as on the level. So it also makes up
    /// for a run downhill, for the height that this loses during the push, and for gravity along the slope.
    fn start_push(&mut self, legs: &Legs<'_>, support: Option<Support>, dt: f64) {
        let (FloatingSettings { jump_speed, jump_force, .. }, gravity) = (*legs.settings, legs.gravity());
        let latest = self.support.map_or(Vec3::Y, |support| support.normal());
        let upward = std::mem::take(&mut self.normals).most_upward(latest);
        let velocity = self.relative_velocity(legs.torso, support);
        let gain_to = |speed: f64| {
            let lift = max(take_off_speed(speed, climb_rate(velocity, latest, Vec3::Y)) - velocity.y, 0.0);
            (upward * (min(jump_speed, lift) / upward.y)).with_y(lift)
        };

        let impulse = legs.torso.mass() * gain_to(jump_speed).length();
        let time =
            max(if impulse < jump_force * LONGEST_PUSH { impulse / jump_force } else { LONGEST_PUSH }, dt);
        let lost_height = max(0.5 * (jump_speed * dt - (velocity.y + jump_speed) * time), 0.0);
        let gain = gain_to((jump_speed * jump_speed + 2.0 * gravity * lost_height).sqrt());
        let normal = (gain + Vec3::Y * (gravity * time)).try_normalize().unwrap_or(upward);
        let boost = (velocity + gain).dot(normal) - jump_speed;
        self.phase = Phase::Pushing { normal, speed: velocity.dot(normal), cut: false, boost };
    }

    /// Ends a push that has its speed, gains no more, or has stretched the legs. Returns whether a cut is due.
    fn finish_push(&mut self, legs: &Legs<'_>, support: Option<Support>, dt: f64) -> bool {
        let Phase::Pushing { normal, speed: before, cut, boost } = self.phase else { return false };
        let Legs { dynamics, settings, torso, .. } = *legs;
        let gravity = dynamics.gravity() * torso.gravity_scale();
        let (target, shortfall) =
            (settings.jump_speed + boost, max(SHORTFALL_STEPS * dt * gravity.y.abs(), SAME_SPEED));
        let due = min(target - before, (settings.jump_force / torso.mass() + gravity.dot(normal)) * dt);
        // A light support that springs back after the first shove must not ask for a second one.
        let speed = max(self.speed_along(normal, torso, support), self.speed_along(normal, torso, None));
        let stretch = self.support.map_or(0.0, |support| torso.position().y - support.point().y);
        let goes_on = speed < target - shortfall
            && speed > before + LEAST_GAIN * max(due, SAME_SPEED * dt)
            && stretch < settings.ride_height() + settings.leg_reach;
        self.phase = if goes_on { Phase::Pushing { normal, speed, cut, boost } } else { Phase::Rising };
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
        self.relative_velocity(torso, support).dot(normal)
    }

    fn relative_velocity(&self, torso: &Body, support: Option<Support>) -> Vec3 {
        torso.velocity() - support.map_or(self.drift(), |support| support.velocity())
    }

    pub fn validate(&self) -> Result<()> {
        if let Phase::Pushing { normal, speed, boost, .. } = self.phase {
            check_floor_normal(normal)?;
            check::within("boost", boost, -limits::MAX_TRANSLATION, limits::MAX_TRANSLATION)?;
            check::within("speed", speed, -limits::MAX_TRANSLATION, limits::MAX_TRANSLATION)?;
        }
        self.support.as_ref().map_or(Ok(()), Support::validate)?;
        self.normals.validate()
    }
}

//! The loop that most games wrap around a move.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use surefoot_collision::Plane;
use surefoot_collision::internal::nearest_clear;
use surefoot_core::internal::{check, climb_rate, take_off_speed};
use surefoot_core::{JumpAction, JumpInput, JumpTimer, JumpTiming, Result, State, limits};
use surefoot_math::{Vec3, clamp, max, min};

use crate::momentum::{Barrier, barriers};
use crate::report::{Hold, Inertia, STEEPEST_BANK};
use crate::request::Momentum;
use crate::{Contact, Move, MoveReport};

/// The greatest acceleration, gravity scale or tick length that a walker takes.
pub(crate) const MAX_SETTING: f64 = 1e6;
/// A move that rose this much more than planned, in metres, was lifted by something and not by rounding.
const LIFTED: f64 = 1e-6;
/// Speeds that are this close, in m/s, differ by rounding.
const SAME_SPEED: f64 = 1e-9;

/// How a [`Walker`] feels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[serde(default)]
#[non_exhaustive]
pub struct WalkerSettings {
    /// The character's `up`, +y by default.
    pub up: Vec3,
    /// The pull against `up`, in m/s²; 9.81 by default. Many games use two or three times that, to feel less floaty.
    pub gravity: f64,
    /// How fast it reaches the wanted velocity on the ground, in m/s²; 40 by default. Little feels like ice.
    pub ground_acceleration: f64,
    /// The same in the air; 8 by default. At 0 a jump cannot be steered.
    pub air_acceleration: f64,
    /// In m/s; 5.2 by default. A jump rises by its square over twice the gravity.
    pub jump_speed: f64,
    /// The fastest that it falls, in m/s; 55 by default.
    pub max_fall_speed: f64,
    /// How forgiving a jump is.
    pub jump_timing: JumpTiming,
}

impl Default for WalkerSettings {
    fn default() -> Self {
        Self {
            up: Vec3::Y,
            gravity: 9.81,
            ground_acceleration: 40.0,
            air_acceleration: 8.0,
            jump_speed: 5.2,
            max_fall_speed: 55.0,
            jump_timing: JumpTiming::default(),
        }
    }
}

impl WalkerSettings {
    surefoot_core::setters! {
        with_up => up: into Vec3,
        with_gravity => gravity: f64,
        with_ground_acceleration => ground_acceleration: f64,
        with_air_acceleration => air_acceleration: f64,
        with_jump_speed => jump_speed: f64,
        with_max_fall_speed => max_fall_speed: f64,
        with_jump_timing => jump_timing: JumpTiming,
    }

    fn checked(self) -> Result<Self> {
        check::non_negative("gravity", self.gravity, MAX_SETTING)?;
        check::non_negative("ground_acceleration", self.ground_acceleration, MAX_SETTING)?;
        check::non_negative("air_acceleration", self.air_acceleration, MAX_SETTING)?;
        check::non_negative("jump_speed", self.jump_speed, limits::MAX_SPEED)?;
        check::non_negative("max_fall_speed", self.max_fall_speed, limits::MAX_SPEED)?;
        self.jump_timing.check()?;
        Ok(Self { up: check::direction("up", self.up)?, ..self })
    }
}

/// Turns a wanted velocity and a jump button into moves: gravity, acceleration, ceilings, jump timing, and the
/// momentum of a platform just left.
///
/// It is a small value that a `World` can own, or that the host keeps with its own state. Neither half of a tick touches
/// the world, so it serves batches and prediction too. A [`Controller`](crate::Controller) adds abilities to it.
///
/// ```
/// # use surefoot_collision::Colliders;
/// # use surefoot_kinematic::*;
/// # let (level, mut hero) = (Colliders::default(), Character::new(CharacterDef::default())?);
/// let mut walker = Walker::default();
/// let request = walker.plan([4.0, 0.0, 0.0], false, 1.0 / 60.0)?;
/// walker.absorb(&hero.move_by(&level, &NoBodies, request)?);
/// # Ok::<(), surefoot_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[serde(default)]
pub struct Walker {
    settings: WalkerSettings,
    gravity_scale: f64,
    /// Relative to the ground, or in the air to the ground last stood on.
    pub(crate) velocity: Vec3,
    /// That ground's velocity. Steering in the air does not wear it down.
    pub(crate) ground_velocity: Vec3,
    /// What was wanted. After the move it is what the walker leans on: the part of that which goes into a body, which is
    /// level, or else the normal of the bank that it slides down.
    wanted: Vec3,
    grounded: bool,
    /// Whether it leaves the ground on purpose.
    taking_off: bool,
    /// How far that move was to go along `up`.
    planned_rise: f64,
    pub(crate) timer: JumpTimer,
}

impl Default for Walker {
    fn default() -> Self {
        Self {
            settings: WalkerSettings::default(),
            gravity_scale: 1.0,
            velocity: Vec3::ZERO,
            ground_velocity: Vec3::ZERO,
            wanted: Vec3::ZERO,
            grounded: false,
            taking_off: false,
            planned_rise: 0.0,
            timer: JumpTimer::default(),
        }
    }
}

impl Walker {
    /// A walker at rest.
    pub fn new(settings: WalkerSettings) -> Result<Self> {
        Ok(Self { settings: settings.checked()?, ..Self::default() })
    }

    /// How it feels.
    pub fn settings(&self) -> &WalkerSettings {
        &self.settings
    }

    /// Changes how it feels.
    pub fn set_settings(&mut self, settings: WalkerSettings) -> Result<()> {
        self.settings = settings.checked()?;
        Ok(())
    }

    /// Its velocity relative to its ground, or in the air to the ground that it left. On a slope it lies along that.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    /// Sets that velocity, for a dash, a knock or a ladder.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        let (up, velocity) =
            (self.settings.up, check::vector("velocity", velocity.into(), limits::MAX_SPEED)?);
        self.taking_off |= velocity.dot(up) > max(self.velocity.dot(up), 0.0);
        self.velocity = velocity;
        Ok(())
    }

    /// What gravity is multiplied by, 1 at first.
    pub fn gravity_scale(&self) -> f64 {
        self.gravity_scale
    }

    /// Sets what gravity is multiplied by: 0 on a ladder, or more than 1 for a quick fall.
    pub fn set_gravity_scale(&mut self, scale: f64) -> Result<()> {
        self.gravity_scale = check::within("gravity_scale", scale, -MAX_SETTING, MAX_SETTING)?;
        Ok(())
    }

    /// Whether its last move ended on ground.
    pub fn is_grounded(&self) -> bool {
        self.grounded
    }

    /// Jumps at `speed` whatever the button and the ground say, for a spring pad or a double jump.
    pub fn force_jump(&mut self, speed: f64) -> Result<()> {
        self.take_off(check::non_negative("speed", speed, limits::MAX_SPEED)?);
        self.timer.launch();
        Ok(())
    }

    /// The first half of a tick: the move to make. Only the part of `wanted` that lies across `up` counts.
    pub fn plan(&mut self, wanted: impl Into<Vec3>, jump_held: bool, dt: f64) -> Result<Move> {
        let wanted = Self::checked_tick(wanted.into(), dt)?;
        self.read_button(jump_held, self.grounded, dt);
        Ok(self.stride(wanted, self.acceleration(), f64::MIN, dt))
    }

    pub(crate) fn checked_tick(wanted: Vec3, dt: f64) -> Result<Vec3> {
        check::positive("dt", dt, MAX_SETTING)?;
        check::vector("wanted", wanted, limits::MAX_SPEED)
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::unit("up", self.settings.up)?;
        self.settings.checked().map(drop)
    }

    pub(crate) fn acceleration(&self) -> f64 {
        if self.grounded { self.settings.ground_acceleration } else { self.settings.air_acceleration }
    }

    /// Returns whether it jumped.
    #[inline]
    pub(crate) fn read_button(&mut self, held: bool, has_purchase: bool, dt: f64) -> bool {
        let WalkerSettings { up, jump_timing, .. } = self.settings;
        let input = JumpInput::default().with_held(held).with_grounded(has_purchase);
        let input = input.with_rising(!self.is_walking() && self.velocity.dot(up) > 0.0);
        let action = self.timer.tick(&jump_timing, input, dt);
        match action {
            JumpAction::Jump => self.take_off(self.settings.jump_speed),
            JumpAction::Cut => self.velocity -= up * (self.velocity.dot(up) * (1.0 - jump_timing.jump_cut)),
            _ => {}
        }
        action == JumpAction::Jump
    }

    /// A tick under gravity, in which its speed along `up` is no less than `least_rise`.
    #[inline]
    pub(crate) fn stride(&mut self, wanted: Vec3, acceleration: f64, least_rise: f64, dt: f64) -> Move {
        let (up, is_sliding) = (self.settings.up, self.is_sliding());
        let wanted = wanted.across(up);
        let leaning = std::mem::replace(&mut self.wanted, wanted).across(up).normalize_or_zero();

        // On foot, the floor sees to the climb.
        let (level, rise) =
            (self.velocity.across(up), if self.is_walking() { 0.0 } else { self.velocity.dot(up) });
        let change = if is_sliding { steer_on_bank(wanted, level, leaning) } else { wanted - level };
        let (level, rise) = (level + change.clamp_length(acceleration * dt), max(rise, least_rise));
        let fastest_fall = max(min(-self.settings.max_fall_speed, rise), least_rise);
        let pull = self.settings.gravity * self.gravity_scale * dt;
        let next_rise = clamp(rise - pull, fastest_fall, limits::MAX_SPEED);
        self.velocity = level + up * next_rise;

        // It leans on what it pushes as hard as it wants to, however slowly that goes.
        let lean = if is_sliding { Vec3::ZERO } else { leaning * max((wanted - level).dot(leaning), 0.0) };
        // The mean of the two speeds gives the same arc at any tick rate.
        self.request(level + lean + up * (0.5 * (rise + next_rise)), lean, dt)
    }

    /// A tick at a given velocity, without gravity.
    pub(crate) fn glide(&mut self, velocity: Vec3, dt: f64) -> Move {
        (self.velocity, self.wanted, self.taking_off) = (velocity, Vec3::ZERO, false);
        self.request(velocity, Vec3::ZERO, dt).with_snap(false)
    }

    #[inline]
    fn request(&mut self, velocity: Vec3, lean: Vec3, dt: f64) -> Move {
        let momentum = Momentum { lean: lean * dt, ..self.momentum(dt) };
        let mut request = Move::by(velocity * dt + momentum.included);
        (request.momentum, self.planned_rise) = (Some(momentum), request.displacement.dot(self.settings.up));
        request
    }

    pub(crate) fn is_sliding(&self) -> bool {
        !self.grounded && self.wanted.dot(self.settings.up) > 0.5 * STEEPEST_BANK
    }

    fn is_walking(&self) -> bool {
        self.grounded && !self.taking_off
    }

    /// A step moves the ground after the character has moved, so in a bare displacement the sideways speed of the
    /// ground that was left joins a tick late.
    fn momentum(&self, dt: f64) -> Momentum {
        let (up, velocity) = (self.settings.up, self.ground_velocity);
        let included = match (self.grounded, self.taking_off) {
            (true, false) => Vec3::ZERO,
            (true, true) => up * velocity.dot(up),
            (false, _) => velocity,
        };
        Momentum { velocity, dt, included: included * dt, grounded: self.grounded, lean: Vec3::ZERO }
    }

    pub(crate) fn take_off(&mut self, speed: f64) {
        let up = self.settings.up;
        let climb = if self.is_walking() { self.velocity.dot(up) } else { 0.0 };
        self.velocity = self.velocity.across(up) + up * take_off_speed(speed, climb);
        self.taking_off = true;
    }

    /// The second half of a tick: takes in what the move did.
    pub fn absorb(&mut self, report: &MoveReport) {
        self.change_frame(report);
        self.grounded = report.is_grounded();
        self.wanted = self.leaning(report);
        if !report.contacts().is_empty() {
            self.collide(barriers(report.contacts(), self.settings.up, self.grounded, report.hit_ceiling));
        }
        self.taking_off = false;
        if let Some(ground) = report.ground() {
            self.follow_floor(ground.normal);
        } else if let Some(bank) =
            report.contacts().iter().find(|contact| contact.is_bank && contact.push.is_none())
        {
            self.slide(bank.normal, report.contacts());
        }
    }

    /// Turns its fall along a bank, as a frictionless body's is turned. Its run into the bank is gone by now.
    fn slide(&mut self, bank: Vec3, contacts: &[Contact]) {
        let (frame, up) = (self.ground_velocity, self.settings.up);
        let bound = |contact: &Contact| {
            Plane::new(contact.normal, max((frame - contact.velocity).dot(contact.normal), 0.0))
        };
        let bounds: SmallVec<[Plane; 6]> =
            contacts.iter().filter(|it| it.hold != Hold::Litter).map(bound).collect();
        if self.velocity.dot(up) <= SAME_SPEED {
            self.velocity =
                nearest_clear(self.velocity, &bounds).map_or(self.velocity, |(velocity, _)| velocity);
            self.wanted = bank;
        }
    }

    /// Makes its velocity relative to the ground that it has after a move.
    fn change_frame(&mut self, report: &MoveReport) {
        let up = self.settings.up;
        // A fast lift catches up with a bare displacement that still rises, and only one that points down can land.
        let is_overtaken =
            self.velocity.dot(up) < 0.0 && report.displacement.dot(up) > self.planned_rise + LIFTED;
        match report.inertia {
            Inertia::Lost => self.ground_velocity = Vec3::ZERO,
            Inertia::Unknown if is_overtaken => {
                self.ground_velocity -= up * max(self.ground_velocity.dot(up), 0.0);
            }
            _ => {}
        }
        if let Some(ground) = report.ground() {
            if !self.grounded {
                self.velocity += self.ground_velocity - ground.velocity;
            }
            self.ground_velocity = ground.velocity;
        }
    }

    /// The part of the wanted velocity that goes into the bodies that a move pushed.
    fn leaning(&self, report: &MoveReport) -> Vec3 {
        let sides = report
            .contacts()
            .iter()
            .filter(|contact| contact.is_leant_on())
            .map(|contact| contact.normal.across(self.settings.up).normalize_or_zero());
        sides.fold(Vec3::ZERO, |sum, side| sum + side * min(self.wanted.dot(side), 0.0))
    }

    /// Lays its velocity along the floor, unless it is a jump that only brushed a ledge.
    fn follow_floor(&mut self, normal: Vec3) {
        let up = self.settings.up;
        let climb = climb_rate(self.velocity, normal, up);
        self.taking_off = self.velocity.dot(up) > max(climb, 0.0);
        if !self.taking_off {
            self.velocity = self.velocity.across(up) + up * climb;
        }
    }

    /// Takes away its speed into surfaces. In the air the momentum loses its share, or steering would bring it back.
    fn collide(&mut self, barriers: impl Iterator<Item = Barrier>) {
        let (own, frame, mut bounds) = (self.velocity, self.ground_velocity, SmallVec::<[Plane; 6]>::new());
        for barrier in barriers {
            let (normal, before) = (barrier.normal, self.ground_velocity);
            let least = barrier.least_speed(before, self.grounded);
            let lacking = least - (self.velocity + before).dot(normal);
            if !self.grounded {
                self.ground_velocity = barrier.clip_momentum(before);
            }
            self.velocity += normal * max(lacking, 0.0) + (before - self.ground_velocity);
            bounds.push(Plane::new(normal, frame.dot(normal) - least));
        }
        // One after the other, the walls of a sharp corner leave it a speed into the first. Machines may leave it no choice.
        let is_clear = |bound: &Plane| {
            (self.velocity + self.ground_velocity - frame).dot(bound.normal) + bound.separation > -SAME_SPEED
        };
        if !bounds.iter().all(is_clear)
            && let Some((velocity, _)) = nearest_clear(own, &bounds)
            && velocity.length() <= own.length() + self.velocity.length()
        {
            self.velocity = velocity + (frame - self.ground_velocity);
        }
    }
}

/// On a bank it can steer sideways and run downhill. Nothing slows its way down.
fn steer_on_bank(wanted: Vec3, level: Vec3, downhill: Vec3) -> Vec3 {
    if wanted == Vec3::ZERO {
        return Vec3::ZERO;
    }
    (wanted - level).across(downhill) + downhill * max((wanted - level).dot(downhill), 0.0)
}

/// By its bits, as the world's hash is.
impl Hash for Walker {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        surefoot_core::hash(self).hash(hasher);
    }
}

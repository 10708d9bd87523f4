//! The player's buttons, as ticks see them.

use std::collections::{BTreeMap, BTreeSet};

use surefoot::Vec3;

use crate::Kind;
use crate::camera::forward;
use crate::player::Stick;

const RUNNING_PACE: f64 = 1.7;
/// Of the camera, in rad/s.
const TURN_SPEED: f64 = 2.0;
/// A held button fires again after so many seconds.
const REPEAT: f64 = 0.2;

/// What a key can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Button {
    Forward,
    Back,
    Left,
    Right,
    LookLeft,
    LookRight,
    LookUp,
    LookDown,
    Run,
    Jump,
    Crouch,
    Throw,
    Dig,
    Play(Kind),
    GoHome,
    FollowNext,
    Rewind,
    Pause,
    DebugLines,
    Save,
}

#[derive(Default)]
pub(crate) struct Buttons {
    /// With the seconds since each last fired.
    held: BTreeMap<Button, f64>,
    /// Pressed since the last tick, so that a tap within one frame is not lost.
    tapped: BTreeSet<Button>,
}

impl Buttons {
    /// Returns whether it was up.
    pub fn press(&mut self, button: Button) -> bool {
        let was_up = !self.held.contains_key(&button);
        if was_up {
            self.held.insert(button, 0.0);
            self.tapped.insert(button);
        }
        was_up
    }

    pub fn release(&mut self, button: Button) {
        self.held.remove(&button);
    }

    pub fn end_tick(&mut self, dt: f64) {
        self.tapped.clear();
        self.held.values_mut().for_each(|since| *since = *since % REPEAT + dt);
    }

    pub fn was_tapped(&self, button: Button) -> bool {
        self.tapped.contains(&button)
    }

    pub fn is_down(&self, button: Button) -> bool {
        self.was_tapped(button) || self.held.contains_key(&button)
    }

    /// When it is pressed, and now and then while it is held.
    pub fn fires(&self, button: Button) -> bool {
        self.was_tapped(button) || self.held.get(&button).is_some_and(|&since| since >= REPEAT)
    }

    /// How fast the camera turns to the right and downwards.
    pub fn look(&self) -> [f64; 2] {
        [self.axis(Button::LookRight, Button::LookLeft), self.axis(Button::LookDown, Button::LookUp)]
            .map(|axis| axis * TURN_SPEED)
    }

    /// For a camera with this heading.
    pub fn stick(&self, heading: f64) -> Stick {
        let ahead = forward(heading);
        let walk = ahead * self.axis(Button::Forward, Button::Back)
            + ahead.cross(Vec3::Y) * self.axis(Button::Right, Button::Left);
        let pace = if self.is_down(Button::Run) { RUNNING_PACE } else { 1.0 };
        let (jump, crouch) = (self.is_down(Button::Jump), self.is_down(Button::Crouch));
        Stick { walk: walk.normalize_or_zero() * pace, jump, crouch }
    }

    fn axis(&self, more: Button, less: Button) -> f64 {
        f64::from(self.is_down(more)) - f64::from(self.is_down(less))
    }
}

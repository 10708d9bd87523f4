//! When a press of the jump button becomes a jump. `Walker` and the floating character share it.

use serde::{Deserialize, Serialize};

use crate::{Result, State, check};

/// Ticks that add up to a window exactly still fall within it, though their sum is rounded.
const ROUNDING: f64 = 1e-9;

/// How forgiving a jump is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, State)]
#[serde(default)]
#[non_exhaustive]
pub struct JumpTiming {
    /// A press this many seconds after walking off an edge still jumps; 0.1 by default. With none, players
    /// feel that the button was ignored. With much more, they see the character jump from thin air.
    pub coyote_time: f64,
    /// A press this many seconds before landing jumps on landing; 0.1 by default.
    pub jump_buffer: f64,
    /// The share of its upward speed that a jump keeps when the button is released early; 0.5 by default.
    /// At 1, every jump has its full height.
    pub jump_cut: f64,
}

impl Default for JumpTiming {
    fn default() -> Self {
        Self { coyote_time: 0.1, jump_buffer: 0.1, jump_cut: 0.5 }
    }
}

impl JumpTiming {
    crate::setters! {
        with_coyote_time => coyote_time: f64,
        with_jump_buffer => jump_buffer: f64,
        with_jump_cut => jump_cut: f64,
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        check::non_negative("coyote_time", self.coyote_time, f64::MAX)?;
        check::non_negative("jump_buffer", self.jump_buffer, f64::MAX)?;
        check::share("jump_cut", self.jump_cut).map(drop)
    }
}

/// What a [`JumpTimer`] needs to know about one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct JumpInput {
    /// Whether the button is down.
    pub held: bool,
    /// Whether the character has ground.
    pub grounded: bool,
    /// Whether its last jump still carries it upward.
    pub rising: bool,
}

impl JumpInput {
    crate::setters! {
        with_held => held: bool,
        with_grounded => grounded: bool,
        with_rising => rising: bool,
    }
}

/// What to do about jumping in this tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JumpAction {
    /// Nothing.
    None,
    /// Leave the ground.
    Jump,
    /// Keep only [`JumpTiming::jump_cut`] of the upward speed.
    Cut,
}

/// Remembers the button and the ground for long enough to forgive an early or a late press.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
#[serde(default)]
pub struct JumpTimer {
    held: bool,
    /// Seconds since a press that has not jumped yet.
    since_press: Option<f64>,
    /// Seconds since the last ground that was not jumped from.
    since_ground: Option<f64>,
    jumping: bool,
    may_cut: bool,
}

impl JumpTimer {
    /// Takes in one tick of `dt` seconds. Holding the button jumps once, and a jump ends the grace.
    pub fn tick(&mut self, timing: &JumpTiming, input: JumpInput, dt: f64) -> JumpAction {
        let aged = |since: Option<f64>, window: f64| {
            since.map(|since| since + dt).filter(|&since| since <= window + ROUNDING)
        };
        self.jumping &= input.rising;
        self.may_cut &= self.jumping;
        self.since_press =
            if input.held && !self.held { Some(0.0) } else { aged(self.since_press, timing.jump_buffer) };
        self.since_ground = if input.grounded && !self.jumping {
            Some(0.0)
        } else {
            aged(self.since_ground, timing.coyote_time)
        };
        self.held = input.held;

        if self.since_press.is_some() && self.since_ground.is_some() {
            self.spend_press();
            JumpAction::Jump
        } else if self.may_cut && !input.held {
            self.may_cut = false;
            JumpAction::Cut
        } else {
            JumpAction::None
        }
    }

    /// Notes a jump that the button did not ask for, as from a spring pad. Releasing the button does not cut it.
    pub fn launch(&mut self) {
        *self = Self { held: self.held, jumping: true, ..Self::default() };
    }

    /// Whether the button went down in the last tick, and nothing has jumped for it.
    pub fn has_fresh_press(&self) -> bool {
        self.since_press == Some(0.0)
    }

    /// Spends that press on a jump without ground, as off a wall. Releasing the button cuts it.
    pub fn spend_press(&mut self) {
        self.launch();
        self.may_cut = true;
    }

    /// Whether a jump is on its way up.
    pub fn is_jumping(&self) -> bool {
        self.jumping
    }
}

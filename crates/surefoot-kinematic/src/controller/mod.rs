//! A walker with the abilities of an action game's hero. Each mode has a file, with the same two pure halves.

mod abilities;
mod climb;
mod crouch;
mod mantle;
mod swim;
mod walk;

use std::fmt;
use std::hash::{Hash, Hasher};

pub use abilities::Abilities;
use mantle::Mantle;
use serde::{Deserialize, Serialize};
use surefoot_core::internal::check;
use surefoot_core::{Result, State, limits};
use surefoot_math::Vec3;

use crate::survey::{Orders, Surroundings, Wall};
use crate::{Move, MoveReport, Walker};

/// What a player holds. It is the same for every kind of character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
#[serde(default)]
#[non_exhaustive]
pub struct ControllerInput {
    /// The wanted velocity over the ground, in m/s. Its part along `up` counts only in water.
    pub velocity: Vec3,
    /// Whether the jump button is down. Holding it jumps once.
    pub jump: bool,
    /// Whether the crouch button is down.
    pub crouch: bool,
}

impl ControllerInput {
    /// Asks for a velocity.
    pub fn new(velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..Self::default() }
    }

    surefoot_core::setters! {
        with_jump => jump: bool,
        with_crouch => crouch: bool,
    }

    /// This input, if its velocity is sound.
    #[doc(hidden)]
    pub fn checked(self) -> Result<Self> {
        check::vector("velocity", self.velocity, limits::MAX_SPEED).map(|_| self)
    }
}

impl<V: Into<Vec3>> From<V> for ControllerInput {
    fn from(velocity: V) -> Self {
        Self::new(velocity)
    }
}

/// What a character is doing, for its animation. It prints as a trace writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MovementMode {
    /// It stands or walks.
    Ground,
    /// It jumps or falls.
    Air,
    /// It is on ground too steep to stand on.
    Slide,
    /// It presses against a wall on its way down, and can slide on that or jump off it.
    Wall,
    /// It is on a ladder, or steps off one at the top.
    Climb,
    /// It pulls itself onto a ledge.
    Mantle,
    /// It is in water that it cannot stand in.
    Swim,
}

impl fmt::Display for MovementMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
enum Action {
    /// On foot or in the air, under gravity.
    #[default]
    #[state(tag = 0)]
    Walk,
    #[state(tag = 1)]
    Climb,
    #[state(tag = 2)]
    Mantle(Mantle),
    #[state(tag = 3)]
    Swim,
}

/// A [`Walker`] with [`Abilities`]. With none of them it gives the walker's own bits.
///
/// A `World` can own it, or the host can run its two halves around each move, which touch no world.
///
/// ```
/// # use surefoot_collision::Colliders;
/// # use surefoot_kinematic::*;
/// # let (level, mut hero) = (Colliders::default(), Character::new(CharacterDef::default())?);
/// let mut controller = Controller::new(Walker::default(), Abilities::default().with_air_jumps(1))?;
/// let request = controller.plan(ControllerInput::new([4.0, 0.0, 0.0]).with_jump(true), 1.0 / 60.0)?;
/// controller.absorb(&hero.move_by(&level, &NoBodies, request)?);
/// assert_eq!(controller.mode(), MovementMode::Air);
/// # Ok::<(), surefoot_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, State)]
#[serde(default)]
pub struct Controller {
    walker: Walker,
    abilities: Abilities,
    action: Action,
    /// As the last move found them.
    around: Surroundings,
    /// The level direction that was wanted last.
    heading: Vec3,
    air_jumps_spent: u32,
    /// The wall that it may still jump off, and the seconds since it touched that.
    last_wall: Option<(Wall, f64)>,
    /// Whether it has let go of the ladder that it is still beside.
    shuns_ladder: bool,
    /// Its own half height, while it crouches.
    standing: Option<f64>,
    wants_to_crouch: bool,
}

impl From<Walker> for Controller {
    fn from(walker: Walker) -> Self {
        Self { walker, ..Self::default() }
    }
}

impl Controller {
    /// Gives a walker abilities.
    pub fn new(walker: Walker, abilities: Abilities) -> Result<Self> {
        Ok(Self { abilities: abilities.checked()?, ..walker.into() })
    }

    /// Its walker, which has the settings for walking and jumping.
    pub fn walker(&self) -> &Walker {
        &self.walker
    }

    /// The same, to change its settings or its gravity.
    pub fn walker_mut(&mut self) -> &mut Walker {
        &mut self.walker
    }

    /// What it can do.
    pub fn abilities(&self) -> &Abilities {
        &self.abilities
    }

    /// Changes what it can do. It ends a mode that it no longer has in the next tick.
    pub fn set_abilities(&mut self, abilities: Abilities) -> Result<()> {
        self.abilities = abilities.checked()?;
        Ok(())
    }

    /// As [`Walker::set_velocity`], and it lets go of any ladder or ledge.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        self.walker.set_velocity(velocity).map(|()| self.let_go())
    }

    /// As [`Walker::force_jump`], and it lets go of any ladder or ledge.
    pub fn force_jump(&mut self, speed: f64) -> Result<()> {
        self.walker.force_jump(speed).map(|()| self.let_go())
    }

    /// Its velocity in the world, with that of its ground or of whatever else carries it.
    pub fn world_velocity(&self) -> Vec3 {
        self.walker.velocity + self.walker.ground_velocity
    }

    /// Whether it is smaller than its own height, because crouch is held or there is no room to stand.
    pub fn is_crouching(&self) -> bool {
        self.standing.is_some()
    }

    /// What it did in its last move.
    pub fn mode(&self) -> MovementMode {
        match self.action {
            Action::Climb | Action::Mantle(Mantle { is_from_ladder: true, .. }) => MovementMode::Climb,
            Action::Mantle(_) => MovementMode::Mantle,
            Action::Swim => MovementMode::Swim,
            Action::Walk => self.mode_on_foot(),
        }
    }

    /// The first half of a tick: the move to make.
    pub fn plan(&mut self, input: impl Into<ControllerInput>, dt: f64) -> Result<Move> {
        let input = input.into();
        let wanted = Walker::checked_tick(input.velocity, dt)?;
        self.heading = wanted.across(self.up()).normalize_or_zero();
        self.age_wall(dt);
        if !self.jump(input.jump, dt) {
            self.take_hold();
        }

        let (mut request, carrier) = match (self.action, self.around) {
            (Action::Mantle(mantle), _) => self.plan_mantle(mantle, wanted, dt),
            (Action::Climb, Surroundings { ladder: Some(ladder), .. }) => {
                self.plan_climb(&ladder, wanted, dt)
            }
            (Action::Swim, Surroundings { water: Some(water), .. }) => self.plan_swim(&water, wanted, dt),
            _ => (self.plan_walk(wanted, dt), None),
        };
        let (abilities, half_height) = (self.abilities, self.plan_stance(input.crouch));
        request.orders = (abilities.needs_a_survey() || half_height.is_some() || carrier.is_some())
            .then_some(Orders {
                half_height,
                carrier,
                goal: if let Action::Mantle(mantle) = self.action {
                    Some(mantle.left(self.up()))
                } else {
                    None
                },
                heading: self.heading,
                feels_walls: abilities.uses_walls(),
                feels_water: abilities.swim_speed.is_some(),
                climb_layers: abilities.climb_layers,
                climb_stride: abilities.climb_speed * dt,
                mantle_height: if self.action == Action::Climb { 0.0 } else { abilities.mantle_height },
            });
        Ok(request)
    }

    /// The second half of a tick: takes in what the move did.
    pub fn absorb(&mut self, report: &MoveReport) {
        let (survey, planned) = (report.survey.unwrap_or_default(), self.walker.velocity);
        if let Some(carrier) = survey.carrier {
            self.walker.ground_velocity = carrier.velocity;
        }
        self.walker.absorb(report);
        self.around = survey.surroundings;
        self.absorb_stance(report);
        self.action = match self.action {
            Action::Climb if self.keeps_climbing(&survey, planned) => Action::Climb,
            Action::Mantle(mantle) => {
                self.absorb_mantle(mantle, &survey).map_or(Action::Walk, Action::Mantle)
            }
            _ if self.swims() => Action::Swim,
            _ => Action::Walk,
        };
        self.absorb_walk();
    }

    /// Refuses one that was read from elsewhere, if it has a number that no controller could have.
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        self.walker.check()?;
        self.abilities.checked()?;
        check::finite_state("controller", self)
    }

    fn up(&self) -> Vec3 {
        self.walker.settings().up
    }

    /// Returns whether the button made it leave something.
    fn jump(&mut self, held: bool, dt: f64) -> bool {
        let has_purchase = match self.action {
            Action::Swim => self.around.water.is_some_and(|water| water.is_at_surface),
            Action::Walk => self.walker.is_grounded(),
            Action::Climb | Action::Mantle(_) => false,
        };
        let jumped = self.walker.read_button(held, has_purchase, dt);
        let is_pressed = jumped || self.walker.timer.has_fresh_press();
        match self.action {
            Action::Climb if is_pressed => self.jump_off_ladder(),
            Action::Swim if jumped => self.action = Action::Walk,
            Action::Walk if is_pressed && !jumped => return self.jump_in_the_air(),
            _ => return false,
        }
        true
    }

    fn take_hold(&mut self) {
        if !matches!(self.action, Action::Mantle(_)) {
            self.reach_for_ladder();
            self.reach_for_ledge();
        }
    }

    fn let_go(&mut self) {
        self.shuns_ladder = self.around.ladder.is_some();
        (self.action, self.around.ledge) = (Action::Walk, None);
    }
}

/// By its bits, as the world's hash is.
impl Hash for Controller {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        surefoot_core::hash(self).hash(hasher);
    }
}

//! What a game would keep beside its world.

use std::sync::Arc;

use surefoot_character3d::Motor;
use surefoot_core::internal::Pages;
use surefoot_core::{BodyId, CharacterId, ColliderId, ConstraintId, FloatingId, JointId, Result, State};
use surefoot_dynamics::ConstraintDef;
use surefoot_kinematic::{Move, Walker};
use surefoot_math::Vec3;
use surefoot_world::{View, World};

use super::create::unfit;
use crate::Names;
use crate::script::{Place, Script};

#[derive(Clone, Debug, State)]
pub(super) struct Host {
    pub next_tick: u64,
    /// One for each object of the script. An id stays when its object goes: the last sensor event needs its name.
    pub bindings: Pages<Binding>,
    /// One for each character of the script.
    pub drivers: Vec<Driver>,
}

impl Host {
    pub fn new(script: &Script) -> Self {
        let mut bindings = Pages::default();
        script.objects.iter().for_each(|_| bindings.push(Binding::Absent));
        Self { next_tick: 0, bindings, drivers: vec![Driver::default(); script.characters.len()] }
    }

    pub fn fits(&self, script: &Script) -> bool {
        self.bindings.len() == script.objects.len() && self.drivers.len() == script.characters.len()
    }

    /// Gives the world the walkers and the motors that format 1 kept beside it.
    pub fn hand_over_gaits(&mut self, world: &mut World) -> Result<()> {
        // The drivers are in the order of the characters' bindings, and one that has yet to appear has no gait.
        let is_character = |binding: &&Binding| matches!(binding, Binding::Kinematic(..) | Binding::Motor(_));
        let drivers = self.drivers.iter_mut().filter(|driver| !matches!(driver.gait, Gait::InWorld));
        for (binding, driver) in self.bindings.iter().filter(is_character).zip(drivers) {
            match (binding, driver.gait) {
                (_, Gait::Plain { .. }) => continue,
                _ if !binding.is_alive(world) => {}
                (&Binding::Kinematic(id, _), Gait::Walker(walker)) => {
                    world.set_controller(id, walker)?;
                    world.set_move_options(id, driver.move_options.clone())?;
                }
                (&Binding::Motor(body), Gait::Motor(motor)) => world.set_motor(body, motor)?,
                _ => return Err(unfit()),
            }
            driver.gait = Gait::InWorld;
        }
        Ok(())
    }
}

/// What an object of the script is in the world.
#[derive(Clone, Debug, Default, State)]
pub(super) enum Binding {
    #[default]
    #[state(tag = 0)]
    Absent,
    #[state(tag = 1)]
    Body(BodyId),
    #[state(tag = 2)]
    Collider(ColliderId),
    #[state(tag = 3)]
    Kinematic(CharacterId, BodyId),
    #[state(tag = 4)]
    Motor(BodyId),
    #[state(tag = 5)]
    Floating(FloatingId, BodyId),
    #[state(tag = 6)]
    Joint(JointId),
    #[state(tag = 7)]
    Constraint(ConstraintId),
    #[state(tag = 8)]
    StepConstraint(Box<ConstraintDef>),
}

impl Binding {
    pub fn body(&self) -> Option<BodyId> {
        match *self {
            Self::Body(body) | Self::Kinematic(_, body) | Self::Motor(body) | Self::Floating(_, body) => {
                Some(body)
            }
            _ => None,
        }
    }

    /// Gives each of its ids a name.
    pub fn name(&self, name: &Arc<str>, names: &mut Names) {
        if let Some(body) = self.body() {
            names.insert(body, name);
        }
        match *self {
            Self::Collider(id) => names.insert(id, name),
            Self::Kinematic(id, _) => names.insert(id, name),
            Self::Floating(id, _) => names.insert(id, name),
            Self::Joint(id) => names.insert(id, name),
            Self::Constraint(id) => names.insert(id, name),
            _ => {}
        }
    }

    /// Writes its name into the world's recording, if there is one.
    pub fn note_name(&self, world: &mut World, name: Option<&Arc<str>>) {
        if let Some(name) = name.filter(|_| world.is_recording()) {
            let mut names = Names::default();
            self.name(name, &mut names);
            names.notes().for_each(|(key, text)| world.note(key, text));
        }
    }

    pub fn is_alive(&self, view: &View) -> bool {
        match self {
            Self::Collider(id) => view.collider(*id).is_ok(),
            Self::Joint(id) => view.joint(*id).is_ok(),
            Self::Constraint(id) => view.constraint(*id).is_ok(),
            Self::StepConstraint(def) => {
                def.other.into_iter().chain([def.body]).all(|id| view.body(id).is_ok())
            }
            _ => self.body().is_some_and(|id| view.body(id).is_ok()),
        }
    }
}

/// What a player holds: the same for every kind of character.
#[derive(Clone, Copy, Debug, Default, PartialEq, State)]
#[non_exhaustive]
pub struct Input {
    /// The wanted velocity, in metres a second.
    pub walk: Vec3,
    /// Whether the jump button is down.
    pub jump: bool,
    /// The angle about +y that a floating character turns to.
    pub facing: f64,
    /// Whether a walker's crouch button is down.
    #[state(since = 2)]
    pub crouch: bool,
}

impl Input {
    surefoot_core::setters! {
        with_walk => walk: into Vec3,
        with_jump => jump: bool,
        with_facing => facing: f64,
        with_crouch => crouch: bool,
    }
}

#[derive(Clone, Debug, State)]
pub(super) struct Driver {
    pub input: Input,
    /// Stands in for `input`, which the script goes on changing.
    pub live_input: Option<Input>,
    pub gait: Gait,
    pub move_options: Move,
    /// Replaces this tick's move.
    #[state(skip)]
    pub exact_move: Option<Vec3>,
    /// The action to blame if the world refuses a move.
    #[state(skip)]
    pub last_order: Option<Place>,
}

impl Driver {
    pub fn input(&self) -> Input {
        self.live_input.unwrap_or(self.input)
    }
}

impl Default for Driver {
    fn default() -> Self {
        Self {
            input: Input::default(),
            live_input: None,
            gait: Gait::InWorld,
            move_options: Move::by(Vec3::ZERO),
            exact_move: None,
            last_order: None,
        }
    }
}

/// What the host remembers of a character's motion.
#[derive(Clone, Copy, Debug, State)]
pub(super) enum Gait {
    #[state(tag = 0)]
    InWorld,
    #[state(tag = 1)]
    Plain { fall: f64 },
    /// Only format 1 has this and the next.
    #[state(tag = 2)]
    Walker(Walker),
    #[state(tag = 3)]
    Motor(Motor),
}

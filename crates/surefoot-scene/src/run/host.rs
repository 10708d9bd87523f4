//! What a game would keep beside its world.

use surefoot_character3d::Motor;
use surefoot_core::internal::Pages;
use surefoot_core::{BodyId, CharacterId, ColliderId, ConstraintId, FloatingId, JointId, State};
use surefoot_dynamics::ConstraintDef;
use surefoot_kinematic::{Move, Walker};
use surefoot_math::Vec3;
use surefoot_world::View;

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
}

impl Input {
    surefoot_core::setters! {
        with_walk => walk: into Vec3,
        with_jump => jump: bool,
        with_facing => facing: f64,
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
    #[state(tag = 2)]
    Walker(Walker),
    #[state(tag = 3)]
    Motor(Motor),
}

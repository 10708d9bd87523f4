//! What a scene file says, with its names resolved.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use surefoot_character3d::{FloatingDef, FloatingSettings, MotorConfig};
use surefoot_collision::{ColliderDef, VoxelEdit};
use surefoot_core::{Error, Result};
use surefoot_dynamics::{BodyChange, BodyDef, ConstraintDef, JointChange, JointDef};
use surefoot_kinematic::{CharacterDef, CharacterShape, CharacterState, ContactSettings, Controller, Move};
use surefoot_math::{Pose, Vec3};

/// An offset in the text of a scene.
pub(crate) type Place = usize;
/// An index into [`Script::objects`].
pub(crate) type ObjectIndex = usize;

pub(crate) struct Script {
    pub ticks: u64,
    pub dt: f64,
    pub substeps: u32,
    pub gravity: Vec3,
    pub origin: Origin,
    pub objects: Vec<Object>,
    pub by_name: BTreeMap<Arc<str>, ObjectIndex>,
    /// Every object, in the order of creation.
    pub appearances: Vec<ObjectIndex>,
    pub characters: Vec<ObjectIndex>,
    pub step_constraints: Vec<ObjectIndex>,
    /// The bodies that have an `ignore` list, each with it.
    pub ignored: Vec<(ObjectIndex, Vec<ObjectIndex>)>,
    /// The events that happen once, by tick and then in file order.
    pub single_events: Vec<Event>,
    pub repeating_events: Vec<Event>,
}

impl Script {
    pub fn appearing_at(&self, tick: u64) -> &[ObjectIndex] {
        equal_range(&self.appearances, tick, |&index| self.objects[index].appears)
    }

    /// In file order.
    pub fn events_at(&self, tick: u64) -> Vec<&Event> {
        let single = equal_range(&self.single_events, tick, |event| event.tick);
        let repeating = self.repeating_events.iter().filter(|event| event.repeats_at(tick));
        let mut events: Vec<_> = single.iter().chain(repeating).collect();
        events.sort_by_key(|event| event.place);
        events
    }
}

fn equal_range<T>(sorted: &[T], tick: u64, tick_of: impl Fn(&T) -> u64) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| tick_of(item) < tick)..];
    &rest[..rest.partition_point(|item| tick_of(item) == tick)]
}

/// Where a table and its keys stand, so that a value which the world refuses can be found again.
#[derive(Clone, Default)]
pub(crate) struct Origin {
    pub place: Place,
    pub keys: Vec<(&'static str, Place)>,
}

impl Origin {
    /// The key that an error is about, or else the table.
    pub fn of(&self, error: &Error) -> Place {
        let names = |key: &str| error.field().split('.').any(|part| part == key);
        self.keys.iter().find(|(key, _)| names(key)).map_or(self.place, |&(_, place)| place)
    }
}

pub(crate) struct Object {
    pub name: Option<Arc<str>>,
    pub appears: u64,
    pub origin: Origin,
    pub plan: Plan,
}

/// How to create an object. The ids in a joint's or a constraint's definition stand in for its [`Ends`].
pub(crate) enum Plan {
    Body(BodyDef),
    /// A collider that is created with its body, at this place in the body's list.
    Part(ObjectIndex, usize),
    /// A collider that is added to its body later.
    Collider(ObjectIndex, ColliderDef),
    Kinematic(KinematicDef),
    Walker(KinematicDef, Box<Controller>),
    Motor(BodyDef, MotorConfig),
    Floating(FloatingDef),
    Joint(Ends, JointDef),
    Constraint(Ends, ConstraintDef),
    StepConstraint(Ends, ConstraintDef),
}

#[derive(Clone, Copy)]
pub(crate) struct KinematicDef {
    pub character: CharacterDef,
    pub shape: CharacterShape,
    pub contact: ContactSettings,
}

impl Plan {
    /// The name of the file's table, and the key by which an event or a trace refers to it.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Body(_) => "body",
            Self::Part(..) | Self::Collider(..) => "collider",
            Self::Kinematic(_) | Self::Walker(..) | Self::Motor(..) | Self::Floating(_) => "character",
            Self::Joint(..) => "joint",
            Self::Constraint(..) | Self::StepConstraint(..) => "constraint",
        }
    }

    pub fn character_kind(&self) -> Option<CharacterKind> {
        match self {
            Self::Kinematic(_) => Some(CharacterKind::Kinematic),
            Self::Walker(..) => Some(CharacterKind::Walker),
            Self::Motor(..) => Some(CharacterKind::Motor),
            Self::Floating(_) => Some(CharacterKind::Floating),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Ends {
    pub body: ObjectIndex,
    pub other: Option<ObjectIndex>,
}

/// The `type` of a character in a scene. It prints as it is written there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CharacterKind {
    /// A kinematic character under the plainest host loop: the wanted velocity, and a fall.
    #[default]
    Kinematic,
    /// A kinematic character that a [`Controller`] drives.
    Walker,
    /// A dynamic body that a motor drives.
    Motor,
    /// A floating character.
    Floating,
}

impl CharacterKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Kinematic, Self::Walker, Self::Motor, Self::Floating];

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Kinematic => "kinematic",
            Self::Walker => "walker",
            Self::Motor => "motor",
            Self::Floating => "floating",
        }
    }
}

impl fmt::Display for CharacterKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

pub(crate) struct Event {
    pub place: Place,
    pub tick: u64,
    pub every: Option<u64>,
    pub until: u64,
    /// Without one, it is about the world.
    pub target: Option<ObjectIndex>,
    pub actions: Vec<(Place, Action)>,
}

impl Event {
    fn repeats_at(&self, tick: u64) -> bool {
        (self.tick..=self.until).contains(&tick)
            && self.every.is_some_and(|every| (tick - self.tick).is_multiple_of(every))
    }
}

pub(crate) enum Action {
    Gravity(Vec3),
    Enabled(bool),
    Teleport(Patch<Pose>),
    Destroy(bool),
    Body(BodyChange),
    Target(Patch<Pose>),
    Ignore(Vec<ObjectIndex>),
    LinearDamping(f64),
    AngularDamping(f64),
    Collider(Patch<ColliderDef>),
    Voxels(VoxelEdit),
    Joint(JointChange),
    Constraint(Patch<ConstraintDef>),
    Control(Control),
    Stance(Patch<CharacterState>),
    State(Patch<CharacterState>),
    KinematicSettings(Patch<KinematicDef>, Option<Patch<Controller>>),
    MotorSettings(Patch<MotorConfig>),
    FloatingSettings(Patch<FloatingSettings>),
    /// The options of every move from now on, and the objects that it passes through.
    MoveOptions(Box<Move>, Vec<ObjectIndex>),
}

/// What a player could do to a character.
#[derive(Clone, Copy)]
pub(crate) enum Control {
    Walk(Vec3),
    Jump(bool),
    Crouch(bool),
    Facing(f64),
    Launch(f64),
    Move(Vec3),
}

type Edit<T> = Box<dyn Fn(&mut T) -> Result<()> + Send + Sync>;

/// The fields of a `T` that a table gives. The others keep the value that they have when it is applied.
pub(crate) struct Patch<T>(Vec<Edit<T>>);

impl<T> Patch<T> {
    pub fn push(&mut self, edit: impl Fn(&mut T) -> Result<()> + Send + Sync + 'static) {
        self.0.push(Box::new(edit));
    }

    /// A patch of one edit that cannot fail.
    pub fn of(edit: impl Fn(&mut T) + Send + Sync + 'static) -> Self {
        Self(vec![Box::new(move |value| {
            edit(value);
            Ok(())
        })])
    }

    pub fn on(&self, mut value: T) -> Result<T> {
        self.0.iter().try_for_each(|edit| edit(&mut value)).map(|()| value)
    }
}

impl<T> Default for Patch<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

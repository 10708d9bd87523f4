//! From the text of a scene file to a [`Script`], and from any other [`Node`] to a single definition.

pub(crate) mod action;
pub(crate) mod body;
pub(crate) mod character;
mod event;
pub(crate) mod kinds;
pub(crate) mod link;
mod node;
pub(crate) mod registry;
pub(crate) mod shape;
pub(crate) mod sources;
mod table;
mod value;

use std::fmt::Display;

use surefoot_collision::Shape;
use surefoot_core::internal::check;
use surefoot_core::{Error, ErrorKind, limits};
use surefoot_dynamics::Dynamics;
use surefoot_math::Vec3;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub use self::node::Node;
use self::registry::Registry;
pub use self::table::Table;
use self::value::Tick;
pub use self::value::{FromValue, Value};
use crate::level::excerpt;
use crate::script::{Object, ObjectIndex, Place, Plan, Script};
use crate::{LevelOptions, Selection};

const DEFAULT_TICKS: u64 = 600;
const DEFAULT_DT: f64 = 1.0 / 60.0;
const DEFAULT_SUBSTEPS: u32 = 4;
const DEFAULT_GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// Gives the shapes of some parts of a level file, or says why not.
pub(crate) type OpenLevel<'a> =
    &'a dyn Fn(&str, LevelOptions, &Selection) -> std::result::Result<Vec<Shape>, String>;

pub type Result<T> = std::result::Result<T, Fault>;

pub struct Fault {
    pub place: Place,
    pub kind: ErrorKind,
    /// The key at fault, or nothing.
    pub field: &'static str,
    pub cause: String,
}

impl Fault {
    fn new(place: Place, cause: impl Display) -> Self {
        Self { place, kind: ErrorKind::Invalid, field: "", cause: cause.to_string() }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { kind: error.kind(), field: error.field(), ..Self::new(0, error) }
    }
}

pub(crate) fn script(text: &str, open: OpenLevel<'_>) -> Result<Script> {
    let document = DeTable::parse(text).map_err(|error| syntax_fault(text, &error))?;
    // Every key has a default, but a file without any is what a failed export leaves.
    if document.get_ref().is_empty() {
        return Err(Fault::new(0, "the scene is empty"));
    }
    let document = Spanned::new(0..0, DeValue::Table(document.into_inner()));
    let scene = Value { key: "scene", node: &document, spell: |key| key.into() };
    scene.table(|table| read_script(table, open))
}

fn syntax_fault(text: &str, error: &toml::de::Error) -> Fault {
    let span = error.span().unwrap_or_default();
    let found = text.get(span.clone()).and_then(|found| found.lines().next()).unwrap_or_default();
    let found = if found.is_empty() { String::new() } else { format!(" at `{}`", excerpt(found)) };
    Fault::new(span.start, format_args!("this is not valid TOML{found}: {}", error.message()))
}

fn read_script(table: &mut Table<'_>, open: OpenLevel<'_>) -> Result<Script> {
    let ticks = table.get("ticks")?.map_or(DEFAULT_TICKS, |Tick(ticks)| ticks);
    let dt = table.get("dt")?.unwrap_or(DEFAULT_DT);
    let substeps = table.get("substeps")?.unwrap_or(DEFAULT_SUBSTEPS);
    let gravity = table.get("gravity")?.unwrap_or(DEFAULT_GRAVITY);
    table.accept(Dynamics::check_step(dt, substeps).and(check_gravity(gravity)))?;

    let [bodies, characters, joints, constraints, events] =
        ["body", "character", "joint", "constraint", "event"].map(|key| table.tables(key));
    // A misspelt heading would otherwise show as an unknown name further down.
    table.refuse_unknown_keys()?;
    let mut registry = Registry::default();
    let mut lists = Vec::new();
    for value in bodies? {
        lists.extend(value.peek("ignore").map(|list| (registry.objects.len(), list)));
        value.table(|table| body::read(table, &mut registry, open))?;
    }
    for (number, value) in characters?.into_iter().enumerate() {
        value.table(|table| character::read(table, &mut registry, number))?;
    }
    for value in joints? {
        value.table(|table| link::read_joint(table, &mut registry))?;
    }
    for value in constraints? {
        value.table(|table| link::read_constraint(table, &mut registry))?;
    }
    let (repeating_events, mut single_events): (Vec<_>, Vec<_>) =
        event::read_all(&events?, &registry, open)?.into_iter().partition(|event| event.every.is_some());
    single_events.sort_by_key(|event| event.tick);

    let ignored = lists
        .into_iter()
        .map(|(index, list)| Ok((index, body::ignored(list, &registry)?)))
        .collect::<Result<_>>()?;

    let Registry { objects, by_name, .. } = registry;
    let mut appearances = indices_of(&objects, |_| true);
    appearances.sort_by_key(|&index| objects[index].appears);
    Ok(Script {
        ticks,
        dt,
        substeps,
        gravity,
        origin: table.origin(),
        appearances,
        characters: indices_of(&objects, |plan| plan.character_kind().is_some()),
        step_constraints: indices_of(&objects, |plan| matches!(plan, Plan::StepConstraint(..))),
        objects,
        by_name,
        ignored,
        single_events,
        repeating_events,
    })
}

fn indices_of(objects: &[Object], wanted: impl Fn(&Plan) -> bool) -> Vec<ObjectIndex> {
    (0..objects.len()).filter(|&index| wanted(&objects[index].plan)).collect()
}

fn check_gravity(gravity: Vec3) -> surefoot_core::Result<Vec3> {
    check::vector("gravity", gravity, limits::MAX_GRAVITY)
}

/// The candidate that is spelt most like `word`.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing costs the product of the lengths, and a name can be megabytes long.
    let word = excerpt(word).to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = excerpt(candidate);
        strsim::normalized_damerau_levenshtein(&word, &candidate) + strsim::sorensen_dice(&word, &candidate)
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, candidate)| candidate)
}

/// `a, b or c`.
fn either(words: impl IntoIterator<Item = impl Display>) -> String {
    let mut words: Vec<_> = words.into_iter().map(|word| word.to_string()).collect();
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} or {last}", words.join(", ")) }
}

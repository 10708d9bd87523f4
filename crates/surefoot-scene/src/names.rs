use std::collections::BTreeMap;
use std::sync::Arc;

use surefoot_character3d::MotorConfig;
use surefoot_core::internal::ArenaId;
use surefoot_core::{BodyId, CharacterId, ColliderId, ConstraintId, FloatingId, JointId};
use surefoot_world::View;

const NOUNS: [&str; 6] =
    [BodyId::NOUN, ColliderId::NOUN, CharacterId::NOUN, FloatingId::NOUN, JointId::NOUN, ConstraintId::NOUN];

/// An id of any kind: its noun, its index and its generation.
type AnyId = (&'static str, u32, u32);

/// The names of a world's objects, from a [`Runner`](crate::Runner) or from the notes of a recording.
///
/// A note names an object if its key is the id as it prints, such as `character 0`. Where the index has been
/// used before, the key ends in the id's generation, which is the upper half of its bits: `body 3#1`.
#[derive(Clone, Debug, Default)]
pub struct Names {
    names: BTreeMap<AnyId, Arc<str>>,
    /// In format 1 a world does not know its motors. These are their settings, by body and by the step count when they
    /// took effect.
    motors: BTreeMap<(BodyId, u64), MotorConfig>,
}

impl Names {
    /// Reads a recording's notes, and skips those that name nothing.
    pub fn from_notes(notes: &BTreeMap<String, String>) -> Self {
        let mut names = Self::default();
        for (key, text) in notes {
            if let Some(id) = parse_id(key) {
                names.names.insert(id, text.as_str().into());
            } else if let (Some(key), Ok(config)) = (parse_motor(key), serde_json::from_str(text)) {
                names.motors.insert(key, config);
            }
        }
        names
    }

    /// The name of a body, or of the character whose body it is.
    pub fn body(&self, view: &View, body: BodyId) -> Option<&str> {
        self.shared_body(view, body).map(|name| &**name)
    }

    /// The name of a collider.
    pub fn collider(&self, collider: ColliderId) -> Option<&str> {
        self.get(collider).map(|name| &**name)
    }

    /// The name of the object that a difference speaks of, such as `body 3`; an unnamed collider goes by its
    /// body's. Without the state in which it was found, an index that several objects have had stays unnamed.
    pub fn object(&self, view: Option<&View>, object: &str) -> Option<&str> {
        let (noun, index, _) = parse_id(object)?;
        let named = self.names.range((noun, index, 0)..=(noun, index, u32::MAX));
        let Some(view) = view else {
            return named.clone().next().filter(|_| named.count() == 1).map(|(_, name)| &**name);
        };
        let mut alive = named.filter(|&(&id, _)| exists(view, id)).map(|(_, name)| &**name);
        alive.next().or_else(|| {
            let owns = |colliders: &[ColliderId]| {
                colliders.iter().any(|id| (ColliderId::NOUN, id.index()) == (noun, index))
            };
            let is_it = |id: BodyId| (BodyId::NOUN, id.index()) == (noun, index);
            self.body(view, view.bodies().find(|&(id, body)| is_it(id) || owns(body.colliders()))?.0)
        })
    }

    pub(crate) fn shared_body(&self, view: &View, body: BodyId) -> Option<&Arc<str>> {
        let of_character = || self.get(view.character_of(body)?);
        self.get(body).or_else(of_character).or_else(|| self.get(view.floating_of(body)?))
    }

    pub(crate) fn get<Id: ArenaId>(&self, id: Id) -> Option<&Arc<str>> {
        self.names.get(&any_id(id))
    }

    /// The settings that drove a motor in the last of `steps` steps.
    pub(crate) fn motor(&self, body: BodyId, steps: u64) -> Option<&MotorConfig> {
        self.motors.range((body, 0)..=(body, steps.saturating_sub(1))).next_back().map(|(_, config)| config)
    }

    pub(crate) fn insert(&mut self, id: impl ArenaId, name: &Arc<str>) {
        self.names.insert(any_id(id), Arc::clone(name));
    }

    /// What [`from_notes`](Self::from_notes) reads.
    pub(crate) fn notes(&self) -> impl Iterator<Item = (String, String)> {
        self.names.iter().map(|(&id, name)| (id_key(id), name.to_string()))
    }
}

fn any_id<Id: ArenaId>(id: Id) -> AnyId {
    let (index, generation) = id.parts();
    (Id::NOUN, index, generation)
}

fn id_key((noun, index, generation): AnyId) -> String {
    if generation == 0 { format!("{noun} {index}") } else { format!("{noun} {index}#{generation}") }
}

fn parse_id(key: &str) -> Option<AnyId> {
    let (noun, number) = key.rsplit_once(' ')?;
    let (index, generation) = number.split_once('#').unwrap_or((number, "0"));
    Some((NOUNS.into_iter().find(|&known| known == noun)?, index.parse().ok()?, generation.parse().ok()?))
}

fn parse_motor(key: &str) -> Option<(BodyId, u64)> {
    let (body, steps) = key.strip_prefix("motor on ")?.split_once(" from ")?;
    let (_, index, generation) = parse_id(body)?;
    Some((BodyId::from_parts(index, generation), steps.parse().ok()?))
}

fn exists(view: &View, (noun, index, generation): AnyId) -> bool {
    match noun {
        BodyId::NOUN => view.body(ArenaId::from_parts(index, generation)).is_ok(),
        ColliderId::NOUN => view.collider(ArenaId::from_parts(index, generation)).is_ok(),
        CharacterId::NOUN => view.character(ArenaId::from_parts(index, generation)).is_ok(),
        FloatingId::NOUN => view.floating(ArenaId::from_parts(index, generation)).is_ok(),
        JointId::NOUN => view.joint(ArenaId::from_parts(index, generation)).is_ok(),
        _ => view.constraint(ArenaId::from_parts(index, generation)).is_ok(),
    }
}

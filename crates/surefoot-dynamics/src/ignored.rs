//! Pairs of bodies that pass through each other.

use std::collections::BTreeMap;
use std::sync::Arc;

use surefoot_collision::Colliders;
use surefoot_core::internal::check;
use surefoot_core::{BodyId, Diff, Error, Malformed, Reader, Result, State, Writer, limits};

use crate::Dynamics;

/// Each is sorted.
type Lists = BTreeMap<BodyId, Vec<BodyId>>;

/// It is apart from the bodies, so that a world without any pays nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ignored {
    /// What each body was told to ignore.
    listed: Arc<Lists>,
    /// That, and those that were told to ignore it.
    passed: Arc<Lists>,
}

fn of(lists: &Lists, id: BodyId) -> &[BodyId] {
    lists.get(&id).map_or(&[], Vec::as_slice)
}

fn mark(lists: &mut Arc<Lists>, [id, other]: [BodyId; 2], is_listed: bool) {
    let lists = Arc::make_mut(lists);
    let list = lists.entry(id).or_default();
    match (list.binary_search(&other), is_listed) {
        (Ok(place), false) => _ = list.remove(place),
        (Err(place), true) => list.insert(place, other),
        _ => {}
    }
    if list.is_empty() {
        lists.remove(&id);
    }
}

impl Ignored {
    pub fn set(&mut self, [id, other]: [BodyId; 2], is_listed: bool) {
        mark(&mut self.listed, [id, other], is_listed);
        let passes = is_listed || of(&self.listed, other).binary_search(&id).is_ok();
        mark(&mut self.passed, [id, other], passes);
        mark(&mut self.passed, [other, id], passes);
    }

    pub fn forget(&mut self, id: BodyId) {
        let others = of(&self.passed, id).to_vec();
        for other in others {
            self.set([id, other], false);
            self.set([other, id], false);
        }
    }

    pub fn pairs(&self) -> Vec<[BodyId; 2]> {
        self.listed.iter().flat_map(|(&id, list)| list.iter().map(move |&other| [id, other])).collect()
    }
}

impl State for Ignored {
    fn write(&self, out: &mut Writer) {
        self.pairs().write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let (mut ignored, pairs) = (Self::default(), Vec::<[BodyId; 2]>::read(input)?);
        let is_sound = pairs.is_sorted_by(|a, b| a < b) && pairs.iter().all(|[id, other]| id != other);
        Malformed::unless(is_sound, "the ignored bodies are out of order")?;
        pairs.into_iter().for_each(|pair| ignored.set(pair, true));
        Ok(ignored)
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        self.pairs().diff(&other.pairs(), diff);
    }
}

impl Dynamics {
    /// Lets a body and each of these pass through each other, in place of those that it was given before. It holds
    /// whichever of the two moves, for characters too. Queries and sensors see them all.
    pub fn set_ignored(&mut self, colliders: &Colliders, id: BodyId, others: &[BodyId]) -> Result<()> {
        check::count("ignore", others.len(), limits::MAX_IGNORED)?;
        others.iter().chain([&id]).try_for_each(|&body| self.bodies.get(body).map(drop))?;
        if others.contains(&id) {
            return Err(Error::invalid("ignore", format_args!("names {id}, which cannot ignore itself")));
        }
        let before = self.ignored(id).to_vec();
        before.iter().for_each(|&other| self.ignored.set([id, other], false));
        others.iter().for_each(|&other| self.ignored.set([id, other], true));
        if before != self.ignored(id) {
            self.disturb(colliders, id);
        }
        Ok(())
    }

    /// The bodies that it was told to ignore and that still exist, in the order of their ids.
    pub fn ignored(&self, id: BodyId) -> &[BodyId] {
        of(&self.ignored.listed, id)
    }

    /// Each body that was told to ignore another, with that other.
    #[doc(hidden)]
    pub fn ignored_pairs(&self) -> Vec<[BodyId; 2]> {
        self.ignored.pairs()
    }

    /// Those, and the bodies that were told to ignore it: all that it passes through.
    #[inline]
    pub fn passed_by(&self, id: BodyId) -> &[BodyId] {
        if self.ignored.passed.is_empty() { &[] } else { of(&self.ignored.passed, id) }
    }
}

//! A store of objects that each own a body, and can be found by it.

use surefoot_core::internal::{Arena, ArenaId, PagedMap};
use surefoot_core::{BodyId, Diff, Malformed, Reader, Result, State, Writer};

pub(crate) trait OwnsBody: Clone + State {
    fn body(&self) -> BodyId;
}

pub(crate) struct Owners<I, T: Clone> {
    pub entries: Arena<I, T>,
    /// A cache.
    by_body: PagedMap<u64, I>,
}

impl<I: ArenaId, T: OwnsBody> Owners<I, T> {
    pub fn insert(&mut self, owner: T) -> I {
        self.by_body.insert(owner.body().to_bits(), self.entries.next_id());
        self.entries.insert(owner)
    }

    /// Returns the body that it owned.
    pub fn remove(&mut self, id: I) -> Result<BodyId> {
        let body = self.entries.remove(id)?.body();
        self.by_body.remove(body.to_bits());
        Ok(body)
    }

    #[inline]
    pub fn owner_of(&self, body: BodyId) -> Option<I> {
        self.by_body.get(body.to_bits()).copied()
    }
}

impl<I, T: Clone> Default for Owners<I, T> {
    fn default() -> Self {
        Self { entries: Arena::default(), by_body: PagedMap::default() }
    }
}

impl<I: Clone, T: Clone> Clone for Owners<I, T> {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), by_body: self.by_body.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.entries.clone_from(&source.entries);
        self.by_body.clone_from(&source.by_body);
    }
}

impl<I: ArenaId, T: OwnsBody> State for Owners<I, T> {
    fn write(&self, out: &mut Writer) {
        self.entries.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let mut read = Self { entries: State::read(input)?, by_body: PagedMap::default() };
        for (id, owner) in read.entries.iter() {
            let earlier = read.by_body.insert(owner.body().to_bits(), id);
            Malformed::unless(earlier.is_none(), "two characters share a body")?;
        }
        Ok(read)
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        self.entries.diff(&other.entries, diff);
    }
}

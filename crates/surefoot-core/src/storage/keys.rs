use super::PagedMap;
use crate::id::ArenaId;
use crate::{Error, Result};

/// Finds objects by the keys that their makers chose. A cache: each object holds its own key.
#[derive(Clone, Debug)]
pub struct Keys<I: ArenaId>(PagedMap<u64, I>);

impl<I: ArenaId> Keys<I> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn find(&self, key: u64) -> Option<I> {
        self.0.get(key).copied()
    }

    pub fn check_free(&self, key: Option<u64>) -> Result<()> {
        match key.and_then(|key| Some((key, self.find(key)?))) {
            Some((key, owner)) => {
                Err(Error::invalid("key", format_args!("is {key}, which {owner} has already")))
            }
            None => Ok(()),
        }
    }

    pub fn insert(&mut self, key: Option<u64>, id: I) {
        if let Some(key) = key {
            self.0.insert(key, id);
        }
    }

    pub fn remove(&mut self, key: Option<u64>) {
        if let Some(key) = key {
            self.0.remove(key);
        }
    }

    /// The index of objects read from a file, in which a key may be used twice.
    pub fn rebuild(objects: impl Iterator<Item = (I, Option<u64>)>) -> Result<Self> {
        let mut keys = Self::default();
        for (id, key) in objects {
            keys.check_free(key)?;
            keys.insert(key, id);
        }
        Ok(keys)
    }
}

impl<I: ArenaId> Default for Keys<I> {
    fn default() -> Self {
        Self(PagedMap::default())
    }
}

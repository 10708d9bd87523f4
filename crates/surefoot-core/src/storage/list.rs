use std::fmt;
use std::ops::Deref;
use std::sync::{Mutex, MutexGuard, PoisonError};

use triomphe::Arc;

use crate::{Diff, Malformed, Reader, State, Writer};

/// A list that each step makes anew. Clones share it, and its replacement goes into memory that a dropped clone
/// gave back, so neither a snapshot nor a restore copies it.
pub struct SharedList<T> {
    /// `None` only while it is being dropped.
    items: Option<Arc<Vec<T>>>,
    spares: Arc<Mutex<Vec<Arc<Vec<T>>>>>,
}

impl<T> SharedList<T> {
    /// Takes the contents of `new`, which is left with memory to reuse and contents of no meaning.
    pub fn replace(&mut self, new: &mut Vec<T>) {
        std::mem::swap(self.own(|_, _| ()), new);
    }

    pub fn make_mut(&mut self) -> &mut Vec<T>
    where
        T: Clone,
    {
        self.own(Vec::clone_from)
    }

    fn own(&mut self, fill: impl FnOnce(&mut Vec<T>, &Vec<T>)) -> &mut Vec<T> {
        let shared = self.items.take_if(|items| !items.is_unique());
        if self.items.is_none() {
            let spare = self.spares().pop();
            self.items = Some(spare.unwrap_or_default());
        }
        let items = self.items.as_mut().and_then(Arc::get_mut).expect("it was made unique just before");
        if let Some(shared) = shared {
            fill(items, &shared);
        }
        items
    }

    fn spares(&self) -> MutexGuard<'_, Vec<Arc<Vec<T>>>> {
        // Spares hold no state, so a panic elsewhere cannot have spoilt them.
        self.spares.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Deref for SharedList<T> {
    type Target = Vec<T>;

    #[inline]
    fn deref(&self) -> &Vec<T> {
        self.items.as_deref().expect("it is not being dropped")
    }
}

impl<T> From<Vec<T>> for SharedList<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items: Some(Arc::new(items)), spares: Arc::default() }
    }
}

impl<T> Default for SharedList<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> Clone for SharedList<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), spares: self.spares.clone() }
    }
}

impl<T> Drop for SharedList<T> {
    fn drop(&mut self) {
        if let Some(items) = self.items.take().filter(Arc::is_unique) {
            self.spares().push(items);
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for SharedList<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Vec::fmt(self, f)
    }
}

impl<T: State> State for SharedList<T> {
    fn write(&self, out: &mut Writer) {
        Vec::write(self, out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        Vec::read(input).map(Self::from)
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        Vec::diff(self, other, diff);
    }
}

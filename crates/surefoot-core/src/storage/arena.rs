use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::Pages;
use crate::id::ArenaId;
use crate::internal::CloneFields;
use crate::{Diff, Error, ErrorKind, Malformed, Reader, Result, State, Writer, limits};

#[derive(CloneFields, Debug, State)]
struct Slot<T> {
    value: Option<T>,
    generation: u32,
    next_free: Option<u32>,
}

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self { value: None, generation: 0, next_free: None }
    }
}

/// An object that may share something large, which a spare page must not keep alive.
pub trait Scrub {
    /// Lets go of that. The object is not read again.
    fn scrub(&mut self);
}

/// Objects under generational ids. The free list is state, so the same commands give the same ids.
#[derive(Debug)]
pub struct Arena<I, T: Clone> {
    slots: Pages<Slot<T>>,
    first_free: Option<u32>,
    len: usize,
    id: PhantomData<I>,
}

impl<I: ArenaId, T: Clone> Arena<I, T> {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// One more than the greatest index ever handed out.
    #[inline]
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// Refuses, before anything changes, a command that would add too many objects.
    pub fn check_room(&self, count: usize) -> Result<()> {
        if self.len + count <= limits::MAX_OBJECTS {
            return Ok(());
        }
        Err(Error::limit(I::NOUN, format_args!("count would pass the limit of {}", limits::MAX_OBJECTS)))
    }

    /// The id that the next [`insert`](Self::insert) returns.
    pub fn next_id(&self) -> I {
        match self.first_free {
            Some(index) => I::from_parts(index, self.slots[index as usize].generation),
            None => I::from_parts(self.slots.len() as u32, 0),
        }
    }

    /// The ids that the next inserts return, in turn.
    pub fn next_ids(&self) -> impl Iterator<Item = I> {
        let free = std::iter::successors(self.first_free, |&index| self.slots[index as usize].next_free);
        let free = free.map(|index| I::from_parts(index, self.slots[index as usize].generation));
        free.chain((self.slots.len() as u32..).map(|index| I::from_parts(index, 0)))
    }

    pub fn scrub_spares(&self)
    where
        T: Scrub,
    {
        self.slots.scrub_spares_with(|slot| slot.value.iter_mut().for_each(T::scrub));
    }

    /// What each of two arenas has at every index at which they may differ.
    pub fn unshared<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = [Option<(I, &'a T)>; 2]> {
        self.slots
            .unshared_indices(&other.slots)
            .map(move |index| [self, other].map(|it| it.at(index as u32)))
    }

    pub fn insert(&mut self, value: T) -> I {
        let id = self.next_id();
        if self.first_free.is_none() {
            self.slots.push(Slot::default());
        }
        let slot = &mut self.slots[id.parts().0 as usize];
        self.first_free = slot.next_free.take();
        slot.value = Some(value);
        self.len += 1;
        id
    }

    pub fn remove(&mut self, id: I) -> Result<T> {
        self.get(id)?;
        let index = id.parts().0;
        let slot = &mut self.slots[index as usize];
        slot.generation = slot.generation.wrapping_add(1);
        slot.next_free = self.first_free.replace(index);
        self.len -= 1;
        slot.value.take().ok_or_else(|| stale(id))
    }

    /// The object, or `None` without the cost of wording an error.
    #[inline]
    pub fn find(&self, id: I) -> Option<&T> {
        let (index, generation) = id.parts();
        self.slots.get(index as usize).filter(|slot| slot.generation == generation)?.value.as_ref()
    }

    #[inline]
    pub fn get(&self, id: I) -> Result<&T> {
        self.find(id).ok_or_else(|| stale(id))
    }

    #[inline]
    pub fn get_mut(&mut self, id: I) -> Result<&mut T> {
        self.get(id)?;
        Ok(&mut self[id])
    }

    /// Whichever object has this index now.
    #[inline]
    pub fn at(&self, index: u32) -> Option<(I, &T)> {
        let slot = self.slots.get(index as usize)?;
        Some((I::from_parts(index, slot.generation), slot.value.as_ref()?))
    }

    /// Every object, in the order of the indices.
    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        let slots = self.slots.iter().zip(0..);
        slots.filter_map(|(slot, index)| Some((I::from_parts(index, slot.generation), slot.value.as_ref()?)))
    }

    fn check_free_list(&self) -> Result<(), Malformed> {
        let free = self.slots.len() - self.len;
        let mut next = self.first_free;
        for _ in 0..free {
            let slot =
                next.and_then(|index| self.slots.get(index as usize)).filter(|slot| slot.value.is_none());
            next = slot.ok_or_else(|| Malformed::new("a list of free ids is broken"))?.next_free;
        }
        // A list that ends after as many steps as there are free slots has met each of them once.
        Malformed::unless(next.is_none(), "a list of free ids does not end")?;
        let linked = |slot: &Slot<T>| slot.value.is_some() && slot.next_free.is_some();
        Malformed::unless(!self.slots.iter().any(linked), "an id is both free and in use")
    }
}

#[cold]
fn stale<I: ArenaId>(id: I) -> Error {
    Error::new(
        ErrorKind::Stale,
        I::NOUN,
        format_args!("{} is gone, or is from another timeline", id.parts().0),
    )
}

/// For ids that the engine itself keeps alive. It panics on a free slot, and does not check the generation.
impl<I: ArenaId, T: Clone> Index<I> for Arena<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        self.slots[id.parts().0 as usize].value.as_ref().expect("the id is alive")
    }
}

impl<I: ArenaId, T: Clone> IndexMut<I> for Arena<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        self.slots[id.parts().0 as usize].value.as_mut().expect("the id is alive")
    }
}

impl<I, T: Clone> Default for Arena<I, T> {
    fn default() -> Self {
        Self { slots: Pages::default(), first_free: None, len: 0, id: PhantomData }
    }
}

impl<I, T: Clone> Clone for Arena<I, T> {
    fn clone(&self) -> Self {
        Self { slots: self.slots.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.slots.clone_from(&source.slots);
        (self.first_free, self.len) = (source.first_free, source.len);
    }
}

impl<I: ArenaId, T: Clone + State> State for Arena<I, T> {
    fn write(&self, out: &mut Writer) {
        self.slots.write(out);
        self.first_free.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let slots = Pages::<Slot<T>>::read(input)?;
        let len = slots.iter().filter(|slot| slot.value.is_some()).count();
        let arena = Self { slots, first_free: State::read(input)?, len, id: PhantomData };
        arena.check_room(0)?;
        arena.check_free_list()?;
        Ok(arena)
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        let never_used = Slot::default();
        for index in self.slots.unshared_indices(&other.slots) {
            let [first, second] = [self, other].map(|arena| arena.slots.get(index).unwrap_or(&never_used));
            let noun = I::NOUN;
            diff.object(format_args!("{noun} {index}"), &first.value, &second.value);
            diff.object(
                format_args!("the generation of {noun} {index}"),
                &first.generation,
                &second.generation,
            );
            diff.object(
                format_args!("the free id after {noun} {index}"),
                &first.next_free,
                &second.next_free,
            );
        }
        diff.object(format_args!("the next free {} id", I::NOUN), &self.first_free, &other.first_free);
    }
}

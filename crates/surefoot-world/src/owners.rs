//! Who owns each body, and what that keeps the host from doing to it.

use surefoot_core::internal::Pages;
use surefoot_core::{BodyId, CharacterId, ColliderId, Error, FloatingId, Malformed, Result};

use crate::View;

/// The object that a body is part of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BodyOwner {
    /// It is the host's own.
    #[default]
    None,
    Character(CharacterId),
    Floating(FloatingId),
}

/// A value for each body, the default for most. It is copied on write, as state is.
#[derive(Debug, Default)]
pub(crate) struct BodyTable<T: Copy + Default>(Pages<Option<(BodyId, T)>>);

impl<T: Copy + Default> BodyTable<T> {
    #[inline]
    pub fn get(&self, body: BodyId) -> T {
        match self.0.get(body.index() as usize) {
            Some(&Some((id, value))) if id == body => value,
            _ => T::default(),
        }
    }

    pub fn update(&mut self, body: BodyId, change: impl FnOnce(&mut T)) {
        let (index, mut value) = (body.index() as usize, self.get(body));
        change(&mut value);
        while self.0.len() <= index {
            self.0.push(None);
        }
        self.0[index] = Some((body, value));
    }
}

impl<T: Copy + Default> Clone for BodyTable<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

pub(crate) type Owners = BodyTable<BodyOwner>;

impl View {
    pub(crate) fn set_owner(&mut self, body: BodyId, owner: BodyOwner) {
        self.owners.update(body, |old| *old = owner);
    }

    /// Notes the owner of a body that was read from a file.
    pub(crate) fn restore_owner(&mut self, body: BodyId, owner: BodyOwner) -> Result<(), Malformed> {
        Malformed::unless(self.owners.get(body) == BodyOwner::None, "two characters share a body")?;
        self.set_owner(body, owner);
        Ok(())
    }

    /// Refuses to destroy a body that has an owner, or to change what the owner's settings decide.
    pub(crate) fn check_unowned(&self, body: BodyId) -> Result<()> {
        let refuse = |relation: std::fmt::Arguments<'_>| {
            let problem = format_args!("{} {relation}, whose own commands change it", body.index());
            Err(Error::invalid("body", problem))
        };
        match self.owners.get(body) {
            BodyOwner::None => Ok(()),
            BodyOwner::Character(id) => refuse(format_args!("belongs to {id}")),
            BodyOwner::Floating(id) => refuse(format_args!("is the torso of {id}")),
        }
    }

    /// Refuses to move, push or add to a kinematic character's body. A torso takes all that like any other body.
    pub(crate) fn check_editable(&self, body: BodyId) -> Result<()> {
        if self.character_of(body).is_some() { self.check_unowned(body) } else { Ok(()) }
    }

    /// A collider that the host added to a torso stays the host's own.
    pub(crate) fn check_unowned_collider(&self, body: BodyId, collider: ColliderId) -> Result<()> {
        match self.owners.get(body) {
            BodyOwner::Floating(id) if !self.floatings[id].colliders().contains(&collider) => Ok(()),
            _ => self.check_unowned(body),
        }
    }
}

//! Floating characters in a world: their store, their commands, and what can be read of them.

use surefoot_character3d::{Floating, FloatingChange, FloatingDef, FloatingInput, FloatingSettings};
use surefoot_core::{BodyId, ColliderId, Error, FloatingId, Malformed, Result};
use surefoot_dynamics::{Body, BodyChange, BodyType};
use surefoot_math::Vec3;

use crate::characters::GroundChange;
use crate::owners::{Owners, OwnsBody};
use crate::{Command, View, World};

pub(crate) type Floatings = Owners<FloatingId, Floating>;

impl OwnsBody for Floating {
    fn body(&self) -> BodyId {
        Self::body(self)
    }
}

impl World {
    /// Adds a floating character. Its torso is a dynamic body, which takes forces, impulses and joints like any other.
    pub fn create_floating(&mut self, def: FloatingDef) -> Result<FloatingId> {
        let result = self.view.insert_floating(def);
        self.conclude(result, || Command::CreateFloating { def })
    }

    /// Removes a floating character with its torso.
    pub fn destroy_floating(&mut self, floating: FloatingId) -> Result<()> {
        let result = self.view.remove_floating(floating);
        self.conclude(result, || Command::DestroyFloating { floating })
    }

    /// Makes any one change to a floating character. The commonest have methods of their own.
    pub fn change_floating(&mut self, floating: FloatingId, change: FloatingChange) -> Result<()> {
        let result = self.view.edit_floating(floating, change);
        self.conclude(result, || Command::ChangeFloating { floating, change })
    }

    /// Sets a floating character's wanted velocity, facing and jump button. They hold until they are set again.
    pub fn set_floating_input(&mut self, floating: FloatingId, input: FloatingInput) -> Result<()> {
        self.change_floating(floating, FloatingChange::Input(input))
    }

    /// Gives a floating character another build or strength.
    pub fn set_floating_settings(&mut self, floating: FloatingId, settings: FloatingSettings) -> Result<()> {
        self.change_floating(floating, FloatingChange::Settings(settings))
    }

    /// Puts a floating character somewhere else at once. It keeps its velocity, and forgets its ground and its jump.
    pub fn teleport_floating(&mut self, floating: FloatingId, position: impl Into<Vec3>) -> Result<()> {
        self.change_floating(floating, FloatingChange::Teleport(position.into()))
    }
}

impl View {
    /// A floating character, unless its id is stale.
    pub fn floating(&self, id: FloatingId) -> Result<&Floating> {
        self.floatings.entries.get(id)
    }

    /// A floating character's torso, which has its position and its velocity.
    pub fn floating_torso(&self, id: FloatingId) -> Result<&Body> {
        self.body(self.floating(id)?.body())
    }

    /// Every floating character, in the order of the ids' indices.
    pub fn floatings(&self) -> impl Iterator<Item = (FloatingId, &Floating)> {
        self.floatings.entries.iter()
    }

    /// The floating character that has a key.
    pub fn find_floating(&self, key: u64) -> Option<FloatingId> {
        self.floating_of(self.find_body(key)?)
    }

    /// The floating character whose torso a body is, if any.
    pub fn floating_of(&self, body: BodyId) -> Option<FloatingId> {
        self.floatings.owner_of(body)
    }

    fn insert_floating(&mut self, def: FloatingDef) -> Result<FloatingId> {
        self.floatings.entries.check_room(1)?;
        let floating = Floating::new(&mut self.dynamics, &mut self.colliders, def)?;
        self.note_for_sensors(floating.body());
        Ok(self.floatings.insert(floating))
    }

    fn remove_floating(&mut self, id: FloatingId) -> Result<()> {
        let torso = self.floatings.remove(id)?;
        self.edit_body(torso, GroundChange::Gone(None), |view| {
            view.dynamics.destroy_body(&mut view.colliders, torso)
        })
    }

    fn edit_floating(&mut self, id: FloatingId, change: FloatingChange) -> Result<()> {
        let torso = self.floating(id)?.body();
        let apply = |view: &mut Self| {
            view.floatings.entries[id].change(&mut view.dynamics, &mut view.colliders, change)
        };
        match change {
            FloatingChange::Input(_) | FloatingChange::Launch(_) => apply(self),
            FloatingChange::Enabled(false) => self.edit_body(torso, GroundChange::Gone(None), apply),
            _ => self.edit_body(torso, GroundChange::Altered(None), apply),
        }
    }

    /// Refuses to destroy a torso, or to change what its character's settings decide.
    pub(crate) fn check_not_torso(&self, body: BodyId) -> Result<()> {
        let Some(id) = self.floating_of(body) else { return Ok(()) };
        Err(Error::invalid(
            "body",
            format_args!("{} is the torso of {id}, whose own commands change it", body.index()),
        ))
    }

    /// A collider that the host added to a torso stays the host's own.
    pub(crate) fn check_not_torso_sphere(&self, body: BodyId, collider: ColliderId) -> Result<()> {
        let is_sphere = |id| self.floatings.entries[id].colliders().contains(&collider);
        if self.floating_of(body).is_some_and(is_sphere) { self.check_not_torso(body) } else { Ok(()) }
    }

    /// Wraps a change to any body in what it means for a torso.
    pub(crate) fn minding_torso(
        &mut self,
        body: BodyId,
        change: BodyChange,
        apply: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if matches!(change, BodyChange::Type(_) | BodyChange::Mass(_) | BodyChange::UserData(_)) {
            self.check_not_torso(body)?;
        }
        apply(self)?;
        if let (BodyChange::Teleport(_), Some(id)) = (change, self.floating_of(body)) {
            self.floatings.entries[id].forget();
        }
        Ok(())
    }

    pub(crate) fn tell_floating_riders(&mut self, body: BodyId, change: GroundChange) {
        let (GroundChange::Gone(collider) | GroundChange::Altered(collider)) = change else { return };
        for index in 0..self.floatings.entries.slot_count() as u32 {
            let Some((id, floating)) = self.floatings.entries.at(index) else { continue };
            let ground = floating.ground().filter(|ground| ground.body() == body);
            if ground.is_some_and(|ground| collider.is_none_or(|collider| ground.collider() == collider)) {
                match change {
                    GroundChange::Gone(_) => self.floatings.entries[id].lose_ground(),
                    _ => self.floatings.entries[id].recheck_ground(&self.dynamics, &self.colliders),
                }
            }
        }
    }

    /// Adds the rows of every floating character for the step that follows.
    pub(crate) fn prepare_floatings(&mut self, dt: f64) {
        for index in 0..self.floatings.entries.slot_count() as u32 {
            if let Some((id, _)) = self.floatings.entries.at(index) {
                // Only a full table of rows refuses this, and then the character coasts for a step.
                let _ = self.floatings.entries[id].prepare_step(&mut self.dynamics, &self.colliders, dt);
            }
        }
    }

    pub(crate) fn validate_floatings(&self) -> Result<(), Malformed> {
        self.floatings().try_for_each(|(id, floating)| {
            floating.validate(&self.dynamics, &self.colliders)?;
            Malformed::unless(
                self.floating_torso(id)?.body_type() == BodyType::Dynamic,
                "a torso is not dynamic",
            )
        })
    }
}

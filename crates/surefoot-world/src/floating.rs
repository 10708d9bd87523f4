//! Floating characters in a world: their store, their commands, and what can be read of them.

use surefoot_character3d::{Floating, FloatingChange, FloatingDef, FloatingInput, FloatingSettings};
use surefoot_collision::internal::MoverWorkspace;
use surefoot_core::internal::Arena;
use surefoot_core::{BodyId, FloatingId, Malformed, Result};
use surefoot_dynamics::{Body, BodyChange, BodyType};
use surefoot_math::Vec3;

use crate::owners::BodyOwner;
use crate::riders::GroundChange;
use crate::{Command, View, World};

pub(crate) type Floatings = Arena<FloatingId, Floating>;

impl World {
    /// Adds a floating character. Its torso is a dynamic body, which takes forces, impulses and joints like any other.
    pub fn create_floating(&mut self, def: FloatingDef) -> Result<FloatingId> {
        let result = self.edit(|view| view.insert_floating(def));
        self.conclude(result, || Command::CreateFloating { def })
    }

    /// Removes a floating character with its torso.
    pub fn destroy_floating(&mut self, floating: FloatingId) -> Result<()> {
        let result = self.edit(|view| view.remove_floating(floating));
        self.conclude(result, || Command::DestroyFloating { floating })
    }

    /// Makes any one change to a floating character. The commonest have methods of their own.
    pub fn change_floating(&mut self, floating: FloatingId, change: FloatingChange) -> Result<()> {
        let result = self.edit(|view| view.edit_floating(floating, change));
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

    /// Puts a floating character somewhere else at once. It keeps its velocity relative to its last ground, and
    /// forgets that ground and its jump.
    pub fn teleport_floating(&mut self, floating: FloatingId, position: impl Into<Vec3>) -> Result<()> {
        self.change_floating(floating, FloatingChange::Teleport(position.into()))
    }
}

impl View {
    /// A floating character, unless its id is stale.
    pub fn floating(&self, id: FloatingId) -> Result<&Floating> {
        self.floatings.get(id)
    }

    /// A floating character's torso, which has its position and its velocity.
    pub fn floating_torso(&self, id: FloatingId) -> Result<&Body> {
        self.body(self.floating(id)?.body())
    }

    /// Every floating character, in the order of the ids' indices.
    pub fn floatings(&self) -> impl Iterator<Item = (FloatingId, &Floating)> {
        self.floatings.iter()
    }

    /// The floating character that has a key.
    pub fn find_floating(&self, key: u64) -> Option<FloatingId> {
        self.floating_of(self.find_body(key)?)
    }

    /// The floating character whose torso a body is, if any.
    pub fn floating_of(&self, body: BodyId) -> Option<FloatingId> {
        if let BodyOwner::Floating(id) = self.owners.get(body) { Some(id) } else { None }
    }

    fn insert_floating(&mut self, def: FloatingDef) -> Result<FloatingId> {
        self.floatings.check_room(1)?;
        let floating = Floating::new(&mut self.dynamics, &mut self.colliders, def)?;
        self.note_for_sensors(floating.body());
        self.set_owner(floating.body(), BodyOwner::Floating(self.floatings.next_id()));
        Ok(self.floatings.insert(floating))
    }

    fn remove_floating(&mut self, id: FloatingId) -> Result<()> {
        let torso = self.floatings.remove(id)?.body();
        self.set_owner(torso, BodyOwner::None);
        self.note_ground(torso, None);
        self.drop_hit_boxes(torso);
        self.edit_body(torso, GroundChange::Gone(None), |view| {
            view.dynamics.destroy_body(&mut view.colliders, torso)
        })
    }

    pub(crate) fn edit_floating(&mut self, id: FloatingId, change: FloatingChange) -> Result<()> {
        let torso = self.floating(id)?.body();
        let apply = |view: &mut Self| {
            view.floatings[id].change(&mut view.dynamics, &mut view.colliders, change)?;
            view.note_floating_ground(id);
            Ok(())
        };
        match change {
            FloatingChange::Input(_) | FloatingChange::Launch(_) => apply(self),
            FloatingChange::Enabled(false) => self.edit_body(torso, GroundChange::Gone(None), apply),
            _ => self.edit_body(torso, GroundChange::Altered(None), apply),
        }
    }

    pub(crate) fn note_floating_ground(&mut self, id: FloatingId) {
        let floating = &self.floatings[id];
        self.note_ground(floating.body(), floating.ground().map(|ground| ground.body()));
    }

    pub(crate) fn reset_teleported_torso(&mut self, body: BodyId) {
        if let Some(id) = self.floating_of(body) {
            self.floatings[id].forget();
            self.note_floating_ground(id);
        }
    }

    pub(crate) fn tell_floating(&mut self, id: FloatingId, change: GroundChange) {
        if self.floatings[id].ground().is_some_and(|ground| change.affects(ground.collider())) {
            match change {
                GroundChange::Gone(_) => self.floatings[id].lose_ground(),
                _ => self.floatings[id].recheck_ground(&self.dynamics, &self.colliders),
            }
            self.note_floating_ground(id);
        }
    }

    /// Adds the rows of every floating character for the step that follows.
    pub(crate) fn prepare_floatings(&mut self, workspace: &mut MoverWorkspace, dt: f64) {
        for index in 0..self.floatings.slot_count() as u32 {
            if let Some((id, floating)) = self.floatings.at(index) {
                let (torso, FloatingSettings { radius, torso_spacing, .. }) =
                    (floating.body(), *floating.settings());
                if let Some(pose) = self.arrival_pose(workspace, torso, (0.5 * torso_spacing, radius)) {
                    // A way out that leads past the edge of the world is refused, and not taken.
                    let _ = self.dynamics.change_body(&mut self.colliders, torso, BodyChange::Teleport(pose));
                }
                // Only a full table of rows refuses this, and then the character coasts for a step.
                let _ = self.floatings[id].prepare_step(&mut self.dynamics, &self.colliders, dt);
                self.note_floating_ground(id);
            }
        }
    }

    pub(crate) fn load_floatings(&mut self) -> Result<(), Malformed> {
        self.floatings.clone().iter().try_for_each(|(id, _)| self.load_floating(id))
    }

    pub(crate) fn load_floating(&mut self, id: FloatingId) -> Result<(), Malformed> {
        self.floatings[id].validate(&self.dynamics, &self.colliders)?;
        let is_dynamic = self.floating_torso(id)?.body_type() == BodyType::Dynamic;
        Malformed::unless(is_dynamic, "a torso is not dynamic")?;
        self.restore_owner(self.floatings[id].body(), BodyOwner::Floating(id))?;
        self.note_floating_ground(id);
        Ok(())
    }
}

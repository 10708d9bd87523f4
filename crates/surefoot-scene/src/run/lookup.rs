//! From names to ids and back, and live input.

use surefoot_core::internal::check;
use surefoot_core::{BodyId, ColliderId, ConstraintId, Error, JointId, Result, limits};
use surefoot_kinematic::MovementMode;
use surefoot_math::Vec3;

use super::host::Binding;
use super::{Input, Runner};
use crate::script::ObjectIndex;
use crate::trace::CharacterView;
use crate::{CharacterKind, Names};

/// A character of any kind, as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Actor<'a> {
    /// Its name in the scene.
    pub name: &'a str,
    /// How it is moved.
    pub kind: CharacterKind,
    /// Its body, from which the world's `character_of` and `floating_of` lead to the character.
    pub body: BodyId,
    /// The centre of its capsule, its sphere or its torso.
    pub position: Vec3,
    /// Whether it stands on something.
    pub grounded: bool,
    /// What it is doing.
    pub mode: MovementMode,
    /// What drives it: the live input if there is one, or else the script's.
    pub input: Input,
}

impl Runner {
    /// The characters that exist now, in file order.
    pub fn characters(&self) -> impl Iterator<Item = Actor<'_>> {
        (0..self.host.drivers.len()).filter_map(|number| self.actor(number))
    }

    /// The character of this name, if it exists now.
    pub fn character(&self, name: &str) -> Option<Actor<'_>> {
        self.actor(self.character_number(name)?)
    }

    /// The body of this name, or the body of the character of this name, if it exists now.
    pub fn body(&self, name: &str) -> Option<BodyId> {
        self.named(name)?.body()
    }

    /// The collider of this name, if it exists now.
    pub fn collider(&self, name: &str) -> Option<ColliderId> {
        if let Binding::Collider(id) = self.named(name)? { Some(id) } else { None }
    }

    /// The joint of this name, if it exists now.
    pub fn joint(&self, name: &str) -> Option<JointId> {
        if let Binding::Joint(id) = self.named(name)? { Some(id) } else { None }
    }

    /// The lasting constraint of this name, if it exists now.
    pub fn constraint(&self, name: &str) -> Option<ConstraintId> {
        if let Binding::Constraint(id) = self.named(name)? { Some(id) } else { None }
    }

    /// The names of the objects that have appeared so far, by their ids. It is built for each call.
    pub fn names(&self) -> Names {
        let mut names = Names::default();
        self.scene.script.by_name.values().for_each(|&index| self.add_name(index, &mut names));
        names
    }

    /// Drives a character by `input` in place of the script's `walk`, `jump`, `crouch` and `facing`, until `None` hands it
    /// back. The script's other actions still apply. Live input is saved and restored with the rest.
    ///
    /// A plain kinematic character has no jump of its own, and gets the speed of a default `Walker`'s.
    pub fn set_input(&mut self, name: &str, input: Option<Input>) -> Result<()> {
        let unknown = || Error::invalid("name", format_args!("is {name:?}, which no character has"));
        let number = self.character_number(name).ok_or_else(unknown)?;
        if let Some(Input { walk, facing, .. }) = input {
            check::vector("walk", walk, limits::MAX_SPEED)?;
            check::finite("facing", facing)?;
        }
        self.host.drivers[number].live_input = input;
        Ok(())
    }

    fn named(&self, name: &str) -> Option<Binding> {
        self.alive(*self.scene.script.by_name.get(name)?).ok()
    }

    fn character_number(&self, name: &str) -> Option<usize> {
        self.scene.script.characters.binary_search(self.scene.script.by_name.get(name)?).ok()
    }

    fn actor(&self, number: usize) -> Option<Actor<'_>> {
        let index = self.scene.script.characters[number];
        let (object, body) = (&self.scene.script.objects[index], self.host.bindings[index].body()?);
        let character = CharacterView::of(&self.world, body, None)?;
        Some(Actor {
            name: object.name.as_deref()?,
            kind: object.plan.character_kind()?,
            body,
            position: character.position,
            grounded: character.ground.is_some(),
            mode: self.world.character_status(body).map_or(MovementMode::Air, |status| status.mode),
            input: self.host.drivers[number].input(),
        })
    }

    fn add_name(&self, index: ObjectIndex, names: &mut Names) {
        let Some(name) = &self.scene.script.objects[index].name else { return };
        self.host.bindings[index].name(name, names);
    }
}

//! Keeps a kinematic character and its controller in line with their components.

use surefoot::{
    Abilities, BodyId, CharacterDef, CharacterId, CharacterSettings, CharacterShape, ContactSettings,
    Controller, ErrorKind, Result, State, Vec3, WalkerSettings, World,
};

use super::bodies::{Outcome, Tuning};
use super::{BodySpec, Kind};
use crate::Physics;

#[derive(Clone, Copy, Debug, PartialEq, State)]
pub(crate) struct CharacterSpec {
    pub half_height: f64,
    pub radius: f64,
    pub settings: CharacterSettings,
    pub shape: CharacterShape,
    pub contact: ContactSettings,
    pub walker: Option<WalkerSettings>,
    pub abilities: Abilities,
}

impl CharacterSpec {
    /// Creates a bare capsule, and is left as the description of that.
    pub(super) fn create(&mut self, world: &mut World, key: u64, position: Vec3) -> Result<BodyId> {
        (self.shape, self.contact, self.walker, self.abilities) = Default::default();
        let def = CharacterDef::default().with_half_height(self.half_height).with_radius(self.radius);
        let character =
            world.create_character(def.with_settings(self.settings).at(position).with_key(key))?;
        world.character_body(character)
    }
}

impl Physics {
    pub(super) fn update_character(
        &mut self,
        id: CharacterId,
        seen: &mut BodySpec,
        wanted: &BodySpec,
        outcome: &mut Outcome,
    ) {
        let (Kind::Character(own), Kind::Character(new), world) =
            (&mut seen.kind, wanted.kind, &mut self.world)
        else {
            return;
        };
        outcome
            .follow(&mut own.settings, new.settings, |settings| world.set_character_settings(id, settings));
        outcome.follow(&mut own.shape, new.shape, |shape| world.set_character_shape(id, shape));
        outcome.follow(&mut own.contact, new.contact, |contact| world.set_contact_settings(id, contact));

        let owns_one = own.walker.is_some();
        outcome.follow(&mut { owns_one }, new.walker.is_some(), |is_wanted| match is_wanted {
            true => world.set_controller(id, Controller::default()),
            false => world.remove_controller(id),
        });
        let Some(settings) = new.walker else {
            (own.walker, own.abilities) = Default::default();
            (seen.tuning, seen.velocities) = (Tuning::PLAIN, [None; 2]);
            return;
        };
        outcome.follow(own.walker.get_or_insert_default(), settings, |settings| {
            world.edit_controller(id, |it| it.walker_mut().set_settings(settings))
        });
        outcome.follow(&mut own.abilities, new.abilities, |abilities| {
            world.edit_controller(id, |it| it.set_abilities(abilities))
        });
        outcome.follow(&mut seen.tuning, wanted.tuning, |tuning| {
            world.edit_controller(id, |it| it.walker_mut().set_gravity_scale(tuning.gravity_scale))
        });
        outcome.follow(&mut seen.velocities[0], wanted.velocities[0], |velocity| {
            velocity.map_or(Ok(()), |velocity| world.edit_controller(id, |it| it.set_velocity(velocity)))
        });
    }

    /// It comes after any teleport, which would otherwise undo the shift that keeps the feet in place.
    pub(super) fn update_stance(
        &mut self,
        id: CharacterId,
        seen: &mut Kind,
        wanted: Kind,
        outcome: &mut Outcome,
    ) {
        let (Kind::Character(own), Kind::Character(CharacterSpec { half_height, radius, .. })) =
            (seen, wanted)
        else {
            return;
        };
        if (own.half_height, own.radius) != (half_height, radius) {
            match self.world.set_stance(id, half_height, radius) {
                Ok(()) => (own.half_height, own.radius) = (half_height, radius),
                Err(error) if error.kind() == ErrorKind::State => outcome.waiting = true,
                Err(error) => outcome.errors.push(error),
            }
        }
    }
}

//! Kinematic characters in a world: their store, and what can be read of them.

mod batch;
mod carry;
mod commands;
mod contact;
mod pilot;
mod prediction;
mod trail;
mod travel;

pub(crate) use carry::Rider;
pub(crate) use contact::{Burdens, ContactWorkspace};
pub(crate) use pilot::{PilotWorkspace, Pilots, Rank, rank};
use surefoot_core::internal::{Arena, CloneFields};
use surefoot_core::{BodyId, CharacterId, Diff, Malformed, Reader, Result, State, Writer};
use surefoot_kinematic::{Bodies, Character};
use surefoot_math::{Pose, Vec3};
use trail::Trail;
pub(crate) use travel::{Progress, Traveller};

use crate::View;
use crate::owners::BodyOwner;

#[derive(CloneFields, Debug)]
pub(crate) struct Entry {
    pub character: Character,
    pub enabled: bool,
    /// How far the ground turned about `up` in the last step.
    pub ground_turn: f64,
    trail: Trail,
}

impl Entry {
    #[inline]
    pub fn body(&self) -> BodyId {
        self.character.body().expect("a character in a world has a body")
    }

    /// How far it has been moved in this tick, or else in the last.
    pub fn stride(&self, now: u64) -> Vec3 {
        self.trail.stride(now)
    }

    /// Its body keeps time with the world, so that it meets a train's cargo and riders where they are.
    #[inline]
    fn body_pose(&self, now: u64) -> Pose {
        let Pose { position, rotation, .. } = self.character.pose();
        Pose::new(position - self.trail.lead(now), rotation)
    }
}

/// By hand, so that a diff says `position` and not `character.position`.
impl State for Entry {
    fn write(&self, out: &mut Writer) {
        self.character.write(out);
        (self.enabled, self.ground_turn).write(out);
        self.trail.write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let (character, (enabled, ground_turn)): (Character, _) = State::read(input)?;
        Malformed::unless(character.body().is_some(), "a character has no body")?;
        let trail = if input.version() >= 2 { State::read(input)? } else { Trail::default() };
        Ok(Self { character, enabled, ground_turn, trail })
    }

    fn diff(&self, other: &Self, diff: &mut Diff) {
        self.character.diff(&other.character, diff);
        diff.field("enabled", &self.enabled, &other.enabled);
        diff.field("ground_turn", &self.ground_turn, &other.ground_turn);
        diff.field("trail", &self.trail, &other.trail);
    }
}

pub(crate) type Characters = Arena<CharacterId, Entry>;

/// Tells the kinematic layer about the dynamics layer, which it may not name.
pub(crate) struct SolverBodies<'a>(pub &'a View);

impl Bodies for SolverBodies<'_> {
    fn velocity_at(&self, body: BodyId, point: Vec3) -> Vec3 {
        self.0.dynamics.try_body(body).map_or(Vec3::ZERO, |body| body.velocity_at(point))
    }

    fn mass_and_center(&self, body: BodyId) -> Option<(f64, Vec3)> {
        self.0.dynamics.try_body(body).map(|body| (body.mass(), body.center_of_mass()))
    }

    fn inverse_mass_at(&self, body: BodyId, point: Vec3, direction: Vec3) -> f64 {
        self.0.dynamics.try_body(body).map_or(0.0, |body| body.inverse_mass_at(point, direction))
    }

    fn last_dt(&self) -> f64 {
        self.0.dynamics.last_dt()
    }

    fn pose_before_step(&self, body: BodyId) -> Option<Pose> {
        self.0.machines.pose_before_step(body)
    }

    fn longest_travel(&self) -> f64 {
        self.0.machines.longest_travel()
    }

    fn passed_by(&self, body: BodyId) -> &[BodyId] {
        self.0.dynamics.passed_by(body)
    }

    fn key(&self, body: BodyId) -> Option<u64> {
        self.0.dynamics.try_body(body)?.key()
    }
}

impl View {
    /// A kinematic character, unless its id is stale.
    #[inline]
    pub fn character(&self, id: CharacterId) -> Result<&Character> {
        self.characters.get(id).map(|entry| &entry.character)
    }

    /// Every kinematic character, in the order of the ids' indices.
    pub fn characters(&self) -> impl Iterator<Item = (CharacterId, &Character)> {
        self.characters.iter().map(|(id, entry)| (id, &entry.character))
    }

    /// The kinematic character that has a key.
    pub fn find_character(&self, key: u64) -> Option<CharacterId> {
        self.character_of(self.find_body(key)?)
    }

    /// The body that holds a character's capsule, which hits name and filters can leave out.
    pub fn character_body(&self, id: CharacterId) -> Result<BodyId> {
        self.characters.get(id).map(Entry::body)
    }

    /// The kinematic character to which a body belongs, if any.
    #[inline]
    pub fn character_of(&self, body: BodyId) -> Option<CharacterId> {
        if let BodyOwner::Character(id) = self.owners.get(body) { Some(id) } else { None }
    }

    /// Whether a character can move and is seen.
    pub fn is_character_enabled(&self, id: CharacterId) -> Result<bool> {
        self.characters.get(id).map(|entry| entry.enabled)
    }

    /// How far a character's ground turned about its `up` in the last step, in radians. Add it to the
    /// character's facing, and it turns with a carousel.
    pub fn ground_turn(&self, id: CharacterId) -> Result<f64> {
        self.characters.get(id).map(|entry| entry.ground_turn)
    }

    pub(crate) fn load_characters(&mut self) -> Result<(), Malformed> {
        self.characters.clone().iter().try_for_each(|(id, _)| self.load_character(id))?;
        let bodies = self.bodies().filter(|(_, body)| body.is_character()).count();
        Malformed::unless(bodies == self.characters.len(), "a character's body has no character")
    }

    fn load_character(&mut self, id: CharacterId) -> Result<(), Malformed> {
        let entry = &self.characters[id];
        let (body, character) = (self.body(entry.body())?, &entry.character);
        let has_shape = match *body.colliders() {
            [own] => self.collider(own)?.shape() == &character.collider_def()?.shape,
            _ => false,
        };
        let fits = body.is_character()
            && body.is_enabled() == entry.enabled
            && body.position() == entry.body_pose(self.tick()).position;
        entry.trail.validate()?;
        Malformed::unless(fits && has_shape, "a character and its body disagree")?;
        let (body, ground) = (entry.body(), character.ground().map(|ground| ground.body));
        self.restore_owner(body, BodyOwner::Character(id))?;
        self.note_ground(body, ground);
        Ok(())
    }
}

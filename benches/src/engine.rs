use surefoot::Pose;

use crate::{Description, Ray};

/// A physics engine, as far as the benchmarks use one.
///
/// Characters are numbered as in the description. No scene gives an engine cause to refuse a call, so an
/// engine that does refuse one should panic.
pub trait Engine {
    /// The engine's name in reports.
    const NAME: &'static str;

    /// Whether its rays hit a triangle from behind.
    const SEES_BACK_FACES: bool = true;

    /// Whether it has a character controller. One without is given no scene with characters.
    const HAS_CHARACTERS: bool = true;

    /// A saved state.
    type Snapshot;

    /// Builds the scene with the [`settings`](crate::settings). A step follows before the first move.
    fn build(description: &Description) -> Self;

    /// The centre of a character's capsule.
    fn position(&self, character: usize) -> [f64; 3];

    /// Moves a character, and pushes what it meets if the scene says so.
    fn move_character(&mut self, character: usize, displacement: [f64; 3]) -> Moved;

    /// Advances the world by one tick.
    fn step(&mut self);

    /// Saves all that a later tick depends on.
    fn save(&mut self) -> Self::Snapshot;

    /// Goes back to a saved state. It is given away, so that an engine that clones need do so only once.
    fn restore(&mut self, snapshot: Self::Snapshot);

    /// Where the [dynamic bodies](Description::dynamic_bodies) are.
    fn body_poses(&self) -> Vec<Pose>;

    /// The distance to the first thing that a ray meets. The engine also works out the normal there.
    fn cast_ray(&self, ray: &Ray) -> Option<f64>;
}

/// What the host needs to know of a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moved {
    /// The character ended on the ground.
    pub grounded: bool,
    /// The character met a ceiling.
    pub ceiling: bool,
}

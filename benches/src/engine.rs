use crate::Description;

/// A physics engine, as far as the benchmarks use one.
///
/// Characters are numbered as in the description. No scene gives an engine cause to refuse a call, so an
/// engine that does refuse one should panic.
pub trait Engine {
    /// The engine's name in reports.
    const NAME: &'static str;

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

    /// The centres of the dynamic boxes, in the order of the description.
    fn body_positions(&self) -> Vec<[f64; 3]>;
}

/// What the host needs to know of a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moved {
    /// The character ended on the ground.
    pub grounded: bool,
    /// The character met a ceiling.
    pub ceiling: bool,
}

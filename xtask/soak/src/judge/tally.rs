//! How much has been judged, which shows what the trials have reached.

use std::fmt::{self, Display};

use surefoot::scene::CharacterKind;
use surefoot::{CharacterShape, MovementMode};

use super::sighting::Sighting;

#[derive(Default)]
pub struct Tally {
    pub kinds: Counts<(CharacterKind, CharacterShape)>,
    pub modes: Counts<MovementMode>,
    /// The moves that were made near something that is not static.
    pub in_company: u64,
    pub ticks_of_bodies: u64,
    pub ticks_after_restores: u64,
    pub moves_on_trains: u64,
}

pub struct Counts<T>(pub Vec<(T, u64)>);

impl<T> Default for Counts<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> Counts<T> {
    fn add(&mut self, item: T) {
        match self.0.iter_mut().find(|(known, _)| *known == item) {
            Some((_, count)) => *count += 1,
            None => self.0.push((item, 1)),
        }
    }

    fn list(&self, name: impl Fn(&T) -> String) -> String {
        let mut items = Vec::from_iter(self.0.iter().map(|(item, count)| format!("{} {count}", name(item))));
        items.sort();
        items.join(", ").to_lowercase()
    }
}

impl Tally {
    /// The moves of characters.
    pub fn total(&self) -> u64 {
        self.modes.0.iter().map(|(_, count)| count).sum()
    }

    pub(super) fn count(&mut self, seen: &Sighting) {
        let Some((kind, figure)) = seen.kind.zip(seen.figure) else { return self.ticks_of_bodies += 1 };
        self.kinds.add((kind, figure.shape));
        self.modes.add(seen.mode);
        self.in_company += u64::from(seen.company.is_some());
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kinds, modes, in_company, ticks_of_bodies, ticks_after_restores, moves_on_trains } = self;
        writeln!(f, "{} moves, {in_company} of them near what moves", self.total())?;
        writeln!(f, "  {}", kinds.list(|(kind, shape)| format!("{kind} {shape:?}")))?;
        writeln!(f, "  {}", modes.list(|mode| format!("{mode:?}")))?;
        write!(f, "{ticks_of_bodies} ticks of bodies, {ticks_after_restores} ticks after restores, ")?;
        write!(f, "{moves_on_trains} moves on trains")
    }
}

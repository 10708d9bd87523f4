use surefoot::prelude::*;
use surefoot_benches::{Description, Engine, Host, Moved, SurefootEngine};

use crate::time;

/// A scene whose characters move in one batch.
pub struct Game {
    pub engine: SurefootEngine,
    host: Host,
    moves: Vec<(CharacterId, Move)>,
    reports: Vec<surefoot::Result<MoveReport>>,
}

impl Game {
    pub fn new(description: &Description) -> Self {
        Self {
            engine: SurefootEngine::build(description),
            host: Host::new(description),
            moves: Vec::new(),
            reports: Vec::new(),
        }
    }

    /// Plays a tick, and returns the microseconds that the engine took.
    pub fn tick(&mut self) -> f64 {
        self.plan();
        let micros = time(|| self.move_and_step());
        for (index, report) in self.reports.iter().flatten().enumerate() {
            self.host.observe(index, Moved { grounded: report.is_grounded(), ceiling: report.hit_ceiling });
        }
        micros
    }

    /// The microseconds of a snapshot, of a hash after the last tick's moves are made again, and of a restore.
    pub fn rewind(&mut self) -> f64 {
        let mut snapshot = None;
        let saving = time(|| snapshot = Some(self.engine.save()));
        self.move_and_step();
        saving + time(|| (self.engine.world.hash(), snapshot.map(|snapshot| self.engine.restore(snapshot))))
    }

    fn plan(&mut self) {
        self.moves.clear();
        for (index, &id) in self.engine.characters.iter().enumerate() {
            self.moves.push((id, Move::by(self.host.plan(index, self.engine.position(index)))));
        }
    }

    fn move_and_step(&mut self) {
        self.engine.world.move_characters(&self.moves, &mut self.reports);
        self.engine.step();
    }
}

//! A game that can run backwards. It keeps every intent and a few moments, and plays again what lies between.

use std::collections::VecDeque;

use anyhow::Result;
use surefoot::scene::{Runner, Scene};
use surefoot::{BodyId, Snapshot, Vec3, World};

use crate::game::{Game, Intent, Moment};
use crate::save::InputLog;

/// The ticks between two moments that are kept. Fewer take more memory, and more make a rewind stutter.
const MARK_INTERVAL: u64 = 60;
/// Ten minutes, at 60 ticks a second.
const MOST_MARKS: usize = 600;

pub(crate) struct Play {
    game: Game,
    start: Option<Vec3>,
    /// One for each tick played.
    intents: Vec<Intent>,
    now: Moment,
    /// Oldest first, and all before `now`.
    marks: VecDeque<Moment>,
    /// While it rewinds, the moments that lead up to `now`.
    trail: Vec<Moment>,
}

impl Play {
    pub fn new(scene: &Scene, start: Option<Vec3>) -> Result<Self> {
        let game = Game::new(scene, start, World::default())?;
        Ok(Self { now: game.save(), game, start, intents: vec![], marks: VecDeque::new(), trail: vec![] })
    }

    pub fn runner(&self) -> &Runner {
        self.game.runner()
    }

    pub fn state(&self) -> &Snapshot {
        self.now.saved.world()
    }

    pub fn eye_offset(&self, body: BodyId) -> f64 {
        self.now.eye_offset(body)
    }

    /// Plays one tick. One that fails leaves no trace.
    pub fn forward(&mut self, intent: Intent) -> Result<()> {
        if let Err(error) = self.game.tick(&intent) {
            return self.game.restore(&self.now).and(Err(error));
        }
        let before = std::mem::replace(&mut self.now, self.game.save());
        if before.saved.ticks_played().is_multiple_of(MARK_INTERVAL) {
            self.marks.push_back(before);
            self.marks.drain(..self.marks.len().saturating_sub(MOST_MARKS));
        }
        self.intents.push(intent);
        self.trail.clear();
        Ok(())
    }

    /// Undoes one tick, if it still can.
    pub fn back(&mut self) -> Result<()> {
        if let (None, Some(mark)) = (self.trail.last(), self.marks.back()) {
            self.game.restore(mark)?;
            for intent in &self.intents[mark.saved.ticks_played() as usize..] {
                self.trail.push(self.game.save());
                self.game.tick(intent)?;
            }
        }
        let Some(earlier) = self.trail.pop() else { return Ok(()) };
        if self.trail.is_empty() {
            self.marks.pop_back();
        }
        self.intents.pop();
        self.now = earlier;
        self.game.restore(&self.now)
    }

    /// The play so far, without what was rewound.
    pub fn input_log(&self) -> InputLog {
        let scene = self.runner().scene().clone();
        InputLog { scene, start: self.start, intents: self.intents.clone(), end: self.state().hash() }
    }
}

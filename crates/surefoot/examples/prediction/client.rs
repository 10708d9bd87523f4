use std::collections::VecDeque;

use surefoot::Ride;
use surefoot::prelude::*;

use crate::link::{Correction, DELAY, Input};
use crate::{DT, Result, level};

/// It holds the scenery whose centre is within this many metres of its character.
const SIGHT: f64 = 12.0;

/// It plays each input at once, and again after each correction until the server has played it too.
pub struct Client {
    pub world: World,
    pub hero: CharacterId,
    pub walker: Walker,
    /// The world as each unconfirmed input found it, and as the last one left it.
    history: History,
    unconfirmed: VecDeque<Input>,
    scenery: Vec<BodyDef>,
}

impl Client {
    pub fn new() -> Result<Self> {
        let mut world = World::default();
        let (hero, scenery) = (level::populate(&mut world)?, level::scenery()?);
        let history = History::new(2 * DELAY + 1);
        Ok(Self { world, hero, walker: Walker::default(), history, unconfirmed: VecDeque::new(), scenery })
    }

    /// Plays an input for the first time, which is the only time that it pushes anything. Gives it back to be sent.
    pub fn play(&mut self, input: Input) -> Result<Input> {
        self.stream_scenery()?;
        level::play(&mut self.world, self.hero, &mut self.walker, input)?;
        self.history.save(&self.world);
        self.unconfirmed.push_back(input);
        Ok(input)
    }

    /// Brings the server's word up to the present. Tells how far that moved the character, for a camera to smooth.
    pub fn correct(&mut self, Correction { tick, mut state, mut walker }: Correction) -> Result<f64> {
        self.unconfirmed.retain(|input| input.tick >= tick);
        for &input in &self.unconfirmed {
            state = self.replay(state, &mut walker, input)?;
        }
        let error = self.world.character(self.hero)?.position().distance(state.position);
        self.world.set_character_state(self.hero, state)?;
        self.walker = walker;
        Ok(error)
    }

    /// What [`level::play`] does to the character: a move, and then a ride on its ground.
    fn replay(&self, state: CharacterState, walker: &mut Walker, input: Input) -> Result<CharacterState> {
        let (before, after) = (self.history.get(input.tick)?, self.history.get(input.tick + 1)?);
        let report = before.predict_move(self.hero, &state, walker.plan(input.velocity, input.jump, DT)?)?;
        walker.absorb(&report);
        let Some(ground) = report.ground() else { return Ok(report.state) };
        let ride = Ride::new(before.body(ground.body)?.pose(), after.body(ground.body)?.pose(), DT);
        Ok(after.predict_carry(self.hero, &report.state, ride)?.state)
    }

    fn stream_scenery(&mut self) -> Result<()> {
        let position = self.world.character(self.hero)?.position();
        for def in self.scenery.iter().rev() {
            let held = def.key.and_then(|key| self.world.find_body(key));
            match (held, def.pose.position.distance(position) < SIGHT) {
                (None, true) => _ = self.world.create_body(def.clone())?,
                (Some(body), false) => self.world.destroy_body(body)?,
                _ => {}
            }
        }
        Ok(())
    }
}

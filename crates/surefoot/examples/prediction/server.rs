use surefoot::prelude::*;

use crate::link::{Correction, Input};
use crate::{Result, level};

/// It has the whole level and the last word, and never rewinds.
pub struct Server {
    pub world: World,
    pub hero: CharacterId,
    pub walker: Walker,
}

impl Server {
    pub fn new() -> Result<Self> {
        let mut world = World::default();
        for def in level::scenery()? {
            world.create_body(def)?;
        }
        let hero = level::populate(&mut world)?;
        Ok(Self { world, hero, walker: Walker::default() })
    }

    pub fn play(&mut self, input: Input) -> Result<Correction> {
        level::play(&mut self.world, self.hero, &mut self.walker, input)?;
        let state = *self.world.character(self.hero)?.state();
        Ok(Correction { tick: self.world.tick(), state, walker: self.walker })
    }
}

//! The game, as ggrs drives it: save, load and advance.

use std::net::SocketAddr;

use fastrand::Rng;
use ggrs::{GgrsRequest, PredictRepeatLast};
use serde::{Deserialize, Serialize};
use surefoot::prelude::*;
use surefoot::scene::{self, Runner, Scene};

use crate::Result;

const ARENA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenes/arena.toml");
const SPAWNS: [[f64; 3]; 2] = [[-1.0, 0.92, 15.0], [1.0, 0.92, 15.0]];
const SPEED: f64 = 4.0;

/// A stick that points one of eight ways, and a button.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    stick: [i8; 2],
    jump: bool,
}

impl Input {
    /// Stands in for a person, who changes course twice a second and jumps now and then.
    pub fn of_bot(player: usize, frame: i32) -> Self {
        let mut random = Rng::with_seed(frame as u64 / 30 * 2 + player as u64);
        // Away from the start for the first five seconds, and then anywhere.
        let stick = [random.i8(-1..=1), if frame < 300 { -1 } else { random.i8(-1..=1) }];
        Self { stick, jump: frame % 30 > random.i32(0..120) }
    }
}

/// All that affects the future. The world does not hold the walkers, so they are saved and hashed beside it.
#[derive(Clone)]
pub struct Saved {
    arena: scene::Saved,
    walkers: [Walker; 2],
}

impl Saved {
    pub fn checksum(&self) -> u128 {
        u128::from(self.arena.hash().0) << 64 | u128::from(surefoot::hash(&self.walkers).0)
    }
}

pub struct Game {
    pub arena: Runner,
    players: [CharacterId; 2],
    walkers: [Walker; 2],
    /// The match stands still from this frame on, while the last inputs arrive.
    pub frames: u64,
    /// A frame in which this peer alone moves a player by a nanometre.
    pub fault: Option<u64>,
    pub rollbacks: u64,
}

impl ggrs::Config for Game {
    type Input = Input;
    type InputPredictor = PredictRepeatLast;
    type State = Saved;
    type Address = SocketAddr;
}

impl Game {
    pub fn new(frames: u64) -> Result<Self> {
        let mut arena = Runner::new(&Scene::load(ARENA)?)?;
        let [first, second] =
            SPAWNS.map(|at| arena.world_mut().create_character(CharacterDef::default().at(at)));
        let (players, walkers) = ([first?, second?], [Walker::default(); 2]);
        Ok(Self { arena, players, walkers, frames, fault: None, rollbacks: 0 })
    }

    pub fn handle(&mut self, requests: Vec<GgrsRequest<Self>>) -> Result<()> {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let saved = self.save();
                    let checksum = saved.checksum();
                    cell.save(frame, Some(saved), Some(checksum));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    self.load(&cell.load().ok_or("nothing was saved")?)?
                }
                GgrsRequest::AdvanceFrame { inputs } => self.advance([inputs[0].0, inputs[1].0])?,
            }
        }
        Ok(())
    }

    pub fn save(&self) -> Saved {
        Saved { arena: self.arena.save(), walkers: self.walkers }
    }

    fn load(&mut self, saved: &Saved) -> Result<()> {
        self.arena.restore(&saved.arena)?;
        self.walkers = saved.walkers;
        self.rollbacks += 1;
        Ok(())
    }

    pub fn advance(&mut self, inputs: [Input; 2]) -> Result<()> {
        let (dt, world) = (self.arena.scene().dt(), self.arena.world_mut());
        if world.tick() == self.frames {
            return Ok(());
        }
        for ((&player, walker), Input { stick: [x, z], jump }) in
            self.players.iter().zip(&mut self.walkers).zip(inputs)
        {
            let heading = Vec3::new(x.into(), 0.0, z.into()).normalize_or_zero();
            let request = walker.plan(heading * SPEED, jump, dt)?;
            walker.absorb(&world.move_character(player, request)?);
        }
        if self.fault == Some(world.tick()) {
            world.move_character(self.players[1], Move::by([1e-9, 0.0, 0.0]).with_snap(false))?;
        }
        Ok(self.arena.tick()?)
    }
}

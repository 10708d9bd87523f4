//! A client that runs east and shoots at the heads that it sees.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use surefoot::prelude::*;
use surefoot::replication::Replica;

use crate::Result;
use crate::game::{self, DT, HEAD, Message, TO_HEAD};
use crate::net::Net;

/// How many ticks it runs ahead of the server's word: enough for an input to arrive in time. A game would follow the round trip.
const LEAD: u64 = 20;
/// How many ticks behind that word it draws the others. It is no whole number, as a frame falls between ticks.
const LAG: f64 = 3.4;
/// Where it stops.
const FINISH: f64 = 10.0;

#[derive(Debug, Default)]
pub struct Score {
    pub ticks: u32,
    pub corrections: u32,
    pub shots: u32,
    pub head_shots: u32,
}

pub struct Bot {
    pub player: u64,
    pub replica: Replica,
    pub server: SocketAddr,
    pub score: Score,
    net: Net,
    /// The tick that it has predicted up to, once it has heard from this server.
    now: Option<u64>,
    /// Those that the server has not answered.
    inputs: BTreeMap<u64, ControllerInput>,
}

impl Bot {
    pub fn join(player: u64, mut net: Net, server: SocketAddr) -> Result<Self> {
        net.send(server, &Message::Join { player, is_new: true })?;
        let replica = Replica::new(&*game::level()?)?;
        Ok(Self { player, replica, server, score: Score::default(), net, now: None, inputs: BTreeMap::new() })
    }

    pub fn tick(&mut self) -> Result {
        for (from, message) in self.net.receive() {
            match message {
                _ if from != self.server => {}
                Message::State(bytes) => _ = self.replica.receive(&bytes)?,
                Message::Struck { hit_box } => {
                    self.score.shots += 1;
                    self.score.head_shots += u32::from(hit_box == Some(HEAD));
                }
                Message::MoveTo(server) => {
                    (self.server, self.replica, self.now) = (server, Replica::new(&*game::level()?)?, None);
                    // They went to the old server, so the new one will not play them.
                    self.inputs.clear();
                    self.net.send(server, &Message::Join { player: self.player, is_new: false })?;
                }
                _ => {}
            }
        }
        if self.replica.confirmed().find_character(self.player).is_some() {
            self.play()?;
            self.shoot()?;
        }
        let inputs = self.inputs.iter().rev().take(6).map(|(&tick, &input)| (tick, input)).collect();
        self.net.send(self.server, &Message::Inputs { ack: self.replica.ack(), inputs })?;
        self.net.flush()
    }

    /// Where it draws itself.
    pub fn position(&self) -> Option<Vec3> {
        let world = self.replica.predicted();
        Some(world.character(world.find_character(self.player)?).ok()?.position())
    }

    fn play(&mut self) -> Result {
        let confirmed = self.replica.confirmed().tick();
        let now = self.now.unwrap_or(confirmed + LEAD);
        let is_running = self.position().is_none_or(|position| position.x < FINISH);
        let speed = if is_running { 2.5 + 0.25 * (self.player % 4) as f64 } else { 0.0 };
        let jumps = is_running && self.player == 1 && now % 150 < 20;
        self.inputs.insert(now, ControllerInput::new(Vec3::X * speed).with_jump(jumps));
        self.inputs.retain(|&tick, _| tick >= confirmed);

        self.replica.predict(now + 1, |world| {
            if let Some((id, &input)) = world.find_character(self.player).zip(self.inputs.get(&world.tick()))
            {
                world.set_input(id, input)?;
            }
            world.step(DT, 4)
        })?;
        self.now = Some(now + 1);
        self.score.ticks += 1;
        self.score.corrections += u32::from(self.replica.jump(self.player) != Vec3::ZERO);
        Ok(())
    }

    /// Twice a second, at the player in the lane before its own.
    fn shoot(&mut self) -> Result {
        let time = self.replica.confirmed().tick() as f64 - LAG;
        let target = self
            .replica
            .drawn(self.player.wrapping_sub(1), time)
            .filter(|_| self.score.ticks.is_multiple_of(30));
        let Some((target, own)) = target.zip(self.position()) else { return Ok(()) };
        let direction = target.pose * TO_HEAD - (own + TO_HEAD);
        self.net.send(self.server, &Message::Fire { from: own + TO_HEAD, direction, moment: target.moment })
    }
}

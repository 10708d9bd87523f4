//! A server, and a client that predicts its own character across 100 ms of delay each way.
//!
//! The client holds only the nearby part of the level, under other ids. Each correction is twelve ticks old when it
//! arrives, so the client replays the inputs since then against its own `History`. A replay only reads, and so it
//! pushes nothing a second time.

mod client;
mod level;
mod link;
mod server;
#[cfg(test)]
mod tests;

use client::Client;
use link::{Correction, Input, Link};
use server::Server;
use surefoot::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const DT: f64 = 1.0 / 60.0;
const TICKS: u64 = 720;

struct Session {
    server: Server,
    client: Client,
    up: Link<Input>,
    down: Link<Correction>,
}

impl Session {
    fn new() -> Result<Self> {
        Ok(Self { server: Server::new()?, client: Client::new()?, up: Link::new(), down: Link::new() })
    }

    /// One tick on both machines. Tells how far a correction moved the client's character.
    fn tick(&mut self) -> Result<f64> {
        let sent = self.client.play(player(self.client.world.tick()))?;
        let answer = self.up.pass(Some(sent))?.map(|input| self.server.play(input)).transpose()?;
        self.down.pass(answer)?.map_or(Ok(0.0), |correction| self.client.correct(correction))
    }
}

/// Shoulders a crate aside, climbs the stairs, boards the ferry, and jumps once on the way across.
fn player(tick: u64) -> Input {
    let speed = if tick < 290 { 3.0 } else { 0.0 };
    Input { tick, velocity: Vec3::X * speed, jump: (400..430).contains(&tick) }
}

fn main() -> Result<()> {
    let (mut session, mut exact) = (Session::new()?, 0);
    for tick in 0..TICKS {
        if tick == 600 {
            println!("tick {tick}: the server knocks the player sideways");
            session.server.walker.set_velocity([0.0, 0.0, 6.0])?;
        }
        match session.tick()? {
            0.0 => exact += 1,
            error => println!("tick {tick}: the client is corrected by {error:.3} m"),
        }
    }
    println!("{exact} of {TICKS} ticks needed no correction");
    Ok(())
}

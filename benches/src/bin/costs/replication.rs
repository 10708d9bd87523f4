//! What `match` costs a server with 16 clients that see all of it.

use surefoot::prelude::*;
use surefoot::replication::{Ack, Broadcast, Level, Replica, Sight, Stream};
use surefoot_benches::{Scene, Size};

use crate::game::Game;
use crate::{ALLOCATOR, Result, time};

/// An acknowledgement comes back 100 ms after its message left.
const ROUND_TRIP: usize = 6;
const TICKS: usize = 600;
/// The ticks in which the definitions arrive, which do not count.
const JOINING: usize = 30;

pub fn measure() -> Result {
    let unlimited = *Stream::BUDGETS.end();
    let (awake, tossed) = (serve(Crates::Awake, unlimited)?, serve(Crates::Tossed, unlimited)?);
    let asleep = serve(Crates::Asleep, unlimited)?;
    let (tight, tight_tossed) = (serve(Crates::Awake, 1200)?, serve(Crates::Tossed, 1200)?);
    let plain_join = join_size(0)?;
    let rows = [
        ("bytes a tick for a client, with every crate awake", awake.bytes, 3000.0),
        ("  with every crate tumbling in the air", tossed.bytes, 3000.0),
        ("  with the crates asleep", asleep.bytes, 400.0),
        ("ticks between two updates at a budget of 1,200 bytes, at worst", tight.longest_wait, 6.0),
        ("  with every crate tumbling in the air", tight_tossed.longest_wait, 6.0),
        ("the time for 16 clients' messages, in ticks", time_in_ticks(&tight.acks)?, 1.0),
        ("bytes that 20,000 static boxes add to a join", join_size(20_000)? - plain_join, 1000.0),
        ("MB that a kill cam of five seconds holds", kill_cam_megabytes()?, 5.0),
    ];
    for (what, figure, bound) in rows {
        println!("{what:<66}{figure:>10.2}, {} {bound}", if figure <= bound { "within" } else { "OVER" });
    }
    println!("{:<66}{plain_join:>10.2}", "bytes in a join without those boxes");
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Crates {
    Awake,
    Tossed,
    /// Nobody pushes them.
    Asleep,
}

struct Figures {
    bytes: f64,
    longest_wait: f64,
    /// What each client answered in each tick.
    acks: Vec<Vec<Ack>>,
}

/// `match` with keys, and with a controller for each player, as a client would predict it.
fn keyed_match(crates: Crates, boxes: u32) -> Result<(Game, Snapshot)> {
    let mut game = Game::new(&Scene::Match.describe(Size::STANDARD));
    let (plain, world) = (std::mem::take(&mut game.engine.world), &mut game.engine.world);
    let defs =
        plain.bodies().filter(|(_, body)| !body.is_character()).map(|(_, body)| body.def(plain.colliders()));
    let (scenery, loose): (Vec<_>, Vec<_>) = defs.partition(|def| def.body_type == BodyType::Static);
    let cube = BodyDef::fixed().with_shape(Shape::cuboid([0.5; 3])?);
    let boxes = (0..boxes)
        .map(|index| cube.clone().at([200 + 2 * (index % 200), 0, 2 * (index / 200)].map(f64::from)));
    scenery.into_iter().chain(boxes).try_for_each(|def| world.create_body(def).map(drop))?;
    let level = world.snapshot();
    for (key, id) in (0..).zip(&mut game.engine.characters) {
        let (old, mut def) = (plain.character(*id)?, CharacterDef::default().with_key(key));
        (def.position, def.settings) = (old.position(), *old.settings());
        def.settings.push_max_mass_ratio *= f64::from(crates != Crates::Asleep);
        *id = world.create_walker(def)?;
    }
    for (key, def) in (game.engine.characters.len() as u64..).zip(loose) {
        world.create_body(def.with_key(key).with_can_sleep(crates == Crates::Asleep))?;
    }
    Ok((game, level))
}

struct Server {
    game: Game,
    broadcast: Broadcast,
    streams: Vec<Stream>,
}

impl Server {
    /// Also returns its level.
    fn new(crates: Crates, budget: usize) -> Result<(Self, Snapshot)> {
        let (mut game, level) = keyed_match(crates, 0)?;
        let players = 0..game.engine.characters.len() as u64;
        let mut streams = Vec::from_iter(players.map(|key| Stream::new().with_own([key])));
        streams.iter_mut().try_for_each(|stream| stream.set_budget(budget))?;
        (0..if crates == Crates::Asleep { TICKS } else { 0 }).for_each(|_| _ = game.tick());
        Ok((Self { game, broadcast: Broadcast::new(&level)?, streams }, level))
    }

    /// This tick's message for each client. `acks` are those of the ticks so far.
    fn send(&mut self, acks: &[Vec<Ack>]) -> Result<Vec<Vec<u8>>> {
        let (world, characters) = (&self.game.engine.world, &self.game.engine.characters);
        let arrived = acks.iter().nth_back(ROUND_TRIP - 1).into_iter().flatten();
        self.streams.iter_mut().zip(arrived).for_each(|(stream, &ack)| stream.acknowledge(ack));
        self.broadcast.update(world)?;
        let message = |(stream, &id): (&mut Stream, _)| {
            Ok(stream.message(&self.broadcast, Sight::around(world.character(id)?.position()))?)
        };
        self.streams.iter_mut().zip(characters).map(message).collect()
    }
}

fn serve(crates: Crates, budget: usize) -> Result<Figures> {
    let (mut server, level) = Server::new(crates, budget)?;
    let replicas = server.streams.iter().map(|_| Ok(Replica::new(&level)?));
    let mut replicas = replicas.collect::<Result<Vec<_>>>()?;
    let (mut bytes, mut acks, mut waits, mut longest_wait) = (0, Vec::new(), vec![0; 256], 0);
    for tick in 0..JOINING + TICKS {
        if crates == Crates::Tossed && tick % 30 == 0 {
            toss(&mut server.game.engine.world)?;
        }
        server.game.tick();
        let messages = server.send(&acks)?;
        replicas
            .iter_mut()
            .zip(&messages)
            .try_for_each(|(replica, bytes)| replica.receive(bytes).map(drop))?;
        acks.push(replicas.iter().map(Replica::ack).collect());
        if tick >= JOINING {
            bytes += messages.iter().map(Vec::len).sum::<usize>();
            let bodies = server.game.engine.world.bodies();
            for (key, body) in bodies.filter_map(|(_, body)| Some((body.key()?, body))) {
                let drawn = replicas[0].drawn(key, f64::MAX);
                let is_fresh = drawn.is_some_and(|it| it.pose.position.distance(body.position()) <= 1e-3);
                longest_wait = longest_wait.max(waits[key as usize] + 1);
                waits[key as usize] = if is_fresh { 0 } else { waits[key as usize] + 1 };
            }
        }
    }
    Ok(Figures {
        bytes: bytes as f64 / (TICKS * replicas.len()) as f64,
        longest_wait: longest_wait.into(),
        acks,
    })
}

/// Plays the server's side again by itself, as 16 clients in the same process would empty its caches.
fn time_in_ticks(acks: &[Vec<Ack>]) -> Result<f64> {
    let ((mut server, _), mut simulating, mut sending) = (Server::new(Crates::Awake, 1200)?, 0.0, 0.0);
    for tick in 0..acks.len() {
        let micros = (server.game.tick(), time(|| server.send(&acks[..tick])));
        if tick >= JOINING {
            (simulating, sending) = (simulating + micros.0, sending + micros.1);
        }
    }
    Ok(sending / simulating)
}

fn toss(world: &mut World) -> Result {
    for id in Vec::from_iter(
        world.bodies().filter(|(_, body)| body.body_type() == BodyType::Dynamic).map(|it| it.0),
    ) {
        world.set_velocity(id, [0.0, 2.5, 0.0])?;
        world.set_angular_velocity(id, [1.0, 2.0, 1.0])?;
    }
    Ok(())
}

fn join_size(boxes: u32) -> Result<f64> {
    let (mut game, level) = keyed_match(Crates::Awake, boxes)?;
    (0..120).for_each(|_| _ = game.tick());
    Ok(Level::new(&level)?.pack(&game.engine.world)?.len() as f64)
}

/// All that a game holds with one, less what it holds without.
fn kill_cam_megabytes() -> Result<f64> {
    let held = || ALLOCATOR.stats().bytes_allocated as f64 - ALLOCATOR.stats().bytes_deallocated as f64;
    let held_after = |ticks| -> Result<f64> {
        let (before, (mut game, _)) = (held(), keyed_match(Crates::Awake, 0)?);
        game.engine.world.keep_last(ticks);
        (0..3 * 300 - 1).for_each(|_| _ = game.tick());
        Ok(held() - before)
    };
    Ok((held_after(300)? - held_after(0)?) / 1e6)
}

//! A server has the last word on one side of the border, and never rewinds.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use surefoot::Moment;
use surefoot::prelude::*;
use surefoot::replication::{Broadcast, Sight, Stream};

use crate::Result;
use crate::game::{self, DT, FIRST_CRATE, Message, Side};
use crate::net::Net;

/// In metres.
const SIGHT: f64 = 40.0;
/// How many ticks back a shot may be claimed, and how many ahead an input.
const REACH: u64 = 60;

struct Client {
    player: u64,
    stream: Stream,
    inputs: BTreeMap<u64, ControllerInput>,
}

pub struct Server {
    pub world: World,
    side: Side,
    net: Net,
    neighbor: SocketAddr,
    history: History,
    broadcast: Broadcast,
    clients: BTreeMap<SocketAddr, Client>,
}

impl Server {
    pub fn new(side: Side, net: Net, neighbor: SocketAddr) -> Result<Self> {
        let mut world = game::level()?;
        let (broadcast, history) = (Broadcast::new(&world)?, History::new(REACH as usize));
        if side == Side::West {
            game::stock_with_crates(&mut world)?;
        }
        Ok(Self { world, side, net, neighbor, history, broadcast, clients: BTreeMap::new() })
    }

    pub fn tick(&mut self) -> Result {
        for (from, message) in self.net.receive() {
            if let Err(refusal) = self.obey(from, message) {
                println!("{:?} refuses a message from {from}: {refusal}", self.side);
            }
        }
        for client in self.clients.values_mut() {
            // Without this tick's input, the last one holds.
            let input = client.inputs.remove(&self.world.tick());
            if let Some((id, input)) = self.world.find_character(client.player).zip(input) {
                self.world.set_input(id, input)?;
            }
        }
        self.world.step(DT, 4)?;
        self.history.save(&self.world);
        self.hand_over()?;
        self.tell_clients()?;
        self.net.flush()
    }

    fn obey(&mut self, from: SocketAddr, message: Message) -> Result {
        match (message, self.clients.get_mut(&from)) {
            (Message::HandOver(parcel), _) if from == self.neighbor => self.world.put_in(parcel)?,
            (Message::Join { player, is_new }, _) if player < FIRST_CRATE => {
                if is_new {
                    game::spawn(&mut self.world, player)?;
                }
                let stream = Stream::new().with_own([player]);
                self.clients.insert(from, Client { player, stream, inputs: BTreeMap::new() });
            }
            (Message::Inputs { ack, inputs }, Some(client)) => {
                client.stream.acknowledge(ack);
                let soon = self.world.tick()..self.world.tick() + REACH;
                let is_fair = |(tick, input): &(u64, ControllerInput)| {
                    soon.contains(tick) && input.velocity.length() < 6.0
                };
                client.inputs.extend(inputs.into_iter().filter(is_fair));
            }
            (Message::Fire { from: muzzle, direction, moment }, Some(client)) => {
                let player = client.player;
                let hit_box = self.judge_shot(player, muzzle, direction, moment)?;
                self.net.send(from, &Message::Struck { hit_box })?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Casts a shot in the world as the shooter saw it.
    fn judge_shot(&self, player: u64, muzzle: Vec3, direction: Vec3, moment: Moment) -> Result<Option<u32>> {
        let shooter = self.world.find_body(player).ok_or("the shooter is not here")?;
        if self.world.body(shooter)?.position().distance(muzzle) > 3.0 {
            return Err("the muzzle is not at the shooter".into());
        }
        let (seen, filter) = (self.history.between(moment)?, Filter::default().without_body(shooter));
        Ok(seen
            .cast_shot(muzzle, direction.normalize_or_zero() * SIGHT, filter)?
            .and_then(|shot| shot.hit_box))
    }

    fn hand_over(&mut self) -> Result {
        let over = self.world.bodies().filter(|(_, body)| self.side.has_lost(body.position()));
        let keys = Vec::from_iter(over.filter_map(|(_, body)| body.key()));
        if !keys.is_empty() {
            println!("tick {}: {:?} hands over {keys:?}", self.world.tick(), self.side);
            let parcel = self.world.take_out(keys.iter().copied())?;
            self.net.send(self.neighbor, &Message::HandOver(parcel))?;
        }
        for (address, _) in self.clients.extract_if(.., |_, client| keys.contains(&client.player)) {
            self.net.send(address, &Message::MoveTo(self.neighbor))?;
        }
        Ok(())
    }

    fn tell_clients(&mut self) -> Result {
        self.broadcast.update(&self.world)?;
        for (&address, client) in &mut self.clients {
            if let Some(id) = self.world.find_body(client.player) {
                let sight = Sight::around(self.world.body(id)?.position()).within(SIGHT);
                self.net.send(address, &Message::State(client.stream.message(&self.broadcast, sight)?))?;
            }
        }
        Ok(())
    }
}

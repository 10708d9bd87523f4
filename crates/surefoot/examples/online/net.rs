//! renet's channels over a UDP socket on loopback, which can lose and delay what it sends.
//!
//! It trusts whoever writes to it. A game on the internet would use renet_netcode, which signs and encrypts.

use std::collections::{BTreeMap, VecDeque};
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use renet::{ConnectionConfig, DefaultChannel, RenetClient};
use surefoot::replication::{decode, encode};

use crate::Result;
use crate::game::{DT, Message};

#[derive(Clone, Copy, Default)]
pub struct Weather {
    /// The share of packets that are lost.
    pub loss: f64,
    /// In ticks, each way.
    pub delay: u64,
}

pub struct Net {
    socket: UdpSocket,
    /// A connection is the same at both ends.
    peers: BTreeMap<SocketAddr, RenetClient>,
    weather: Weather,
    random: fastrand::Rng,
    now: u64,
    delayed: VecDeque<(u64, SocketAddr, Vec<u8>)>,
}

impl Net {
    /// With port 0 the system picks one.
    pub fn bind(port: u16, weather: Weather, seed: u64) -> Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, port))?;
        socket.set_nonblocking(true)?;
        let random = fastrand::Rng::with_seed(seed);
        Ok(Self { socket, peers: BTreeMap::new(), weather, random, now: 0, delayed: VecDeque::new() })
    }

    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.socket.local_addr()?)
    }

    pub fn send(&mut self, to: SocketAddr, message: &Message) -> Result {
        let channel = match message {
            Message::Inputs { .. } | Message::State(_) => DefaultChannel::Unreliable,
            _ => DefaultChannel::ReliableOrdered,
        };
        self.peer(to).send_message(channel, encode(message)?);
        Ok(())
    }

    /// All that has come since the last tick, but for what is no message.
    pub fn receive(&mut self) -> Vec<(SocketAddr, Message)> {
        let (mut packet, mut messages) = ([0; 1500], Vec::new());
        while let Ok((size, from)) = self.socket.recv_from(&mut packet) {
            self.peer(from).process_packet(&packet[..size]);
        }
        for (&from, peer) in &mut self.peers {
            for channel in [DefaultChannel::ReliableOrdered, DefaultChannel::Unreliable].map(u8::from) {
                let bytes = std::iter::from_fn(|| peer.receive_message(channel));
                messages.extend(bytes.filter_map(|bytes| decode(&bytes).ok()).map(|message| (from, message)));
            }
        }
        messages
    }

    /// Ends a tick.
    pub fn flush(&mut self) -> Result {
        for (&to, peer) in &mut self.peers {
            peer.update(Duration::from_secs_f64(DT));
            let kept =
                peer.get_packets_to_send().into_iter().filter(|_| self.random.f64() >= self.weather.loss);
            self.delayed.extend(kept.map(|packet| (self.now + self.weather.delay, to, packet)));
        }
        while let Some((_, to, packet)) = self.delayed.pop_front_if(|packet| packet.0 <= self.now) {
            self.socket.send_to(&packet, to)?;
        }
        self.now += 1;
        Ok(())
    }

    fn peer(&mut self, address: SocketAddr) -> &mut RenetClient {
        self.peers.entry(address).or_insert_with(|| {
            let mut peer = RenetClient::new(ConnectionConfig::default());
            peer.set_connected();
            peer
        })
    }
}

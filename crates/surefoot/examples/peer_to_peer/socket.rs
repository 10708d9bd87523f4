//! A bad network on this machine alone. The socket that comes with ggrs binds every interface.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::ops::RangeInclusive;

use fastrand::Rng;
use ggrs::{Message, NonBlockingSocket};

const LOSS: f64 = 0.05;
/// In polls, of which a session makes one a frame: 50 to 100 ms of play, however fast the frames are run.
const DELAY: RangeInclusive<u64> = 3..=6;
/// More than any message of a session with two players.
const MAX_PACKET: usize = 8192;

struct Packet {
    due: u64,
    to: SocketAddr,
    bytes: Vec<u8>,
}

/// UDP on loopback that loses, delays and so reorders what it sends.
pub struct BadSocket {
    socket: UdpSocket,
    random: Rng,
    polls: u64,
    delayed: Vec<Packet>,
}

impl BadSocket {
    pub fn bind(seed: u64) -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        Ok(Self { socket, random: Rng::with_seed(seed), polls: 0, delayed: Vec::new() })
    }

    pub fn port(&self) -> io::Result<u16> {
        Ok(self.socket.local_addr()?.port())
    }
}

impl NonBlockingSocket<SocketAddr> for BadSocket {
    fn send_to(&mut self, message: &Message, &to: &SocketAddr) {
        if self.random.f64() >= LOSS {
            let bytes = serde_json::to_vec(message).expect("a message is plain data");
            self.delayed.push(Packet { due: self.polls + self.random.u64(DELAY), to, bytes });
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        self.polls += 1;
        for packet in self.delayed.extract_if(.., |packet| packet.due <= self.polls) {
            // One that cannot be sent is lost like any other.
            let _ = self.socket.send_to(&packet.bytes, packet.to);
        }
        let (mut buffer, mut messages) = ([0; MAX_PACKET], Vec::new());
        while let Ok((length, from)) = self.socket.recv_from(&mut buffer) {
            messages.extend(serde_json::from_slice(&buffer[..length]).ok().map(|message| (from, message)));
        }
        messages
    }
}

//! One side of a match: a ggrs session, the game, and a recording of its confirmed frames.

use std::net::SocketAddr;
use std::time::Duration;

use ggrs::{DesyncDetection, GgrsEvent, P2PSession, PlayerType, SessionBuilder, SessionState};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::game::{Game, Input};
use crate::socket::BadSocket;

/// A busy machine may hold a process up for seconds.
const PATIENCE: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_micros(200);
/// Frames from one exchange of checksums to the next.
const CHECK_INTERVAL: u32 = 10;

/// How a match went for one peer.
#[derive(Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub rollbacks: u64,
    /// The first frame at which the two checksums were seen to differ.
    pub desync: Option<i32>,
}

pub struct Peer {
    session: P2PSession<Game>,
    game: Game,
    player: usize,
    desync: Option<i32>,
}

impl Peer {
    pub fn new(game: Game, player: usize, socket: BadSocket, other: SocketAddr) -> Result<Self> {
        let session = SessionBuilder::new()
            .with_desync_detection_mode(DesyncDetection::On { interval: CHECK_INTERVAL })
            .with_disconnect_timeout(PATIENCE)
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(other), 1 - player)?
            .start_p2p_session(socket)?;
        Ok(Self { session, game, player, desync: None })
    }

    /// What a game calls 60 times a second. Gives the outcome once the last frame is confirmed.
    pub fn frame(&mut self) -> Result<Option<Outcome>> {
        if self.session.current_state() != SessionState::Running {
            self.idle();
            return Ok(None);
        }
        let before = self.session.current_frame();
        self.session.add_local_input(self.player, Input::of_bot(self.player, before))?;
        self.game.handle(self.session.advance_frame()?)?;
        self.read_events()?;
        if self.session.current_frame() == before {
            std::thread::sleep(PAUSE);
        }

        // Both inputs of the confirmed frame are known, so the tick that it leads to is final.
        let settled = (self.session.confirmed_frame() + 1).min(self.session.current_frame()) as u64;
        let world = self.game.arena.world_mut();
        if settled < self.game.frames {
            world.confirm(settled)?;
            return Ok(None);
        }
        world.finish_recording()?;
        Ok(Some(Outcome { rollbacks: self.game.rollbacks, desync: self.desync }))
    }

    /// Keeps the connection alive, and sends again what the other peer has missed.
    pub fn idle(&mut self) {
        self.session.poll_remote_clients();
        std::thread::sleep(PAUSE);
    }

    fn read_events(&mut self) -> Result<()> {
        for event in self.session.events() {
            match event {
                GgrsEvent::DesyncDetected { frame, .. } => {
                    self.desync = Some(self.desync.unwrap_or(frame).min(frame))
                }
                GgrsEvent::Disconnected { .. } => return Err("the other peer is gone".into()),
                _ => {}
            }
        }
        Ok(())
    }
}

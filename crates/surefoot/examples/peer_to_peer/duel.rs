//! Runs this program twice, and stands in for a lobby: over their pipes, it tells each peer the other's port.

use std::io::{self, BufRead, BufReader, Write};
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::{env, thread};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use surefoot::{Divergence, JournalOptions, Recording};

use crate::Result;
use crate::game::Game;
use crate::peer::{Outcome, Peer};
use crate::socket::BadSocket;

/// The environment variable that makes a process a peer.
const ROLE: &str = "SUREFOOT_PEER";
/// Marks what a peer tells the lobby. A test harness prints on the same pipe.
const MARK: &str = "peer says ";

/// What one process is to do.
#[derive(Serialize, Deserialize)]
pub struct Role {
    player: usize,
    frames: u64,
    fault: Option<u64>,
    recording: PathBuf,
}

impl Role {
    pub fn of_this_process() -> Result<Option<Self>> {
        Ok(env::var(ROLE).ok().map(|role| serde_json::from_str(&role)).transpose()?)
    }

    /// Plays, and stays until the lobby hangs up: the other peer may still lack this one's last inputs.
    pub fn play(self) -> Result<()> {
        let mut game = Game::new(self.frames)?;
        game.fault = self.fault;
        game.arena.world_mut().record_to_file(&self.recording, JournalOptions::default())?;

        let socket = BadSocket::bind(self.player as u64)?;
        println!("{MARK}{}", socket.port()?);
        let port: u16 = io::stdin().lines().next().ok_or("the lobby is gone")??.parse()?;
        let hang_up = thread::spawn(|| io::stdin().lines().next());

        let mut peer = Peer::new(game, self.player, socket, (Ipv4Addr::LOCALHOST, port).into())?;
        while !hang_up.is_finished() {
            if let Some(outcome) = peer.frame()? {
                println!("{MARK}{}", serde_json::to_string(&outcome)?);
                break;
            }
        }
        while !hang_up.is_finished() {
            peer.idle();
        }
        Ok(())
    }
}

struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    fn start(role: &Role, arguments: &[&str]) -> Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.args(arguments).env(ROLE, serde_json::to_string(role)?);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        Ok(Self { output: BufReader::new(child.stdout.take().ok_or("no pipe")?), child })
    }

    fn tell(&mut self, port: u16) -> Result<()> {
        Ok(writeln!(self.child.stdin.as_ref().ok_or("no pipe")?, "{port}")?)
    }

    fn hear<T: DeserializeOwned>(&mut self) -> Result<T> {
        for line in (&mut self.output).lines() {
            if let Some((_, said)) = line?.split_once(MARK) {
                return Ok(serde_json::from_str(said)?);
            }
        }
        Err("a peer ended early".into())
    }
}

impl Drop for Process {
    /// Waiting closes the child's input, which is how the lobby hangs up.
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}

/// A match that two processes have played.
pub struct Duel {
    pub outcomes: [Outcome; 2],
    pub recordings: [Recording; 2],
}

impl Duel {
    /// The second peer gets the `fault`. With `arguments`, this program must come to [`Role::play`].
    pub fn run(frames: u64, fault: Option<u64>, arguments: &[&str]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let roles = [(0, None), (1, fault)].map(|(player, fault)| Role {
            player,
            frames,
            fault,
            recording: folder.path().join(format!("{player}.recording")),
        });
        let (mut first, mut second) =
            (Process::start(&roles[0], arguments)?, Process::start(&roles[1], arguments)?);
        first.tell(second.hear()?)?;
        second.tell(first.hear()?)?;
        let outcomes = [first.hear()?, second.hear()?];
        Ok(Self {
            outcomes,
            recordings: [Recording::load(&roles[0].recording)?, Recording::load(&roles[1].recording)?],
        })
    }

    /// Compares the hashes of all confirmed frames. If they differ, it replays both runs to name the field.
    pub fn first_difference(&self) -> Result<Option<Divergence>> {
        Ok(surefoot::first_difference(&self.recordings[0], &self.recordings[1])?)
    }
}

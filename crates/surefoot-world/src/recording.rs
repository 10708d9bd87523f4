use std::io::Write;
use std::path::Path;

use surefoot_core::{Error, Result};
use surefoot_journal::{FileError, Journal, JournalOptions, Simulation};

use crate::{Command, View, World};

/// It rises with each release in which the same commands give other hashes. Peers need the same one.
pub const SIMULATION_REVISION: u32 = 2;

/// The last few ticks of a world, to rewind to or to ask questions of.
pub type History = surefoot_journal::History<World>;
/// The commands and hashes of a run.
pub type Recording = surefoot_journal::Recording<World>;
/// Runs a [`Recording`] again, and checks each hash.
pub type Replay<'a> = surefoot_journal::Replay<'a, World>;

impl Simulation for World {
    type State = View;
    type Command = Command;
    type Error = Error;

    const NAME: &'static str = "surefoot";
    const REVISION: u32 = SIMULATION_REVISION;

    fn from_state(state: View) -> Self {
        state.into()
    }

    fn state(&self) -> &View {
        &self.view
    }

    fn apply(&mut self, command: &Command) -> Result<()> {
        Self::apply(self, command)
    }

    fn tick(state: &View) -> u64 {
        state.tick()
    }
}

impl World {
    /// Starts to record every accepted command into `sink`, after finishing any recording under way.
    ///
    /// Ticks stay in memory until they are [confirmed](Self::confirm), and a restore cuts that tail back. So a
    /// game that rolls back leaves one clean timeline.
    pub fn record(
        &mut self,
        sink: impl Write + Send + 'static,
        options: JournalOptions,
    ) -> Result<(), FileError> {
        self.finish_recording()?;
        self.journal = Some(Journal::new(sink, &self.view, options));
        Ok(())
    }

    /// As [`record`](Self::record), into a file, which is replaced.
    pub fn record_to_file(
        &mut self,
        path: impl AsRef<Path>,
        options: JournalOptions,
    ) -> Result<(), FileError> {
        self.finish_recording()?;
        self.journal = Some(Journal::create(path, &self.view, options)?);
        Ok(())
    }

    /// Whether a recording is under way.
    pub fn is_recording(&self) -> bool {
        self.journal.is_some()
    }

    /// Writes out the recording up to `tick`, past which the host will not roll back. This is where a full disk
    /// is reported: it never makes a command fail.
    pub fn confirm(&mut self, tick: u64) -> Result<(), FileError> {
        self.journal.as_mut().map_or(Ok(()), |journal| journal.confirm(tick))
    }

    /// Adds text to the recording, such as an object's name. It is not hashed.
    pub fn note(&mut self, key: impl Into<String>, text: impl Into<String>) {
        if let Some(journal) = &mut self.journal {
            journal.note(key, text);
        }
    }

    /// Confirms every tick and ends the recording. One that is not finished opens as cut.
    pub fn finish_recording(&mut self) -> Result<(), FileError> {
        self.journal.take().map_or(Ok(()), |journal| journal.finish(&self.view))
    }
}

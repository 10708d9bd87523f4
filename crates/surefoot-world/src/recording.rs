use std::io::{self, Write};
use std::path::Path;

use surefoot_core::{Error, Result};
use surefoot_journal::{FileError, Journal, JournalOptions, Reel, Simulation};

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

    /// As [`record`](Self::record), for a run of days: into a row of sinks, which `open` makes from their numbers.
    /// Each is a whole recording, and ends at a keyframe before it would pass `limit` bytes. See [`Journal::in_parts`].
    pub fn record_in_parts<W: Write + Send + 'static>(
        &mut self,
        open: impl FnMut(u32) -> io::Result<W> + Send + 'static,
        limit: u64,
        options: JournalOptions,
    ) -> Result<(), FileError> {
        self.finish_recording()?;
        self.journal = Some(Journal::in_parts(open, limit, &self.view, options)?);
        Ok(())
    }

    /// Why the recording has stopped, from the moment in which its sink failed.
    pub fn recording_error(&self) -> Option<&FileError> {
        self.journal.as_ref()?.error()
    }

    /// From now on, keeps what it takes to [cut a recording](Self::clip) of the last `ticks` steps: their commands and a
    /// few keyframes. It goes on beside any other recording, and 0 ends it.
    pub fn keep_last(&mut self, ticks: u64) {
        self.reel = (ticks > 0).then(|| Box::new(Reel::new(&self.view, ticks)));
    }

    /// The bytes of a [`Recording`] of the last `ticks` steps, for a kill cam, or `None` if [none are kept](Self::keep_last).
    /// It starts at the keyframe before them.
    pub fn clip(&self, ticks: u64) -> Option<Result<Vec<u8>, FileError>> {
        self.reel.as_ref().map(|reel| reel.cut(ticks))
    }

    pub(crate) fn write_down(&mut self, command: Command) {
        if let Some(reel) = &mut self.reel {
            reel.record(&command);
        }
        if let Some(journal) = &mut self.journal {
            journal.record(command);
        }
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

//! Where confirmed ticks go.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

use surefoot_core::{State, Writer};

use super::parts::{Parts, Sink};
use super::tail::{Cause, Span};
use crate::format::{Encoder, FileKind, block};
use crate::{Checkpoint, FileError, Simulation};

/// Writes a recording's blocks until the first failure, which it keeps.
pub(super) struct Output {
    encoder: Encoder,
    /// Never locked: the mutexes only make what is `Send` into what is `Sync`.
    sink: Mutex<Sink>,
    parts: Mutex<Option<Parts>>,
    pub status: Result<(), FileError>,
}

impl Output {
    pub fn new<S: Simulation>(sink: Sink) -> Self {
        Self {
            encoder: Encoder::new::<S>(FileKind::Recording),
            sink: sink.into(),
            parts: None.into(),
            status: Ok(()),
        }
    }

    /// Writes the start of a span, after the commands that led to it.
    pub fn span<S: Simulation>(&mut self, commands: &[S::Command], span: &Span<S>) {
        if span.cause != Cause::Restore {
            self.commands(block::TICK, span.start, commands);
        } else if !commands.is_empty() {
            self.block(block::COMMANDS, |out| write_list(commands, out));
        }
        let kind = match span.cause {
            Cause::Step => return,
            Cause::StepWithKeyframe if self.roll_over::<S>(span.start) => block::RESTORE,
            Cause::StepWithKeyframe => block::KEYFRAME,
            Cause::Restore => block::RESTORE,
        };
        if let Some(state) = &span.state {
            self.block(kind, |out| {
                span.start.write(out);
                state.write(out);
            });
        }
    }

    /// Ends this part at `end` and begins the next, if it is full.
    fn roll_over<S: Simulation>(&mut self, end: Checkpoint) -> bool {
        let (size, is_sound) = (self.encoder.size(), self.status.is_ok());
        let Some(mut parts) = self.parts().take_if(|parts| is_sound && parts.is_full(size)) else {
            return false;
        };
        self.commands(block::END, end, &[0_u8; 0]);
        self.flush();
        match self.status.clone().and_then(|()| Ok(parts.open_next()?)) {
            Ok(sink) => *self = Self::new::<S>(sink),
            Err(error) => self.status = Err(error),
        }
        parts.notes.iter().for_each(|(key, text)| self.note(key.clone(), text.clone()));
        *self.parts() = Some(parts);
        true
    }

    pub fn parts(&mut self) -> &mut Option<Parts> {
        self.parts.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note(&mut self, key: String, text: String) {
        let note = (key, text);
        self.block(block::NOTE, |out| note.write(out));
        if let Some(parts) = self.parts() {
            parts.notes.insert(note.0, note.1);
        }
    }

    pub fn commands(&mut self, kind: u8, result: Checkpoint, commands: &[impl State]) {
        self.block(kind, |out| {
            result.write(out);
            write_list(commands, out);
        });
    }

    pub fn block(&mut self, kind: u8, payload: impl FnOnce(&mut Writer)) {
        if self.status.is_ok() {
            self.encoder.block(kind, payload);
            self.status = self.encoder.take().and_then(|bytes| Ok(self.sink().write_all(&bytes)?));
        }
    }

    pub fn flush(&mut self) {
        if self.status.is_ok() {
            self.status = self.sink().flush().map_err(FileError::from);
        }
    }

    fn sink(&mut self) -> &mut dyn Write {
        self.sink.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

fn write_list(items: &[impl State], out: &mut Writer) {
    out.length(items.len());
    items.iter().for_each(|item| item.write(out));
}

/// A sink in memory. Give a [`Journal`](crate::Journal) a clone, and read the bytes from the original.
#[derive(Clone, Debug, Default)]
pub struct MemorySink(Arc<Mutex<Vec<u8>>>);

impl MemorySink {
    /// All that has been written so far.
    pub fn bytes(&self) -> Vec<u8> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Write for MemorySink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

//! Where confirmed ticks go.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

use surefoot_core::{State, Writer};

use super::tail::{Cause, Span};
use crate::format::{Encoder, FileKind, block};
use crate::{Checkpoint, FileError, Simulation};

/// Writes a recording's blocks until the first failure, which it keeps.
pub(super) struct Output {
    encoder: Encoder,
    /// Never locked: the mutex only makes a sink that is `Send` into one that is `Sync`.
    sink: Mutex<Box<dyn Write + Send>>,
    pub status: Result<(), FileError>,
}

impl Output {
    pub fn new<S: Simulation>(sink: Box<dyn Write + Send>) -> Self {
        Self { encoder: Encoder::new::<S>(FileKind::Recording), sink: Mutex::new(sink), status: Ok(()) }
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

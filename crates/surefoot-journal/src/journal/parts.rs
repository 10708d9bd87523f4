//! When a long recording goes on in a new file.

use std::collections::BTreeMap;
use std::io::{self, Write};

pub(super) type Sink = Box<dyn Write + Send>;

pub(super) struct Parts {
    open: Box<dyn FnMut(u32) -> io::Result<Sink> + Send>,
    opened: u32,
    limit: u64,
    size_at_last_keyframe: u64,
    /// Each part holds them all.
    pub notes: BTreeMap<String, String>,
}

impl Parts {
    pub fn new<W: Write + Send + 'static>(
        mut open: impl FnMut(u32) -> io::Result<W> + Send + 'static,
        limit: u64,
    ) -> Self {
        let open = Box::new(move |part| open(part).map(|sink| Box::new(sink) as Sink));
        Self { open, opened: 0, limit, size_at_last_keyframe: 0, notes: BTreeMap::new() }
    }

    pub fn open_next(&mut self) -> io::Result<Sink> {
        (self.opened, self.size_at_last_keyframe) = (self.opened + 1, 0);
        (self.open)(self.opened - 1)
    }

    /// Asked before each keyframe. It leaves room for the stretch to the next one to be twice as large as the last.
    pub fn is_full(&mut self, size: u64) -> bool {
        size + 2 * (size - std::mem::replace(&mut self.size_at_last_keyframe, size)) > self.limit
    }
}

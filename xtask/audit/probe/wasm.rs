//! Standard streams for `wasm32-unknown-unknown`, which has none. `run.mjs` supplies the other end.

#![allow(unsafe_code, reason = "calls to the host")]

use std::io::{self, Read, Write};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Fills at most `length` bytes from standard input, and returns how many.
    #[link_name = "read_input"]
    fn read(buffer: *mut u8, length: usize) -> usize;
    /// Sends `length` bytes to standard output (1) or standard error (2).
    #[link_name = "write_output"]
    fn write(descriptor: u32, buffer: *const u8, length: usize);
}

pub struct Input;
pub struct Output(u32);

pub fn stdin() -> Input {
    Input
}

pub fn stdout() -> Output {
    Output(1)
}

/// Without this, a panic shows only as `unreachable`.
pub fn report_panics() {
    std::panic::set_hook(Box::new(|panic| drop(writeln!(Output(2), "{panic}"))));
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the host writes within the slice, and only during the call.
        Ok(unsafe { read(buffer.as_mut_ptr(), buffer.len()) })
    }
}

impl Write for Output {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        // SAFETY: the host reads within the slice, and only during the call.
        unsafe { write(self.0, buffer.as_ptr(), buffer.len()) };
        Ok(buffer.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

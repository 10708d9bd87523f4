//! Reads one request from standard input, and writes the answer to standard output.

#[cfg(target_arch = "wasm32")]
mod wasm;

use std::io::{self, Write};
#[cfg(not(target_arch = "wasm32"))]
use std::io::{stdin, stdout};

#[cfg(target_arch = "wasm32")]
use wasm::{stdin, stdout};

fn main() -> io::Result<()> {
    #[cfg(target_arch = "wasm32")]
    wasm::report_panics();
    let request: surefoot_probe::Request = serde_json::from_str(&io::read_to_string(stdin())?)?;
    stdout().write_all(&serde_json::to_vec(&request.answer())?)
}

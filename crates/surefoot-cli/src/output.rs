//! Where results go.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

/// A file, or standard output. When a reader such as `head` closes the pipe, the rest is dropped.
pub struct Output {
    name: String,
    writer: Option<BufWriter<Box<dyn Write>>>,
}

impl Output {
    pub fn stdout() -> Self {
        Self::new("standard output", io::stdout())
    }

    /// `-` is standard output.
    pub fn create(path: &Path) -> Result<Self> {
        if is_stdout(path) {
            return Ok(Self::stdout());
        }
        let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self::new(path.display(), file))
    }

    fn new(name: impl Display, writer: impl Write + 'static) -> Self {
        Self { name: name.to_string(), writer: Some(BufWriter::new(Box::new(writer))) }
    }

    pub fn is_closed(&self) -> bool {
        self.writer.is_none()
    }

    pub fn line(&mut self, line: impl Display) -> Result<()> {
        self.attempt(|writer| writeln!(writer, "{line}"))
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.attempt(|writer| writer.write_all(bytes))
    }

    pub fn finish(mut self) -> Result<()> {
        self.attempt(Write::flush)
    }

    fn attempt(
        &mut self,
        write: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>,
    ) -> Result<()> {
        match self.writer.as_mut().map_or(Ok(()), write) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                self.writer = None;
                Ok(())
            }
            result => result.with_context(|| format!("cannot write {}", self.name)),
        }
    }
}

/// Writes lines for people on standard output.
pub fn say(lines: impl IntoIterator<Item = impl Display>) -> Result<()> {
    let mut output = Output::stdout();
    lines.into_iter().try_for_each(|line| output.line(crate::words::one_line(line)))?;
    output.finish()
}

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

/// Refuses an output that is one of the inputs, under whatever name or link.
pub fn check_not_input<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    match inputs.into_iter().find(|input| is_same_file(output, input)) {
        Some(input) => bail!("{} is an input, and will not be overwritten", input.display()),
        None => Ok(()),
    }
}

/// Whether two paths lead to one file, or would once it is created.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    if is_stdout(a) || is_stdout(b) {
        return false;
    }
    // Comparing opens both, and to open a named pipe can wait for ever.
    if a.is_file() && b.is_file() {
        return same_file::is_same_file(a, b).unwrap_or(false);
    }
    !a.exists() && future_path(a).is_some_and(|path| Some(path) == future_path(b))
}

fn future_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

//! Reading a file of bounded size.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::error::{LevelError, LevelErrorKind, check_limit};
use super::level_limits::MAX_FILE_BYTES;

/// Where a level's other files are looked for.
#[derive(Clone, Copy)]
pub(super) enum Folder<'a> {
    /// On disk, with the list to which those that are opened are added.
    Path(&'a Path, &'a RefCell<Vec<PathBuf>>),
    /// The caller has them, by their relative paths.
    Given(&'a dyn Fn(&str) -> Option<Vec<u8>>),
}

impl Folder<'_> {
    /// Reads the first of these names that exists, as far as `length`.
    pub fn read(self, names: &[PathBuf], length: u64) -> Result<Vec<u8>, LevelError> {
        match self {
            Self::Path(folder, opened) => {
                let found = names.iter().map(|name| folder.join(name)).find(|path| path.exists());
                let path = found.unwrap_or_else(|| folder.join(&names[0]));
                opened.borrow_mut().push(path.clone());
                read(&path, Some(length))
            }
            Self::Given(open) => {
                let found = names.iter().find_map(|name| open(name.to_str()?));
                found.ok_or_else(|| unreadable(io::ErrorKind::NotFound.into()))
            }
        }
    }
}

/// Reads a regular file: all of it, or its start up to `at_most` bytes.
pub(super) fn read(path: &Path, at_most: Option<u64>) -> Result<Vec<u8>, LevelError> {
    // Opening a pipe can block for good, and a device may never end, so look before opening.
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        let cause = if metadata.is_dir() { "it is a folder, not a file" } else { "it is not a regular file" };
        return Err(LevelError::new(LevelErrorKind::Io, cause));
    }
    let length = metadata.len().min(at_most.unwrap_or(u64::MAX));
    check_limit("bytes", length, MAX_FILE_BYTES)?;

    let mut bytes = Vec::with_capacity(length as usize);
    File::open(path).and_then(|file| file.take(length).read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(bytes)
}

fn unreadable(error: io::Error) -> LevelError {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "the file is missing".to_owned(),
        _ => format!("the file cannot be read: {error}"),
    };
    LevelError::new(LevelErrorKind::Io, cause)
}

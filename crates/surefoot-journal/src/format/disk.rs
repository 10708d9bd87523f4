//! Reading a file within the size limit, and replacing one atomically.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{FileKind, MAGIC_SIZE, MAX_FILE_SIZE, check_magic, check_size};
use crate::{FileError, Simulation};

/// Reads no further than it takes to see that a file is too large, or of another kind.
pub(crate) fn read<S: Simulation>(path: &Path, kind: FileKind) -> Result<Vec<u8>, FileError> {
    let file = File::open(path)?;
    check_size(file.metadata()?.len())?;
    let mut bytes = Vec::new();
    (&file).take(MAGIC_SIZE as u64).read_to_end(&mut bytes)?;
    check_magic::<S>(&bytes, kind)?;
    // A pipe tells no size, and a file can grow.
    file.take(MAX_FILE_SIZE).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whatever fails, and whenever, `path` has either its old bytes or all of the new ones.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let (draft, mut file) = create_beside(path)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| {
        // The error that matters is the first.
        let _ = fs::remove_file(&draft);
    })
}

/// A new file in the same folder, as a rename is atomic only within one file system.
fn create_beside(path: &Path) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0_u64;
    loop {
        let draft = path.with_file_name(format!(".snapshot-{attempt}.tmp"));
        match File::create_new(&draft) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
            created => return created.map(|file| (draft, file)),
        }
    }
}

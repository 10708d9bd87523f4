//! Why a level was refused.

use std::fmt::Display;
use std::path::{Path, PathBuf};

/// Why a level was refused. It prints as one line that names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {}", one_line(&self.subject()), one_line(&self.cause))]
#[non_exhaustive]
pub struct LevelError {
    kind: LevelErrorKind,
    path: Option<PathBuf>,
    cause: String,
}

/// The class of a [`LevelError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LevelErrorKind {
    /// The [`LevelOptions`](super::LevelOptions) are out of range, or a pattern matches nothing.
    Options,
    /// The file, or a buffer that it needs, is missing or cannot be read.
    Io,
    /// The file is cut short or breaks the rules of its format.
    Malformed,
    /// The file needs something that is not read, such as another format or an unknown extension.
    Unsupported,
    /// The file holds no triangles.
    Empty,
    /// The level is beyond one of the [`level_limits`](super::level_limits).
    Limit,
}

impl LevelError {
    /// The class of the error.
    pub fn kind(&self) -> LevelErrorKind {
        self.kind
    }

    /// The level's file, unless it was read from bytes.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(super) fn new(kind: LevelErrorKind, cause: impl Into<String>) -> Self {
        Self { kind, path: None, cause: cause.into() }
    }

    /// The same error, as one of a file. [`Level::select`](super::Level::select) does not know where a level came from.
    #[must_use]
    pub fn in_file(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    /// Puts a place in the file before the cause.
    pub(super) fn at(self, place: impl Display) -> Self {
        Self { cause: format!("{place}: {}", self.cause), ..self }
    }

    fn subject(&self) -> String {
        self.path().map_or_else(|| "level".to_owned(), |path| path.display().to_string())
    }
}

pub(super) fn malformed(cause: impl Into<String>) -> LevelError {
    LevelError::new(LevelErrorKind::Malformed, cause)
}

pub(super) fn unsupported(cause: impl Into<String>) -> LevelError {
    LevelError::new(LevelErrorKind::Unsupported, cause)
}

pub(super) fn check_limit(what: &str, count: u64, limit: u64) -> Result<(), LevelError> {
    if count > limit {
        let cause = format!("too many {what}: at least {count}, and the limit is {limit}");
        return Err(LevelError::new(LevelErrorKind::Limit, cause));
    }
    Ok(())
}

/// Shortens text from the file, which may be megabytes long, by leaving out its middle.
pub fn excerpt(text: &str) -> String {
    const KEPT_AT_EACH_END: usize = 60;
    let head = text.char_indices().nth(KEPT_AT_EACH_END);
    let tail = text.char_indices().nth_back(KEPT_AT_EACH_END);
    match (head, tail) {
        (Some((head, _)), Some((tail, _))) if head < tail => format!("{}…{}", &text[..head], &text[tail..]),
        _ => text.to_owned(),
    }
}

/// Escapes what would break the line or steer a terminal.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line
}

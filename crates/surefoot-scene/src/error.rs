use std::fmt;

use crate::level::one_line;

/// Why a scene cannot be read or cannot go on. It prints as one line: `yard.toml: line 12: the cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct SceneError {
    file: String,
    line: Option<usize>,
    cause: String,
}

impl SceneError {
    pub(crate) fn new(file: &str, line: Option<usize>, cause: impl fmt::Display) -> Self {
        Self { file: file.to_owned(), line, cause: cause.to_string() }
    }

    /// The line at fault, counted from 1. A fault of the whole file has none.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong, without the file and the line.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", one_line(&self.file))?;
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&one_line(&self.cause))
    }
}

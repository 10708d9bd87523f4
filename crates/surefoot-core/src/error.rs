use std::fmt::Display;

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value makes no sense: a NaN, a negative radius, a joint from a body to itself.
    Invalid,
    /// A value makes sense but is past one of the [`limits`](crate::limits).
    Limit,
    /// The call is sound but the world does not allow it now, as when there is no room to stand up.
    State,
    /// An id names an object that is gone.
    Stale,
}

/// A refused call, which changed nothing. The message names the field, the value and what is allowed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    field: &'static str,
    message: Box<str>,
}

impl Error {
    /// Why the call was refused.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The name of the field or argument at fault.
    pub fn field(&self) -> &'static str {
        self.field
    }

    /// `problem` goes on from the field's name: "is -1, but must be above 0".
    #[doc(hidden)]
    #[cold]
    pub fn new(kind: ErrorKind, field: &'static str, problem: impl Display) -> Self {
        Self { kind, field, message: format!("{field} {problem}").into() }
    }

    #[doc(hidden)]
    #[cold]
    pub fn invalid(field: &'static str, problem: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, field, problem)
    }

    #[doc(hidden)]
    #[cold]
    pub fn limit(field: &'static str, problem: impl Display) -> Self {
        Self::new(ErrorKind::Limit, field, problem)
    }
}

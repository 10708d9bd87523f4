//! The engine's errors, as a `SurefootError`.

use std::fmt::Display;

use surefoot::replication::MessageError;
use surefoot::scene::internal::Fault;
use surefoot::scene::{LevelError, SceneError};
use surefoot::{Error, ErrorKind, FileError, ReplayError, TickNotHeld};
use wasm_bindgen::prelude::*;

use crate::input::camel_case;

#[wasm_bindgen(raw_module = "./errors.js")]
extern "C" {
    type SurefootError;

    #[wasm_bindgen(constructor)]
    fn new(kind: &str, message: &str, field: &str) -> SurefootError;
}

pub type Result<T> = std::result::Result<T, Thrown>;

/// What a call throws: one of ours, or whatever a callback threw.
pub struct Thrown(pub JsValue);

impl Thrown {
    pub fn new(kind: &str, message: impl Display) -> Self {
        Self(SurefootError::new(kind, &message.to_string(), "").into())
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}

impl From<Fault> for Thrown {
    fn from(Fault { kind, field, cause, .. }: Fault) -> Self {
        let kind = match kind {
            ErrorKind::Limit => "limit",
            ErrorKind::State => "state",
            ErrorKind::Stale => "stale",
            _ => "invalid",
        };
        // The engine's messages begin with their field.
        let key = camel_case(field);
        let message = cause.strip_prefix(field).map_or(cause.clone(), |rest| format!("{key}{rest}"));
        Self(SurefootError::new(kind, &message, &key).into())
    }
}

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Fault::from(error).into()
    }
}

macro_rules! kinds {
    ($($Error:ty => $kind:literal,)*) => {$(
        impl From<$Error> for Thrown {
            fn from(error: $Error) -> Self {
                Self::new($kind, error)
            }
        }
    )*};
}

kinds! {
    FileError => "file",
    LevelError => "level",
    MessageError => "message",
    ReplayError => "replay",
    SceneError => "scene",
    TickNotHeld => "state",
}

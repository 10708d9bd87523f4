//! Errors as a status and a message.

use std::any::Any;
use std::cell::Cell;
use std::fmt::Display;

use engine::replication::MessageError;
use engine::scene::{LevelError, SceneError};
use engine::{Error, ErrorKind, FileError, ReplayError, TickNotHeld};

use crate::api::Status;
use crate::boundary::shielded;

pub type Result<T> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub struct Failure {
    status: Status,
    cause: String,
}

/// Text that ends in a zero. It is not on the heap, so a thread needs no destructor and the library can be unloaded.
#[derive(Clone, Copy)]
pub struct Message([u8; 1024]);

thread_local! {
    static LAST: Cell<Message> = const { Cell::new(Message::EMPTY) };
    static LENT: Cell<Message> = const { Cell::new(Message::EMPTY) };
}

impl Message {
    pub const EMPTY: Self = Self([0; _]);

    pub fn last_on_this_thread() -> Self {
        LAST.get()
    }

    /// A copy that lasts until this thread asks for another, whatever other threads do meanwhile.
    pub fn lend(self) -> *const u8 {
        LENT.set(self);
        LENT.with(|lent| lent.as_ptr().cast())
    }
}

impl Failure {
    pub fn new(status: Status, cause: impl Display) -> Self {
        Self { status, cause: cause.to_string() }
    }

    pub fn invalid(cause: impl Display) -> Self {
        Self::new(Status::INVALID, cause)
    }

    pub fn null(name: &str) -> Self {
        Self::new(Status::NULL_POINTER, format_args!("{name} is null"))
    }

    pub fn panic(payload: &(dyn Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Self::new(Status::PANIC, format_args!("a fault in Surefoot: {text}"))
    }

    pub fn message(&self) -> Message {
        let mut message = Message::EMPTY;
        let length = self.cause.floor_char_boundary(message.0.len() - 1);
        message.0[..length].copy_from_slice(&self.cause.as_bytes()[..length]);
        message
    }
}

/// The whole of a call that takes no world.
pub fn call(work: impl FnOnce() -> Result<()>) -> Status {
    report(shielded(work))
}

pub fn destroy<T>(handle: Option<Box<T>>) {
    call(|| {
        drop(handle);
        Ok(())
    });
}

/// A pointer to a part of a handle, or else null.
pub fn lend<T>(part: Result<&T>) -> *const T {
    let pointer = part.as_ref().map_or(std::ptr::null(), |&part| part);
    report(part.map(drop));
    pointer
}

pub fn report(result: Result<()>) -> Status {
    let Err(failure) = result else { return Status::OK };
    LAST.set(failure.message());
    failure.status
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Limit => Status::LIMIT,
            ErrorKind::State => Status::STATE,
            ErrorKind::Stale => Status::STALE,
            _ => Status::INVALID,
        };
        Self::new(status, error)
    }
}

macro_rules! statuses {
    ($($Error:ty => $status:ident,)*) => {$(
        impl From<$Error> for Failure {
            fn from(error: $Error) -> Self {
                Self::new(Status::$status, error)
            }
        }
    )*};
}

statuses! {
    FileError => FILE,
    LevelError => FILE,
    MessageError => MESSAGE,
    ReplayError => REPLAY,
    SceneError => SCENE,
    TickNotHeld => STATE,
}

#[test]
fn a_panic_becomes_a_status_and_a_long_message_is_cut_between_characters() {
    assert_eq!(call(|| panic!("{}", "é".repeat(2000))), Status::PANIC);
    let message = Message::last_on_this_thread();
    let text = std::ffi::CStr::from_bytes_until_nul(&message.0).unwrap().to_str().unwrap();
    assert!(text.starts_with("a fault in Surefoot: éé"), "{text}");
}

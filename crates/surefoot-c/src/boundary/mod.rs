//! All that cannot be checked: the caller's pointers, and the processor's floating-point mode.

mod float_mode;
mod growable;
mod pointers;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use growable::{Growable, Head, Layout};
pub use pointers::{Buffer, Context, In, Length, List, Mut, New, Optional, Out, Text};

use crate::failure::{Failure, Result};

/// Runs a call in the default floating-point mode, and lets no panic out.
pub fn shielded<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    float_mode::in_default(|| {
        catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|it| Err(Failure::panic(&*it)))
    })
}

//! The caller's pointers. Only C makes one, and it keeps what each type states for the length of the call.
//! A `Length` is that of the `List` or the `Buffer` just before it.

use std::ffi::{CStr, c_char, c_void};
use std::{ptr, slice};

use crate::api::Status;
use crate::failure::{Failure, Result};

/// `const T *`: null, or a `T`.
#[repr(transparent)]
pub struct In<T>(pub(super) *const T);

/// An `In` for which null means the default.
#[repr(transparent)]
pub struct Optional<T>(In<T>);

/// `T *`: null, or a handle that the call changes through the handle's own lock.
#[repr(transparent)]
pub struct Mut<T>(In<T>);

/// `T *`: null, or room for a `T`.
#[repr(transparent)]
pub struct Out<T>(pub(super) *mut T);

/// `const T *`: null, or as many items as its `Length` says.
#[repr(transparent)]
pub struct List<T>(pub(super) *const T);

/// `T *`: null, or room for as many items as its `Length` says.
#[repr(transparent)]
pub struct Buffer<T>(*mut T);

#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Length(pub(super) usize);

/// `const char *`: null, or text that ends in a zero.
#[repr(transparent)]
pub struct Text(*const c_char);

/// `void *`, which is only handed back to a callback.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Context(*mut c_void);

macro_rules! null_by_default {
    ($($Pointer:ident = $null:expr),*) => {$(
        impl<T> Default for $Pointer<T> {
            fn default() -> Self {
                Self($null)
            }
        }
    )*};
}
null_by_default!(In = ptr::null(), Optional = In::default(), List = ptr::null(), Buffer = ptr::null_mut());

impl<T> In<T> {
    /// For a handle. A struct that may grow is shorter than a `T` in an older program, so `read` that.
    pub fn get(&self, name: &str) -> Result<&T> {
        // SAFETY: it is null or a `T`.
        unsafe { self.0.as_ref() }.ok_or_else(|| Failure::null(name))
    }
}

impl<T> Optional<T> {
    pub fn given(&self) -> Option<&In<T>> {
        Some(&self.0).filter(|it| !it.0.is_null())
    }
}

impl<T> Mut<T> {
    pub fn get(&self, name: &str) -> Result<&T> {
        self.0.get(name)
    }

    pub fn shared(self) -> In<T> {
        self.0
    }
}

impl<T> Out<T> {
    /// Does the work only if its result has somewhere to go.
    pub fn fill(self, name: &str, work: impl FnOnce() -> Result<T>) -> Result<()> {
        if self.0.is_null() {
            return Err(Failure::null(name));
        }
        let value = work()?;
        // SAFETY: it is room for a `T`.
        unsafe { self.0.write(value) };
        Ok(())
    }
}

/// `T **`, for a handle that the caller will own.
pub type New<T> = Out<Option<Box<T>>>;

impl<T> New<T> {
    /// Hands the caller a new handle, or null.
    pub fn create(self, name: &str, work: impl FnOnce() -> Result<T>) -> Result<()> {
        Self(self.0).fill(name, || Ok(None))?;
        self.fill(name, || work().map(|it| Some(Box::new(it))))
    }
}

impl Length {
    fn holds(self, needed: usize) -> Result<()> {
        let cause = format_args!("the buffer holds {} items, and {needed} are needed", self.0);
        if needed <= self.0 { Ok(()) } else { Err(Failure::new(Status::TOO_SMALL, cause)) }
    }

    /// Whether there is an item. A negative count from C arrives as one that no memory holds.
    pub(super) fn has_any<T>(self, name: &str, items: *const T) -> Result<bool> {
        match self.0 {
            0 => Ok(false),
            _ if items.is_null() => Err(Failure::null(name)),
            count if count <= isize::MAX as usize / size_of::<T>() => Ok(true),
            count => Err(Failure::new(Status::LIMIT, format_args!("{name} cannot have {count} items"))),
        }
    }
}

impl<T> List<T> {
    pub fn get(&self, name: &str, count: Length) -> Result<&[T]> {
        // SAFETY: it holds `count` items.
        Ok(if count.has_any(name, self.0)? { unsafe { slice::from_raw_parts(self.0, count.0) } } else { &[] })
    }
}

impl<T> Buffer<T> {
    pub fn check(&self, capacity: Length) -> Result<()> {
        capacity.has_any("the buffer", self.0).map(drop)
    }

    /// Writes as many as fit, and returns how many there are.
    pub fn write(&self, capacity: Length, items: impl IntoIterator<Item = T>) -> Result<usize> {
        self.check(capacity)?;
        Ok(items.into_iter().fold(0, |place, item| {
            if place < capacity.0 {
                // SAFETY: it is room for `capacity` items.
                unsafe { self.0.add(place).write(item) };
            }
            place + 1
        }))
    }

    /// Does the work only if its list has somewhere to go, and fails if that is too small.
    pub fn fill<I: IntoIterator<Item = T>>(
        self,
        capacity: Length,
        count: Out<usize>,
        work: impl FnOnce() -> Result<I>,
    ) -> Result<()> {
        let mut needed = 0;
        count.fill("count", || {
            self.check(capacity)?;
            needed = self.write(capacity, work()?)?;
            Ok(needed)
        })?;
        capacity.holds(needed)
    }

    /// For work that cannot be done twice, and gives at most `most` items. A buffer for fewer is refused beforehand.
    pub fn fill_within<I: IntoIterator<Item = T>>(
        self,
        capacity: Length,
        count: Out<usize>,
        most: usize,
        work: impl FnOnce() -> Result<I>,
    ) -> Result<()> {
        Out(count.0).fill("count", || Ok(most))?;
        capacity.holds(most)?;
        self.fill(capacity, count, work)
    }
}

impl Buffer<c_char> {
    /// Text that does not fit is cut short, and still ends in a zero.
    pub fn fill_text(self, capacity: Length, count: Out<usize>, text: &str) -> Result<()> {
        let (kept, cut) = text.split_at(text.floor_char_boundary(capacity.0.saturating_sub(1)));
        self.fill(capacity, count, || {
            Ok(kept.bytes().chain([0]).chain(cut.bytes()).map(|byte| byte as c_char))
        })
    }
}

impl Text {
    pub fn get(&self, name: &str) -> Result<&str> {
        if self.0.is_null() {
            return Err(Failure::null(name));
        }
        // SAFETY: it ends in a zero.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().map_err(|_| Failure::invalid(format_args!("{name} is not UTF-8")))
    }
}

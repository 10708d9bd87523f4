//! Structs that begin with their size. The caller's may end before ours does, and the rest then has its defaults.

use std::ptr;

use super::{In, Length, List, Optional, Out};
use crate::failure::{Failure, Result};
use crate::mirror::{FromRust, ToRust};

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Head {
    size: u32,
    tag: u32,
}

/// What `mirror!` knows of a `repr(C)` struct that begins with a `Head` and owns nothing.
pub struct Layout {
    pub name: &'static str,
    /// Where each field after the head begins, and the struct ends.
    pub offsets: &'static [usize],
}

/// # Safety
///
/// `LAYOUT` must be true of the type.
pub unsafe trait Growable: Default {
    const LAYOUT: Layout;
}

impl Layout {
    /// Tells a struct that we made from one that is zeroed, never set, or of another type. It is the FNV-1a of the name.
    const fn tag(&self) -> u32 {
        let (mut hash, mut rest) = (0x811c_9dc5_u32, self.name.as_bytes());
        while let [byte, others @ ..] = rest {
            (hash, rest) = ((hash ^ *byte as u32).wrapping_mul(0x0100_0193), others);
        }
        hash
    }

    fn check(&self, name: &str, size: usize) -> Result<usize> {
        let ours = self.offsets[self.offsets.len() - 1];
        let hint = if size > ours { ", so it may be from a later header" } else { "" };
        let cause = format_args!("{name} has the size {size}, but that of this library is {ours}{hint}");
        if self.offsets.contains(&size) { Ok(size) } else { Err(Failure::invalid(cause)) }
    }
}

fn size_at<T: Growable>(name: &str, given: *const T) -> Result<usize> {
    // SAFETY: it is null, or begins with a head.
    let head = unsafe { given.cast::<Head>().as_ref() }.ok_or_else(|| Failure::null(name))?;
    if head.tag != const { T::LAYOUT.tag() } {
        return Err(Failure::invalid(format_args!("{name} was not made by the sf_default_… of its type")));
    }
    T::LAYOUT.check(name, head.size as usize)
}

impl<T: Growable> In<T> {
    pub fn read(&self, name: &str) -> Result<T> {
        let (size, mut whole) = (size_at(name, self.0)?, T::default());
        // SAFETY: the caller's has `size` bytes, which end between two of our fields.
        unsafe { ptr::copy_nonoverlapping(self.0.cast::<u8>(), (&raw mut whole).cast(), size) };
        Ok(whole)
    }

    /// Its twin in the engine.
    pub fn take<R>(&self, name: &str) -> Result<R>
    where
        T: ToRust<R>,
    {
        self.read(name)?.rust()
    }
}

impl<T: Growable> Optional<T> {
    pub fn read(&self, name: &str) -> Result<T> {
        self.given().map_or_else(|| Ok(T::default()), |it| it.read(name))
    }

    pub fn take<R>(&self, name: &str) -> Result<R>
    where
        T: ToRust<R>,
    {
        self.read(name)?.rust()
    }
}

impl<T: Growable> List<T> {
    /// Each item's own size leads to the next.
    pub fn read(&self, name: &str, count: Length) -> Result<Vec<T>> {
        count.has_any(name, self.0)?;
        let mut next = self.0;
        let read = |_| {
            let item = In(next).read(name)?;
            next = next.wrapping_byte_add(size_at(name, next)?);
            Ok(item)
        };
        (0..count.0).map(read).collect()
    }
}

impl<T: Growable> Out<T> {
    /// Writes the defaults into a struct of `size` bytes.
    pub fn init(self, size: usize) -> Result<()> {
        if self.0.is_null() {
            return Err(Failure::null("the struct"));
        }
        let head = Head { size: T::LAYOUT.check("the struct", size)? as u32, tag: const { T::LAYOUT.tag() } };
        // SAFETY: it is room for `size` bytes, which hold a head.
        unsafe { self.0.cast::<Head>().write(head) };
        self.update("the struct", |_| Ok(T::default()))
    }

    pub fn put<R>(self, name: &str, rust: &R) -> Result<()>
    where
        T: FromRust<R>,
    {
        self.update(name, |_| Ok(T::of(rust)))
    }

    /// Does the work only if its result has somewhere to go. `work` gets the struct, for the fields that go in.
    pub fn update(self, name: &str, work: impl FnOnce(&In<T>) -> Result<T>) -> Result<()> {
        let size = size_at(name, self.0)?;
        let (whole, head) = (work(&In(self.0))?, size_of::<Head>());
        // SAFETY: the caller's has `size` bytes, and ours at least as many.
        unsafe {
            let (from, to) = ((&raw const whole).cast::<u8>(), self.0.cast::<u8>());
            ptr::copy_nonoverlapping(from.add(head), to.add(head), size - head);
        }
        Ok(())
    }
}

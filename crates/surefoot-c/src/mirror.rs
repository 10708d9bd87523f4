//! C's twins of the engine's types. Each lists its fields once, in the order that the header promises.
//!
//! A field is the engine's field of the same name, or the one at `#[at(path)]`. One that is marked `#[own]` has no twin,
//! and the function that takes it reads it. A struct that may grow begins with a `head`, which names the function that
//! writes its defaults.

use crate::failure::Result;

pub trait FromRust<R> {
    fn of(rust: &R) -> Self;
}

pub trait ToRust<R> {
    fn rust(&self) -> Result<R>;
}

/// A list as C sees it.
pub fn each<R, C: FromRust<R>>(items: impl IntoIterator<Item = R>) -> impl Iterator<Item = C> {
    items.into_iter().map(|item| C::of(&item))
}

pub fn all<R, C: ToRust<R>>(items: &[C]) -> Result<Vec<R>> {
    items.iter().map(C::rust).collect()
}

macro_rules! same {
    ($($Type:ty),*) => {$(
        impl FromRust<$Type> for $Type {
            fn of(rust: &Self) -> Self {
                *rust
            }
        }

        impl ToRust<$Type> for $Type {
            fn rust(&self) -> Result<Self> {
                Ok(*self)
            }
        }
    )*};
}
same!(bool, u16, u32, u64, f64);

/// `sf_maybe_…`, for a value that can be absent.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Maybe<T> {
    is_set: bool,
    value: T,
}

impl<R, C: FromRust<R> + Default> FromRust<Option<R>> for Maybe<C> {
    fn of(rust: &Option<R>) -> Self {
        Self { is_set: rust.is_some(), value: rust.as_ref().map(C::of).unwrap_or_default() }
    }
}

impl<R, C: ToRust<R>> ToRust<Option<R>> for Maybe<C> {
    fn rust(&self) -> Result<Option<R>> {
        self.is_set.then(|| self.value.rust()).transpose()
    }
}

/// `#[of(Type)]` marks a result, and `#[of(Type = default)]` a struct that goes both ways.
macro_rules! mirror {
    (@get $rust:ident $field:ident [doc $($text:tt)*] $($how:tt)*) => { mirror!(@get $rust $field $($how)*) };
    (@get $rust:ident head $init:tt) => { Default::default() };
    (@get $rust:ident $field:ident [own]) => { Default::default() };
    (@get $rust:ident $field:ident [at($($path:tt)+)]) => { $crate::mirror::FromRust::of(&$rust.$($path)+) };
    (@get $rust:ident $field:ident) => { mirror!(@get $rust $field [at($field)]) };

    (@set $rust:ident $c:ident $field:ident [doc $($text:tt)*] $($how:tt)*) => { mirror!(@set $rust $c $field $($how)*) };
    (@set $rust:ident $c:ident head $init:tt) => {};
    (@set $rust:ident $c:ident $field:ident [own]) => {};
    (@set $rust:ident $c:ident $field:ident [at($($path:tt)+)]) => { $rust.$($path)+ = $c.$field.rust()? };
    (@set $rust:ident $c:ident $field:ident) => { mirror!(@set $rust $c $field [at($field)]) };

    (@convert $Name:ident ($Rust:ty) $(($field:ident $($how:tt)*))*) => {
        impl $crate::mirror::FromRust<$Rust> for $Name {
            fn of(rust: &$Rust) -> Self {
                Self { $($field: mirror!(@get rust $field $($how)*)),* }
            }
        }
    };
    (@convert $Name:ident ($Rust:ty = $default:expr) $(($field:ident $($how:tt)*))*) => {
        mirror!(@convert $Name ($Rust) $(($field $($how)*))*);

        impl Default for $Name {
            fn default() -> Self {
                $crate::mirror::FromRust::<$Rust>::of(&$default)
            }
        }

        impl $crate::mirror::ToRust<$Rust> for $Name {
            fn rust(&self) -> $crate::failure::Result<$Rust> {
                let mut rust: $Rust = $default;
                $(mirror!(@set rust self $field $($how)*);)*
                Ok(rust)
            }
        }
    };

    (@grow $Name:ident (head [init($init:ident)]) $(($field:ident $($how:tt)*))*) => {
        // SAFETY: the offsets are the compiler's.
        unsafe impl $crate::boundary::Growable for $Name {
            const LAYOUT: $crate::boundary::Layout = $crate::boundary::Layout {
                name: stringify!($Name),
                offsets: &[$(std::mem::offset_of!($Name, $field),)* size_of::<$Name>()],
            };
        }

        #[unsafe(no_mangle)]
        pub extern "C" fn $init(value: $crate::boundary::Out<$Name>, size: usize) -> $crate::api::Status {
            $crate::failure::call(|| value.init(size))
        }
    };
    (@grow $Name:ident $($field:tt)*) => {};

    ($(
        $(#[doc = $doc:literal])*
        #[of $of:tt]
        $(#[derive $derive:tt])?
        pub struct $Name:ident {
            $($(#[$($how:tt)+])* $field:ident: $Type:ty,)*
        }
    )*) => {$(
        $(#[derive $derive])?
        #[repr(C)]
        pub struct $Name {
            $(pub(crate) $field: $Type,)*
        }

        mirror!(@convert $Name $of $(($field $([$($how)+])*))*);
        mirror!(@grow $Name $(($field $([$($how)+])*))*);
    )*};
}

/// Where `enums!` finds the engine's.
pub mod twin {
    pub use engine::scene::UpAxis;
    pub use engine::*;
}

/// Numbers with names, since C can pass any number. `Variant = n` is the twin of the engine's variant.
macro_rules! enums {
    ($($(#[doc = $doc:literal])* pub enum $Name:ident { $($Variant:ident = $number:literal,)* })*) => {$(
        #[derive(Clone, Copy, Default)]
        #[repr(transparent)]
        pub struct $Name(u32);

        impl $crate::mirror::FromRust<$crate::mirror::twin::$Name> for $Name {
            fn of(rust: &$crate::mirror::twin::$Name) -> Self {
                let twins = [$(($crate::mirror::twin::$Name::$Variant, $number)),*];
                Self(twins.iter().find(|(variant, _)| variant == rust).map_or(u32::MAX, |&(_, number)| number))
            }
        }

        impl $crate::mirror::ToRust<$crate::mirror::twin::$Name> for $Name {
            fn rust(&self) -> $crate::failure::Result<$crate::mirror::twin::$Name> {
                match self.0 {
                    $($number => Ok($crate::mirror::twin::$Name::$Variant),)*
                    other => Err($crate::failure::Failure::invalid(format_args!("{other} is no {}", stringify!($Name)))),
                }
            }
        }
    )*};
}

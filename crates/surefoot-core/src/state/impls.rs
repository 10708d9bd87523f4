//! [`State`] for numbers, containers and the maths types.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::SmallVec;
use surefoot_math::{Aabb, Mat3, Pose, Quat, Vec3};

use super::{ContentHash, Diff, Malformed, Reader, State, Writer};

macro_rules! integers {
    ($($Integer:ty),*) => {$(
        impl State for $Integer {
            #[inline]
            fn write(&self, out: &mut Writer) {
                out.bytes(&self.to_le_bytes());
            }
            fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
                input.array().map(Self::from_le_bytes)
            }
            fn diff(&self, other: &Self, diff: &mut Diff) {
                if self != other {
                    diff.report(self, other);
                }
            }
        }
    )*};
}
integers!(u8, u16, u32, u64, u128, i8, i16, i32, i64);

macro_rules! floats {
    ($($Float:ty),*) => {$(
        /// State is finite: a NaN or an infinity is not read back.
        impl State for $Float {
            #[inline]
            fn write(&self, out: &mut Writer) {
                out.bytes(&self.to_le_bytes());
            }
            fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
                let value = Self::from_le_bytes(input.array()?);
                Malformed::unless(value.is_finite(), "a number is not finite").map(|()| value)
            }
            fn diff(&self, other: &Self, diff: &mut Diff) {
                if self.to_bits() != other.to_bits() {
                    diff.report(format_args!("{self:?}"), format_args!("{other:?}"));
                }
            }
        }
    )*};
}
floats!(f32, f64);

macro_rules! records {
    ($($Record:ident { $($field:ident),* })*) => {$(
        impl State for $Record {
            #[inline]
            fn write(&self, out: &mut Writer) {
                $(self.$field.write(out);)*
            }
            fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
                Ok(Self { $($field: State::read(input)?),* })
            }
            fn diff(&self, other: &Self, diff: &mut Diff) {
                $(diff.field(stringify!($field), &self.$field, &other.$field);)*
            }
        }
    )*};
}
records!(Vec3 { x, y, z } Quat { x, y, z, w } Mat3 { x, y, z } Pose { position, rotation } Aabb { min, max });

impl State for bool {
    #[inline]
    fn write(&self, out: &mut Writer) {
        u8::from(*self).write(out);
    }
    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let byte = u8::read(input)?;
        Malformed::unless(byte < 2, "a flag is neither 0 nor 1").map(|()| byte == 1)
    }
    fn diff(&self, other: &Self, diff: &mut Diff) {
        if self != other {
            diff.report(self, other);
        }
    }
}

impl State for ContentHash {
    fn write(&self, out: &mut Writer) {
        out.bytes(&self.to_bytes());
    }
    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        input.array().map(Self::from_bytes)
    }
    fn diff(&self, other: &Self, diff: &mut Diff) {
        if self != other {
            diff.report(self, other);
        }
    }
}

impl State for String {
    fn write(&self, out: &mut Writer) {
        out.length(self.len());
        out.bytes(self.as_bytes());
    }
    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let length = input.length()?;
        Self::from_utf8(input.bytes(length)?.to_vec()).map_err(|_| Malformed::new("a text is not UTF-8"))
    }
    fn diff(&self, other: &Self, diff: &mut Diff) {
        if self != other {
            diff.report(format_args!("{self:?}"), format_args!("{other:?}"));
        }
    }
}

impl<T: State> State for Option<T> {
    #[inline]
    fn write(&self, out: &mut Writer) {
        self.is_some().write(out);
        if let Some(value) = self {
            value.write(out);
        }
    }
    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        bool::read(input)?.then(|| T::read(input)).transpose()
    }
    fn diff(&self, other: &Self, diff: &mut Diff) {
        match (self, other) {
            (Some(first), Some(second)) => first.diff(second, diff),
            (Some(_), None) => diff.report("present", "absent"),
            (None, Some(_)) => diff.report("absent", "present"),
            (None, None) => {}
        }
    }
}

impl<T: State> State for Box<T> {
    fn write(&self, out: &mut Writer) {
        T::write(self, out);
    }
    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        T::read(input).map(Self::new)
    }
    fn diff(&self, other: &Self, diff: &mut Diff) {
        T::diff(self, other, diff);
    }
}

impl<A: State, B: State> State for (A, B) {
    #[inline]
    fn write(&self, out: &mut Writer) {
        self.0.write(out);
        self.1.write(out);
    }
    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        Ok((A::read(input)?, B::read(input)?))
    }
    fn diff(&self, other: &Self, diff: &mut Diff) {
        diff.field("0", &self.0, &other.0);
        diff.field("1", &self.1, &other.1);
    }
}

impl<T: State, const N: usize> State for [T; N] {
    #[inline]
    fn write(&self, out: &mut Writer) {
        self.iter().for_each(|item| item.write(out));
    }
    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let items: SmallVec<[T; N]> = (0..N).map(|_| T::read(input)).collect::<Result<_, _>>()?;
        items.into_inner().map_err(|_| Malformed::new("an array is short"))
    }
    fn diff(&self, other: &Self, diff: &mut Diff) {
        diff_lists(self, other, diff);
    }
}

macro_rules! lists {
    ($($List:ty $(, $N:ident)?;)*) => {$(
        impl<T: State $(, const $N: usize)?> State for $List {
            #[inline]
            fn write(&self, out: &mut Writer) {
                out.length(self.len());
                self.iter().for_each(|item| item.write(out));
            }
            fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
                (0..input.length()?).map(|_| T::read(input)).collect()
            }
            fn diff(&self, other: &Self, diff: &mut Diff) {
                diff_lists(self, other, diff);
            }
        }
    )*};
}
lists!(Vec<T>; SmallVec<[T; N]>, N;);

/// As a list of its entries, in order.
impl<K: State + Ord, V: State> State for BTreeMap<K, V> {
    fn write(&self, out: &mut Writer) {
        out.length(self.len());
        for (key, value) in self {
            key.write(out);
            value.write(out);
        }
    }
    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let entries = Vec::<(K, V)>::read(input)?;
        Malformed::unless(entries.is_sorted_by(|a, b| a.0 < b.0), "a map's keys are out of order")?;
        Ok(Self::from_iter(entries))
    }
    fn diff(&self, other: &Self, diff: &mut Diff) {
        diff.field("length", &(self.len() as u64), &(other.len() as u64));
        for (index, (first, second)) in self.iter().zip(other).enumerate() {
            diff.item(format_args!("key {index}"), first.0, second.0);
            diff.item(format_args!("value {index}"), first.1, second.1);
        }
    }
}

/// As a list of its items, in order.
impl<T: State + Ord> State for BTreeSet<T> {
    fn write(&self, out: &mut Writer) {
        out.length(self.len());
        self.iter().for_each(|item| item.write(out));
    }
    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        let items = Vec::<T>::read(input)?;
        Malformed::unless(items.is_sorted_by(|a, b| a < b), "a set's items are out of order")?;
        Ok(Self::from_iter(items))
    }
    fn diff(&self, other: &Self, diff: &mut Diff) {
        diff.field("length", &(self.len() as u64), &(other.len() as u64));
        self.iter().zip(other).enumerate().for_each(|(index, (a, b))| diff.item(index, a, b));
    }
}

fn diff_lists<T: State>(first: &[T], second: &[T], diff: &mut Diff) {
    diff.field("length", &(first.len() as u64), &(second.len() as u64));
    for (index, (first, second)) in first.iter().zip(second).enumerate() {
        diff.item(index, first, second);
    }
}

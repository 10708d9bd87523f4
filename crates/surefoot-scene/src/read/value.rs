//! One value of a definition, and the types that it can be read as.

use std::borrow::Cow;
use std::fmt::Display;

use surefoot_core::internal::check;
use surefoot_dynamics::{BodyType, ConstraintKind, JointKind};
use surefoot_kinematic::{CharacterShape, SlopeSpeed};
use surefoot_math::{Pose, Quat, Vec3};

use super::table::fields;
use super::{Fault, Node, Result, Table, either};
use crate::scene_limits::MAX_TICKS;
use crate::script::Place;
use crate::{CharacterKind, UpAxis};

/// How a language writes a key that a scene file writes in snake_case.
pub type Spelling = fn(&str) -> Cow<'_, str>;

#[derive(Clone, Copy)]
pub struct Value<'a> {
    /// The key that it stands under, or that its list does.
    pub key: &'static str,
    pub node: &'a dyn Node,
    pub spell: Spelling,
}

impl<'a> Value<'a> {
    pub fn place(self) -> Place {
        self.node.place()
    }

    pub fn fault(self, cause: impl Display) -> Fault {
        Fault { field: self.key, ..Fault::new(self.place(), cause) }
    }

    /// Blames this value if the engine refused it.
    pub fn accept<T>(self, result: surefoot_core::Result<T>) -> Result<T> {
        result.map_err(|error| Fault { place: self.place(), ..error.into() })
    }

    pub fn read<T: FromValue<'a>>(self) -> Result<T> {
        T::from_value(self)
    }

    pub fn is_table(self) -> bool {
        self.node.keys().is_some()
    }

    pub fn is_list(self) -> bool {
        self.node.items().is_some()
    }

    /// Looks into a table without judging its other keys.
    pub fn peek(self, key: &'static str) -> Option<Self> {
        self.node.field(&(self.spell)(key)).map(|node| Self { key, node, ..self })
    }

    /// Reads a table, and then refuses any key that `read` did not ask for.
    pub fn table<T>(self, read: impl FnOnce(&mut Table<'a>) -> Result<T>) -> Result<T> {
        let keys = self.node.keys().ok_or_else(|| self.expected("a table"))?;
        let mut table = Table::new(self, keys);
        let output = read(&mut table)?;
        table.refuse_unknown_keys().map(|()| output)
    }

    pub fn expected(self, what: impl Display) -> Fault {
        let (key, found) = ((self.spell)(self.key), self.node.describe());
        self.fault(format_args!("`{key}` needs {what}, but has {found}"))
    }

    pub fn whole_number(self, least: i128, most: i128) -> Result<i128> {
        /// Past this, a float no longer holds every whole number.
        const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        let exact = || self.node.number().filter(|x| x.fract() == 0.0 && x.abs() <= EXACT);
        let number = self.node.integer().or_else(|| exact().map(|x| x as i128));
        let number = number.filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| self.expected(format_args!("a whole number from {least} to {most}")))
    }

    pub fn one_of<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let chosen = choices.iter().find(|(word, _)| self.node.text() == Some(word));
        let words = || either(choices.iter().map(|(word, _)| format!("{word:?}")));
        chosen.map(|&(_, choice)| choice).ok_or_else(|| self.expected(words()))
    }
}

pub trait FromValue<'a>: Sized {
    /// Whether it takes three numbers of a flat list.
    const IS_TRIPLE: bool = false;

    fn from_value(value: Value<'a>) -> Result<Self>;
}

/// A tick, or a number of them.
pub(super) struct Tick(pub u64);

/// Implements [`FromValue`] for each type, by an expression.
macro_rules! readers {
    ($value:ident: $($Type:ty => $read:expr,)*) => {$(
        impl<'a> FromValue<'a> for $Type {
            fn from_value($value: Value<'a>) -> Result<Self> {
                $read
            }
        }
    )*};
}

readers! { value:
    Value<'a> => Ok(value),
    bool => value.node.boolean().ok_or_else(|| value.expected("true or false")),
    &'a str => value.node.text().ok_or_else(|| value.expected("text in quotes")),
    f64 => value.node.number().filter(|it| it.is_finite()).ok_or_else(|| value.expected("a finite number")),
    u16 => value.whole_number(0, Self::MAX.into()).map(|number| number as Self),
    u32 => value.whole_number(0, Self::MAX.into()).map(|number| number as Self),
    i32 => value.whole_number(Self::MIN.into(), Self::MAX.into()).map(|number| number as Self),
    // Other TOML writers stop at 63 bits, and spell a mask of all bits as -1.
    u64 => value.whole_number(i64::MIN.into(), Self::MAX.into()).map(|bits| bits as Self),
    Tick => value.whole_number(0, MAX_TICKS.into()).map(|tick| Self(tick as u64)),
    Quat => rotation(value),
    Pose => value.table(|table| Ok(fields!(table, Self::IDENTITY, Pose { position, rotation }))),
    UpAxis => value.read::<&str>()?.parse().map_err(|error| value.fault(error)),
    BodyType => value.one_of(&[("static", Self::Static), ("kinematic", Self::Kinematic), ("dynamic", Self::Dynamic)]),
    CharacterKind => value.one_of(&Self::ALL.iter().map(|&kind| (kind.word(), kind)).collect::<Vec<_>>()),
    CharacterShape => value.one_of(&[("capsule", Self::Capsule), ("cylinder", Self::Cylinder), ("box", Self::Box)]),
    SlopeSpeed => value.one_of(&[("horizontal", Self::Horizontal), ("along_surface", Self::AlongSurface)]),
    ConstraintKind => value.one_of(&[("linear", Self::Linear), ("angular", Self::Angular)]),
    JointKind => value.one_of(&[
        ("fixed", Self::Fixed),
        ("ball", Self::Ball),
        ("hinge", Self::Hinge),
        ("slider", Self::Slider),
        ("distance", Self::Distance),
        ("general", Self::General),
    ]),
}

fn rotation(value: Value<'_>) -> Result<Quat> {
    if !value.is_table() {
        return value.read().map(|[x, y, z, w]: [f64; 4]| Quat::from_xyzw(x, y, z, w));
    }
    value.table(|table| {
        let axis = table.require("axis")?;
        let axis = table.accept(check::direction("axis", axis))?;
        Ok(Quat::from_axis_angle(axis, table.require("angle")?))
    })
}

impl FromValue<'_> for Vec3 {
    const IS_TRIPLE: bool = true;

    fn from_value(value: Value<'_>) -> Result<Self> {
        value.read::<[f64; 3]>().map(Self::from)
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Vec<T> {
    fn from_value(value: Value<'a>) -> Result<Self> {
        let read = |node: &'a dyn Node| Value { node, ..value }.read();
        match value.node.numbers().filter(|_| T::IS_TRIPLE).map(<[f64]>::as_chunks::<3>) {
            Some((triples, [])) => triples.iter().map(|triple| read(triple)).collect(),
            Some(_) => Err(value.expected("numbers in threes")),
            None => {
                value.node.items().ok_or_else(|| value.expected("a list"))?.into_iter().map(read).collect()
            }
        }
    }
}

impl<'a, T: FromValue<'a> + Copy + Default, const N: usize> FromValue<'a> for [T; N] {
    const IS_TRIPLE: bool = N == 3;

    fn from_value(value: Value<'a>) -> Result<Self> {
        let items = value.node.items().filter(|items| items.len() == N);
        let items = items.ok_or_else(|| value.expected(format_args!("a list of {N} numbers")))?;
        let mut array = [T::default(); N];
        for (slot, node) in array.iter_mut().zip(items) {
            *slot = Value { node, ..value }.read()?;
        }
        Ok(array)
    }
}

/// TOML has no null, so `false` too says that there is none.
impl<'a, T: FromValue<'a>> FromValue<'a> for Option<T> {
    fn from_value(value: Value<'a>) -> Result<Self> {
        let is_none = value.node.is_null() || value.node.boolean() == Some(false);
        if is_none { Ok(None) } else { value.read().map(Some) }
    }
}

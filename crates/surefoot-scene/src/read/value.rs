//! One value of a file, and the types that it can be read as.

use std::fmt::Display;

use surefoot_core::internal::check;
use surefoot_dynamics::{BodyType, ConstraintKind, JointKind};
use surefoot_kinematic::{CharacterShape, SlopeSpeed};
use surefoot_math::{Quat, Vec3};
use toml::Spanned;
use toml::de::DeValue;

use super::{Fault, Result, Table, either};
use crate::level::excerpt;
use crate::scene_limits::MAX_TICKS;
use crate::script::Place;
use crate::{CharacterKind, UpAxis};

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    /// The key that it stands under, or that its list does.
    pub key: &'static str,
    node: &'a Spanned<DeValue<'a>>,
}

impl<'a> Value<'a> {
    pub fn new(key: &'static str, node: &'a Spanned<DeValue<'a>>) -> Self {
        Self { key, node }
    }

    pub fn place(self) -> Place {
        self.node.span().start
    }

    pub fn fault(self, cause: impl Display) -> Fault {
        Fault::new(self.place(), cause)
    }

    /// Blames this value if the engine refused it.
    pub fn accept<T>(self, result: surefoot_core::Result<T>) -> Result<T> {
        result.map_err(|error| self.fault(error))
    }

    pub fn read<T: FromValue<'a>>(self) -> Result<T> {
        T::from_value(self)
    }

    pub fn is_table(self) -> bool {
        self.node.get_ref().is_table()
    }

    pub fn is_list(self) -> bool {
        self.node.get_ref().is_array()
    }

    /// Looks into a table without judging its other keys.
    pub fn peek(self, key: &'static str) -> Option<Self> {
        self.node.get_ref().get(key).map(|node| Self { key, node })
    }

    /// Reads a table, and then refuses any key that `read` did not ask for.
    pub fn table<T>(self, read: impl FnOnce(&mut Table<'a>) -> Result<T>) -> Result<T> {
        let entries = self.node.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        let mut table = Table::new(self, entries);
        let output = read(&mut table)?;
        table.refuse_unknown_keys().map(|()| output)
    }

    pub fn expected(self, what: impl Display) -> Fault {
        let found = match self.node.get_ref() {
            DeValue::String(text) => format!("{:?}", excerpt(text)),
            DeValue::Integer(number) => excerpt(&number.to_string()),
            DeValue::Float(number) => excerpt(number.as_str()),
            DeValue::Boolean(truth) => truth.to_string(),
            DeValue::Datetime(_) => "a date".to_owned(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table".to_owned(),
        };
        self.fault(format_args!("`{}` needs {what}, but has {found}", self.key))
    }

    fn whole_number(self, least: i128, most: i128) -> Result<i128> {
        /// Past this, a float no longer holds every whole number.
        const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        let number = match self.node.get_ref() {
            DeValue::Integer(number) => i128::from_str_radix(number.as_str(), number.radix()).ok(),
            _ => self.read::<f64>().ok().filter(|x| x.fract() == 0.0 && x.abs() <= EXACT).map(|x| x as i128),
        };
        let number = number.filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| self.expected(format_args!("a whole number from {least} to {most}")))
    }

    pub fn one_of<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let chosen = choices.iter().find(|(word, _)| self.node.get_ref().as_str() == Some(word));
        let words = || either(choices.iter().map(|(word, _)| format!("{word:?}")));
        chosen.map(|&(_, choice)| choice).ok_or_else(|| self.expected(words()))
    }
}

pub(super) trait FromValue<'a>: Sized {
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
    bool => value.node.get_ref().as_bool().ok_or_else(|| value.expected("true or false")),
    &'a str => value.node.get_ref().as_str().ok_or_else(|| value.expected("text in quotes")),
    f64 => number(value.node.get_ref()).ok_or_else(|| value.expected("a finite number")),
    u16 => value.whole_number(0, Self::MAX.into()).map(|number| number as Self),
    u32 => value.whole_number(0, Self::MAX.into()).map(|number| number as Self),
    i32 => value.whole_number(Self::MIN.into(), Self::MAX.into()).map(|number| number as Self),
    // Other TOML writers stop at 63 bits, and spell a mask of all bits as -1.
    u64 => value.whole_number(i64::MIN.into(), Self::MAX.into()).map(|bits| bits as Self),
    Tick => value.whole_number(0, MAX_TICKS.into()).map(|tick| Self(tick as u64)),
    Vec3 => value.read::<[f64; 3]>().map(Self::from),
    Quat => rotation(value),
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
    ]),
}

fn number(node: &DeValue<'_>) -> Option<f64> {
    let number = match node {
        DeValue::Float(number) => number.as_str().parse().ok(),
        DeValue::Integer(number) if number.radix() == 10 => number.as_str().parse().ok(),
        DeValue::Integer(number) => {
            u128::from_str_radix(number.as_str(), number.radix()).ok().map(|n| n as f64)
        }
        _ => None,
    };
    number.filter(|number| number.is_finite())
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

impl<'a, T: FromValue<'a>> FromValue<'a> for Vec<T> {
    fn from_value(value: Value<'a>) -> Result<Self> {
        let items = value.node.get_ref().as_array().ok_or_else(|| value.expected("a list"))?;
        items.iter().map(|node| Value { node, ..value }.read()).collect()
    }
}

impl<'a, T: FromValue<'a>, const N: usize> FromValue<'a> for [T; N] {
    fn from_value(value: Value<'a>) -> Result<Self> {
        let wrong = || value.expected(format_args!("a list of {N} numbers"));
        value.node.get_ref().as_array().filter(|items| items.len() == N).ok_or_else(wrong)?;
        value.read::<Vec<T>>()?.try_into().map_err(|_| wrong())
    }
}

/// TOML has no null, so `false` says that there is none.
impl<'a, T: FromValue<'a>> FromValue<'a> for Option<T> {
    fn from_value(value: Value<'a>) -> Result<Self> {
        if value.node.get_ref().as_bool() == Some(false) { Ok(None) } else { value.read().map(Some) }
    }
}

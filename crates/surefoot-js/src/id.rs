//! Ids as numbers. Each holds its kind, so one that is given in place of another is refused, and none is 0.

use surefoot::scene::internal::{Fault, FromValue, Target, Value};
use surefoot::{BodyId, ColliderId, ConstraintId, JointId};
use wasm_bindgen::JsValue;

use crate::output::ToJs;

const KIND_BITS: u32 = 3;
const INDEX_BITS: u32 = surefoot::limits::MAX_OBJECTS.ilog2();
/// From here on floats skip whole numbers, so ids count floats instead. An index that is reused 67 million times gets there.
const EXACT: u64 = 1 << f64::MANTISSA_DIGITS;

pub trait Numbered: Copy {
    const KIND: u64;
    const NOUN: &str;

    fn from_bits(bits: u64) -> Self;
    fn to_bits(self) -> u64;

    fn to_number(self) -> f64 {
        let (generation, index) = (self.to_bits() >> 32, self.to_bits() % (1 << INDEX_BITS));
        let whole = (generation << INDEX_BITS | index) << KIND_BITS | Self::KIND;
        whole.checked_sub(EXACT).map_or(whole as f64, |more| f64::from_bits((EXACT as f64).to_bits() + more))
    }

    fn from_number(number: f64) -> Option<Self> {
        let more = number.to_bits().checked_sub((EXACT as f64).to_bits());
        let whole = more.map_or(number as u64, |more| EXACT + more) >> KIND_BITS;
        let id = Self::from_bits((whole >> INDEX_BITS << 32) | (whole % (1 << INDEX_BITS)));
        (id.to_number() == number).then_some(id)
    }
}

macro_rules! ids {
    ($($Id:ident $kind:literal $noun:literal),*) => {$(
        impl Numbered for $Id {
            const KIND: u64 = $kind;
            const NOUN: &str = $noun;

            fn from_bits(bits: u64) -> Self {
                Self::from_bits(bits)
            }

            fn to_bits(self) -> u64 {
                self.to_bits()
            }
        }

        impl ToJs for $Id {
            fn to_js(&self) -> JsValue {
                self.to_number().into()
            }
        }
    )*};
}

ids!(BodyId 1 "a body or a character", ColliderId 2 "a collider", JointId 3 "a joint", ConstraintId 4 "a constraint");

/// An id that is read from an argument.
pub struct Id<T>(pub T);

impl<T: Numbered> FromValue<'_> for Id<T> {
    fn from_value(value: Value<'_>) -> Result<Self, Fault> {
        let id = value.node.number().and_then(T::from_number);
        id.map(Self).ok_or_else(|| value.expected(format_args!("the id of {}", T::NOUN)))
    }
}

impl FromValue<'_> for Id<Target> {
    fn from_value(value: Value<'_>) -> Result<Self, Fault> {
        let target = value.node.number().and_then(|number| {
            (Numbered::from_number(number).map(Target::Body))
                .or_else(|| Numbered::from_number(number).map(Target::Collider))
                .or_else(|| Numbered::from_number(number).map(Target::Joint))
                .or_else(|| Numbered::from_number(number).map(Target::Constraint))
        });
        target.map(Self).ok_or_else(|| value.expected("an id"))
    }
}

pub fn read_body(value: Value<'_>) -> Result<BodyId, Fault> {
    value.read().map(|Id(id)| id)
}

/// A list of ids, parted into bodies and colliders.
#[derive(Default)]
pub struct Ignored(pub Vec<BodyId>, pub Vec<ColliderId>);

impl FromValue<'_> for Ignored {
    fn from_value(value: Value<'_>) -> Result<Self, Fault> {
        let mut ignored = Self::default();
        for item in value.read::<Vec<Value<'_>>>()? {
            match item.read()? {
                Id(Target::Body(body)) => ignored.0.push(body),
                Id(Target::Collider(collider)) => ignored.1.push(collider),
                _ => return Err(item.expected("ids of bodies and colliders")),
            }
        }
        Ok(ignored)
    }
}

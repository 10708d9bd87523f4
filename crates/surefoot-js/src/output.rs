//! Results, as plain JavaScript values.

use js_sys::{Array, Object};
use surefoot::replication::Drawn;
use surefoot::scene::Spawn;
use surefoot::{
    Aabb, BodyType, CharacterShape, ContactEvent, ContactPhase, FluidSample, Hit, JointBreak, JointKind,
    Moment, MovementMode, Overlap, Part, Pose, Quat, SensorEvent, SensorPhase, Shot, SlopeSpeed, SurfaceKind,
    Vec3,
};
use wasm_bindgen::prelude::*;

use crate::error::Result;

#[wasm_bindgen(raw_module = "./values.js")]
extern "C" {
    fn vector(x: f64, y: f64, z: f64) -> JsValue;
    fn put(object: &Object, key: &JsValue, value: JsValue);
}

pub trait ToJs {
    fn to_js(&self) -> JsValue;
}

/// A result, under the name of its type in TypeScript.
pub fn out<T: JsCast>(value: impl ToJs) -> Result<T> {
    Ok(value.to_js().unchecked_into())
}

pub fn list<T: JsCast>(items: impl IntoIterator<Item = impl ToJs>) -> Result<T> {
    Ok(items.into_iter().map(|item| item.to_js()).collect::<Array>().unchecked_into())
}

/// Each key is turned into a JavaScript string once.
pub fn keys(names: &[&str]) -> Vec<JsValue> {
    names
        .iter()
        .map(|name| JsValue::from_str(&crate::input::camel_case(name.trim_start_matches("r#"))))
        .collect()
}

pub fn extend(object: Object, keys: &[JsValue], values: &[&dyn ToJs]) -> Object {
    keys.iter().zip(values).for_each(|(key, value)| put(&object, key, value.to_js()));
    object
}

/// A plain object, or `base` with more keys. A key without a value is the field of that name in `source`.
macro_rules! object {
    ($source:expr => $($fields:tt)*) => {
        $crate::output::object!(..js_sys::Object::new(), $source => $($fields)*)
    };
    (..$base:expr, $source:expr => $($key:ident $(: $value:expr)?),* $(,)?) => {{
        thread_local!(static KEYS: Vec<wasm_bindgen::JsValue> = $crate::output::keys(&[$(stringify!($key)),*]));
        let values: &[&dyn $crate::output::ToJs] = &[$(&$crate::output::object!(@value $source, $key $(, $value)?)),*];
        KEYS.with(|keys| $crate::output::extend($base, keys, values))
    }};
    (@value $source:expr, $key:ident) => { $source.$key };
    (@value $source:expr, $key:ident, $value:expr) => { $value };
}
pub(crate) use object;

macro_rules! conversions {
    ($it:ident: $($Type:ty => $convert:expr,)*) => {$(
        impl ToJs for $Type {
            fn to_js(&self) -> JsValue {
                let $it = self;
                $convert.into()
            }
        }
    )*};
}

/// An enum's variant as the word that a scene has for it.
macro_rules! words {
    ($($Enum:ident { $($Variant:ident $word:literal),* })*) => {$(
        impl ToJs for $Enum {
            fn to_js(&self) -> JsValue {
                thread_local!(static WORDS: Vec<JsValue> = vec![$($word.into()),*]);
                let place = [$($Enum::$Variant),*].iter().position(|variant| variant == self);
                place.map_or(JsValue::NULL, |place| WORDS.with(|words| words[place].clone()))
            }
        }
    )*};
}

words! {
    BodyType { Static "static", Kinematic "kinematic", Dynamic "dynamic" }
    CharacterShape { Capsule "capsule", Cylinder "cylinder", Box "box" }
    ContactPhase { Began "began", Ended "ended" }
    JointKind { Fixed "fixed", Ball "ball", Hinge "hinge", Slider "slider", Distance "distance", General "general" }
    MovementMode { Ground "ground", Air "air", Slide "slide", Wall "wall", Climb "climb", Mantle "mantle", Swim "swim" }
    SensorPhase { Enter "enter", Exit "exit" }
    SlopeSpeed { Horizontal "horizontal", AlongSurface "along_surface" }
    SurfaceKind { Floor "floor", Wall "wall", Ceiling "ceiling" }
}

conversions! { it:
    bool => *it,
    f64 => *it,
    u16 => *it,
    u32 => *it,
    i32 => *it,
    u64 => bits(*it),
    str => it,
    JsValue => it.clone(),
    Object => it.clone(),
    Vec3 => vector(it.x, it.y, it.z),
    Quat => it.to_array().to_js(),
    Pose => object!(it => position, rotation),
    Aabb => object!(it => min, max),
    Part => match *it {
        Part::Triangle(triangle) => crate::report::triangle(triangle),
        Part::Cell(cell, half) => object!(it => cell: cell, triangle: u32::from(half)).into(),
        Part::Voxel(voxel) => object!(it => voxel: voxel).into(),
        _ => JsValue::NULL,
    },
    Hit => object!(it => collider, body, part, material, point, normal, fraction, distance),
    Overlap => object!(it => collider, body, part, material),
    Shot => object!(it => hit, hit_box),
    FluidSample => object!(it => collider, depth, flow, density),
    Spawn => object!(it => feet, position, heading),
    ContactEvent => object!(it => phase, colliders, bodies, point, normal, material, impulse),
    SensorEvent => object!(it => phase, sensor, sensor_body, visitor),
    JointBreak => object!(it => joint, body, other, key, user_data, force, torque),
    Moment => object!(it => from: it.from as f64, to: it.to as f64, share),
    Drawn => object!(it => pose, velocity, moment),
}

/// A number where that is exact, so a mask of all bits is −1 as in JavaScript's own operators. Otherwise a bigint.
fn bits(bits: u64) -> JsValue {
    let signed = bits.cast_signed();
    if signed.unsigned_abs() < 1 << f64::MANTISSA_DIGITS { (signed as f64).into() } else { bits.into() }
}

impl<T: ToJs + ?Sized> ToJs for &T {
    fn to_js(&self) -> JsValue {
        T::to_js(self)
    }
}

impl<T: ToJs> ToJs for Option<T> {
    fn to_js(&self) -> JsValue {
        self.as_ref().map_or(JsValue::NULL, T::to_js)
    }
}

impl<T: ToJs> ToJs for [T] {
    fn to_js(&self) -> JsValue {
        self.iter().map(T::to_js).collect::<Array>().into()
    }
}

impl<T: ToJs, const N: usize> ToJs for [T; N] {
    fn to_js(&self) -> JsValue {
        self[..].to_js()
    }
}

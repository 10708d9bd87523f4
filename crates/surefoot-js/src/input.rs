//! Arguments, as nodes for the reader of scene files.

use std::borrow::Cow;
use std::cell::OnceCell;

use js_sys::{Array, Float64Array, Function, Reflect, Uint8Array};
use surefoot::scene::internal::{Fault, FromValue, Node, Table, Value, excerpt};
use surefoot::scene::level_limits::MAX_FILE_BYTES;
use surefoot::{Vec3, limits};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::handle;

/// The most items in a plain array. A typed one takes far less memory here.
const MAX_ITEMS: u32 = 1 << 22;
const MAX_NUMBERS: u32 = 3 * limits::MAX_TRIANGLES as u32;

// A getter or a proxy may throw, so all that looks into an object catches.
#[wasm_bindgen(raw_module = "./values.js")]
extern "C" {
    fn component(value: &JsValue, axis: u32) -> f64;
    #[wasm_bindgen(catch)]
    fn listed(value: &JsValue, most: u32) -> std::result::Result<Option<Array>, JsValue>;
    #[wasm_bindgen(catch)]
    fn entries(value: &JsValue) -> std::result::Result<Option<Array>, JsValue>;
    #[wasm_bindgen(catch, js_name = typedNumbers)]
    fn typed_numbers(value: &JsValue, most: u32) -> std::result::Result<Option<Float64Array>, JsValue>;
    #[wasm_bindgen(catch, js_name = plainBytes)]
    fn plain_bytes(value: &JsValue) -> std::result::Result<Option<Uint8Array>, JsValue>;
    #[wasm_bindgen(catch)]
    fn describe(value: &JsValue) -> std::result::Result<String, JsValue>;
}

pub fn camel_case(key: &str) -> Cow<'_, str> {
    let Some((first, rest)) = key.split_once('_') else { return key.into() };
    let capitalised = rest.split('_').flat_map(|word| {
        word.char_indices().map(|(at, letter)| if at == 0 { letter.to_ascii_uppercase() } else { letter })
    });
    first.chars().chain(capitalised).collect::<String>().into()
}

/// A JavaScript value, looked into only as far as a reader asks. So an object of any depth costs nothing.
struct Given {
    value: JsValue,
    content: OnceCell<Content>,
}

enum Content {
    Text(String),
    Numbers(Vec<f64>),
    List(Vec<Given>),
    Table(Vec<(String, Given)>),
    Shape(surefoot::Shape),
    Other,
}

impl Given {
    fn new(value: JsValue) -> Self {
        Self { value, content: OnceCell::new() }
    }

    fn content(&self) -> &Content {
        self.content.get_or_init(|| self.look().unwrap_or(Content::Other))
    }

    fn look(&self) -> std::result::Result<Content, JsValue> {
        let value = &self.value;
        Ok(if let Some(items) = listed(value, MAX_ITEMS)? {
            let items: Vec<_> = items.iter().collect();
            match items.iter().map(JsValue::as_f64).collect() {
                Some(numbers) => Content::Numbers(numbers),
                None => Content::List(items.into_iter().map(Self::new).collect()),
            }
        } else if let Some(numbers) = typed_numbers(value, MAX_NUMBERS)? {
            Content::Numbers(numbers.to_vec())
        } else if let Some(text) = value.as_string() {
            Content::Text(text)
        } else if let Some(shape) = handle::shared::<crate::shape::Shape>(value) {
            Content::Shape(shape.into())
        } else if let Some(entries) = entries(value)? {
            let entry =
                |at| (entries.get(at).as_string().unwrap_or_default(), Self::new(entries.get(at + 1)));
            Content::Table((0..entries.length()).step_by(2).map(entry).collect())
        } else {
            Content::Other
        })
    }
}

impl Node for Given {
    fn describe(&self) -> String {
        describe(&self.value).map_or_else(|_| "an object that throws".to_owned(), |text| excerpt(&text))
    }

    fn is_null(&self) -> bool {
        self.value.is_null()
    }

    fn boolean(&self) -> Option<bool> {
        self.value.as_bool()
    }

    fn number(&self) -> Option<f64> {
        self.value.as_f64()
    }

    fn integer(&self) -> Option<i128> {
        self.value.is_bigint().then(|| self.value.clone().try_into().ok())?
    }

    fn text(&self) -> Option<&str> {
        if let Content::Text(text) = self.content() { Some(text) } else { None }
    }

    fn items(&self) -> Option<Vec<&dyn Node>> {
        match self.content() {
            Content::Numbers(numbers) => Some(numbers.iter().map(|it| it as &dyn Node).collect()),
            Content::List(items) => Some(items.iter().map(|it| it as &dyn Node).collect()),
            _ => None,
        }
    }

    fn numbers(&self) -> Option<&[f64]> {
        if let Content::Numbers(numbers) = self.content() { Some(numbers) } else { None }
    }

    fn keys(&self) -> Option<Vec<(usize, &str)>> {
        let Content::Table(entries) = self.content() else { return None };
        Some(entries.iter().map(|(key, _)| (0, key.as_str())).collect())
    }

    fn field(&self, key: &str) -> Option<&dyn Node> {
        let Content::Table(entries) = self.content() else { return None };
        entries.iter().find(|(written, _)| written == key).map(|(_, value)| value as &dyn Node)
    }

    fn shape(&self) -> Option<&surefoot::Shape> {
        if let Content::Shape(shape) = self.content() { Some(shape) } else { None }
    }
}

/// Reads the argument of this name.
pub fn read_with<T>(
    name: &'static str,
    argument: &JsValue,
    read: impl FnOnce(Value<'_>) -> std::result::Result<T, Fault>,
) -> Result<T> {
    Ok(read(Value { key: name, node: &Given::new(argument.clone()), spell: camel_case })?)
}

pub fn read<T: for<'a> FromValue<'a>>(name: &'static str, argument: &JsValue) -> Result<T> {
    read_with(name, argument, |value| value.read())
}

/// A sound vector takes a short cut, since games pass thousands in a frame.
pub fn vector(name: &'static str, argument: &JsValue) -> Result<Vec3> {
    let vector = Vec3::new(component(argument, 0), component(argument, 1), component(argument, 2));
    if vector.is_finite() { Ok(vector) } else { read(name, argument) }
}

/// Reads an argument, and calls it by the name of its variable.
macro_rules! arg {
    ($name:ident) => {
        $crate::input::read(stringify!($name), &$name)?
    };
    (vector $name:ident) => {
        $crate::input::vector(stringify!($name), &$name)?
    };
    (body $name:ident) => {
        $crate::input::read_with(stringify!($name), &$name, $crate::id::read_body)?
    };
    (id $name:ident) => {
        $crate::input::read::<$crate::id::Id<_>>(stringify!($name), &$name)?.0
    };
}
pub(crate) use arg;

/// Changes `start` by a table of options, if one is given.
pub fn options<T>(
    given: Option<&JsValue>,
    mut start: T,
    read: impl FnOnce(&mut Table<'_>, &mut T) -> std::result::Result<(), Fault>,
) -> Result<T> {
    if let Some(given) = given {
        read_with("options", given, |value| value.table(|table| read(table, &mut start)))?;
    }
    Ok(start)
}

/// Sets those of a value's fields that a table gives.
macro_rules! fill {
    ($table:ident, $target:ident: $($field:ident),*) => {{
        $($target.$field = $table.get(stringify!($field))?.unwrap_or($target.$field);)*
        Ok(())
    }};
}
pub(crate) use fill;

/// A tick, or a number of them.
pub struct Count(pub u64);

impl FromValue<'_> for Count {
    fn from_value(value: Value<'_>) -> std::result::Result<Self, Fault> {
        value.whole_number(0, 1 << f64::MANTISSA_DIGITS).map(|count| Self(count as u64))
    }
}

pub fn count(name: &'static str, argument: &JsValue) -> Result<u64> {
    read(name, argument).map(|Count(count)| count)
}

pub fn text(name: &'static str, argument: &JsValue) -> Result<String> {
    read_with(name, argument, |value| value.read::<&str>().map(str::to_owned))
}

pub fn bytes(name: &'static str, argument: &JsValue) -> Result<Vec<u8>> {
    let Ok(Some(bytes)) = plain_bytes(argument) else { return Err(expected(name, argument, "bytes")) };
    let (size, mut copy) = (bytes.length(), Vec::new());
    if u64::from(size) > MAX_FILE_BYTES || copy.try_reserve_exact(size as usize).is_err() {
        return Err(Thrown::new("limit", format_args!("`{name}` has {size} bytes, which is too many")));
    }
    copy.resize(size as usize, 0);
    bytes.copy_to(&mut copy);
    Ok(copy)
}

pub fn expected(name: &'static str, argument: &JsValue, what: &str) -> Thrown {
    Value { key: name, node: &Given::new(argument.clone()), spell: camel_case }.expected(what).into()
}

/// A key of an object that the reader cannot carry: a function, or bytes.
pub fn member(object: Option<&JsValue>, key: &str) -> Result<Option<JsValue>> {
    let found = object.map(|object| Reflect::get(object, &key.into())).transpose().map_err(Thrown)?;
    Ok(found.filter(|value| !value.is_undefined()))
}

/// A function of the user's that the engine calls. What it throws is kept, and thrown once the engine has returned.
pub struct Callback {
    function: Function,
    thrown: OnceCell<JsValue>,
}

impl Callback {
    pub fn new(name: &'static str, function: &JsValue) -> Result<Self> {
        let function = function.dyn_ref().cloned().ok_or_else(|| expected(name, function, "a function"))?;
        Ok(Self { function, thrown: OnceCell::new() })
    }

    pub fn of(object: Option<&JsValue>, key: &'static str) -> Result<Option<Self>> {
        member(object, key)?.map(|function| Self::new(key, &function)).transpose()
    }

    /// Its result, unless it throws now or did before.
    pub fn call(&self, first: &JsValue, second: &JsValue) -> Option<JsValue> {
        let result =
            self.thrown.get().is_none().then(|| self.function.call2(&JsValue::UNDEFINED, first, second))?;
        result.map_err(|thrown| self.thrown.set(thrown)).ok()
    }

    pub fn finish(self) -> Result<()> {
        self.thrown.into_inner().map_or(Ok(()), |thrown| Err(Thrown(thrown)))
    }
}

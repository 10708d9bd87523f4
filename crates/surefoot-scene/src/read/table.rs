//! A table that remembers which keys were asked for, and so knows the right ones when it meets a wrong one.

use std::fmt::Display;

use super::value::FromValue;
use super::{Fault, Result, Value, either, nearest};
use crate::level::excerpt;
use crate::script::{Origin, Place};

pub struct Table<'a> {
    whole: Value<'a>,
    written: Vec<(Place, &'a str)>,
    known: Vec<&'static str>,
    /// What it describes, for messages.
    pub subject: Option<String>,
}

impl<'a> Table<'a> {
    pub(super) fn new(whole: Value<'a>, written: Vec<(Place, &'a str)>) -> Self {
        Self { whole, written, known: Vec::new(), subject: None }
    }

    pub fn place(&self) -> Place {
        self.whole.place()
    }

    pub fn fault(&self, cause: impl Display) -> Fault {
        self.whole.fault(cause)
    }

    pub fn value(&mut self, key: &'static str) -> Option<Value<'a>> {
        self.known.push(key);
        self.whole.peek(key)
    }

    pub fn get<T: FromValue<'a>>(&mut self, key: &'static str) -> Result<Option<T>> {
        self.value(key).map(Value::read).transpose()
    }

    pub fn require<T: FromValue<'a>>(&mut self, key: &'static str) -> Result<T> {
        self.get(key)?.ok_or_else(|| self.missing(&[key]))
    }

    /// The tables under the headings `[[key]]`.
    pub fn tables(&mut self, key: &'static str) -> Result<Vec<Value<'a>>> {
        match self.value(key) {
            Some(value) if value.is_table() => {
                Err(value.fault(format_args!("`{key}` is a list: write its heading with double brackets")))
            }
            value => value.map_or(Ok(Vec::new()), Value::read),
        }
    }

    /// The one of these keys that is there, if any.
    pub fn at_most_one(&mut self, keys: &[&'static str]) -> Result<Option<Value<'a>>> {
        let mut given: Vec<_> = keys.iter().filter_map(|key| self.value(key)).collect();
        given.sort_by_key(|value| value.place());
        match given[..] {
            [first, second, ..] => {
                let [first_key, second_key] = [first.key, second.key].map(self.whole.spell);
                Err(second.fault(format_args!("`{second_key}` cannot stand beside `{first_key}`")))
            }
            _ => Ok(given.pop()),
        }
    }

    /// Says that one of these keys is needed or, if one seems to be there but misspelt, says that.
    pub fn missing(&self, keys: &[&'static str]) -> Fault {
        let misspelt = self.unknown_keys().find_map(|(place, written)| {
            let meant = keys.iter().find(|key| is_slip(written, key))?;
            Some(self.unknown(place, written, meant))
        });
        let keys = either(keys.iter().map(|key| format!("`{}`", (self.whole.spell)(key))));
        misspelt.unwrap_or_else(|| self.fault(format_args!("this {} needs {keys}", self.subject())))
    }

    pub fn refuse_unknown_keys(&self) -> Result<()> {
        let Some((place, written)) = self.unknown_keys().min() else { return Ok(()) };
        Err(self.unknown(place, written, nearest(written, self.known.iter().copied()).unwrap_or_default()))
    }

    fn unknown_keys(&self) -> impl Iterator<Item = (Place, &'a str)> {
        let is_known = |written: &str| self.known.iter().any(|key| (self.whole.spell)(key) == written);
        self.written.iter().copied().filter(move |(_, key)| !is_known(key))
    }

    fn unknown(&self, place: Place, written: &str, meant: &str) -> Fault {
        let (subject, written, meant) = (self.subject(), excerpt(written), (self.whole.spell)(meant));
        Fault::new(place, format_args!("unknown key `{written}` in this {subject}; the nearest is `{meant}`"))
    }

    fn subject(&self) -> &str {
        self.subject.as_deref().unwrap_or(self.whole.key)
    }

    /// Where the keys that were asked for stand.
    pub(crate) fn origin(&self) -> Origin {
        let keys = self.known.iter().filter_map(|&key| Some((key, self.whole.peek(key)?.place())));
        Origin { place: self.place(), keys: keys.collect() }
    }

    /// Blames the key that the engine refused, if it did.
    pub fn accept<T>(&self, result: surefoot_core::Result<T>) -> Result<T> {
        result.map_err(|error| Fault { place: self.origin().of(&error), ..error.into() })
    }
}

fn is_slip(written: &str, key: &str) -> bool {
    let allowed = if key.len() < 5 { 1 } else { 2 };
    strsim::damerau_levenshtein(&excerpt(written).to_lowercase(), key) <= allowed
}

/// Reads a [`Patch`](crate::script::Patch) from the keys that are named as the fields are. A field within a
/// field follows its key: `friction: material.friction`.
macro_rules! patch {
    ($table:expr, $Type:ty { $($key:ident $(: $($path:ident).+)?),* $(,)? }) => {{
        let mut patch = $crate::script::Patch::<$Type>::default();
        $(if let Some(value) = $table.get(stringify!($key))? {
            patch.push(move |target| {
                $crate::read::table::patch!(@set target, value, $key $(, $($path).+)?);
                Ok(())
            });
        })*
        patch
    }};
    (@set $target:ident, $value:ident, $key:ident) => { $target.$key = Clone::clone(&$value) };
    (@set $target:ident, $value:ident, $key:ident, $($path:ident).+) => { $target.$($path).+ = Clone::clone(&$value) };
}

/// As [`patch`], applied at once to `$start`.
macro_rules! fields {
    ($table:expr, $start:expr, $($keys:tt)*) => {{
        let patch = $crate::read::table::patch!($table, $($keys)*);
        $table.accept(patch.on($start))?
    }};
}

pub(super) use {fields, patch};

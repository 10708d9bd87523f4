//! The data that definitions are read from: a scene's TOML, or another language's own objects.

use surefoot_collision::Shape;
use toml::Spanned;
use toml::de::DeValue;

use crate::level::excerpt;
use crate::script::Place;

/// A value, a list or a table. Each question is answered with `None` by a node of another kind.
pub trait Node {
    /// What a message calls it.
    fn describe(&self) -> String;

    fn place(&self) -> Place {
        0
    }

    fn is_null(&self) -> bool {
        false
    }

    fn boolean(&self) -> Option<bool> {
        None
    }

    fn number(&self) -> Option<f64> {
        None
    }

    /// A whole number, which may have more bits than a float.
    fn integer(&self) -> Option<i128> {
        None
    }

    fn text(&self) -> Option<&str> {
        None
    }

    fn items(&self) -> Option<Vec<&dyn Node>> {
        self.numbers().map(|numbers| numbers.iter().map(|number| number as &dyn Node).collect())
    }

    /// A flat list of numbers, which may stand for a list of points or triangles.
    fn numbers(&self) -> Option<&[f64]> {
        None
    }

    fn keys(&self) -> Option<Vec<(Place, &str)>> {
        None
    }

    fn field(&self, _key: &str) -> Option<&dyn Node> {
        None
    }

    /// A shape that is built already.
    fn shape(&self) -> Option<&Shape> {
        None
    }
}

impl Node for f64 {
    fn describe(&self) -> String {
        format!("{self:?}").trim_end_matches(".0").to_owned()
    }

    fn number(&self) -> Option<f64> {
        Some(*self)
    }
}

impl Node for [f64; 3] {
    fn describe(&self) -> String {
        "a list of 3".to_owned()
    }

    fn numbers(&self) -> Option<&[f64]> {
        Some(self)
    }
}

impl Node for Spanned<DeValue<'_>> {
    fn describe(&self) -> String {
        match self.get_ref() {
            DeValue::String(text) => format!("{:?}", excerpt(text)),
            DeValue::Integer(number) => excerpt(&number.to_string()),
            DeValue::Float(number) => excerpt(number.as_str()),
            DeValue::Boolean(truth) => truth.to_string(),
            DeValue::Datetime(_) => "a date".to_owned(),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table".to_owned(),
        }
    }

    fn place(&self) -> Place {
        self.span().start
    }

    fn boolean(&self) -> Option<bool> {
        self.get_ref().as_bool()
    }

    fn number(&self) -> Option<f64> {
        match self.get_ref() {
            DeValue::Float(number) => number.as_str().parse().ok(),
            DeValue::Integer(number) if number.radix() == 10 => number.as_str().parse().ok(),
            DeValue::Integer(number) => {
                u128::from_str_radix(number.as_str(), number.radix()).ok().map(|n| n as f64)
            }
            _ => None,
        }
    }

    fn integer(&self) -> Option<i128> {
        let number = self.get_ref().as_integer()?;
        i128::from_str_radix(number.as_str(), number.radix()).ok()
    }

    fn text(&self) -> Option<&str> {
        self.get_ref().as_str()
    }

    fn items(&self) -> Option<Vec<&dyn Node>> {
        Some(self.get_ref().as_array()?.iter().map(|item| item as &dyn Node).collect())
    }

    fn keys(&self) -> Option<Vec<(Place, &str)>> {
        Some(self.get_ref().as_table()?.keys().map(|key| (key.span().start, &**key.get_ref())).collect())
    }

    fn field(&self, key: &str) -> Option<&dyn Node> {
        Some(self.get_ref().get(key)?)
    }
}

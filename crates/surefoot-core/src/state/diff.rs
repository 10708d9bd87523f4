use std::fmt::{self, Display, Write};

use super::State;

/// After a desync nearly everything differs, and the first few say it all.
const MAX_DIFFERENCES: usize = 64;

/// The first 64 fields whose bits differ between two states, in the order of the fields.
pub fn diff<T: State>(a: &T, b: &T) -> Vec<Difference> {
    let mut diff = Diff::default();
    a.diff(b, &mut diff);
    diff.found
}

/// One field that differs. It prints as `character 3: position.y is 0.92 and 0.9200001`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The object, such as `character 3`. It is empty for a field of the state itself.
    pub object: String,
    /// The path to the field within the object.
    pub field: String,
    /// The value in the first state.
    pub first: String,
    /// The value in the second state.
    pub second: String,
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { object, field, first, second } = self;
        let colon = if object.is_empty() || field.is_empty() { "" } else { ": " };
        write!(f, "{object}{colon}{field} is {first} and {second}")
    }
}

/// Keeps the way to the field that is being compared, and what was found so far.
#[derive(Debug, Default)]
pub struct Diff {
    object: String,
    path: String,
    found: Vec<Difference>,
}

impl Diff {
    /// Notes that the current field has these two values.
    pub fn report(&mut self, first: impl Display, second: impl Display) {
        if self.found.len() < MAX_DIFFERENCES {
            let (object, field) = (self.object.clone(), self.path.clone());
            self.found.push(Difference {
                object,
                field,
                first: first.to_string(),
                second: second.to_string(),
            });
        }
    }

    /// Compares a named field.
    pub fn field<T: State>(&mut self, name: &str, first: &T, second: &T) {
        let dot = if self.path.is_empty() { "" } else { "." };
        self.within(format_args!("{dot}{name}"), first, second);
    }

    /// Compares an item of a list or a map.
    pub fn item<T: State>(&mut self, index: impl Display, first: &T, second: &T) {
        self.within(format_args!("[{index}]"), first, second);
    }

    /// Compares something that has a name of its own, from which paths start afresh.
    pub fn object<T: State>(&mut self, name: impl Display, first: &T, second: &T) {
        let outer = (std::mem::replace(&mut self.object, name.to_string()), std::mem::take(&mut self.path));
        first.diff(second, self);
        (self.object, self.path) = outer;
    }

    fn within<T: State>(&mut self, step: fmt::Arguments<'_>, first: &T, second: &T) {
        if self.found.len() < MAX_DIFFERENCES {
            let length = self.path.len();
            // Writing to a string cannot fail.
            let _ = self.path.write_fmt(step);
            first.diff(second, self);
            self.path.truncate(length);
        }
    }
}

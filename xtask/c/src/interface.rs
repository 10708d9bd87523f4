//! What the library exports, in C's terms.

pub struct Interface {
    /// The rules that hold for all of it.
    pub doc: String,
    pub sections: Vec<(String, Vec<Declaration>)>,
}

pub struct Declaration {
    pub name: String,
    pub doc: String,
    pub kind: Kind,
}

pub enum Kind {
    /// One that C knows only by pointer.
    Handle,
    Alias(Type),
    /// A `uint32_t`, and the values that have names.
    Constants(Vec<Constant>),
    Struct {
        fields: Vec<Member>,
        grows: bool,
    },
    Callback(Signature),
    Function(Signature),
}

pub struct Constant {
    pub name: String,
    pub doc: String,
    pub value: u32,
}

pub struct Signature {
    pub parameters: Vec<Member>,
    pub result: Type,
}

pub struct Member {
    pub name: String,
    pub doc: String,
    pub of: Type,
}

#[derive(Clone)]
pub struct Type {
    /// Without its pointers.
    pub name: String,
    pub passing: Passing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Value,
    /// The count of the list or the buffer before it.
    Length,
    In,
    /// It may be null.
    Optional,
    Mut,
    /// A handle that the call destroys.
    Owned,
    Out,
    /// A handle that the caller gets.
    New,
    List,
    Buffer,
    /// A buffer of handles that the caller gets.
    NewBuffer,
    Text,
}

impl Type {
    pub fn value(name: impl Into<String>) -> Self {
        Self { name: name.into(), passing: Passing::Value }
    }

    pub fn declare(&self, variable: &str) -> String {
        let (constness, pointers) = match self.passing {
            Passing::Value | Passing::Length => ("", ""),
            Passing::In | Passing::Optional | Passing::List | Passing::Text => ("const ", "*"),
            Passing::Mut | Passing::Owned | Passing::Out | Passing::Buffer => ("", "*"),
            Passing::New | Passing::NewBuffer => ("", "**"),
        };
        format!("{constness}{} {pointers}{variable}", self.name).trim_end().to_owned()
    }
}

impl Interface {
    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.sections.iter().flat_map(|(_, declarations)| declarations)
    }

    pub fn kind_of(&self, name: &str) -> Option<&Kind> {
        self.declarations().find(|it| it.name == name).map(|it| &it.kind)
    }
}

/// `sf_default_body_def`, for "default" and `sf_body_def`.
pub fn helper(verb: &str, of: &str) -> String {
    of.replacen("sf_", &format!("sf_{verb}_"), 1)
}

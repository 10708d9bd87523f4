//! What `#[state(…)]` can say about a type, a variant and a field.

use syn::meta::ParseNestedMeta;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Expr, Ident, LitInt, LitStr, Path, Token, Type};

/// A field that only earlier versions have: `dropped(NAME: TYPE, since = 1, until = 2)`.
pub struct Dropped {
    pub name: Ident,
    pub ty: Type,
    pub since: Option<LitInt>,
    pub until: LitInt,
}

impl Parse for Dropped {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        const EXPECTED: &str =
            "expected `dropped(NAME: TYPE, until = VERSION)`, and perhaps `since = VERSION`";
        let (name, _, ty): (Ident, Token![:], Type) = (input.parse()?, input.parse()?, input.parse()?);
        let (mut since, mut until) = (None, None);
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let (key, _, version): (Ident, Token![=], LitInt) =
                (input.parse()?, input.parse()?, input.parse()?);
            match key.to_string().as_str() {
                "since" => since = Some(version),
                "until" => until = Some(version),
                _ => return Err(syn::Error::new(key.span(), EXPECTED)),
            }
        }
        let until = until.ok_or_else(|| syn::Error::new(name.span(), EXPECTED))?;
        Ok(Self { name, ty, since, until })
    }
}

/// Where an attribute stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Struct,
    Enum,
    Variant,
    Field,
}

impl Place {
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Struct => &["crate", "own_version", "since", "was", "dropped"],
            Self::Enum => &["crate", "own_version", "since", "was"],
            Self::Variant => &["tag", "dropped"],
            Self::Field => &["skip", "sparse", "since", "default", "dropped"],
        }
    }
}

#[derive(Default)]
pub struct Attributes {
    pub core: Option<Path>,
    pub own_version: bool,
    pub since: Option<LitInt>,
    pub was: Option<Type>,
    pub dropped: Vec<Dropped>,
    pub tag: Option<u8>,
    pub skip: bool,
    /// Written through `surefoot_core::internal::Sparse`.
    pub sparse: bool,
    pub default: Option<Expr>,
}

impl Attributes {
    pub fn parse(attributes: &[Attribute], place: Place) -> syn::Result<Self> {
        let mut all = Self::default();
        let own = || attributes.iter().filter(|attribute| attribute.path().is_ident("state"));
        own().try_for_each(|attribute| attribute.parse_nested_meta(|meta| all.add(&meta, place)))?;
        match all.conflict(place) {
            Some(problem) => Err(syn::Error::new_spanned(own().next(), problem)),
            None => Ok(all),
        }
    }

    fn add(&mut self, meta: &ParseNestedMeta<'_>, place: Place) -> syn::Result<()> {
        match place.keys().iter().copied().find(|key| meta.path.is_ident(key)) {
            Some("crate") => self.core = Some(meta.value()?.parse::<LitStr>()?.parse()?),
            Some("own_version") => self.own_version = true,
            Some("since") => self.since = Some(meta.value()?.parse()?),
            Some("was") => self.was = Some(meta.value()?.parse()?),
            Some("tag") => self.tag = Some(meta.value()?.parse::<LitInt>()?.base10_parse()?),
            Some("skip") => self.skip = true,
            Some("sparse") => self.sparse = true,
            Some("default") => self.default = Some(meta.value()?.parse()?),
            Some("dropped") => {
                let inner;
                syn::parenthesized!(inner in meta.input);
                self.dropped.push(inner.parse()?);
            }
            _ => return Err(meta.error(format!("expected one of: {}", place.keys().join(", ")))),
        }
        Ok(())
    }

    fn conflict(&self, place: Place) -> Option<&'static str> {
        if place != Place::Field && self.since.is_some() != self.was.is_some() {
            Some("on a type, `since = VERSION` and `was = TYPE` go together")
        } else if self.default.is_some() && self.since.is_none() && !self.skip {
            Some("`default` is for a field with `since` or `skip`")
        } else {
            None
        }
    }
}

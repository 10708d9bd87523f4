//! The engine's public types and their documentation, read from its source. The bindings take theirs from here.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use proc_macro2::TokenTree;
use regex_lite::{Captures, Regex};
use syn::{Attribute, Expr, GenericArgument, ImplItem, Item, Lit, Meta, PathArguments, Visibility};

/// Of two types with one name, the earlier crate's counts.
const CRATES: [&str; 10] = [
    "math",
    "core",
    "collision",
    "kinematic",
    "dynamics",
    "character3d",
    "journal",
    "world",
    "scene",
    "replication",
];

#[derive(Default)]
pub struct Reference(BTreeMap<String, Type>);

#[derive(Default)]
pub struct Type {
    pub doc: String,
    pub fields: Vec<Field>,
    /// Its methods and its variants.
    members: BTreeMap<String, String>,
}

pub struct Field {
    pub name: String,
    pub kind: Kind,
    pub doc: String,
}

pub enum Kind {
    Named(String),
    Optional(Box<Self>),
    Array(Box<Self>, usize),
}

impl Reference {
    pub fn read() -> Result<Self> {
        let mut reference = Self::default();
        for name in CRATES {
            reference.read_folder(&crate::workspace().join(format!("crates/surefoot-{name}/src")))?;
        }
        Ok(reference)
    }

    pub fn get(&self, name: &str) -> Result<&Type> {
        self.0.get(name).with_context(|| format!("the engine has no type {name}"))
    }

    /// The documentation of a field, a method or a variant, in the first of these types that has it.
    pub fn member(&self, types: &[&str], name: &str) -> Option<&str> {
        types.iter().filter_map(|&it| self.0.get(it)).find_map(|it| {
            let field = it.fields.iter().find(|field| field.name == name);
            field.map(|field| &*field.doc).or(it.members.get(name).map(String::as_str))
        })
    }

    fn read_folder(&mut self, folder: &Path) -> Result<()> {
        let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.sort();
        for path in paths {
            if path.is_dir() {
                self.read_folder(&path)?;
            } else if path.extension().is_some_and(|it| it == "rs") {
                let file = syn::parse_file(&fs::read_to_string(&path)?)
                    .with_context(|| path.display().to_string())?;
                file.items.into_iter().for_each(|item| self.take(item));
            }
        }
        Ok(())
    }

    fn take(&mut self, item: Item) {
        match item {
            Item::Struct(item) if is_public(&item.vis, &item.attrs) => {
                let Some(it) = self.declare(&item.ident, &item.attrs) else { return };
                let public = item.fields.iter().filter(|field| is_public(&field.vis, &field.attrs));
                it.fields.extend(public.filter_map(|field| {
                    let name = field.ident.as_ref()?.to_string();
                    Some(Field { name, kind: kind(&field.ty)?, doc: doc(&field.attrs) })
                }));
            }
            Item::Enum(item) if is_public(&item.vis, &item.attrs) => {
                let Some(it) = self.declare(&item.ident, &item.attrs) else { return };
                it.members.extend(
                    item.variants.iter().map(|variant| (variant.ident.to_string(), doc(&variant.attrs))),
                );
            }
            Item::Impl(item) if item.trait_.is_none() => {
                let Some(Kind::Named(owner)) = kind(&item.self_ty) else { return };
                let members = &mut self.0.entry(owner).or_default().members;
                for item in &item.items {
                    if let ImplItem::Fn(method) = item
                        && is_public(&method.vis, &method.attrs)
                    {
                        members.entry(method.sig.ident.to_string()).or_insert_with(|| doc(&method.attrs));
                    }
                }
            }
            Item::Macro(item) if item.mac.path.is_ident("queries") => {
                let queries = entries(item.mac).into_iter().map(|(doc, words)| (words[1].clone(), doc));
                self.0.entry("View".to_owned()).or_default().members.extend(queries);
            }
            Item::Macro(item) if item.mac.path.is_ident("settings") => {
                // Each is `name, setter = default, …`.
                let field = |(doc, words): (String, Vec<String>)| Field {
                    name: words[0].clone(),
                    kind: Kind::Named("f64".to_owned()),
                    doc: format!("{doc}\n\nThe default is {}.", words[4]),
                };
                self.0
                    .entry("MotorConfig".to_owned())
                    .or_default()
                    .fields
                    .extend(entries(item.mac).into_iter().map(field));
            }
            _ => {}
        }
    }

    fn declare(&mut self, name: &syn::Ident, attributes: &[Attribute]) -> Option<&mut Type> {
        let it = Some(self.0.entry(name.to_string()).or_default()).filter(|it| it.doc.is_empty())?;
        it.doc = doc(attributes);
        Some(it)
    }
}

/// The entries of a macro's list, which end in semicolons: each one's documentation and its other tokens.
fn entries(list: syn::Macro) -> Vec<(String, Vec<String>)> {
    let tokens: Vec<_> = list.tokens.into_iter().collect();
    let entry = |tokens: &[TokenTree]| {
        let attributes = 2 * tokens.chunks(2).take_while(|pair| pair[0].to_string() == "#").count();
        let (attributes, rest) = tokens.split_at(attributes);
        let attributes =
            syn::parse::Parser::parse2(Attribute::parse_outer, attributes.iter().cloned().collect());
        (doc(&attributes.unwrap_or_default()), rest.iter().map(ToString::to_string).collect())
    };
    tokens.split(|token| token.to_string() == ";").filter(|it| !it.is_empty()).map(entry).collect()
}

fn is_public(visibility: &Visibility, attributes: &[Attribute]) -> bool {
    let hides = |it: &Attribute| matches!(&it.meta, Meta::List(list) if list.path.is_ident("doc"));
    matches!(visibility, Visibility::Public(_)) && !attributes.iter().any(hides)
}

fn kind(written: &syn::Type) -> Option<Kind> {
    match written {
        syn::Type::Array(array) => {
            let Expr::Lit(syn::ExprLit { lit: Lit::Int(length), .. }) = &array.len else { return None };
            Some(Kind::Array(kind(&array.elem)?.into(), length.base10_parse().ok()?))
        }
        syn::Type::Path(path) => {
            let last = path.path.segments.last()?;
            let inner =
                || match &last.arguments {
                    PathArguments::AngleBracketed(list) => {
                        if let GenericArgument::Type(inner) = &list.args[0] { kind(inner) } else { None }
                    }
                    _ => None,
                };
            match &*last.ident.to_string() {
                "Option" => Some(Kind::Optional(inner()?.into())),
                "Box" => inner(),
                name => Some(Kind::Named(name.to_owned())),
            }
        }
        _ => None,
    }
}

/// The text before any sample or heading, without rustdoc's links.
pub fn doc(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) if attribute.path().is_ident("doc") => {
            Some(text.value().trim().to_owned())
        }
        _ => None,
    };
    let prose = attributes
        .iter()
        .filter_map(line)
        .take_while(|line| !line.starts_with('#') && !line.starts_with("```"));
    thread_local!(static LINK: Regex = Regex::new(r"\[([^\]]+)\]\([^)]+\)|\[(`[^`\]]+`)\]").expect("it is sound"));
    LINK.with(|link| link.replace_all(Vec::from_iter(prose).join("\n").trim(), "$1$2").into_owned())
}

/// Rewrites each name that stands in backticks.
pub fn rename(doc: &str, name: impl Fn(&str) -> String) -> String {
    thread_local!(static CODE: Regex = Regex::new(r"`([\w:]+)`").expect("it is sound"));
    CODE.with(|code| {
        code.replace_all(doc, |found: &Captures<'_>| format!("`{}`", name(&found[1]))).into_owned()
    })
}

pub fn camel_case(name: &str) -> String {
    let capitalised =
        |word: &str| word.get(..1).unwrap_or_default().to_uppercase() + word.get(1..).unwrap_or_default();
    name.split('_')
        .enumerate()
        .map(|(place, word)| if place == 0 { word.to_owned() } else { capitalised(word) })
        .collect()
}

pub fn snake_case(name: &str) -> String {
    let letter = |(place, letter): (usize, char)| {
        (place > 0 && letter.is_uppercase()).then_some('_').into_iter().chain(letter.to_lowercase())
    };
    name.char_indices().flat_map(letter).collect()
}

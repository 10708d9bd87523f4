//! Finds the functions of the facade that take a number or an id, and that the tables of odd arguments do not call.

use std::collections::BTreeSet;
use std::fs;

use anyhow::Result;
use rustdoc_types::{Crate, Id, Item, ItemEnum};

use crate::exports::{self, is_promised};
use crate::rustdoc;
use crate::workspace::Workspace;

pub const TABLES: &str = "crates/surefoot/tests/surefoot/odd_input";
/// Bytes are not among them, since the readers of files have their own tests.
const NUMBERS: &str = "f32 f64 i16 i32 i64 u16 u32 u64 usize Vec3 Quat Pose Aabb Mat3 AnyCharacter";

pub fn untried(workspace: &Workspace) -> Result<BTreeSet<String>> {
    let mut tables = String::new();
    for file in fs::read_dir(workspace.root.join(TABLES))? {
        tables += &fs::read_to_string(file?.path())?;
    }
    let mut exported = BTreeSet::new();
    for facade in workspace.libraries().filter(|library| library.name == "surefoot") {
        exported = exports::of(facade, &rustdoc::json(workspace, facade))?;
    }
    let mut untried = BTreeSet::new();
    for package in workspace.libraries() {
        let home = package.name.replace('-', "_");
        if !exported.iter().any(|line| line.ends_with(&format!(" of {home})"))) {
            continue;
        }
        // By name alone, since some of the facade's types are aliases of another crate's.
        let is_exported = |name: &str| exported.iter().any(|line| line.contains(&format!(" {name} of ")));
        let library = rustdoc::read(&rustdoc::json(workspace, package))?;
        for (name, item) in items(&library, &library.root) {
            if is_exported(&home) || is_exported(name) {
                let missing = calls(&library, name, item).into_iter().filter(|call| !has_call(&tables, call));
                untried.extend(
                    missing.map(|call| if call.starts_with('.') { format!("{name}{call}") } else { call }),
                );
            }
        }
    }
    Ok(untried)
}

/// The public items of a module and of those in it.
fn items<'a>(library: &'a Crate, id: &Id) -> Vec<(&'a str, &'a Item)> {
    let Some(item) = library.index.get(id).filter(|item| is_promised(item)) else { return Vec::new() };
    match &item.inner {
        ItemEnum::Module(module) => module.items.iter().flat_map(|id| items(library, id)).collect(),
        ItemEnum::Use(import) => import.id.iter().flat_map(|id| items(library, id)).collect(),
        _ => item.name.iter().map(|name| (name.as_str(), item)).collect(),
    }
}

/// How each of an item's functions that takes a number or an id is called: `.method`, `Type::function` or `function`.
fn calls(library: &Crate, name: &str, item: &Item) -> Vec<String> {
    let impls = match &item.inner {
        ItemEnum::Struct(it) => &it.impls,
        ItemEnum::Enum(it) => &it.impls,
        _ => return Vec::from_iter(takes_a_number(item).then(|| name.to_owned())),
    };
    let inherent = impls.iter().map(|id| &library.index[id]).filter_map(|item| match &item.inner {
        ItemEnum::Impl(it) if it.trait_.is_none() && !exports::is_hidden(item) => Some(&it.items),
        _ => None,
    });
    let functions =
        inherent.flatten().map(|id| &library.index[id]).filter(|it| is_promised(it) && takes_a_number(it));
    let call = |function: &Item| {
        let is_method = inputs(function).any(|(name, _)| name == "self");
        let own = function.name.as_deref().unwrap_or_default();
        if is_method { format!(".{own}") } else { format!("{name}::{own}") }
    };
    functions.map(call).collect()
}

fn inputs(item: &Item) -> impl Iterator<Item = &(String, rustdoc_types::Type)> {
    let function = if let ItemEnum::Function(function) = &item.inner { Some(function) } else { None };
    function.into_iter().flat_map(|function| &function.sig.inputs)
}

fn takes_a_number(item: &Item) -> bool {
    let is_number =
        |word: &str| NUMBERS.split(' ').any(|it| it == word) || word.len() > 2 && word.ends_with("Id");
    inputs(item).any(|(_, given)| format!("{given:?}").split(|it: char| !it.is_alphanumeric()).any(is_number))
}

/// Two types that have a method of one name share an entry.
fn has_call(tables: &str, call: &str) -> bool {
    let is_name = |it: char| it.is_alphanumeric() || it == '_';
    tables.match_indices(call).any(|(at, _)| {
        !tables[at + call.len()..].starts_with(is_name)
            && (call.starts_with('.') || !tables[..at].ends_with(is_name))
    })
}

#[test]
fn a_call_is_found_by_its_whole_name() {
    let tables = "world.set_stance_among(1); math::sin_cos(x); Mat3::outer(a, b)";
    assert!([".set_stance_among", "sin_cos", "Mat3::outer"].iter().all(|call| has_call(tables, call)));
    assert!([".set_stance", "sin", "cos", "Vec3::outer"].iter().all(|call| !has_call(tables, call)));
}

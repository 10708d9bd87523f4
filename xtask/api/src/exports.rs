//! A library's features, and what it re-exports from other crates, which is all that the facade has. Each item's own
//! crate answers for its shape, so here it only has to stay at its path.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use rustdoc_types::{Attribute, Crate, Id, Item, ItemEnum, Visibility};

use crate::rustdoc;
use crate::workspace::Package;

/// A line for each feature, each feature that it turns on, and each public path to an item of another crate.
pub fn of(package: &Package, json: &Path) -> Result<BTreeSet<String>> {
    let library = rustdoc::read(json)?;
    let mut exports = BTreeSet::new();
    for (feature, implied) in &package.features {
        exports.insert(format!("the feature `{feature}`"));
        let implied = implied.iter().filter(|other| package.features.contains_key(*other));
        exports.extend(implied.map(|other| format!("`{other}` in the feature `{feature}`")));
    }
    collect(&library, &library.root, &library.paths[&library.root].path.join("::"), &mut exports);
    Ok(exports)
}

fn collect(library: &Crate, module: &Id, path: &str, exports: &mut BTreeSet<String>) {
    let ItemEnum::Module(module) = &library.index[module].inner else { return };
    for item in module.items.iter().map(|id| &library.index[id]).filter(|item| is_promised(item)) {
        let (id, name) = match (&item.inner, &item.name) {
            (ItemEnum::Use(import), _) => {
                (import.id.unwrap_or(item.id), if import.is_glob { "*" } else { &import.name })
            }
            (_, Some(name)) => (item.id, name.as_str()),
            _ => continue,
        };
        match library.paths.get(&id).filter(|origin| origin.crate_id != 0) {
            Some(origin) => {
                // The modules between the crate and the item are private, and may change.
                let (home, original) = (&origin.path[0], &origin.path[origin.path.len() - 1]);
                exports.insert(format!("`{path}::{name}` ({:?} {original} of {home})", origin.kind));
            }
            None if name == "*" => collect(library, &id, path, exports),
            None => collect(library, &id, &format!("{path}::{name}"), exports),
        }
    }
}

pub fn is_promised(item: &Item) -> bool {
    item.visibility == Visibility::Public && !is_hidden(item)
}

pub fn is_hidden(item: &Item) -> bool {
    item.attrs.contains(&Attribute::Other("#[doc(hidden)]".into()))
}

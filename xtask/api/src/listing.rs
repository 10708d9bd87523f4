//! A library's features and public items, one to a line.

use std::collections::BTreeSet;

use anyhow::Result;
use public_api::tokens::Token;
use public_api::{Builder, PublicItem};

use crate::rustdoc::Library;

/// Programs cannot name these, or can hardly depend on them. `Send` and `Sync` stay.
const INCIDENTAL_TRAITS: [&str; 6] =
    ["Freeze", "RefUnwindSafe", "StructuralPartialEq", "Unpin", "UnsafeUnpin", "UnwindSafe"];

pub fn of(library: &Library) -> Result<String> {
    let api = Builder::from_rustdoc_json(&library.json).omit_blanket_impls(true).build()?;
    let features = library.features.iter().map(|feature| format!("feature {}/{feature}", library.name));
    // That a trait is implemented says which methods there are.
    let trait_impls: BTreeSet<_> =
        api.items().filter(|item| is_impl(item) && has(item, "for")).map(|item| item.id().0).collect();
    let is_implied = |item: &PublicItem| {
        !has(item, "type") && item.parent_id().is_some_and(|id| trait_impls.contains(&id.0))
    };
    let items = api.items().filter(|item| !is_incidental(item) && !is_implied(item)).map(line);
    let mut seen = BTreeSet::new();
    Ok(features.chain(items).filter(|line| seen.insert(line.clone())).map(|line| line + "\n").collect())
}

/// An inherent `impl` block, or the lack of an auto trait, promises nothing either.
fn is_incidental(item: &PublicItem) -> bool {
    is_impl(item)
        && (!has(item, "for") || has(item, "!") || INCIDENTAL_TRAITS.iter().any(|name| has(item, name)))
}

fn has(item: &PublicItem, text: &str) -> bool {
    item.tokens().any(|token| token.text() == text)
}

fn is_impl(item: &PublicItem) -> bool {
    item.tokens().next().is_some_and(|token| token.text() == "impl")
}

/// Only the item's own path keeps its modules. Those of the types that it mentions are private, and may change.
fn line(item: &PublicItem) -> String {
    let (mut line, mut is_past_name) = (String::new(), is_impl(item));
    let mut tokens = item.tokens().peekable();
    while let Some(token) = tokens.next() {
        let is_module = is_past_name && matches!(token, Token::Identifier(_));
        if !(is_module && tokens.next_if(|next| next.text() == "::").is_some()) {
            is_past_name |= matches!(token, Token::Symbol(symbol) if symbol != "::");
            line += token.text();
        }
    }
    line
}

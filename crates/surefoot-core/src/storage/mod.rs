//! Containers whose clones share memory until one is written to, so that a snapshot costs what changes.

mod arena;
mod keys;
mod list;
mod map;
mod pages;

pub use arena::{Arena, Scrub};
pub use keys::Keys;
pub use list::SharedList;
pub use map::{MapKey, PagedMap};
pub use pages::Pages;

//! What is known of the static colliders for as long as they do not change.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::wide_tree::WideTree;

/// Fewer colliders are as quick to search in the tree that they have.
const LEAST_COLLIDERS: usize = 32;
/// Building costs about as much as this many casts for each collider.
const CASTS_PER_COLLIDER: usize = 2;

/// Its address stands for the static group as it is now. Unlike a counter, it cannot be rewound to mean two things.
#[derive(Debug, Default)]
pub(crate) struct Scenery {
    casts: AtomicUsize,
    tree: OnceLock<WideTree>,
}

impl Scenery {
    /// A tree for casts, once there have been enough of them to pay for it. So a level that is edited all the time
    /// builds none.
    #[inline]
    pub fn tree(&self, colliders: usize, build: impl FnOnce() -> WideTree) -> Option<&WideTree> {
        self.tree.get().or_else(|| {
            let is_due = || self.casts.fetch_add(1, Ordering::Relaxed) >= CASTS_PER_COLLIDER * colliders;
            (colliders >= LEAST_COLLIDERS && is_due()).then(|| self.tree.get_or_init(build))
        })
    }
}

/// A copy stands for geometry that is about to change, and so knows nothing.
impl Clone for Scenery {
    fn clone(&self) -> Self {
        Self::default()
    }
}

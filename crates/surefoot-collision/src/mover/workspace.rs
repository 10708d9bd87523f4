//! The memory that movers work in. None of it is state, and none of it decides a result.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, TryLockError};

use surefoot_core::BodyId;

use super::neighborhood::Piece;
use super::static_cache::StaticCache;

/// Movers whose bodies' indices differ by a multiple of this share a cache, and only evict each other.
const MAX_CACHES: usize = 1 << 17;

/// What one thread keeps from move to move, so that a warm move neither allocates nor searches the static tree.
#[derive(Debug, Default)]
pub struct MoverWorkspace {
    /// Empty between moves.
    pub(super) pieces: Vec<Piece>,
    pub(super) caches: StaticCaches,
}

/// One for each mover.
#[derive(Debug, Default)]
pub(super) struct StaticCaches(Vec<StaticCache>);

impl StaticCaches {
    #[inline]
    pub fn of(&mut self, mover: Option<BodyId>) -> &mut StaticCache {
        let slot = mover.map_or(0, |body| body.index() as usize) % MAX_CACHES;
        if self.0.len() <= slot {
            self.0.resize_with(slot + 1, StaticCache::default);
        }
        &mut self.0[slot]
    }
}

/// As many workspaces as have ever been in use at once. Nobody waits for one.
#[derive(Debug, Default)]
pub struct WorkspacePool {
    /// A panic cannot spoil it: no host code runs while a cache is filled.
    first: Mutex<MoverWorkspace>,
    rest: OnceLock<Box<Self>>,
}

impl WorkspacePool {
    /// The first workspace that no other thread, and no query further up this one's stack, is using.
    #[inline]
    pub fn lend(&self) -> MutexGuard<'_, MoverWorkspace> {
        let mut pool = self;
        loop {
            match pool.first.try_lock() {
                Ok(workspace) => return workspace,
                Err(TryLockError::Poisoned(workspace)) => return workspace.into_inner(),
                Err(TryLockError::WouldBlock) => pool = pool.rest.get_or_init(Box::default),
            }
        }
    }

    /// A workspace for the pool's only user, who needs no lock.
    #[inline]
    pub fn get_mut(&mut self) -> &mut MoverWorkspace {
        self.first.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

//! The journal, its files and the history, on a small game.

mod damage;
mod fixture;
mod history;
mod replay;
mod rollback;
mod snapshots;

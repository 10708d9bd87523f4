//! Bodies apart from any world, with all that the solver remembers of them.
//!
//! The ids in a cargo are its own. Those of its bodies, colliders and links count from 0, and anything outside has the
//! fingerprint of a landmark. So the same bodies make the same cargo, whatever ids their world gave them.

#![allow(missing_docs, reason = "reached only through `internal`")]

mod landmark;
mod pack;
mod unpack;

pub use landmark::{Landmark, Packing, Unpacking};
use surefoot_collision::ColliderDef;
use surefoot_core::{BodyId, State};

use crate::contact::Contact;
use crate::{Body, Constraint, Joint};

#[derive(Clone, Debug, State)]
pub struct Cargo {
    /// In the order of their keys. A sleeper's `island` names the first of its island.
    bodies: Vec<Body>,
    /// Those of one body are in the order of their old ids, which breaks ties.
    colliders: Vec<ColliderDef>,
    joints: Vec<Joint>,
    constraints: Vec<Constraint>,
    contacts: Vec<Contact>,
    ignored: Vec<[BodyId; 2]>,
}

impl Cargo {
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }
}

use std::fmt;

use surefoot_collision::Colliders;
use surefoot_core::{Diff, Difference, Malformed, Reader, Result, State, StateHash, Writer};
use surefoot_dynamics::Dynamics;

use crate::characters::{Burdens, Characters, Pilots};
use crate::floating::Floatings;
use crate::hit_boxes::HitBoxes;
use crate::machines::Machines;
use crate::motor::Motors;
use crate::owners::Owners;
use crate::riders::Riders;
use crate::sensors::Sensors;

/// Declares the state from one list of fields, so that a snapshot, the hash, a file and a diff cannot disagree.
/// A feature names the method that checks its part of a file against the layers, and enters it in the indices.
macro_rules! view {
    (
        state { $($field:ident: $Type:ty $([since $format:literal])? $(=> $load:ident)?,)* }
        indices { $($index:ident: $Index:ty,)* }
    ) => {
        /// A world at one moment, to be read. The present, a [`Snapshot`](crate::Snapshot) and a tick in a
        /// [`History`](crate::History) all give one, so they all answer the same questions.
        #[derive(Default)]
        pub struct View {
            $(pub(crate) $field: $Type,)*
            $(pub(crate) $index: $Index,)*
        }

        impl Clone for View {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone(),)* $($index: self.$index.clone(),)* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
                $(self.$index.clone_from(&source.$index);)*
            }
        }

        impl State for View {
            fn write(&self, out: &mut Writer) {
                $(self.$field.write(out);)*
            }

            fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
                $(let $field = if true $(&& input.version() >= $format)? { State::read(input)? } else { Default::default() };)*
                let mut view = Self { $($field,)* $($index: Default::default(),)* };
                view.dynamics.validate(&view.colliders)?;
                $($(view.$load()?;)?)*
                Ok(view)
            }

            fn diff(&self, other: &Self, diff: &mut Diff) {
                $(self.$field.diff(&other.$field, diff);)*
            }
        }
    };
}

// Characters come first, so that a diff names one before it names its body.
view! {
    state {
        characters: Characters => load_characters,
        floatings: Floatings => load_floatings,
        dynamics: Dynamics,
        colliders: Colliders,
        sensors: Sensors => load_sensors,
        machines: Machines [since 2] => load_machines,
        pilots: Pilots [since 2] => load_pilots,
        motors: Motors [since 2] => load_motors,
        burdens: Burdens [since 2] => load_burdens,
        hit_boxes: HitBoxes [since 2] => load_hit_boxes,
    }
    indices {
        owners: Owners,
        riders: Riders,
    }
}

impl View {
    /// The hash of all that can affect the future. Peers that are in step have the same one.
    pub fn hash(&self) -> StateHash {
        surefoot_core::hash(self)
    }

    /// What differs from another state, in words. It is empty if they are equal, and stops at 64 fields.
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        surefoot_core::diff(self, other)
    }

    /// How many steps have been taken.
    pub fn tick(&self) -> u64 {
        self.dynamics.step_count()
    }

    /// The collision layer: every collider, for calls that take [`Colliders`].
    pub fn colliders(&self) -> &Colliders {
        &self.colliders
    }

    /// The dynamics layer: every joint, constraint and contact, and which bodies are awake.
    pub fn dynamics(&self) -> &Dynamics {
        &self.dynamics
    }
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut view = f.debug_struct("View");
        view.field("tick", &self.tick()).field("bodies", &self.dynamics.body_count()).finish_non_exhaustive()
    }
}

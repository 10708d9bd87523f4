use std::fmt;

use surefoot_collision::{Collider, Colliders};
use surefoot_core::{
    BodyId, ColliderId, ConstraintId, Diff, Difference, JointId, Malformed, Reader, Result, State, StateHash,
    Writer,
};
use surefoot_dynamics::{Body, Constraint, Dynamics, Joint, JointReading};
use surefoot_math::Vec3;

use crate::characters::Characters;
use crate::floating::Floatings;
use crate::sensors::Sensors;

/// Declares the state from one list of fields, so that a snapshot, the hash, a file and a diff cannot disagree.
macro_rules! view {
    ($($field:ident: $Type:ty,)*) => {
        /// A world at one moment, to be read. The present, a [`Snapshot`](crate::Snapshot) and a tick in a
        /// [`History`](crate::History) all give one, so they all answer the same questions.
        #[derive(Default)]
        pub struct View {
            $(pub(crate) $field: $Type,)*
        }

        impl Clone for View {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone(),)* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }

        impl State for View {
            fn write(&self, out: &mut Writer) {
                $(self.$field.write(out);)*
            }

            fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
                let view = Self { $($field: State::read(input)?,)* };
                view.validate()?;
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
    characters: Characters,
    floatings: Floatings,
    dynamics: Dynamics,
    colliders: Colliders,
    sensors: Sensors,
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

    /// The acceleration of dynamic bodies. A kinematic character gets its gravity from the host.
    pub fn gravity(&self) -> Vec3 {
        self.dynamics.gravity()
    }

    /// A body, unless its id is stale.
    pub fn body(&self, id: BodyId) -> Result<&Body> {
        self.dynamics.body(id)
    }

    /// Every body, characters' too, in the order of the ids' indices.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.dynamics.bodies()
    }

    /// The body that has a key.
    pub fn find_body(&self, key: u64) -> Option<BodyId> {
        self.dynamics.find_body(key)
    }

    /// A collider, unless its id is stale.
    pub fn collider(&self, id: ColliderId) -> Result<&Collider> {
        self.colliders.get(id)
    }

    /// The collider that has a key.
    pub fn find_collider(&self, key: u64) -> Option<ColliderId> {
        self.colliders.find(key)
    }

    /// A lasting constraint, unless its id is stale.
    pub fn constraint(&self, id: ConstraintId) -> Result<&Constraint> {
        self.dynamics.constraint(id)
    }

    /// The force of the one-step constraint that had this index in the last step.
    pub fn step_constraint_force(&self, index: usize) -> Option<f64> {
        self.dynamics.step_constraint_force(index)
    }

    /// A joint, unless its id is stale.
    pub fn joint(&self, id: JointId) -> Result<&Joint> {
        self.dynamics.joint(id)
    }

    /// Where a joint's anchors are now, and its angle or its length.
    pub fn read_joint(&self, id: JointId) -> Result<JointReading> {
        self.dynamics.read_joint(id)
    }

    /// The joint that has a key.
    pub fn find_joint(&self, key: u64) -> Option<JointId> {
        self.dynamics.find_joint(key)
    }

    /// The collision layer: every collider, for calls that take [`Colliders`].
    pub fn colliders(&self) -> &Colliders {
        &self.colliders
    }

    /// The dynamics layer: every joint, constraint and contact, and which bodies are awake.
    pub fn dynamics(&self) -> &Dynamics {
        &self.dynamics
    }

    /// Checks that parts read from a file fit together.
    fn validate(&self) -> Result<(), Malformed> {
        self.dynamics.validate(&self.colliders)?;
        self.validate_characters()?;
        self.validate_floatings()?;
        self.sensors.validate()
    }
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut view = f.debug_struct("View");
        view.field("tick", &self.tick()).field("bodies", &self.dynamics.body_count()).finish_non_exhaustive()
    }
}

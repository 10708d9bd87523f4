//! All that the solver remembers from step to step.

use surefoot_core::internal::{Arena, Keys, SharedList, check};
use surefoot_core::{BodyId, ConstraintId, Diff, JointId, Malformed, Reader, Result, State, Writer, limits};
use surefoot_math::Vec3;

use crate::contact::Contact;
use crate::ignored::Ignored;
use crate::sleep::{RestingContact, RestingId};
use crate::{Body, Constraint, ConstraintDef, Joint};

/// Bodies, and the constraints, joints and contacts between them.
///
/// Every call that takes `Colliders` must get the same ones, whose colliders are added and changed only
/// through here. A clone of both is a snapshot: it shares all that is static or asleep with its original.
/// A refused call changes nothing.
#[derive(Debug)]
pub struct Dynamics {
    pub(crate) gravity: Vec3,
    pub(crate) step_count: u64,
    pub(crate) last_dt: f64,
    pub(crate) bodies: Arena<BodyId, Body>,
    /// A step sorts it, and commands append to it.
    pub(crate) awake: Vec<BodyId>,
    /// What the last step left of awake bodies' contacts, and those of bodies woken since. A step only looks
    /// them up, so their ids may be stale.
    pub(crate) contacts: SharedList<Contact>,
    pub(crate) resting: Arena<RestingId, RestingContact>,
    pub(crate) constraints: Arena<ConstraintId, Constraint>,
    pub(crate) step_constraints: Vec<ConstraintDef>,
    /// The forces that the last step's own constraints used.
    pub(crate) step_forces: Vec<f64>,
    pub(crate) joints: Arena<JointId, Joint>,
    pub(crate) ignored: Ignored,
    /// How many bodies sleep.
    pub(crate) sleepers: usize,
    pub(crate) body_keys: Keys<BodyId>,
    pub(crate) joint_keys: Keys<JointId>,
}

impl Default for Dynamics {
    fn default() -> Self {
        Self {
            gravity: Vec3::new(0.0, -9.81, 0.0),
            step_count: 0,
            last_dt: 1.0 / 60.0,
            bodies: Arena::default(),
            awake: Vec::new(),
            contacts: SharedList::default(),
            resting: Arena::default(),
            constraints: Arena::default(),
            step_constraints: Vec::new(),
            step_forces: Vec::new(),
            joints: Arena::default(),
            ignored: Ignored::default(),
            sleepers: 0,
            body_keys: Keys::default(),
            joint_keys: Keys::default(),
        }
    }
}

impl Dynamics {
    /// In metres a second squared, (0, −9.81, 0) by default.
    #[inline]
    pub fn gravity(&self) -> Vec3 {
        self.gravity
    }

    /// Sets gravity. A change wakes every body.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec3>) -> Result<()> {
        let gravity = check::vector("gravity", gravity.into(), limits::MAX_GRAVITY)?;
        if std::mem::replace(&mut self.gravity, gravity) != gravity {
            for index in 0..self.bodies.slot_count() as u32 {
                if let Some((id, _)) = self.bodies.at(index) {
                    self.wake(id);
                }
            }
        }
        Ok(())
    }

    /// A body, unless its id is stale.
    #[inline]
    pub fn body(&self, id: BodyId) -> Result<&Body> {
        self.bodies.get(id)
    }

    /// The body, or `None` without the cost of wording an error.
    #[doc(hidden)]
    #[inline]
    pub fn try_body(&self, id: BodyId) -> Option<&Body> {
        self.bodies.find(id)
    }

    /// Every body, in the order of the ids' indices.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.bodies.iter()
    }

    /// How many bodies there are.
    pub fn body_count(&self) -> usize {
        self.bodies.len()
    }

    /// The body that has a key.
    pub fn find_body(&self, key: u64) -> Option<BodyId> {
        self.body_keys.find(key)
    }

    /// The dynamic bodies that are awake and the kinematic ones that move, in the same order on every peer.
    #[inline]
    pub fn awake_bodies(&self) -> &[BodyId] {
        &self.awake
    }

    /// How many steps have been taken.
    #[inline]
    pub fn step_count(&self) -> u64 {
        self.step_count
    }

    /// The length of the last step in seconds, or 1/60 before the first.
    #[inline]
    pub fn last_dt(&self) -> f64 {
        self.last_dt
    }
}

/// Writes `Clone` and `State` from one list of fields. The keys and the count of sleepers are caches, and are rebuilt on reading.
#[doc(hidden)]
impl Dynamics {
    pub fn set_clock(&mut self, step_count: u64, last_dt: f64) {
        (self.step_count, self.last_dt) = (step_count, last_dt);
    }

    /// The bodies that may differ from those in `other`, in either of the two.
    pub fn bodies_that_may_differ<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = BodyId> {
        self.bodies.unshared(&other.bodies).flatten().flatten().map(|(id, _)| id)
    }

    /// Likewise the joints.
    pub fn joints_that_may_differ<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Joint> {
        self.joints.unshared(&other.joints).flatten().flatten().map(|(_, joint)| joint)
    }
}

macro_rules! rewindable {
    ($($field:ident $([since $format:literal])?),*) => {
        impl Clone for Dynamics {
            fn clone(&self) -> Self {
                let (body_keys, joint_keys) = (self.body_keys.clone(), self.joint_keys.clone());
                Self { $($field: self.$field.clone(),)* sleepers: self.sleepers, body_keys, joint_keys }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
                // Rows come and go as characters sleep, and a snapshot must not grow each time that it meets more.
                self.step_forces.reserve_exact(source.step_forces.capacity() - source.step_forces.len());
                self.sleepers = source.sleepers;
                self.body_keys.clone_from(&source.body_keys);
                self.joint_keys.clone_from(&source.joint_keys);
            }
        }

        /// What is read from bytes must pass [`validate`](Dynamics::validate) before it is used.
        impl State for Dynamics {
            fn write(&self, out: &mut Writer) {
                $(self.$field.write(out);)*
            }

            fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
                let (body_keys, joint_keys) = Default::default();
                $(let $field = if true $(&& input.version() >= $format)? { State::read(input)? } else { Default::default() };)*
                let mut read = Self { $($field,)* sleepers: 0, body_keys, joint_keys };
                read.sleepers = read.bodies().filter(|(_, body)| body.is_sleeping()).count();
                if input.version() < 2 {
                    crate::format_1::convert(&mut read);
                }
                read.body_keys = Keys::rebuild(read.bodies().map(|(id, body)| (id, body.key)))?;
                read.joint_keys = Keys::rebuild(read.joints().map(|(id, joint)| (id, joint.def().key)))?;
                Ok(read)
            }

            fn diff(&self, other: &Self, diff: &mut Diff) {
                $(diff.field(stringify!($field), &self.$field, &other.$field);)*
            }
        }
    };
}
rewindable!(
    gravity,
    step_count,
    last_dt,
    bodies,
    awake,
    constraints,
    step_constraints,
    step_forces,
    joints,
    contacts,
    resting,
    ignored [since 2]
);

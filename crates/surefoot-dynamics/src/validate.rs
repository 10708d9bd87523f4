//! Checks on state that was read from bytes.

use std::collections::BTreeSet;

use surefoot_collision::Colliders;
use surefoot_core::internal::check;
use surefoot_core::{BodyId, Malformed, Result, limits};
use surefoot_math::Vec3;

use crate::body::{Drive, MassData, def};
use crate::contact::Contact;
use crate::link::Link;
use crate::{Body, BodyType, Dynamics, Joint, JointAxis};

type Verdict = Result<(), Malformed>;

/// Above any offset between two things in a world.
const MAX_OFFSET: f64 = 4.0 * MassData::MAX_RADIUS;

impl Dynamics {
    /// Checks state that was read from bytes against the colliders that were read with it. If it passes, no
    /// later call panics, hangs or makes a NaN.
    pub fn validate(&self, colliders: &Colliders) -> Result<(), Malformed> {
        check::vector("gravity", self.gravity, limits::MAX_GRAVITY)?;
        Self::check_step(self.last_dt, 1)?;
        self.bodies().try_for_each(|(_, body)| validate_body(body))?;
        self.validate_colliders(colliders)?;
        self.validate_awake()?;
        self.validate_islands()?;
        self.validate_links()?;
        self.ignored.pairs().into_iter().flatten().try_for_each(|id| self.body(id).map(drop))?;
        let resting = self.resting.iter().map(|(_, resting)| &resting.contact);
        self.contacts.iter().chain(resting).try_for_each(validate_contact)
    }

    fn validate_colliders(&self, colliders: &Colliders) -> Verdict {
        let mut seen = BTreeSet::new();
        for (id, body) in self.bodies() {
            for &own in &body.colliders {
                let collider = colliders.get(own)?;
                let owner = collider.owner();
                let agrees = (owner.body, owner.pose, owner.key) == (id, body.pose, body.key)
                    && (owner.mobility, collider.is_enabled()) == (body.mobility(), body.enabled);
                Malformed::unless(agrees && seen.insert(own), "a collider disagrees with its body")?;
                body.body_type.check_shape(collider.shape())?;
            }
        }
        Malformed::unless(seen.len() == colliders.len(), "a collider is on no body")
    }

    fn validate_awake(&self) -> Verdict {
        let mut listed = self.awake.clone();
        listed.sort_unstable();
        let awake = self.bodies().filter(|(_, body)| body.is_awake()).map(|(id, _)| id);
        Malformed::unless(awake.eq(listed), "the list of awake bodies is wrong")
    }

    /// If every sleeper follows exactly one other, they form rings.
    fn validate_islands(&self) -> Verdict {
        let (mut followers, mut chained) = (BTreeSet::new(), BTreeSet::new());
        for island in self.bodies().filter_map(|(_, body)| body.island) {
            let in_ring = self.body(island.next)?.is_sleeping() && followers.insert(island.next);
            Malformed::unless(in_ring, "a sleeping island is broken")?;
            let mut next = island.contacts;
            while let Some(id) = next {
                Malformed::unless(chained.insert(id), "a resting contact is listed twice")?;
                next = self.resting.get(id)?.next;
            }
        }
        Malformed::unless(chained.len() == self.resting.len(), "a resting contact is on no body")
    }

    fn validate_links(&self) -> Verdict {
        self.joints().try_for_each(|(_, joint)| validate_joint(joint))?;
        for def in self.constraints().map(|(_, constraint)| &constraint.def).chain(&self.step_constraints) {
            Malformed::unless(def.checked()? == *def, "a constraint's definition is not sound")?;
        }

        let joints = self.joints().map(|(id, _)| Link::Joint(id));
        let links = joints.chain(self.constraints().map(|(id, _)| Link::Constraint(id)));
        let mut wanted: Vec<(BodyId, Link)> =
            links.flat_map(|link| self.ends(link).iter().map(move |id| (id, link))).collect();
        let mut listed: Vec<(BodyId, Link)> =
            self.bodies().flat_map(|(id, body)| body.links.iter().map(move |&link| (id, link))).collect();
        wanted.sort_unstable();
        listed.sort_unstable();
        Malformed::unless(wanted == listed, "a joint or a constraint disagrees with its bodies")
    }
}

pub(crate) fn validate_joint(joint: &Joint) -> Verdict {
    Malformed::unless(joint.def().checked()? == *joint.def(), "a joint's definition is not sound")?;
    joint.frames.iter().try_for_each(|&frame| check::stored_pose(frame, MAX_OFFSET))?;
    check::within("length", joint.length, -MAX_OFFSET, MAX_OFFSET)?;
    for axis in JointAxis::ALL {
        Malformed::unless(
            joint.drive(axis).checked(axis)? == joint.drive(axis),
            "a joint's drive is not sound",
        )?;
    }
    let is_bounded = joint.forces.numbers().all(|force| force.abs() <= limits::MAX_FORCE);
    Malformed::unless(is_bounded, "a joint's force is too great")
}

pub(crate) fn validate_body(body: &Body) -> Verdict {
    check::stored_pose(body.pose, limits::MAX_POSITION)?;
    def::check_velocity(body.velocity)?;
    def::check_angular_velocity(body.angular_velocity)?;
    check::vector("force", body.force, limits::MAX_FORCE)?;
    check::vector("torque", body.torque, limits::MAX_FORCE)?;
    def::check_mass(body.given_mass)?;
    def::check_center(body.given_center.as_deref().copied())?;
    def::check_mass(body.is_dynamic().then_some(body.mass_data.mass))?;
    def::check_damping(body.linear_damping, body.angular_damping)?;
    def::check_gravity_scale(body.gravity_scale)?;
    check::non_negative("strayed", body.strayed, f64::MAX)?;
    check::non_negative("rest_time", body.rest_time, f64::MAX)?;
    check::vector("center_of_mass", body.mass_data.center, MassData::MAX_RADIUS)?;
    check::non_negative("radius", body.mass_data.radius, MassData::MAX_RADIUS)?;
    Malformed::unless(
        MassData::is_bounded(&body.mass_data.inverse_inertia),
        "a body's inertia is too small",
    )?;
    body.target().map_or(Ok(()), |target| check::stored_pose(target, limits::MAX_POSITION))?;

    let is_still = body.velocity == Vec3::ZERO && body.angular_velocity == Vec3::ZERO;
    let MassData { mass, center, inverse_inertia, .. } = body.mass_data;
    let is_passive = (mass, center, inverse_inertia) == Default::default() && !body.is_sleeping();
    let fits_type = match body.body_type {
        BodyType::Static => is_passive && is_still && body.drive == Drive::Velocity,
        BodyType::Kinematic => is_passive && (body.angular_velocity == Vec3::ZERO || !body.is_character()),
        BodyType::Dynamic => body.drive == Drive::Velocity && (body.enabled || !body.is_sleeping()),
    };
    Malformed::unless(fits_type, "a body's state does not fit its type")
}

/// The solver survives any finite points and forces, and never follows a contact's ids.
pub(crate) fn validate_contact(contact: &Contact) -> Verdict {
    check::vector("found_at", contact.found_at.position, MAX_OFFSET)?;
    Ok(())
}

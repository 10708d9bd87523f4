//! Where the points of a turning body will be halfway through the step.
//!
//! The solver keeps each arm for a whole step. With the arms of its start, every torque would come half a step late,
//! and that pumps energy into a barrel that rolls on its rim.

use surefoot_collision::ShapeKind;
use surefoot_math::{Pose, Quat, Vec3};

use crate::contact::Contact;
use crate::solver::rotation_by;

/// A cap that tilts less than this has no lowest point to follow.
const LEVEL: f64 = 0.01;

/// Moves the points along a face of the second body, as the first turns by half of `whole`. `pose` is that of the first collider,
/// from its body's centre. All is along the second body's axes.
pub(super) fn follow_turn(contact: &mut Contact, shape: &ShapeKind, pose: Pose, whole: Vec3) {
    let (down, axis) = (-Vec3::from(contact.normal), pose.rotation * Vec3::Y);
    let turn = rotation_by(whole * 0.5);
    // A round side touches with a point that stays below its centre or its axis.
    let (radius, twist) = match *shape {
        ShapeKind::Sphere { radius, .. } | ShapeKind::Capsule { radius, .. } => (radius, Quat::IDENTITY),
        ShapeKind::Cylinder { .. } => {
            let spokes = [down, turn.inverse() * down].map(|down| down.across(axis));
            if spokes.iter().any(|spoke| spoke.length() < LEVEL) {
                return;
            }
            (0.0, Quat::from_rotation_arc(spokes[0].normalize_or_zero(), spokes[1].normalize_or_zero()))
        }
        _ => (0.0, Quat::IDENTITY),
    };
    for point in &mut contact.points.slots[..usize::from(contact.points.count)] {
        let core = Vec3::from(point.arm) - down * radius;
        let moved = turn * (pose.position + twist * (core - pose.position));
        point.arm = (Vec3::from(point.arm) + (moved - core).across(down)).into();
    }
}

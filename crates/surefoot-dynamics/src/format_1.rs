//! Converts what file format 1 stored of joints and contacts.

use surefoot_core::{JointId, limits};
use surefoot_math::{Mat3, Pose, Vec3, clamp};

use crate::contact::{Contact, Forces, Pair};
use crate::joint::JointForces;
use crate::solver::Spatial;
use crate::{Body, Dynamics, Joint, JointKind};

/// A joint's nine row forces, put by in the new fields until [`convert`] knows the bodies.
pub(crate) fn put_by([a, b, c, d, e, f, motor, lower, upper]: [f64; 9]) -> JointForces {
    JointForces {
        force: [a, b, c].into(),
        torque: [d, e, f].into(),
        drives: [motor, lower, upper][..].into(),
        ..JointForces::default()
    }
}

/// The state has yet to be validated, so any id may be stale and any number wild.
pub(crate) fn convert(dynamics: &mut Dynamics) {
    let Dynamics { bodies, joints, contacts, resting, .. } = dynamics;
    for id in joints.iter().map(|(id, _)| id).collect::<Vec<JointId>>() {
        let def = *joints[id].def();
        joints[id].forces = joint_forces(&joints[id], [Some(def.body), def.other].map(|id| bodies.find(id?)));
    }
    let reorient = |contact: &mut Contact| {
        if let [Some(first), Some(second)] = contact.bodies.map(|id| bodies.find(id))
            && first.is_dynamic()
            && second.is_dynamic()
            && Pair::precedence(second.key, contact.pair.second)
                < Pair::precedence(first.key, contact.pair.first)
        {
            swap_sides(contact, [first, second]);
        }
    };
    contacts.make_mut().iter_mut().for_each(reorient);
    for id in resting.iter().map(|(id, _)| id).collect::<Vec<_>>() {
        reorient(&mut resting[id].contact);
    }
}

/// Each row was made independent of the locks before it, and its force was along what was left of it.
fn joint_forces(joint: &Joint, bodies: [Option<&Body>; 2]) -> JointForces {
    let [own, other] =
        [0, 1].map(|side| bodies[side].map_or(Pose::IDENTITY, Body::pose) * joint.frames[side]);
    let (Mat3 { x, y, z }, own_axis) = (other.rotation.into(), own.rotation * Vec3::X);
    let along = |linear| Spatial { linear, angular: Vec3::ZERO };
    let about = |angular| Spatial { linear: Vec3::ZERO, angular };
    let apart = along((own.position - other.position).try_normalize().unwrap_or(x));
    let swing = about(x.cross(own_axis).try_normalize().unwrap_or(y));
    let (locks, driven, limited) = match joint.def().kind {
        JointKind::Fixed | JointKind::General => {
            (&[about(x), about(y), about(z), along(y), along(z), along(x)][..], apart, apart)
        }
        JointKind::Slider => (&[about(x), about(y), about(z), along(y), along(z)][..], along(x), along(x)),
        JointKind::Hinge => (&[about(y), about(z), along(x), along(y), along(z)][..], about(x), about(x)),
        JointKind::Ball => (&[along(x), along(y), along(z)][..], about(own_axis), swing),
        JointKind::Distance => (
            &[apart][..usize::from(joint.def().limits.is_none() && joint.def().motor.is_none())],
            apart,
            apart,
        ),
    };
    let coupling = |a: Spatial, b: Spatial| {
        let of_body = |body: &Body| {
            let [turn_a, turn_b] =
                [a, b].map(|row| body.arm_to(own.position).cross(row.linear) + row.angular);
            a.linear.dot(body.inverse_mass() * b.linear) + turn_a.dot(body.inverse_inertia() * turn_b)
        };
        bodies.into_iter().flatten().map(of_body).sum::<f64>()
    };
    let reduce = |row: Spatial, earlier: &[Spatial]| {
        let live = earlier.iter().filter(|&&lock| coupling(lock, lock) > 0.0);
        live.fold(row, |row, &lock| row.plus(lock, -coupling(row, lock) / coupling(lock, lock)))
    };

    let [motor, lower, upper] = [0, 1, 2].map(|row| joint.forces.drives[row]);
    let (mut reduced, mut total) = (Vec::new(), Spatial::default());
    for (&lock, force) in locks.iter().zip(joint.forces.numbers()) {
        reduced.push(reduce(lock, &reduced));
        total = total.plus(reduced[reduced.len() - 1], force);
    }
    for (row, force) in [(driven, motor), (limited, lower - upper)] {
        total = total.plus(reduce(row, &reduced).plus(row, -1.0), force);
    }
    let bounded =
        |force: f64| if force.is_nan() { 0.0 } else { clamp(force, -limits::MAX_FORCE, limits::MAX_FORCE) };
    JointForces {
        force: total.linear.map(bounded),
        torque: total.angular.map(bounded),
        drives: [motor, lower, -upper][..].into(),
        ..JointForces::default()
    }
}

/// Of two dynamic bodies, the one with the lower id was first. Now keys come before ids.
fn swap_sides(contact: &mut Contact, [first, second]: [&Body; 2]) {
    let (Pose { position: center, rotation }, normal) = (contact.found_at, Vec3::from(contact.normal));
    let (back, between) = (rotation.inverse(), center - second.mass_data.center);
    for point in &mut contact.points.slots {
        point.arm = (back * (between + point.arm.into() - normal * f64::from(point.separation))).into();
    }
    let (Pair { first: one, scenery, second: another }, forces) = (contact.pair, contact.forces);
    contact.pair = Pair { first: another, scenery, second: one };
    contact.bodies.reverse();
    contact.found_at = Pose::new(first.mass_data.center - back * between, back);
    contact.normal = (back * -normal).into();
    contact.forces = Forces { friction: forces.friction.map(|part| -part), ..forces };
}

//! Springs, twist limits, breaking, local frames and the general joint.

use std::f64::consts::TAU;

use surefoot_core::{BodyId, JointId};
use surefoot_dynamics::{
    AxisDrive, BodyChange, JointAxis, JointChange, JointDef, JointFrames, JointSpring, Locks,
};
use surefoot_math::{Pose, Quat, Vec3};

use crate::fixture::*;

impl Lab {
    fn with_block(mass: f64) -> (Self, BodyId) {
        let mut lab = Self::default().weightless();
        let body =
            lab.add(dynamic(cuboid([0.5, 0.2, 0.1]), Vec3::ZERO).with_mass(mass).with_can_sleep(false));
        (lab, body)
    }

    fn link(&mut self, def: JointDef) -> JointId {
        self.dynamics.create_joint(def).unwrap()
    }
}

#[test]
fn an_undamped_spring_keeps_its_period_and_its_swing_on_any_mass() {
    let spring = JointSpring::new(2.0).with_damping_ratio(0.0).with_target(0.25);
    for (mass, is_hinge) in [(0.1, false), (500.0, false), (0.1, true), (500.0, true)] {
        let (mut lab, body) = Lab::with_block(mass);
        let def = if is_hinge {
            JointDef::hinge(body, [-0.5, 0.0, 0.0], Vec3::Y)
        } else {
            JointDef::slider(body, Vec3::ZERO, Vec3::Y)
        };
        let joint = lab.link(def.with_spring(spring));
        let places =
            lab.watch(135, |lab| lab.dynamics.read_joint(joint).map(|it| it.angle + it.translation).unwrap());
        near(places[119], 0.0, 0.02);
        near(places[134], 0.5, 0.02);
    }
}

#[test]
fn the_stiffest_spring_is_stable() {
    let (mut lab, body) = Lab::with_block(1.0);
    lab.link(
        JointDef::slider(body, Vec3::ZERO, Vec3::X)
            .with_spring(JointSpring::new(1e6).with_damping_ratio(0.0).with_target(1.0)),
    );
    lab.run(10);
    near_point(lab.position(body), Vec3::X, 1e-6);
}

#[test]
fn a_pose_motor_turns_a_body_in_its_own_frame_as_far_as_its_twist_limits_allow() {
    for (pose, reached) in [(Vec3::new(0.0, 1.0, -1.5), None), (Vec3::X * 1.5, Some(Vec3::X * 0.4))] {
        let ((mut lab, body), start) = (Lab::with_block(5.0), Quat::from_rotation_z(1.0));
        lab.change(body, BodyChange::Teleport(Pose::new(Vec3::ZERO, start)));
        let def = JointDef::ball(body, start * Vec3::X * 0.5)
            .with_axis(start * Vec3::X)
            .with_twist_limits(-0.4, 0.4);
        lab.link(def.with_spring(JointSpring::new(2.0).with_pose(Quat::from_scaled_axis(pose))));
        lab.run(150);
        near_point(
            (start.inverse() * lab.body(body).rotation()).to_scaled_axis(),
            reached.unwrap_or(pose),
            0.01,
        );
    }
}

#[test]
fn a_joint_reports_its_load_and_breaks_in_the_step_that_exceeds_it() {
    let (mut lab, body) = Lab::with_block(10.0);
    lab.dynamics.set_gravity([0.0, -G, 0.0]).unwrap();
    let joint = lab.link(JointDef::fixed(body, [-0.5, 0.0, 0.0]).with_break_torque(100.0).with_key(7));
    lab.run(30);
    near_point(lab.dynamics.joint(joint).unwrap().force(), Vec3::Y * 10.0 * G, 0.1);
    near_point(lab.dynamics.joint(joint).unwrap().torque(), Vec3::Z * 5.0 * G, 0.1);
    lab.change(body, BodyChange::Torque(Vec3::Z * -100.0));
    lab.run(1);
    assert_eq!(
        Vec::from_iter(lab.workspace.broken_joints().iter().map(|it| (it.joint, it.key))),
        [(joint, Some(7))]
    );
    lab.run(1);
    assert!(lab.workspace.broken_joints().is_empty() && lab.dynamics.find_joint(7).is_none());
}

#[test]
fn a_hinge_counts_its_turns_at_any_speed() {
    for spin in [-4.0, 300.0] {
        let (mut lab, body) = Lab::with_block(1.0);
        let joint = lab.link(JointDef::hinge(body, Vec3::ZERO, Vec3::Z).with_motor(spin, 1e9));
        lab.run(120);
        near(lab.dynamics.read_joint(joint).unwrap().total_angle, 2.0 * spin, 1e-3);
    }
}

#[test]
fn a_joint_made_anew_from_its_frames_goes_on_as_the_first() {
    let spring = JointSpring::new(0.5).with_damping_ratio(0.1);
    let kinds: [&dyn Fn(BodyId) -> JointDef; 4] = [
        &|body| JointDef::hinge(body, [-0.5, 0.0, 0.0], Vec3::Z).with_limits(-1.2, 0.2),
        &|body| JointDef::hinge(body, Vec3::ZERO, Vec3::X).with_spring(spring.with_target(2.0 * TAU)),
        &|body| JointDef::ball(body, [-0.5, 0.1, 0.0]).with_spring(spring).with_twist_limits(-0.1, 0.1),
        &|body| JointDef::distance(body, Vec3::ZERO, [-1.0, 0.5, 0.0]),
    ];
    for kind in kinds {
        let (mut lab, body) = Lab::with_block(3.0);
        lab.dynamics.set_gravity([0.0, -G, 0.0]).unwrap();
        let joint = lab.link(kind(body));
        lab.run(22);
        let mut remade = lab.reloaded();
        remade.dynamics.destroy_joint(joint).unwrap();
        let twin = remade.link(lab.dynamics.joint(joint).unwrap().local_def());
        [&mut lab, &mut remade].into_iter().for_each(|lab| lab.run(90));
        near_point(remade.position(body), lab.position(body), 2e-3);
        let angles = [(&lab, joint), (&remade, twin)]
            .map(|(lab, id)| lab.dynamics.read_joint(id).unwrap().total_angle);
        near(angles[0], angles[1], 5e-3);
    }
}

#[test]
fn each_axis_of_a_general_joint_is_locked_limited_sprung_or_driven() {
    let (mut lab, body) = Lab::with_block(2.0);
    let frames = JointFrames::new(Pose::IDENTITY, Pose::IDENTITY);
    let joint = lab.link(JointDef::general(body, frames, Locks::TRANSLATION_Z | Locks::ROTATION_Y));
    let (free, spring) = (AxisDrive::default(), JointSpring::new(3.0));
    for (axis, drive) in [
        (JointAxis::TranslationX, free.with_motor(1.0, 100.0).with_limits(0.0, 0.3)),
        (JointAxis::TranslationY, free.with_spring(spring.with_target(-0.2))),
        (JointAxis::TranslationZ, free.with_motor(1.0, 100.0)),
        (JointAxis::RotationX, free.with_spring(spring.with_target(0.6))),
        (JointAxis::RotationZ, free.with_motor(2.0, 100.0).with_limits(-1.0, 2.5)),
    ] {
        lab.dynamics.change_joint(joint, JointChange::Axis(axis, drive)).unwrap();
    }
    lab = lab.reloaded();
    lab.run(180);
    near_point(lab.position(body), [0.3, -0.2, 0.0], 1e-3);
    let wanted = Quat::from_rotation_x(0.6) * Quat::from_rotation_z(2.5);
    near_point((lab.body(body).rotation() * wanted.inverse()).to_scaled_axis(), Vec3::ZERO, 5e-3);
}

#[test]
fn what_does_not_fit_a_joint_is_refused_by_name() {
    let (mut lab, body) = Lab::with_block(1.0);
    let (hinge, spring) = (lab.link(JointDef::hinge(body, Vec3::ZERO, Vec3::Y)), JointSpring::new(1.0));
    let before = lab.hash();
    for (change, field) in [
        (JointChange::Spring(Some(JointSpring::new(0.0))), "spring.frequency"),
        (JointChange::Spring(Some(spring.with_damping_ratio(f64::NAN))), "spring.damping_ratio"),
        (JointChange::Spring(Some(spring.with_pose(Quat::IDENTITY))), "spring.target"),
        (JointChange::TwistLimits(Some([0.0, 1.0])), "twist_limits"),
        (JointChange::BreakForce(Some(-1.0)), "break_force"),
        (JointChange::Axis(JointAxis::RotationX, AxisDrive::default()), "axis"),
    ] {
        assert_eq!(lab.dynamics.change_joint(hinge, change).unwrap_err().field(), field);
    }
    assert_eq!(lab.hash(), before);
}

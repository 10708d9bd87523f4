use std::f64::consts::TAU;

use surefoot_core::{BodyId, JointId};
use surefoot_dynamics::{BodyChange, BodyDef, JointChange, JointDef, JointMotor, JointReading};
use surefoot_math::{Quat, Vec3};

use crate::fixture::*;

impl Lab {
    fn join(&mut self, mut def: JointDef) -> JointId {
        (def.anchor, def.axis) = (self.frame * def.anchor, self.frame.rotation * def.axis);
        def.other_anchor = def.other_anchor.map(|anchor| self.frame * anchor);
        self.dynamics.create_joint(def).unwrap()
    }

    fn reading(&self, id: JointId) -> JointReading {
        self.dynamics.read_joint(id).unwrap()
    }

    /// A door of 30 kg and 1 m whose edge is on the y axis, about which its inertia is 10.025.
    fn door(&mut self) -> BodyId {
        self.add(dynamic(cuboid([0.5, 1.0, 0.05]), [0.5, 0.0, 0.0]).with_mass(30.0))
    }
}

#[test]
fn a_pendulum_keeps_its_period_and_its_swing() {
    let joints: [fn(BodyId, Vec3) -> JointDef; 3] = [
        |bob, _| JointDef::ball(bob, Vec3::ZERO),
        |bob, _| JointDef::hinge(bob, Vec3::ZERO, Vec3::Z),
        |bob, at| JointDef::distance(bob, at, Vec3::ZERO),
    ];
    for joint in joints {
        everywhere(|mut lab| {
            let start = Quat::from_rotation_z(0.1) * Vec3::Y * -2.0;
            let bob = lab.add(dynamic(sphere(0.02), start));
            lab.join(joint(bob, start));
            let x = lab.watch(900, |lab| lab.position(bob).x);
            let falls = (1..x.len()).filter(|&tick| x[tick - 1] > 0.0 && x[tick] <= 0.0);
            let times: Vec<f64> =
                falls.map(|tick| (tick as f64 + x[tick] / (x[tick - 1] - x[tick])) * DT).collect();
            near((times[4] - times[0]) / 4.0, TAU * (2.0 / G).sqrt() * (1.0 + 0.01 / 16.0), 0.002);
            near(greatest(x[700..].iter().copied()), start.x, 0.004);
        });
    }
}

#[test]
fn a_hinge_stops_at_its_limits() {
    for (spin, limit) in [(8.0, 3.1), (-8.0, -0.5)] {
        everywhere(|mut lab| {
            let door = lab.door();
            let hinge = lab.join(JointDef::hinge(door, Vec3::ZERO, Vec3::Y).with_limits(-0.5, 3.1));
            lab.change(door, BodyChange::AngularImpulse(Vec3::Y * 10.0 * spin));
            let furthest = greatest(lab.watch(90, |lab| lab.reading(hinge).angle * spin.signum()));
            near(furthest, f64::abs(limit), 0.005);
            near(lab.reading(hinge).distance, 0.0, 1e-3);
        });
    }
}

#[test]
fn a_hinge_motor_is_as_strong_as_it_may_be_and_reaches_its_speed() {
    everywhere(|mut lab| {
        let door = lab.door();
        let hinge = lab.join(JointDef::hinge(door, Vec3::ZERO, Vec3::Y).with_motor(2.0, 10.025));
        lab.run(60);
        near(lab.body(door).angular_velocity().y, 1.0, 0.002);
        near(lab.dynamics.joint(hinge).unwrap().motor_force(), 10.025, 1e-9);
        lab.run(90);
        near(lab.body(door).angular_velocity().y, 2.0, 1e-6);

        lab.dynamics
            .change_joint(hinge, JointChange::Motor(Some(JointMotor::new(0.0, f64::INFINITY))))
            .unwrap();
        lab.run(60);
        assert!(lab.body(door).is_sleeping());
    });
}

#[test]
fn a_slider_runs_down_its_axis_to_its_limit() {
    everywhere(|mut lab| {
        let cart = lab.add(dynamic(cube(0.5), Vec3::ZERO));
        let slider =
            lab.join(JointDef::slider(cart, [0.0, 1.0, 1.0], [4.0, -3.0, 0.0]).with_limits(0.0, 5.0));
        lab.run(60);
        near(lab.velocity(cart).length(), 0.6 * G, 0.005);
        lab.run(60);
        near(lab.reading(slider).translation, 5.0, 0.002);
        near_point(lab.position(cart), [4.0, -3.0, 0.0], 0.005);
    });
}

#[test]
fn a_rope_is_slack_until_it_is_taut() {
    everywhere(|mut lab| {
        let weight = lab.add(dynamic(sphere(0.2), Vec3::Y));
        lab.join(JointDef::distance(weight, Vec3::Y, Vec3::ZERO).with_limits(0.0, 3.0));
        lab.run(40);
        near(lab.velocity(weight).y, -G * 40.0 * DT, 1e-9);
        lab.run(80);
        near_point(lab.position(weight), [0.0, -3.0, 0.0], 0.002);
    });
}

#[test]
fn a_ball_joint_keeps_to_its_cone() {
    let mut lab = Lab::default();
    let pole = lab.add(dynamic(cuboid([0.1, 1.0, 0.1]), Vec3::Y).with_velocity([0.3, 0.0, 0.2]));
    let ball = lab.join(JointDef::ball(pole, Vec3::ZERO).with_limits(0.0, 0.6));
    near(greatest(lab.watch(180, |lab| lab.reading(ball).swing)), 0.6, 0.005);
}

#[test]
fn welded_bodies_overlap_and_move_as_one() {
    everywhere(|lab| {
        let mut lab = lab.weightless();
        let first = lab.add(dynamic(cube(0.5), Vec3::ZERO).with_velocity([0.0, 0.0, 4.0]));
        let second = lab.add(dynamic(cube(0.5), [0.8, 0.0, 0.0]));
        lab.join(JointDef::fixed(first, [0.4, 0.0, 0.0]).with_other(second));
        lab.run(120);
        near_point(lab.velocity(first) + lab.velocity(second), [0.0, 0.0, 4.0], 1e-9);
        near_point(lab.body(first).pose().to_local(lab.body(second).position()), [0.8, 0.0, 0.0], 1e-3);
        near(lab.body(second).angular_velocity().y, 4.0 * 0.4 / (2.0 * (1.0 / 6.0 + 0.16)), 0.06);
        assert!(lab.events.is_empty());
    });
}

#[test]
fn a_rope_bridge_bears_a_load_and_falls_when_its_post_goes() {
    let mut lab = Lab::default();
    let post = lab.add(BodyDef::fixed());
    let planks: Vec<_> = (0..12)
        .map(|x| {
            lab.add(
                dynamic(cuboid([0.24, 0.05, 1.0]), [0.5 * f64::from(x) + 0.25, 0.0, 0.0])
                    .with_mass(8.0)
                    .with_linear_damping(1.0),
            )
        })
        .collect();
    let mut hinges = vec![lab.join(JointDef::hinge(planks[11], [6.0, 0.0, 0.0], Vec3::Z))];
    for (index, (&plank, &before)) in planks.iter().zip([post].iter().chain(&planks)).enumerate() {
        hinges.push(
            lab.join(JointDef::hinge(plank, [0.5 * index as f64, 0.0, 0.0], Vec3::Z).with_other(before)),
        );
    }
    let load = lab.add(dynamic(cube(0.3), [3.0, 0.4, 0.2]).with_mass(80.0).with_linear_damping(1.0));
    lab.run(900);
    assert!((-0.3..0.35).contains(&lab.position(load).y), "{}", lab.position(load));
    hinges.iter().for_each(|&hinge| near(lab.reading(hinge).distance, 0.0, 0.01));
    assert!(lab.body(load).is_sleeping());

    lab.destroy(post);
    lab.run(120);
    assert!(lab.position(load).y < -5.0);
    assert_eq!(lab.dynamics.joints().count(), 12);
}

#[test]
fn a_kinematic_body_wakes_and_tows_what_is_joined_to_it() {
    let mut lab = Lab::default().weightless();
    let (tug, barge) = (lab.add(BodyDef::kinematic()), lab.add(dynamic(cube(0.5), [-3.0, 0.0, 0.0])));
    lab.join(JointDef::distance(barge, [-3.0, 0.0, 0.0], Vec3::ZERO).with_other(tug));
    lab.run(60);
    assert!(lab.body(barge).is_sleeping());
    lab.change(tug, BodyChange::Velocity(Vec3::X * 0.01));
    lab.run(120);
    near(lab.position(barge).x, -2.98, 1e-6);
}

//! A given centre of mass, ignored pairs and rolling resistance.

use surefoot_dynamics::BodyChange;
use surefoot_math::{Quat, Vec3};

use crate::fixture::*;

#[test]
fn a_body_spins_about_its_given_centre_with_the_computed_inertia() {
    let (mut lab, center) = (Lab::default().weightless(), Vec3::new(0.6, -0.1, 0.0));
    let body =
        lab.add(dynamic(cuboid([1.0, 0.5, 0.2]), Vec3::ZERO).with_mass(12.0).with_center_of_mass(center));
    lab.change(body, BodyChange::AngularImpulse(Vec3::Z * 10.0));
    lab.run(60);
    near_point(lab.body(body).center_of_mass(), center, 1e-9);
    near_point(lab.body(body).angular_velocity(), Vec3::Z * 2.0, 1e-9);
    lab.change(body, BodyChange::CenterOfMass(None));
    assert_eq!(lab.body(body).center_of_mass(), lab.position(body));
}

#[test]
fn two_bodies_pass_while_either_ignores_the_other() {
    let mut lab = Lab::floored();
    let shelf = lab.add(fixed(cuboid([1.0, 0.1, 1.0]), [0.0, 2.0, 0.0]));
    let body = lab.add(dynamic(cube(0.25), [0.0, 2.35, 0.0]));
    lab.run(60);
    lab.dynamics.set_ignored(&lab.colliders, shelf, &[body]).unwrap();
    lab.dynamics.set_ignored(&lab.colliders, body, &[shelf, shelf]).unwrap();
    lab.dynamics.set_ignored(&lab.colliders, body, &[]).unwrap();
    lab = lab.reloaded();
    lab.run(90);
    near(lab.position(body).y, 0.25, 0.01);
    assert_eq!(lab.dynamics.set_ignored(&lab.colliders, body, &[body]).unwrap_err().field(), "ignore");
    lab.destroy(body);
    assert!(lab.dynamics.ignored(shelf).is_empty() && lab.dynamics.passed_by(shelf).is_empty());
}

#[test]
fn rolling_resistance_stops_a_ball_and_holds_it_on_a_gentle_slope() {
    let ball = sphere(0.3).with_rolling_resistance(0.1);
    let mut lab = Lab::floored();
    let body = lab.add(
        dynamic(ball.clone(), [0.0, 0.3, 0.0])
            .with_velocity(Vec3::X * 2.1)
            .with_angular_velocity(Vec3::Z * -7.0),
    );
    lab.run(240);
    near(lab.position(body).x, 2.1 * 2.1 / (2.0 * 5.0 / 7.0 * 0.1 * G), 0.05);
    assert!(lab.body(body).is_sleeping());

    let (mut lab, slope) = (Lab::default(), Quat::from_rotation_z(0.08));
    lab.add(fixed(cuboid([9.0, 0.5, 9.0]), Vec3::ZERO).with_rotation(slope));
    let body = lab.add(dynamic(ball, slope * Vec3::Y * 0.8).with_can_sleep(false));
    lab.run(600);
    near_point(lab.position(body), slope * Vec3::Y * 0.8, 0.01);
}

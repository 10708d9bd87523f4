//! Bodies that tumble, topple and roll.

use std::f64::consts::FRAC_PI_2;

use surefoot_collision::{ColliderDef, Shape};
use surefoot_dynamics::JointDef;
use surefoot_math::{Quat, Vec3, atan2, cos, sin};

use crate::fixture::*;

fn barrel() -> ColliderDef {
    ColliderDef::new(Shape::cylinder(0.45, 0.3).unwrap()).with_rotation(Quat::from_rotation_x(FRAC_PI_2))
}

#[test]
fn a_box_tumbles_about_its_middle_axis_and_keeps_its_momentum() {
    for axis in 0..3 {
        let mut lab = Lab::default().weightless();
        let spin = Vec3::splat(0.05) + Vec3::AXES[axis] * 6.0;
        let book = lab.add(dynamic(cuboid([0.1, 0.3, 0.5]), Vec3::ZERO).with_angular_velocity(spin));
        let (momentum, energy) = (lab.angular_momentum(book), lab.energy(book));
        let flip = greatest(lab.watch(300, |lab| -(lab.body(book).rotation() * Vec3::AXES[axis])[axis]));
        assert!(if axis == 1 { flip > 0.9 } else { flip < -0.99 }, "{axis}: {flip}");
        near_point(lab.angular_momentum(book), momentum, 0.02 * momentum.length());
        near(lab.energy(book) / energy, 1.0, 0.005);
    }
}

#[test]
fn a_top_precesses_at_the_rate_of_mechanics() {
    let (mut lab, lean) = (Lab::default(), Quat::from_rotation_z(-0.3));
    let disc = dynamic(Shape::cylinder(0.03, 0.5).unwrap().into(), lean * Vec3::Y * 0.25).with_rotation(lean);
    let top = lab.add(disc.with_angular_velocity(lean * Vec3::Y * 40.0));
    lab.dynamics.create_joint(JointDef::ball(top, Vec3::ZERO)).unwrap();
    lab.run(300);
    let axis = lab.body(top).rotation() * Vec3::Y;
    near(axis.y, cos(0.3), 0.02);
    near(atan2(-axis.z, axis.x), 5.0 * G * 0.25 / (0.125 * 40.0), 0.15);
}

#[test]
fn a_door_topples_in_the_time_of_mechanics() {
    let (mut lab, lean) = (Lab::floored(), Quat::from_rotation_z(-0.12));
    let door = dynamic(cuboid([0.02, 1.0, 0.45]).with_friction(9.0), lean * Vec3::new(-0.02, 1.0, 0.0));
    let door = lab.add(door.with_rotation(lean));
    let angles = lab.watch(90, |lab| atan2(lab.position(door).x, lab.position(door).y));
    // From 0.1 to 1.3 radians, with ω² = 1.5 g (cos 0.1 − cos θ) for a half height of 1 m.
    near(angles.iter().position(|&angle| angle > 1.3).unwrap() as f64 * DT, 1.21, 0.03);
}

#[test]
fn balls_and_barrels_roll_down_a_plane_as_their_inertia_says() {
    for (shape, rolling_mass) in [(sphere(0.3), 1.4), (barrel(), 1.5)] {
        let (mut lab, slope) = (Lab::default(), Quat::from_rotation_z(-0.3));
        lab.add(fixed(grid(40, 4, |_, _| 0.0), Vec3::ZERO).with_rotation(slope));
        let body = lab.add(dynamic(shape, slope * Vec3::new(1.0, 0.3, 1.1)));
        lab.run(180);
        near(lab.velocity(body).length() / (3.0 * G * sin(0.3) / rolling_mass), 1.0, 0.01);
    }
}

#[test]
fn a_gently_curved_mesh_does_not_brake_them() {
    for shape in [sphere(0.3), barrel()] {
        let mut lab = Lab::default();
        lab.add(fixed(grid(40, 4, |x, _| 0.02 * (x - 10.0) * (x - 10.0)), Vec3::ZERO));
        let body = lab.add(dynamic(shape, [1.0, 1.94, 1.1]));
        near(greatest(lab.watch(600, |lab| lab.position(body).x)), 19.0, 0.2);
    }
}

#[test]
fn a_barrel_on_its_rim_gains_nothing() {
    for (lean, spin) in [(0.4, 30.0), (1.2, 12.0), (1.4, 3.0)] {
        let (mut lab, lean) = (Lab::floored(), Quat::from_rotation_x(lean));
        let body = lab.add(
            dynamic(barrel(), [0.0, 0.6, 0.0])
                .with_rotation(lean)
                .with_angular_velocity(lean * Vec3::Z * spin),
        );
        let energies = lab.watch(600, |lab| lab.energy(body));
        assert!(energies[599] <= energies[120] * 1.001, "{} and then {}", energies[120], energies[599]);
    }
}

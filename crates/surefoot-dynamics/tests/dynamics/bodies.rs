use std::f64::consts::PI;

use surefoot_collision::{ColliderDef, Shape};
use surefoot_dynamics::{BodyChange, BodyDef, BodyType, Locks};
use surefoot_math::{Pose, Quat, Vec3, max, sin_cos};

use crate::fixture::*;

/// A slope through the origin that rises along +x, and a body on it whose centre is `height` above it.
fn on_slope(angle: f64, friction: f64, collider: ColliderDef, height: f64) -> [BodyDef; 2] {
    let tilt = Quat::from_rotation_z(angle);
    [
        fixed(cuboid([50.0, 0.5, 50.0]).with_friction(friction), tilt * Vec3::Y * -0.5).with_rotation(tilt),
        dynamic(collider.with_friction(friction), tilt * Vec3::Y * height).with_rotation(tilt),
    ]
}

#[test]
fn free_fall() {
    everywhere(|mut lab| {
        let ball = lab.add(dynamic(sphere(0.5), Vec3::ZERO));
        lab.run(60);
        near(lab.velocity(ball).y, -G, 1e-12);
        near(lab.position(ball).y, -0.5 * G, 0.025);
    });
}

#[test]
fn friction_holds_up_to_its_angle() {
    for angle in [0.4, 0.6] {
        everywhere(|mut lab| {
            let [_, block] = on_slope(angle, 0.5, cuboid([0.5, 0.25, 0.5]), 0.25).map(|def| lab.add(def));
            lab.run(120);
            let (sine, cosine) = sin_cos(angle);
            near(lab.velocity(block).length(), max(0.0, 2.0 * G * (sine - 0.5 * cosine)), 0.01);
        });
    }
}

#[test]
fn a_ball_rolls_at_five_sevenths_and_a_cylinder_at_two_thirds() {
    let roller =
        ColliderDef::new(Shape::cylinder(0.5, 0.5).unwrap()).with_rotation(Quat::from_rotation_x(PI / 2.0));
    for (collider, share) in [(sphere(0.5), 5.0 / 7.0), (roller, 2.0 / 3.0)] {
        everywhere(|mut lab| {
            let [_, body] = on_slope(0.3, 0.6, collider.clone(), 0.5).map(|def| lab.add(def));
            lab.run(120);
            near(lab.velocity(body).length(), 2.0 * G * sin_cos(0.3).0 * share, 0.02);
        });
    }
}

#[test]
fn a_ball_and_a_box_bounce() {
    for collider in [sphere(0.5), cube(0.5)] {
        everywhere(|lab| {
            let mut lab = lab.with_floor();
            let body = lab.add(dynamic(collider.clone().with_restitution(0.8), [0.0, 2.5, 0.0]));
            let heights = lab.watch(90, |lab| lab.position(body).y);
            near(greatest(heights[50..].iter().copied()) - 0.5, 2.0 * 0.64, 0.08);
        });
    }
}

#[test]
fn a_collision_keeps_momentum() {
    everywhere(|lab| {
        let mut lab = lab.weightless();
        let block = lab.add(dynamic(cube(0.5), Vec3::ZERO).with_mass(3.0).with_velocity([4.0, 0.0, 0.0]));
        let ball = lab.add(dynamic(sphere(0.5), [3.0, 0.3, 0.1]).with_mass(5.0));
        lab.run(90);
        near_point(lab.velocity(block) * 3.0 + lab.velocity(ball) * 5.0, [12.0, 0.0, 0.0], 1e-4);
        assert!(lab.velocity(ball).x > 0.5);
    });
}

#[test]
fn a_fast_body_does_not_cross_a_thin_wall() {
    let small = [sphere(0.05), cube(0.05), hull_box([0.05; 3]), cuboid([0.5, 0.02, 0.02])];
    for wall in [cuboid([0.01, 9.0, 9.0]), mesh_box([0.01, 9.0, 9.0])] {
        for (bullet, speed) in
            small.iter().flat_map(|bullet| [(bullet, 50.0), (bullet, 300.0), (bullet, 9000.0)])
        {
            everywhere(|lab| {
                let mut lab = lab.weightless();
                lab.add(fixed(wall.clone(), [10.01, 0.0, 0.0]));
                let body = lab.add(dynamic(bullet.clone(), [0.0, 0.3, 0.0]).with_velocity([speed, 0.0, 0.0]));
                let furthest = greatest(lab.watch(30, |lab| lab.position(body).x));
                assert!((9.0..10.0).contains(&furthest), "{bullet:?} at {speed} m/s reached {furthest}");
            });
        }
    }
}

#[test]
fn every_shape_comes_to_rest_on_every_floor() {
    let size = [20.0, 0.5, 20.0];
    for ground in [cuboid(size), hull_box(size), mesh_box(size), Shape::cylinder(0.5, 20.0).unwrap().into()] {
        for shape in convex_shapes() {
            everywhere(|mut lab| {
                lab.add(fixed(ground.clone(), [0.0, -0.5, 0.0]));
                let body = lab.add(dynamic(shape.clone(), [0.2, 1.0, 0.1]));
                lab.run(120);
                println!("{:?} on {:?}", shape.shape, ground.shape);
                near_point(lab.position(body), [0.2, 0.4, 0.1], 0.01);
                assert!(lab.body(body).is_sleeping());
            });
        }
    }
}

#[test]
fn a_sleeper_falls_when_its_floor_goes() {
    let away = BodyChange::Teleport(Pose::at([0.0, 50.0, 0.0]));
    for change in [None, Some(away), Some(BodyChange::Enabled(false))] {
        everywhere(|mut lab| {
            let (ground, block) = (lab.add(floor()), lab.add(dynamic(cube(0.5), [0.0, 0.5, 0.0])));
            lab.run(60);
            assert!(lab.body(block).is_sleeping());
            match change {
                Some(change) => lab.change(ground, change),
                None => lab.destroy(ground),
            }
            lab.run(60);
            assert!(lab.position(block).y < -3.0);
        });
    }
}

#[test]
fn mass_follows_from_the_colliders() {
    let mut lab = Lab::default();
    let halves = [-0.5, 0.5].map(|x| hull_box([0.5; 3]).at([x + 3.0, 0.0, 0.0]));
    let body = lab.add(
        BodyDef::dynamic().with_collider(halves[0].clone()).with_collider(sphere(9.0).with_sensor(true)),
    );
    let second = lab.dynamics.add_collider(&mut lab.colliders, body, halves[1].clone()).unwrap();
    near(lab.body(body).mass(), 2000.0, 1e-9);
    near_point(lab.body(body).center_of_mass(), [3.0, 0.0, 0.0], 1e-12);
    near(1.0 / lab.body(body).inverse_inertia().y.y, 2000.0 * (4.0 + 1.0) / 12.0, 1e-9);

    lab.dynamics.remove_collider(&mut lab.colliders, second).unwrap();
    lab.change(body, BodyChange::Mass(Some(6.0)));
    near(lab.body(body).inverse_mass_at([2.5, 0.5, 0.0], Vec3::X), 1.0 / 6.0 + 0.25, 1e-12);
}

#[test]
fn a_force_lasts_one_step_and_an_impulse_acts_at_once() {
    let mut lab = Lab::default().weightless();
    let body = lab.add(dynamic(cube(0.5), Vec3::ZERO).with_mass(6.0));
    lab.change(body, BodyChange::Force { force: Vec3::X * 360.0, point: None });
    lab.run(2);
    near_point(lab.velocity(body), Vec3::X, 1e-12);

    let point = Some(lab.position(body) + Vec3::Y * 0.5);
    lab.change(body, BodyChange::Impulse { impulse: Vec3::X * 6.0, point });
    near_point(lab.velocity(body), Vec3::X * 2.0, 1e-12);
    near_point(lab.body(body).angular_velocity(), Vec3::Z * -3.0, 1e-12);
}

#[test]
fn damping_and_gravity_scale_give_a_terminal_speed() {
    let mut lab = Lab::default();
    let body = lab.add(dynamic(sphere(0.5), Vec3::ZERO).with_linear_damping(5.0).with_gravity_scale(-0.5));
    lab.run(300);
    near(lab.velocity(body).y, 0.5 * G / 5.0, 1e-6);
}

#[test]
fn locks_hold_against_gravity_and_blows() {
    let mut lab = Lab::default();
    let locks = Locks::TRANSLATION_Y | Locks::ROTATION_X | Locks::ROTATION_Z;
    let tilted = Quat::from_rotation_z(PI / 4.0);
    let body = lab.add(
        dynamic(cuboid([1.0, 0.5, 0.5]), Vec3::ZERO).with_rotation(tilted).with_mass(12.0).with_locks(locks),
    );
    lab.change(body, BodyChange::Impulse { impulse: Vec3::splat(12.0), point: None });
    lab.change(body, BodyChange::AngularImpulse(Vec3::splat(3.5)));
    lab.run(60);
    near_point(lab.position(body), [1.0, 0.0, 1.0], 1e-12);
    // Its moments are 2 and 5, and y is halfway between their axes.
    near_point(lab.body(body).angular_velocity(), Vec3::Y, 1e-12);
}

#[test]
fn a_kinematic_body_reaches_its_target_and_stays() {
    let mut lab = Lab::default();
    let body = lab.add(BodyDef::kinematic().with_collider(cube(0.5)));
    let target = Pose::new([0.1, 0.2, 0.3], Quat::from_rotation_y(0.05));
    lab.change(body, BodyChange::Target(target));
    lab.run(1);
    assert_eq!(lab.body(body).pose(), target);
    near_point(lab.velocity(body), [6.0, 12.0, 18.0], 1e-9);
    lab.run(1);
    assert_eq!((lab.body(body).pose(), lab.velocity(body)), (target, Vec3::ZERO));
    assert!(lab.dynamics.awake_bodies().is_empty());
}

#[test]
fn a_lift_wakes_its_load_and_carries_it() {
    for deck in [cuboid([2.0, 0.5, 2.0]), mesh_box([2.0, 0.5, 2.0])] {
        let mut lab = Lab::default();
        let lift = lab.add(BodyDef::kinematic().at([0.0, -0.5, 0.0]).with_collider(deck));
        let load = lab.add(dynamic(cube(0.25), [0.0, 0.25, 0.0]));
        lab.run(60);
        assert!(lab.body(load).is_sleeping());
        lab.change(lift, BodyChange::Velocity(Vec3::new(0.02, 2.0, 0.0)));
        lab.run(120);
        near_point(lab.position(load), [0.04, 4.25, 0.0], 0.005);
    }
}

#[test]
fn a_body_changes_type_and_is_disabled() {
    let mut lab = Lab::floored();
    let body = lab.add(fixed(cube(0.5), [0.0, 9.0, 0.0]));
    lab.change(body, BodyChange::Type(BodyType::Dynamic));
    lab.run(30);
    let falling = (lab.position(body), lab.velocity(body));
    lab.change(body, BodyChange::Enabled(false));
    lab.run(30);
    assert_eq!((lab.position(body), lab.velocity(body)), falling);
    lab.change(body, BodyChange::Enabled(true));
    lab.run(120);
    near(lab.position(body).y, 0.5, 0.005);
}

#[test]
fn a_character_stops_bodies_but_not_its_ground_and_lets_nothing_hang() {
    let mut lab = Lab::default();
    let capsule = BodyDef::kinematic().with_shape(Shape::capsule(0.5, 0.4).unwrap());
    let hero = lab.dynamics.create_placed_body(&mut lab.colliders, capsule).unwrap();
    let hat = lab.add(dynamic(cube(0.2), [0.0, 1.1, 0.0]).with_locks(Locks::ROTATION));
    lab.run(120);
    near(lab.position(hat).y, 1.1, 0.005);
    assert_eq!(lab.dynamics.awake_bodies(), [hat]);

    lab.dynamics.place_body(&mut lab.colliders, hero, Pose::IDENTITY, Vec3::ZERO, Some(hat));
    lab.run(60);
    assert!(lab.position(hat).y < -3.0);
}

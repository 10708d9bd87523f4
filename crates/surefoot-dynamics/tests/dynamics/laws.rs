//! What holds in any scene: energy never grows, momentum is kept, and static geometry wins.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use surefoot_collision::{ColliderDef, Shape};
use surefoot_core::BodyId;
use surefoot_dynamics::{BodyChange, BodyDef, JointDef};
use surefoot_math::{Quat, Vec3};

use crate::fixture::*;

fn vector(size: f64) -> impl Strategy<Value = Vec3> {
    proptest::array::uniform3(-size..size).prop_map(Vec3::from)
}

/// Any convex shape that fits in a ball of half a metre's radius.
fn collider() -> impl Strategy<Value = ColliderDef> {
    (0..5, proptest::array::uniform3(0.08..0.28), 0.0..1.0).prop_map(|(kind, [x, y, z], friction)| {
        let shape = match kind {
            0 => Shape::sphere(x),
            1 => Shape::capsule(y, 0.7 * x),
            2 => Shape::cylinder(x, y),
            3 => Shape::cuboid([x, y, z]),
            _ => Shape::hull([
                [x, 0.0, 0.0],
                [-x, 0.1, 0.0],
                [0.0, y, 0.1],
                [0.0, -y, 0.0],
                [0.1, 0.0, z],
                [0.0, 0.0, -z],
            ]),
        };
        ColliderDef::new(shape.unwrap()).with_friction(friction)
    })
}

/// Up to twelve bodies, apart from each other over y = 0, that fly toward their middle.
fn bodies(speed: f64) -> impl Strategy<Value = Vec<BodyDef>> {
    let body = (collider(), vector(3.0), vector(0.2), vector(6.0), 1.0..10.0, 0.0..0.9);
    proptest::collection::vec(body, 2..=12).prop_map(move |bodies| {
        let defs = bodies.into_iter().zip(0..).map(|((collider, turn, aim, spin, mass, bounce), index)| {
            let place = Vec3::new(
                f64::from(index % 2) - 0.5,
                f64::from(index / 4) - 1.0,
                f64::from(index / 2 % 2) - 0.5,
            ) * 1.1;
            dynamic(
                collider.with_restitution(if index % 3 == 0 { bounce } else { 0.0 }),
                place + Vec3::Y * 2.0,
            )
            .with_rotation(Quat::from_scaled_axis(turn))
            .with_velocity((aim - place) * speed)
            .with_angular_velocity(spin)
            .with_mass(mass)
        });
        defs.collect()
    })
}

impl Lab {
    fn add_all(&mut self, defs: Vec<BodyDef>) -> Vec<BodyId> {
        defs.into_iter().map(|def| self.add(def)).collect()
    }

    /// A closed room of triangles, 4 m wide and 5 m high.
    fn in_a_room() -> Self {
        let mut lab = Self::default();
        lab.add(fixed(mesh_box([2.0, 2.5, 2.0]), [0.0, 2.5, 0.0]));
        lab
    }

    fn is_in_the_room(&self, id: BodyId) -> bool {
        let center = self.body(id).center_of_mass() - Vec3::Y * 2.5;
        (center.abs() - Vec3::new(2.0, 2.5, 2.0)).max_element() < 0.0
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn energy_never_grows(defs in bodies(4.0)) {
        let mut lab = Lab::in_a_room();
        let ids = lab.add_all(defs);
        let total = |lab: &mut Lab| ids.iter().map(|&id| lab.energy(id)).sum::<f64>();
        let (start, mut least) = (total(&mut lab), f64::MAX);
        for energy in lab.watch(180, total) {
            least = surefoot_math::min(least, energy);
            prop_assert!(energy < start * 1.005 && energy < least + 0.02 * start, "{energy} after {least}, from {start}");
        }
    }

    #[test]
    fn momentum_is_kept(defs in bodies(6.0), drift in vector(20.0), is_joined: bool) {
        let mut lab = Lab::default().weightless();
        let ids = lab.add_all(defs.into_iter().map(|def| def.clone().with_velocity(def.velocity + drift).with_can_sleep(false)).collect());
        if is_joined {
            let between = lab.position(ids[0]).lerp(lab.position(ids[1]), 0.5);
            lab.dynamics.create_joint(JointDef::ball(ids[0], between).with_other(ids[1])).unwrap();
        }
        // As seen from a frame that drifts along.
        let momenta = |lab: &Lab, time: f64| {
            let each = ids.iter().map(|&id| {
                let (body, spin) = (lab.body(id), lab.angular_momentum(id));
                let linear = (body.velocity() - drift) * body.mass();
                let arm = body.center_of_mass() - Vec3::Y * 2.0 - drift * time;
                (linear, spin + arm.cross(linear), linear.length())
            });
            each.fold((Vec3::ZERO, Vec3::ZERO, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1, sum.2 + it.2))
        };
        let (linear, angular, scale) = momenta(&lab, 0.0);
        lab.run(60);
        let after = momenta(&lab, 1.0);
        prop_assert!(after.0.distance(linear) < 1e-4 * scale, "{} and {linear}", after.0);
        prop_assert!(after.1.distance(angular) < 0.03 * scale, "{} and {angular}, of {scale}", after.1);
    }

    #[test]
    fn no_speed_takes_a_body_out_of_a_room(defs in bodies(150.0)) {
        let mut lab = Lab::in_a_room();
        let ids = lab.add_all(defs);
        let inside = lab.watch(60, |lab| ids.iter().all(|&id| lab.is_in_the_room(id)));
        prop_assert_eq!(inside.iter().position(|inside| !inside), None);
    }

    #[test]
    fn no_press_takes_a_body_out_of_a_room(defs in bodies(0.0), tilt in vector(0.4), side in 0..3_usize, speed in 1.0..20.0_f64, thickness in 0.01..2.0_f64) {
        let mut lab = Lab::in_a_room();
        let ids = lab.add_all(defs);
        lab.run(40);
        let toward = [-Vec3::Y, Vec3::X, Vec3::Y][side];
        let rotation = Quat::from_scaled_axis(tilt) * Quat::from_rotation_arc(Vec3::Z, toward);
        let press = BodyDef::kinematic().at(Vec3::Y * 2.5 - toward * (4.0 + thickness)).with_rotation(rotation);
        let press = lab.add(press.with_collider(cuboid([6.0, 6.0, thickness])));
        for way in [1.0, -1.0] {
            lab.change(press, BodyChange::Velocity(toward * (way * speed)));
            let inside = lab.watch((7.5 / (speed * DT)) as usize, |lab| ids.iter().all(|&id| lab.is_in_the_room(id)));
            prop_assert_eq!(inside.iter().position(|inside| !inside), None);
        }
    }

    #[test]
    fn no_weight_takes_a_body_out_of_a_room(defs in bodies(0.0), mass in 100.0..20_000.0, speed in 0.0..15.0_f64) {
        let mut lab = Lab::in_a_room();
        let ids = lab.add_all(defs);
        lab.run(60);
        lab.add(dynamic(cuboid([1.9, 0.3, 1.9]), [0.0, 4.5, 0.0]).with_mass(mass).with_velocity(Vec3::Y * -speed));
        let inside = lab.watch(120, |lab| ids.iter().all(|&id| lab.is_in_the_room(id)));
        prop_assert_eq!(inside.iter().position(|inside| !inside), None);
    }
}

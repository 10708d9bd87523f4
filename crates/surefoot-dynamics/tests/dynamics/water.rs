//! Bodies that float, sink and drift. The surface is y = 0.

use surefoot_collision::{ColliderDef, Fluid};
use surefoot_core::BodyId;
use surefoot_dynamics::{BodyChange, BodyDef, BodyType};
use surefoot_math::{Quat, Vec3};

use crate::fixture::*;

impl Lab {
    fn flood(&mut self, low: [f64; 3], high: [f64; 3], fluid: Fluid) -> BodyId {
        let (low, high) = (Vec3::from(low), Vec3::from(high));
        self.add(fixed(cuboid(((high - low) * 0.5).to_array()).with_fluid(fluid), low.lerp(high, 0.5)))
    }

    fn pool(&mut self, drag: f64) -> BodyId {
        self.flood([-20.0; 3], [20.0, 0.0, 20.0], Fluid::default().with_drag(drag))
    }
}

#[test]
fn every_shape_of_half_the_density_floats_half_under_and_sleeps() {
    for shape in convex_shapes() {
        everywhere(|mut lab| {
            lab.pool(8.0);
            let body = lab.add(dynamic(shape.clone().with_density(500.0), [0.0, 0.5, 0.0]));
            lab.run(900);
            near(lab.position(body).y, 0.0, 0.005);
            assert!(lab.body(body).is_sleeping());
        });
    }
}

#[test]
fn a_plank_of_any_density_lies_flat_at_its_draught() {
    for density in [1.0, 30.0, 600.0] {
        let mut lab = Lab::default();
        lab.pool(4.0);
        let plank = dynamic(cuboid([1.5, 0.05, 0.3]).with_density(density), [0.0, 1.0, 0.0]);
        let plank = lab.add(plank.with_rotation(Quat::from_scaled_axis(Vec3::new(0.4, 0.0, 0.5))));
        lab.run(900);
        near((lab.body(plank).rotation() * Vec3::Y).y.abs(), 1.0, 1e-4);
        near(lab.position(plank).y, 0.05 - 1e-4 * density, 0.003);
    }
}

#[test]
fn nothing_that_is_dropped_in_gains_energy() {
    for (shape, density) in
        convex_shapes().into_iter().flat_map(|shape| [1.0, 50.0, 700.0].map(|it| (shape.clone(), it)))
    {
        let mut lab = Lab::default();
        lab.pool(0.0);
        let body = lab.add(
            dynamic(shape.with_density(density), [0.0, 2.0, 0.0]).with_rotation(Quat::from_rotation_x(0.3)),
        );
        let start = lab.energy(body);
        let most = greatest(lab.watch(400, |lab| lab.energy(body)));
        assert!(most <= start, "{density} kg/m³: {most} from {start}");
    }
}

#[test]
fn a_beach_ball_let_go_under_water_only_hops() {
    let mut lab = Lab::default();
    lab.pool(1.0);
    let ball = lab.add(dynamic(sphere(0.25).with_density(2.0), [0.0, -1.5, 0.0]));
    let highest = greatest(lab.watch(200, |lab| lab.position(ball).y));
    assert!((0.25..4.0).contains(&highest), "{highest}");
}

#[test]
fn a_raft_drifts_over_flush_boxes_as_over_one() {
    let drift = |boxes: &[[[f64; 3]; 2]]| {
        let mut lab = Lab::default();
        boxes.iter().for_each(|&[low, high]| {
            _ = lab.flood(low, high, Fluid::default().with_drag(3.0).with_flow([2.0, 0.0, 0.0]))
        });
        let raft = lab.add(dynamic(cuboid([1.0, 0.25, 1.0]).with_density(600.0), [-3.0, 0.1, 0.3]));
        lab.run(240);
        near(lab.velocity(raft).x, 2.0, 0.01);
        let sample = lab.colliders.fluid_at([1.0, -2.0, 1.0], u64::MAX).unwrap().unwrap();
        near_point(sample.flow.with_y(sample.depth), [2.0, 2.0, 0.0], 1e-9);
        lab.position(raft)
    };
    let (low, high) = ([-9.0, -4.0, -9.0], [9.0, 0.0, 9.0]);
    for (end, start) in [([0.0, 0.0, 9.0], [0.0, -4.0, -9.0]), ([9.0, -0.1, 9.0], [-9.0, -0.1, -9.0])] {
        near_point(drift(&[[low, end], [start, high]]), drift(&[[low, high]]), 2e-3);
    }
}

#[test]
fn a_tide_wakes_what_floats_on_it() {
    let mut lab = Lab::default();
    let (pool, raft) =
        (lab.pool(8.0), lab.add(dynamic(cuboid([1.0, 0.2, 1.0]).with_density(500.0), Vec3::ZERO)));
    lab.change(pool, BodyChange::Type(BodyType::Kinematic));
    lab.run(60);
    assert!(lab.body(raft).is_sleeping());
    lab.change(pool, BodyChange::Velocity(Vec3::Y * 0.2));
    lab.run(300);
    near(lab.position(raft).y, 1.0, 0.01);
}

#[test]
fn water_must_be_a_sound_box() {
    let mut lab = Lab::default();
    let mut refusal = |collider: ColliderDef| {
        lab.dynamics
            .create_body(&mut lab.colliders, BodyDef::fixed().with_collider(collider))
            .unwrap_err()
            .field()
            .to_owned()
    };
    assert_eq!(refusal(sphere(1.0).with_fluid(Fluid::default())), "fluid");
    assert_eq!(refusal(cube(1.0).with_fluid(Fluid::default().with_drag(-1.0))), "fluid.drag");
}

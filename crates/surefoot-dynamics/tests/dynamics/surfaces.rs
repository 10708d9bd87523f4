use surefoot_collision::{ColliderDef, Shape, Voxel, VoxelEdit, VoxelGrid};
use surefoot_dynamics::{BodyDef, ContactPhase, Locks};
use surefoot_math::{Quat, Vec3, max, sin_cos};

use crate::fixture::*;

/// Half-metre voxels whose top is at y = 0, across a chunk's border.
fn voxel_floor() -> ColliderDef {
    let mut grid = VoxelGrid::new(0.5).unwrap();
    grid.edit(&VoxelEdit::Box([-4, -2, -4], [40, -1, 4], Voxel::Solid(7))).unwrap();
    Shape::voxels(grid).into()
}

#[test]
fn sliding_over_seams_gives_no_kick() {
    let slick = |collider: ColliderDef, at: [f64; 3]| fixed(collider.with_friction(0.0), at);
    let field = Shape::height_field(0.5, 30, [0.0; 270]).unwrap();
    let floors: [Vec<BodyDef>; 4] = [
        [-1.0, 5.0].map(|x| slick(grid(12, 8, |_, _| 0.0), [x, 0.0, -2.0])).into(),
        (-1..12).map(|x| slick(cube(0.5), [f64::from(x), -0.5, 0.0])).collect(),
        vec![slick(voxel_floor(), [0.0; 3])],
        vec![slick(field.into(), [-1.0, 0.0, -2.0])],
    ];
    for (index, floor) in floors.iter().enumerate() {
        for shape in convex_shapes() {
            everywhere(|mut lab| {
                println!("{:?} on floor {index}", shape.shape);
                floor.iter().for_each(|part| _ = lab.add(part.clone()));
                let body = lab.add(dynamic(shape.clone(), [0.0, 0.4, 0.1]).with_velocity([5.0, 0.0, 0.0]));
                lab.run(10);
                near(greatest(lab.watch(110, |lab| lab.velocity(body).y.abs())), 0.0, 0.05);
                near_point(lab.velocity(body), [5.0, 0.0, 0.0], 0.02);
            });
        }
    }
}

#[test]
fn sliding_through_a_valley_keeps_most_of_the_energy() {
    for shape in convex_shapes() {
        let mut lab = Lab::default();
        let bowl = grid(48, 8, |x, _| 0.02 * (x - 12.0) * (x - 12.0));
        lab.add(fixed(bowl.with_friction(0.0), [-12.0, 0.0, -2.0]));
        let start = dynamic(shape.clone(), [-10.0, 2.44, 0.1]).with_rotation(Quat::from_rotation_z(-0.38));
        let body = lab.add(start);
        let furthest = greatest(lab.watch(360, |lab| lab.position(body).x));
        assert!((9.0..10.2).contains(&furthest), "{:?} reached {furthest}", shape.shape);
    }
}

#[test]
fn a_low_step_is_no_seam() {
    let mut lab = Lab::floored();
    lab.add(fixed(mesh_box([1.0, 0.02, 2.0]), [3.0, 0.02, 0.0]));
    let slider = dynamic(cube(0.4).with_friction(0.0), [0.0, 0.4, 0.0]).with_locks(Locks::ROTATION);
    let body = lab.add(slider.with_velocity([5.0, 0.0, 0.0]));
    lab.run(60);
    near_point(lab.position(body), [1.6, 0.4, 0.0], 0.005);
}

#[test]
fn a_one_way_platform_lets_a_body_up_and_then_holds_it() {
    for platform in [cuboid([2.0, 0.1, 2.0]), mesh_box([2.0, 0.1, 2.0])] {
        for (shape, speed) in convex_shapes().into_iter().zip([9.0, 9.0, 9.0, 9.0, 30.0]) {
            everywhere(|mut lab| {
                lab.add(fixed(platform.clone().with_one_way(true), [0.0, 1.9, 0.0]));
                let body = lab.add(dynamic(shape.clone(), [0.3, 0.0, 0.0]).with_velocity([0.0, speed, 0.0]));
                near(greatest(lab.watch(480, |lab| lab.position(body).y)), speed * speed / (2.0 * G), 0.07);
                near(lab.position(body).y, 2.4, 0.005);
            });
        }
    }
}

#[test]
fn a_one_way_platform_is_open_from_the_side() {
    let mut lab = Lab::default().weightless();
    lab.add(fixed(cube(1.0).with_one_way(true), Vec3::ZERO));
    let ball = lab.add(dynamic(sphere(0.3), [-3.0, 0.5, 0.0]).with_velocity([6.0, 0.0, 0.0]));
    lab.run(60);
    near_point(lab.position(ball), [3.0, 0.5, 0.0], 1e-9);
}

#[test]
fn a_conveyor_runs_along_its_own_axes() {
    for speed in [2.0, 0.01] {
        everywhere(|mut lab| {
            let belt =
                fixed(cuboid([20.0, 0.5, 20.0]).with_surface_velocity([speed, 0.0, 0.0]), [0.0, -0.5, 0.0]);
            lab.add(belt.with_rotation(Quat::from_rotation_y(0.5)));
            let parcel = lab.add(dynamic(cube(0.25), [0.0, 0.25, 0.0]));
            lab.run(120);
            let (sine, cosine) = sin_cos(0.5);
            near_point(lab.velocity(parcel), [speed * cosine, 0.0, -speed * sine], 1e-4);
        });
    }
}

#[test]
fn a_voxel_edit_wakes_only_what_it_touches() {
    let mut lab = Lab::default();
    let ground = lab.add(fixed(voxel_floor(), Vec3::ZERO));
    let [close, distant] = [0.25, 8.0].map(|x| lab.add(dynamic(cube(0.2), [x, 0.2, 0.25])));
    lab.run(60);
    assert!(lab.events.iter().all(|event| event.material == 7));
    let (voxels, shaft) =
        (lab.body(ground).colliders()[0], VoxelEdit::Box([0, -2, 0], [0, -1, 0], Voxel::Empty));
    lab.dynamics.edit_voxels(&mut lab.colliders, voxels, &shaft).unwrap();
    lab.run(60);
    assert!(lab.position(close).y < -3.0 && lab.body(distant).is_sleeping());
}

#[test]
fn sensors_and_other_layers_block_nothing() {
    for ghost in [cube(5.0).with_sensor(true), cube(5.0).with_mask(2), cube(5.0).with_layers(0)] {
        let mut lab = Lab::default();
        lab.add(fixed(ghost, [0.0, -6.0, 0.0]));
        let ball = lab.add(dynamic(sphere(0.05), Vec3::ZERO));
        lab.run(120);
        near(lab.velocity(ball).y, -2.0 * G, 1e-9);
        assert!(lab.position(ball).y < -19.0 && lab.events.is_empty());
    }
}

#[test]
fn a_contact_begins_once_outlasts_sleep_and_ends_once() {
    let mut lab = Lab::default();
    let ground = lab.add(fixed(grid(8, 8, |_, _| 0.0), [-2.0, 0.0, -2.0]));
    let block = lab.add(dynamic(cube(0.5), [0.0, 1.5, 0.0]).with_mass(10.0));
    let speeds = lab.watch(120, |lab| (lab.events.is_empty(), lab.velocity(block).y));
    let [began] = lab.events[..] else { panic!("{:?}", lab.events) };
    assert_eq!((began.phase, began.bodies), (ContactPhase::Began, [block, ground]));
    near_point(began.normal, Vec3::Y, 1e-6);
    near_point(began.point, Vec3::ZERO, 0.01);
    let landing = speeds.partition_point(|&(airborne, _)| airborne);
    near(began.impulse, 10.0 * (speeds[landing].1 - speeds[landing - 1].1 + G * DT), 1e-3);
    assert!(began.impulse > 0.8 * 10.0 * (2.0 * G).sqrt());

    assert!(lab.body(block).is_sleeping());
    near(lab.dynamics.contacts().map(|contact| contact.force).sum(), 10.0 * G, 0.01);
    near(lab.dynamics.contacts().map(|contact| contact.point.y.abs()).fold(0.0, max), 0.0, 0.005);

    lab.destroy(block);
    lab.run(5);
    let [_, ended] = lab.events[..] else { panic!("{:?}", lab.events) };
    assert_eq!((ended.phase, ended.colliders), (ContactPhase::Ended, began.colliders));
}

#[test]
fn a_log_comes_to_rest_across_many_triangles() {
    for shape in [Shape::cylinder(1.2, 0.17), Shape::capsule(1.2, 0.17)].map(Result::unwrap) {
        for tilt in [0.02, 0.1, 0.3] {
            let mut lab = Lab::default();
            lab.add(fixed(grid(12, 12, |_, _| 0.0), Vec3::ZERO));
            let lying = Quat::from_rotation_z(std::f64::consts::FRAC_PI_2 - tilt);
            let log = lab.add(dynamic(shape.clone().into(), [3.0, 0.6, 3.1]).with_rotation(lying));
            lab.run(240);
            near(lab.position(log).y, 0.17, 1e-3);
            assert!(lab.body(log).is_sleeping(), "{tilt}");
        }
    }
}

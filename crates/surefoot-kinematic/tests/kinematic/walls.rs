//! Sliding along walls, resting in corners, and meeting ceilings.

use super::fixture::*;

#[test]
fn it_slides_without_sticking() {
    for (yard, (lean, press)) in each(floors(), each([0.0, 1e-5, -1e-5], [0.0001, 0.001, 0.1, 3.0])) {
        let wall = block([-30.0, -1.0, -0.1], [30.0, 3.0, 0.0], Form::Box)
            .with_rotation(Quat::from_rotation_x(lean));
        let track = yard.with(wall).hero([0.0, REST, REACH]).walk([3.0, 0.0, -press], 300);
        track.always_at_height(REST).always(|tick| near(tick.made.x, 3.0 * DT) && near(tick.at.z, REACH));
    }
}

#[test]
fn it_rests_in_a_corner_and_jumps_and_walks_out() {
    for (mut yard, degrees) in each(floors(), [15.0_f64, 30.0, 90.0, 150.0]) {
        let (s, c) = sin_cos(degrees.to_radians() / 2.0);
        for side in [1.0, -1.0] {
            let center =
                Vec3::new(c, 0.0, side * s) * 5.0 + Vec3::new(-s, 0.0, side * c) * 0.1 + Vec3::Y * 2.0;
            let rotation = Quat::from_rotation_y(-side * degrees.to_radians() / 2.0);
            yard.add(
                ColliderDef::new(Shape::cuboid([6.0, 3.0, 0.1]).unwrap()).at(center).with_rotation(rotation),
            );
        }
        let mut hero = yard.hero([5.0, REST, 0.0]);
        assert_at(hero.walk([-3.0, 0.0, 0.2], 130).end(), [reach_along([s, 0.0, c]) / s, REST, 0.0]);
        hero.walk([-3.0, 0.0, 0.2], 20).always_still().always(|tick| tick.report.hit_wall);
        assert_near(hero.launch().walk([-3.0, 0.0, 0.2], 90).top(), REST + APEX);
        assert_near(hero.tick(Vec3::X * 3.0).made.x, 3.0 * DT);
    }
}

#[test]
fn it_is_no_faster_along_a_wall() {
    for (yard, (height, rate)) in each(floors(), each([0.38, 0.45, 2.0], [60.0, 240.0])) {
        let mut hero = yard
            .block([-9.0, 0.0, -2.0], [9.0, height, 0.0], Form::Box)
            .hero([0.0, REST, REACH])
            .at_rate(rate);
        assert_near(hero.walk_for([5.0, 0.0, -1.0], 1.0).always_at_height(REST).end().x, 5.0);
    }
}

#[test]
fn it_slides_round_a_pillar_and_a_ball() {
    for (yard, shape) in
        each(floors(), [Shape::cylinder(2.0, 0.5), Shape::capsule(2.0, 0.5), Shape::sphere(1.0)])
    {
        // A box meets whatever is in front of its face head on.
        let aside = if SHAPE == CharacterShape::Box { 0.6 } else { 0.2 };
        let mut hero =
            yard.with(ColliderDef::new(shape.unwrap()).at([2.0, 1.0, aside])).hero([0.0, REST, 0.0]);
        assert!(hero.walk([3.0, 0.0, 0.0], 150).always_grounded().always_at_height(REST).end().x > 4.0);
    }
}

#[test]
fn a_wall_is_never_ground() {
    for yard in yards() {
        let yard = yard.with(
            block([1.0, 0.0, -5.0], [2.0, 20.0, 5.0], Form::Box).with_rotation(Quat::from_rotation_z(-2e-5)),
        );
        let yard = yard.with(
            block([-5.0, 0.0, 1.0], [5.0, 20.0, 2.0], Form::Box).with_rotation(Quat::from_rotation_x(2e-5)),
        );
        let track = yard.hero([0.58, 10.0, 0.58]).walk([2.0, 0.0, 2.0], 60);
        assert_near(track.always(|tick| !tick.grounded).end().y, 10.0 - 9.81 * DT * DT * 1830.0);
    }
}

#[test]
fn no_move_tunnels() {
    for (yard, distance) in each(floors(), [5.0, 1e3, 1e9]) {
        let mut hero = yard
            .with(grid([3.0, -1.0, -5.0], [0.0, 5.0, 0.0], [0.0, 0.0, 10.0], 1, 1))
            .hero([0.0, REST, 0.0]);
        hero.make([distance, 0.0, 0.0]);
        assert_near(hero.position().x, 3.0 - REACH);
    }
}

#[test]
fn the_longest_move_stays_in_the_room() {
    for (yard, way) in each(yards(), [[7e17, 0.0, 0.0], [3e17, -5e17, 6e17], [-3e17, 5e17, 1e17]]) {
        let mut hero = yard.block([-4.0, 0.0, -4.0], [4.0, 3.0, 4.0], Form::Mesh).hero([0.0, REST, 0.0]);
        hero.make(way);
        let room = Aabb::around(Vec3::Y * 1.5, Vec3::new(3.581, 0.581, 3.581));
        assert!(room.contains(&Aabb::of_points([hero.position()])), "{}", hero.position());
    }
}

#[test]
fn its_head_does_not_stick_to_a_ceiling() {
    for yard in floors() {
        let yard = yard.block([-5.0, 2.2, -5.0], [5.0, 3.0, 5.0], Form::Box);
        let track = yard
            .hero_from(CharacterDef::default().at([0.0, REST, 0.0]).with_snap_distance(0.0))
            .launch()
            .walk([0.0; 3], 10);
        assert_near(track.top(), 2.2 - REST);
        assert!(track.end().y < track.top() - 5e-3);
        assert_eq!(track.iter().filter(|tick| tick.report.hit_ceiling).count(), 1);
    }
}

#[test]
fn a_steep_gable_is_a_ceiling() {
    for yard in floors() {
        let mut hero = yard.with(extruded(&[(-1.0, 1.0), (0.0, 3.0), (1.0, 1.0)])).hero([0.0, REST, 0.0]);
        assert!(hero.launch().walk([0.0; 3], 15).iter().any(|tick| tick.report.hit_ceiling));
    }
}

#[test]
fn a_sloping_ceiling_does_not_press_it_into_the_floor() {
    for yard in floors() {
        let yard = yard.with(extruded(&[(10.0, 3.0 - 10.0 * tan(0.2)), (-2.0, 3.0 + 2.0 * tan(0.2))]));
        let mut hero = yard.hero([0.0, REST, 0.0]);
        assert_near(
            hero.walk([3.0, 0.0, 0.0], 150).always_at_height(REST).end().x,
            (3.0 - REST - rest_on(0.2)) / tan(0.2),
        );
        hero.walk([3.0, 0.0, 0.0], 30).always_still();
        assert_near(hero.tick(Vec3::X * -3.0).made.x, -3.0 * DT);
    }
}

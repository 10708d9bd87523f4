//! What counts as standing, and snapping down.

use super::fixture::*;

#[test]
fn it_drops_and_walks() {
    for yard in floors() {
        assert_at(
            yard.hero([0.0, 1.0, 0.0]).walk([2.0, 0.0, 0.0], 120).always_grounded().end(),
            [4.0, REST, 0.0],
        );
    }
}

#[test]
fn it_stays_grounded_without_downward_input() {
    for (yard, way) in each(floors(), [[0.05, 0.0, 0.0], [0.0; 3], [0.05, -1e-7, 0.0]]) {
        let mut hero = yard.hero([0.0, REST, 0.0]);
        assert!((0..100).all(|_| hero.make(way).is_grounded() && near(hero.position().y, REST)));
    }
}

#[test]
fn a_jump_is_not_snapped() {
    for yard in floors() {
        let track = yard.hero([0.0, REST, 0.0]).launch().walk([0.0; 3], 80);
        track
            .during(..48, |tick| !tick.grounded && tick.normal == Vec3::ZERO)
            .during(70.., |tick| tick.grounded);
        assert_near(track.top(), REST + APEX);
    }
}

#[test]
fn a_descending_move_snaps_within_reach() {
    for (yard, (height, snapped)) in each(floors(), [(0.28, 0.27), (0.34, 0.0)]) {
        let mut hero = yard.hero([0.0, REST + height, 0.0]);
        assert_near(hero.make([0.0, -0.01, 0.0]).snapped, snapped);
        assert_near(hero.position().y, REST + height - 0.01 - snapped);
    }
}

#[test]
fn snapping_in_the_air_can_be_turned_off() {
    for yard in floors() {
        let track = yard
            .hero_from(CharacterDef::default().at([0.0, 3.0, 0.0]).with_snap_in_air(false))
            .walk([0.0; 3], 60);
        assert_eq!(
            track.always(|tick| tick.report.snapped < 1e-4).iter().position(|tick| tick.grounded),
            Some(38)
        );
    }
}

#[test]
fn it_stays_glued_down_stairs() {
    for (yard, (form, speed)) in each(floors(), each(FORMS, [1.0, 5.0, 10.0])) {
        let mut hero = yard.staircase(0.2, 0.3, form).hero([5.0, 2.0 + REST, 0.0]);
        assert_at(hero.walk_for([-speed, 0.0, 0.0], 6.0 / speed).always_grounded().end(), [-1.0, REST, 0.0]);
    }
}

#[test]
fn it_stays_glued_over_a_ridge() {
    for (yard, speed) in each(yards(), [2.0, 8.0, 25.0, 600.0]) {
        let yard =
            yard.with(extruded(&[(-5.0, 0.0), (1.0, 0.0), (4.0, 3.0 * tan(0.5)), (7.0, 0.0), (20.0, 0.0)]));
        let track = yard.hero([0.0, REST, 0.0]).walk_for([speed, 0.0, 0.0], 10.0 / speed);
        assert_at(track.always_grounded().end(), [10.0, REST, 0.0]);
    }
}

#[test]
fn it_stands_on_a_lip_and_falls_past_it() {
    for yard in floors() {
        let mut hero =
            yard.block([-5.0, 0.0, -5.0], [0.0, 3.0, 5.0], Form::Box).hero([-0.25, 3.0 + REST, 0.0]);
        hero.walk([0.5, 0.0, 0.0], 60).always_grounded();
        hero.walk([0.0; 3], 100).always_grounded().always_still();
        let track = hero.walk([0.5, 0.0, 0.0], 100);
        let last_held = track.iter().take_while(|tick| tick.grounded).last().unwrap();
        assert!(
            (0.0..0.01).contains(&(REACH - ROUNDING * (1.0 - sin(0.8)) - last_held.at.x)),
            "{last_held:?}"
        );
        assert_near(track.end().y, REST);
    }
}

#[test]
fn a_steep_trough_holds_it() {
    for yard in yards() {
        let rim = 5.0 * tan(1.0);
        let mut hero = yard.with(extruded(&[(-5.0, rim), (0.0, 0.0), (5.0, rim)])).hero([0.2, 3.0, 0.0]);
        hero.walk([0.0; 3], 100);
        assert_at(hero.walk([0.3, 0.0, 2.0], 60).always_grounded().end(), [0.0, rest_on(1.0), 2.0]);
    }
}

#[test]
fn the_ground_names_its_triangle_and_material() {
    let corners = [[-5.0, 0.0, -5.0], [5.0, 0.0, -5.0], [5.0, 0.0, 5.0], [-5.0, 0.0, 5.0]];
    let mut yard = Yard::at(Pose::IDENTITY);
    let floor =
        yard.add(Shape::mesh_with_materials(corners, [[0, 0, 1], [0, 1, 2], [0, 2, 3]], [1, 7, 9]).unwrap());
    let ground = *yard.hero([-2.0, 1.0, 2.0]).make([0.0, -0.1, 0.0]).ground().unwrap();
    assert_eq!((ground.collider, ground.part, ground.material), (floor, Part::Triangle(2), 9));
    assert_at(ground.point, [-2.0, 0.0, 2.0]);
}

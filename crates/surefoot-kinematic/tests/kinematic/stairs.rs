//! A riser is climbed exactly when it is no taller than the step height.

use super::fixture::*;

fn sized(radius: f64) -> (CharacterDef, f64) {
    (CharacterDef::default().with_radius(radius).at([0.0, 0.52 + radius, 0.0]), 0.52 + radius)
}

#[test]
fn it_climbs_a_riser_at_no_cost_in_speed() {
    let cases = each(each([0.05, 0.2, 0.35], [0.5, 4.0, 12.0]), each(FORMS, [0.1, 0.25, 0.4, 0.7]));
    for (yard, ((height, speed), (form, radius))) in each(floors(), cases) {
        let (def, rest) = sized(radius);
        let track = yard
            .block([1.0, 0.0, -5.0], [20.0, height, 5.0], form)
            .hero_from(def)
            .walk_for([speed, 0.0, 0.0], 3.0 / speed);
        assert_at(track.always_grounded().end(), [3.0, rest + height, 0.0]);
    }
}

#[test]
fn a_taller_riser_is_a_wall() {
    let cases = each(each([0.352, 0.45, 0.8], [0.5, 4.0, 12.0]), each(FORMS, [0.1, 0.4, 0.7]));
    for (yard, ((height, speed), (form, radius))) in each(floors(), cases) {
        let (def, rest) = sized(radius);
        let track = yard
            .block([1.0, 0.0, -5.0], [20.0, height, 5.0], form)
            .hero_from(def)
            .walk([speed, 0.0, 0.0], 120);
        assert!(track.always_grounded().always_at_height(rest).end().x < 1.0);
    }
}

#[test]
fn a_flight_at_any_speed_and_rate() {
    let cases =
        each(each([0.25, 2.0, 10.0], [30.0, 60.0, 240.0]), each([Form::Box, Form::Mesh], [0.2, 0.33]));
    for (yard, ((speed, rate), (form, rise))) in each(floors(), cases) {
        let mut hero = yard.staircase(rise, 0.3, form).hero([0.0, REST, 0.0]).at_rate(rate);
        let track = hero.walk_for([speed, 0.0, 0.0], 6.0 / speed);
        assert_near(
            track.always_grounded().always(|tick| near(tick.made.x, speed / rate)).end().y,
            10.0 * rise + REST,
        );
    }
}

#[test]
fn a_flight_beside_a_wall_that_it_leans_on() {
    for (yard, form) in each(floors(), FORMS) {
        let yard = yard.staircase(0.2, 0.3, form).block([-9.0, 0.0, REACH], [9.0, 9.0, 2.0], form);
        let track = yard.hero([0.0, REST, 0.0]).walk([3.0, 0.0, 2.0], 120);
        assert_at(track.always_grounded().end(), [6.0, 2.0 + REST, 0.0]);
    }
}

#[test]
fn open_risers() {
    for (mut yard, radius) in each(floors(), [0.15, 0.4]) {
        for step in (1..=8).map(f64::from) {
            yard.add(block(
                [0.7 + 0.3 * step, 0.25 * step - 0.04, -2.0],
                [1.02 + 0.3 * step, 0.25 * step, 2.0],
                Form::Box,
            ));
        }
        let (def, rest) = sized(radius);
        assert_at(
            yard.hero_from(def).walk([2.0, 0.0, 0.0], 99).always_grounded().end(),
            [3.3, 2.0 + rest, 0.0],
        );
    }
}

#[test]
fn a_leaning_riser_counts_by_its_height() {
    let cases = each(each([0.82, 1.1, 1.5, 1.9], [0.5, 6.0]), each([0.3, 0.4], [0.1, 0.4]));
    for (yard, ((angle, speed), (height, radius))) in each(floors(), cases) {
        let (def, rest) = sized(radius);
        let yard = yard.with(extruded(&[(1.0, 0.0), (1.0 + height / tan(angle), height), (9.0, height)]));
        let end = yard.hero_from(def).walk_for([speed, 0.0, 0.0], 3.0 / speed).always_grounded().end();
        if height < 0.35 { assert_at(end, [3.0, rest + height, 0.0]) } else { assert_near(end.y, rest) }
    }
}

#[test]
fn a_thin_rail_is_stepped_over_and_a_thin_fence_is_not() {
    for (yard, (height, radius)) in each(floors(), each([0.3, 0.4], [0.15, 0.4])) {
        let yard = yard.block([1.0, 0.0, -5.0], [1.02, height, 5.0], Form::Box);
        assert_eq!(yard.hero_from(sized(radius).0).walk([2.0, 0.0, 0.0], 90).end().x > 2.9, height < 0.35);
    }
}

#[test]
fn a_skirting_board_is_not_a_step() {
    for (yard, form) in each(floors(), FORMS) {
        let yard = yard.block([0.9, 0.0, -5.0], [1.0, 0.3, 5.0], form).block(
            [1.0, 0.0, -5.0],
            [3.0, 3.0, 5.0],
            form,
        );
        yard.hero([0.0, REST, 0.0]).walk([3.0, 0.0, 1.0], 60).always_at_height(REST);
    }
}

#[test]
fn a_kerb_met_at_a_glance() {
    for (yard, degrees) in each(floors(), [30.0_f64, 60.0, 84.0]) {
        let (z, x) = sin_cos(degrees.to_radians());
        let mut hero = yard.block([0.5, 0.0, -30.0], [30.0, 0.25, 30.0], Form::Box).hero([0.0, REST, 0.0]);
        assert_at(
            hero.walk([3.0 * x, 0.0, 3.0 * z], 300).always_grounded().end(),
            [15.0 * x, REST + 0.25, 15.0 * z],
        );
    }
}

#[test]
fn it_stands_still_anywhere_on_a_flight() {
    for (yard, stop) in each(floors(), 40..58) {
        let mut hero = yard.staircase(0.2, 0.3, Form::Box).hero([0.0, REST, 0.0]);
        assert!(hero.walk([2.0, 0.0, 0.0], stop).end().y > REST + 0.1);
        hero.walk([0.0; 3], 20).always_grounded().always_still();
    }
}

#[test]
fn it_needs_only_the_headroom_that_it_uses() {
    for (yard, (ceiling, from)) in each(floors(), each([2.0, 1.93], [-5.0, 2.0])) {
        let yard = yard.block([2.0, 0.0, -5.0], [9.0, 0.15, 5.0], Form::Box).block(
            [from, ceiling, -5.0],
            [9.0, 3.0, 5.0],
            Form::Box,
        );
        assert_eq!(yard.hero([0.0, REST, 0.0]).walk([2.0, 0.0, 0.0], 120).end().x > 3.99, ceiling > 1.99);
    }
}

#[test]
fn a_step_height_of_zero_climbs_nothing() {
    for yard in floors() {
        let def = CharacterDef::default().at([0.0, REST, 0.0]).with_step_height(0.0);
        yard.block([1.0, 0.0, -5.0], [9.0, 0.2, 5.0], Form::Box)
            .hero_from(def)
            .walk([3.0, 0.0, 0.0], 60)
            .always_at_height(REST);
    }
}

#[test]
fn it_climbs_voxel_stairs() {
    let mut voxels = VoxelGrid::new(0.25).unwrap();
    for step in 0..20 {
        voxels.edit(&VoxelEdit::Box([4 + step, step, -8], [60, step, 8], Voxel::Solid(0))).unwrap();
    }
    for yard in floors() {
        let track =
            yard.with(Shape::voxels(voxels.clone())).hero([0.0, REST, 0.1]).walk([4.0, 0.0, 0.0], 120);
        assert_at(track.always_grounded().end(), [8.0, 5.0 + REST, 0.1]);
    }
}

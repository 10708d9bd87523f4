//! Floors hold a character and keep its heading; steeper slopes cannot be climbed.

use super::fixture::*;

#[test]
fn nothing_creeps_downhill() {
    for (yard, (angle, form)) in each(yards(), each([0.1, 0.5, 0.78, 0.8], FORMS)) {
        let mut hero = yard.with(incline(angle, 0.0, form)).hero([0.0, rest_on(angle), 0.0]);
        hero.walk([0.0; 3], 100).always_still().always_grounded();
        let track = hero.walk([0.0, 0.0, 2.0], 60);
        assert_at(track.always_grounded().end(), [0.0, rest_on(angle), 2.0]);
        assert_at(track[59].normal, [-sin(angle), cos(angle), 0.0]);
    }
}

#[test]
fn it_keeps_its_heading_and_speed() {
    for (yard, (angle, [x, z])) in
        each(yards(), each([0.3, 0.78], [[2.0, 0.0], [-2.0, 0.0], [2.0, 2.0], [-2.0, 1.0]]))
    {
        let track =
            yard.with(incline(angle, 0.0, Form::Box)).hero([0.0, rest_on(angle), 0.0]).walk([x, 0.0, z], 60);
        assert_at(track.always_grounded().end(), [x, rest_on(angle) + x * tan(angle), z]);
    }
}

#[test]
fn speed_along_the_surface_is_an_option() {
    for (yard, speed) in each(yards(), [2.0, -2.0]) {
        let def =
            CharacterDef::default().at([0.0, rest_on(0.5), 0.0]).with_slope_speed(SlopeSpeed::AlongSurface);
        assert_near(
            yard.with(incline(0.5, 0.0, Form::Box)).hero_from(def).walk([speed, 0.0, 0.0], 60).end().x,
            speed * cos(0.5),
        );
    }
}

#[test]
fn it_cannot_creep_up_a_cliff() {
    for ((yard, form), (angle, speed)) in each(each(floors(), FORMS), each([0.82, 1.0, 1.4], [1.0, 8.0])) {
        let track = yard.with(incline(angle, 2.0, form)).hero([0.0, REST, 0.0]).walk([speed, 0.0, 1.0], 180);
        assert_at(
            track.always_grounded().always_at_height(REST).end(),
            [2.0 - (rest_on(angle) - REST) / tan(angle), REST, 3.0],
        );
    }
}

#[test]
fn it_climbs_just_under_the_limit() {
    for yard in floors() {
        let track =
            yard.with(incline(0.78, 2.0, Form::Box)).hero([0.0, REST, 0.0]).walk([3.0, 0.0, 0.0], 120);
        assert_at(track.always_grounded().end(), [6.0, rest_on(0.78) + 4.0 * tan(0.78), 0.0]);
    }
}

#[test]
fn it_slides_down_a_cliff_however_it_presses_on_it() {
    for (yard, press) in each(floors(), [0.0, 8.0]) {
        let mut hero =
            yard.with(incline(1.0, 2.0, Form::Box)).hero([5.0, 3.0 * tan(1.0) + rest_on(1.0), 0.0]);
        let track = hero.walk([press, 0.0, 0.0], 80);
        assert_near(
            track.always(|tick| tick.made.y < 1e-9 && (!tick.grounded || near(tick.at.y, REST))).end().y,
            REST,
        );
    }
}

#[test]
fn running_speed_does_not_become_lift() {
    for yard in floors() {
        let mut hero = yard.with(incline(1.0, 2.0, Form::Box)).hero([1.5, REST, 0.0]);
        assert_near(hero.launch().walk([8.0, 0.0, 0.0], 90).top(), REST + APEX);
    }
}

#[test]
fn a_wall_at_the_top_of_a_ramp_does_not_swallow_a_jump() {
    for yard in yards() {
        let yard =
            yard.with(incline(0.7, 0.0, Form::Box)).block([REACH, -1.0, -5.0], [2.0, 9.0, 5.0], Form::Box);
        assert_near(
            yard.hero([0.0, rest_on(0.7), 0.0]).launch().walk([9.0, 0.0, 0.0], 40).top(),
            rest_on(0.7) + APEX,
        );
    }
}

#[test]
fn a_floor_that_runs_down_into_a_bank_does_not_stall_a_walk_along_the_bank() {
    // The floor falls toward -x, and the bank faces -z. Their crease leads 42° off a walk along the bank.
    let bank =
        incline(0.85, 0.0, Form::Mesh).with_rotation(Quat::from_rotation_y(-std::f64::consts::FRAC_PI_2));
    for yard in yards() {
        let mut hero =
            yard.with(incline(0.79, 0.0, Form::Mesh)).with(bank.clone()).hero([0.0, rest_on(0.79), -0.3]);
        hero.walk([0.0, 0.0, 2.0], 20).always_grounded();
        hero.walk([-4.0, 0.0, 0.0], 30).always(|tick| -tick.made.x > 0.6 * 4.0 * DT && tick.made.y <= 0.0);
    }
}

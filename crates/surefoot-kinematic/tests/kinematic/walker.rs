//! Gravity, acceleration and jump timing around a move.

use super::fixture::*;

const JUMP: f64 = 5.2 * 5.2 / (2.0 * 9.81);

/// The heights of a walker that runs along x, with the button down in the given ticks.
fn heights(mut hero: Hero, speed: f64, ticks: usize, held: impl Fn(usize) -> bool) -> Vec<f64> {
    let mut walker = Walker::default();
    let height = |tick| {
        let request = walker.plan([speed, 0.0, 0.0], held(tick), hero.dt).unwrap();
        walker.absorb(&hero.make(request));
        hero.position().y - REST
    };
    (0..ticks).map(height).collect()
}

fn top(heights: &[f64]) -> f64 {
    heights.iter().copied().fold(f64::MIN, max)
}

fn floor() -> Yard {
    floors().next().unwrap()
}

#[test]
fn a_held_button_jumps_once_and_as_high_at_any_rate() {
    for rate in [30, 60, 240] {
        let heights =
            heights(floor().hero([0.0, REST, 0.0]).at_rate(rate as f64), 0.0, 3 * rate, |tick| tick > 0);
        assert!((top(&heights) - JUMP).abs() < 2e-3);
        assert_near(top(&heights[3 * rate / 2..]), 0.0);
    }
}

#[test]
fn letting_go_cuts_the_jump_and_a_second_press_adds_nothing() {
    let heights = heights(floor().hero([0.0, REST, 0.0]), 0.0, 40, |tick| (1..5).contains(&tick) || tick > 6);
    let speed = 5.2 - 4.0 * 9.81 * DT;
    assert!((top(&heights) - (JUMP - 0.75 * speed * speed / (2.0 * 9.81))).abs() < 2e-3);
}

#[test]
fn a_late_press_still_jumps_for_a_moment() {
    let hero =
        Yard::at(Pose::IDENTITY).block([-9.0, -5.0, -9.0], [2.0, 0.0, 9.0], Form::Box).hero([0.0, REST, 0.0]);
    let left = heights(hero.clone(), 4.0, 100, |_| false)
        .iter()
        .position(|&height| height < -0.31 * ROUNDING)
        .unwrap();
    for (late, jumps) in [(3, true), (12, false)] {
        assert_eq!(top(&heights(hero.clone(), 4.0, 100, |tick| tick >= left + late)) > 0.5, jumps);
    }
}

#[test]
fn an_early_press_is_remembered_for_a_moment() {
    let hero = floor().hero([0.0, REST + 2.0, 0.0]);
    let landed = heights(hero.clone(), 0.0, 100, |_| false).iter().position(|&height| height < 1e-4).unwrap();
    for (early, jumps) in [(3, true), (12, false)] {
        assert_eq!(
            top(&heights(hero.clone(), 0.0, 100, |tick| tick + early >= landed)[landed..]) > 1.0,
            jumps
        );
    }
}

#[test]
fn a_ceiling_ends_the_rise() {
    let hero = floor().block([-5.0, 2.5, -5.0], [5.0, 3.0, 5.0], Form::Box).hero([0.0, REST, 0.0]);
    assert_eq!(
        heights(hero, 0.0, 60, |tick| tick > 0)
            .iter()
            .filter(|&&height| near(height, 2.5 - 2.0 * REST))
            .count(),
        1
    );
}

#[test]
fn it_can_be_launched_and_hung_on_a_ladder_and_stored() {
    let mut walker = Walker::default();
    walker.force_jump(9.0).and(walker.set_gravity_scale(0.0)).unwrap();
    assert_at(walker.plan([0.0; 3], false, 0.5).unwrap().displacement, [0.0, 4.5, 0.0]);
    walker.set_velocity([0.0, 2.0, 0.0]).unwrap();
    assert_at(walker.plan([0.0; 3], false, 0.5).unwrap().displacement, [0.0, 1.0, 0.0]);
    assert_eq!(serde_json::from_str::<Walker>(&serde_json::to_string(&walker).unwrap()).unwrap(), walker);

    let before = walker;
    assert_eq!(walker.plan([f64::NAN, 0.0, 0.0], true, DT).unwrap_err().field(), "wanted");
    assert_eq!(walker.plan([0.0; 3], true, 0.0).unwrap_err().field(), "dt");
    assert_eq!(walker, before);
}

//! Each setting, on both sides of each of its bounds.

use super::fixture::ErrorKind::{Invalid, Limit};
use super::fixture::*;

type Setter = fn(CharacterDef, f64) -> CharacterDef;

/// The field, the last value allowed, the first one refused, and how.
const BOUNDS: [(&str, Setter, f64, f64, ErrorKind); 17] = [
    ("position", |def, x| def.at([x, 0.0, 0.0]), 1e15, 1e15_f64.next_up(), Limit),
    ("position", |def, z| def.at([0.0, 0.0, z]), -1e15, -1e15_f64.next_up(), Limit),
    ("radius", CharacterDef::with_radius, 5e-324, 0.0, Invalid),
    ("radius", CharacterDef::with_radius, 1e4, 1e4_f64.next_up(), Limit),
    ("half_height", CharacterDef::with_half_height, 0.0, -5e-324, Invalid),
    ("half_height", CharacterDef::with_half_height, 1e4, 1e4_f64.next_up(), Limit),
    ("max_slope_angle", CharacterDef::with_max_slope_angle, 5e-324, 0.0, Invalid),
    ("max_slope_angle", CharacterDef::with_max_slope_angle, 1.5, 1.5_f64.next_up(), Invalid),
    ("snap_distance", CharacterDef::with_snap_distance, 0.0, -5e-324, Invalid),
    ("skin", CharacterDef::with_skin, 5e-324, 0.0, Invalid),
    ("step_height", CharacterDef::with_step_height, 0.0, -5e-324, Invalid),
    ("mass", CharacterDef::with_mass, 1e-6, 0.0, Invalid),
    ("mass", CharacterDef::with_mass, 1e-6, 1e-6_f64.next_down(), Limit),
    ("mass", CharacterDef::with_mass, 1e20, 1e20_f64.next_up(), Limit),
    ("push_max_mass_ratio", CharacterDef::with_push_max_mass_ratio, 0.0, -5e-324, Invalid),
    ("push_max_mass_ratio", CharacterDef::with_push_max_mass_ratio, 1e4, 1e4_f64.next_up(), Limit),
    ("up", |def, x| def.with_up([x, 0.0, 0.0]), 5e-324, 0.0, Invalid),
];

fn refusal<T: std::fmt::Debug>(result: Result<T>) -> (&'static str, ErrorKind) {
    let error = result.unwrap_err();
    (error.field(), error.kind())
}

fn assert_moves_soundly(def: CharacterDef) {
    let yard = floors().next().unwrap().staircase(0.2, 0.3, Form::Mesh);
    let mut character = Character::new(def).unwrap().with_shape(SHAPE);
    for _ in 0..30 {
        match character.move_by(&yard.colliders, &NoBodies, [0.1, -0.1, 0.0]) {
            Ok(report) => assert!(report.displacement.is_finite(), "{def:?}"),
            Err(error) => assert_eq!(error.kind(), Limit, "{def:?}"),
        }
    }
}

#[test]
fn each_bound_admits_its_last_value_and_refuses_the_next() {
    let def = CharacterDef::default().at([0.0, 1.0, 0.0]);
    for (field, set, allowed, refused, kind) in BOUNDS {
        assert_moves_soundly(set(def, allowed));
        assert_eq!(refusal(Character::new(set(def, refused))), (field, kind));
        for not_finite in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            assert_eq!(refusal(Character::new(set(def, not_finite))), (field, Invalid));
        }
    }
}

#[test]
fn settings_without_a_limit_take_any_size() {
    for (set, size) in each(
        [CharacterDef::with_skin, CharacterDef::with_snap_distance, CharacterDef::with_step_height],
        [1e3, f64::MAX],
    ) {
        assert_moves_soundly(set(CharacterDef::default().at([0.0, 1.0, 0.0]), size));
    }
}

#[test]
fn the_defaults_are_those_of_a_person() {
    let CharacterDef { position, half_height, radius, settings: s, .. } = CharacterDef::default();
    assert_eq!((position, half_height, radius, s.up), (Vec3::ZERO, 0.5, 0.4, Vec3::Y));
    assert_eq!(
        [s.max_slope_angle, s.snap_distance, s.skin, s.step_height, s.mass, s.push_max_mass_ratio],
        [0.8, 0.3, 0.02, 0.35, 80.0, 2.0]
    );
    assert_eq!(
        (s.snap_in_air, s.slope_speed, s.layers, s.mask, s.user_data),
        (true, SlopeSpeed::Horizontal, 1, u64::MAX, 0)
    );
    assert_eq!(Character::new(CharacterDef::default()).unwrap().pose(), Pose::IDENTITY);
}

#[test]
fn all_64_bits_of_layers_and_masks_count_on_both_sides() {
    const TOP: u64 = 1 << 63;
    let wall = block([1.0, 0.0, -5.0], [2.0, 4.0, 5.0], Form::Box).with_layers(TOP).with_mask(TOP);
    for (layers, mask, blocked) in [(TOP, TOP, true), (TOP, !TOP, false), (!TOP, TOP, false)] {
        let def = CharacterDef::default()
            .at([0.0, 1.0, 0.0])
            .with_layers(layers)
            .with_mask(mask)
            .with_user_data(TOP);
        let mut hero = Yard::at(Pose::IDENTITY).with(wall.clone()).hero_from(def);
        assert_eq!(hero.make([3.0, 0.0, 0.0]).hit_wall, blocked);
        assert_eq!(hero.character.collider_def().unwrap().user_data, TOP);
    }
}

#[test]
fn a_move_is_refused_for_its_length_and_for_where_it_would_end() {
    let mut hero = Yard::at(Pose::IDENTITY).hero([0.0; 3]);
    let mut try_move = |x: f64| hero.character.move_by(&Colliders::default(), &NoBodies, [x, 0.0, 0.0]);
    assert_eq!(refusal(try_move(f64::NAN)), ("displacement", Invalid));
    assert_eq!(refusal(try_move(1e18_f64.next_up())), ("displacement", Limit));
    assert_eq!(refusal(try_move(1e18)), ("the end of the move", Limit));
    assert_eq!(try_move(1e15).unwrap().state.position.x, 1e15);
    assert_eq!(refusal(try_move(1.0)), ("the end of the move", Limit));
}

#[test]
fn a_stance_has_bounds_of_its_own() {
    let mut hero = Yard::at(Pose::IDENTITY).hero([0.0; 3]);
    hero.stance(0.05, 10.0).and(hero.stance(10.0, 0.05)).unwrap();
    for (size, kind) in [(0.0499, Limit), (10.001, Limit), (-1.0, Limit), (f64::NAN, Invalid)] {
        assert_eq!(refusal(hero.stance(size, 0.4)), ("half_height", kind));
        assert_eq!(refusal(hero.stance(0.5, size)), ("radius", kind));
    }
}

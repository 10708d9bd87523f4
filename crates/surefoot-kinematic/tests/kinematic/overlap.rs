//! Getting out of geometry, and changing stance.

use super::fixture::*;

#[test]
fn a_zero_move_leaves_the_geometry_that_it_starts_in() {
    for ((yard, form), [x, y]) in
        each(each(yards(), FORMS), [[0.8, 0.6], [0.0, 0.3], [0.0, 0.9], [0.0, 0.0], [0.9, -0.1]])
    {
        let yard = yard.block([-9.0, -2.0, -9.0], [9.0, 0.0, 9.0], form).block(
            [1.0, -1.0, -5.0],
            [3.0, 4.0, 5.0],
            form,
        );
        let mut hero = yard.hero([x, y, 0.0]);
        let report = hero.make([0.0; 3]);
        assert_at(hero.position(), [min(x, 1.0 - REACH), REST, 0.0]);
        assert!(report.is_grounded() && !report.crushed);
    }
}

#[test]
fn buried_in_voxels_it_comes_up() {
    let mut voxels = VoxelGrid::new(0.5).unwrap();
    voxels.edit(&VoxelEdit::Box([-20, -20, -20], [20, -1, 20], Voxel::Solid(0))).unwrap();
    for yard in yards() {
        let mut hero = yard.with(Shape::voxels(voxels.clone())).hero([0.1, -2.0, 0.2]);
        assert_at(hero.walk([0.0; 3], 2).end(), [0.1, REST, 0.2]);
    }
}

#[test]
fn with_no_room_it_is_crushed_and_rests_and_goes_through_nothing() {
    for (yard, form) in each(floors(), FORMS) {
        let mut hero = yard.block([-9.0, 1.5, -9.0], [9.0, 1.6, 9.0], form).hero([0.0, REST, 0.0]);
        let track = hero.walk([0.0; 3], 20);
        track
            .always(|tick| tick.report.crushed && (0.7..0.8).contains(&tick.at.y))
            .during(1.., |tick| tick.made.length() < 1e-7);
    }
}

#[test]
fn static_geometry_wins_over_what_moves_and_a_dynamic_body_does_not_push() {
    for (mut yard, (mobility, x)) in each(floors(), [(Mobility::Kinematic, 0.1), (Mobility::Dynamic, 0.0)]) {
        yard.add(block([0.1 + REACH, 0.0, -5.0], [2.0, 3.0, 5.0], Form::Mesh));
        let press = Owner::new(BodyId::from_bits(1), mobility).with_pose(yard.place);
        yard.colliders.insert(press, block([-2.0, 0.0, -5.0], [-0.1, 3.0, 5.0], Form::Box)).unwrap();
        let mut hero = yard.hero([0.0, REST, 0.0]);
        assert_eq!(hero.make([0.0; 3]).crushed, mobility == Mobility::Kinematic);
        assert!(
            (hero.position().x - x).abs() < 0.005 && hero.position().x < 0.1 + 1e-9,
            "{}",
            hero.position()
        );
    }
}

#[test]
fn standing_up_needs_room() {
    for (yard, ceiling) in each(floors(), [1.5, 1.83, 1.85]) {
        let mut hero = yard.block([2.0, ceiling, -5.0], [9.0, 3.0, 5.0], Form::Box).hero([0.0, REST, 0.0]);
        hero.stance(0.1, 0.4).unwrap();
        hero.walk([3.0, 0.0, 0.0], 80).always_at_height(0.52);
        assert_eq!(
            hero.stance(0.5, 0.4).err().map(|error| error.kind()),
            (ceiling < 1.84).then_some(ErrorKind::State)
        );
        assert_near(hero.position().y, if ceiling < 1.84 { 0.52 } else { REST });
    }
}

#[test]
fn a_wall_refuses_only_a_wider_stance() {
    for yard in floors() {
        let mut hero = yard.block([REACH, 0.0, -5.0], [2.0, 4.0, 5.0], Form::Box).hero([0.0, REST, 0.0]);
        hero.stance(0.1, 0.4).and(hero.stance(0.5, 0.4)).unwrap();
        assert_eq!(hero.stance(0.5, 0.6).unwrap_err().kind(), ErrorKind::State);
        assert_eq!(hero.character.stance(), (0.5, 0.4));
    }
}

#[test]
fn its_feet_stay_put_on_a_slope() {
    for yard in yards() {
        let mut hero = yard.with(incline(0.7, 0.0, Form::Box)).hero([0.0, rest_on(0.7), 0.0]);
        for half_height in [0.1, 0.5].repeat(100) {
            hero.stance(half_height, 0.4).unwrap();
            assert_at(hero.tick(Vec3::ZERO).at, [0.0, rest_on(0.7) - 0.5 + half_height, 0.0]);
        }
    }
}

#[test]
fn sensors_and_one_way_colliders_matter_to_neither_recovery_nor_stance() {
    let slab = block([-2.0, 1.2, -2.0], [2.0, 1.3, 2.0], Form::Box);
    for (yard, slab) in each(floors(), [slab.clone().with_sensor(true), slab.with_one_way(true)]) {
        let mut hero = yard.with(slab).hero([0.0, REST, 0.0]);
        hero.stance(0.1, 0.4).and(hero.stance(0.5, 0.4)).unwrap();
        hero.walk([0.0; 3], 5).always_still();
    }
}

//! The options of a move, its report, and one-way colliders.

use crate::fixture::*;

#[test]
fn options_last_for_one_move() {
    for mut yard in floors() {
        yard.add(block([1.0, 0.0, -5.0], [9.0, 0.3, 5.0], Form::Box));
        let wall = yard.add(block([-2.0, 0.0, -5.0], [-1.0, 3.0, 5.0], Form::Box).with_layers(2));
        let end = |start: [f64; 3], request: Move| {
            let mut hero = yard.hero(start);
            hero.make(request);
            hero.position()
        };
        let (start, above) = ([0.0, REST, 0.0], [0.0, REST + 0.2, 0.0]);
        assert_at(end(start, Move::by([2.0, 0.0, 0.0])), [2.0, REST + 0.3, 0.0]);
        assert_near(end(start, Move::by([2.0, 0.0, 0.0]).with_stairs(false)).y, REST);
        assert_near(end(start, Move::by([-3.0, 0.0, 0.0])).x, REACH - 1.0);
        assert_near(end(start, Move::by([-3.0, 0.0, 0.0]).with_mask(1)).x, -3.0);
        assert_near(end(start, Move::by([-3.0, 0.0, 0.0]).ignoring(wall)).x, -3.0);
        assert_near(end(above, Move::by([0.0, -0.01, 0.0])).y, REST);
        assert_near(end(above, Move::by([0.0, -0.01, 0.0]).with_snap(false)).y, REST + 0.19);
    }
}

#[test]
fn the_report_tells_of_walls_and_steps() {
    let mut yard = floors().next().unwrap().block([1.0, 0.0, -5.0], [9.0, 0.3, 5.0], Form::Box);
    let wall = yard.add(block([3.0, 0.0, -5.0], [4.0, 3.0, 5.0], Form::Box).with_material_index(4));
    let report = yard.hero([0.0, REST, 0.0]).make([5.0, 0.0, 1.0]);
    assert_at(report.displacement, [3.0 - REACH, 0.3, 1.0]);
    assert!(report.hit_wall && !report.hit_ceiling && report.stepped > 0.15);
    let contact = report.contacts().last().unwrap();
    assert_eq!(
        (contact.collider, contact.kind, contact.material, contact.push),
        (wall, SurfaceKind::Wall, 4, None)
    );
    assert_at(contact.normal, [-1.0, 0.0, 0.0]);
}

#[test]
fn a_teleport_clears_the_ground() {
    let mut hero = floors().next().unwrap().hero([0.0, REST, 0.0]);
    assert!(hero.make([0.0; 3]).is_grounded());
    hero.character.teleport([5.0, REST, 0.0]).unwrap();
    assert_eq!((hero.character.ground(), hero.character.ground_normal()), (None, Vec3::ZERO));
}

#[test]
fn a_one_way_shelf_is_walked_into_jumped_onto_and_dropped_through() {
    for (mut yard, form) in each(floors(), FORMS) {
        let shelf = yard.add(block([-2.0, 0.9, -2.0], [2.0, 1.0, 2.0], form).with_one_way(true));
        let mut hero = yard.hero([-4.0, REST, 0.0]);
        assert_at(hero.walk([4.0, 0.0, 0.0], 60).end(), [0.0, REST, 0.0]);
        assert_at(hero.launch().walk([0.0; 3], 60).end(), [0.0, 1.0 + REST, 0.0]);
        hero.make(Move::by([0.0, -0.15, 0.0]).ignoring(shelf));
        assert_at(hero.walk([0.0; 3], 60).end(), [0.0, REST, 0.0]);
    }
}

#[test]
fn a_one_way_ramp_is_walked_up() {
    for yard in floors() {
        let mut hero = yard.with(incline(0.4, 1.0, Form::Mesh).with_one_way(true)).hero([0.0, REST, 0.0]);
        assert_at(hero.walk([3.0, 0.0, 0.0], 60).end(), [3.0, rest_on(0.4) + 2.0 * tan(0.4), 0.0]);
    }
}

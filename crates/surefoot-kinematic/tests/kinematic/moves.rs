//! The options of a move, its report, and one-way colliders.

use super::fixture::*;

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
        assert_near(end(start, Move::by([-3.0, 0.0, 0.0]).without_collider(wall)).x, -3.0);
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
        hero.make(Move::by([0.0, -0.15, 0.0]).without_collider(shelf));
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

#[test]
fn a_move_sees_each_change_to_the_level_and_each_rewind() {
    let mut hero = floors().next().unwrap().hero([0.0, REST, 0.0]);
    let is_blocked = |hero: &Hero| hero.clone().make([0.05, 0.0, 0.0]).hit_wall;
    assert!(!is_blocked(&hero));
    let open = hero.yard.colliders.clone();

    let wall = hero.yard.add(block([REACH, 0.0, -1.0], [1.0, 3.0, 1.0], Form::Mesh));
    assert!(is_blocked(&hero));
    hero.yard.colliders.set_body_pose(wall, Pose::at([9.0, 0.0, 0.0])).unwrap();
    assert!(!is_blocked(&hero));

    // As many changes as before, with another outcome.
    hero.yard.colliders.clone_from(&open);
    let land =
        hero.yard.add(ColliderDef::new(Shape::voxels(VoxelGrid::new(1.0).unwrap())).at([REACH, 0.0, -0.5]));
    hero.yard.colliders.edit_voxels(land, &VoxelEdit::Cell([0, 9, 0], Voxel::Solid(0))).unwrap();
    for voxel in [Voxel::Empty, Voxel::Solid(0), Voxel::Empty] {
        hero.yard.colliders.edit_voxels(land, &VoxelEdit::Cell([0, 0, 0], voxel)).unwrap();
        assert_eq!(is_blocked(&hero), voxel != Voxel::Empty);
    }
}

#[test]
fn what_earlier_moves_gathered_changes_no_bit() {
    let heights = (0..900).map(|i| 0.3 * sin(f64::from(i % 30)) * cos(f64::from(i / 30) * 0.7));
    let yard = Yard::at(Pose::IDENTITY).with(Shape::height_field(0.5, 30, heights).unwrap()).staircase(
        0.2,
        0.3,
        Form::Hull,
    );
    let mut hero = yard.hero([0.5, 2.0, 0.5]);
    for _ in 0..200 {
        let (mut twin, velocity) = (hero.clone(), Vec3::new(0.8, 0.0, 3.0));
        let on_a_new_thread = std::thread::spawn(move || twin.tick(velocity).report).join().unwrap();
        assert_eq!(hero.tick(velocity).report, on_a_new_thread);
    }
}

//! Belts, one-way platforms and voxels.

use crate::hero::*;

#[test]
fn a_conveyor_belt_carries() {
    anywhere(|yard| {
        let belt =
            made(fixed([-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]), |it| it.with_surface_velocity([1.5, 0.0, 0.0]));
        let mut yard = yard().with(belt);
        let mut hero = yard.hero([0.0, REST, 0.0]);
        assert_at(yard.run(&mut hero, 120), [3.0, REST, 0.0], 1e-6);
        Ok(())
    });
}

#[test]
fn a_one_way_platform_is_walked_through_jumped_onto_and_dropped_through() {
    anywhere(|yard| {
        let mut yard = yard().floored();
        let shelf = yard.add(made(fixed([-2.0, 0.9, -2.0], [2.0, 1.0, 2.0]), |it| it.with_one_way(true)));
        let mut hero = yard.hero([-4.0, REST, 0.0]);
        assert_at(yard.run(&mut hero.walking([4.0, 0.0, 0.0]), 60), [0.0, REST, 0.0], 1e-6);
        hero.fall = 5.0;
        assert_near(yard.run(&mut hero, 60).y, 1.0 + REST, 1e-4);
        assert_eq!(yard.ground_of(hero), Some(shelf));
        yard.world
            .move_character(hero.id, Move::by([0.0, -0.1, 0.0]).without_collider(yard.collider_of(shelf)))?;
        assert_near(yard.run(&mut hero, 60).y, REST, 1e-4);
        Ok(())
    });
}

#[test]
fn a_voxel_floor_is_smooth_across_cells_and_chunks() {
    anywhere(|yard| {
        let mut yard = yard().with(voxels([-4, -1, -2], [20, -1, 2]));
        let mut hero = yard.hero([-1.5, REST, 0.0]).walking([3.0, 0.0, 0.0]);
        for tick in 1..400 {
            assert_at(yard.run(&mut hero, 1), [-1.5 + 0.05 * f64::from(tick), REST, 0.0], 1e-6);
            assert!(yard.ground_of(hero).is_some());
        }
        Ok(())
    });
}

#[test]
fn voxel_stairs_are_climbed_at_full_speed() {
    anywhere(|yard| {
        let mut grid = VoxelGrid::new(0.25)?;
        for step in 0..8 {
            grid.edit(&VoxelEdit::Box([4 + 2 * step, step, -8], [60, step, 8], Voxel::Solid(0)))?;
        }
        let mut yard = yard().floored().with(BodyDef::fixed().with_shape(Shape::voxels(grid)));
        let mut hero = yard.hero([0.0, REST, 0.0]).walking([3.0, 0.0, 0.0]);
        assert_at(yard.run(&mut hero, 120), [6.0, 2.0 + REST, 0.0], 1e-3);
        Ok(())
    });
}

#[test]
fn only_an_edit_underfoot_takes_the_ground_away_and_a_restore_undoes_it() {
    anywhere(|yard| {
        let mut yard = yard();
        let (land, mut hero) = (yard.add(voxels([-2, -1, -2], [11, -1, 2])), yard.hero([5.5, REST, 0.5]));
        let cells = yard.collider_of(land);
        yard.run(&mut hero, 1);
        let whole = yard.world.snapshot();

        yard.world.edit_voxels(cells, VoxelEdit::Cell([9, -1, 0], Voxel::Empty))?;
        assert_eq!(yard.ground_of(hero), Some(land));
        yard.world.edit_voxels(cells, VoxelEdit::Cell([5, -1, 0], Voxel::Empty))?;
        assert_eq!(yard.ground_of(hero), None);
        assert!(yard.run(&mut { hero }, 40).y < -1.0);

        yard.world.restore(&whole);
        assert_eq!((yard.world.hash(), yard.ground_of(hero)), (whole.hash(), Some(land)));
        assert_at(yard.run(&mut hero, 40), [5.5, REST, 0.5], 1e-6);
        Ok(())
    });
}

#[test]
fn an_edit_wakes_only_the_bodies_that_it_touches() {
    anywhere(|yard| {
        let mut yard = yard();
        let land = yard.add(voxels([-2, -1, -2], [11, -1, 2]));
        let [near, far] = [0.5, 8.5].map(|x| yard.add(ball(0.3, 1.0).at([x, 0.3, 0.5])));
        yard.steps(120);
        assert!(yard.world.body(near)?.is_sleeping());
        yard.world.edit_voxels(yard.collider_of(land), VoxelEdit::Cell([0, -1, 0], Voxel::Empty))?;
        assert!(yard.world.body(far)?.is_sleeping());
        yard.steps(60);
        assert!(yard.sample(near).position.y < -2.0);
        Ok(())
    });
}

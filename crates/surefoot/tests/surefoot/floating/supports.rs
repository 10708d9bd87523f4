use surefoot::prelude::*;

use super::{Hero, RIDE};
use crate::yard::{JUMP, anywhere, assert_near, block, peak};

fn slippery(mut body: BodyDef) -> BodyDef {
    body.colliders[0].material.friction = 0.0;
    body
}

#[test]
fn walking_pushes_a_raft_backward() {
    anywhere(|yard| {
        let mut hero = Hero::new(yard().floored(), [0.0, 0.2, 0.0]);
        let raft = block(BodyDef::dynamic().with_mass(160.0), [-6.0, 0.0, -2.0], [6.0, 0.2, 2.0]);
        let raft = hero.yard.add(slippery(raft));
        assert_near(hero.walk(3.0).after(60).velocity.x, 2.0, 0.05);
        assert_near(hero.yard.sample(raft).velocity.x, -1.0, 0.05);
        Ok(())
    });
}

#[test]
fn jumping_pushes_its_support_down() {
    anywhere(|yard| {
        let mut hero = Hero::new(yard(), [0.0; 3]);
        let raft =
            hero.yard.add(block(BodyDef::dynamic().with_mass(80.0), [-2.0, -0.2, -2.0], [2.0, 0.0, 2.0]));
        hero.yard.world.set_gravity(Vec3::ZERO)?;
        assert_near(hero.button(true).after(3).velocity.y, 2.6, 0.01);
        assert_near(hero.yard.sample(raft).velocity.y, -2.6, 0.01);
        Ok(())
    });
}

#[test]
fn the_legs_never_lift_a_dynamic_support() {
    anywhere(|yard| {
        let mut hero = Hero::new(yard().floored(), [0.0, 0.2, 0.0]);
        let board =
            hero.yard.add(block(BodyDef::dynamic().with_mass(20.0), [-1.0, 0.0, -1.0], [1.0, 0.2, 1.0]));
        hero.run(10);
        hero.yard.world.apply_impulse(hero.torso(), [0.0, 80.0 * 4.0, 0.0])?;
        for _ in 0..30 {
            hero.tick();
            assert!(hero.yard.sample(board).position.y < 0.101);
        }
        Ok(())
    });
}

#[test]
fn stands_on_and_jumps_off_a_light_crate() {
    anywhere(|yard| {
        let light = block(BodyDef::dynamic().with_mass(8.0), [-0.4, 0.0, -0.4], [0.4, 0.4, 0.4]);
        let mut hero = Hero::new(yard().floored().with(light), [0.0, 0.4, 0.0]);
        let track = hero.run(180);
        assert!(peak(&track[60..], |tick| tick.position.distance(Vec3::Y * (0.4 + RIDE))) < 0.02);
        assert_near(peak(&hero.button(true).run(60), |tick| tick.position.y), 0.4 + RIDE + JUMP, 0.1 * JUMP);
        Ok(())
    });
}

#[test]
fn its_weight_tips_a_seesaw() {
    anywhere(|yard| {
        for side in [-1.0, 1.0] {
            let mut hero = Hero::new(yard().floored(), [2.0 * side, 0.7, 0.0]);
            let plank =
                hero.yard.add(block(BodyDef::dynamic().with_mass(60.0), [-3.0, 0.5, -1.0], [3.0, 0.7, 1.0]));
            let (pivot, axis) = (hero.yard.placed([0.0, 0.6, 0.0]), hero.yard.turned(Vec3::Z));
            hero.yard.world.create_joint(JointDef::hinge(plank, pivot, axis))?;
            let last = hero.after(180);
            let end = hero.yard.world.body(plank)?.pose() * Vec3::new(3.0 * side, -0.1, 0.0);
            assert_near(hero.yard.frame.to_local(end).y, 0.0, 0.01);
            assert!(last.grounded && last.velocity.length() < 0.01);
        }
        Ok(())
    });
}

#[test]
fn rides_a_carousel() {
    anywhere(|yard| {
        let disc =
            block(BodyDef::kinematic().with_angular_velocity(Vec3::Y), [-6.0, -1.0, -6.0], [6.0, 0.0, 6.0]);
        let track = Hero::new(yard().with(disc), [3.0, 0.0, 0.0]).run(600);
        let radius = |tick: usize| track[tick].position.with_y(0.0).length();
        assert_near(radius(599), radius(60), 0.1);
        assert_near(track[599].velocity.length(), 3.0, 0.2);
        Ok(())
    });
}

#[test]
fn rides_a_belt_and_reports_it() {
    anywhere(|yard| {
        let mut hero = Hero::new(yard(), [0.0; 3]);
        let mut belt = block(BodyDef::fixed(), [-9.0, -1.0, -9.0], [9.0, 0.0, 9.0]);
        (belt.colliders[0].material.surface_velocity, belt.colliders[0].material.index) = (Vec3::X * 2.0, 7);
        let belt = hero.yard.add(belt);
        assert_near(hero.after(30).velocity.x, 2.0, 1e-6);

        let ground = hero.floating().ground().unwrap();
        assert_eq!((ground.body(), ground.material()), (belt, 7));
        assert_eq!([ground.collider()], hero.yard.world.body(belt)?.colliders());
        assert_near(ground.velocity().distance(hero.yard.turned([2.0, 0.0, 0.0])), 0.0, 1e-9);
        assert_near(hero.yard.frame.to_local(ground.point()).y, 0.0, 1e-9);
        Ok(())
    });
}

#[test]
fn a_destroyed_or_disabled_support_is_no_ground_but_a_late_press_still_jumps() {
    anywhere(|yard| {
        for destroy in [true, false] {
            let mut hero = Hero::new(yard(), [0.0; 3]);
            let deck = hero.yard.add(block(BodyDef::kinematic(), [-2.0, -1.0, -2.0], [2.0, 0.0, 2.0]));
            assert!(hero.after(10).grounded);
            let world = &mut hero.yard.world;
            if destroy {
                world.destroy_body(deck)
            } else {
                world.change_body(deck, BodyChange::Enabled(false))
            }?;
            assert!(!hero.floating().is_grounded());
            assert_near(hero.button(true).tick().velocity.y, 5.2, 1e-6);
        }
        Ok(())
    });
}

#[test]
fn a_voxel_edit_clears_its_ground_only_underfoot() {
    anywhere(|yard| {
        let (mut hero, mut grid) = (Hero::new(yard(), [0.5, 0.0, 0.5]), VoxelGrid::new(1.0)?);
        grid.edit(&VoxelEdit::Box([-3, -1, -3], [3, -1, 3], Voxel::Solid(0)))?;
        hero.yard.add(BodyDef::fixed().with_shape(Shape::voxels(grid)));
        hero.run(10);
        let terrain = hero.floating().ground().unwrap().collider();
        for (cell, holds) in [([1, -1, 0], true), ([0, -1, 0], false)] {
            hero.yard.world.edit_voxels(terrain, VoxelEdit::Cell(cell, Voxel::Empty))?;
            assert_eq!(hero.floating().is_grounded(), holds);
        }
        assert!(hero.after(60).position.y < -1.0);
        Ok(())
    });
}

//! What both sides know: the level, the ferry's timetable, and how a tick is played.

use surefoot::math::cos;
use surefoot::prelude::*;

use crate::link::Input;
use crate::{DT, Result};

/// Every body has a key, by which a `CharacterState` finds its ground in a world with other ids.
pub const HERO: u64 = 1;
pub const CRATE: u64 = 2;
pub const FERRY: u64 = 3;
pub const FIRST_STAIR: u64 = 10;
const FIRST_TILE: u64 = 100;

/// The tick at which the ferry casts off.
const DEPARTURE: u64 = 310;

/// The bodies that never move: six stairs that stand askew, and 200 m of floor.
pub fn scenery() -> Result<Vec<BodyDef>> {
    let (stair, tile) = (Shape::cuboid([1.5, 0.1, 2.0])?, Shape::cuboid([2.0, 0.5, 4.0])?);
    let stairs = (0..6).map(|index| {
        let place = [8.0 + 0.5 * index as f64, 0.1 + 0.2 * index as f64, 0.0];
        let def = BodyDef::fixed().at(place).with_rotation(Quat::from_rotation_y(0.1));
        def.with_shape(stair.clone()).with_key(FIRST_STAIR + index)
    });
    let tiles = (0..50).map(|index| {
        BodyDef::fixed()
            .at([4.0 * index as f64, -0.5, 0.0])
            .with_shape(tile.clone())
            .with_key(FIRST_TILE + index)
    });
    Ok(stairs.chain(tiles).collect())
}

/// Adds what moves, and gives the player's character.
pub fn populate(world: &mut World) -> Result<CharacterId> {
    let (cube, deck) = (Shape::cuboid([0.4; 3])?, Shape::cuboid([2.0, 0.1, 2.0])?);
    // It stays on one tile. The solver takes contacts in the order of their ids, so on two it would not keep the
    // server's bits.
    world.create_body(
        BodyDef::dynamic().at([2.8, 0.4, 0.5]).with_shape(cube).with_mass(10.0).with_key(CRATE),
    )?;
    world.create_body(BodyDef::kinematic().with_pose(ferry_pose(0)).with_shape(deck).with_key(FERRY))?;
    Ok(world.create_character(CharacterDef::default().at([0.0, 0.92, 0.0]).with_key(HERO))?)
}

/// It goes out 20 m and back, and rises and turns on the way.
fn ferry_pose(tick: u64) -> Pose {
    let way = 1.0 - cos(0.4 * DT * tick.saturating_sub(DEPARTURE) as f64);
    Pose::new([14.0 + 10.0 * way, 1.1 + way, 0.0], Quat::from_rotation_y(0.5 * way))
}

pub fn play(world: &mut World, hero: CharacterId, walker: &mut Walker, input: Input) -> Result<()> {
    let request = walker.plan(input.velocity, input.jump, DT)?;
    walker.absorb(&world.move_character(hero, request)?);
    world.set_target(world.find_body(FERRY).ok_or("the ferry is missing")?, ferry_pose(input.tick + 1))?;
    Ok(world.step(DT, 4)?)
}

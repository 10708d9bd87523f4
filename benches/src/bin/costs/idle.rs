use surefoot::prelude::*;
use surefoot_benches::{Scene, Size};

use crate::game::Game;
use crate::{Result, medians, print_row};

pub fn measure() -> Result {
    let description = Scene::Match.describe(Size::STANDARD);
    let mut games = [Game::new(&description), Game::new(&description)];
    add_out_of_reach(&mut games[1].engine.world)?;
    let ticks = medians(600, |game| games[game].tick());
    print_row("a tick of match, + 100,000 static colliders and 10,000 sleepers", "µs", ticks);
    let rewinds = medians(600, |game| {
        games[game].tick();
        games[game].engine.world.hash();
        games[game].rewind()
    });
    print_row("its snapshot, hash and restore, with the same added", "µs", rewinds);
    Ok(())
}

/// A field of tiles beside the terrain, with a crate asleep on every tenth.
fn add_out_of_reach(world: &mut World) -> Result {
    let cube = Shape::cuboid([0.5; 3])?;
    for index in 0..100_000 {
        let place = Vec3::new(200.0 + 2.0 * f64::from(index % 400), 0.0, 2.0 * f64::from(index / 400));
        world.create_body(BodyDef::fixed().at(place).with_shape(cube.clone()))?;
        if index % 10 == 0 {
            world.create_body(BodyDef::dynamic().at(place + Vec3::Y).with_shape(cube.clone()))?;
        }
    }
    Ok(())
}

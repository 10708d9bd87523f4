use rayon::ThreadPoolBuilder;
use surefoot_benches::{Scene, Size};

use crate::game::Game;
use crate::{Result, medians, print_row};

pub fn measure() -> Result {
    let pools =
        [ThreadPoolBuilder::new().num_threads(1).build()?, ThreadPoolBuilder::new().num_threads(2).build()?];
    for scene in [Scene::Terrain, Scene::Crowd, Scene::Match, Scene::Pile, Scene::Rubble] {
        let description = scene.describe(Size::STANDARD);
        let mut games = [Game::new(&description), Game::new(&description)];
        let ticks = medians(description.ticks as usize, |game| pools[game].install(|| games[game].tick()));
        if games[0].engine.world.hash() != games[1].engine.world.hash() {
            return Err(format!("{} ends differently on two threads", scene.name()).into());
        }
        print_row(&format!("a tick of {}: one thread, then two", scene.name()), "µs", ticks);
    }
    Ok(())
}

use surefoot_benches::{Description, Scene, Size};

use crate::game::Game;
use crate::{ALLOCATOR, medians, print_row};

const WARM_UP_TICKS: usize = 30;

pub fn measure() {
    let standard = Size::STANDARD;
    for (scene, what, larger) in [
        (Scene::Terrain, "characters", Size { characters: 10.0, ..standard }),
        (Scene::Terrain, "triangles", Size { triangles: 10.0, ..standard }),
        (Scene::Crowd, "characters and boxes", Size::uniform(10.0)),
        (Scene::Pile, "bodies", Size { bodies: 10.0, ..standard }),
    ] {
        let mut games = [standard, larger].map(|size| warmed_up(&scene.describe(size)));
        print_row(
            &format!("a tick of {}, with ten times the {what}", scene.name()),
            "µs",
            medians(60, |size| games[size].0.tick()),
        );
        print_row("  its memory", "MB", games.map(|(_, megabytes)| megabytes));
    }
}

/// The game, and the megabytes that it holds.
fn warmed_up(description: &Description) -> (Game, f64) {
    let in_use = || ALLOCATOR.stats().bytes_allocated as f64 - ALLOCATOR.stats().bytes_deallocated as f64;
    let before = in_use();
    let mut game = Game::new(description);
    for _ in 0..WARM_UP_TICKS {
        game.tick();
    }
    (game, (in_use() - before) / 1e6)
}

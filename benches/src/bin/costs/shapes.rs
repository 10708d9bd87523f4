use surefoot::CharacterShape;
use surefoot_benches::{Scene, Size};

use crate::game::Game;
use crate::{Result, medians, print_row};

pub fn measure() -> Result {
    for scene in [Scene::Terrain, Scene::Blocks, Scene::Rooms] {
        for shape in [CharacterShape::Cylinder, CharacterShape::Box] {
            let description = scene.describe(Size::STANDARD);
            let mut games = [Game::new(&description), Game::new(&description)];
            let flat = &mut games[1].engine;
            flat.characters.iter().try_for_each(|&id| flat.world.set_character_shape(id, shape))?;
            let moves = medians(120, |game| games[game].tick() / description.characters.len() as f64);
            print_row(
                &format!("a move in {}: a capsule, then a {shape:?}", scene.name()).to_lowercase(),
                "µs",
                moves,
            );
        }
    }
    Ok(())
}

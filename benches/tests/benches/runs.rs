use std::num::NonZeroU32;

use surefoot_benches::{
    Description, Engine, Fault, Moved, RapierEngine, Run, Scene, Size, SurefootEngine, compare,
};

fn small(scene: Scene) -> Description {
    Description { ticks: 60, ..scene.describe(Size::uniform(0.05)) }
}

/// An engine in which characters pass through everything, or never move, and nothing is restored.
struct Broken<const MOVES: bool>(Vec<[f64; 3]>);

impl<const MOVES: bool> Engine for Broken<MOVES> {
    const NAME: &'static str = "broken";

    type Snapshot = ();

    fn build(description: &Description) -> Self {
        Self(description.characters.clone())
    }

    fn position(&self, character: usize) -> [f64; 3] {
        self.0[character]
    }

    fn move_character(&mut self, character: usize, displacement: [f64; 3]) -> Moved {
        if MOVES {
            self.0[character] = [0, 1, 2].map(|axis| self.0[character][axis] + displacement[axis]);
        }
        Moved::default()
    }

    fn step(&mut self) {}

    fn save(&mut self) {}

    fn restore(&mut self, (): ()) {}

    fn body_positions(&self) -> Vec<[f64; 3]> {
        Vec::new()
    }
}

fn fault<E: Engine>(description: &Description) -> Fault {
    Run::<E>::new(description).finish().unwrap_err()
}

fn ending<E: Engine>(scene: Scene) -> ([f64; 3], Vec<[f64; 3]>) {
    let description = small(scene);
    let mut run = Run::<E>::new(&description);
    run.play(description.ticks).unwrap();
    (run.engine().position(0), run.engine().body_positions())
}

#[test]
fn both_engines_play_every_scene_soundly() {
    for scene in Scene::ALL {
        if let Err(failure) = compare(&small(scene), NonZeroU32::MIN) {
            panic!("{scene:?}: {failure}");
        }
    }
}

#[test]
fn rewinding_does_not_change_the_match() {
    assert_eq!(ending::<SurefootEngine>(Scene::Rewind), ending::<SurefootEngine>(Scene::Match));
    assert_eq!(ending::<RapierEngine>(Scene::Rewind), ending::<RapierEngine>(Scene::Match));
}

#[test]
fn an_engine_that_skips_the_work_gets_no_time() {
    assert_eq!(fault::<Broken<false>>(&small(Scene::Blocks)), Fault::Stuck(0.0));
    assert!(matches!(fault::<Broken<true>>(&small(Scene::Terrain)), Fault::CharacterFell(..)));
    assert_eq!(fault::<Broken<true>>(&small(Scene::Rewind)), Fault::NotRestored(0));
}

#[test]
fn a_pile_that_falls_gets_no_time() {
    let mut pile = small(Scene::Pile);
    pile.blocks.last_mut().unwrap().position[0] += 5.0;
    assert!(matches!(fault::<RapierEngine>(&pile), Fault::Collapsed(..)));
}

use std::fs;

use surefoot::scene::Scene;

use crate::judge::{self, Rule, Tally};
use crate::trial::Event;
use crate::{generate, shrink};

fn verdict(scene: &Scene) -> Option<Rule> {
    judge::play(scene, &mut Tally::default()).unwrap().map(|fault| fault.rule)
}

#[test]
fn a_short_seeded_share_finds_nothing() {
    let mut tally = Tally::default();
    for seed in 0..12 {
        let fault = judge::play(&generate::trial(seed, None).scene().unwrap(), &mut tally).unwrap();
        assert!(fault.is_none(), "seed {seed}: {fault:?}");
    }
    assert!(tally.total() > 250_000, "{tally}");
}

#[test]
fn no_fault_that_was_found_comes_back() {
    let files: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes")).unwrap().collect();
    assert!(!files.is_empty());
    for path in files.into_iter().map(|file| file.unwrap().path()) {
        assert_eq!(verdict(&Scene::load(&path).unwrap()), None, "{}", path.display());
    }
}

/// A character beside an obstacle at x = 3, under a script that stands in for a faulty engine.
fn staged(obstacle: &str, keys: &str, events: &[&str]) -> Option<Rule> {
    let events: Vec<_> = events.iter().map(|event| format!("{{ character = 'hero', {event} }}")).collect();
    let text = format!(
        "ticks = 120
         body = [{{ position = [0, -0.5, 0], shape.box = [20, 0.5, 20] }}, {{ position = [3, 1, 0], layers = 2, {obstacle} }}]
         character = [{{ name = 'hero', position = [0, 0.92, 0], {keys} }}]
         event = [{}]",
        events.join(", ")
    );
    verdict(&Scene::parse(&text, "staged").unwrap())
}

const WALL: &str = "shape.box = [0.1, 9, 9]";
const WALK: &str = "tick = 0, walk = [3, 0, 0]";

#[test]
fn the_judge_sees_an_overlap_with_every_shape() {
    for obstacle in [
        WALL,
        "shape.sphere = 1",
        "shape.capsule = { radius = 0.3, half_height = 1 }",
        "shape.cylinder = { radius = 0.3, half_height = 1 }",
        "shape.hull = [[0, -1, -1], [0, -1, 1], [0, 2, 0], [1, 0, 0]]",
        "shape.mesh = { vertices = [[0, -1, -1], [0, -1, 1], [0, 2, 0]], triangles = [[0, 1, 2]] }",
        "shape.heightfield = { cell = 1, heights = [[0, 0], [0, 0]] }",
        "shape.voxels = { size = 0.5, solid = [[0, 0, 0]] }",
    ] {
        for shape in ["capsule", "cylinder", "box"] {
            let with_mask =
                |mask: u8| staged(obstacle, &format!("shape = '{shape}', mask = {mask}"), &[WALK]);
            assert_eq!([1, 3].map(with_mask), [Some(Rule::Overlap), None], "{shape}, {obstacle}");
        }
    }
}

#[test]
fn the_judge_sees_every_other_fault() {
    let kinematic = |events: &[&str]| staged(WALL, "", events);
    assert_eq!(kinematic(&["tick = 30, teleport = [6, 0.92, 0]"]), Some(Rule::PassingThrough));
    assert_eq!(kinematic(&[WALK, "tick = 10, move = [0, 0, 0]"]), Some(Rule::Stall));
    assert_eq!(kinematic(&["tick = 30, move = [0.001, 0, 0]"]), Some(Rule::Shaking));
    assert_eq!(
        kinematic(&["tick = 0, teleport = [0, 3, 0]", "tick = 0, every = 1, move = [0, 0, 0]"]),
        Some(Rule::Hanging)
    );
    assert_eq!(kinematic(&[WALK, "tick = 10, move = [0.5, 0, 0]"]), Some(Rule::Speed));
    for kind in ["type = 'motor'", "type = 'floating'"] {
        assert_eq!(staged(WALL, kind, &["tick = 30, velocity = [-9, 0, 0]"]), Some(Rule::Speed));
    }
}

#[test]
fn a_fault_is_shrunk_to_its_cause() {
    let mut trial = generate::trial(1, None);
    let target = trial.characters[0].name.clone();
    trial.events.push(Event { tick: 300, target, keys: "teleport = [0, 30, 0]".into() });
    let fault = judge::play(&trial.scene().unwrap(), &mut Tally::default()).unwrap().unwrap();

    let (small, fault) = shrink::shrink(trial, fault);
    assert_eq!(
        (fault.rule, verdict(&small.scene().unwrap())),
        (Rule::PassingThrough, Some(Rule::PassingThrough))
    );
    assert_eq!((small.characters.len(), small.bodies.len(), small.events.len()), (1, 1, 1));
    assert!(small.ticks <= 4, "{small}");
}

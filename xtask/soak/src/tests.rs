use std::fs;

use surefoot::scene::{LevelOptions, Runner, Scene};

use crate::judge::{self, Rule, Tally, Twins};
use crate::site::Site;
use crate::trial::{Action, Event};
use crate::{generate, shrink};

const SEEDS: u64 = 12;

fn verdict(scene: &Scene) -> Option<Rule> {
    judge::play(scene, Twins::With, &mut Tally::default()).unwrap().map(|fault| fault.rule)
}

#[test]
fn a_short_seeded_share_reaches_every_kind_and_mode_and_finds_nothing() {
    let mut tally = Tally::default();
    for seed in 0..SEEDS {
        let fault =
            judge::play(&generate::trial(seed, None).scene().unwrap(), Twins::With, &mut tally).unwrap();
        assert!(fault.is_none(), "seed {seed}: {fault:?}");
    }
    assert_eq!((tally.kinds.0.len(), tally.modes.0.len()), (8, 7), "{tally}");
    let Tally { in_company, ticks_of_bodies, ticks_after_restores, moves_on_trains, .. } = tally;
    assert!([in_company, ticks_of_bodies, ticks_after_restores, moves_on_trains].iter().all(|&it| it > 500));
}

#[test]
fn no_fault_that_was_found_comes_back() {
    let files: Vec<_> = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes")).unwrap().collect();
    assert!(!files.is_empty());
    for path in files.into_iter().map(|file| file.unwrap().path()) {
        assert_eq!(verdict(&Scene::load(&path).unwrap()), None, "{}", path.display());
    }
}

#[test]
fn a_level_in_other_units_is_played_as_its_scene_file_would_be() {
    let path = std::env::temp_dir().join(format!("soak-centimetres-{}.obj", std::process::id()));
    fs::write(&path, "v -900 0 -900\nv 0 0 900\nv 900 0 -900\nf 1 2 3\n").unwrap();
    let site = Site::load(&path, LevelOptions::default().with_scale(0.01)).unwrap();
    let trial = generate::trial(1, Some(&site));
    let file = path.with_extension("toml");
    fs::write(&file, trial.to_string()).unwrap();
    let [played, saved] =
        [trial.scene().unwrap(), Scene::load(&file).unwrap()].map(|it| Runner::new(&it).unwrap());
    [path, file].iter().for_each(|path| fs::remove_file(path).unwrap());
    assert_eq!(played.world().hash(), saved.world().hash());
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
    assert_eq!(kinematic(&["tick = 30, move = [0.001, 0, 0]"]), Some(Rule::Creeping));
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
fn the_judge_sees_walkers_and_characters_with_mass() {
    let walker = |events: &[&str]| staged(WALL, "type = 'walker'", events);
    assert_eq!([walker(&[WALK]), walker(&[WALK, "tick = 20, move = [0, 0, 0]"])], [None, Some(Rule::Stall)]);
    for kind in ["type = 'motor'", "type = 'floating'"] {
        assert_eq!(staged(WALL, kind, &[WALK]), None);
        assert_eq!(staged(WALL, kind, &["tick = 30, teleport = [6, 1, 0]"]), Some(Rule::PassingThrough));
        let jolts =
            ["tick = 30, every = 2, velocity = [1, 0, 0]", "tick = 31, every = 2, velocity = [-1, 0, 0]"];
        assert_eq!(staged(WALL, kind, &jolts), Some(Rule::Shaking));
    }
    let stuck = "type = 'motor', ground_acceleration = 0, air_acceleration = 0";
    assert_eq!(staged(WALL, stuck, &[WALK]), Some(Rule::Stall));
    assert_eq!(
        staged(WALL, "type = 'motor'", &["tick = 0, teleport = [0, 3, 0]", "tick = 0, gravity_scale = 0"]),
        Some(Rule::Hanging)
    );
}

#[test]
fn the_judge_sees_bodies_and_what_is_near_a_machine() {
    let verdict_on = |body: &str, event: &str| {
        let text = format!(
            "ticks = 120
             body = [{{ position = [0, -0.5, 0], shape.box = [20, 0.5, 20] }}, {{ name = 'it', {body} }}]
             character = [{{ name = 'hero', position = [0, 1.12, 0] }}]
             event = [{event}]"
        );
        verdict(&Scene::parse(&text, "staged").unwrap())
    };
    let ball = "type = 'dynamic', position = [3, 0.3, 0], shape.sphere = 0.3";
    let to_ball = |action: &str| verdict_on(ball, &format!("{{ tick = 30, body = 'it', {action} }}"));
    assert_eq!(to_ball("teleport = [3, -2, 0]"), Some(Rule::PassingThrough));
    assert_eq!(to_ball("velocity = [9, 0, 0]"), Some(Rule::Speed));
    assert_eq!(to_ball("every = 1, impulse = [30, 0, 0]"), Some(Rule::Speed));

    let ferry = "type = 'kinematic', velocity = [1, 0, 0], shape.box = [9, 0.2, 9]";
    assert_eq!(verdict_on(ferry, ""), None);
    assert_eq!(
        verdict_on(ferry, "{ tick = 30, character = 'hero', move = [0.001, 0, 0] }"),
        Some(Rule::Creeping)
    );
    let held = "{ tick = 30, character = 'hero', walk = [0, 0, 3], move = [0, 0, 0] }";
    assert_eq!(verdict_on(ferry, held), Some(Rule::Stall));
}

#[test]
fn a_fault_is_shrunk_to_its_cause() {
    let mut trial = generate::trial(1, None);
    trial.frame = surefoot::Pose::IDENTITY;
    let action = Action::Plain("teleport = [0, 30, 0]".into());
    let target = trial.characters[0].name.clone();
    trial.events.push(Event { tick: 300, every: None, target, action });
    let fault = judge::play(&trial.scene().unwrap(), Twins::With, &mut Tally::default()).unwrap().unwrap();

    let (small, fault) = shrink::shrink(trial, fault);
    assert_eq!(
        (fault.rule, verdict(&small.scene().unwrap())),
        (Rule::PassingThrough, Some(Rule::PassingThrough))
    );
    assert_eq!((small.characters.len(), small.bodies.len(), small.events.len()), (1, 1, 1));
    assert!(small.ticks <= 4, "{small}");
}

use std::fs;
use std::path::Path;

use insta::assert_snapshot;
use serde_json::Value;
use surefoot::{Command, Error, JournalOptions, View, World};
use surefoot_journal::{Journal, Simulation};

use crate::fixture::{Desk, STROLL};

/// Records each scene as `NAME.rec`.
fn recorded(scenes: &[(&str, &str)]) -> Desk {
    let desk = Desk::with(scenes);
    scenes.iter().for_each(|(name, _)| _ = desk.output(&format!("run {name} --record {name}.rec")));
    desk
}

#[test]
fn a_replays_trace_is_the_runs_but_for_what_was_refused() {
    let lines =
        |out: String| out.lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>();
    for name in ["characters.toml", "bodies.toml"] {
        let scene = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenes").join(name));
        let desk = Desk::with(&[(name, &scene.unwrap())]);
        let mut run = lines(desk.output(&format!("run {name} --trace - --record a.rec")));
        run.iter_mut().for_each(|line| _ = line.as_object_mut().unwrap().remove("refused"));
        assert!(lines(desk.output("replay a.rec --trace -")) == run, "{name}");
    }
}

#[test]
fn a_billionth_at_one_tick_is_traced_to_that_tick_character_and_field() {
    let nudge = "[[event]]\ntick = 37\ncharacter = 'hero'\nwalk = [3.000000001, 0, 0]\n";
    let back = "[[event]]\ntick = 38\ncharacter = 'hero'\nwalk = [3, 0, 0]\n";
    let desk = recorded(&[("a", STROLL), ("b", &[STROLL, nudge, back].concat())]);
    let outcome = desk.run("diff a.rec b.rec");
    assert_eq!(outcome.code, 1);
    assert!(
        outcome.out.starts_with("tick 37 differs\n  hero (character 0): position.x is "),
        "{}",
        outcome.out
    );

    let [a, b] = ["a", "b"].map(|name| desk.output(&format!("run {name} --trace -")));
    assert_eq!(a.lines().zip(b.lines()).position(|(a, b)| a != b), Some(37));
}

#[test]
fn a_reused_index_goes_by_the_name_of_its_present_owner() {
    let scene = r#"ticks = 9
        body = [
            { name = "old", type = "kinematic", shape.sphere = 1 },
            { name = "new", type = "kinematic", shape.sphere = 1, appears = 3 },
        ]
        event = [{ tick = 1, body = "old", destroy = true }, { tick = 5, body = "new", user_data = 1 }]"#;
    let desk = recorded(&[("a", scene), ("b", &scene.replace("user_data = 1", "user_data = 2"))]);
    assert_eq!(desk.run("diff a.rec b.rec").out, "tick 5 differs\n  new (body 0): user_data is 1 and 2\n");
}

#[test]
fn a_cut_recording_replays_its_whole_blocks_and_says_so() {
    let desk = recorded(&[("a", STROLL)]);
    let bytes = fs::read(desk.path("a.rec")).unwrap();
    fs::write(desk.path("cut.rec"), &bytes[..bytes.len() * 3 / 4]).unwrap();
    let outcome = desk.run("replay cut.rec --trace -");
    let ticks = outcome.out.lines().count();
    assert!(outcome.code == 0 && (1..60).contains(&ticks));
    assert!(desk.output("run a --trace -").starts_with(&outcome.out));
    assert_eq!(outcome.err, format!("warning: cut.rec was cut; its whole blocks hold {ticks} ticks\n"));
}

/// A world as another release would record it.
struct Revised<const REVISION: u32>(World);

impl<const REVISION: u32> Simulation for Revised<REVISION> {
    type State = View;
    type Command = Command;
    type Error = Error;

    const NAME: &'static str = World::NAME;
    const REVISION: u32 = REVISION;

    fn from_state(state: View) -> Self {
        Self(state.into())
    }

    fn state(&self) -> &View {
        &self.0
    }

    fn apply(&mut self, command: &Command) -> Result<(), Error> {
        self.0.apply(command)
    }

    fn tick(state: &View) -> u64 {
        state.tick()
    }
}

/// Records one tick without its commands, so that no replay can reach its hash.
fn record_wrongly<S: Simulation<State = View>>(path: &Path) {
    let mut world = World::default();
    let mut journal = Journal::<S>::create(path, &world, JournalOptions::default()).unwrap();
    world.step(0.1, 1).unwrap();
    journal.end_tick(&world);
    journal.finish(&world).unwrap();
}

#[test]
fn verdicts() {
    let desk = recorded(&[
        ("a", STROLL),
        ("short", &STROLL.replace("ticks = 60", "ticks = 50")),
        ("moon", &format!("gravity = [0, -1.6, 0]{STROLL}")),
    ]);
    record_wrongly::<World>(&desk.path("wrong.rec"));
    record_wrongly::<Revised<9999>>(&desk.path("later.rec"));
    let transcript = desk.transcript(&[
        "replay a.rec",
        "replay wrong.rec",
        "replay later.rec",
        "replay later.rec --unverified",
        "replay a",
        "diff a.rec a.rec",
        "diff a.rec short.rec",
        "diff a.rec a",
    ]);
    let revision = format!("this is revision {}", surefoot::SIMULATION_REVISION);
    assert_snapshot!(transcript.replace(&revision, "this is revision N"));
    assert!(desk.run("diff a.rec moon.rec").out.starts_with("tick 0 differs\n"));
}

//! Scripts, rewinding, saving and the timeline.

use std::fs;

use surefoot::scene::Scene;
use surefoot::{Recording, StateHash};
use surefoot_playground::Button::*;
use surefoot_playground::{Button, Dial, Kind, Options, Session, Source};

use crate::fixture::*;

/// 300 ticks that use every part of the host's state.
const ROMP: &[(&[Button], u32)] = &[
    (&[Forward, Throw], 40),
    (&[Left, Jump], 30),
    (&[Play(Kind::Motor), Right], 50),
    (&[Crouch, Back], 30),
    (&[Play(Kind::Floating), Jump, Throw], 70),
    (&[GoHome, Forward, Run], 20),
    (&[Play(Kind::Kinematic), Jump, Left], 60),
];

fn romp(session: &mut Session<'_>) -> Vec<StateHash> {
    let mut hashes = Vec::new();
    for &(buttons, ticks) in ROMP {
        session.watch(buttons, ticks, |session| hashes.push(session.view().hash()));
    }
    hashes
}

/// It also shows that the features which the window's crates add to the engine's dependencies change no bit.
#[test]
fn a_scene_plays_its_script_to_the_golden_hashes_and_stops_at_its_end() {
    for name in ["arena", "bodies", "characters", "joints", "quarry"] {
        let path = repository(&format!("scenes/{name}.toml"));
        let source = Source::open(Some(&path), Options::default()).unwrap();
        let (mut session, mut hashes) = (Session::new(&source).unwrap(), Vec::new());
        while !session.is_paused() {
            let before = session.view().tick();
            session.hold(&[], 1);
            assert!(session.view().tick() <= before + 1);
            hashes.resize(session.view().tick() as usize, session.view().hash().to_string());
        }
        let golden = fs::read_to_string(repository(&format!("xtask/audit/golden/{name}.txt"))).unwrap();
        let pins = golden.lines().skip(1).map(|line| line.split("  ").collect::<Vec<_>>());
        let pins: Vec<_> = pins.map(|pin| (pin[0].parse::<usize>().unwrap(), pin[1])).collect();
        // The audit plays on past a scene's end, with moves of its own.
        let pins: Vec<_> = pins.into_iter().filter(|&(tick, _)| tick < hashes.len()).collect();
        assert!(pins.len() >= 10, "{name}");
        assert_eq!(hashes.len() as u64, Scene::load(path).unwrap().ticks());
        pins.iter().for_each(|&(tick, hash)| assert_eq!(hashes[tick], hash, "{name} at tick {tick}"));
    }
}

#[test]
fn rewinding_passes_through_every_earlier_state_and_stops_at_the_start() {
    let source = arena();
    let mut session = Session::new(&source).unwrap();
    let start = session.view().hash();
    let forwards = romp(&mut session);
    let mut backwards = vec![session.view().hash()];
    session.watch(&[Rewind], 299, |session| backwards.insert(0, session.view().hash()));
    assert_eq!(backwards, forwards);
    session.hold(&[Rewind], 10);
    assert_eq!(session.view().hash(), start);
    assert_eq!(romp(&mut session), forwards);
}

#[test]
fn a_rewind_into_a_jump_brings_back_the_walkers_speed() {
    let source = yard("");
    let mut session = playing(&source, Kind::Kinematic);
    session.hold(&[Forward, Jump], 10);
    let mut flights = [Vec::new(), Vec::new()];
    for flight in &mut flights {
        session.watch(&[], 100, |session| flight.push(session.hero().feet));
        session.hold(&[Rewind], 100);
    }
    assert!(flights[0][5].y > flights[0][0].y);
    assert_eq!(flights[0], flights[1]);
}

#[test]
fn a_saved_recording_holds_the_play_without_what_was_rewound_and_replaces_no_file() {
    let (source, folder) = (arena(), tempfile::tempdir().unwrap());
    fs::write(folder.path().join("playground-1.rec"), "mine").unwrap();
    let mut session = Session::new(&source).unwrap();
    let mut hashes = romp(&mut session);
    let first = session.save_into(folder.path());
    session.hold(&[Rewind], 130);
    hashes.truncate(170);
    (Dial::of(Kind::Floating)[0].set)(&mut session.tuning, 9.0);
    session.watch(&[Right], 50, |session| hashes.push(session.view().hash()));
    let second = session.save_into(folder.path());

    assert_eq!(fs::read_to_string(folder.path().join("playground-1.rec")).unwrap(), "mine");
    assert_eq!((track(&first).len(), track(&second).len()), (300, 220));
    assert!(Recording::load(second).unwrap().ticks().map(|tick| tick.hash).eq(hashes));
}

#[test]
fn a_failed_save_is_news_and_the_game_goes_on() {
    let (source, folder) = (yard(""), tempfile::tempdir().unwrap());
    let mut session = playing(&source, Kind::Motor);
    session.folder = folder.path().join("missing");
    session.press(Save);
    session.finish_saving();
    assert_eq!(session.take_news().remove(0).unwrap_err().to_string(), "cannot create a recording");
    session.hold(&[], 1);
    assert_eq!(session.view().tick(), 31);
}

#[test]
fn a_recording_plays_rewinds_and_scrubs_to_the_recorded_states() {
    let (source, folder) = (arena(), tempfile::tempdir().unwrap());
    let mut session = Session::new(&source).unwrap();
    let hashes = [romp(&mut session), romp(&mut session), romp(&mut session)].concat();
    let source = Source::open(Some(&session.save_into(folder.path())), Options::default()).unwrap();

    let mut session = Session::new(&source).unwrap();
    assert_eq!((session.timeline(), session.readout().unwrap().name.as_str()), (Some((0, 899)), "player"));
    let check =
        |session: &Session<'_>| assert_eq!(session.view().hash(), hashes[session.timeline().unwrap().0]);
    session.watch(&[Forward, Throw], 100, check);
    assert_eq!(session.timeline(), Some((100, 899)));
    for place in [899, 0, 600, 599, 598, 540, 3, 650] {
        session.scrub(place);
        session.watch(&[], 2, check);
        assert_eq!(session.timeline(), Some((place, 899)));
    }
    session.watch(&[Rewind], 130, check);
    assert_eq!(session.timeline(), Some((520, 899)));
    session.watch(&[Pause], 400, check);
    assert!(session.is_paused() && session.timeline() == Some((899, 899)));
}

#[test]
fn a_recording_without_ticks_opens() {
    let (source, folder) = (arena(), tempfile::tempdir().unwrap());
    let path = Session::new(&source).unwrap().save_into(folder.path());
    let source = Source::open(Some(&path), Options::default()).unwrap();
    let mut session = Session::new(&source).unwrap();
    session.hold(&[], 3);
    session.hold(&[Rewind], 3);
    assert_eq!((session.timeline(), session.readout().unwrap().name.as_str()), (Some((0, 0)), "player"));
}

#[test]
fn a_script_that_fails_pauses_the_game_at_the_tick_before() {
    let source = yard("[[event]]\ntick = 3\nbody = 'floor'\nvoxel = { cell = [0, 0, 0] }\n");
    let mut session = Session::new(&source).unwrap();
    session.hold(&[Forward], 3);
    let before = session.view().hash();
    session.advance(5.0 * DT);
    assert!(session.take_news().remove(0).unwrap_err().to_string().contains("at tick 3"));
    assert!(session.is_paused() && session.view().hash() == before);
}

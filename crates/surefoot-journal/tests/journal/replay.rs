use surefoot_journal::{Divergence, Recording, ReplayError, first_difference};

use crate::fixture::{Command, Game, board, full_recording, open};

/// A run in which the state changed behind the journal's back on the way to tick 14.
fn desynced(ticks: u64) -> Recording<Game> {
    let mut game = Game::recorded();
    game.play(13).board.position += 1;
    open(game.play(ticks - 13).finish())
}

fn straight(ticks: u64) -> Recording<Game> {
    open(Game::recorded().play(ticks).finish())
}

fn difference(a: &Recording<Game>, b: &Recording<Game>) -> String {
    first_difference(a, b).unwrap().as_ref().map_or("none".into(), Divergence::to_string)
}

#[test]
fn a_replay_shows_each_command_and_ends_in_the_last_state() {
    let recording = open(full_recording());
    assert_eq!((recording.tick_count(), &*recording.notes()["player"]), (14, "Ada"));
    let (mut replay, mut commands) = (recording.replay().unwrap(), 0);
    while replay.step_with(|_, _| commands += 1).unwrap().is_some() {}
    assert_eq!((commands, replay.into_simulation().board.speed), (31, 7));
}

#[test]
fn a_replay_stops_at_the_first_tick_that_differs_and_can_seek_past_it() {
    let recording = desynced(30);
    let mut replay = recording.replay().unwrap();
    (1..14).for_each(|tick| assert_eq!(replay.step().unwrap().unwrap().tick, tick));
    for _ in 0..2 {
        assert!(matches!(replay.step(), Err(ReplayError::Mismatch { tick: 14, .. })));
    }
    replay.seek(20).unwrap();
    assert_eq!(replay.step().unwrap().unwrap().tick, 21);
}

#[test]
fn a_command_that_is_refused_in_the_replay_is_reported() {
    let mut game = Game::recorded();
    game.play(2).journal().record(Command::Push(1000));
    let error = open(game.finish()).verify().unwrap_err();
    assert_eq!(error.to_string(), "a command after tick 2 is refused: the push is too hard");
}

#[test]
fn seeking_reaches_any_tick_from_any_other() {
    let recording = straight(35);
    let mut replay = recording.replay().unwrap();
    for tick in (0..=35).flat_map(|from| (0..=35).flat_map(move |to| [from, to])) {
        replay.seek(tick).unwrap();
        assert_eq!(replay.simulation().board, Game::recorded().play(tick).board);
    }
    assert!(matches!(replay.seek(36), Err(ReplayError::NoSuchTick { tick: 36, .. })));
    assert_eq!(replay.simulation().board.tick, 35);
}

#[test]
fn another_revision_shows_its_keyframes_but_cannot_be_verified() {
    let recording = Recording::<Game<2>>::from_bytes(full_recording()).unwrap();
    assert_eq!(Vec::from_iter(recording.keyframes().map(|frame| frame.checkpoint().tick)), [0, 10, 7]);
    assert_eq!(recording.keyframes().last().unwrap().state().unwrap(), board());
    assert_eq!(
        recording.verify().unwrap_err().to_string(),
        "the hashes cannot be verified: revision 1 of the simulation made this recording, and this is revision 2"
    );
}

#[test]
fn an_unverified_replay_drifts_until_a_keyframe_and_passes_over_refusals() {
    let mut game = Game::recorded();
    game.play(13).journal().record(Command::Push(1000));
    game.board.position += 1000;
    let recording = Recording::<Game<2>>::from_bytes(game.play(17).finish()).unwrap();
    let mut replay = recording.replay_unverified().unwrap();
    assert!(!replay.is_verified());
    let position = |tick: u64| (tick * (tick + 1) / 2) as i64 + if tick < 20 { 0 } else { 1000 };
    for tick in 1..=30 {
        assert_eq!(replay.step().unwrap().unwrap().tick, tick);
        assert_eq!(replay.simulation().board.position, position(tick));
    }
    for tick in [19, 25, 20, 3] {
        replay.seek(tick).unwrap();
        assert_eq!(replay.simulation().board.position, position(tick));
    }
    assert_eq!(recording.commands().map(|commands| commands.unwrap().len()).sum::<usize>(), 61);
}

#[test]
fn other_input_is_traced_to_its_tick_and_field() {
    let other = open(Game::recorded().play(13).run(Command::Push(1)).play(12).finish());
    assert_eq!(difference(&straight(30), &other), "tick 14 differs: position is 105 and 106");
    let at_the_end = open(Game::recorded().play(5).run(Command::Push(1)).finish());
    assert_eq!(difference(&straight(5), &at_the_end), "tick 5 differs: speed is 5 and 6");
}

#[test]
fn a_desync_that_does_not_replay_is_shown_at_the_next_keyframe() {
    assert_eq!(
        difference(&straight(30), &desynced(30)),
        "tick 14 differs; it cannot be replayed here, but at the keyframe of tick 20: position is 210 and 211"
    );
    assert_eq!(
        difference(&straight(30), &desynced(19)),
        "tick 14 differs; it cannot be replayed here, and no keyframe follows it in both"
    );
}

#[test]
fn recordings_with_equal_hashes_can_differ_in_length_or_commands() {
    let sparse = open(Game::recorded_with(Default::default()).play(30).finish());
    assert_eq!(difference(&straight(30), &sparse), "none");
    assert_eq!(
        difference(&straight(12), &straight(30)),
        "the recordings agree as far as both go, but have 12 and 30 ticks"
    );
    let idle = open(Game::recorded().play(4).run(Command::Push(0)).play(26).finish());
    assert_eq!(difference(&straight(30), &idle), "every hash agrees, but the commands differ at tick 5");
}

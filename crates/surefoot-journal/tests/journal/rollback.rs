use std::io::{self, Write};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use surefoot_journal::{FileError, Journal, JournalOptions, MemorySink, Recording, Simulation};

use crate::fixture::{Board, Command, Game, board, map, open};

fn restores(recording: &Recording<Game>) -> Vec<u64> {
    recording.keyframes().filter(|frame| frame.is_restore()).map(|frame| frame.checkpoint().tick).collect()
}

#[test]
fn ticks_are_written_only_as_they_are_confirmed() {
    let mut game = Game::recorded();
    assert_eq!(open(game.play(9).written()).tick_count(), 0);
    game.journal().confirm(4).unwrap();
    game.journal().confirm(2).unwrap();
    assert_eq!((open(game.written()).tick_count(), game.journal().confirmed_tick()), (4, 4));
    assert!(open(game.written()).is_cut());
    assert!(!open(game.finish()).is_cut());
}

#[test]
fn a_host_that_never_rolls_back_need_not_confirm() {
    let mut game = Game::recorded_with(JournalOptions::default().with_auto_confirm(true));
    assert_eq!(open(game.play(9).written()).tick_count(), 9);
}

#[test]
fn a_restore_to_the_middle_of_a_long_past_tick_keeps_the_commands_before_it() {
    let options = JournalOptions::default().with_keyframe_interval(0);
    let mut game = Game::recorded_with(options);
    let saved = game.play(75).run(Command::Push(7)).board.clone();
    game.run(Command::Load(map("wrong"))).play(200).journal().confirm(75).unwrap();
    let straight = Game::recorded_with(options).play(75).run(Command::Push(7)).play(3).finish();
    assert_eq!(game.restore(&saved).play(3).finish(), straight);
}

#[test]
fn a_restore_to_a_confirmed_tick_is_a_keyframe() {
    let mut game = Game::recorded();
    let saved = game.play(3).board.clone();
    game.play(4).journal().confirm(4).unwrap();
    let recording = open(game.restore(&saved).play(2).finish());
    assert_eq!(restores(&recording), [0, 3]);
    assert_eq!(Vec::from_iter(recording.ticks().map(|reached| reached.tick)), [1, 2, 3, 4, 5, 6, 7, 4, 5]);
    recording.verify().unwrap();
}

#[test]
fn a_stranger_with_a_tick_of_the_tail_is_a_keyframe() {
    let recording = open(Game::recorded().play(9).restore(&board()).play(1).finish());
    assert_eq!(restores(&recording), [0, 7]);
    recording.verify().unwrap();
}

#[test]
fn an_unconfirmed_keyframe_is_rolled_back_too() {
    let mut game = Game::recorded();
    let saved = game.play(3).board.clone();
    game.restore(&board()).play(2).restore(&saved);
    assert_eq!(game.play(2).finish(), Game::recorded().play(5).finish());
}

#[test]
fn geometry_is_stored_once() {
    let load = Command::Load(map("hills"));
    let bytes = Game::recorded().run(load.clone()).play(30).run(load).finish();
    assert_eq!(bytes.windows(5).filter(|text| text == b"hills").count(), 1);
}

#[test]
fn a_full_disk_stops_the_recording_but_not_the_game() {
    /// Not `Sync`, as a sink need not be.
    struct Disk(MemorySink, std::cell::Cell<usize>);

    impl Write for Disk {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let fits = bytes.len().min(self.1.get());
            self.1.set(self.1.get() - fits);
            if fits == 0 { Err(io::ErrorKind::StorageFull.into()) } else { self.0.write(&bytes[..fits]) }
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    fn shared<T: Send + Sync>(value: T) -> T {
        value
    }

    let (mut game, sink) = (Game::from_state(Board::default()), MemorySink::default());
    let options = JournalOptions::default().with_auto_confirm(true);
    game.journal = Some(shared(Journal::new(Disk(sink.clone(), 500.into()), &game.board, options)));
    assert_eq!(game.play(50).board.tick, 50);

    let is_full = |result| matches!(result, Err(FileError::Io { error, .. }) if error.kind() == io::ErrorKind::StorageFull);
    assert!(is_full(game.journal().confirm(50)));
    assert!(is_full(game.journal.unwrap().finish(&game.board)));
    let recording = open(sink.bytes());
    assert!(recording.is_cut() && recording.tick_count() > 0);
    recording.verify().unwrap();
}

#[test]
fn a_file_is_readable_while_it_is_written() {
    let (mut game, folder) = (Game::from_state(board()), tempfile::tempdir().unwrap());
    let path = folder.path().join("run");
    assert!(Journal::<Game>::create(path.join("run"), &game.board, JournalOptions::default()).is_err());
    game.journal = Some(Journal::create(&path, &game.board, JournalOptions::default()).unwrap());
    game.play(5).journal().confirm(10).unwrap();
    assert_eq!(Recording::<Game>::load(&path).unwrap().tick_count(), 3);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_rollbacks_leave_the_bytes_of_a_straight_run(actions in prop::collection::vec((0..16, 0..400_usize), 0..400)) {
        let mut game = Game::recorded();
        let (mut commands, mut saves) = (Vec::new(), vec![(Board::default(), 0)]);
        for (action, number) in actions {
            match action {
                0 => {
                    saves.truncate(number % saves.len() + 1);
                    let (board, count) = saves.last().unwrap();
                    game.restore(board);
                    commands.truncate(*count);
                }
                1 => {
                    saves.drain(..number % saves.len());
                    game.journal().confirm(saves[0].0.tick).unwrap();
                }
                2..5 => saves.push((game.board.clone(), commands.len())),
                _ => {
                    let command = match action {
                        5 => Command::Load(map(&number.to_string())),
                        6..11 => Command::Push(number as i64 / 2 + 1),
                        _ => Command::Step,
                    };
                    commands.extend(game.apply(&command).is_ok().then_some(command));
                }
            }
        }
        let mut straight = Game::recorded();
        commands.into_iter().for_each(|command| _ = straight.run(command));
        prop_assert_eq!(game.finish(), straight.finish());
        prop_assert!(open(game.written()).verify().is_ok());
    }
}

use ggrs::SessionBuilder;

use crate::game::{Game, Input};
use crate::{Duel, Result, Role};

/// Runs the test of this name again in each of two processes, in which it plays a peer and does not check.
fn duel(test: &str, frames: u64, fault: Option<u64>, check: impl FnOnce(Duel) -> Result<()>) -> Result<()> {
    match Role::of_this_process()? {
        Some(role) => role.play(),
        None => check(Duel::run(frames, fault, &["--exact", &format!("tests::{test}"), "--nocapture"])?),
    }
}

fn straight_run(frames: i32) -> Result<Game> {
    let mut game = Game::new(frames as u64)?;
    (0..frames).try_for_each(|frame| game.advance([0, 1].map(|player| Input::of_bot(player, frame))))?;
    Ok(game)
}

#[test]
fn the_sync_test_of_ggrs_passes_and_ends_where_a_straight_run_does() -> Result<()> {
    let mut session = SessionBuilder::<Game>::new().with_check_distance(7).start_synctest_session()?;
    let mut game = Game::new(600)?;
    for frame in 0..600 {
        session.add_local_input(0, Input::of_bot(0, frame))?;
        session.add_local_input(1, Input::of_bot(1, frame))?;
        game.handle(session.advance_frame()?)?;
    }
    assert!(game.rollbacks > 590);
    assert_eq!(game.save().checksum(), straight_run(600)?.save().checksum());
    Ok(())
}

#[test]
fn two_processes_agree_on_3600_confirmed_frames() -> Result<()> {
    duel("two_processes_agree_on_3600_confirmed_frames", 3600, None, |duel| {
        assert_eq!(duel.first_difference()?, None);
        for (recording, outcome) in duel.recordings.iter().zip(&duel.outcomes) {
            assert!(recording.ticks().map(|it| it.tick).eq(1..=3600), "a rollback left a trace");
            assert_eq!(outcome.desync, None);
        }
        assert!(duel.outcomes.iter().map(|outcome| outcome.rollbacks).sum::<u64>() > 50);
        let last = duel.recordings[0].ticks().last().map(|it| it.hash);
        assert_eq!(last, Some(straight_run(3600)?.arena.world().hash()));
        Ok(duel.recordings[0].verify()?)
    })
}

#[test]
fn a_fault_in_one_process_is_reported_with_its_tick_and_field() -> Result<()> {
    duel("a_fault_in_one_process_is_reported_with_its_tick_and_field", 400, Some(199), |duel| {
        let report = duel.first_difference()?.ok_or("no difference was found")?.to_string();
        assert!(report.starts_with("tick 200 differs: character "), "{report}");
        assert!(report.contains(": position.x is "), "{report}");
        assert!(duel.outcomes.iter().any(|outcome| outcome.desync.is_some_and(|frame| frame >= 200)));
        Ok(())
    })
}

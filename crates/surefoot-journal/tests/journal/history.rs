use std::cell::Cell;

use surefoot_core::State;
use surefoot_journal::{History, Simulation};

use crate::fixture::{Board, Game};

fn history_of(capacity: usize, ticks: impl IntoIterator<Item = u64>) -> History<Game> {
    let mut history = History::new(capacity);
    ticks.into_iter().for_each(|tick| history.save(&Board { tick, ..Board::default() }));
    history
}

#[test]
fn a_full_history_drops_its_oldest_tick() {
    let history = history_of(4, 0..10);
    assert_eq!((history.oldest(), history.newest(), history.len()), (Some(6), Some(9), 4));
    assert!((6..10).all(|tick| history.get(tick).unwrap().tick == tick));
}

#[test]
fn saving_an_earlier_tick_drops_the_abandoned_future() {
    let mut history = history_of(4, 0..10);
    history.save(&Board { tick: 7, speed: 5, ..Board::default() });
    assert_eq!((history.oldest(), history.newest()), (Some(6), Some(7)));
    assert_eq!(history.get(7).unwrap().speed, 5);
    assert!(history.get(8).is_err());
}

#[test]
fn a_tick_that_is_not_held_is_explained() {
    let message = |history: History<Game>, tick| history.get(tick).unwrap_err().to_string();
    assert_eq!(message(history_of(2, 0..5), 1), "tick 1 is too old: the history reaches from tick 3 to 4");
    assert_eq!(
        message(history_of(2, [2, 4]), 3),
        "tick 3 was not saved: the history reaches from tick 2 to 4"
    );
    assert_eq!(message(history_of(0, 0..5), 4), "tick 4 is not held: the history is empty");
}

#[test]
fn a_warm_history_overwrites_its_states_even_after_a_rollback() {
    thread_local!(static CLONES: Cell<u32> = const { Cell::new(0) });

    #[derive(State)]
    struct Counted(u64);

    impl Clone for Counted {
        fn clone(&self) -> Self {
            CLONES.set(CLONES.get() + 1);
            Self(self.0)
        }
        fn clone_from(&mut self, source: &Self) {
            self.0 = source.0;
        }
    }

    impl Simulation for Counted {
        type State = Self;
        type Command = u64;
        type Error = String;
        const NAME: &str = "counted";
        const REVISION: u32 = 1;

        fn from_state(state: Self) -> Self {
            state
        }
        fn state(&self) -> &Self {
            self
        }
        fn apply(&mut self, ticks: &u64) -> Result<(), String> {
            self.0 += ticks;
            Ok(())
        }
        fn tick(state: &Self) -> u64 {
            state.0
        }
    }

    let mut history = History::<Counted>::new(8);
    (0..50).chain(44..60).chain(0..20).for_each(|tick| history.save(&Counted(tick)));
    assert_eq!((CLONES.get(), history.oldest()), (8, Some(12)));
}

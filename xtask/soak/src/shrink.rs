//! Cuts a failing trial down to little more than its fault.

use surefoot::scene::Runner;

use crate::judge::{self, Fault, Tally};
use crate::trial::Trial;

/// How many ticks before its fault a character may start instead.
const HEAD_STARTS: [u64; 7] = [2, 4, 8, 16, 32, 64, 128];

pub fn shrink(trial: Trial<'_>, fault: Fault) -> (Trial<'_>, Fault) {
    let mut case = Case { trial: Trial { ticks: fault.tick + 1, ..trial }, fault };
    for _ in 0..2 {
        case.thin(|trial| &mut trial.characters);
        case.start_late();
        case.thin(|trial| &mut trial.bodies);
        case.thin(|trial| &mut trial.events);
    }
    (case.trial, case.fault)
}

struct Case<'a> {
    trial: Trial<'a>,
    fault: Fault,
}

impl<'a> Case<'a> {
    /// Takes a smaller trial that breaks the same rule.
    fn adopt(&mut self, trial: Trial<'a>) -> bool {
        let verdict = trial.scene().and_then(|scene| judge::play(&scene, &mut Tally::default()));
        let Some(fault) = verdict.ok().flatten().filter(|fault| fault.rule == self.fault.rule) else {
            return false;
        };
        *self = Self { trial: Trial { ticks: fault.tick + 1, ..trial }, fault };
        true
    }

    /// Takes away runs of a list's items, ever shorter.
    fn thin<T>(&mut self, list: impl for<'t> Fn(&'t mut Trial<'a>) -> &'t mut Vec<T>) {
        let mut run = list(&mut self.trial).len();
        while run > 0 {
            let mut start = 0;
            while start < list(&mut self.trial).len() {
                let mut smaller = self.trial.clone();
                let items = list(&mut smaller);
                items.drain(start..items.len().min(start + run));
                if !self.adopt(smaller) {
                    start += run;
                }
            }
            run /= 2;
        }
    }

    fn start_late(&mut self) {
        for start in HEAD_STARTS.map(|ticks| self.trial.ticks.saturating_sub(ticks)) {
            if start == 0 || self.starting_at(start).is_some_and(|trial| self.adopt(trial)) {
                break;
            }
        }
    }

    /// The trial with its characters put where they are at a later tick, and its script moved up.
    fn starting_at(&self, start: u64) -> Option<Trial<'a>> {
        let mut runner = Runner::new(&self.trial.scene().ok()?).ok()?;
        (0..start).try_for_each(|_| runner.tick()).ok()?;
        let mut trial = Trial { ticks: self.trial.ticks - start, ..self.trial.clone() };
        for character in &mut trial.characters {
            let actor = runner.character(&character.name)?;
            character.position = actor.position;
            if let Some(id) = runner.world().character_of(actor.body) {
                character.stance = runner.world().character(id).ok()?.stance();
            }
        }
        let is_spent =
            |keys: &str| ["launch", "stance", "jump"].iter().any(|action| keys.starts_with(action));
        trial.events.retain(|event| event.tick >= start || !is_spent(&event.keys));
        trial.events.iter_mut().for_each(|event| event.tick = event.tick.saturating_sub(start));
        Some(trial)
    }
}

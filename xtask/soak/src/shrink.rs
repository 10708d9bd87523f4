//! Cuts a failing trial down to little more than its fault.

use surefoot::scene::Runner;
use surefoot::{BodyType, Pose};

use crate::judge::{self, Fault, Tally, Twins};
use crate::trial::{Action, Trial};

/// How many ticks before its fault the trial may start instead.
const HEAD_STARTS: [u64; 8] = [2, 4, 8, 16, 40, 80, 160, 320];

pub fn shrink(trial: Trial<'_>, fault: Fault) -> (Trial<'_>, Fault) {
    let mut case = Case { trial: Trial { ticks: fault.tick + 1, ..trial }, fault };
    for _ in 0..2 {
        case.adopt(Trial { frame: Pose::IDENTITY, ..case.trial.clone() });
        case.start_late();
        case.thin(|trial| &mut trial.characters);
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
        let twins = if self.fault.rule.needs_twins() { Twins::With } else { Twins::Without };
        let verdict = trial.scene().and_then(|scene| judge::play(&scene, twins, &mut Tally::default()));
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

    /// The trial with its characters and free bodies put where they are at a later tick, and its script moved up.
    fn starting_at(&self, start: u64) -> Option<Trial<'a>> {
        let mut runner = Runner::new(&self.trial.scene().ok()?).ok()?;
        (0..start).try_for_each(|_| runner.tick()).ok()?;
        let mut trial = Trial { ticks: self.trial.ticks - start, ..self.trial.clone() };
        let (frame, turn_back) = (trial.frame, trial.frame.rotation.inverse());
        for body in &mut trial.bodies {
            let now = runner.world().body(runner.body(&body.name)?).ok()?;
            // A joint is described where its bodies start.
            if now.body_type() != BodyType::Static && now.joints().next().is_none() {
                body.pose = Pose::new(frame.to_local(now.position()), turn_back * now.rotation());
                (body.velocity, body.spin) = (turn_back * now.velocity(), turn_back * now.angular_velocity());
            }
        }
        for character in &mut trial.characters {
            let actor = runner.character(&character.name)?;
            character.position = frame.to_local(actor.position);
            if let Some(id) = runner.world().character_of(actor.body) {
                character.stance = runner.world().character(id).ok()?.stance();
            }
        }
        let is_spent = |action: &Action| {
            let actions = ["launch", "stance", "jump"];
            matches!(action, Action::Plain(keys) if actions.iter().any(|action| keys.starts_with(action)))
        };
        trial.events.retain(|event| event.tick >= start || !is_spent(&event.action));
        for event in &mut trial.events {
            let due = event.every.map_or(0, |every| start.saturating_sub(event.tick).next_multiple_of(every));
            event.tick = (event.tick + due).saturating_sub(start);
        }
        Some(trial)
    }
}

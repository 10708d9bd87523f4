//! Logs what the engine refuses. A refused value is tried again in every tick, but logged only in the first.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::mem;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use surefoot::Result;

#[derive(Resource, Default)]
pub(crate) struct RefusalLog {
    last_tick: BTreeSet<String>,
    this_tick: BTreeSet<String>,
}

#[derive(SystemParam)]
pub(crate) struct Refusals<'w, 's> {
    log: ResMut<'w, RefusalLog>,
    names: Query<'w, 's, &'static Name>,
}

impl Refusals<'_, '_> {
    pub fn begin_tick(&mut self) {
        self.log.last_tick = mem::take(&mut self.log.this_tick);
    }

    /// The value, unless it was refused for an entity.
    pub fn check<T>(&mut self, entity: Entity, result: Result<T>) -> Option<T> {
        let report = |error| match self.names.get(entity).map(|name| format!(" {:?}", name.as_str())) {
            Ok(name) => self.report(format_args!("entity {entity}{name}"), error),
            Err(_) => self.report(format_args!("entity {entity}"), error),
        };
        result.map_err(report).ok()
    }

    pub fn report(&mut self, subject: impl Display, error: surefoot::Error) {
        let line = format!("{subject}: {error}");
        if !self.log.last_tick.contains(&line) && !self.log.this_tick.contains(&line) {
            log::error!(target: "bevy_surefoot", "{line}");
        }
        self.log.this_tick.insert(line);
    }
}

//! The objects read so far, and their names.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::sources::Sources;
use super::{Result, Table, Tick, Value, either, nearest};
use crate::level::excerpt;
use crate::script::{Object, ObjectIndex, Plan};

#[derive(Default)]
pub(crate) struct Registry {
    pub objects: Vec<Object>,
    pub by_name: BTreeMap<Arc<str>, ObjectIndex>,
    pub sources: Sources,
}

/// The keys that every object has.
#[derive(Clone)]
pub(crate) struct Identity {
    pub name: Option<Arc<str>>,
    pub appears: u64,
}

impl Identity {
    /// An object appears no sooner than those that it needs, and by default with the last of them.
    pub fn read(table: &mut Table<'_>, earliest: u64) -> Result<Self> {
        let name = table.get::<&str>("name")?.map(Arc::from);
        let Some(value) = table.value("appears") else { return Ok(Self { name, appears: earliest }) };
        match value.read()? {
            Tick(appears) if appears >= earliest => Ok(Self { name, appears }),
            _ => Err(value.expected(format_args!("a tick from {earliest} on, when its body appears"))),
        }
    }
}

impl Registry {
    pub fn add(&mut self, table: &mut Table<'_>, identity: Identity, plan: Plan) -> Result<ObjectIndex> {
        let (Identity { name, appears }, index) = (identity, self.objects.len());
        if let Some(name) = &name
            && let Some(earlier) = self.by_name.insert(name.clone(), index)
        {
            let noun = self.objects[earlier].plan.noun();
            let cause = format!("the name {:?} is taken by a {noun}", excerpt(name));
            return Err(table.value("name").map_or_else(|| table.fault(&cause), |name| name.fault(&cause)));
        }
        self.objects.push(Object { name, appears, origin: table.origin(), plan });
        Ok(index)
    }

    /// The object that a value names, which must be of one of these kinds.
    pub fn find(&self, value: Value<'_>, nouns: &[&str]) -> Result<ObjectIndex> {
        let name: &str = value.read()?;
        let noun_of = |index: ObjectIndex| self.objects[index].plan.noun();
        let (shown, wanted) = (|| excerpt(name), || either(nouns));
        match self.by_name.get(name) {
            Some(&index) if nouns.contains(&noun_of(index)) => Ok(index),
            Some(&index) => {
                Err(value.fault(format_args!("{:?} is a {}, not a {}", shown(), noun_of(index), wanted())))
            }
            None => {
                let fitting = self.by_name.iter().filter(|&(_, &index)| nouns.contains(&noun_of(index)));
                let hint = nearest(name, fitting.map(|(name, _)| &**name));
                let hint =
                    hint.map(|name| format!("; the nearest is {:?}", excerpt(name))).unwrap_or_default();
                Err(value.fault(format_args!("no {} is named {:?}{hint}", wanted(), shown())))
            }
        }
    }
}

//! `[[event]]`: when, and to whom.

use std::collections::BTreeSet;

use super::action::{ACTIONS, Context};
use super::kinds::Kinds;
use super::{OpenLevel, Registry, Result, Table, Tick, Value};
use crate::level::excerpt;
use crate::script::{Event, ObjectIndex};

const TARGETS: [&str; 5] = ["character", "body", "collider", "joint", "constraint"];

pub(super) fn read_all(values: &[Value<'_>], registry: &Registry, open: OpenLevel<'_>) -> Result<Vec<Event>> {
    let retyping = values.iter().filter(|value| value.peek("type").is_some());
    let retyped = retyping.filter_map(|value| registry.find(value.peek("body")?, &["body"]).ok()).collect();
    values.iter().map(|value| value.table(|table| read(table, registry, &retyped, open))).collect()
}

/// A body in `retyped` changes its type at some tick, so it takes the actions of every type.
fn read(
    table: &mut Table<'_>,
    registry: &Registry,
    retyped: &BTreeSet<ObjectIndex>,
    open: OpenLevel<'_>,
) -> Result<Event> {
    let (when, every, until) = (table.value("tick"), table.value("every"), table.value("until"));
    let named = table.at_most_one(&TARGETS)?;
    let given: Vec<_> =
        ACTIONS.iter().filter_map(|action| Some((action, table.value(action.key)?))).collect();
    table.refuse_unknown_keys()?;

    let when = when.ok_or_else(|| table.missing(&["tick"]))?;
    let Tick(tick) = when.read()?;
    let target = named.map(|value| registry.find(value, &[value.key])).transpose()?;
    let object = target.map(|index| &registry.objects[index]);
    let name = || excerpt(object.and_then(|object| object.name.as_deref()).unwrap_or_default());
    if let Some(appears) = object.map(|object| object.appears).filter(|&appears| appears > tick) {
        return Err(when.fault(format_args!("{:?} appears only at tick {appears}", name())));
    }
    if given.is_empty() {
        return Err(table.fault("this event has no action, such as `walk`, `impulse` or `destroy`"));
    }

    let declared = object.map_or(Kinds::WORLD, |object| Kinds::of(&object.plan));
    let kinds = if target.is_some_and(|index| retyped.contains(&index)) { Kinds::BODY } else { declared };
    let actions = given.into_iter().map(|(action, value)| match target {
        _ if action.on.meets(kinds) => {
            Ok((value.place(), (action.read)(value, &Context { kinds, registry, open })?))
        }
        None => Err(table.missing(&TARGETS)),
        Some(_) => Err(value.fault(format_args!(
            "`{}` is for {}, but {:?} is {declared}",
            action.key,
            action.on,
            name()
        ))),
    });
    let actions = actions.collect::<Result<_>>()?;
    let (every, until) = repetition(tick, every, until)?;
    Ok(Event { place: table.place(), tick, every, until, target, actions })
}

fn repetition(tick: u64, every: Option<Value<'_>>, until: Option<Value<'_>>) -> Result<(Option<u64>, u64)> {
    let at_least = |value: Value<'_>, least| match value.read()? {
        Tick(number) if number >= least => Ok(number),
        _ => Err(value.expected(format_args!("{least} or more"))),
    };
    if let (None, Some(until)) = (every, until) {
        return Err(until.fault("`until` ends a repetition, so it needs `every`"));
    }
    let every = every.map(|value| at_least(value, 1)).transpose()?;
    Ok((every, until.map_or(Ok(u64::MAX), |value| at_least(value, tick))?))
}

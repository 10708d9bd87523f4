//! A scene's definitions and actions, applied to a world at once. Ids stand where a scene has names.

use std::sync::Arc;

use surefoot_collision::Shape;
use surefoot_core::internal::check;
use surefoot_core::{BodyId, ColliderId, ConstraintId, JointId, limits};
use surefoot_dynamics::ConstraintDef;
use surefoot_kinematic::Controller;
use surefoot_world::{View, World};

use super::host::Binding;
use super::{change, create};
use crate::read::action::{ACTIONS, Context};
use crate::read::kinds::Kinds;
use crate::read::registry::Registry;
use crate::read::sources::Sources;
use crate::read::{OpenLevel, Result, Table, Value, body, character, link, shape};
use crate::script::{Action, Patch, Plan};

const NO_FILES: OpenLevel<'_> = &|_, _, _| Err("only a scene can name a level file".to_owned());
/// A script holds these for a character, or names objects in them. A game has calls of their own for them.
const SCRIPT_ONLY: [&str; 9] =
    ["gravity", "options", "walk", "jump", "crouch", "facing", "move", "ignore", "destroy"];

/// How a language reads the id of a body.
pub type ReadBody = fn(Value<'_>) -> Result<BodyId>;

/// What an action can be about. A character goes by its body.
#[derive(Clone, Copy)]
pub enum Target {
    Body(BodyId),
    Collider(ColliderId),
    Joint(JointId),
    Constraint(ConstraintId),
}

pub fn read_shape(value: Value<'_>) -> Result<Shape> {
    shape::read(value, NO_FILES)
}

pub fn create_body(world: &mut World, value: Value<'_>, read_body: ReadBody) -> Result<BodyId> {
    let sources = &mut Sources::default();
    let ((def, ignored), name) = named(value, |table| {
        let ignored: Vec<Value<'_>> = table.get("ignore")?.unwrap_or_default();
        let body::Outline { mut def, surface, colliders } = body::outline(table, NO_FILES, sources)?;
        for collider in colliders {
            def.colliders.extend(collider.table(|it| body::collider_defs(it, &surface, NO_FILES, sources))?);
        }
        Ok((def, ignored.into_iter().map(read_body).collect::<Result<Vec<_>>>()?))
    })?;
    check::count("ignore", ignored.len(), limits::MAX_IGNORED)?;
    ignored.iter().try_for_each(|&other| world.body(other).map(drop))?;
    let id = world.create_body(def)?;
    if !ignored.is_empty() {
        world.set_ignored(id, ignored)?;
    }
    Binding::Body(id).note_name(world, name.as_ref());
    Ok(id)
}

pub fn add_collider(world: &mut World, body: BodyId, value: Value<'_>) -> Result<ColliderId> {
    if let Some(decompose) = value.peek("shape").and_then(shape::decomposing) {
        return Err(
            decompose.fault("`decompose` makes several colliders, so give it when the body is created")
        );
    }
    let read = |table: &mut Table<'_>| {
        body::collider_defs(table, &Patch::default(), NO_FILES, &mut Sources::default())
    };
    let (mut defs, name) = named(value, read)?;
    let id = world.add_collider(body, defs.swap_remove(0))?;
    Binding::Collider(id).note_name(world, name.as_ref());
    Ok(id)
}

/// Returns its body. In a scene a walker falls as the bodies do; here it has a `gravity` of its own.
pub fn create_character(world: &mut World, value: Value<'_>) -> Result<BodyId> {
    let (plan, name) = named(value, |table| {
        let mut plan = character::plan(table)?;
        if let Plan::Walker(_, controller) = &mut plan
            && let Some(gravity) = table.get("gravity")?
        {
            set_gravity(controller, gravity)?;
        }
        Ok(plan)
    })?;
    let binding = create::create_character(world, &plan)?;
    binding.note_name(world, name.as_ref());
    Ok(binding.body().ok_or_else(create::unfit)?)
}

pub fn create_joint(world: &mut World, value: Value<'_>, read_body: ReadBody) -> Result<JointId> {
    let (((body, other), mut def), name) = named(value, |it| Ok((ends(it, read_body)?, link::joint(it)?)))?;
    (def.body, def.other) = (body, other);
    let id = world.create_joint(def)?;
    Binding::Joint(id).note_name(world, name.as_ref());
    Ok(id)
}

pub fn read_constraint(value: Value<'_>, read_body: ReadBody) -> Result<ConstraintDef> {
    let ((body, other), mut def) = value.table(|it| Ok((ends(it, read_body)?, link::constraint(it)?)))?;
    (def.body, def.other) = (body, other);
    Ok(def)
}

/// Applies a table of an event's actions: all of them, or none.
pub fn change(world: &mut World, target: Target, value: Value<'_>) -> Result<()> {
    let (binding, kinds) = bind(world, target)?;
    let kinds = if kinds.meets(Kinds::BODY) && value.peek("type").is_some() { Kinds::BODY } else { kinds };
    let context = Context { kinds, registry: &Registry::default(), open: NO_FILES };
    let (actions, gravity): (Vec<Action>, _) = value.table(|table| {
        let verbs = ACTIONS.iter().filter(|verb| !SCRIPT_ONLY.contains(&verb.key));
        let given: Vec<_> = verbs.filter_map(|verb| Some((verb, table.value(verb.key)?))).collect();
        let actions = given.into_iter().map(|(verb, value)| {
            if !verb.on.meets(kinds) {
                let key = (value.spell)(verb.key);
                return Err(value.fault(format_args!("`{key}` is for {}, but this is {kinds}", verb.on)));
            }
            (verb.read)(value, &context)
        });
        let gravity = if kinds == Kinds::WALKER { table.get("gravity")? } else { None };
        Ok((actions.collect::<Result<_>>()?, gravity))
    })?;
    let apply = |world: &mut World| {
        actions.iter().try_for_each(|action| change::apply(world, &binding, action))?;
        match (&binding, gravity) {
            (&Binding::Kinematic(id, _), Some(gravity)) => {
                world.edit_controller(id, |it| set_gravity(it, gravity))
            }
            _ => Ok(()),
        }
    };
    if actions.len() + usize::from(gravity.is_some()) > 1 {
        apply(&mut World::from(View::clone(world)))?;
    }
    Ok(apply(world)?)
}

fn bind(view: &View, target: Target) -> surefoot_core::Result<(Binding, Kinds)> {
    let body = match target {
        Target::Body(body) => body,
        Target::Collider(id) => return view.collider(id).map(|_| (Binding::Collider(id), Kinds::COLLIDER)),
        Target::Joint(id) => return view.joint(id).map(|_| (Binding::Joint(id), Kinds::JOINT)),
        Target::Constraint(id) => {
            return view.constraint(id).map(|_| (Binding::Constraint(id), Kinds::CONSTRAINT));
        }
    };
    let body_type = view.body(body)?.body_type();
    Ok(match (view.character_of(body), view.floating_of(body)) {
        (Some(id), _) if view.controller(id).is_ok() => (Binding::Kinematic(id, body), Kinds::WALKER),
        (Some(id), _) => (Binding::Kinematic(id, body), Kinds::KINEMATIC),
        (_, Some(id)) => (Binding::Floating(id, body), Kinds::FLOATING),
        _ if view.motor(body).is_ok() => (Binding::Motor(body), Kinds::MOTOR),
        _ => (Binding::Body(body), Kinds::of_body(body_type)),
    })
}

/// A `name` goes into a recording, for its traces.
fn named<'a, T>(
    value: Value<'a>,
    read: impl FnOnce(&mut Table<'a>) -> Result<T>,
) -> Result<(T, Option<Arc<str>>)> {
    value.table(|table| {
        let name = table.get::<&str>("name")?.map(Arc::from);
        Ok((read(table)?, name))
    })
}

fn ends(table: &mut Table<'_>, read_body: ReadBody) -> Result<(BodyId, Option<BodyId>)> {
    let other: Option<Value<'_>> = table.get("other")?.flatten();
    Ok((read_body(table.require("body")?)?, other.map(read_body).transpose()?))
}

fn set_gravity(controller: &mut Controller, gravity: f64) -> surefoot_core::Result<()> {
    let walker = controller.walker_mut();
    walker.set_settings(walker.settings().with_gravity(gravity))
}

//! `[[body]]` and `[[body.collider]]`.

use surefoot_collision::{ColliderDef, Fluid, Shape};
use surefoot_core::internal::check;
use surefoot_core::limits;
use surefoot_dynamics::{BodyDef, Locks};

use super::registry::Identity;
use super::sources::Sources;
use super::table::{fields, patch};
use super::value::FromValue;
use super::{OpenLevel, Registry, Result, Table, Value, shape};
use crate::script::{ObjectIndex, Patch, Plan};

pub(super) fn read(table: &mut Table<'_>, registry: &mut Registry, open: OpenLevel<'_>) -> Result<()> {
    let identity = Identity::read(table, 0)?;
    // Its names may be those of later objects, and are read after all of them.
    table.value("ignore");
    let Outline { def, surface, colliders } = outline(table, open, &mut registry.sources)?;
    let body = registry.add(table, identity, Plan::Body(def))?;
    colliders
        .iter()
        .try_for_each(|value| value.table(|table| collider(table, registry, body, &surface, open)))
}

/// A body with the colliders of its own `shape`, and the tables of its others.
pub(crate) struct Outline<'a> {
    pub def: BodyDef,
    pub surface: Patch<ColliderDef>,
    pub colliders: Vec<Value<'a>>,
}

pub(crate) fn outline<'a>(
    table: &mut Table<'a>,
    open: OpenLevel<'_>,
    sources: &mut Sources,
) -> Result<Outline<'a>> {
    let body_type = table.get("type")?.unwrap_or_default();
    let mut def = fields!(
        table,
        BodyDef::new(body_type),
        BodyDef {
            position: pose.position,
            rotation: pose.rotation,
            velocity,
            angular_velocity,
            mass,
            center_of_mass,
            linear_damping,
            angular_damping,
            gravity_scale,
            locks,
            can_sleep,
            enabled,
            user_data,
            key,
        }
    );
    // Other engines must be asked to sweep a body against moving ones. Here every body is.
    table.get::<bool>("bullet")?;
    let (surface, colliders) = (surface(table)?, table.tables("collider")?);
    match table.value("shape") {
        Some(shape) => {
            for piece in shape::read_pieces(shape, open, sources)? {
                def.colliders.push(table.accept(surface.on(piece.into()))?);
            }
        }
        None if colliders.is_empty() => return Err(table.missing(&["shape"])),
        None => {}
    }
    table.accept(def.clone().checked())?;
    Ok(Outline { def, surface, colliders })
}

fn collider(
    table: &mut Table<'_>,
    registry: &mut Registry,
    body: ObjectIndex,
    inherited: &Patch<ColliderDef>,
    open: OpenLevel<'_>,
) -> Result<()> {
    let identity = Identity::read(table, registry.objects[body].appears)?;
    let defs = collider_defs(table, inherited, open, &mut registry.sources)?;
    defs.into_iter().try_for_each(|def| attach(table, registry, body, identity.clone(), def))
}

/// One collider, or those into which its shape is decomposed.
pub(crate) fn collider_defs(
    table: &mut Table<'_>,
    inherited: &Patch<ColliderDef>,
    open: OpenLevel<'_>,
    sources: &mut Sources,
) -> Result<Vec<ColliderDef>> {
    let own = surface(table)?;
    let placement = patch!(
        table,
        ColliderDef { position: local_pose.position, rotation: local_pose.rotation, user_data, key }
    );
    let (unique, shape) = (table.value("name").or(table.value("key")), table.require("shape")?);
    let refuse_sharing =
        |cause| match unique {
            Some(it) => Err(it
                .fault(format_args!("`{cause}` makes several colliders, which cannot share a `{}`", it.key))),
            None => Ok(()),
        };
    if shape::decomposing(shape).is_some() {
        refuse_sharing("decompose")?;
    }
    let define = |piece: Shape| {
        let def = placement.on(own.on(inherited.on(piece.into())?)?)?;
        def.clone().checked().map(|_| def)
    };
    let pieces = shape::read_pieces(shape, open, sources)?;
    if pieces.len() > 1 {
        refuse_sharing("collision_names")?;
    }
    table.accept(pieces.into_iter().map(define).collect())
}

fn attach(
    table: &mut Table<'_>,
    registry: &mut Registry,
    body: ObjectIndex,
    identity: Identity,
    def: ColliderDef,
) -> Result<()> {
    let owner = &mut registry.objects[body];
    let plan = match &mut owner.plan {
        Plan::Body(body_def) if owner.appears == identity.appears => {
            table.accept(BodyDef::new(body_def.body_type).with_collider(def.clone()).checked())?;
            body_def.colliders.push(def);
            Plan::Part(body, body_def.colliders.len() - 1)
        }
        _ => Plan::Collider(body, def),
    };
    registry.add(table, identity, plan).map(drop)
}

/// What a collider is made of and what it meets. A body's keys are the defaults of its colliders.
pub(super) fn surface(table: &mut Table<'_>) -> Result<Patch<ColliderDef>> {
    Ok(patch!(
        table,
        ColliderDef {
            friction: material.friction,
            restitution: material.restitution,
            density: material.density,
            surface_velocity: material.surface_velocity,
            material: material.index,
            rolling_resistance: material.rolling_resistance,
            fluid,
            layers,
            mask,
            sensor,
            one_way,
        }
    ))
}

/// The bodies and characters that a list names.
pub(super) fn ignored(value: Value<'_>, registry: &Registry) -> Result<Vec<ObjectIndex>> {
    let names: Vec<Value<'_>> = value.read()?;
    value.accept(check::count("ignore", names.len(), limits::MAX_IGNORED))?;
    names.into_iter().map(|name| registry.find(name, &["body", "character"])).collect()
}

impl FromValue<'_> for Box<Fluid> {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.table(|table| Ok(Self::new(fields!(table, Fluid::default(), Fluid { density, drag, flow }))))
    }
}

impl FromValue<'_> for Locks {
    fn from_value(value: Value<'_>) -> Result<Self> {
        const LOCKS: [(&str, Locks); 8] = [
            ("x", Locks::TRANSLATION_X),
            ("y", Locks::TRANSLATION_Y),
            ("z", Locks::TRANSLATION_Z),
            ("translation", Locks::TRANSLATION),
            ("rotation_x", Locks::ROTATION_X),
            ("rotation_y", Locks::ROTATION_Y),
            ("rotation_z", Locks::ROTATION_Z),
            ("rotation", Locks::ROTATION),
        ];
        let words: Vec<Value<'_>> = value.read()?;
        words.iter().try_fold(Self::NONE, |locks, word| Ok(locks | word.one_of(&LOCKS)?))
    }
}

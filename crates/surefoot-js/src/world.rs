//! `View` and `World`. Their other methods are in the modules of what they are about.

use std::cell::{Ref, RefMut};

use js_sys::Uint8Array;
use surefoot::MemorySink;
use surefoot::replication::Replica;
use surefoot::scene::Runner;
use surefoot::scene::internal::{self, Target};
use wasm_bindgen::prelude::*;

use crate::error::{Result, Thrown};
use crate::frame::Seen;
use crate::handle::{Shared, classes, instance};
use crate::input::{arg, count, read_with};
use crate::output::{list, out};
use crate::recording::Playback;
use crate::snapshot::Snapshot;
use crate::ts;

/// What owns the state that an instance shows.
#[derive(Clone)]
pub enum Owner {
    Snapshot(Shared<surefoot::Snapshot>),
    World(Shared<surefoot::World>),
    Runner(Shared<Runner>),
    Replay(Shared<Playback>),
    Confirmed(Shared<Replica>),
    Predicted(Shared<Replica>),
}

impl Owner {
    pub fn view(&self) -> Result<Ref<'_, surefoot::View>> {
        Ok(match self {
            Self::Snapshot(snapshot) => Ref::map(snapshot.get()?, |it| &**it),
            Self::Confirmed(replica) => Ref::map(replica.get()?, Replica::confirmed),
            _ => Ref::map(self.world()?, |it| &**it),
        })
    }

    pub fn world(&self) -> Result<Ref<'_, surefoot::World>> {
        Ok(match self {
            Self::World(world) => world.get()?,
            Self::Runner(runner) => Ref::map(runner.get()?, Runner::world),
            Self::Replay(playback) => Ref::map(playback.get()?, |it| it.borrow_dependent().simulation()),
            Self::Predicted(replica) => Ref::map(replica.get()?, Replica::predicted),
            _ => return Err(Thrown::new("state", "this world takes no steps, so it has no events")),
        })
    }

    pub fn world_mut(&self) -> Result<RefMut<'_, surefoot::World>> {
        Ok(match self {
            Self::World(world) => world.get_mut()?,
            Self::Runner(runner) => RefMut::map(runner.get_mut()?, Runner::world_mut),
            Self::Confirmed(replica) => RefMut::map(replica.get_mut()?, Replica::confirmed_mut),
            _ => return Err(Thrown::new("state", "this world can only be read")),
        })
    }
}

#[wasm_bindgen]
#[derive(Clone)]
pub struct View {
    owner: Owner,
    pub(crate) seen: Seen,
}

classes!(View);

/// A simulation. A change that is refused throws, and leaves no trace.
#[wasm_bindgen(extends = View)]
pub struct World {
    owner: Owner,
    pub(crate) sink: Shared<Option<MemorySink>>,
}

impl View {
    pub(crate) fn of(owner: Owner) -> Self {
        Self { owner, seen: Seen::default() }
    }

    pub(crate) fn get(&self) -> Result<Ref<'_, surefoot::View>> {
        self.owner.view()
    }

    pub(crate) fn owner(&self) -> &Owner {
        &self.owner
    }
}

impl World {
    pub(crate) fn of(owner: Owner) -> Self {
        Self { parent: View::of(owner.clone()).into(), owner, sink: Shared::new(None) }
    }

    pub(crate) fn get(&self) -> Result<Ref<'_, surefoot::World>> {
        self.owner.world()
    }

    pub(crate) fn edit(&self) -> Result<RefMut<'_, surefoot::World>> {
        self.owner.world_mut()
    }
}

#[wasm_bindgen]
impl View {
    #[wasm_bindgen(getter)]
    pub fn tick(&self) -> Result<f64> {
        Ok(self.get()?.tick() as f64)
    }

    #[wasm_bindgen(getter)]
    pub fn gravity(&self) -> Result<ts::Vector> {
        out(self.get()?.gravity())
    }

    pub fn hash(&self) -> Result<String> {
        Ok(self.get()?.hash().to_string())
    }

    pub fn diff(&self, other: ts::AnyView) -> Result<Vec<String>> {
        let other: Self = instance("other", &other)?;
        Ok(self.get()?.diff(&*other.get()?).iter().map(ToString::to_string).collect())
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        Ok(self.get()?.snapshot().into())
    }

    #[wasm_bindgen(js_name = toBytes)]
    pub fn bytes(&self) -> Result<Uint8Array> {
        Ok(self.get()?.to_bytes()?[..].into())
    }

    /// Whether an id names something that is there.
    pub fn has(&self, id: ts::AnyId) -> Result<bool> {
        let view = self.get()?;
        Ok(match arg!(id id) {
            Target::Body(id) => view.body(id).is_ok(),
            Target::Collider(id) => view.collider(id).is_ok(),
            Target::Joint(id) => view.joint(id).is_ok(),
            Target::Constraint(id) => view.constraint(id).is_ok(),
        })
    }
}

#[wasm_bindgen]
impl World {
    /// An empty world with Earth's gravity along −y.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::of(Owner::World(Shared::new(surefoot::World::new())))
    }

    pub fn step(&self, dt: ts::Number, substeps: ts::Number) -> Result<()> {
        Ok(self.edit()?.step(arg!(dt), arg!(substeps))?)
    }

    #[wasm_bindgen(js_name = setGravity)]
    pub fn set_gravity(&self, gravity: ts::VectorLike) -> Result<()> {
        Ok(self.edit()?.set_gravity(arg!(vector gravity))?)
    }

    /// Makes the changes that an event in a scene can make to a body, a character, a collider, a joint or a
    /// constraint: all of them, or none.
    pub fn change(&self, id: ts::AnyId, change: ts::Change) -> Result<()> {
        let (target, mut world) = (arg!(id id), self.edit()?);
        read_with("change", &change, |value| internal::change(&mut world, target, value))
    }

    /// Removes a body with all that it holds, a character, a collider, a joint or a constraint.
    pub fn destroy(&self, id: ts::AnyId) -> Result<()> {
        let mut world = self.edit()?;
        Ok(match arg!(id id) {
            Target::Body(id) => world.destroy_object(id),
            Target::Collider(id) => world.remove_collider(id),
            Target::Joint(id) => world.destroy_joint(id),
            Target::Constraint(id) => world.destroy_constraint(id),
        }?)
    }

    pub fn restore(&self, state: ts::AnyView) -> Result<()> {
        let state = instance::<View>("state", &state)?.get()?.clone();
        self.edit().map(|mut world| world.restore(&state))
    }

    #[wasm_bindgen(js_name = setTick)]
    pub fn set_tick(&self, tick: ts::Number) -> Result<()> {
        let tick = count("tick", &tick)?;
        self.edit().map(|mut world| world.set_tick(tick))
    }

    #[wasm_bindgen(js_name = contactEvents)]
    pub fn contact_events(&self) -> Result<ts::ContactEvents> {
        list(self.get()?.contact_events())
    }

    #[wasm_bindgen(js_name = sensorEvents)]
    pub fn sensor_events(&self) -> Result<ts::SensorEvents> {
        list(self.get()?.sensor_events())
    }

    #[wasm_bindgen(js_name = brokenJoints)]
    pub fn broken_joints(&self) -> Result<ts::JointBreaks> {
        list(self.get()?.broken_joints())
    }
}

//! Playing a script on a world.

mod act;
mod change;
mod create;
#[allow(missing_docs, reason = "reached only through `internal`")]
pub mod direct;
mod drive;
mod host;
mod lookup;
mod saved;

use std::sync::Arc;

use surefoot_core::{Error, ErrorKind};
use surefoot_world::World;

pub use self::host::Input;
use self::host::{Binding, Host};
pub use self::lookup::Actor;
pub use self::saved::Saved;
use crate::script::{ObjectIndex, Place};
use crate::trace::Refusal;
use crate::{Scene, SceneError, TraceLine};

/// Plays a [`Scene`]. It owns a [`World`], and all that a game would keep beside one: held input, fall speeds,
/// and which id each name has.
#[derive(Debug)]
pub struct Runner {
    scene: Scene,
    world: World,
    host: Host,
    /// In the last tick.
    refused: Vec<(ObjectIndex, ErrorKind)>,
}

impl Runner {
    /// Builds the scene's world, ready for tick 0.
    pub fn new(scene: &Scene) -> Result<Self, SceneError> {
        Self::with_world(scene, World::default())
    }

    /// Builds the scene in a given world. If that is recording, the recording holds the whole run, with the
    /// objects' names as notes.
    pub fn with_world(scene: &Scene, world: World) -> Result<Self, SceneError> {
        let script = &scene.script;
        let mut runner = Self { scene: scene.clone(), world, host: Host::new(script), refused: Vec::new() };
        runner
            .world
            .set_gravity(script.gravity)
            .map_err(|error| scene.error(script.origin.of(&error), error))?;
        runner.create_appearing().map(|()| runner)
    }

    /// Plays one tick: objects appear, events apply, characters act and the world steps. It can go on past the
    /// scene's end.
    ///
    /// # Errors
    ///
    /// If the world refuses a value as invalid or past a limit. The tick is then half done, so
    /// [`restore`](Self::restore) before going on.
    pub fn tick(&mut self) -> Result<(), SceneError> {
        let script = Arc::clone(&self.scene.script);
        self.refused.clear();
        if self.host.next_tick > 0 {
            self.create_appearing()?;
        }
        for event in script.events_at(self.host.next_tick) {
            for (place, action) in &event.actions {
                let result = self.act(event.target, action, *place);
                self.settle(event.target, result, |_| *place)?;
            }
        }
        for (number, &index) in script.characters.iter().enumerate() {
            let result = self.drive(number, index);
            self.settle_move(number, result)?;
        }
        for &index in &script.step_constraints {
            let result = self.renew_constraint(index);
            self.settle(Some(index), result, |error| script.objects[index].origin.of(error))?;
        }
        let result = self.world.step(script.dt, script.substeps);
        self.settle(None, result, |error| script.origin.of(error))?;
        if let Some((number, error)) = self.refused_move() {
            self.settle_move(number, Err(error))?;
        }
        self.host.next_tick = self.host.next_tick.saturating_add(1);
        Ok(())
    }

    fn settle_move(&mut self, number: usize, result: surefoot_core::Result<()>) -> Result<(), SceneError> {
        let index = self.scene.script.characters[number];
        let place =
            self.host.drivers[number].last_order.unwrap_or(self.scene.script.objects[index].origin.place);
        self.settle(Some(index), result, |_| place)
    }

    fn renew_constraint(&mut self, index: ObjectIndex) -> surefoot_core::Result<()> {
        match self.alive(index) {
            Ok(Binding::StepConstraint(def)) => self.world.add_step_constraint(*def).map(drop),
            _ => Ok(()),
        }
    }

    /// A refusal that depends on how the run went goes into the trace. Any other is a fault of the file.
    fn settle(
        &mut self,
        object: Option<ObjectIndex>,
        result: surefoot_core::Result<()>,
        blame: impl FnOnce(&Error) -> Place,
    ) -> Result<(), SceneError> {
        let Err(error) = result else { return Ok(()) };
        match (object, error.kind(), self.host.next_tick) {
            (Some(object), kind @ (ErrorKind::State | ErrorKind::Stale), _) => {
                self.refused.push((object, kind));
                Ok(())
            }
            (_, _, 0) => Err(self.scene.error(blame(&error), error)),
            (_, _, tick) => Err(self.scene.error(blame(&error), format_args!("at tick {tick}, {error}"))),
        }
    }

    /// Asking the world about an object that is gone would count as misuse.
    fn alive(&self, index: ObjectIndex) -> surefoot_core::Result<Binding> {
        let binding = Some(&self.host.bindings[index]).filter(|binding| binding.is_alive(&self.world));
        binding.cloned().ok_or_else(|| Error::new(ErrorKind::Stale, "object", "is gone"))
    }

    /// The scene that it plays.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// How many ticks have been played, which is also the number of the next.
    pub fn ticks_played(&self) -> u64 {
        self.host.next_tick
    }

    /// Whether the scene's last tick has been played.
    pub fn is_finished(&self) -> bool {
        self.host.next_tick >= self.scene.ticks()
    }

    /// The world, to read.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, for changes beside the script's. To rewind it, use [`restore`](Self::restore).
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// How many actions of the last tick were refused for the world's state, or because their object was gone.
    pub fn refusal_count(&self) -> usize {
        self.refused.len()
    }

    /// The line of trace for the tick just played.
    pub fn trace(&self) -> TraceLine {
        let refused = self.refused.iter().map(|&(index, kind)| {
            let object = &self.scene.script.objects[index];
            Refusal { noun: object.plan.noun(), name: object.name.clone(), kind }
        });
        TraceLine::new(&self.world, &self.names()).with_refusals(refused.collect())
    }
}

//! Plays a scene in a process whose floating-point mode is not the default. What the engine refuses is played again
//! in the default mode, so every tick is tried, and the run must come out the same either way.

use serde::{Deserialize, Serialize};
use surefoot::scene::{Runner, Scene, SceneError};
use surefoot::{Error, ErrorKind, World};

use crate::float_mode::FloatMode;
use crate::{Fallible, play};

/// The field of the engine's refusal.
const FIELD: &str = "floating-point mode";

/// A program that has changed the floating-point mode.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Host {
    /// What it changes.
    pub change: Change,
    /// Where it does so.
    pub threads: Threads,
}

/// A family of modes, which take turns tick by tick.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Change {
    /// Flush-to-zero, denormals-are-zero, and both.
    Denormals,
    /// Each direction but to nearest.
    Rounding,
}

/// The threads whose mode is changed.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Threads {
    /// The one that calls the engine.
    Caller,
    /// Rayon's, and not the caller.
    Workers,
}

impl Host {
    pub(crate) fn start(self, scene: &Scene) -> Fallible<Runner> {
        let attempt = self.during(0, || match Runner::new(scene) {
            Ok(runner) => Ok(Some(runner)),
            Err(error) => confirm_refusal(error, &mut World::default(), scene).map(|()| None),
        });
        Ok(attempt?.map_or_else(|| Runner::new(scene), Ok)?)
    }

    pub(crate) fn tick(self, runner: &mut Runner, scene: &Scene) -> Fallible<()> {
        let saved = runner.save();
        let is_refused = self.during(runner.ticks_played(), || {
            if play::batch(runner).iter().any(is_refusal) {
                return Ok(true);
            }
            match runner.tick() {
                Ok(()) => Ok(false),
                Err(error) => confirm_refusal(error, runner.world_mut(), scene).map(|()| true),
            }
        })?;
        if is_refused {
            // Commands that need no worker may have gone through before one that does.
            if self.threads == Threads::Caller && runner.world().hash() != saved.world().hash() {
                return Err(
                    format!("tick {}: it is refused, but changes the world", saved.ticks_played()).into()
                );
            }
            runner.restore(&saved)?;
            play::tick(runner)?;
        }
        Ok(())
    }

    fn during<T>(self, tick: u64, work: impl FnOnce() -> T) -> T {
        let modes = self.change.modes();
        let mode = modes[tick as usize % modes.len()];
        self.threads.each(|| mode.enter());
        let result = work();
        self.threads.each(|| mode.leave());
        result
    }
}

impl Change {
    fn modes(self) -> [FloatMode; 3] {
        use FloatMode::*;
        match self {
            Self::Denormals => [NoDenormals, FlushToZero, DenormalsAreZero],
            Self::Rounding => [RoundToZero, RoundUp, RoundDown],
        }
    }
}

impl Threads {
    fn each(self, action: impl Fn() + Sync) {
        match self {
            Self::Caller => action(),
            #[cfg(feature = "parallel")]
            Self::Workers => drop(rayon::broadcast(|_| action())),
            #[cfg(not(feature = "parallel"))]
            Self::Workers => panic!("this build has no workers"),
        }
    }
}

fn is_refusal(error: &Error) -> bool {
    error.kind() == ErrorKind::State && error.field() == FIELD
}

/// A scene's error is only text, so the world is asked for the step itself.
fn confirm_refusal(error: SceneError, world: &mut World, scene: &Scene) -> Fallible<()> {
    if !error.cause().contains(FIELD) {
        return Err(error.into());
    }
    let before = world.hash();
    match world.step(scene.dt(), scene.substeps()) {
        Err(refusal) if is_refusal(&refusal) && world.hash() == before => Ok(()),
        Err(refusal) if is_refusal(&refusal) => {
            Err(format!("{error}, but the step changes the world").into())
        }
        other => Err(format!("{error}, but a step gives {other:?}").into()),
    }
}

#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use surefoot::prelude::*;

    use super::*;

    type Command<'a> = &'a dyn Fn(&mut World) -> surefoot::Result<()>;

    #[test]
    fn every_other_mode_is_refused_and_the_world_goes_on() -> surefoot::Result<()> {
        let mut world = World::default();
        let ball = BodyDef::dynamic().at([3.0, 1.0, 0.0]).with_shape(Shape::sphere(0.5)?);
        let hero = world.create_character(CharacterDef::default())?;
        let commands: [Command<'_>; 6] = [
            &|world| world.create_body(ball.clone()).map(drop),
            &|world| world.move_character(hero, Move::from(Vec3::X)).map(drop),
            &|world| world.teleport_character(hero, [-9.0, 0.0, 0.0]),
            &|world| world.create_floating(FloatingDef::default()).map(drop),
            &|world| world.set_gravity(world.gravity() - Vec3::Y),
            &|world| world.step(1.0 / 60.0, 4),
        ];
        for mode in [Change::Denormals, Change::Rounding].into_iter().flat_map(Change::modes) {
            for (index, command) in commands.iter().enumerate() {
                let before = world.hash();
                mode.enter();
                let result = command(&mut world);
                mode.leave();
                assert!(result.as_ref().is_err_and(is_refusal), "{mode:?}, command {index}: {result:?}");
                assert_eq!(world.hash(), before, "{mode:?}, command {index}");
                command(&mut world)?;
                assert_ne!(world.hash(), before);
            }
        }
        Ok(())
    }
}

//! Scene files

use std::sync::Arc;

use engine::scene;

use super::prelude::*;
use crate::owner::{Lock, Owner};

/// Plays a scene file's script in a world of its own.
pub struct Runner {
    runner: Arc<Lock<scene::Runner>>,
    world: World,
}

/// Reads a scene file and builds its world, ready for tick 0.
#[unsafe(no_mangle)]
pub extern "C" fn sf_runner_load(path: Text, runner: New<Runner>) -> Status {
    call(|| {
        runner.create("runner", || {
            let runner = Arc::new(Lock::new(scene::Runner::new(&scene::Scene::load(path.get("path")?)?)?));
            Ok(Runner { world: World::of(Owner::Runner(runner.clone())), runner })
        })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn sf_runner_destroy(runner: Option<Box<Runner>>) {
    destroy(runner);
}

/// Its world, to read and to change beside the script, or null for null.
#[unsafe(no_mangle)]
pub extern "C" fn sf_runner_world(runner: Mut<Runner>) -> *mut World {
    lend(runner.get("runner").map(|it| &it.world)).cast_mut()
}

/// Plays one tick, and tells whether the scene's last has been played. It can go on past that. If it fails, the tick is
/// half done.
#[unsafe(no_mangle)]
pub extern "C" fn sf_runner_tick(runner: Mut<Runner>, finished: Out<bool>) -> Status {
    call(|| {
        let mut runner = runner.get("runner")?.runner.get_mut()?;
        finished.fill("finished", || Ok(runner.tick().map(|()| runner.is_finished())?))
    })
}

/// The body or the character of this name, or else 0.
#[unsafe(no_mangle)]
pub extern "C" fn sf_runner_find_body(runner: In<Runner>, name: Text, body: Out<BodyId>) -> Status {
    call(|| {
        body.fill("body", || Ok(BodyId::of(&runner.get("runner")?.runner.get()?.body(name.get("name")?))))
    })
}

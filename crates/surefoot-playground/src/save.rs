//! Saving the play as a recording. It is played once more into the file, so the game itself records nothing.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use surefoot::scene::Scene;
use surefoot::{JournalOptions, StateHash, Vec3, World};

use crate::game::{Game, Intent};

/// All that it takes to play a game again.
pub(crate) struct InputLog {
    pub scene: Scene,
    pub start: Option<Vec3>,
    pub intents: Vec<Intent>,
    /// Where it led.
    pub end: StateHash,
}

impl InputLog {
    /// Writes a new file in a folder. A failure leaves none.
    pub fn save(&self, folder: &Path) -> Result<PathBuf> {
        let (path, file) = create_new(folder).context("cannot create a recording")?;
        let written = self.record(file).inspect_err(|_| drop(fs::remove_file(&path)));
        written.with_context(|| format!("cannot write {}", path.display())).map(|()| path)
    }

    fn record(&self, file: File) -> Result<()> {
        let mut world = World::default();
        world.record(BufWriter::new(file), JournalOptions::default().with_auto_confirm(true))?;
        let mut game = Game::new(&self.scene, self.start, world)?;
        self.intents.iter().try_for_each(|intent| game.tick(intent))?;
        ensure!(game.runner().world().hash() == self.end, "the same input led to another state");
        Ok(game.world_mut().finish_recording()?)
    }
}

fn create_new(folder: &Path) -> io::Result<(PathBuf, File)> {
    let mut number = 1_u64;
    loop {
        let path = folder.join(format!("playground-{number}.rec"));
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            created => return created.map(|file| (path, file)),
        }
    }
}

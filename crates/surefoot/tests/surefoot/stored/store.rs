//! Stores the samples of the present format. docs/file-formats.md says when.

use std::fs;
use std::path::Path;

use serde::Serialize;
use surefoot::scene::{Input, Runner, Scene};
use surefoot::*;

use super::{SCENES, annex, commands_of, describe, folder, workshop};

fn store_value(folder: &Path, name: &str, value: &(impl Serialize + State)) {
    let (path, mut out) = (folder.join("values").join(name), Writer::new());
    value.write(&mut out);
    let by_position = bincode::serde::encode_to_vec(value, bincode::config::standard()).unwrap();
    fs::write(path.with_extension("json"), serde_json::to_string(value).unwrap()).unwrap();
    fs::write(path.with_extension("bincode"), by_position).unwrap();
    fs::write(path.with_extension("state"), out.take_bytes()).unwrap();
}

#[test]
#[ignore = "it writes the samples of the present format"]
fn store_samples() -> Result<(), Box<dyn std::error::Error>> {
    let folder = folder(FORMAT_VERSION);
    fs::create_dir_all(folder.join("values"))?;

    let mut world = World::default();
    world.record_to_file(
        folder.join("workshop.recording"),
        JournalOptions::default().with_keyframe_interval(20),
    )?;
    world.note("place", "the workshop");
    let empty = world.snapshot();
    workshop::play(&mut world)?;
    let end = world.snapshot();
    // Going back past what is confirmed leaves the last two kinds of block.
    world.confirm(u64::MAX)?;
    world.restore(&empty);
    world.set_gravity(Vec3::ZERO)?;
    world.finish_recording()?;
    end.save(folder.join("workshop.snapshot"))?;

    let mut world = World::default();
    world.record_to_file(folder.join("annex.recording"), JournalOptions::default())?;
    annex::play(&mut world)?;
    world.finish_recording()?;
    world.snapshot().save(folder.join("annex.snapshot"))?;

    store_value(&folder, "walker", &workshop::walker()?);
    store_value(&folder, "motor", &workshop::motor()?);
    store_value(&folder, "character_states", &workshop::character_states(&end));
    store_value(&folder, "character_def", &workshop::character_def());
    store_value(&folder, "floating_def", &workshop::floating_def());
    store_value(&folder, "floating_input", &workshop::floating_input());

    let mut runner = Runner::new(&Scene::load(super::folder(1).join("characters.toml"))?)?;
    runner.set_input(
        "motor",
        Some(Input::default().with_walk([1.0, 0.0, 2.0]).with_jump(true).with_facing(0.5)),
    )?;
    (0..126).try_for_each(|_| runner.tick())?;
    fs::write(folder.join("live.saved"), runner.save().to_bytes()?)?;
    fs::write(folder.join("live.saved.txt"), describe::runner(&runner))?;

    for name in SCENES.into_iter().chain(["workshop", "annex"]) {
        let path = |extension: &str| folder.join(format!("{name}.{extension}"));
        if path("snapshot").exists() {
            let recording = Recording::load(path("recording"))?;
            fs::write(path("snapshot.txt"), describe::view(&*Snapshot::load(path("snapshot"))?))?;
            fs::write(path("recording.txt"), describe::recording(&recording, &commands_of(&recording)))?;
        }
        if path("saved").exists() {
            fs::write(path("saved.txt"), describe::runner(&super::resumed(&path("saved"), name)))?;
        }
    }
    Ok(())
}

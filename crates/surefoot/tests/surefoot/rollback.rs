//! The same commands give the same bits, whatever came between.

use std::collections::BTreeSet;

use fastrand::Rng;
use surefoot::{Command, JournalOptions, MemorySink, Recording};

use crate::chaos::{busy_world, cases, command, with_seed};
use crate::hero::*;

fn tick(world: &mut World, speed: f64) -> Result<()> {
    for id in Vec::from_iter(world.characters().map(|(id, _)| id)) {
        world.move_character(id, [speed * DT, -0.05, 0.0])?;
    }
    world.step(DT, 4)
}

#[test]
fn worlds_and_snapshots_cross_threads() {
    fn shareable<T: Send + Sync>() {}
    let _ = (shareable::<World>, shareable::<Snapshot>, shareable::<History>, shareable::<Recording>);
}

#[test]
fn running_ahead_on_wrong_input_at_every_tick_leaves_no_trace() -> Result<()> {
    let (mut straight, mut rewound) = (busy_world()?, busy_world()?);
    for _ in 0..120 {
        let saved = rewound.snapshot();
        (0..3).try_for_each(|_| tick(&mut rewound, -5.0))?;
        rewound.restore(&saved);
        tick(&mut rewound, 2.0)?;
        tick(&mut straight, 2.0)?;
        assert_eq!(rewound.hash(), straight.hash(), "{:?}", rewound.diff(&straight));
        assert_eq!(rewound.contact_events(), straight.contact_events());
        assert_eq!(rewound.sensor_events(), straight.sensor_events());
    }
    Ok(())
}

#[test]
fn a_snapshot_restores_into_a_used_world_which_then_hands_out_the_same_ids() -> Result<()> {
    let (mut source, mut used) = (busy_world()?, busy_world()?);
    (0..500).for_each(|seed| _ = command(&mut used, seed));
    used.restore(&source.snapshot());
    for world in [&mut source, &mut used] {
        (0..60).try_for_each(|_| tick(world, 2.0))?;
    }
    assert_eq!(
        used.create_character(CharacterDef::default()),
        source.create_character(CharacterDef::default())
    );
    assert_eq!(used.hash(), source.hash());
    Ok(())
}

#[test]
fn a_history_rewinds_to_any_tick_that_it_holds() -> Result<()> {
    let (mut world, mut history) = (busy_world()?, History::new(8));
    for _ in 0..20 {
        tick(&mut world, 2.0)?;
        history.save(&world);
    }
    let end = world.hash();
    assert_eq!(
        history.get(72).unwrap_err().to_string(),
        "tick 72 is too old: the history reaches from tick 73 to 80"
    );
    for from in 73..=80 {
        world.restore(history.get(from).unwrap());
        (from..80).try_for_each(|_| tick(&mut world, 2.0))?;
        assert_eq!(world.hash(), end);
    }
    Ok(())
}

#[test]
fn a_diff_names_the_object_the_field_and_both_values() -> Result<()> {
    let [first, second] = [0.92, 0.9200001].map(|y| {
        let mut world = World::default();
        for height in [0.0, 0.0, 0.0, y] {
            world.create_character(CharacterDef::default().at([0.0, height, 0.0])).unwrap();
        }
        world
    });
    assert_eq!(first.diff(&second)[0].to_string(), "character 3: position.y is 0.92 and 0.9200001");
    assert_eq!(first.diff(&first.snapshot()), []);
    Ok(())
}

/// Goes astray for a few commands, and comes back.
fn detour(world: &mut World, random: &mut Rng) {
    let saved = world.snapshot();
    (0..random.u32(1..20)).for_each(|_| _ = command(world, random.u64(..)));
    world.restore(&saved);
}

/// Gives the same commands to a straight run, to a recorded one with detours, and to one that is resumed from bytes.
fn three_runs_agree(start: &Snapshot, mut random: Rng) -> Recording {
    let ([mut straight, mut rewound, mut cold], sink) = ([start; 3].map(World::from), MemorySink::default());
    rewound.record(sink.clone(), JournalOptions::default().with_keyframe_interval(16)).unwrap();
    for _ in 0..300 {
        match random.u32(0..20) {
            0 => detour(&mut rewound, &mut random),
            1 => cold = World::from(&Snapshot::from_bytes(&cold.to_bytes().unwrap()).unwrap()),
            _ => {}
        }
        let (seed, before) = (random.u64(..), straight.hash());
        let result = command(&mut straight, seed);
        assert!(result.is_ok() || straight.hash() == before, "{result:?} left a trace");
        for world in [&mut rewound, &mut cold] {
            assert_eq!(command(world, seed), result);
            assert_eq!(world.hash(), straight.hash(), "{:?}", world.diff(&straight));
        }
    }
    rewound.finish_recording().unwrap();
    let recording = Recording::from_bytes(sink.bytes()).unwrap();
    assert_eq!(recording.tick_count(), straight.tick() - start.tick());
    recording
}

#[test]
fn random_commands_give_one_result_across_restores_files_and_replay() -> Result<()> {
    let (start, mut unseen) = (busy_world()?.snapshot(), BTreeSet::from_iter(Command::NAMES));
    for seed in cases("SUREFOOT_RANDOM_RUNS", 60) {
        with_seed(seed, |random| {
            let recording = three_runs_agree(&start, random);
            let mut replay = recording.replay().unwrap();
            while replay.step_with(|command, _| _ = unseen.remove(&command.name())).unwrap().is_some() {}
        });
    }
    assert!(unseen.is_empty(), "never accepted: {unseen:?}");
    Ok(())
}

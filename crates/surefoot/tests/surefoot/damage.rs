//! Files that were cut or tampered with. `SUREFOOT_MUTATIONS` sets how many of each kind are tried.

use fastrand::Rng;
use surefoot::{JournalOptions, MemorySink, Recording};
use surefoot_journal::internal::{payload_ranges, reseal};

use crate::chaos::{ODD_NUMBERS, busy_world, cases, command, with_seed};
use crate::hero::*;

/// The most memory that decoding may hold for each byte that it is given.
const MEMORY_PER_BYTE: u64 = 64;
/// The most memory that running one of these small worlds may hold.
const MEMORY_TO_RUN: u64 = 64 << 20;

fn recorded(commands: std::ops::Range<u64>) -> Result<(World, Vec<u8>)> {
    let (mut world, sink) = (busy_world()?, MemorySink::default());
    world.record(sink.clone(), JournalOptions::default()).unwrap();
    commands.for_each(|seed| _ = command(&mut world, seed));
    world.finish_recording().unwrap();
    Ok((world, sink.bytes()))
}

/// Changes a few places in the blocks of a file, and makes its checksums right again.
fn mutated(original: &[u8], random: &mut Rng) -> Vec<u8> {
    let (mut bytes, blocks) = (original.to_vec(), payload_ranges(original));
    for _ in 0..random.u32(1..4) {
        let block = loop {
            // By size, but a small block gets its turn too.
            let (block, at) = (&blocks[random.usize(1..blocks.len())], random.usize(..original.len()));
            if block.len() >= 8 && at < block.len() + original.len() / 50 {
                break &mut bytes[block.clone()];
            }
        };
        let [at, from] = [(); 2].map(|()| random.usize(..=block.len() - 8));
        match random.u32(0..6) {
            0 => block[at] ^= 1 << random.u32(0..8),
            1 => block[at] = random.u8(0..12),
            2 => block[at..at + random.usize(1..=8)].fill(255),
            3 => block.copy_within(from..from + 8, at),
            _ => replace_number(&mut block[at..], ODD_NUMBERS[random.usize(..ODD_NUMBERS.len())]),
        }
    }
    reseal(&mut bytes);
    bytes
}

/// Overwrites the first eight bytes that read as an everyday number, since a file's fields are not aligned.
fn replace_number(bytes: &mut [u8], number: f64) {
    let is_everyday =
        |window: &[u8]| (1e-4..1e4).contains(&f64::from_le_bytes(window.try_into().unwrap()).abs());
    let at = bytes.windows(8).position(is_everyday).unwrap_or(0);
    bytes[at..at + 8].copy_from_slice(&number.to_le_bytes());
}

#[track_caller]
fn within_memory<T>(most: u64, work: impl FnOnce() -> T) -> T {
    let mut output = None;
    let held = allocation_counter::measure(|| output = Some(work())).bytes_max;
    assert!(held <= most, "it held {held} bytes, and may hold {most}");
    output.unwrap()
}

/// Plays on in a world, which must stay fit to be saved and loaded.
fn play_on(mut world: World, random: &mut Rng) {
    for id in Vec::from_iter(world.characters().map(|(id, _)| id)) {
        let _ = world.move_character(id, [0.5, -0.1, 0.0]);
    }
    (0..2).for_each(|_| _ = world.step(DT, 4));
    (0..12).for_each(|_| _ = command(&mut world, random.u64(..)));
    assert_eq!(Snapshot::from_bytes(&world.to_bytes().unwrap()).unwrap().hash(), world.hash());
}

#[test]
fn a_recording_cut_at_any_byte_opens_up_to_its_last_whole_block() -> Result<()> {
    let (world, bytes) = recorded(0..40)?;
    let mut tick_counts = Vec::new();
    for length in 0..bytes.len() {
        match Recording::from_bytes(&bytes[..length]) {
            Ok(recording) if tick_counts.last() == Some(&recording.tick_count()) => {
                assert!(recording.is_cut())
            }
            Ok(recording) => {
                recording.verify().unwrap();
                tick_counts.push(recording.tick_count());
            }
            Err(error) => assert!(tick_counts.is_empty(), "cut at {length}: {error}"),
        }
    }
    assert!(tick_counts.len() > 3);
    assert_eq!(tick_counts, Vec::from_iter(0..=world.tick() - busy_world()?.tick()));
    Ok(())
}

#[test]
fn a_mutated_snapshot_is_refused_or_plays_on() -> Result<()> {
    let originals = [busy_world()?, recorded(0..150)?.0].map(|world| world.to_bytes().unwrap());
    let is_accepted = |mut random: Rng| {
        let bytes = mutated(&originals[random.usize(..2)], &mut random);
        let snapshot = within_memory(MEMORY_PER_BYTE * bytes.len() as u64, || Snapshot::from_bytes(&bytes));
        snapshot.map(|it| within_memory(MEMORY_TO_RUN, || play_on(World::from(&it), &mut random))).is_ok()
    };
    let seeds = cases("SUREFOOT_MUTATIONS", 3000);
    let accepted = seeds.clone().filter(|&seed| with_seed(seed, is_accepted)).count() as u64;
    assert!(accepted > seeds.end / 20, "only {accepted} mutations got past the decoder");
    Ok(())
}

#[test]
fn a_mutated_recording_is_refused_or_plays_to_a_verdict() -> Result<()> {
    let original = recorded(200..320)?.1;
    let is_played = |mut random: Rng| {
        let bytes = mutated(&original, &mut random);
        let opened = within_memory(MEMORY_PER_BYTE * bytes.len() as u64, || Recording::from_bytes(bytes));
        within_memory(MEMORY_TO_RUN, || {
            let recording = opened.ok()?;
            let mut replay = recording.replay().ok()?;
            while let Ok(Some(_)) = replay.step() {}
            play_on(replay.into_simulation(), &mut random);
            Some(())
        })
    };
    let seeds = cases("SUREFOOT_MUTATIONS", 1500);
    let played = seeds.clone().filter_map(|seed| with_seed(seed, is_played)).count() as u64;
    assert!(played > seeds.end / 20, "only {played} mutations got as far as a replay");
    Ok(())
}

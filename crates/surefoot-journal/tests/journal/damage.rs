use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use surefoot_core::{Blocks, FORMAT_VERSION};
use surefoot_journal::internal::{payload_ranges, reseal};
use surefoot_journal::{FileError, Recording, first_difference, snapshot};

use crate::fixture::{Board, Game, board, full_recording, open};

fn full_snapshot() -> Vec<u8> {
    snapshot::to_bytes::<Game>(&board(), []).unwrap()
}

fn load(bytes: &[u8]) -> Result<Board, FileError> {
    snapshot::from_bytes::<Game>(bytes, &Blocks::default())
}

#[test]
fn a_recording_cut_at_any_byte_opens_up_to_its_last_whole_block() {
    let bytes = full_recording();
    let first_keyframe_end = payload_ranges(&bytes)[1].end + 8;
    let mut ticks = Vec::new();
    for length in 0..bytes.len() {
        let opened = Recording::<Game>::from_bytes(&bytes[..length]);
        assert_eq!(opened.is_ok(), length >= first_keyframe_end, "cut at {length}");
        if let Ok(recording) = opened {
            assert!(recording.is_cut());
            recording.verify().unwrap();
            ticks.push(recording.tick_count());
        }
    }
    ticks.dedup();
    assert_eq!(ticks, Vec::from_iter(0..=14));
}

#[test]
fn zeros_that_a_crash_left_count_as_a_cut() {
    let mut bytes = full_recording();
    let blocks = payload_ranges(&bytes);
    bytes[blocks[8].start + 3..].fill(0);
    let recording = open(bytes);
    assert_eq!((recording.is_cut(), recording.tick_count()), (true, 4));
}

#[test]
fn a_snapshot_that_is_cut_or_extended_is_damaged() {
    let bytes = full_snapshot();
    assert!((1..bytes.len()).all(|length| matches!(load(&bytes[..length]), Err(FileError::Damaged { .. }))));
    assert!(matches!(load(&[&bytes[..], &[0]].concat()), Err(FileError::Damaged { .. })));
}

#[test]
fn every_flipped_bit_is_damage() {
    let flips = |bytes: Vec<u8>| {
        (64..bytes.len() * 8).map(move |bit| {
            let mut bytes = bytes.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            bytes
        })
    };
    assert!(flips(full_snapshot()).all(|bytes| matches!(load(&bytes), Err(FileError::Damaged { .. }))));
    let mut opened = flips(full_recording()).map(Recording::<Game>::from_bytes);
    assert!(opened.all(|result| matches!(result, Err(FileError::Damaged { .. }))));
}

#[test]
fn a_newer_version_is_not_taken_for_damage() {
    let mut bytes = full_snapshot();
    let version = payload_ranges(&bytes)[0].start;
    bytes[version] += 1;
    reseal(&mut bytes);
    assert!(
        matches!(load(&bytes), Err(FileError::NewerVersion { version, .. }) if version == FORMAT_VERSION + 1)
    );
}

fn mutated(original: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![0..11_u8, Just(255), any::<u8>()];
    prop::collection::vec((any::<Index>(), byte), 1..4).prop_map(move |changes| {
        let mut bytes = original.clone();
        changes.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        reseal(&mut bytes);
        bytes
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10_000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_mutated_snapshot_is_refused_or_sound(bytes in mutated(full_snapshot())) {
        if let Ok(board) = load(&bytes) {
            prop_assert_eq!(load(&snapshot::to_bytes::<Game>(&board, []).unwrap()).unwrap(), board);
        }
    }

    #[test]
    fn a_mutated_recording_is_refused_or_plays_to_a_verdict(bytes in mutated(full_recording())) {
        let Ok(recording) = Recording::<Game>::from_bytes(bytes) else { return Ok(()) };
        recording.keyframes().for_each(|frame| _ = frame.state());
        if let Ok(mut replay) = recording.replay() && replay.seek(11).is_ok() {
            prop_assert_eq!(replay.simulation().board.tick, 11);
        }
        let (verdict, difference) = (recording.verify(), first_difference(&recording, &open(full_recording())));
        if verdict.is_ok() {
            prop_assert!(difference.is_ok());
        }
    }
}

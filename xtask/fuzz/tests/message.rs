//! The seeded share of the fuzzing of messages.

use fastrand::Rng;

#[test]
fn damaged_messages_are_refused_or_leave_a_sound_world() {
    let samples = surefoot_fuzz::message_samples();
    let runs = std::env::var("SUREFOOT_MESSAGES").map_or(3000, |runs| runs.parse().unwrap());
    for seed in 0..runs {
        let mut random = Rng::with_seed(seed);
        let mut bytes = samples[random.usize(..samples.len())].clone();
        for _ in 0..random.u32(1..4) {
            let place = random.usize(..bytes.len());
            match random.u32(0..10) {
                0 => bytes.truncate(place + 1),
                1 => bytes.insert(place, random.u8(250..)),
                2..5 => bytes[place] = random.u8(..),
                5..7 => bytes[place] = [0, 1, 0x7f, 0xff][random.usize(..4)],
                _ => bytes[place] ^= 1 << random.u32(..8),
            }
        }
        assert!(std::panic::catch_unwind(|| surefoot_fuzz::message(&bytes)).is_ok(), "seed {seed}");
    }
}

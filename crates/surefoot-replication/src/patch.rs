//! Bytes, told by how they differ from others that the reader has.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{MessageError, Result};
use crate::wire::{size_of_signed, size_of_unsigned};

/// A shorter match would cost more than it saves.
const LEAST_MATCH: usize = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Patch {
    runs: Vec<Run>,
    /// The new bytes of all the runs, and then any that follow the last.
    fresh: Vec<u8>,
}

/// Some new bytes, and then some of the base's.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Run {
    fresh: u32,
    /// How much further on in the base they are than if the last run had simply gone on.
    jump: i64,
    copied: u32,
}

/// Bytes that patches are made against, with an index of their blocks.
#[derive(Clone, Debug)]
pub(crate) struct Base {
    pub bytes: Vec<u8>,
    block: usize,
    /// Where a block starts, by its hash. A wrong entry only wastes a comparison.
    starts: Vec<u32>,
}

impl Base {
    /// A longer `block` suits a base that repeats itself.
    pub fn new(bytes: Vec<u8>, block: usize) -> Self {
        let mut starts = vec![0; (2 * bytes.len() / block).next_power_of_two()];
        let mask = starts.len() - 1;
        for (index, chunk) in bytes.chunks_exact(block).enumerate().rev() {
            starts[xxh3_64(chunk) as usize & mask] = (index * block) as u32;
        }
        Self { bytes, block, starts }
    }

    /// Its patches copy only bytes that are in the same place, and are quicker to make.
    pub fn unindexed(bytes: Vec<u8>) -> Self {
        Self { bytes, block: 0, starts: Vec::new() }
    }

    pub fn patch_to(&self, target: &[u8]) -> Patch {
        let (mut patch, mut at, mut fresh_from, mut shift, mut probed) = (Patch::default(), 0, 0, 0_isize, 0);
        while at < target.len() {
            let matched = |shift: isize| {
                let base =
                    at.checked_add_signed(shift).and_then(|from| self.bytes.get(from..)).unwrap_or_default();
                base.iter().zip(&target[at..]).take_while(|(a, b)| a == b).count()
            };
            let mut best = (matched(shift), shift);
            // One of the blocks that cover this byte lines up with the base's, wherever the two go on alike.
            for start in probed.max((at + 1).saturating_sub(self.block))..=at {
                if let Some(block) = target.get(start..start + self.block) {
                    let other = self.starts[xxh3_64(block) as usize & (self.starts.len() - 1)] as isize
                        - start as isize;
                    let length = if other == best.1 { 0 } else { matched(other) };
                    if length > best.0 + LEAST_MATCH {
                        best = (length, other);
                    }
                }
            }
            probed = at + 1;
            if best.0 < LEAST_MATCH {
                at += 1;
                continue;
            }
            patch.fresh.extend_from_slice(&target[fresh_from..at]);
            patch.runs.push(Run {
                fresh: (at - fresh_from) as u32,
                jump: (best.1 - shift) as i64,
                copied: best.0 as u32,
            });
            (at, fresh_from, shift) = (at + best.0, at + best.0, best.1);
        }
        patch.fresh.extend_from_slice(&target[fresh_from..]);
        patch
    }
}

impl Patch {
    /// One that needs no base.
    pub fn whole(bytes: Vec<u8>) -> Self {
        Self { runs: Vec::new(), fresh: bytes }
    }

    /// The bytes that it takes in a message.
    pub fn size(&self) -> usize {
        let run = |run: &Run| {
            size_of_unsigned(run.fresh.into())
                + size_of_signed(run.jump)
                + size_of_unsigned(run.copied.into())
        };
        let lengths = size_of_unsigned(self.runs.len() as u64) + size_of_unsigned(self.fresh.len() as u64);
        lengths + self.runs.iter().map(run).sum::<usize>() + self.fresh.len()
    }

    /// The patch may be hostile. The result has at most `limit` bytes.
    pub fn apply(&self, base: &[u8], limit: usize) -> Result<Vec<u8>> {
        let size =
            self.runs.iter().fold(self.fresh.len(), |size, run| size.saturating_add(run.copied as usize));
        MessageError::check_size(size, limit)?;
        let (mut bytes, mut fresh, mut shift) = (Vec::new(), &self.fresh[..], 0_i64);
        let mut follow = |run: &Run| {
            bytes.extend_from_slice(fresh.split_off(..run.fresh as usize)?);
            shift = shift.checked_add(run.jump)?;
            let from = usize::try_from(shift.checked_add(bytes.len() as i64)?).ok()?;
            bytes.extend_from_slice(base.get(from..)?.get(..run.copied as usize)?);
            Some(())
        };
        MessageError::unless(
            self.runs.iter().all(|run| follow(run).is_some()),
            "a patch does not fit its base",
        )?;
        bytes.extend_from_slice(fresh);
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_patch_gives_its_target_and_costs_what_changed(
            base in vec(any::<u8>(), 0..2000), new in vec(any::<u8>(), 0..20), at in 0..2000_usize, cut in 0..50_usize,
        ) {
            let (mut target, at) = (base.clone(), at.min(base.len()));
            target.splice(at..(at + cut).min(base.len()), new.clone());
            let patch = Base::new(base.clone(), 8).patch_to(&target);
            prop_assert_eq!(patch.apply(&base, target.len()).unwrap(), target.clone());
            prop_assert_eq!(crate::encode(&patch).unwrap().len(), 1 + patch.size());
            prop_assert!(patch.size() < new.len() + 80);
            let plain = Base::unindexed(base.clone()).patch_to(&target);
            prop_assert_eq!(plain.apply(&base, target.len()).unwrap(), target);
        }
    }
}

//! Values as bytes. No other module knows of bincode.

use bincode::config::{Config, standard};
use bincode::error::DecodeError;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{MessageError, Result};

/// The first byte of every message. Every earlier version can be read.
pub const MESSAGE_VERSION: u8 = 1;
/// The most bytes in a message: 32 MiB.
pub const MAX_MESSAGE_SIZE: usize = 1 << 25;

/// Without a limit, a false length aborts the process. bincode counts an integer at its full width.
fn config() -> impl Config {
    standard().with_limit::<{ 8 * MAX_MESSAGE_SIZE }>()
}

/// Any serde value as a message: an input, an [`Ack`](crate::Ack), a command, a parcel, or a game's own type.
pub fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    // Most fit a datagram, and then never grow.
    let mut bytes = Vec::with_capacity(1200);
    bytes.push(MESSAGE_VERSION);
    bincode::serde::encode_into_std_write(value, &mut bytes, config()).map_err(MessageError::malformed)?;
    MessageError::check_size(bytes.len(), MAX_MESSAGE_SIZE).map(|()| bytes)
}

/// Reads what [`encode`] wrote. The bytes may be hostile.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    MessageError::check_size(bytes.len(), MAX_MESSAGE_SIZE)?;
    let (&version, body) = bytes.split_first().ok_or_else(|| MessageError::malformed("it is empty"))?;
    if !(1..=MESSAGE_VERSION).contains(&version) {
        return Err(MessageError::Version { version });
    }
    let (value, used) = bincode::serde::decode_from_slice(body, config()).map_err(in_words)?;
    MessageError::unless(used == body.len(), "bytes are left over").map(|()| value)
}

fn in_words(error: DecodeError) -> MessageError {
    match error {
        DecodeError::UnexpectedEnd { .. } => MessageError::malformed("it ends early"),
        DecodeError::LimitExceeded => MessageError::malformed("a list is longer than the data"),
        DecodeError::OtherString(problem) => MessageError::Malformed(problem),
        other => MessageError::malformed(other),
    }
}

/// The bytes that an unsigned integer or a length takes.
#[inline]
pub(crate) fn size_of_unsigned(value: u64) -> usize {
    match value {
        0..=250 => 1,
        251..=0xffff => 3,
        0x1_0000..=0xffff_ffff => 5,
        _ => 9,
    }
}

#[inline]
pub(crate) fn size_of_signed(value: i64) -> usize {
    size_of_unsigned(((value << 1) ^ (value >> 63)) as u64)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn sizes_are_those_that_are_written(bits: i64, shift in 0..64) {
            let value = bits >> shift;
            prop_assert_eq!(encode(&value).unwrap().len(), 1 + size_of_signed(value));
            prop_assert_eq!(encode(&(value as u64)).unwrap().len(), 1 + size_of_unsigned(value as u64));
        }
    }

    #[test]
    fn bad_bytes_are_refused_in_words() {
        let refusal = |bytes: &[u8]| decode::<String>(bytes).unwrap_err().to_string();
        assert_eq!(refusal(&[]), "the message is malformed: it is empty");
        assert_eq!(refusal(&[9, 0]), "the message has version 9, but this release reads only 1 to 1");
        assert_eq!(refusal(&[1, 0, 0]), "the message is malformed: bytes are left over");
        assert_eq!(refusal(&[1, 5, 0]), "the message is malformed: it ends early");
        assert_eq!(
            refusal(&[1, 252, 0, 0, 0, 127]),
            "the message is malformed: a list is longer than the data"
        );
    }
}

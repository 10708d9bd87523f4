use std::any::Any;

use xxhash_rust::xxh3::xxh3_64;

use super::{Blocks, ContentHash, FORMAT_VERSION, State, StateHash};
use crate::Error;

/// Bytes that do not describe a sound value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(String);

impl Malformed {
    /// An error that says what is wrong with the bytes.
    #[cold]
    pub fn new(problem: impl Into<String>) -> Self {
        Self(problem.into())
    }

    /// An error that says `problem`, unless `holds`.
    pub fn unless(holds: bool, problem: &str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::new(problem)) }
    }
}

impl From<Error> for Malformed {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}

/// Reads the bytes of a [`State`].
#[derive(Debug)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    version: u32,
    own_version: u32,
    blocks: Option<&'a Blocks>,
    /// If it is asked for: the bytes read so far, in the form in which their writer hashed them.
    hashed: Option<Vec<u8>>,
}

impl<'a> Reader<'a> {
    /// A reader of bytes in today's layout.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, version: FORMAT_VERSION, own_version: u32::MAX, blocks: None, hashed: None }
    }

    /// Reads the layout of another format version.
    pub fn with_version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Reads your own types as that version of them wrote them.
    pub fn with_own_version(self, own_version: u32) -> Self {
        Self { own_version, ..self }
    }

    #[doc(hidden)]
    pub fn with_blocks(self, blocks: &'a Blocks) -> Self {
        Self { blocks: Some(blocks), ..self }
    }

    /// The format version that wrote the bytes.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// The version of your own types that wrote the bytes, or `u32::MAX` for the latest. Snapshots and recordings
    /// hold it for you.
    pub fn own_version(&self) -> u32 {
        self.own_version
    }

    /// Whether every byte has been read.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The next `count` bytes.
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], Malformed> {
        let bytes = self.bytes.split_off(..count).ok_or_else(|| Malformed::new("the data ends early"))?;
        if let Some(hashed) = &mut self.hashed {
            hashed.extend_from_slice(bytes);
        }
        Ok(bytes)
    }

    /// The next `N` bytes.
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Malformed> {
        let mut array = [0; N];
        array.copy_from_slice(self.bytes(N)?);
        Ok(array)
    }

    /// The length of a list, which cannot have more items than there are bytes left.
    pub fn length(&mut self) -> Result<usize, Malformed> {
        let length = u32::read(self)? as usize;
        Malformed::unless(length <= self.bytes.len(), "a list is longer than the data")?;
        Ok(length)
    }

    /// Reads one value that must use every byte.
    pub fn whole<T: State>(mut self) -> Result<T, Malformed> {
        let value = T::read(&mut self)?;
        Malformed::unless(self.is_empty(), "bytes are left over")?;
        Ok(value)
    }

    /// As [`whole`](Self::whole), with the hash that the value had when it was written, whatever it has now.
    #[doc(hidden)]
    pub fn whole_with_stored_hash<T: State>(mut self) -> Result<(T, StateHash), Malformed> {
        self.hashed = Some(Vec::new());
        let value = T::read(&mut self)?;
        let hash = StateHash(xxh3_64(&self.hashed.take().unwrap_or_default()));
        self.whole::<[u8; 0]>().map(|_| (value, hash))
    }

    /// Reads a part in whose place a hashing writer puts `summary`, which gets the part and its hashed bytes.
    #[doc(hidden)]
    pub fn summarised<T, const N: usize>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Malformed>,
        summary: impl FnOnce(&T, &[u8]) -> [u8; N],
    ) -> Result<T, Malformed> {
        let start = self.hashed.as_ref().map_or(0, Vec::len);
        let part = read(self)?;
        if let Some(hashed) = &mut self.hashed {
            let summary = summary(&part, &hashed[start..]);
            hashed.splice(start.., summary);
        }
        Ok(part)
    }

    /// Reads what [`Writer::block`](super::Writer::block) wrote. Each block is built once, however often it is used.
    #[doc(hidden)]
    pub fn block<T: Any + Clone + Send + Sync>(
        &mut self,
        build: impl FnOnce(&mut Reader<'_>) -> Result<T, Malformed>,
    ) -> Result<T, Malformed> {
        let hash = ContentHash::read(self)?;
        let missing = || Malformed::new(format!("geometry {hash} is missing"));
        self.blocks.and_then(|blocks| blocks.get_block(hash)).ok_or_else(missing)?.built(|bytes| {
            let mut input = Reader::new(bytes).with_version(self.version).with_own_version(self.own_version);
            let value = build(&mut input)?;
            Malformed::unless(input.is_empty(), "bytes are left over in a block of geometry")?;
            Ok(value)
        })
    }
}

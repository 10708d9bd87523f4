use std::any::Any;

use super::{Blocks, ContentHash, FORMAT_VERSION, State};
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
    blocks: Option<&'a Blocks>,
}

impl<'a> Reader<'a> {
    /// A reader of bytes in today's layout.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, version: FORMAT_VERSION, blocks: None }
    }

    /// Reads the layout of another format version.
    pub fn with_version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    #[doc(hidden)]
    pub fn with_blocks(self, blocks: &'a Blocks) -> Self {
        Self { blocks: Some(blocks), ..self }
    }

    /// The format version that wrote the bytes.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Whether every byte has been read.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The next `count` bytes.
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], Malformed> {
        self.bytes.split_off(..count).ok_or_else(|| Malformed::new("the data ends early"))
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

    /// Reads what [`Writer::block`](super::Writer::block) wrote. Each block is built once, however often it is used.
    #[doc(hidden)]
    pub fn block<T: Any + Clone + Send + Sync>(
        &mut self,
        build: impl FnOnce(&mut Reader<'_>) -> Result<T, Malformed>,
    ) -> Result<T, Malformed> {
        let hash = ContentHash::read(self)?;
        let missing = || Malformed::new(format!("geometry {hash} is missing"));
        self.blocks.and_then(|blocks| blocks.get_block(hash)).ok_or_else(missing)?.built(|bytes| {
            let mut input = Reader::new(bytes).with_version(self.version);
            let value = build(&mut input)?;
            Malformed::unless(input.is_empty(), "bytes are left over in a block of geometry")?;
            Ok(value)
        })
    }
}

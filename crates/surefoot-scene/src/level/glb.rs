//! The binary container of glTF.

use gltf::Glb;

use super::error::{LevelError, malformed, unsupported};

const MAGIC: &[u8] = b"glTF";
const HEADER_BYTES: usize = 12;

pub(super) fn is_glb(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// Finds the JSON and the binary chunk.
pub(super) fn split(bytes: &[u8]) -> Result<Glb<'_>, LevelError> {
    let &[_, version, length, ..] = bytes.as_chunks().0 else {
        return Err(malformed("the file is cut short in its GLB header"));
    };
    let (version, length) = (u32::from_le_bytes(version), u32::from_le_bytes(length) as usize);
    if version != 2 {
        return Err(unsupported(format!("it is GLB version {version}, and only version 2 is read")));
    }
    // `Glb::from_slice` overflows on such a length.
    if length < HEADER_BYTES {
        return Err(malformed(format!("the GLB header gives an impossible length of {length} bytes")));
    }
    let Some(bytes) = bytes.get(..length) else {
        return Err(malformed(format!("the file is cut short: it has {} of {length} bytes", bytes.len())));
    };
    Glb::from_slice(bytes).map_err(|error| malformed(format!("the GLB's chunks are damaged: {error}")))
}

//! The binary container of glTF. The reader of the gltf crate refuses a chunk that it does not know.

use super::error::{LevelError, malformed, unsupported};

const MAGIC: &[u8] = b"glTF";
const HEADER_BYTES: usize = 12;

pub(super) fn is_glb(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// Finds the JSON and the binary chunk.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), LevelError> {
    let &[_, version, length, ..] = bytes.as_chunks().0 else {
        return Err(malformed("the file is cut short in its GLB header"));
    };
    let (version, length) = (u32::from_le_bytes(version), u32::from_le_bytes(length) as usize);
    if version != 2 {
        return Err(unsupported(format!("it is GLB version {version}, and only version 2 is read")));
    }
    if length < HEADER_BYTES {
        return Err(malformed(format!("the GLB header gives an impossible length of {length} bytes")));
    }
    let Some(mut rest) = bytes.get(HEADER_BYTES..length) else {
        return Err(malformed(format!("the file is cut short: it has {} of {length} bytes", bytes.len())));
    };
    let (b"JSON", json) = next_chunk(&mut rest)? else {
        return Err(malformed("the GLB's chunks are damaged: the first is not JSON"));
    };
    while !rest.is_empty() {
        if let (b"BIN\0", binary) = next_chunk(&mut rest)? {
            return Ok((json, Some(binary)));
        }
    }
    Ok((json, None))
}

/// Its type and its content.
fn next_chunk<'a>(rest: &mut &'a [u8]) -> Result<(&'a [u8; 4], &'a [u8]), LevelError> {
    let chunk = rest.split_off(..8).and_then(|header| match header.as_chunks().0 {
        [length, kind] => Some((kind, rest.split_off(..u32::from_le_bytes(*length) as usize)?)),
        _ => None,
    });
    chunk.ok_or_else(|| malformed("the GLB's chunks are damaged: one runs past the end"))
}

//! meshopt and Draco. Their output is bounded from the JSON, before any memory is taken for it.

use std::cell::Cell;

use draco_core::{DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder};
use meshoptimizer_rs::codec::{self, Filter, Mode};
use meshoptimizer_rs::{Error, Workspace};

use super::document::Meshopt;
use super::error::{LevelError, LevelErrorKind, check_limit, excerpt, malformed};
use super::level_limits::MAX_FILE_BYTES;

/// Counts what a file has decompressed to so far.
#[derive(Default)]
pub(super) struct Decompressor {
    bytes: Cell<u64>,
}

impl Decompressor {
    fn count(&self, bytes: u64) -> Result<(), LevelError> {
        self.bytes.set(self.bytes.get().saturating_add(bytes));
        check_limit("bytes after decompression", self.bytes.get(), MAX_FILE_BYTES)
    }

    pub fn meshopt(&self, json: &Meshopt, source: &[u8]) -> Result<Vec<u8>, LevelError> {
        self.count(u64::from(json.count) * u64::from(json.byte_stride))?;
        decode_view(json, source).map_err(|error| malformed(format!("its meshopt data is damaged: {error}")))
    }

    /// `points` and `triangles` are the most that the primitive's accessors allow.
    pub fn draco(&self, source: &[u8], points: u64, triangles: u64) -> Result<Mesh, LevelError> {
        let limits = DecodeLimits::default().with_max_points(points).with_max_faces(triangles);
        let limits = limits.with_max_decoded_bytes(MAX_FILE_BYTES - self.bytes.get());
        let mut mesh = Mesh::new();
        MeshDecoder::new().decode(&mut DecoderBuffer::new(source).with_limits(limits), &mut mesh).map_err(
            |error| {
                let cause = excerpt(&error.to_string());
                match error.kind() {
                    ErrorKind::LimitExceeded => LevelError::new(
                        LevelErrorKind::Limit,
                        format!("its Draco data holds more than its accessors or the limits allow: {cause}"),
                    ),
                    _ => malformed(format!("its Draco data is damaged: {cause}")),
                }
            },
        )?;
        self.count(
            (0..mesh.num_attributes()).map(|id| mesh.attribute(id).buffer().data_size() as u64).sum(),
        )?;
        Ok(mesh)
    }
}

/// The library's own call for a view refuses the newer streams of `KHR_meshopt_compression`.
fn decode_view(json: &Meshopt, source: &[u8]) -> Result<Vec<u8>, Error> {
    let (count, stride, workspace) =
        (json.count as usize, json.byte_stride as usize, &mut Workspace::default());
    let decode = match Mode::parse(&json.mode)? {
        Mode::Attributes => codec::decode_vertex_buffer,
        Mode::Triangles => codec::decode_index_buffer,
        Mode::Indices => codec::decode_index_sequence,
    };
    let mut bytes = decode(count, stride, source, workspace)?;
    match Filter::parse(json.filter.as_deref().unwrap_or("NONE"))? {
        Filter::None => {}
        Filter::Octahedral => codec::decode_filter_oct(&mut bytes, count, stride, workspace)?,
        Filter::Quaternion => codec::decode_filter_quat(&mut bytes, count, stride, workspace)?,
        Filter::Exponential => codec::decode_filter_exp(&mut bytes, count, stride, workspace)?,
    }
    Ok(bytes)
}

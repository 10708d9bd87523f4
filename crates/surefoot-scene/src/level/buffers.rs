//! The bytes behind a glTF: its binary chunk, data URIs and files beside it.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::Buffer;
use percent_encoding::percent_decode_str;

use super::compression::Decompressor;
use super::document::{Document, Draco, Meshopt, lookup};
use super::error::{LevelError, LevelErrorKind, check_limit, excerpt, malformed, unsupported};
use super::file::Folder;
use super::level_limits::MAX_FILE_BYTES;

/// Loads each buffer on first use, so that one with only images or animations may be missing.
pub(super) struct Buffers<'a> {
    document: &'a Document,
    binary_chunk: Option<&'a [u8]>,
    folder: Option<Folder<'a>>,
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
    file_bytes: Cell<u64>,
    /// The content of each compressed view.
    decompressed: Vec<OnceCell<Vec<u8>>>,
    decompressor: Decompressor,
    requires_meshopt: bool,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(
        document: &'a Document,
        binary_chunk: Option<&'a [u8]>,
        folder: Option<Folder<'a>>,
    ) -> Self {
        let loaded = vec![OnceCell::new(); document.buffers.len()];
        Self {
            document,
            binary_chunk,
            folder,
            loaded,
            file_bytes: Cell::new(0),
            decompressed: vec![OnceCell::new(); document.buffer_views.len()],
            decompressor: Decompressor::default(),
            requires_meshopt: document.requires_meshopt(),
        }
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), LevelError> {
        let view = lookup(&self.document.buffer_views, "buffer view", index)?;
        let plain = || self.range(index, view.buffer, view.byte_offset, view.byte_length);
        let bytes = match &view.extensions.meshopt {
            None => plain()?,
            Some(json) if self.requires_meshopt => self.decompress(index, json)?,
            Some(json) => plain().or_else(|_| self.decompress(index, json))?,
        };
        // Old exporters write 0 for elements that follow without a gap.
        Ok((bytes, view.byte_stride.map(|stride| stride as usize).filter(|&stride| stride != 0)))
    }

    pub(super) fn draco(
        &self,
        json: &Draco,
        points: u64,
        triangles: u64,
    ) -> Result<draco_core::Mesh, LevelError> {
        self.decompressor.draco(self.view(json.buffer_view as usize)?.0, points, triangles)
    }

    fn decompress(&self, view: usize, json: &Meshopt) -> Result<&[u8], LevelError> {
        if let Some(bytes) = self.decompressed[view].get() {
            return Ok(bytes);
        }
        let source = self.range(view, json.buffer, json.byte_offset, json.byte_length)?;
        let bytes = self
            .decompressor
            .meshopt(json, source)
            .map_err(|error| error.at(format!("buffer view {view}")))?;
        Ok(self.decompressed[view].get_or_init(|| bytes))
    }

    fn range(&self, view: usize, buffer: u32, offset: Option<u64>, length: u64) -> Result<&[u8], LevelError> {
        let (buffer, start) = (self.buffer(buffer as usize)?, offset.unwrap_or(0));
        let (end, length) = (start.saturating_add(length), buffer.len());
        if end > length as u64 {
            return Err(malformed(format!(
                "buffer view {view} ends at byte {end}, but its buffer has {length}"
            )));
        }
        Ok(&buffer[start as usize..end as usize])
    }

    fn buffer(&self, index: usize) -> Result<&[u8], LevelError> {
        let buffer = lookup(&self.document.buffers, "buffer", index)?;
        if let Some(bytes) = self.loaded[index].get() {
            return Ok(bytes);
        }
        let bytes = self.load(index, buffer).map_err(|error| match buffer.uri.as_deref() {
            Some(uri) if !is_data(uri) => error.at(format!("buffer `{}`", excerpt(uri))),
            _ => error.at(format!("buffer {index}")),
        })?;
        Ok(self.loaded[index].get_or_init(|| bytes))
    }

    fn load(&self, index: usize, buffer: &Buffer) -> Result<Cow<'a, [u8]>, LevelError> {
        let length = buffer.byte_length.0;
        let bytes: Cow<[u8]> = match (buffer.uri.as_deref(), self.binary_chunk) {
            (Some(uri), _) if is_data(uri) => decode_data(uri)?.into(),
            (Some(uri), _) => self.read_file(uri, length)?.into(),
            (None, Some(chunk)) if index == 0 => chunk.into(),
            (None, _) => return Err(malformed("it is missing: it has no URI and no binary chunk")),
        };
        if (bytes.len() as u64) < length {
            return Err(malformed(format!("it is cut short: it has {} of {length} bytes", bytes.len())));
        }
        Ok(bytes)
    }

    fn read_file(&self, uri: &str, length: u64) -> Result<Vec<u8>, LevelError> {
        let uri = uri.replace('\\', "/");
        let without_query = uri.split(['?', '#']).next().unwrap_or_default();
        let [whole, bare] =
            [&*uri, without_query].map(|it| path_from_bytes(percent_decode_str(it).collect()));
        let has_scheme = without_query.split('/').next().is_some_and(|first| first.contains(':'));
        if has_scheme || !is_relative(&whole) {
            return Err(unsupported("network URIs and absolute paths are not read; give a relative path"));
        }
        let Some(folder) = self.folder else {
            let cause = "it is a separate file, which a level read from bytes cannot have";
            return Err(LevelError::new(LevelErrorKind::Io, cause));
        };
        self.file_bytes.set(self.file_bytes.get().saturating_add(length));
        check_limit("bytes in buffer files", self.file_bytes.get(), MAX_FILE_BYTES)?;

        // Some exporters escape nothing, and some write names in Latin-1, which arrive here as UTF-8.
        let latin1: Option<Vec<u8>> = uri.chars().map(|character| u8::try_from(character).ok()).collect();
        let spellings = [Some(whole), Some(PathBuf::from(&uri)), latin1.map(path_from_bytes), Some(bare)];
        folder.read(&Vec::from_iter(spellings.into_iter().flatten()), length)
    }
}

fn is_data(uri: &str) -> bool {
    uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

/// Stricter than `Path::is_relative`, which on Windows admits `\name` and `C:name`.
fn is_relative(path: &Path) -> bool {
    !matches!(path.components().next(), Some(Component::Prefix(_) | Component::RootDir))
}

fn decode_data(uri: &str) -> Result<Vec<u8>, LevelError> {
    let (header, data) = uri.split_once(',').ok_or_else(|| malformed("its data URI has no comma"))?;
    let mut data: Vec<u8> = percent_decode_str(data).collect();
    if !header.to_ascii_lowercase().ends_with(";base64") {
        return Ok(data);
    }
    data.retain(|&byte| byte != b'=' && !byte.is_ascii_whitespace());
    STANDARD_NO_PAD.decode(data).map_err(|error| malformed(format!("its base64 is damaged: {error}")))
}

#[cfg(unix)]
fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    use std::os::unix::ffi::OsStringExt;
    std::ffi::OsString::from_vec(bytes).into()
}

#[cfg(not(unix))]
fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    super::decode(&bytes).into()
}

//! Typed reading of a glTF's buffers.
//!
//! The readers of the gltf crate panic on offsets out of range, and take every position for an f32.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use draco_core::{DataType, Mesh};
use gltf::json::accessor::sparse::Sparse;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType, Type};
use gltf::json::validation::Checked;

use super::buffers::Buffers;
use super::document::{Document, lookup};
use super::error::{LevelError, check_limit, malformed};
use super::level_limits::MAX_VERTICES;

/// Opens each accessor once, however many primitives share it.
pub(super) struct Accessors<'a> {
    pub document: &'a Document,
    pub buffers: &'a Buffers<'a>,
    opened: BTreeMap<usize, Rc<Accessor<'a>>>,
    replaced: u64,
}

/// An accessor whose every element is known to lie within its buffers.
pub(super) struct Accessor<'a> {
    count: usize,
    /// Without it, the elements that are not replaced are zero.
    dense: Option<Elements<'a>>,
    /// For the index of each replaced element, its place among the replacements.
    sparse: Option<(BTreeMap<u32, u32>, Elements<'a>)>,
}

#[derive(Clone, Copy)]
struct Format {
    component: ComponentType,
    width: usize,
    normalized: bool,
}

struct Elements<'a> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
    format: Format,
}

/// The number of elements that an accessor claims to have. No buffer is read.
pub(super) fn count(document: &Document, index: usize) -> Result<u64, LevelError> {
    let count = lookup(&document.accessors, "accessor", index)?.count.0;
    check_limit("elements", count, MAX_VERTICES).map_err(|error| error.at(format!("accessor {index}")))?;
    Ok(count)
}

impl<'a> Accessors<'a> {
    pub(super) fn new(document: &'a Document, buffers: &'a Buffers<'a>) -> Self {
        Self { document, buffers, opened: BTreeMap::new(), replaced: 0 }
    }

    /// Scalars serve as indices, so they must be unsigned integers.
    fn format(&self, index: usize, wanted: Type) -> Result<Format, LevelError> {
        let json = lookup(&self.document.accessors, "accessor", index)?;
        match (&json.type_, &json.component_type) {
            (&Checked::Valid(found), &Checked::Valid(GenericComponentType(component)))
                if found == wanted && (wanted != Type::Scalar || is_unsigned(component)) =>
            {
                Ok(Format {
                    component,
                    width: wanted.multiplicity(),
                    normalized: json.normalized && wanted != Type::Scalar,
                })
            }
            _ => Err(malformed(format!("accessor {index} has the wrong type for its use"))),
        }
    }

    /// An accessor whose data is the attribute `id` of a Draco mesh.
    pub(super) fn decoded(
        &self,
        index: usize,
        wanted: Type,
        mesh: &Mesh,
        id: u32,
    ) -> Result<Accessor<'a>, LevelError> {
        let (format, count) = (self.format(index, wanted)?, mesh.num_points());
        let attribute =
            mesh.attribute_by_unique_id(id).filter(|it| usize::from(it.num_components()) == format.width);
        let attribute =
            attribute.ok_or_else(|| malformed(format!("its Draco data has nothing for accessor {index}")))?;
        let is_whole = !matches!(attribute.data_type(), DataType::Float32 | DataType::Float64);
        let unit = if format.normalized && is_whole { largest(format.component) as f32 } else { 1.0 };
        let values = attribute.read_f32s(count, format.width).into_iter();
        let bytes = values.flat_map(|value| (value / unit).to_le_bytes()).collect();
        let format = Format { component: ComponentType::F32, ..format };
        Ok(Accessor {
            count,
            dense: Some(Elements { bytes, stride: 4 * format.width, format }),
            sparse: None,
        })
    }

    pub(super) fn open(&mut self, index: usize, wanted: Type) -> Result<Rc<Accessor<'a>>, LevelError> {
        let (count, format) = (count(self.document, index)? as usize, self.format(index, wanted)?);
        if let Some(accessor) = self.opened.get(&index) {
            return Ok(Rc::clone(accessor));
        }
        let json = &self.document.accessors[index];
        let offset = json.byte_offset.map_or(0, |offset| offset.0);
        let dense =
            json.buffer_view.map(|view| self.elements(view.value(), offset, count, format)).transpose()?;
        let sparse = json.sparse.as_ref().map(|sparse| self.sparse(sparse, count, format)).transpose()?;
        Ok(Rc::clone(self.opened.entry(index).or_insert(Rc::new(Accessor { count, dense, sparse }))))
    }

    fn elements(
        &self,
        view: usize,
        offset: u64,
        count: usize,
        format: Format,
    ) -> Result<Elements<'a>, LevelError> {
        let (bytes, stride) = self.buffers.view(view)?;
        let size = format.width * format.component.size();
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(malformed(format!(
                "buffer view {view} has a stride of {stride} for elements of {size} bytes"
            )));
        }
        let span = count.checked_sub(1).map_or(0, |last| last as u128 * stride as u128 + size as u128);
        let (end, length) = (u128::from(offset) + span, bytes.len());
        if end > length as u128 {
            return Err(malformed(format!(
                "an accessor ends at byte {end}, but buffer view {view} has {length}"
            )));
        }
        Ok(Elements { bytes: bytes[offset as usize..].into(), stride, format })
    }

    fn sparse(
        &mut self,
        sparse: &Sparse,
        count: usize,
        format: Format,
    ) -> Result<(BTreeMap<u32, u32>, Elements<'a>), LevelError> {
        self.replaced = self.replaced.saturating_add(sparse.count.0);
        check_limit("elements in sparse accessors", self.replaced, MAX_VERTICES)?;
        let (Sparse { indices, values, .. }, replaced) = (sparse, sparse.count.0 as usize);
        let index_format = match indices.component_type {
            Checked::Valid(IndexComponentType(component)) if is_unsigned(component) => {
                Format { component, width: 1, normalized: false }
            }
            _ => return Err(malformed("the indices of a sparse accessor must be unsigned integers")),
        };
        let indices =
            self.elements(indices.buffer_view.value(), indices.byte_offset.0, replaced, index_format)?;
        let values = self.elements(values.buffer_view.value(), values.byte_offset.0, replaced, format)?;

        let place_of = |place: usize| match indices.component(place, 0) as u32 {
            index if (index as usize) < count => Ok((index, place as u32)),
            index => Err(malformed(format!("a sparse accessor replaces element {index}, but has {count}"))),
        };
        Ok(((0..replaced).map(place_of).collect::<Result<_, _>>()?, values))
    }
}

impl Accessor<'_> {
    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// The element at an index below the count. `N` is the width of the type that was asked for.
    pub(super) fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let replacement = self
            .sparse
            .as_ref()
            .and_then(|(places, values)| places.get(&(index as u32)).map(|&place| (values, place as usize)));
        match replacement.or(self.dense.as_ref().map(|dense| (dense, index))) {
            Some((elements, index)) => std::array::from_fn(|component| elements.component(index, component)),
            None => [0.0; N],
        }
    }
}

impl Elements<'_> {
    /// An f64 holds every type of component exactly.
    fn component(&self, element: usize, component: usize) -> f64 {
        let b = &self.bytes[element * self.stride + component * self.format.component.size()..];
        let value = match self.format.component {
            ComponentType::I8 => f64::from(b[0].cast_signed()),
            ComponentType::U8 => f64::from(b[0]),
            ComponentType::I16 => f64::from(i16::from_le_bytes([b[0], b[1]])),
            ComponentType::U16 => f64::from(u16::from_le_bytes([b[0], b[1]])),
            ComponentType::U32 => f64::from(u32::from_le_bytes([b[0], b[1], b[2], b[3]])),
            ComponentType::F32 => return f64::from(f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
        };
        let largest = largest(self.format.component);
        match self.format.normalized {
            true if value < -largest => -1.0,
            true => value / largest,
            false => value,
        }
    }
}

/// The value that stands for 1 in a normalised accessor.
fn largest(component: ComponentType) -> f64 {
    match component {
        ComponentType::I8 => i8::MAX.into(),
        ComponentType::U8 => u8::MAX.into(),
        ComponentType::I16 => i16::MAX.into(),
        ComponentType::U16 => u16::MAX.into(),
        ComponentType::U32 => u32::MAX.into(),
        ComponentType::F32 => 1.0,
    }
}

fn is_unsigned(component: ComponentType) -> bool {
    matches!(component, ComponentType::U8 | ComponentType::U16 | ComponentType::U32)
}

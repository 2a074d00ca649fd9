use std::ops::RangeInclusive;

use pleach_geometry::glam::{DMat4, DVec4};

use super::buffers::Buffers;
use super::json::{self, Int};
use crate::reader::{ReadError, WithLocation};

/// An accessor whose bounds have been checked. Elements are decoded on demand, so that a primitive pays only for the
/// elements that it uses.
pub(super) struct Accessor<'a> {
    pub(super) count: usize,
    pub(super) components: usize,
    component: ComponentType,
    normalized: bool,
    /// The buffer view's data. Without a buffer view, elements are zero.
    dense: Option<Elements<'a>>,
    /// The indices of the sparse elements, in rising order, and their values.
    sparse: Option<(Vec<usize>, Elements<'a>)>,
}

/// The decoded contents of a Draco-compressed primitive.
pub(super) struct DecodedPrimitive {
    pub(super) indices: Vec<u32>,
    pub(super) attributes: Vec<Option<DecodedAttribute>>,
}

pub(super) struct DecodedAttribute {
    pub(super) bytes: Vec<u8>,
    pub(super) component_type: Int,
    pub(super) components: usize,
    pub(super) count: usize,
}

#[derive(Clone, Copy)]
enum ComponentType {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl<'a> Accessor<'a> {
    /// Opens an accessor whose elements were decoded from a Draco stream.
    pub(super) fn from_decoded(
        file: &json::File,
        array: &'a DecodedAttribute,
        index: Int,
        allowed_components: RangeInclusive<usize>,
    ) -> Result<Self, ReadError> {
        let DecodedAttribute { ref bytes, component_type, components, count } = *array;
        let component = ComponentType::new(component_type)?;
        let normalized = index.of(&file.accessors, "accessor")?.normalized;
        let stride = components * component.size();
        if !allowed_components.contains(&components) || bytes.len() != stride * count {
            return Err(ReadError::malformed(format!("{components} components do not fit its use")))
                .at("accessor", index);
        }
        Ok(Self {
            count,
            components,
            component,
            normalized,
            dense: Some(Elements { bytes, stride }),
            sparse: None,
        })
    }

    /// `allowed_components` are the numbers of components per element that the caller accepts.
    pub(super) fn open(
        file: &json::File,
        buffers: &'a Buffers<'_>,
        index: Int,
        allowed_components: RangeInclusive<usize>,
    ) -> Result<Self, ReadError> {
        Self::validate(index.of(&file.accessors, "accessor")?, buffers, allowed_components)
            .at("accessor", index)
    }

    fn validate(
        accessor: &json::Accessor,
        buffers: &'a Buffers<'_>,
        allowed_components: RangeInclusive<usize>,
    ) -> Result<Self, ReadError> {
        let json::Accessor { count: Int(count), element_type, normalized, .. } = accessor;
        let components = [1, 2, 3, 4, 16]
            .into_iter()
            .zip(["SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"])
            .find(|(components, name)| name == element_type && allowed_components.contains(components));
        let (components, _) = components
            .ok_or_else(|| ReadError::malformed(format!("the type {element_type:?} does not fit its use")))?;
        let component = ComponentType::new(accessor.component_type)?;
        let size = components * component.size();
        let dense =
            accessor.buffer_view.map(|view| Elements::new(buffers, view, accessor.byte_offset, *count, size));
        let sparse = accessor.sparse.as_ref().map(|sparse| open_sparse(buffers, sparse, *count, size));
        let dense = dense.transpose()?;
        let sparse = sparse.transpose()?;
        Ok(Self { count: *count, components, component, normalized: *normalized, dense, sparse })
    }

    /// Checks that there is one element per vertex. `index` is the accessor's own, for the message.
    pub(super) fn expect_count(&self, index: Int, vertices: usize) -> Result<(), ReadError> {
        match self.count {
            count if count == vertices => Ok(()),
            count => Err(ReadError::malformed(format!(
                "accessor {index} has {count} elements for {vertices} vertices"
            ))),
        }
    }

    /// The element at an index below `count`. Missing components are zero.
    pub(super) fn get(&self, index: usize) -> DVec4 {
        self.column(index, 0)
    }

    /// An element of an accessor of matrices.
    pub(super) fn matrix(&self, index: usize) -> DMat4 {
        DMat4::from_cols_array_2d(&[0, 1, 2, 3].map(|column| self.column(index, column).to_array()))
    }

    /// Whether the last three elements are all zero, which does not happen in an undamaged mesh.
    pub(super) fn ends_in_zeros(&self) -> bool {
        self.dense.is_some()
            && self.count >= 3
            && (self.count - 3..self.count).all(|index| self.get(index) == DVec4::ZERO)
    }

    #[inline]
    fn column(&self, index: usize, column: usize) -> DVec4 {
        let replaced =
            self.sparse.as_ref().and_then(|(at, values)| Some(values.get(at.binary_search(&index).ok()?)));
        let mut element = DVec4::ZERO;
        if let Some(bytes) = replaced.or_else(|| self.dense.as_ref().map(|dense| dense.get(index))) {
            for axis in 0..self.components.min(4) {
                element[axis] = self.component.read(&bytes[(4 * column + axis) * self.component.size()..]);
            }
        }
        match self.component.max_value() {
            Some(max_value) if self.normalized => (element / max_value).max(DVec4::NEG_ONE),
            _ => element,
        }
    }

    pub(super) fn indices(&self) -> Result<impl Iterator<Item = u32>, ReadError> {
        if self.normalized || !self.component.is_unsigned() {
            return Err(ReadError::malformed("its indices are not unsigned whole numbers"));
        }
        Ok((0..self.count).map(|index| self.get(index).x as u32))
    }
}

fn open_sparse<'a>(
    buffers: &'a Buffers<'_>,
    json::Sparse { count: Int(count), indices, values }: &json::Sparse,
    dense_count: usize,
    size: usize,
) -> Result<(Vec<usize>, Elements<'a>), ReadError> {
    let component = ComponentType::new(indices.component_type)?;
    let indices = Elements::new(buffers, indices.buffer_view, indices.byte_offset, *count, component.size())?;
    buffers.charge(*count)?;
    let indices: Vec<_> = (0..*count).map(|index| component.read(indices.get(index)) as usize).collect();
    let in_range = indices.last().is_none_or(|&last| last < dense_count);
    if !(component.is_unsigned() && in_range && indices.is_sorted_by(|a, b| a < b)) {
        return Err(ReadError::malformed(format!(
            "its sparse indices do not rise from 0 to below {dense_count}"
        )));
    }
    Ok((indices, Elements::new(buffers, values.buffer_view, values.byte_offset, *count, size)?))
}

impl<'a> Elements<'a> {
    fn new(
        buffers: &'a Buffers<'_>,
        view: Int,
        offset: Int,
        count: usize,
        size: usize,
    ) -> Result<Self, ReadError> {
        let (bytes, stride) = buffers.view(view)?;
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(ReadError::malformed(format!(
                "the stride of buffer view {view} is less than one element"
            )));
        }
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let overrun =
            || ReadError::malformed(format!("its {count} elements run past the end of buffer view {view}"));
        Ok(Self {
            bytes: bytes.get(offset.0..).and_then(|rest| rest.get(..length)).ok_or_else(overrun)?,
            stride,
        })
    }

    fn get(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..]
    }
}

impl ComponentType {
    fn new(code: Int) -> Result<Self, ReadError> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(ReadError::malformed(format!("there is no component type {code}"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    /// The value that maps to 1 in a normalised accessor.
    fn max_value(self) -> Option<f64> {
        match self {
            Self::I8 => Some(i8::MAX.into()),
            Self::U8 => Some(u8::MAX.into()),
            Self::I16 => Some(i16::MAX.into()),
            Self::U16 => Some(u16::MAX.into()),
            Self::U32 => Some(u32::MAX.into()),
            Self::F32 => None,
        }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

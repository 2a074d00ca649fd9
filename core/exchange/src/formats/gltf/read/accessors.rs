use std::ops::RangeInclusive;

use pleach_geometry::glam::{DMat4, DVec4};

use super::buffers::Buffers;
use super::json::{self, Int};
use crate::reader::{Fault, Locate};

/// An accessor whose bounds have been checked. Elements are decoded one at a time, so that a primitive pays
/// only for those that it uses.
pub(super) struct Accessor<'a> {
    pub(super) count: usize,
    pub(super) width: usize,
    component: Component,
    normalized: bool,
    /// Without it, elements are zero.
    dense: Option<Elements<'a>>,
    /// The elements that are replaced, in rising order, and their values.
    sparse: Option<(Vec<usize>, Elements<'a>)>,
}

/// What a compressed primitive holds.
pub(super) struct Unpacked {
    pub(super) indices: Vec<u32>,
    pub(super) arrays: Vec<Option<UnpackedArray>>,
}

pub(super) struct UnpackedArray {
    pub(super) bytes: Vec<u8>,
    pub(super) component_type: Int,
    pub(super) width: usize,
    pub(super) count: usize,
}

#[derive(Clone, Copy)]
enum Component {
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
    /// For an accessor whose elements were compressed with the rest of their primitive.
    pub(super) fn unpacked(
        file: &json::File,
        array: &'a UnpackedArray,
        index: Int,
        widths: RangeInclusive<usize>,
    ) -> Result<Self, Fault> {
        let UnpackedArray { ref bytes, component_type, width, count } = *array;
        let component = Component::new(component_type)?;
        let normalized = index.of(&file.accessors, "accessor")?.normalized;
        let stride = width * component.size();
        if !widths.contains(&width) || bytes.len() != stride * count {
            return Err(Fault::malformed(format!("{width} components do not fit its use")))
                .at("accessor", index);
        }
        Ok(Self {
            count,
            width,
            component,
            normalized,
            dense: Some(Elements { bytes, stride }),
            sparse: None,
        })
    }

    /// `widths` are the numbers of components that the caller can use.
    pub(super) fn open(
        file: &json::File,
        buffers: &'a Buffers<'_>,
        index: Int,
        widths: RangeInclusive<usize>,
    ) -> Result<Self, Fault> {
        Self::check(index.of(&file.accessors, "accessor")?, buffers, widths).at("accessor", index)
    }

    fn check(
        accessor: &json::Accessor,
        buffers: &'a Buffers<'_>,
        widths: RangeInclusive<usize>,
    ) -> Result<Self, Fault> {
        let json::Accessor { count: Int(count), shape, normalized, .. } = accessor;
        let width = [1, 2, 3, 4, 16]
            .into_iter()
            .zip(["SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"])
            .find(|(width, name)| name == shape && widths.contains(width));
        let (width, _) =
            width.ok_or_else(|| Fault::malformed(format!("the type {shape:?} does not fit its use")))?;
        let component = Component::new(accessor.component_type)?;
        let size = width * component.size();
        let dense =
            accessor.buffer_view.map(|view| Elements::new(buffers, view, accessor.byte_offset, *count, size));
        let sparse = accessor.sparse.as_ref().map(|sparse| open_sparse(buffers, sparse, *count, size));
        let dense = dense.transpose()?;
        let sparse = sparse.transpose()?;
        Ok(Self { count: *count, width, component, normalized: *normalized, dense, sparse })
    }

    /// `index` is its own, for the message.
    pub(super) fn expect_count(&self, index: Int, vertices: usize) -> Result<(), Fault> {
        match self.count {
            count if count == vertices => Ok(()),
            count => Err(Fault::malformed(format!(
                "accessor {index} has {count} elements for {vertices} vertices"
            ))),
        }
    }

    /// An element below `count`, with zero for the components that it lacks.
    pub(super) fn get(&self, index: usize) -> DVec4 {
        self.column(index, 0)
    }

    /// An element of an accessor of matrices.
    pub(super) fn matrix(&self, index: usize) -> DMat4 {
        DMat4::from_cols_array_2d(&[0, 1, 2, 3].map(|column| self.column(index, column).to_array()))
    }

    /// Whether its last three elements are all zero, which those of no sound mesh are.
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
            for lane in 0..self.width.min(4) {
                element[lane] = self.component.read(&bytes[(4 * column + lane) * self.component.size()..]);
            }
        }
        match self.component.largest().filter(|_| self.normalized) {
            Some(largest) => (element / largest).max(DVec4::NEG_ONE),
            None => element,
        }
    }

    pub(super) fn indices(&self) -> Result<impl Iterator<Item = u32>, Fault> {
        if self.normalized || !self.component.is_unsigned() {
            return Err(Fault::malformed("its indices are not unsigned whole numbers"));
        }
        Ok((0..self.count).map(|index| self.get(index).x as u32))
    }
}

fn open_sparse<'a>(
    buffers: &'a Buffers<'_>,
    json::Sparse { count: Int(count), indices, values }: &json::Sparse,
    dense_count: usize,
    size: usize,
) -> Result<(Vec<usize>, Elements<'a>), Fault> {
    let component = Component::new(indices.component_type)?;
    let indices = Elements::new(buffers, indices.buffer_view, indices.byte_offset, *count, component.size())?;
    buffers.spend(*count)?;
    let indices: Vec<_> = (0..*count).map(|index| component.read(indices.get(index)) as usize).collect();
    let in_range = indices.last().is_none_or(|&last| last < dense_count);
    if !(component.is_unsigned() && in_range && indices.is_sorted_by(|a, b| a < b)) {
        return Err(Fault::malformed(format!(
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
    ) -> Result<Self, Fault> {
        let (bytes, stride) = buffers.view(view)?;
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(Fault::malformed(format!(
                "the stride of buffer view {view} is less than one element"
            )));
        }
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let overrun =
            || Fault::malformed(format!("its {count} elements run past the end of buffer view {view}"));
        Ok(Self {
            bytes: bytes.get(offset.0..).and_then(|rest| rest.get(..length)).ok_or_else(overrun)?,
            stride,
        })
    }

    fn get(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..]
    }
}

impl Component {
    fn new(code: Int) -> Result<Self, Fault> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(Fault::malformed(format!("there is no component type {code}"))),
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

    /// What stands for 1 when it is normalised.
    fn largest(self) -> Option<f64> {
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

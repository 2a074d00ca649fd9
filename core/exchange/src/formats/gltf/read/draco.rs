//! `KHR_draco_mesh_compression`.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder, PointIndex};

use super::accessors::{DecodedAttribute, DecodedPrimitive};
use super::buffers::Buffers;
use super::json::Int;
use crate::reader::{ReadError, WithLocation};

/// Decodes the triangles, and the attributes with these ids in the stream.
pub(super) fn decode(
    buffers: &Buffers<'_>,
    view: Int,
    ids: &[Option<Int>],
) -> Result<DecodedPrimitive, ReadError> {
    let left = buffers.budget.get() as u64;
    let limits = DecodeLimits::default()
        .with_max_points(left)
        .with_max_faces(left / 3)
        .with_max_decoded_bytes(left * 32);
    let mut stream = DecoderBuffer::new(buffers.view(view)?.0).with_limits(limits);
    let mut mesh = draco_core::Mesh::new();
    let decoded = MeshDecoder::new().decode(&mut stream, &mut mesh).map_err(|error| match error.kind() {
        ErrorKind::LimitExceeded => {
            ReadError::too_large(format!("its Draco stream expands too far: {error}"))
        }
        _ => ReadError::malformed(format!("its Draco stream is damaged: {error}")),
    });
    decoded.at("buffer view", view)?;
    buffers.charge(mesh.num_points())?;

    let array = |id: &Option<Int>| id.map(|id| attribute(&mesh, id).at("Draco attribute", id)).transpose();
    let attributes = ids.iter().map(array).collect::<Result<_, _>>()?;
    Ok(DecodedPrimitive { indices: mesh.faces().iter().flatten().map(|point| point.0).collect(), attributes })
}

fn attribute(mesh: &draco_core::Mesh, id: Int) -> Result<DecodedAttribute, ReadError> {
    let attribute = mesh
        .attribute_by_unique_id(id.0 as u32)
        .ok_or_else(|| ReadError::malformed("it is not in the stream"))?;
    let component_type = Int(match attribute.data_type() {
        DataType::Int8 => 5120,
        DataType::Uint8 => 5121,
        DataType::Int16 => 5122,
        DataType::Uint16 => 5123,
        DataType::Uint32 => 5125,
        DataType::Float32 => 5126,
        other => return Err(ReadError::malformed(format!("glTF has no type {other:?}"))),
    });
    let stride = attribute.byte_stride() as usize;
    let values = attribute.buffer().data();
    let count = mesh.num_points();
    let mut bytes = Vec::new();
    for point in 0..count as u32 {
        let start = (attribute.mapped_index(PointIndex(point)).0 as usize).saturating_mul(stride);
        let value = values.get(start..).and_then(|rest| rest.get(..stride));
        bytes
            .extend(value.ok_or_else(|| ReadError::malformed(format!("it has no value for point {point}")))?);
    }
    Ok(DecodedAttribute { bytes, component_type, components: attribute.num_components().into(), count })
}

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use pleach_geometry::glam::{Affine2, Vec2, Vec3, Vec4};
use pleach_geometry::{Color, GeometryError, Mesh, MeshBuilder, Topology, build_with_progress};

use super::Context;
use super::accessors::{Accessor, DecodedPrimitive};
use super::json::{self, Int};
use super::pose::{Pose, Vertices};
use crate::reader::text::zero_tail_warning;
use crate::reader::{ReadError, crease_angle};

/// A buffer that ends in more zero bytes than this may be damaged.
const MAX_PADDING: usize = 5;

/// Identifies the data of one primitive: its accessors and how they are interpreted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PrimitiveKey {
    pub(super) layout: Layout,
    mode: Int,
    indices: Option<Int>,
    /// The accessors of positions (always present), normals, colours and texture coordinates.
    attributes: [Option<Int>; 4],
    /// The buffer view of a Draco stream, and the id of each attribute in it.
    draco: Option<(Int, [Option<Int>; 4])>,
    /// The bits of the texture transform, which is baked into the texture coordinates.
    uv_transform: [u32; 6],
}

/// What primitives must have in common to make one mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Layout {
    topology: Topology,
    has_normals: bool,
    pub(super) has_colors: bool,
    has_uvs: bool,
}

/// The concatenated data of primitives with one layout.
#[derive(Default)]
pub(super) struct MergedPrimitives {
    indices: Vec<u32>,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    colors: Vec<Color>,
    uvs: Vec<Vec2>,
}

impl PrimitiveKey {
    /// `None` for a primitive without positions.
    pub(super) fn of(primitive: &json::Primitive, file: &json::File) -> Result<Option<Self>, ReadError> {
        let material = primitive.material.map(|index| index.of(&file.materials, "material")).transpose()?;
        let texture = material.and_then(|material| material.pbr().base_color_texture);
        let names = [
            "POSITION",
            "NORMAL",
            "COLOR_0",
            &format!("TEXCOORD_{}", texture.map_or(Int(0), json::TextureUse::set)),
        ];
        let attributes @ [Some(_), normals, colors, uvs] =
            names.map(|name| primitive.attributes.get(name).copied())
        else {
            return Ok(None);
        };
        let draco = primitive.extensions.draco.as_ref().filter(|_| cfg!(feature = "draco"));
        let draco =
            draco.map(|draco| (draco.buffer_view, names.map(|name| draco.attributes.get(name).copied())));
        let uv_transform =
            texture.map_or(Affine2::IDENTITY, json::TextureUse::transform).to_cols_array().map(f32::to_bits);
        // A Draco stream holds a triangle list, whatever the original mode.
        let mode = primitive.mode.filter(|_| draco.is_none()).unwrap_or(Int(4));
        let layout = Layout {
            topology: match mode.0 {
                0 => Topology::Points,
                1..=3 => Topology::Lines,
                4..=6 => Topology::Triangles,
                _ => return Err(ReadError::malformed(format!("there is no mode {mode}"))),
            },
            has_normals: normals.is_some(),
            has_colors: colors.is_some(),
            has_uvs: uvs.is_some(),
        };
        Ok(Some(Self { layout, mode, indices: primitive.indices, attributes, draco, uv_transform }))
    }

    /// The primitive's number of indices, as a measure of progress.
    pub(super) fn size(self, file: &json::File) -> usize {
        let counted = self.indices.or(self.attributes[0]).and_then(|index| file.accessors.get(index.0));
        counted.map_or(0, |accessor| accessor.count.0)
    }

    /// The indices as a plain list of points, lines or triangles, and whether their accessor ends in zeros.
    fn elements(
        self,
        context: &Context<'_>,
        vertices: usize,
        decoded: Option<Vec<u32>>,
    ) -> Result<(Vec<u32>, bool), ReadError> {
        let Context { file, buffers, .. } = context;
        let mut ends_in_zeros = false;
        let listed: Vec<u32> = match (decoded, self.indices) {
            (Some(decoded), _) => buffers.charge(decoded.len()).map(|()| decoded)?,
            (None, Some(index)) => {
                let listed = Accessor::open(file, buffers, index, 1..=1)?;
                buffers.charge(listed.count)?;
                ends_in_zeros = listed.ends_in_zeros();
                listed.indices()?.collect()
            }
            (None, None) => buffers.charge(vertices).map(|()| (0..vertices as u32).collect())?,
        };
        if let Some(&index) = listed.iter().find(|&&index| index as usize >= vertices) {
            return Err(GeometryError::IndexOutOfRange { index, vertices }.into());
        }
        let indices = expand_to_list(self.mode, listed);
        let per_element = self.layout.topology.indices_per_element();
        if !indices.len().is_multiple_of(per_element) {
            return Err(GeometryError::PartialElement { indices: indices.len(), per_element }.into());
        }
        Ok((indices, ends_in_zeros))
    }
}

impl MergedPrimitives {
    /// Returns whether the primitive has anything to draw.
    pub(super) fn append(
        &mut self,
        context: &mut Context<'_>,
        primitive: &json::Primitive,
        key: PrimitiveKey,
        pose: &Pose<'_>,
    ) -> Result<bool, ReadError> {
        let file = context.file;
        let buffers = &context.buffers;
        let skin_names = pose.skin_attributes(primitive);
        let skin_attributes = skin_names.iter().map(|name| primitive.attributes.get(name).copied());
        let attributes = Vec::from_iter(key.attributes.into_iter().chain(skin_attributes));
        let decoded: Option<DecodedPrimitive> = match key.draco.zip(primitive.extensions.draco.as_ref()) {
            #[cfg(feature = "draco")]
            Some(((view, ids), draco)) => {
                let skin_ids = skin_names.iter().map(|name| draco.attributes.get(name).copied());
                Some(super::draco::decode(buffers, view, &Vec::from_iter(ids.into_iter().chain(skin_ids)))?)
            }
            _ => None,
        };
        let (listed, decoded) =
            decoded.map(|decoded| (Some(decoded.indices), decoded.attributes)).unwrap_or_default();
        let open = |slot: usize, allowed_components: RangeInclusive<usize>| {
            let open = |index| match decoded.get(slot) {
                Some(Some(array)) => Accessor::from_decoded(file, array, index, allowed_components),
                _ => Accessor::open(file, buffers, index, allowed_components),
            };
            attributes[slot].map(|index| Ok::<_, ReadError>((index, open(index)?))).transpose()
        };
        let Some((_, positions)) = open(0, 3..=3)? else { return Ok(false) };
        let (mut indices, indices_end_in_zeros) = key.elements(context, positions.count, listed)?;
        if buffers.trailing_zeros > MAX_PADDING
            && (indices_end_in_zeros
                || positions.ends_in_zeros()
                || open(1, 3..=3)?.is_some_and(|(_, normals)| normals.ends_in_zeros()))
        {
            context.warnings.add(zero_tail_warning(buffers.trailing_zeros));
        }
        let used = drop_unused(&mut indices, positions.count);
        let first = self.positions.len();
        let first_index = self.indices.len();
        self.indices.extend(indices.into_iter().map(|index| first as u32 + index));
        self.positions.extend(used.iter().map(|&vertex| positions.get(vertex as usize).truncate().as_vec3()));

        let warnings = &mut *context.warnings;
        let mut attribute = |slot: usize, allowed_components: RangeInclusive<usize>| {
            let Some((index, accessor)) = open(slot, allowed_components)? else {
                return Ok::<_, ReadError>(Vec::new().into_iter());
            };
            accessor.expect_count(index, positions.count)?;
            // A colour without alpha is opaque.
            let absent = if accessor.components < 4 { Vec4::W } else { Vec4::ZERO };
            let mut values: Vec<_> =
                used.iter().map(|&vertex| accessor.get(vertex as usize).as_vec4() + absent).collect();
            if !values.iter().all(|value| value.is_finite()) {
                warnings.add(format!("accessor {index}: values that are not finite are taken as zero"));
                for value in &mut values {
                    if !value.is_finite() {
                        *value = Vec4::W;
                    }
                }
            }
            Ok(values.into_iter())
        };
        self.normals.extend(attribute(1, 3..=3)?.map(Vec4::truncate));
        self.colors.extend(attribute(2, 3..=4)?.map(|c| Color { r: c.x, g: c.y, b: c.z, a: c.w }));
        let transform = Affine2::from_cols_array(&key.uv_transform.map(f32::from_bits));
        self.uvs.extend(attribute(3, 2..=2)?.map(|uv| transform.transform_point2(uv.truncate().truncate())));

        let mut influences = Vec::new();
        for slot in key.attributes.len()..attributes.len() {
            let Some((index, accessor)) = open(slot, 4..=4)? else { continue };
            accessor.expect_count(index, positions.count).and(buffers.charge(used.len()))?;
            influences.push(accessor);
        }
        let normals = self.normals.get_mut(first..).unwrap_or_default();
        let mut vertices = Vertices {
            used: &used,
            count: positions.count,
            positions: &mut self.positions[first..],
            normals,
        };
        pose.morph(context, primitive, &mut vertices)?;
        if pose.skin(influences.as_chunks().0, &mut vertices)? && key.layout.topology == Topology::Triangles {
            for triangle in self.indices[first_index..].chunks_exact_mut(3) {
                triangle.reverse();
            }
        }
        if !self.positions[first..].iter().all(|position| position.is_finite()) {
            return Err(GeometryError::NotFinite { what: "a vertex position" }.into());
        }
        Ok(!used.is_empty())
    }

    pub(super) fn into_mesh(
        self,
        layout: Layout,
        on_progress: impl FnMut(f64) -> Result<(), ReadError>,
    ) -> Result<Option<Arc<Mesh>>, ReadError> {
        if self.indices.is_empty() {
            return Ok(None);
        }
        let mut builder = MeshBuilder::new(layout.topology, self.positions).indices(self.indices);
        builder = if layout.has_normals {
            builder.normals(self.normals)
        } else {
            builder.creased_normals(crease_angle())
        };
        if layout.has_colors {
            builder = builder.colors(self.colors);
        }
        if layout.has_uvs {
            builder = builder.uvs(self.uvs);
        }
        build_with_progress(builder, on_progress).map(Some)
    }
}

/// Expands loops, strips and fans to plain lists.
fn expand_to_list(mode: Int, listed: Vec<u32>) -> Vec<u32> {
    let segments = listed.array_windows::<2>().copied();
    match mode.0 {
        2 if let [first, .., last] = listed[..] => segments.chain([[last, first]]).flatten().collect(),
        2 | 3 => segments.flatten().collect(),
        5 => {
            let orient =
                |(index, &[a, b, c]): (usize, &[u32; 3])| if index % 2 == 0 { [a, b, c] } else { [a, c, b] };
            listed.array_windows::<3>().enumerate().flat_map(orient).collect()
        }
        6 => segments.skip(1).flat_map(|[a, b]| [a, b, listed[0]]).collect(),
        _ => listed,
    }
}

/// Returns the vertices in use, in order, and renumbers the indices to match. Many primitives may share one large
/// accessor, so the cost is proportional to the number of indices.
fn drop_unused(indices: &mut [u32], available: usize) -> Vec<u32> {
    let used: Vec<u32> = if available <= indices.len() {
        let mut is_used = vec![false; available];
        for &index in indices.iter() {
            is_used[index as usize] = true;
        }
        (0..available as u32).filter(|&vertex| is_used[vertex as usize]).collect()
    } else {
        BTreeSet::from_iter(indices.iter().copied()).into_iter().collect()
    };
    if used.len() < available {
        for index in indices.iter_mut() {
            *index = used.partition_point(|vertex| vertex < index) as u32;
        }
    }
    used
}

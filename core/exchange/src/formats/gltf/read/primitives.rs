use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use pleach_geometry::glam::{Affine2, Vec2, Vec3, Vec4};
use pleach_geometry::{Color, GeometryError, Mesh, MeshBuilder, Topology, build_with_progress};

use super::Source;
use super::accessors::{Accessor, Unpacked};
use super::json::{self, Int};
use super::pose::{Pose, Vertices};
use crate::reader::text::zero_tail;
use crate::reader::{Fault, crease_angle};

/// A buffer that ends in more zero bytes than this has more than padding there.
const PADDING: usize = 5;

/// The accessors of one primitive.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Arrays {
    pub(super) layout: Layout,
    mode: Int,
    indices: Option<Int>,
    /// Positions, which are always there, normals, colours and texture coordinates.
    attributes: [Option<Int>; 4],
    /// The buffer view of a Draco stream, and the id of each attribute in it.
    packed: Option<(Int, [Option<Int>; 4])>,
    /// The bits of the texture's transform, which is worked into the coordinates.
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

/// Primitives of one layout, end to end.
#[derive(Default)]
pub(super) struct Joined {
    indices: Vec<u32>,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    colors: Vec<Color>,
    uvs: Vec<Vec2>,
}

impl Arrays {
    /// `None` for a primitive without positions.
    pub(super) fn of(primitive: &json::Primitive, file: &json::File) -> Result<Option<Self>, Fault> {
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
        let packed =
            draco.map(|draco| (draco.buffer_view, names.map(|name| draco.attributes.get(name).copied())));
        let uv_transform =
            texture.map_or(Affine2::IDENTITY, json::TextureUse::transform).to_cols_array().map(f32::to_bits);
        // A stream holds a list of triangles, whatever they were before.
        let mode = primitive.mode.filter(|_| packed.is_none()).unwrap_or(Int(4));
        let layout = Layout {
            topology: match mode.0 {
                0 => Topology::Points,
                1..=3 => Topology::Lines,
                4..=6 => Topology::Triangles,
                _ => return Err(Fault::malformed(format!("there is no mode {mode}"))),
            },
            has_normals: normals.is_some(),
            has_colors: colors.is_some(),
            has_uvs: uvs.is_some(),
        };
        Ok(Some(Self { layout, mode, indices: primitive.indices, attributes, packed, uv_transform }))
    }

    /// How much work it is, in indices.
    pub(super) fn size(self, file: &json::File) -> usize {
        let counted = self.indices.or(self.attributes[0]).and_then(|index| file.accessors.get(index.0));
        counted.map_or(0, |accessor| accessor.count.0)
    }

    /// The vertices of each element in turn, and whether their accessor ends in zeros.
    fn elements(
        self,
        source: &Source<'_>,
        vertices: usize,
        unpacked: Option<Vec<u32>>,
    ) -> Result<(Vec<u32>, bool), Fault> {
        let Source { file, buffers, .. } = source;
        let mut ends_in_zeros = false;
        let listed: Vec<u32> = match (unpacked, self.indices) {
            (Some(unpacked), _) => buffers.spend(unpacked.len()).map(|()| unpacked)?,
            (None, Some(index)) => {
                let listed = Accessor::open(file, buffers, index, 1..=1)?;
                buffers.spend(listed.count)?;
                ends_in_zeros = listed.ends_in_zeros();
                listed.indices()?.collect()
            }
            (None, None) => buffers.spend(vertices).map(|()| (0..vertices as u32).collect())?,
        };
        if let Some(&index) = listed.iter().find(|&&index| index as usize >= vertices) {
            return Err(GeometryError::IndexOutOfRange { index, vertices }.into());
        }
        let indices = as_list(self.mode, listed);
        let per_element = self.layout.topology.indices_per_element();
        if !indices.len().is_multiple_of(per_element) {
            return Err(GeometryError::PartialElement { indices: indices.len(), per_element }.into());
        }
        Ok((indices, ends_in_zeros))
    }
}

impl Joined {
    /// Returns whether the primitive has anything to draw.
    pub(super) fn append(
        &mut self,
        source: &mut Source<'_>,
        (primitive, arrays): (&json::Primitive, Arrays),
        pose: &Pose<'_>,
    ) -> Result<bool, Fault> {
        let file = source.file;
        let buffers = &source.buffers;
        let skin_names = pose.skin_attributes(primitive);
        let skin_attributes = skin_names.iter().map(|name| primitive.attributes.get(name).copied());
        let attributes = Vec::from_iter(arrays.attributes.into_iter().chain(skin_attributes));
        let unpacked: Option<Unpacked> = match arrays.packed.zip(primitive.extensions.draco.as_ref()) {
            #[cfg(feature = "draco")]
            Some(((view, ids), draco)) => {
                let skin_ids = skin_names.iter().map(|name| draco.attributes.get(name).copied());
                Some(super::draco::unpack(buffers, view, &Vec::from_iter(ids.into_iter().chain(skin_ids)))?)
            }
            _ => None,
        };
        let (listed, unpacked) =
            unpacked.map(|unpacked| (Some(unpacked.indices), unpacked.arrays)).unwrap_or_default();
        let open = |slot: usize, widths: RangeInclusive<usize>| {
            let open = |index| match unpacked.get(slot) {
                Some(Some(array)) => Accessor::unpacked(file, array, index, widths),
                _ => Accessor::open(file, buffers, index, widths),
            };
            attributes[slot].map(|index| Ok::<_, Fault>((index, open(index)?))).transpose()
        };
        let Some((_, positions)) = open(0, 3..=3)? else { return Ok(false) };
        let (mut indices, indices_end_in_zeros) = arrays.elements(source, positions.count, listed)?;
        if buffers.trailing_zeros > PADDING
            && (indices_end_in_zeros
                || positions.ends_in_zeros()
                || open(1, 3..=3)?.is_some_and(|(_, normals)| normals.ends_in_zeros()))
        {
            source.warnings.add(zero_tail(buffers.trailing_zeros));
        }
        let used = drop_unused(&mut indices, positions.count);
        let first = self.positions.len();
        let first_index = self.indices.len();
        self.indices.extend(indices.into_iter().map(|index| first as u32 + index));
        self.positions.extend(used.iter().map(|&vertex| positions.get(vertex as usize).truncate().as_vec3()));

        let warnings = &mut *source.warnings;
        let mut attribute = |slot: usize, widths: RangeInclusive<usize>| {
            let Some((index, accessor)) = open(slot, widths)? else {
                return Ok::<_, Fault>(Vec::new().into_iter());
            };
            accessor.expect_count(index, positions.count)?;
            // A colour without alpha is opaque.
            let absent = if accessor.width < 4 { Vec4::W } else { Vec4::ZERO };
            let mut values: Vec<_> =
                used.iter().map(|&vertex| accessor.get(vertex as usize).as_vec4() + absent).collect();
            if !values.iter().all(|value| value.is_finite()) {
                warnings.add(format!("accessor {index}: values that are not finite are taken as zero"));
                values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = Vec4::W);
            }
            Ok(values.into_iter())
        };
        self.normals.extend(attribute(1, 3..=3)?.map(Vec4::truncate));
        self.colors.extend(attribute(2, 3..=4)?.map(|c| Color { r: c.x, g: c.y, b: c.z, a: c.w }));
        let transform = Affine2::from_cols_array(&arrays.uv_transform.map(f32::from_bits));
        self.uvs.extend(attribute(3, 2..=2)?.map(|uv| transform.transform_point2(uv.truncate().truncate())));

        let mut influences = Vec::new();
        for slot in arrays.attributes.len()..attributes.len() {
            let Some((index, accessor)) = open(slot, 4..=4)? else { continue };
            accessor.expect_count(index, positions.count).and(buffers.spend(used.len()))?;
            influences.push(accessor);
        }
        let normals = self.normals.get_mut(first..).unwrap_or_default();
        let mut vertices = Vertices {
            used: &used,
            count: positions.count,
            positions: &mut self.positions[first..],
            normals,
        };
        pose.morph(source, primitive, &mut vertices)?;
        if pose.skin(influences.as_chunks().0, &mut vertices)?
            && arrays.layout.topology == Topology::Triangles
        {
            self.indices[first_index..].chunks_exact_mut(3).for_each(<[u32]>::reverse);
        }
        if !self.positions[first..].iter().all(|position| position.is_finite()) {
            return Err(GeometryError::NotFinite { what: "a vertex position" }.into());
        }
        Ok(!used.is_empty())
    }

    pub(super) fn into_mesh(
        self,
        layout: Layout,
        watch: impl FnMut(f64) -> Result<(), Fault>,
    ) -> Result<Option<Arc<Mesh>>, Fault> {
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
        build_with_progress(builder, watch).map(Some)
    }
}

/// Spells out loops, strips and fans.
fn as_list(mode: Int, listed: Vec<u32>) -> Vec<u32> {
    let segments = listed.array_windows::<2>().copied();
    match mode.0 {
        2 if let [first, .., last] = listed[..] => segments.chain([[last, first]]).flatten().collect(),
        2 | 3 => segments.flatten().collect(),
        5 => {
            let turn =
                |(index, &[a, b, c]): (usize, &[u32; 3])| if index % 2 == 0 { [a, b, c] } else { [a, c, b] };
            listed.array_windows::<3>().enumerate().flat_map(turn).collect()
        }
        6 => segments.skip(1).flat_map(|[a, b]| [a, b, listed[0]]).collect(),
        _ => listed,
    }
}

/// Returns the vertices in use, in order, and renumbers the indices to match. Many primitives may share one
/// large array, so the cost follows the indices.
fn drop_unused(indices: &mut [u32], available: usize) -> Vec<u32> {
    let used: Vec<u32> = if available <= indices.len() {
        let mut is_used = vec![false; available];
        indices.iter().for_each(|&index| is_used[index as usize] = true);
        (0..available as u32).filter(|&vertex| is_used[vertex as usize]).collect()
    } else {
        BTreeSet::from_iter(indices.iter().copied()).into_iter().collect()
    };
    if used.len() < available {
        indices.iter_mut().for_each(|index| *index = used.partition_point(|vertex| vertex < index) as u32);
    }
    used
}

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use pleach_geometry::glam::{Vec2, Vec3, Vec4};
use pleach_geometry::{Color, GeometryError, Mesh, MeshBuilder, Topology};

use super::Source;
use super::accessor::Accessor;
use super::json::{self, Int};
use crate::error::Fault;

/// The accessors of one primitive.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Arrays {
    pub(super) layout: Layout,
    mode: Int,
    indices: Option<Int>,
    positions: Int,
    normals: Option<Int>,
    colors: Option<Int>,
    uvs: Option<Int>,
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
        let attribute = |name: &str| primitive.attributes.get(name).copied();
        let Some(positions) = attribute("POSITION") else { return Ok(None) };
        let material = primitive.material.map(|index| index.of(&file.materials, "material")).transpose()?;
        let uv_set = material
            .and_then(|material| material.pbr().base_color_texture)
            .map_or(Int(0), |used| used.tex_coord);
        let [normals, colors, uvs] = ["NORMAL", "COLOR_0", &format!("TEXCOORD_{uv_set}")].map(attribute);
        let mode = primitive.mode.unwrap_or(Int(4));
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
        Ok(Some(Self { layout, mode, indices: primitive.indices, positions, normals, colors, uvs }))
    }

    /// The vertices of each element in turn.
    fn elements(self, source: &Source<'_, '_>, vertices: usize) -> Result<Vec<u32>, Fault> {
        let Source { file, buffers, .. } = source;
        let listed = self.indices.map(|index| Accessor::open(file, buffers, index, 1..=1)).transpose()?;
        buffers.spend(listed.as_ref().map_or(vertices, |listed| listed.count))?;
        let listed: Vec<u32> = match listed {
            Some(listed) => listed.indices()?.collect(),
            None => (0..vertices as u32).collect(),
        };
        if let Some(&index) = listed.iter().find(|&&index| index as usize >= vertices) {
            return Err(GeometryError::IndexOutOfRange { index, vertices }.into());
        }
        let (indices, per_element) = (as_list(self.mode, listed), self.layout.topology.indices_per_element());
        if !indices.len().is_multiple_of(per_element) {
            return Err(GeometryError::PartialElement { indices: indices.len(), per_element }.into());
        }
        Ok(indices)
    }
}

impl Joined {
    /// Returns whether the primitive has anything to draw.
    pub(super) fn append(&mut self, source: &mut Source<'_, '_>, arrays: Arrays) -> Result<bool, Fault> {
        let positions = Accessor::open(source.file, &source.buffers, arrays.positions, 3..=3)?;
        let mut indices = arrays.elements(source, positions.count)?;
        let used = drop_unused(&mut indices, positions.count);
        let first = self.positions.len();
        self.indices.extend(indices.into_iter().map(|index| first as u32 + index));
        self.positions.extend(used.iter().map(|&vertex| positions.get(vertex as usize).truncate().as_vec3()));
        if !self.positions[first..].iter().all(|position| position.is_finite()) {
            return Err(GeometryError::NotFinite { what: "a vertex position" }.into());
        }

        let (file, buffers, warnings) = (source.file, &source.buffers, &mut *source.warnings);
        let mut attribute = |index: Option<Int>, widths: RangeInclusive<usize>| {
            let Some(index) = index else { return Ok(Vec::new().into_iter()) };
            let accessor = Accessor::open(file, buffers, index, widths)?;
            if accessor.count != positions.count {
                let (found, needed) = (accessor.count, positions.count);
                return Err(Fault::malformed(format!(
                    "accessor {index} has {found} elements for {needed} vertices"
                )));
            }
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
        self.normals.extend(attribute(arrays.normals, 3..=3)?.map(Vec4::truncate));
        self.colors.extend(attribute(arrays.colors, 3..=4)?.map(|c| Color {
            r: c.x,
            g: c.y,
            b: c.z,
            a: c.w,
        }));
        self.uvs.extend(attribute(arrays.uvs, 2..=2)?.map(|uv| uv.truncate().truncate()));
        Ok(!used.is_empty())
    }

    pub(super) fn into_mesh(self, layout: Layout) -> Result<Option<Arc<Mesh>>, Fault> {
        if self.indices.is_empty() {
            return Ok(None);
        }
        let mut builder = MeshBuilder::new(layout.topology, self.positions).indices(self.indices);
        if layout.has_normals {
            builder = builder.normals(self.normals);
        }
        if layout.has_colors {
            builder = builder.colors(self.colors);
        }
        if layout.has_uvs {
            builder = builder.uvs(self.uvs);
        }
        Ok(Some(builder.build()?))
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

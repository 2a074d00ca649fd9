use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::RangeInclusive;
use std::sync::Arc;

use pleach_geometry::glam::Vec4;
use pleach_geometry::{Color, GeometryError, Mesh, MeshBuilder, Topology};
use pleach_scene::{Body, Edit, NodeId};
use rustc_hash::FxHashMap;

use super::Source;
use super::accessor::Accessor;
use super::json::{self, Int};
use super::materials::Materials;
use crate::error::{Fault, Locate};

/// Makes one part of each glTF mesh, and one mesh of primitives that differ only in their material.
pub(super) struct Meshes {
    materials: Materials,
    parts: FxHashMap<Int, NodeId>,
    meshes: HashMap<Arrays, Option<Arc<Mesh>>>,
}

/// The accessors that make a mesh.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrays {
    mode: Int,
    indices: Option<Int>,
    positions: Int,
    normals: Option<Int>,
    colors: Option<Int>,
    uvs: Option<Int>,
}

impl Meshes {
    pub(super) fn new(materials: Materials) -> Self {
        Self { materials, parts: FxHashMap::default(), meshes: HashMap::new() }
    }

    pub(super) fn part(
        &mut self,
        source: &mut Source<'_, '_>,
        edit: &mut Edit<'_>,
        index: Int,
    ) -> Result<NodeId, Fault> {
        if let Some(&part) = self.parts.get(&index) {
            return Ok(part);
        }
        let mesh = index.of(&source.file.meshes, "mesh")?;
        let mut bodies = Vec::new();
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            match self.body(source, edit, primitive).at("primitive", number).at("mesh", index)? {
                Some(body) => bodies.push(body),
                None => source.warnings.add(format!("mesh {index}: primitive {number} has nothing to draw")),
            }
        }
        let part = edit.add_part(mesh.name.clone().unwrap_or_default(), bodies)?;
        self.parts.insert(index, part);
        Ok(part)
    }

    fn body(
        &mut self,
        source: &mut Source<'_, '_>,
        edit: &mut Edit<'_>,
        primitive: &json::Primitive,
    ) -> Result<Option<Body>, Fault> {
        let attribute = |name: &str| primitive.attributes.get(name).copied();
        let Some(positions) = attribute("POSITION") else { return Ok(None) };
        let material =
            primitive.material.map(|index| index.of(&source.file.materials, "material")).transpose()?;
        let texture =
            material.and_then(|material| material.pbr_metallic_roughness.base_color_texture.as_ref());
        let arrays = Arrays {
            mode: primitive.mode.unwrap_or(Int(4)),
            indices: primitive.indices,
            positions,
            normals: attribute("NORMAL"),
            colors: attribute("COLOR_0"),
            uvs: attribute(&format!("TEXCOORD_{}", texture.map_or(Int(0), |texture| texture.tex_coord))),
        };
        let mesh = match self.meshes.entry(arrays) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(unknown) => unknown.insert(arrays.decode(source)?).clone(),
        };
        let Some(mesh) = mesh else { return Ok(None) };
        let material = match primitive.material {
            Some(index) => Some(self.materials.get(source, edit, index)?),
            None if arrays.colors.is_some() => Some(self.materials.white(edit)?),
            None => None,
        };
        Ok(Some(Body::new(mesh, material)))
    }
}

impl Arrays {
    fn decode(self, source: &mut Source<'_, '_>) -> Result<Option<Arc<Mesh>>, Fault> {
        let Source { file, buffers, warnings, .. } = source;
        let positions = Accessor::open(file, buffers, self.positions, 3..=3)?;
        let listed = self.indices.map(|index| Accessor::open(file, buffers, index, 1..=1)).transpose()?;
        buffers.spend(listed.as_ref().unwrap_or(&positions).count)?;
        let listed: Vec<u32> = match listed {
            Some(listed) => listed.indices()?.collect(),
            None => (0..positions.count as u32).collect(),
        };
        if let Some(&index) = listed.iter().find(|&&index| index as usize >= positions.count) {
            return Err(GeometryError::IndexOutOfRange { index, vertices: positions.count }.into());
        }
        let (topology, mut indices) = as_list(self.mode, listed)?;
        if indices.is_empty() {
            return Ok(None);
        }
        let vertices = compact(&mut indices, positions.count);

        let mut attribute = |index: Option<Int>, widths: RangeInclusive<usize>| {
            let Some(index) = index else { return Ok(None) };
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
                vertices.iter().map(|&vertex| accessor.get(vertex).as_vec4() + absent).collect();
            if !values.iter().all(|value| value.is_finite()) {
                warnings.add(format!("accessor {index}: values that are not finite are taken as zero"));
                values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = Vec4::W);
            }
            Ok(Some(values.into_iter()))
        };
        let points = vertices.iter().map(|&vertex| positions.get(vertex).truncate().as_vec3());
        let mut builder = MeshBuilder::new(topology, points.collect()).indices(indices);
        if let Some(normals) = attribute(self.normals, 3..=3)? {
            builder = builder.normals(normals.map(Vec4::truncate).collect());
        }
        if let Some(colors) = attribute(self.colors, 3..=4)? {
            builder = builder.colors(colors.map(|c| Color::linear(c.x, c.y, c.z).with_alpha(c.w)).collect());
        }
        if let Some(uvs) = attribute(self.uvs, 2..=2)? {
            builder = builder.uvs(uvs.map(|uv| uv.truncate().truncate()).collect());
        }
        Ok(Some(builder.build()?))
    }
}

/// Spells out loops, strips and fans.
fn as_list(mode: Int, listed: Vec<u32>) -> Result<(Topology, Vec<u32>), Fault> {
    let segments = listed.array_windows::<2>().copied();
    Ok(match mode.0 {
        0 => (Topology::Points, listed),
        1 => (Topology::Lines, listed),
        2 if let [first, .., last] = listed[..] => {
            (Topology::Lines, segments.chain([[last, first]]).flatten().collect())
        }
        2 | 3 => (Topology::Lines, segments.flatten().collect()),
        4 => (Topology::Triangles, listed),
        5 => {
            let turn =
                |(index, &[a, b, c]): (usize, &[u32; 3])| if index % 2 == 0 { [a, b, c] } else { [a, c, b] };
            (Topology::Triangles, listed.array_windows::<3>().enumerate().flat_map(turn).collect())
        }
        6 => (Topology::Triangles, segments.skip(1).flat_map(|[a, b]| [a, b, listed[0]]).collect()),
        _ => return Err(Fault::malformed(format!("there is no mode {mode}"))),
    })
}

/// The vertices to read. Many primitives may share one large array, so where that is longer than the indices,
/// these are renumbered to use only what they need.
fn compact(indices: &mut [u32], available: usize) -> Vec<usize> {
    if available <= indices.len() {
        return (0..available).collect();
    }
    let (mut used, mut numbers) = (Vec::new(), FxHashMap::default());
    for index in indices {
        *index = *numbers.entry(*index).or_insert_with(|| {
            used.push(*index as usize);
            used.len() as u32 - 1
        });
    }
    used
}

//! The bytes of meshes in the arenas. `vertices.wgsl` reads them.
//!
//! | Primitive | Texels | Indices |
//! |---|---|---|
//! | A vertex of triangles | Position and normal. If wide, also texture coordinates and colour | The mesh's |
//! | A point impostor | As a wide vertex, with its size and its least size in pixels as texture coordinates | The mesh's |
//! | A line or a point | Its start, and its end. If wide, also their colours | A quad |
//! | An edge | Each end with the extent of one face; the faces' directions, the room beyond the ends, and the size of its detail | Two quads |

use std::hash::BuildHasher;

use pleach_geometry::glam::{Vec2, Vec3, Vec4};
use pleach_geometry::{Aabb, Mesh, Topology};
use rustc_hash::FxBuildHasher;

pub(super) type Texel = [u32; 4];

/// What the elements of a mesh are drawn as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Hash)]
pub(in crate::gpu) enum Primitive {
    Triangles,
    Impostors,
    /// Lines and points, which the vertex shader widens.
    Strokes,
    /// Lines with adjacent faces.
    Edges,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd)]
pub(in crate::gpu) struct VertexFormat {
    pub(in crate::gpu) primitive: Primitive,
    /// Whether there is a texel for colours and texture coordinates.
    pub(in crate::gpu) is_wide: bool,
}

impl Primitive {
    /// The number of vertices that the shader makes of each element, and their indices. `None` where a mesh's own
    /// indices are drawn.
    pub(super) fn pattern(self) -> Option<(u32, &'static [u32])> {
        match self {
            Self::Triangles | Self::Impostors => None,
            Self::Strokes => Some((4, &[0, 1, 2, 0, 2, 3])),
            // Three vertices lie across each end.
            Self::Edges => Some((6, &[0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4])),
        }
    }

    pub(in crate::gpu) fn indices_per_element(self) -> u32 {
        self.pattern()
            .map_or(if self == Self::Triangles { 3 } else { 1 }, |(_, indices)| indices.len() as u32)
    }

    /// Appends the indices of a mesh, each with `base` added. A pattern is repeated for `elements`.
    pub(super) fn write_indices(self, mesh: &Mesh, elements: u32, base: u32, into: &mut Vec<u32>) {
        let Some((vertices, pattern)) = self.pattern() else {
            return into.extend(mesh.indices().iter().map(|index| base + index));
        };
        for element in 0..elements {
            into.extend(pattern.iter().map(|corner| base + element * vertices + corner));
        }
    }
}

impl VertexFormat {
    pub(in crate::gpu) fn of(mesh: &Mesh) -> Self {
        let (primitive, is_wide) = match mesh.topology() {
            Topology::Triangles => (Primitive::Triangles, mesh.colors().is_some() || mesh.uvs().is_some()),
            _ if mesh.speck_sides().is_some() => (Primitive::Impostors, true),
            _ if mesh.wings().is_some() => (Primitive::Edges, false),
            _ => (Primitive::Strokes, mesh.colors().is_some()),
        };
        Self { primitive, is_wide }
    }

    /// The texels of each vertex, or of each element that has a pattern.
    pub(super) fn stride(self) -> u32 {
        match self.primitive {
            Primitive::Triangles | Primitive::Impostors => 1 + u32::from(self.is_wide),
            Primitive::Strokes => 2 + u32::from(self.is_wide),
            Primitive::Edges => 3,
        }
    }

    pub(in crate::gpu) fn texel_count(self, mesh: &Mesh) -> u64 {
        let count =
            if self.primitive.pattern().is_some() { mesh.element_count() } else { mesh.offsets().len() };
        count as u64 * u64::from(self.stride())
    }

    /// The number of vertices that the indices refer to.
    pub(in crate::gpu) fn vertex_count(self, mesh: &Mesh) -> usize {
        self.primitive
            .pattern()
            .map_or(mesh.offsets().len(), |(vertices, _)| vertices as usize * mesh.element_count())
    }

    pub(super) fn write_texels(self, mesh: &Mesh, into: &mut Vec<Texel>) {
        into.reserve(self.texel_count(mesh) as usize);
        let offsets = mesh.offsets();
        let color = |vertex: usize| {
            mesh.colors().map_or([u32::MAX; 2], |all| pack_color(all[vertex].to_array().into()))
        };
        let mut push_vertex = |vertex: usize, normal: u32, uv: Vec2| {
            into.push(with_word(offsets[vertex], normal));
            if self.is_wide {
                into.push(join(uv.to_array().map(f32::to_bits), color(vertex)));
            }
        };
        match self.primitive {
            Primitive::Triangles => {
                for vertex in 0..offsets.len() {
                    let normal = mesh.normals().map_or(0, |normals| octahedral(normals[vertex]));
                    push_vertex(vertex, normal, mesh.uvs().map_or(Vec2::ZERO, |uvs| uvs[vertex]));
                }
            }
            Primitive::Impostors => {
                for (vertex, &side) in mesh.speck_sides().unwrap_or_default().iter().enumerate() {
                    let normal = if offsets.len() > 1 { impostor_normal(offsets[vertex]) } else { Vec3::Z };
                    push_vertex(vertex, octahedral(normal), side.into());
                }
            }
            Primitive::Strokes => {
                for element in mesh.indices().chunks(mesh.topology().indices_per_element()) {
                    let ends = [element[0], element[element.len() - 1]].map(|vertex| vertex as usize);
                    into.extend(ends.map(|vertex| with_word(offsets[vertex], 0)));
                    into.extend(self.is_wide.then(|| join(color(ends[0]), color(ends[1]))));
                }
            }
            Primitive::Edges => {
                let Aabb { min, max } = mesh.bounds().aabb();
                let corners = [min, max].map(|corner| (corner - mesh.origin()).as_vec3());
                let lines = offsets.as_chunks::<2>().0.iter().zip(mesh.wings().unwrap_or_default());
                for ((ends, faces), size) in lines.zip(mesh.detail_sizes()) {
                    let extent = |index: usize| (faces[index].as_dvec3().length() as f32).to_bits();
                    let room = [0, 1].map(|end| room_beyond(ends[end], ends[1 - end], corners).to_bits());
                    // The upper half of a float is the same number, rounded toward zero.
                    let directions =
                        join(faces.map(octahedral), [room[0] >> 16 | room[1] & !0xffff, size.to_bits()]);
                    into.extend([with_word(ends[0], extent(0)), with_word(ends[1], extent(1)), directions]);
                }
            }
        }
    }
}

/// How far a line can go on beyond its `end` within a box, in lengths of the line.
fn room_beyond(end: Vec3, start: Vec3, [min, max]: [Vec3; 2]) -> f32 {
    /// This much is as good as no limit.
    const AMPLE: Vec3 = Vec3::splat(1e4);
    let span = end - start;
    let gap = Vec3::select(span.cmpgt(Vec3::ZERO), max - end, end - min);
    // A line along a side of the box strays from that side by rounding.
    let crosses = span.abs().cmpgt(Vec3::splat(span.abs().max_element() * 1e-3));
    Vec3::select(crosses, gap / span.abs(), AMPLE).min(AMPLE).min_element().max(0.0)
}

fn with_word(point: Vec3, word: u32) -> Texel {
    [point.x.to_bits(), point.y.to_bits(), point.z.to_bits(), word]
}

pub(super) fn join([a, b]: [u32; 2], [c, d]: [u32; 2]) -> Texel {
    [a, b, c, d]
}

/// Two numbers from 0 to 1, in 16 bits each.
fn pack_unorm(pair: Vec2) -> u32 {
    let [low, high] = (pair * f32::from(u16::MAX) + 0.5).to_array().map(|part| u32::from(part as u16));
    low | high << 16
}

pub(super) fn pack_color(color: Vec4) -> [u32; 2] {
    [Vec2::new(color.x, color.y), Vec2::new(color.z, color.w)].map(pack_unorm)
}

/// A pseudo-random normal of a sphere's visible half, in view space. Over many positions, the normals cover its disc
/// evenly.
fn impostor_normal(position: Vec3) -> Vec3 {
    let hash = FxBuildHasher.hash_one(position.to_array().map(f32::to_bits));
    let [turn, radius_squared] = [48, 32].map(|shift| f32::from((hash >> shift) as u16) / 65_536.0);
    (Vec2::from_angle(turn * std::f32::consts::TAU) * radius_squared.sqrt())
        .extend((1.0 - radius_squared).sqrt())
}

/// The octahedral encoding of a direction: a point on an octahedron whose lower half is folded outward. All four
/// corners mean −z, which leaves the code 0 for the zero vector.
fn octahedral(vector: Vec3) -> u32 {
    if vector == Vec3::ZERO {
        return 0;
    }
    let on_octahedron = vector / vector.abs().element_sum().max(f32::MIN_POSITIVE);
    let flat = on_octahedron.truncate();
    let flat =
        if on_octahedron.z < 0.0 { (1.0 - Vec2::new(flat.y, flat.x).abs()) * flat.signum() } else { flat };
    match pack_unorm(flat * 0.5 + 0.5) {
        0 => u32::MAX,
        code => code,
    }
}

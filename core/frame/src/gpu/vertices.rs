//! The bytes of meshes and blocks. Triangles, lines and points share one vertex layout.

use std::hash::BuildHasher;
use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use pleach_geometry::glam::{Vec2, Vec3};
use pleach_geometry::{Color, Mesh, Topology};
use rustc_hash::FxBuildHasher;

/// The vertex attributes that one buffer feeds.
#[derive(Debug)]
pub struct BufferLayout {
    /// The bytes from one vertex or instance to the next.
    pub stride: u32,
    /// The attributes.
    pub attributes: &'static [VertexAttribute],
}

/// One input of the vertex shaders.
#[derive(Debug)]
pub struct VertexAttribute {
    /// Its location in the shaders.
    pub location: u32,
    /// Its type in the buffer.
    pub format: AttributeFormat,
    /// Its offset in the vertex or instance, in bytes.
    pub offset: u32,
}

/// How an attribute is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum AttributeFormat {
    Float2,
    Float3,
    Float4,
    Unorm16x4,
}

/// The layout of the vertices in [`MeshData`].
pub const VERTEX_LAYOUT: BufferLayout = BufferLayout {
    stride: size_of::<Vertex>() as u32,
    attributes: &[
        attribute(0, AttributeFormat::Float3, offset_of!(Vertex, position)),
        attribute(1, AttributeFormat::Float3, offset_of!(Vertex, normal)),
        attribute(2, AttributeFormat::Float2, offset_of!(Vertex, uv)),
        attribute(3, AttributeFormat::Unorm16x4, offset_of!(Vertex, color)),
    ],
};

/// The layout of a block's rows, which advance by instance.
pub const INSTANCE_LAYOUT: BufferLayout = BufferLayout {
    stride: 48,
    attributes: &[
        attribute(4, AttributeFormat::Float4, 0),
        attribute(5, AttributeFormat::Float4, 16),
        attribute(6, AttributeFormat::Float4, 32),
    ],
};

const fn attribute(location: u32, format: AttributeFormat, offset: usize) -> VertexAttribute {
    VertexAttribute { location, format, offset: offset as u32 }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    /// For a line or a point, the start.
    position: Vec3,
    /// Zero for flat shading. For a line or a point, the end. A point impostor's normal is in view space.
    normal: Vec3,
    /// For a line or a point, the corner of its quad: −1 or 1 along it, and across it. For an edge, the extents of its
    /// adjacent faces. For a point impostor, its size and its minimum size in pixels.
    uv: Vec2,
    /// For an edge, the directions of its adjacent faces.
    color: [u16; 4],
}

/// A mesh as the contents of one buffer: vertices, then 32-bit indices of triangles. Each line and point becomes a
/// quad, which the vertex shader widens. An edge with adjacent faces becomes two quads, side by side. A point impostor
/// stays a point.
#[derive(Debug)]
pub struct MeshData {
    /// The buffer's contents.
    pub bytes: Vec<u8>,
    /// Where the indices start.
    pub index_offset: u32,
}

const QUAD_CORNERS: [Vec2; 4] =
    [Vec2::new(-1.0, -1.0), Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];
const QUAD_INDICES: [u32; 6] = [0, 1, 2, 0, 2, 3];
/// Three vertices lie across each end of an edge, and the shader tells them apart by their index.
const EDGE_INDICES: [u32; 12] = [0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4];

impl MeshData {
    pub(super) fn new(mesh: &Mesh) -> Self {
        let mut bytes = Vec::with_capacity(Self::byte_size(mesh) as usize);
        let mut push = |vertex: Vertex| bytes.extend_from_slice(bytemuck::bytes_of(&vertex));
        let color = |vertex: usize| mesh.colors().map_or([u16::MAX; 4], |colors| to_unorm16(colors[vertex]));
        if mesh.topology() == Topology::Triangles {
            for (vertex, &position) in mesh.offsets().iter().enumerate() {
                let normal = mesh.normals().map_or(Vec3::ZERO, |normals| normals[vertex]);
                let uv = mesh.uvs().map_or(Vec2::ZERO, |uvs| uvs[vertex]);
                push(Vertex { position, normal, uv, color: color(vertex) });
            }
            bytes.extend_from_slice(bytemuck::cast_slice(mesh.indices()));
            return Self::indexed(mesh, bytes);
        }
        if let Some(sides) = mesh.speck_sides() {
            for (vertex, (&position, &side)) in mesh.offsets().iter().zip(sides).enumerate() {
                push(Vertex {
                    position,
                    normal: if sides.len() > 1 { impostor_normal(position) } else { Vec3::Z },
                    uv: side.into(),
                    color: color(vertex),
                });
            }
            bytes.extend_from_slice(bytemuck::cast_slice(mesh.indices()));
            return Self::indexed(mesh, bytes);
        }
        if let Some(adjacent_faces) = mesh.wings() {
            for (&[position, normal], faces) in mesh.offsets().as_chunks().0.iter().zip(adjacent_faces) {
                let uv = Vec2::from(faces.map(|face| face.as_dvec3().length() as f32));
                let color = bytemuck::cast(faces.map(octahedral));
                for _ in 0..6 {
                    push(Vertex { position, normal, uv, color });
                }
            }
        } else {
            for element in mesh.indices().chunks(mesh.topology().indices_per_element()) {
                let start = element[0] as usize;
                let end = element[element.len() - 1] as usize;
                for corner in QUAD_CORNERS {
                    let color = color(if corner.x < 0.0 { start } else { end });
                    push(Vertex {
                        position: mesh.offsets()[start],
                        normal: mesh.offsets()[end],
                        uv: corner,
                        color,
                    });
                }
            }
        }
        let (vertices, indices) = quad_pattern(mesh);
        for first in (0..mesh.element_count() as u32).map(|element| element * vertices) {
            bytes.extend(indices.iter().flat_map(|corner| (first + corner).to_ne_bytes()));
        }
        Self::indexed(mesh, bytes)
    }

    fn indexed(mesh: &Mesh, bytes: Vec<u8>) -> Self {
        Self { bytes, index_offset: Self::vertex_count(mesh) as u32 * VERTEX_LAYOUT.stride }
    }

    pub(super) fn byte_size(mesh: &Mesh) -> u64 {
        Self::vertex_count(mesh) * u64::from(VERTEX_LAYOUT.stride) + Self::index_count(mesh) * 4
    }

    pub(super) fn index_count(mesh: &Mesh) -> u64 {
        (if is_drawn_as_quads(mesh) {
            mesh.element_count() * quad_pattern(mesh).1.len()
        } else {
            mesh.indices().len()
        }) as u64
    }

    fn vertex_count(mesh: &Mesh) -> u64 {
        if is_drawn_as_quads(mesh) {
            mesh.element_count() as u64 * u64::from(quad_pattern(mesh).0)
        } else {
            mesh.offsets().len() as u64
        }
    }
}

fn is_drawn_as_quads(mesh: &Mesh) -> bool {
    mesh.topology() != Topology::Triangles && mesh.speck_sides().is_none()
}

/// A pseudo-random normal of a sphere's visible half. Over many positions, the normals cover its disc evenly.
fn impostor_normal(position: Vec3) -> Vec3 {
    let hash = FxBuildHasher.hash_one(position.to_array().map(f32::to_bits));
    let [turn, radius_squared] = [48, 32].map(|shift| f32::from((hash >> shift) as u16) / 65_536.0);
    (Vec2::from_angle(turn * std::f32::consts::TAU) * radius_squared.sqrt())
        .extend((1.0 - radius_squared).sqrt())
}

/// The number of vertices of one line or point, and its indices.
fn quad_pattern(mesh: &Mesh) -> (u32, &'static [u32]) {
    if mesh.wings().is_some() { (6, &EDGE_INDICES) } else { (4, &QUAD_INDICES) }
}

/// The octahedral encoding of a direction: a point on an octahedron whose lower half is folded outward.
fn octahedral(vector: Vec3) -> [u16; 2] {
    let on_octahedron = vector / vector.abs().element_sum().max(f32::MIN_POSITIVE);
    let flat = on_octahedron.truncate();
    let flat =
        if on_octahedron.z < 0.0 { (1.0 - Vec2::new(flat.y, flat.x).abs()) * flat.signum() } else { flat };
    flat.to_array().map(|part| ((part * 0.5 + 0.5) * f32::from(u16::MAX)).round() as u16)
}

fn to_unorm16(color: Color) -> [u16; 4] {
    color.to_array().map(|component| (component * f32::from(u16::MAX)).round() as u16)
}

//! The bytes of meshes and blocks. Triangles, lines and points share one vertex layout.

use std::hash::BuildHasher;
use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use pleach_geometry::glam::{Vec2, Vec3};
use pleach_geometry::{Color, Mesh, Topology};
use rustc_hash::FxBuildHasher;

/// The attributes that one buffer feeds.
#[derive(Debug)]
pub struct Layout {
    /// The bytes from one vertex or instance to the next.
    pub stride: u32,
    /// The attributes.
    pub attributes: &'static [Attribute],
}

/// One input of the vertex shaders.
#[derive(Debug)]
pub struct Attribute {
    /// Its location in the shaders.
    pub location: u32,
    /// Its type in the buffer.
    pub format: AttributeFormat,
    /// Its place in the vertex or instance.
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
pub const VERTEX_LAYOUT: Layout = Layout {
    stride: size_of::<Vertex>() as u32,
    attributes: &[
        attribute(0, AttributeFormat::Float3, offset_of!(Vertex, position)),
        attribute(1, AttributeFormat::Float3, offset_of!(Vertex, normal)),
        attribute(2, AttributeFormat::Float2, offset_of!(Vertex, uv)),
        attribute(3, AttributeFormat::Unorm16x4, offset_of!(Vertex, color)),
    ],
};

/// The layout of a block's rows, which advance by instance.
pub const INSTANCE_LAYOUT: Layout = Layout {
    stride: 48,
    attributes: &[
        attribute(4, AttributeFormat::Float4, 0),
        attribute(5, AttributeFormat::Float4, 16),
        attribute(6, AttributeFormat::Float4, 32),
    ],
};

const fn attribute(location: u32, format: AttributeFormat, offset: usize) -> Attribute {
    Attribute { location, format, offset: offset as u32 }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    /// For a stroke, where it starts.
    position: Vec3,
    /// Zero for flat shading. For a stroke, where it ends. That of a speck is in view space.
    normal: Vec3,
    /// For a stroke, which corner of its quad this is: −1 or 1 along it, and across it. With wings, their
    /// lengths. For a speck, its two sides.
    uv: Vec2,
    /// With wings, their directions.
    color: [u16; 4],
}

/// A mesh as the contents of one buffer: vertices, then 32-bit indices of triangles. Each line and point is a
/// quad, which the vertex shader widens. A line with wings is two, side by side. A speck stays a point.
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
/// Three vertices lie across each end, and the shader tells them apart by their index.
const WINGED_INDICES: [u32; 12] = [0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4];

impl MeshData {
    pub(super) fn new(mesh: &Mesh) -> Self {
        let mut bytes = Vec::with_capacity(Self::bytes_for(mesh) as usize);
        let mut push = |vertex: Vertex| bytes.extend_from_slice(bytemuck::bytes_of(&vertex));
        let color = |vertex: usize| mesh.colors().map_or([u16::MAX; 4], |colors| quantized(colors[vertex]));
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
                    normal: if sides.len() > 1 { facing_the_eye(position) } else { Vec3::Z },
                    uv: side.into(),
                    color: color(vertex),
                });
            }
            bytes.extend_from_slice(bytemuck::cast_slice(mesh.indices()));
            return Self::indexed(mesh, bytes);
        }
        if let Some(wings) = mesh.wings() {
            for (&[position, normal], wings) in mesh.offsets().as_chunks().0.iter().zip(wings) {
                let uv = Vec2::from(wings.map(|wing| wing.as_dvec3().length() as f32));
                let color = bytemuck::cast(wings.map(octahedral));
                (0..6).for_each(|_| push(Vertex { position, normal, uv, color }));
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
        let (vertices, indices) = pattern(mesh);
        for first in (0..mesh.element_count() as u32).map(|element| element * vertices) {
            bytes.extend(indices.iter().flat_map(|corner| (first + corner).to_ne_bytes()));
        }
        Self::indexed(mesh, bytes)
    }

    fn indexed(mesh: &Mesh, bytes: Vec<u8>) -> Self {
        Self { bytes, index_offset: Self::vertex_count(mesh) as u32 * VERTEX_LAYOUT.stride }
    }

    pub(super) fn bytes_for(mesh: &Mesh) -> u64 {
        Self::vertex_count(mesh) * u64::from(VERTEX_LAYOUT.stride) + Self::index_count(mesh) * 4
    }

    pub(super) fn index_count(mesh: &Mesh) -> u64 {
        (if is_widened(mesh) { mesh.element_count() * pattern(mesh).1.len() } else { mesh.indices().len() })
            as u64
    }

    fn vertex_count(mesh: &Mesh) -> u64 {
        if is_widened(mesh) {
            mesh.element_count() as u64 * u64::from(pattern(mesh).0)
        } else {
            mesh.offsets().len() as u64
        }
    }
}

fn is_widened(mesh: &Mesh) -> bool {
    mesh.topology() != Topology::Triangles && mesh.speck_sides().is_none()
}

/// The normal at some point of a ball's near side. Those for many positions are spread evenly over its outline.
fn facing_the_eye(position: Vec3) -> Vec3 {
    let hash = FxBuildHasher.hash_one(position.to_array().map(f32::to_bits));
    let [turn, squared] = [48, 32].map(|shift| f32::from((hash >> shift) as u16) / 65_536.0);
    (Vec2::from_angle(turn * std::f32::consts::TAU) * squared.sqrt()).extend((1.0 - squared).sqrt())
}

/// The number of vertices of one line or point, and its indices.
fn pattern(mesh: &Mesh) -> (u32, &'static [u32]) {
    if mesh.wings().is_some() { (6, &WINGED_INDICES) } else { (4, &QUAD_INDICES) }
}

/// A direction as a point on an octahedron whose lower half is folded outward.
fn octahedral(vector: Vec3) -> [u16; 2] {
    let on_it = vector / vector.abs().element_sum().max(f32::MIN_POSITIVE);
    let flat = on_it.truncate();
    let flat = if on_it.z < 0.0 { (1.0 - Vec2::new(flat.y, flat.x).abs()) * flat.signum() } else { flat };
    flat.to_array().map(|part| ((part * 0.5 + 0.5) * f32::from(u16::MAX)).round() as u16)
}

fn quantized(color: Color) -> [u16; 4] {
    color.to_array().map(|component| (component * f32::from(u16::MAX)).round() as u16)
}

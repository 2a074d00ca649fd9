//! The mesh, and all that is derived from it: topology, edge lines, levels of detail and picking indices.

mod builder;
mod deform;
mod edges;
mod lod;
mod normals;
mod pack;
mod query;
mod submesh;
mod topology;

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use glam::{DVec3, Vec2, Vec3};

use crate::material::Color;
use crate::packed::{Digest, Packed};
use crate::spatial::Bounds;
use crate::stamp::Stamp;

pub use builder::{MeshBuilder, build_with_progress, choose_origin};
pub use edges::LineKind;
pub use lod::{Impostor, OnMissingLod, impostor, impostor_mesh, is_patch, patches, simplified};
pub use query::{
    MeshHit, PickElement, PickElementKind, PickElements, enclosed_volume, intersect_mesh, is_drawn,
    passes_alpha_test, volume_of_closed_sets,
};
pub use submesh::submesh;
pub use topology::{CREASE_COSINE, Edge, ShellTriangle, Shells, SubshapeKind, Subshapes, Vertex, Welder};

/// What a mesh's indices make.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topology {
    /// A triangle from every three, counter-clockwise when seen from outside.
    Triangles,
    /// A line from every two.
    Lines,
    /// A point from each.
    Points,
}

impl Topology {
    /// How many indices make one element.
    pub const fn indices_per_element(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// A face of the solid that a mesh approximates.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Face {
    /// Chosen by the application, and unique in the mesh.
    pub id: u64,
    /// The triangles that make the face.
    pub triangles: Range<u32>,
}

/// Immutable triangles, lines or points. Make one with [`MeshBuilder`] or [`primitives`](crate::primitives).
///
/// Vertices are f32 offsets from an f64 origin, so a small part keeps its shape far from the origin of its
/// model. Two meshes are equal if they hold the same bits.
pub struct Mesh {
    stamp: Stamp,
    topology: Topology,
    origin: DVec3,
    offsets: Vec<Vec3>,
    indices: Vec<u32>,
    normals: Option<Vec<Vec3>>,
    colors: Option<Vec<Color>>,
    is_opaque: bool,
    uvs: Option<Vec<Vec2>>,
    faces: Vec<Face>,
    edges: Vec<Edge>,
    vertices: Vec<Vertex>,
    wings: Vec<[Vec3; 2]>,
    is_contours: bool,
    speck_sides: Vec<[f32; 2]>,
    proxies: lod::Proxies,
    bounds: Bounds,
    subshapes: OnceLock<Box<Subshapes>>,
    /// One for each [`PickElementKind`].
    piece_indices: [OnceLock<Option<Box<query::PieceIndex>>>; 4],
    tracery: OnceLock<Box<edges::Tracery>>,
    area: OnceLock<f64>,
    digest: OnceLock<Digest>,
}

impl Mesh {
    /// What tells this mesh from every other.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// What the indices make.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The point from which the [`offsets`](Self::offsets) are measured.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// Each vertex, relative to the [`origin`](Self::origin).
    pub fn offsets(&self) -> &[Vec3] {
        &self.offsets
    }

    /// The position at each index in turn: three for a triangle, two for a line, one for a point.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = DVec3> {
        self.indices.iter().map(|&index| self.origin + self.offset(index))
    }

    /// Where the vertex with this index is, if there is one.
    pub fn position(&self, index: u32) -> Option<DVec3> {
        self.offsets.get(index as usize).map(|offset| self.origin + offset.as_dvec3())
    }

    /// The vertices of each element.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// A normal for each vertex. Triangles without normals are shaded flat.
    pub fn normals(&self) -> Option<&[Vec3]> {
        self.normals.as_deref()
    }

    /// A colour for each vertex.
    pub fn colors(&self) -> Option<&[Color]> {
        self.colors.as_deref()
    }

    /// Whether no vertex has a translucent colour.
    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    /// Texture coordinates for each vertex.
    pub fn uvs(&self) -> Option<&[Vec2]> {
        self.uvs.as_deref()
    }

    /// The faces, in the order of their triangles. Empty for a mesh that does not know them.
    pub fn listed_faces(&self) -> &[Face] {
        &self.faces
    }

    /// The edges that it was given. [`subshapes`](Self::subshapes) traces them where there are none.
    pub fn listed_edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The vertices of the solid that it was given.
    pub fn listed_vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The face that this triangle belongs to.
    pub fn listed_face_of(&self, triangle: u32) -> Option<&Face> {
        let face = self.faces.get(self.faces.partition_point(|face| face.triangles.end <= triangle))?;
        face.triangles.contains(&triangle).then_some(face)
    }

    /// How many triangles, lines or points there are. Never zero.
    pub fn element_count(&self) -> usize {
        self.indices.len() / self.topology.indices_per_element()
    }

    /// How many triangles there are: none in a mesh of lines or points.
    pub fn triangle_count(&self) -> usize {
        self.triangles().len()
    }

    /// The bounds of the vertices that are in use. The box is tight.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    fn triangles(&self) -> &[[u32; 3]] {
        if self.topology == Topology::Triangles { self.indices.as_chunks().0 } else { &[] }
    }

    #[inline]
    fn offset(&self, index: u32) -> DVec3 {
        self.offsets[index as usize].as_dvec3()
    }

    /// The triangle's normal, as long as twice its area.
    #[inline]
    fn area_normal(&self, triangle: [u32; 3]) -> DVec3 {
        let [a, b, c] = triangle.map(|index| self.offset(index));
        (b - a).cross(c - a)
    }

    /// What each corner adds to the normal of its vertex: the triangle's, weighted by the angle there.
    fn corner_normals(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        let Some(normal) = self.area_normal(triangle).try_normalize() else { return [DVec3::ZERO; 3] };
        [0, 1, 2].map(|corner| {
            let [here, next, last] = [0, 1, 2].map(|step| self.offset(triangle[(corner + step) % 3]));
            normal * (next - here).angle_between(last - here)
        })
    }
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        self.stamp == other.stamp || (self.bounds == other.bounds && self.digest() == other.digest())
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("stamp", &self.stamp)
            .field("topology", &self.topology)
            .field("elements", &self.element_count())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;

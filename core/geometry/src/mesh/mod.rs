//! The mesh, and all that is derived from it: topology, edge lines, levels of detail and picking indices.

mod builder;
mod deform;
mod edges;
mod fetch;
mod handle;
mod lod;
mod normals;
mod occluders;
mod pack;
mod query;
mod submesh;
mod topology;

use std::fmt;
use std::ops::Range;
use std::sync::atomic::AtomicU8;
use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec2, Vec3};

use crate::exact::{ExactGeometry, MassProperties};
use crate::material::Color;
use crate::packed::{Digest, Packed, StoredBytes};
use crate::spatial::Bounds;
use crate::stamp::Stamp;

pub use builder::{MeshBuilder, build_with_progress, choose_origin};
pub use edges::{Continuity, Joint, LineKind};
pub use fetch::{Fetcher, HeldMeshes, Shortfall, Waiting, WorkerProgress};
pub use handle::{MeshHandle, MeshSummary, StoredMesh};
pub use lod::{Impostor, Usage, impostor_mesh, is_patch};
pub use occluders::Occluder;
pub use query::{
    BareSolids, MeshHit, PickElement, PickElementKind, PickElements, closed_sets, enclosed_volume,
    intersect_mesh, is_drawn, passes_alpha_test,
};
pub use submesh::{face_submeshes, submesh};
pub use topology::{CREASE_COSINE, Edge, ShellTriangle, Shells, SubshapeKind, Subshapes, Vertex, Welder};

/// The primitive type of a mesh: triangles, lines or points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topology {
    /// Every three indices make a triangle, counter-clockwise when seen from outside.
    Triangles,
    /// Every two indices make a line.
    Lines,
    /// Each index makes a point.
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

/// A B-rep face of the solid that a mesh approximates.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Face {
    /// The face's id, chosen by the application and unique among the mesh's faces.
    pub id: u64,
    /// The triangles that make the face.
    pub triangles: Range<u32>,
}

/// An immutable indexed mesh of triangles, lines or points. Make one with [`MeshBuilder`] or
/// [`primitives`](crate::primitives).
///
/// Vertices are f32 offsets from an f64 origin, so a small part keeps its shape far from the origin of its
/// model. Two meshes are equal if they hold the same bits.
#[repr(C)] // What every draw reads lies together, which saves cache misses.
pub struct Mesh {
    stamp: Stamp,
    topology: Topology,
    is_opaque: bool,
    is_silhouettes: bool,
    indices: Vec<u32>,
    colors: Option<Vec<Color>>,
    uvs: Option<Vec<Vec2>>,
    normals: Option<Vec<Vec3>>,
    offsets: Vec<Vec3>,
    /// See [`wings`](Self::wings).
    adjacent_faces: Vec<[Vec3; 2]>,
    detail_sizes: Vec<f32>,
    /// See [`speck_sides`](Self::speck_sides).
    impostor_sizes: Vec<[f32; 2]>,
    origin: DVec3,
    faces: Vec<Face>,
    edges: Vec<Edge>,
    vertices: Vec<Vertex>,
    exact: Option<Arc<ExactGeometry>>,
    lod: lod::LodCache,
    bounds: Bounds,
    subshapes: OnceLock<Box<Subshapes>>,
    /// One for each [`PickElementKind`].
    pick_indices: [OnceLock<Option<Box<query::PickIndex>>>; 5],
    edge_cache: OnceLock<Box<edges::EdgeCache>>,
    area: OnceLock<f64>,
    enclosed: OnceLock<Option<Box<MassProperties>>>,
    deviation: OnceLock<f64>,
    fitted: OnceLock<Box<query::FittedShapes>>,
    occluders: OnceLock<Box<[Occluder]>>,
    /// A bit for each kind of derived data that a worker has been asked for.
    queued: AtomicU8,
    digest: OnceLock<Digest>,
    storage: OnceLock<Box<StoredBytes>>,
}

impl Mesh {
    /// The mesh's unique identity, for keying caches.
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Whether the indices make triangles, lines or points.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The point from which the [`offsets`](Self::offsets) are measured.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// The position of each vertex, relative to the [`origin`](Self::origin).
    pub fn offsets(&self) -> &[Vec3] {
        &self.offsets
    }

    /// The position at each index in turn: three for a triangle, two for a line, one for a point.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = DVec3> {
        self.indices.iter().map(|&index| self.origin + self.offset(index))
    }

    /// The position of the vertex with this index, if there is one.
    pub fn position(&self, index: u32) -> Option<DVec3> {
        self.offsets.get(index as usize).map(|offset| self.origin + offset.as_dvec3())
    }

    /// The vertex indices of each element: a triangle, a line or a point.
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
    #[doc(hidden)]
    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    /// Texture coordinates for each vertex.
    pub fn uvs(&self) -> Option<&[Vec2]> {
        self.uvs.as_deref()
    }

    /// The faces that the builder was given, in the order of their triangles. Empty if it was given none.
    pub fn listed_faces(&self) -> &[Face] {
        &self.faces
    }

    /// The edges that the builder was given. [`subshapes`](Self::subshapes) traces edges if there are none.
    pub fn listed_edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The B-rep vertices that the builder was given.
    pub fn listed_vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The exact geometry that the mesh approximates, if the builder was given any.
    pub fn exact(&self) -> Option<&Arc<ExactGeometry>> {
        self.exact.as_ref()
    }

    /// Whether an id of this kind means the same subshape here as in `other`, a mesh that this one replaces. That
    /// holds for ids that both meshes list, and for traced ids only while the indices are the same.
    pub fn shares_ids_with(&self, other: &Self, kind: SubshapeKind) -> bool {
        self.lists(kind) == other.lists(kind) && (self.lists(kind) || self.indices == other.indices)
    }

    /// A key that is equal for two meshes if they [share their ids](Self::shares_ids_with) of this kind, and that can be
    /// saved. It is `None` for listed ids.
    #[doc(hidden)]
    pub fn tracing_key(&self, kind: SubshapeKind) -> Option<u64> {
        (!self.lists(kind)).then(|| Digest::of(bytemuck::cast_slice(&self.indices)).short())
    }

    /// Whether the subshapes of this kind are listed, and so not traced.
    pub fn lists(&self, kind: SubshapeKind) -> bool {
        match kind {
            SubshapeKind::Face => !self.faces.is_empty(),
            SubshapeKind::Edge => !self.edges.is_empty(),
            SubshapeKind::Vertex => !self.vertices.is_empty(),
        }
    }

    /// The listed face that this triangle belongs to.
    #[doc(hidden)]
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

    /// Each corner's contribution to its vertex normal: the triangle's normal, weighted by the angle at that
    /// corner.
    fn corner_normals(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        let Some(normal) = self.area_normal(triangle).try_normalize() else { return [DVec3::ZERO; 3] };
        [0, 1, 2].map(|corner| {
            let [here, next, previous] = [0, 1, 2].map(|step| self.offset(triangle[(corner + step) % 3]));
            normal * (next - here).angle_between(previous - here)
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

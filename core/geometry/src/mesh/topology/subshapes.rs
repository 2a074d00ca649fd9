//! The faces, edges and vertices of the solid that a mesh approximates.

/// The kind of a B-rep subshape: face, edge or vertex.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum SubshapeKind {
    /// A face.
    Face,
    /// An edge, or a line of a mesh of lines.
    Edge,
    /// A vertex, or a point of a mesh of points.
    Vertex,
}

/// A B-rep edge of the solid that a mesh approximates.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edge {
    /// The edge's id, chosen by the application and unique among the mesh's edges.
    pub id: u64,
    /// The indices of the mesh's points along the edge, at least two. A closed edge ends where it starts.
    pub indices: Vec<u32>,
}

/// A B-rep vertex of the solid that a mesh approximates: a corner, where edges end.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Vertex {
    /// The vertex's id, chosen by the application and unique among the mesh's vertices.
    pub id: u64,
    /// The index of the mesh's point at this vertex.
    pub index: u32,
}

/// The B-rep faces, edges and vertices of a mesh. For each kind, they are those that the application listed, or are
/// traced from the mesh if it listed none.
///
/// Traced edges run where faces meet, along open borders and along lines. Traced faces end at creases of more
/// than 30°, and traced vertices are the ends of edges. Their ids come from the mesh's indices, so the ids are
/// stable while the indices and the creases are unchanged.
#[derive(Debug)]
pub struct Subshapes {
    /// The id of each triangle's face.
    pub(crate) faces: Vec<Option<u64>>,
    pub(super) face_ids: Vec<u64>,
    pub(super) edges: Vec<Edge>,
    pub(super) vertices: Vec<Vertex>,
    /// The *representative* of each of the mesh's vertices: the lowest index of a vertex at the same position or
    /// just across a crack.
    pub(crate) representatives: Vec<u32>,
}

impl Subshapes {
    /// The id of the face that this triangle belongs to.
    pub fn face_of(&self, triangle: u32) -> Option<u64> {
        *self.faces.get(triangle as usize)?
    }

    /// The ids of the faces, in ascending order.
    pub fn face_ids(&self) -> &[u64] {
        &self.face_ids
    }

    /// The edges, ordered by id.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The vertices, ordered by id.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The edge with this id.
    pub fn edge(&self, id: u64) -> Option<&Edge> {
        self.edges.binary_search_by_key(&id, |edge| edge.id).ok().map(|at| &self.edges[at])
    }

    /// The vertex with this id.
    pub fn vertex(&self, id: u64) -> Option<&Vertex> {
        self.vertices.binary_search_by_key(&id, |vertex| vertex.id).ok().map(|at| &self.vertices[at])
    }

    /// Whether there is a subshape of this kind with this id.
    pub fn contains(&self, kind: SubshapeKind, id: u64) -> bool {
        match kind {
            SubshapeKind::Face => self.face_ids.binary_search(&id).is_ok(),
            SubshapeKind::Edge => self.edge(id).is_some(),
            SubshapeKind::Vertex => self.vertex(id).is_some(),
        }
    }
}

//! The boundary representation of a solid or a sheet.

mod codec;
mod transform;

use pleach_geometry::SubshapeKind;
use pleach_geometry::glam::DVec3;
use rustc_hash::FxHashMap;

use crate::error::{NurbsError, require, require_point};
use crate::geometry::{Curve, Surface};

/// A boundary representation (B-rep) of one solid or sheet: vertices, edges between them, and faces trimmed by
/// loops of edges.
///
/// The application chooses the ids, and the mesh's faces, edges and vertices get the same ids. Faces that use the
/// same edge meet without a crack.
///
/// ```
/// use pleach::glam::DAffine3;
/// use pleach::nurbs::{Brep, Curve, EdgeUse, Surface, Tolerance};
///
/// let mut disc = Brep::new();
/// disc.add_closed_edge(1, &Curve::circle(DAffine3::IDENTITY, 10.0)?)?;
/// disc.add_face(1, &Surface::plane(DAffine3::IDENTITY)?, [[EdgeUse::forward(1)]])?;
/// let meshed = disc.tessellate(Tolerance::absolute(0.001)?)?;
/// assert!(meshed.mesh().is_some_and(|mesh| (mesh.area() - 314.16).abs() < 0.1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Brep {
    pub(crate) vertices: Vec<(u64, DVec3)>,
    pub(crate) edges: Vec<BrepEdge>,
    pub(crate) faces: Vec<BrepFace>,
    indices: FxHashMap<(SubshapeKind, u64), usize>,
    /// How many voids have been begun.
    voids: usize,
    pub(crate) is_sheet: bool,
}

/// An oriented edge (coedge): an edge and the direction in which a trimming loop runs along it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EdgeUse {
    id: u64,
    is_forward: bool,
}

/// An edge of a [`Brep`].
#[derive(Debug, Clone)]
pub struct BrepEdge {
    /// The application's id.
    pub id: u64,
    /// The curve that the edge lies on.
    pub curve: Curve,
    /// The indices of its start and its end.
    pub vertices: [usize; 2],
}

/// A face of a [`Brep`].
#[derive(Debug, Clone)]
pub struct BrepFace {
    /// The application's id.
    pub id: u64,
    /// The surface that the face lies on, with the face's front.
    pub surface: Surface,
    /// The trimming loops.
    pub loops: Vec<Vec<Coedge>>,
    /// The indices of the vertices that are loops by themselves.
    pub vertex_loops: Vec<usize>,
    /// Zero for the outer shell, or the number of a void.
    pub shell: usize,
}

/// An [`EdgeUse`] with the edge's index instead of its id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Coedge {
    /// The index of the edge.
    pub edge: usize,
    /// Whether the loop runs from the edge's start to its end.
    pub is_forward: bool,
}

impl Brep {
    /// An empty B-rep.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a vertex, at which edges may end.
    pub fn add_vertex(&mut self, id: u64, point: DVec3) -> Result<(), NurbsError> {
        require_point(point)?;
        self.register_id(SubshapeKind::Vertex, id, self.vertices.len())?;
        self.vertices.push((id, point));
        Ok(())
    }

    /// Adds an edge: the segment of a curve from one vertex to another. On a closed curve the edge runs in the
    /// direction of increasing parameter, and all the way round if both vertices are the same.
    pub fn add_edge(&mut self, id: u64, curve: &Curve, [start, end]: [u64; 2]) -> Result<(), NurbsError> {
        let vertices = [self.index(SubshapeKind::Vertex, start)?, self.index(SubshapeKind::Vertex, end)?];
        self.register_id(SubshapeKind::Edge, id, self.edges.len())?;
        self.edges.push(BrepEdge { id, curve: curve.clone(), vertices });
        Ok(())
    }

    /// Adds the whole of a closed curve as an edge, and its start as a vertex, both with this id.
    pub fn add_closed_edge(&mut self, id: u64, curve: &Curve) -> Result<(), NurbsError> {
        require(curve.is_closed(), "the curve of a closed edge", "closed")?;
        self.require_free(SubshapeKind::Edge, id)?;
        self.add_vertex(id, curve.point(curve.interval().ends[0]))?;
        self.add_edge(id, curve, [id; 2])
    }

    /// Adds a trimmed face: the region of a surface that lies to the left of its trimming loops, seen from the
    /// front. So the outer loop runs anticlockwise and a hole clockwise. Without loops the face is the whole
    /// surface.
    ///
    /// A loop may wind round a closed surface. No seam edge is needed there, and no degenerate edge at a pole.
    #[doc(alias("trimmed surface", "wire", "BRepBuilderAPI_MakeFace"))]
    pub fn add_face(
        &mut self,
        id: u64,
        surface: &Surface,
        loops: impl IntoIterator<Item: IntoIterator<Item = EdgeUse>>,
    ) -> Result<(), NurbsError> {
        let coedge = |EdgeUse { id, is_forward }| {
            self.index(SubshapeKind::Edge, id).map(|edge| Coedge { edge, is_forward })
        };
        let loops =
            loops.into_iter().map(|uses| uses.into_iter().map(coedge).collect()).collect::<Result<_, _>>()?;
        self.register_id(SubshapeKind::Face, id, self.faces.len())?;
        self.faces.push(BrepFace {
            id,
            surface: surface.clone(),
            loops,
            vertex_loops: Vec::new(),
            shell: self.voids,
        });
        Ok(())
    }

    /// Begins an inner shell: the faces that are added after this call enclose a further void within the solid.
    pub fn begin_void(&mut self) {
        self.voids += 1;
    }

    /// Declares the faces to be a sheet, which has no volume even if it is closed.
    pub fn declare_sheet(&mut self) {
        self.is_sheet = true;
    }

    /// Notes that a face has a loop of one vertex, such as a cone's apex. Only an export needs it.
    #[doc(hidden)]
    pub fn add_vertex_loop(&mut self, face: u64, vertex: u64) -> Result<(), NurbsError> {
        let face = self.index(SubshapeKind::Face, face)?;
        let vertex = self.index(SubshapeKind::Vertex, vertex)?;
        self.faces[face].vertex_loops.push(vertex);
        Ok(())
    }

    /// The id and the point of each vertex.
    #[doc(hidden)]
    pub fn vertices(&self) -> &[(u64, DVec3)] {
        &self.vertices
    }

    /// The edges, in the order in which they were added.
    #[doc(hidden)]
    pub fn edges(&self) -> &[BrepEdge] {
        &self.edges
    }

    /// The faces, in the order in which they were added.
    #[doc(hidden)]
    pub fn faces(&self) -> &[BrepFace] {
        &self.faces
    }

    /// Whether the faces were [declared a sheet](Self::declare_sheet).
    #[doc(hidden)]
    pub fn is_sheet(&self) -> bool {
        self.is_sheet
    }

    /// The parameters on its curve at which an edge starts and ends.
    #[doc(hidden)]
    pub fn range_of(&self, edge: &BrepEdge) -> [f64; 2] {
        edge.curve.range_between(edge.vertices.map(|index| self.vertices[index].1))
    }

    /// Whether a face, edge or vertex has this id.
    pub fn contains(&self, kind: SubshapeKind, id: u64) -> bool {
        self.indices.contains_key(&(kind, id))
    }

    fn index(&self, kind: SubshapeKind, id: u64) -> Result<usize, NurbsError> {
        self.indices.get(&(kind, id)).copied().ok_or(NurbsError::UnknownId { kind, id })
    }

    fn require_free(&self, kind: SubshapeKind, id: u64) -> Result<(), NurbsError> {
        if self.contains(kind, id) { Err(NurbsError::RepeatedId { kind, id }) } else { Ok(()) }
    }

    fn register_id(&mut self, kind: SubshapeKind, id: u64, index: usize) -> Result<(), NurbsError> {
        self.require_free(kind, id)?;
        self.indices.insert((kind, id), index);
        Ok(())
    }
}

impl EdgeUse {
    /// Runs from the edge's start to its end.
    pub fn forward(id: u64) -> Self {
        Self { id, is_forward: true }
    }

    /// Runs from the edge's end to its start.
    pub fn backward(id: u64) -> Self {
        Self { id, is_forward: false }
    }

    /// The same edge in the opposite direction.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { is_forward: !self.is_forward, ..self }
    }
}

impl BrepFace {
    /// Reverses the direction of every loop.
    pub fn reverse_loops(&mut self) {
        for coedges in &mut self.loops {
            *coedges = coedges.iter().rev().map(|coedge| coedge.reversed()).collect();
        }
    }
}

impl Coedge {
    pub(crate) fn reversed(self) -> Self {
        Self { is_forward: !self.is_forward, ..self }
    }
}

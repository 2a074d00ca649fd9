use pleach_geometry::SubshapeKind;
use pleach_geometry::glam::DVec3;
use rustc_hash::FxHashMap;

use crate::error::{NurbsError, require, require_point};
use crate::geometry::{Curve, Surface};

/// One solid or sheet, given by its boundary: vertices, edges between them, and faces within loops of edges.
///
/// The application chooses the ids, which are those of the mesh's faces, edges and vertices too. Faces that use the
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
    pub(crate) edges: Vec<Edge>,
    pub(crate) faces: Vec<Face>,
    indices: FxHashMap<(SubshapeKind, u64), usize>,
    /// How many voids have been begun.
    pub(crate) voids: usize,
}

/// An edge as a loop runs along it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct EdgeUse {
    id: u64,
    is_forward: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Edge {
    pub(crate) id: u64,
    pub(crate) curve: Curve,
    pub(crate) vertices: [usize; 2],
}

#[derive(Debug, Clone)]
pub(crate) struct Face {
    pub(crate) id: u64,
    pub(crate) surface: Surface,
    pub(crate) loops: Vec<Vec<Side>>,
    /// Zero for the outside, or the number of a void.
    pub(crate) shell: usize,
}

/// An [`EdgeUse`] with the edge's index.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Side {
    pub(crate) edge: usize,
    pub(crate) is_forward: bool,
}

impl Brep {
    /// One with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a point at which edges may end.
    pub fn add_vertex(&mut self, id: u64, point: DVec3) -> Result<(), NurbsError> {
        require_point(point)?;
        self.claim(SubshapeKind::Vertex, id, self.vertices.len())?;
        self.vertices.push((id, point));
        Ok(())
    }

    /// Adds the piece of a curve from one vertex to another. On a closed curve it goes the way of the parameter, and
    /// right round if the two are the same.
    pub fn add_edge(&mut self, id: u64, curve: &Curve, [start, end]: [u64; 2]) -> Result<(), NurbsError> {
        let vertices = [self.index(SubshapeKind::Vertex, start)?, self.index(SubshapeKind::Vertex, end)?];
        self.claim(SubshapeKind::Edge, id, self.edges.len())?;
        self.edges.push(Edge { id, curve: curve.clone(), vertices });
        Ok(())
    }

    /// Adds the whole of a closed curve as an edge, and its start as a vertex, both with this id.
    pub fn add_closed_edge(&mut self, id: u64, curve: &Curve) -> Result<(), NurbsError> {
        require(curve.is_closed(), "the curve of a closed edge", "closed")?;
        self.require_free(SubshapeKind::Edge, id)?;
        self.add_vertex(id, curve.point(curve.span().ends[0]))?;
        self.add_edge(id, curve, [id; 2])
    }

    /// Adds the piece of a surface that lies to the left of its loops, seen from the front. So an outline runs
    /// anticlockwise and a hole clockwise. Without loops it is the whole surface.
    ///
    /// A loop may wind round a closed surface, which needs no seam, and a pole needs no edge.
    pub fn add_face(
        &mut self,
        id: u64,
        surface: &Surface,
        loops: impl IntoIterator<Item: IntoIterator<Item = EdgeUse>>,
    ) -> Result<(), NurbsError> {
        let side = |EdgeUse { id, is_forward }| {
            self.index(SubshapeKind::Edge, id).map(|edge| Side { edge, is_forward })
        };
        let loops =
            loops.into_iter().map(|uses| uses.into_iter().map(side).collect()).collect::<Result<_, _>>()?;
        self.claim(SubshapeKind::Face, id, self.faces.len())?;
        self.faces.push(Face { id, surface: surface.clone(), loops, shell: self.voids });
        Ok(())
    }

    /// The faces that are added from now on enclose a further void within the solid.
    pub fn begin_void(&mut self) {
        self.voids += 1;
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

    fn claim(&mut self, kind: SubshapeKind, id: u64, index: usize) -> Result<(), NurbsError> {
        self.require_free(kind, id)?;
        self.indices.insert((kind, id), index);
        Ok(())
    }
}

impl EdgeUse {
    /// From the edge's start to its end.
    pub fn forward(id: u64) -> Self {
        Self { id, is_forward: true }
    }

    /// From its end to its start.
    pub fn backward(id: u64) -> Self {
        Self { id, is_forward: false }
    }

    /// The other way.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self { is_forward: !self.is_forward, ..self }
    }
}

impl Side {
    pub(crate) fn reversed(self) -> Self {
        Self { is_forward: !self.is_forward, ..self }
    }
}

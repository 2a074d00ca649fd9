use pleach_geometry::glam::{DAffine3, DMat3, DVec3};
use pleach_geometry::{GeometryError, SubshapeKind};

/// Squares and products of coordinates up to this stay finite, and so do the f32 positions of a mesh.
const LARGEST: f64 = 1e30;

/// Why a curve, a surface, a tolerance or a piece of a [`Brep`](crate::Brep) was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NurbsError {
    /// A value lies outside its range, or an array has the wrong length.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    /// An id is given to a second face, edge or vertex.
    #[error("there is already {} with the id {id}", noun(*kind))]
    RepeatedId {
        /// What was to be added.
        kind: SubshapeKind,
        /// Its id.
        id: u64,
    },
    /// An id names no edge or vertex that has been added.
    #[error("{id} is not the id of {}", noun(*kind))]
    UnknownId {
        /// What was looked for.
        kind: SubshapeKind,
        /// Its id.
        id: u64,
    },
    /// The tolerance asks for more points than the stated limit.
    #[error("the tolerance asks for more than {limit} points")]
    TooManyPoints {
        /// The limit.
        limit: usize,
    },
}

/// What is wrong with one face of a [`Tessellation`](crate::Tessellation).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Defect {
    /// A vertex lies far from the curve of its edge.
    #[error("a vertex does not lie on its edge")]
    VertexOffEdge,
    /// An edge lies far from the surface.
    #[error("its edges do not lie on its surface")]
    EdgeOffSurface,
    /// The edges of a loop do not join.
    #[error("its edges do not form closed loops")]
    OpenLoop,
    /// The loops leave it endless, or wind round the surface in a way that cannot be cut open.
    #[error("no piece of its surface could be laid out between its loops")]
    Unbounded,
    /// The loops cross by more than the tolerance.
    #[error("its loops cross each other")]
    CrossingLoops,
    /// It, or one of its edges, needs more points than one face may have.
    #[error("it needs too many points")]
    TooManyPoints,
    /// Its edges miss their vertices or the surface by more than a 500th of the solid, or the surface jumps. Unlike
    /// the others, such a face is in the mesh.
    #[error("its triangles stray from the surface by more than the tolerance")]
    Rough,
}

fn noun(kind: SubshapeKind) -> &'static str {
    match kind {
        SubshapeKind::Face => "a face",
        SubshapeKind::Edge => "an edge",
        SubshapeKind::Vertex => "a vertex",
    }
}

pub(crate) fn require(holds: bool, what: &'static str, expected: &'static str) -> Result<(), NurbsError> {
    if holds { Ok(()) } else { Err(GeometryError::OutOfRange { what, expected }.into()) }
}

pub(crate) fn require_length(what: &'static str, expected: usize, found: usize) -> Result<(), NurbsError> {
    if found == expected { Ok(()) } else { Err(GeometryError::WrongLength { what, expected, found }.into()) }
}

pub(crate) fn require_number(value: f64, what: &'static str) -> Result<(), NurbsError> {
    require(value.abs() < LARGEST, what, "a number below 10³⁰")
}

pub(crate) fn require_positive(value: f64, what: &'static str) -> Result<(), NurbsError> {
    require((LARGEST.recip()..LARGEST).contains(&value), what, "above zero and below 10³⁰")
}

pub(crate) fn require_point(point: DVec3) -> Result<(), NurbsError> {
    point.to_array().into_iter().try_for_each(|coordinate| require_number(coordinate, "a coordinate"))
}

pub(crate) fn require_direction(direction: DVec3) -> Result<(), NurbsError> {
    require_positive(direction.length(), "the length of a direction")
}

pub(crate) fn require_rigid(frame: DAffine3) -> Result<(), NurbsError> {
    let axes = frame.matrix3;
    let is_rigid = (axes.transpose() * axes).abs_diff_eq(DMat3::IDENTITY, 1e-6) && axes.determinant() > 0.0;
    require(is_rigid, "a frame", "a rotation and a translation")?;
    require_point(frame.translation)
}

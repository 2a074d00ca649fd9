use pleach_geometry::glam::{DAffine3, DMat3, DVec3};
use pleach_geometry::{GeometryError, SubshapeKind};

/// Squares and products of coordinates up to this stay finite, and so do the f32 positions of a mesh.
const MAX_COORDINATE: f64 = 1e30;

/// Why a curve, a surface, a tolerance or a subshape of a [`Brep`](crate::Brep) was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NurbsError {
    /// A value lies outside its range, or an array has the wrong length.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    /// An id is given to a second face, edge or vertex.
    #[error("there is already {} with the id {id}", noun(*kind))]
    RepeatedId {
        /// The kind of subshape that was to be added.
        kind: SubshapeKind,
        /// The repeated id.
        id: u64,
    },
    /// An id names no edge or vertex that has been added.
    #[error("{id} is not the id of {}", noun(*kind))]
    UnknownId {
        /// The kind of subshape that was looked for.
        kind: SubshapeKind,
        /// The unknown id.
        id: u64,
    },
    /// A face that was meshed before cannot be meshed at another tolerance.
    #[error("face {id} cannot be meshed at this tolerance: {defect}")]
    DefectiveFace {
        /// The face's id.
        id: u64,
        /// The cause.
        defect: Defect,
    },
    /// The tolerance needs more points than the limit allows.
    #[error("the tolerance asks for more than {limit} points")]
    TooManyPoints {
        /// The limit.
        limit: usize,
    },
}

/// Why one face of a [`Tessellation`](crate::Tessellation) is missing or inaccurate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Defect {
    /// A vertex lies far from the curve of its edge.
    #[error("a vertex does not lie on its edge")]
    VertexOffEdge,
    /// An edge lies far from the face's surface.
    #[error("its edges do not lie on its surface")]
    EdgeOffSurface,
    /// The edges of a loop do not join.
    #[error("its edges do not form closed loops")]
    OpenLoop,
    /// The trimming loops leave the face unbounded, or wind round the surface so that no seam can be cut.
    #[error("no piece of its surface could be laid out between its loops")]
    Unbounded,
    /// The trimming loops cross by more than the tolerance.
    #[error("its loops cross each other")]
    CrossingLoops,
    /// The face, or one of its edges, needs more points than one face may have.
    #[error("it needs too many points")]
    TooManyPoints,
    /// The face's edges miss their vertices or its surface by more than a 500th of the solid's size, or the surface
    /// is discontinuous. Unlike faces with other defects, this face is in the mesh.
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
    Ok(pleach_geometry::require(holds, what, expected)?)
}

pub(crate) fn require_length(what: &'static str, expected: usize, found: usize) -> Result<(), NurbsError> {
    if found == expected { Ok(()) } else { Err(GeometryError::WrongLength { what, expected, found }.into()) }
}

pub(crate) fn require_number(value: f64, what: &'static str) -> Result<(), NurbsError> {
    require(value.abs() < MAX_COORDINATE, what, "a number below 10³⁰")
}

pub(crate) fn require_positive(value: f64, what: &'static str) -> Result<(), NurbsError> {
    require((MAX_COORDINATE.recip()..MAX_COORDINATE).contains(&value), what, "above zero and below 10³⁰")
}

pub(crate) fn require_point(point: DVec3) -> Result<(), NurbsError> {
    point.to_array().into_iter().try_for_each(|coordinate| require_number(coordinate, "a coordinate"))
}

pub(crate) fn require_direction(direction: DVec3) -> Result<(), NurbsError> {
    require_positive(direction.length(), "the length of a direction")
}

pub(crate) fn require_rigid(placement: DAffine3) -> Result<(), NurbsError> {
    let axes = placement.matrix3;
    let is_rigid = (axes.transpose() * axes).abs_diff_eq(DMat3::IDENTITY, 1e-6) && axes.determinant() > 0.0;
    require(is_rigid, "a frame", "a rotation and a translation")?;
    require_point(placement.translation)
}

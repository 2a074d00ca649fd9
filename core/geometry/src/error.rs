/// Why a mesh, material, texture, camera or ray was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// A number is infinite or NaN.
    #[error("{what} is not finite")]
    NotFinite {
        /// The value concerned.
        what: &'static str,
    },
    /// A value lies outside its range.
    #[error("{what} must be {expected}")]
    OutOfRange {
        /// The value concerned.
        what: &'static str,
        /// The allowed range.
        expected: &'static str,
    },
    /// An array has the wrong length.
    #[error("expected {expected} {what}, found {found}")]
    WrongLength {
        /// What the array holds.
        what: &'static str,
        /// The required length.
        expected: usize,
        /// The actual length.
        found: usize,
    },
    /// An index names no vertex.
    #[error("index {index} is out of range for {vertices} vertices")]
    IndexOutOfRange {
        /// The offending index.
        index: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// The indices end in the middle of a triangle or line.
    #[error("{indices} indices are not a multiple of {per_element}")]
    PartialElement {
        /// How many indices there are.
        indices: usize,
        /// How many indices one element takes.
        per_element: usize,
    },
    /// The mesh has no triangle, line or point.
    #[error("the mesh is empty")]
    EmptyMesh,
    /// A face repeats an id, is empty, overlaps the face before it or ends past the last triangle.
    #[error("face {id} needs a unique id and its own run of triangles, after that of the face before")]
    InvalidFace {
        /// The face's id.
        id: u64,
    },
    /// An edge repeats an id, is too short, or has a point that no element uses.
    #[error("edge {id} needs a unique id and at least two points, each a corner of an element")]
    InvalidEdge {
        /// The edge's id.
        id: u64,
    },
    /// A vertex of the solid repeats an id, or has a point that no element uses.
    #[error("vertex {id} needs a unique id and a point that is a corner of an element")]
    InvalidVertex {
        /// The vertex's id.
        id: u64,
    },
}

pub(crate) fn require_finite(finite: bool, what: &'static str) -> Result<(), GeometryError> {
    if finite { Ok(()) } else { Err(GeometryError::NotFinite { what }) }
}

/// An [`OutOfRange`](GeometryError::OutOfRange) error, unless the condition holds.
pub fn require(holds: bool, what: &'static str, expected: &'static str) -> Result<(), GeometryError> {
    if holds { Ok(()) } else { Err(GeometryError::OutOfRange { what, expected }) }
}

/// An [`OutOfRange`](GeometryError::OutOfRange) error, unless the value is positive and finite.
pub fn require_positive(value: f64, what: &'static str) -> Result<(), GeometryError> {
    require(value > 0.0 && value.is_finite(), what, "positive and finite")
}

use pleach_scene::Hit;

/// A kind of snap point on a part. Where several are within the tolerance, the kind that is listed first wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SnapKind {
    /// A vertex.
    Vertex,
    /// The point halfway along an edge.
    Midpoint,
    /// The nearest point of an edge.
    Edge,
    /// The point of a face that is under the pointer.
    Face,
}

/// A point that the pointer has snapped to.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Snap {
    /// The kind of point.
    pub kind: SnapKind,
    /// The point, with its instance and its subshape.
    pub hit: Hit,
}

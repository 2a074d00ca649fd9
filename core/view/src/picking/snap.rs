use pleach_scene::Hit;

/// A kind of place on a part. Where several are in reach, the earlier wins.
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

/// A place that the pointer has snapped to.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Snap {
    /// Its kind.
    pub kind: SnapKind,
    /// The point, with its instance and its subshape.
    pub hit: Hit,
}

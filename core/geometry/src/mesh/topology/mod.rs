//! How a mesh's triangles connect: welding, half-edges, shells, and the faces, edges and vertices of its solid.

mod disjoint_sets;
mod half_edge;
mod heal;
mod orient;
mod sew;
mod shells;
mod subshapes;
mod trace;
mod weld;

pub(super) use disjoint_sets::DisjointSets;
pub(super) use half_edge::{HalfEdge, for_each_edge, has_distinct_corners, is_balanced};
pub(super) use sew::SewnMesh;
pub use shells::{ShellTriangle, Shells};
pub use subshapes::{Edge, SubshapeKind, Subshapes, Vertex};
pub use trace::CREASE_COSINE;
pub use weld::Welder;
pub(super) use weld::remap_indices;

//! Solids, shells, faces, loops, edges and vertices.

mod bodies;
mod brep;
mod tessellated;

pub(super) use bodies::{BodyReader, ItemKind, is_solid_type, item_kind};
pub(super) use tessellated::{is_triangulated, triangle_corners};

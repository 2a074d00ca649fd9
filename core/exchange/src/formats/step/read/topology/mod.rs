//! Solids, shells, faces, loops, edges and vertices.

mod bodies;
mod brep;
mod tessellated;

pub(super) use bodies::{Rank, Reader, is_solid, rank};

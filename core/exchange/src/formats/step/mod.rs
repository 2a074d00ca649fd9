//! STEP (ISO 10303-21).

mod named_units;
mod read;
mod write;

pub(crate) use read::read;
pub(crate) use write::write;

/// The name of the representation that holds those of a part's bodies that have no exact geometry. Other tessellated
/// shapes beside exact ones are copies of them.
const MESH_BODIES: &str = "bodies without exact geometry";

//! Builds the scene from the model: first the meshes, then the nodes.

mod annotations;
mod bodies;
mod construction;
mod meshes;
mod nodes;

pub(super) use meshes::mesh_all;
pub(super) use nodes::build;

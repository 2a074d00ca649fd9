//! A kernel's own meshes and surfaces.

mod brep;
mod mesh;

pub(crate) use mesh::PleachFaceGeometry;

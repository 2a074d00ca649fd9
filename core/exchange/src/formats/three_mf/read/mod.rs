mod materials;
mod model;
mod nodes;
mod object_graph;
mod package;
mod slicer;
mod xml;

pub(crate) use nodes::read;

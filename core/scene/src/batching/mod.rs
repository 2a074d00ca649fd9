//! Instanced drawing: the scene as runs of cached blocks, after frustum culling and the choice of a level of detail.
//! Views turn the runs into draws. Applications do not need this.
//!
//! A *block* is a buffer of transforms, with one *slot* for each body. A group that shows few bodies is flattened whole
//! into one block. A larger group is cut into spatial *chunks*. Each chunk has a block with its smaller children. A
//! larger child is *nested*: it is drawn from blocks of its own, which all its uses share.

mod chunks;
mod cost;
mod culling;
mod flatten;
mod group_instance;
mod impostors;
mod instance_ranges;
mod lod;
mod override_ranges;

pub use cost::DrawCost;
pub use culling::{Culler, Run};
pub use instance_ranges::InstanceRanges;
pub use lod::{LodMeshes, LodParams};

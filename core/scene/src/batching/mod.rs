//! Instanced drawing: the scene as runs of cached blocks, after frustum culling and the choice of a level of detail.
//! Views turn the runs into draws. Applications do not need this.
//!
//! A *block* is a buffer of transforms, with one *slot* for each body. A group that shows few bodies is flattened whole
//! into one block. A larger group is cut into spatial *chunks*. Each chunk has a block with its smaller children. A
//! larger child is *nested*: it is drawn from blocks of its own, which all its uses share.
//!
//! A chunk that is small in the picture has one level of detail for all its slots, so a view can keep its draws from
//! frame to frame as a *bundle*.

mod boxes;
mod chunks;
mod cost;
mod culling;
mod extent;
mod flatten;
mod group_instance;
mod impostors;
mod lod;
mod occlusion;
mod override_ranges;
mod run;
mod subsets;
mod visible_chunk;

pub use cost::DrawCost;
pub use culling::{Culler, Occlusion};
pub use extent::{enclose_scene, has_strokes};
pub use lod::{LodMeshes, LodParams};
pub use occlusion::{OcclusionBuffer, OcclusionView, Reach};
pub use run::Run;
pub use subsets::{InstanceLabels, InstanceRanges, ResolvedLabels, SlotLabels};
pub use visible_chunk::{BundleKey, VisibleChunk};

//! What the Vulkan and OpenGL backends share, so that each decision and byte layout exists once. Applications
//! do not need this.
//!
//! A [`Planner`] checks a frame and turns it into a [`Plan`] of state and draw calls, and a [`Store`] keeps on
//! the [`Device`] what those calls name. A [`Canvas`] holds the picture, whose top row both backends put first
//! in memory.

mod id_request;
mod plan;
mod program;
mod resource_cache;
mod startup;
mod target_cache;
mod uniforms;
mod validate;
mod vertices;

pub use id_request::{IdRequest, ids_from};
pub use plan::{Call, DepthTest, Limits, MAX_FLUSHES, Output, PassPlan, Plan, Planner};
pub use program::{Attachments, Program, Shape};
pub use resource_cache::{Device, Store};
pub use startup::{Presenter, not_built, require_no_validation, start_best};
pub use target_cache::Canvas;
pub use uniforms::{DRAW_UNIFORM_BYTES, DepthRange, PASS_UNIFORM_BYTES};
pub use vertices::{Attribute, AttributeFormat, INSTANCE_LAYOUT, Layout, MeshData, VERTEX_LAYOUT};

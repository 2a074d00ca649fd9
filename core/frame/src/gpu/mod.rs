//! What all backends share, so that each decision and byte layout exists once. Applications do not need this.
//!
//! A [`Planner`] validates a frame and turns it into a [`Plan`] of state and draw calls. A [`ResourceCache`] keeps the
//! buffers and textures of those calls on the device, through a backend's [`Upload`]. A [`RenderTargetCache`] keeps the
//! render target, whose top row every backend puts first in memory.
//!
//! OIT stands for order-independent transparency, which is weighted blended.
//!
//! Every backend has the same modules, each of which uses only those above it:
//!
//! | Module | Job |
//! |---|---|
//! | `device` | The connection to the driver, and its validation messages |
//! | `resources` | Buffers, textures and shader programs on the device |
//! | `passes` | Draws the passes of a plan into a render target |
//! | `present` | Takes a finished picture to a window or to a host's target |
//! | `renderer` | Implements [`Renderer`](crate::Renderer) and [`Presenter`] |

mod id_request;
mod limits;
mod plan;
mod planner;
mod presenter;
mod program;
mod resource_cache;
mod startup;
mod target_cache;
mod uniforms;
mod validate;
mod vertices;

pub use id_request::{IdRequest, ids_from_bytes};
pub use limits::{DepthRange, DeviceLimits};
pub use plan::{DepthTest, DrawCall, Output, PassPlan, Plan};
pub use planner::{MAX_FLUSHES, Planner};
pub use presenter::Presenter;
pub use program::{Attachments, Program, ProgramKind};
pub use resource_cache::{ResourceCache, Upload};
pub use startup::{not_built, require_no_validation, start_best};
pub use target_cache::RenderTargetCache;
pub use uniforms::{DRAW_UNIFORM_BYTES, PASS_UNIFORM_BYTES};
pub use vertices::{
    AttributeFormat, BufferLayout, INSTANCE_LAYOUT, MeshData, VERTEX_LAYOUT, VertexAttribute,
};

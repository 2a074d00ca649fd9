//! What all backends share, so that each decision and byte layout exists once. Applications do not need this.
//!
//! A [`Scheduler`] validates a frame, merges the draws of its bundles and turns it into [`Plan`]s, which a backend's
//! [`Device`] submits one by one. A plan holds [`Transfers`] to the device's memory, and then state and draw calls. Every
//! backend puts the top row of a render target first in memory.
//!
//! The device has two *arenas*. The vertex arena is a texture of integers, from which the shaders pull vertices and
//! instance transforms, so there are no vertex attributes. The index arena is a buffer of indices and indirect commands.
//! Only the indirect draws need more than OpenGL ES 3.0, and concatenated indices can take their place.
//!
//! OIT stands for order-independent transparency, which is weighted blended. OIT and outlines draw into *offscreen*
//! buffers, which a [`Composite`] then blends over the picture.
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

mod device;
mod id_request;
mod limits;
mod memory;
mod merge;
mod plan;
mod planner;
mod program;
mod scheduler;
mod shared_depth;
mod startup;
mod state;
mod target_cache;
mod timer;
mod uniforms;
mod validate;

pub use device::{Device, Presenter};
pub use id_request::{IdRequest, ids_from_bytes};
pub use limits::{DepthRange, DeviceLimits, MAX_BUFFER_BYTES};
pub use memory::{ARENA_WIDTH, ArenaUpdate, INDIRECT_COMMAND_BYTES, Indices, Transfers};
pub use plan::{Composite, DrawCall, MAX_FLUSHES, OffscreenPart, Output, PassPlan, Plan, TargetSpec};
pub use program::{Attachments, Program, ProgramKind};
pub use scheduler::Scheduler;
pub use shared_depth::{DEPTH_UNIFORM_BYTES, DepthCopy};
pub use startup::{choose_device, not_built, require_no_validation, start_best};
pub use state::DepthTest;
pub use uniforms::{DRAW_UNIFORM_BYTES, PASS_UNIFORM_BYTES};

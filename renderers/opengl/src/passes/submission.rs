//! Submits one plan. The driver tracks the work in flight, so a submission has no state of its own.

use pleach_frame::gpu::Plan;
use pleach_frame::{DrawStats, RenderError};

use crate::passes::encoder::PassEncoder;
use crate::passes::render_target::RenderTarget;
use crate::resources::Resources;
use crate::resources::upload::Uploader;

/// Submits the uploads and the draw calls of a plan.
pub(crate) fn submit(
    plan: &Plan<'_>,
    target: &RenderTarget,
    resources: &mut Resources,
) -> Result<DrawStats, RenderError> {
    let Resources { gl, cache, programs, vertex_array } = resources;
    cache.evict_unused();
    let stats = cache.prepare(plan, &mut Uploader { gl })?;
    target.begin(plan);
    PassEncoder { gl, vertex_array, programs, cache, plan, target }.encode()?;
    target.end();
    gl.check().map(|()| stats)
}

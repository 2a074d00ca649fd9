use pleach_frame::gpu::Plan;
use pleach_frame::{DrawStats, RenderError};

use crate::device::queue::{Commands, Queue};
use crate::passes::encoder::PassEncoder;
use crate::passes::flush::TimestampFlusher;
use crate::passes::render_target::RenderTarget;
use crate::resources::Resources;
use crate::resources::descriptors::DescriptorSet;
use crate::resources::upload::{Staging, Uploader};

/// The objects that one submission in flight needs for itself. Pictures and ID buffers each have a set, so that a
/// request for IDs does not wait for a picture.
pub(crate) struct Submission {
    /// First, so that dropping waits for the device before it destroys anything else.
    pub(crate) queue: Queue,
    staging: Staging,
    uniforms: DescriptorSet,
    flusher: Option<TimestampFlusher>,
}

impl Submission {
    pub(crate) fn new(Resources { context, programs, .. }: &Resources) -> Result<Self, RenderError> {
        Ok(Self {
            queue: Queue::new(context)?,
            staging: Staging::default(),
            uniforms: DescriptorSet::new(context, &programs.uniform_layout)?,
            flusher: TimestampFlusher::new(context)?,
        })
    }

    /// Submits the uploads and the draw calls of a plan, followed by the commands that `record_after` records.
    pub(crate) fn submit(
        &mut self,
        plan: &Plan<'_>,
        target: &RenderTarget,
        Resources { cache, samplers, programs, context }: &mut Resources,
        record_after: impl FnOnce(Commands<'_>),
    ) -> Result<DrawStats, RenderError> {
        let Self { queue, staging, uniforms, flusher } = self;
        queue.submit(|commands| {
            staging.recycle();
            let texture_layout = &programs.texture_layout;
            let mut uploader = Uploader { context, commands, staging, samplers, texture_layout };
            let stats = cache.prepare(plan, &mut uploader)?;
            uploader.finish();
            let needs_flushes = flusher.is_some() && plan.calls().any(|call| call.flush_after);
            let mut flusher = if needs_flushes { flusher.as_mut() } else { None };
            if let Some(flusher) = &mut flusher {
                flusher.reset(commands);
            }
            target.begin(commands, plan);
            PassEncoder { commands, programs, cache, uniforms, flusher, plan, target }.encode()?;
            target.end(commands);
            record_after(commands);
            Ok(stats)
        })
    }
}

use std::sync::Arc;

use pleach_frame::gpu::{Plan, Store};
use pleach_frame::{DrawStats, RenderError};

use crate::device::context::Context;
use crate::device::queue::{Commands, Queue};
use crate::passes::encoder::Drawer;
use crate::passes::flush::Flushes;
use crate::passes::render_target::Target;
use crate::resources::buffer::Buffer;
use crate::resources::descriptors::DescriptorSet;
use crate::resources::program::Programs;
use crate::resources::texture::{Samplers, Texture};
use crate::resources::upload::{Staging, Uploader};

/// What one submission in flight needs for itself. Pictures and ids each have one, so that asking for ids does not
/// wait for a picture.
pub(crate) struct Lane {
    /// First, so that dropping waits for the device before it destroys anything else.
    pub(crate) queue: Queue,
    staging: Staging,
    uniforms: DescriptorSet,
    flushes: Option<Flushes>,
}

/// What all submissions draw with.
pub(crate) struct Supplies {
    pub(crate) store: Store<Buffer, Texture>,
    pub(crate) samplers: Samplers,
    pub(crate) programs: Programs,
    pub(crate) context: Arc<Context>,
}

impl Lane {
    pub(crate) fn new(Supplies { context, programs, .. }: &Supplies) -> Result<Self, RenderError> {
        Ok(Self {
            queue: Queue::new(context)?,
            staging: Staging::default(),
            uniforms: DescriptorSet::new(context, &programs.uniform_layout)?,
            flushes: Flushes::new(context)?,
        })
    }

    /// Submits the uploads and the calls of a plan, and then whatever `finally` records.
    pub(crate) fn submit(
        &mut self,
        plan: &Plan<'_>,
        target: &Target,
        Supplies { store, samplers, programs, context }: &mut Supplies,
        finally: impl FnOnce(Commands<'_>),
    ) -> Result<DrawStats, RenderError> {
        let Self { queue, staging, uniforms, flushes } = self;
        queue.submit(|commands| {
            staging.recycle();
            let texture_layout = &programs.texture_layout;
            let mut uploader = Uploader { context, commands, staging, samplers, texture_layout };
            let stats = store.prepare(plan, &mut uploader)?;
            uploader.finish();
            let mut flushes = flushes.as_mut().filter(|_| plan.calls().any(|call| call.then_flush));
            flushes.iter_mut().for_each(|flushes| flushes.reset(commands));
            target.begin(commands, plan);
            Drawer { commands, programs, store, uniforms, flushes, plan, target }.draw()?;
            target.end(commands);
            finally(commands);
            Ok(stats)
        })
    }
}

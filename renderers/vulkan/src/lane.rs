use std::sync::Arc;

use pleach_frame::gpu::{Plan, Store};
use pleach_frame::{DrawStats, RenderError};

use crate::buffer::Buffer;
use crate::context::Context;
use crate::descriptors::DescriptorSet;
use crate::draw::Drawer;
use crate::flushes::Flushes;
use crate::program::Programs;
use crate::queue::{Commands, Queue};
use crate::target::Target;
use crate::texture::{Samplers, Texture};
use crate::upload::{Staging, Uploader};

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

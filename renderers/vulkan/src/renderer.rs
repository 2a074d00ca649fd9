use std::fmt;
use std::sync::Arc;

use pleach_frame::gpu::{Canvas, Planner, Store};
use pleach_frame::{DrawStats, Frame, Image, RenderError, Renderer, RendererInfo, RendererOptions};

use crate::buffer::Buffer;
use crate::context::Context;
use crate::descriptors::DescriptorSet;
use crate::draw::Drawer;
use crate::program::Programs;
use crate::queue::Queue;
use crate::target::Target;
use crate::texture::{Samplers, Texture};
use crate::upload::{Staging, Uploader};

/// Draws frames with Vulkan 1.3.
pub struct VulkanRenderer {
    /// First, so that dropping waits for the device before it destroys anything else.
    queue: Queue,
    canvas: Canvas<Target>,
    store: Store<Buffer, Texture>,
    staging: Staging,
    samplers: Samplers,
    uniforms: DescriptorSet,
    programs: Programs,
    planner: Planner,
    info: RendererInfo,
    context: Arc<Context>,
}

impl VulkanRenderer {
    /// A renderer that needs no window and no display, on the fastest device there is.
    pub fn headless(options: &RendererOptions) -> Result<Self, RenderError> {
        let context = Context::headless(options)?;
        let programs = Programs::new(&context)?;
        Ok(Self {
            queue: Queue::new(&context)?,
            canvas: Canvas::default(),
            store: Store::default(),
            staging: Staging::default(),
            samplers: Samplers::default(),
            uniforms: DescriptorSet::new(&context, &programs.uniform_layout)?,
            programs,
            planner: Planner::new(context.limits()),
            info: context.info(),
            context,
        })
    }
}

impl Renderer for VulkanRenderer {
    fn info(&self) -> &RendererInfo {
        &self.info
    }

    fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        let Self { queue, canvas, store, staging, samplers, uniforms, programs, planner, context, .. } = self;
        canvas.begin();
        let plan = planner.plan(frame)?;
        queue.wait()?;
        let target = canvas.target(&plan, |size, samples| Target::new(context, size, samples))?;
        staging.recycle();

        let submitted = queue.submit(|commands| {
            let texture_layout = &programs.texture_layout;
            let mut uploader = Uploader { context, commands, staging, samplers, texture_layout };
            let stats = store.prepare(&plan, &mut uploader)?;
            uploader.finish();
            target.begin(commands, plan.clear_color);
            Drawer { commands, programs, store, uniforms }.draw(&plan)?;
            target.end(commands);
            Ok(stats)
        });
        // After a failure the store holds buffers whose copies never ran.
        let stats = submitted.inspect_err(|_| *store = Store::default())?;
        canvas.finish();
        Ok(stats)
    }

    fn read_image(&mut self) -> Result<Image, RenderError> {
        self.canvas.image(|target| target.read(&self.context, &mut self.queue))
    }
}

impl fmt::Debug for VulkanRenderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VulkanRenderer").field("info", &self.info).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use ash::vk;
    use gpu_allocator::MemoryLocation;
    use pleach_frame::ValidationLog;

    use super::*;

    /// Without this, a silent log would prove nothing.
    #[test]
    fn validation_reports_a_missing_barrier() {
        let log = ValidationLog::default();
        let mut renderer =
            VulkanRenderer::headless(&RendererOptions::default().with_validation(&log)).unwrap();
        let usage = vk::BufferUsageFlags::TRANSFER_DST;
        let buffer = Buffer::new(&renderer.context, 16, usage, MemoryLocation::GpuOnly).unwrap();
        assert_eq!(log.take(), [""; 0]);

        let write_twice = renderer.queue.submit(|commands| {
            for value in 0..2 {
                // SAFETY: the range is the buffer, and nothing reads what the two writes leave.
                unsafe { commands.device.cmd_fill_buffer(commands.buffer, buffer.handle(), 0, 16, value) };
            }
            Ok(())
        });
        write_twice.and_then(|()| renderer.queue.wait()).unwrap();
        assert!(log.take().iter().any(|message| message.contains("SYNC-HAZARD-WRITE-AFTER-WRITE")));
    }
}

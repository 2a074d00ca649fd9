use std::fmt;

use pleach_frame::gpu::{Canvas, IdRequest, Output, Planner, Store, ids_from};
use pleach_frame::{DrawStats, Frame, Image, RenderError, Renderer, RendererInfo, RendererOptions};
use pleach_geometry::Stamp;

use crate::buffer::Buffer;
use crate::context::Context;
use crate::lane::{Lane, Supplies};
use crate::program::Programs;
use crate::target::Target;
use crate::texture::Samplers;

/// Draws frames with Vulkan 1.3.
pub struct VulkanRenderer {
    /// The lanes are first, so that dropping waits for the device before it destroys anything else.
    pictures: Lane,
    ids: Lane,
    canvas: Canvas<Target>,
    request: IdRequest<(Target, Buffer)>,
    supplies: Supplies,
    planner: Planner,
    info: RendererInfo,
}

impl VulkanRenderer {
    /// A renderer that needs no window and no display, on the fastest device there is.
    pub fn headless(options: &RendererOptions) -> Result<Self, RenderError> {
        let context = Context::headless(options)?;
        let (planner, info, programs) =
            (Planner::new(context.limits()), context.info(), Programs::new(&context)?);
        let supplies = Supplies { store: Store::default(), samplers: Samplers::default(), programs, context };
        Ok(Self {
            pictures: Lane::new(&supplies)?,
            ids: Lane::new(&supplies)?,
            canvas: Canvas::default(),
            request: IdRequest::default(),
            supplies,
            planner,
            info,
        })
    }

    /// After a failure the store holds buffers whose copies never ran.
    fn forget_uploads(&mut self) {
        // A lost device runs nothing, so its objects can be destroyed all the same.
        let _ = (self.pictures.queue.wait(), self.ids.queue.wait());
        self.supplies.store = Store::default();
    }
}

impl Renderer for VulkanRenderer {
    fn info(&self) -> &RendererInfo {
        &self.info
    }

    fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        let Self { pictures, ids, canvas, supplies, planner, .. } = self;
        canvas.begin();
        let plan = planner.plan(frame, Output::Picture)?;
        pictures.queue.wait()?;
        ids.queue.wait()?;
        supplies.store.sweep();
        let target = canvas.target(&plan, || Target::new(supplies, &plan))?;
        let stats =
            pictures.submit(&plan, target, supplies, |_| ()).inspect_err(|_| self.forget_uploads())?;
        Ok(self.canvas.finish(stats))
    }

    fn read_image(&mut self) -> Result<Image, RenderError> {
        let queue = &mut self.pictures.queue;
        self.canvas.image(|target| {
            let mut bytes = target.readback_buffer(&self.supplies.context)?;
            queue.submit(|commands| {
                target.copy(commands, &bytes);
                Ok(())
            })?;
            queue.wait()?;
            Ok(bytes.mapped().to_vec())
        })
    }

    fn draw_ids(&mut self, frame: &Frame) -> Result<Stamp, RenderError> {
        let Self { pictures, ids, supplies, planner, .. } = self;
        let plan = planner.plan(frame, Output::Ids)?;
        ids.queue.wait()?;
        if pictures.queue.is_idle()? {
            supplies.store.sweep();
        }
        let target = Target::new(supplies, &plan)?;
        let bytes = target.readback_buffer(&supplies.context)?;
        let submitted = ids.submit(&plan, &target, supplies, |commands| target.copy(commands, &bytes));
        submitted.inspect_err(|_| self.forget_uploads())?;
        Ok(self.request.replace((target, bytes)))
    }

    fn ids_are_ready(&mut self, ticket: Stamp) -> Result<bool, RenderError> {
        self.request.get(ticket)?;
        self.ids.queue.is_idle()
    }

    fn read_ids(&mut self, ticket: Stamp) -> Result<Vec<u32>, RenderError> {
        let (_, bytes) = self.request.get(ticket)?;
        self.ids.queue.wait()?;
        Ok(ids_from(bytes.mapped()))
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
        let buffer = Buffer::new(&renderer.supplies.context, 16, usage, MemoryLocation::GpuOnly).unwrap();
        assert_eq!(log.take(), [""; 0]);

        let write_twice = renderer.pictures.queue.submit(|commands| {
            for value in 0..2 {
                // SAFETY: the range is the buffer, and nothing reads what the two writes leave.
                unsafe { commands.device.cmd_fill_buffer(commands.buffer, buffer.handle(), 0, 16, value) };
            }
            Ok(())
        });
        write_twice.and_then(|()| renderer.pictures.queue.wait()).unwrap();
        assert!(log.take().iter().any(|message| message.contains("SYNC-HAZARD-WRITE-AFTER-WRITE")));
    }
}

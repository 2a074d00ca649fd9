use std::fmt;
use std::sync::Arc;

use ash::vk;
use pleach_frame::gpu::{Canvas, IdRequest, Output, Planner, Store, ids_from, require_no_validation};
use pleach_frame::{DrawStats, Frame, Image, RenderError, Renderer, RendererInfo, RendererOptions};
use pleach_geometry::Stamp;

use crate::HostImage;
use crate::device::context::Context;
use crate::device::instance::{Adapter, Driver};
use crate::passes::render_target::Target;
use crate::passes::submission::{Lane, Supplies};
use crate::present::blit::Copier;
use crate::resources::buffer::Buffer;
use crate::resources::program::Programs;
use crate::resources::texture::Samplers;

/// Draws frames with Vulkan 1.3.
pub struct VulkanRenderer {
    /// These three are first, so that dropping waits for the device before it destroys anything else.
    pictures: Lane,
    ids: Lane,
    copier: Copier,
    canvas: Canvas<Target>,
    request: IdRequest<(Target, Buffer)>,
    supplies: Supplies,
    planner: Planner,
    info: RendererInfo,
}

impl VulkanRenderer {
    /// A renderer that needs no window and no display, on the fastest device there is.
    pub fn headless(options: &RendererOptions) -> Result<Self, RenderError> {
        let driver = Arc::new(Driver::load(options, &[])?);
        let adapter = driver.best_adapter(|_, _| true)?;
        Self::on(Context::new(driver, adapter, &[])?)
    }

    /// A renderer on a host's device and queue. It draws into images of its own, and [`show_in`](Self::show_in) puts
    /// the result into the host's.
    ///
    /// It submits only to that queue, only during its own calls, and waits only for its own submissions. Without the
    /// feature `largePoints`, the points of a coarse draft may be too small to close up.
    ///
    /// # Safety
    /// - The instance is for Vulkan 1.3, and the device was made from it and the physical device, with the features
    ///   `dynamicRendering` and `synchronization2`. Both outlive the renderer.
    /// - The queue is the device's, of this family, and has graphics. No other thread uses it during a call.
    pub unsafe fn hosted(
        instance: &ash::Instance,
        physical_device: vk::PhysicalDevice,
        device: &ash::Device,
        queue_family: u32,
        queue: vk::Queue,
        options: &RendererOptions,
    ) -> Result<Self, RenderError> {
        require_no_validation(options)?;
        // SAFETY: the physical device is the instance's.
        let properties = unsafe { instance.get_physical_device_properties(physical_device) };
        if properties.api_version < vk::API_VERSION_1_3 {
            return Err(RenderError::Unavailable("The host's device does not have Vulkan 1.3.".into()));
        }
        let adapter = Adapter { handle: physical_device, properties, queue_family };
        Self::on(Arc::new(Context::on(instance, adapter, device, queue)?))
    }

    /// Lays the last picture over a host's image, whose own colours show where the picture is translucent.
    ///
    /// It is one submission, which is not waited for. Its barriers put it after all that was submitted to the queue
    /// before, and before all that follows, so on that queue the host needs none of its own.
    ///
    /// # Safety
    /// - The image belongs to the renderer's device and queue family, has the usage `COLOR_ATTACHMENT`, and contains the
    ///   area. Its format can be blended, and its layout is the one that was stated.
    /// - The image, the view and the semaphores live until the submission is done. It is done when a later one's fence is
    ///   signalled, when the queue is idle, and after the next call of this or of `draw`.
    pub unsafe fn show_in(&mut self, image: &HostImage) -> Result<(), RenderError> {
        if image.area.size.min_element() == 0 {
            return Err(RenderError::InvalidFrame("the area to show it in has no pixels".into()));
        }
        let (_, target) = self.canvas.picture()?;
        // SAFETY: the caller promises the same.
        unsafe { self.copier.show(target.picture(), image, &mut self.supplies) }
    }

    pub(crate) fn on(context: Arc<Context>) -> Result<Self, RenderError> {
        let planner = Planner::new(context.limits());
        let info = context.info();
        let programs = Programs::new(&context)?;
        let supplies = Supplies { store: Store::default(), samplers: Samplers::default(), programs, context };
        Ok(Self {
            pictures: Lane::new(&supplies)?,
            ids: Lane::new(&supplies)?,
            copier: Copier::new(&supplies)?,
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
        let Self { pictures, ids, copier, canvas, supplies, planner, .. } = self;
        canvas.begin();
        copier.queue.wait()?;
        let plan = planner.plan(frame, Output::Picture)?;
        pictures.queue.wait()?;
        ids.queue.wait()?;
        supplies.store.sweep();
        let target = canvas.target(&plan, || Target::new(supplies, &plan))?;
        let stats =
            pictures.submit(&plan, target, supplies, |_| ()).inspect_err(|_| self.forget_uploads())?;
        Ok(self.canvas.finish(stats))
    }

    fn wait(&mut self) -> Result<(), RenderError> {
        self.pictures.queue.wait()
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

use std::fmt;
use std::sync::Arc;

use ash::vk;
#[cfg(feature = "window")]
use pleach_frame::gpu::Presenter;
use pleach_frame::gpu::{
    IdRequest, Output, Planner, RenderTargetCache, ResourceCache, require_no_validation,
};
use pleach_frame::{DrawStats, Frame, Image, RenderError, Renderer, RendererInfo, RendererOptions};
use pleach_geometry::Stamp;
#[cfg(feature = "window")]
use pleach_geometry::glam::UVec2;
#[cfg(feature = "window")]
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::device::context::Context;
use crate::device::instance::{Adapter, Instance};
use crate::passes::id_buffer::IdReadback;
use crate::passes::render_target::RenderTarget;
use crate::passes::submission::Submission;
use crate::present::blit::Blitter;
use crate::present::host_image::HostImage;
#[cfg(feature = "window")]
use crate::present::window::WindowSurface;
use crate::resources::Resources;

/// Draws frames with Vulkan 1.3.
pub struct VulkanRenderer {
    /// These three fields are first, so that dropping waits for the device before it destroys anything else.
    color_submission: Submission,
    id_submission: Submission,
    blitter: Blitter,
    target_cache: RenderTargetCache<RenderTarget>,
    id_request: IdRequest<IdReadback>,
    resources: Resources,
    planner: Planner,
    info: RendererInfo,
}

impl VulkanRenderer {
    /// A renderer that needs no window and no display, on the fastest device there is.
    #[doc(alias = "offscreen")]
    pub fn headless(options: &RendererOptions) -> Result<Self, RenderError> {
        let instance = Arc::new(Instance::load(options, &[])?);
        let adapter = instance.best_adapter(|_, _| true)?;
        Self::in_context(Context::new(instance, adapter, &[])?)
    }

    /// A renderer on a host's device and queue. It draws into images of its own, and [`show_in`](Self::show_in) blits
    /// the result into the host's image.
    ///
    /// The renderer submits only to that queue, only during its own calls, and waits only for its own submissions.
    /// Without the feature `largePoints`, the point impostors of an interactive frame may be too small and leave gaps.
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
        Self::in_context(Arc::new(Context::on_device(instance, adapter, device, queue)?))
    }

    /// Blits the last picture over a host's image, whose own colours show where the picture is translucent.
    ///
    /// The blit is one submission, and the call does not wait for it. Its barriers order it after all earlier and
    /// before all later submissions to the queue, so on that queue the host needs no barriers of its own.
    ///
    /// # Safety
    /// - The image belongs to the renderer's device and queue family, has the usage `COLOR_ATTACHMENT`, and contains the
    ///   area. Its format can be blended, and its layout is the one that was stated.
    /// - The image, the view and the semaphores live until the submission is done. It is done when a later one's fence is
    ///   signalled, when the queue is idle, and after the next call of this or of `draw`.
    #[doc(alias("blit", "present"))]
    pub unsafe fn show_in(&mut self, image: &HostImage) -> Result<(), RenderError> {
        if image.area.size.min_element() == 0 {
            return Err(RenderError::InvalidFrame("the area to show it in has no pixels".into()));
        }
        let target = self.target_cache.last_drawn()?;
        // SAFETY: the caller promises the same.
        unsafe { self.blitter.blit(target.color(), image, &mut self.resources) }
    }

    fn in_context(context: Arc<Context>) -> Result<Self, RenderError> {
        let planner = Planner::new(context.limits());
        let info = context.info();
        let resources = Resources::new(context)?;
        Ok(Self {
            color_submission: Submission::new(&resources)?,
            id_submission: Submission::new(&resources)?,
            blitter: Blitter::new(&resources)?,
            target_cache: RenderTargetCache::default(),
            id_request: IdRequest::default(),
            resources,
            planner,
            info,
        })
    }

    /// After a failed submission, the cache holds buffers whose copies never ran.
    fn discard_uploads(&mut self) {
        // A lost device runs nothing, so its objects can be destroyed all the same.
        let _ = self.color_submission.queue.wait();
        let _ = self.id_submission.queue.wait();
        self.resources.cache = ResourceCache::default();
    }
}

impl Renderer for VulkanRenderer {
    fn info(&self) -> &RendererInfo {
        &self.info
    }

    fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        let Self { color_submission, id_submission, blitter, target_cache, resources, planner, .. } = self;
        target_cache.begin();
        blitter.queue.wait()?;
        let plan = planner.plan(frame, Output::Color)?;
        color_submission.queue.wait()?;
        id_submission.queue.wait()?;
        resources.cache.evict_unused();
        let target = target_cache.get_or_create(&plan, || RenderTarget::new(resources, &plan))?;
        let stats = color_submission
            .submit(&plan, target, resources, |_| ())
            .inspect_err(|_| self.discard_uploads())?;
        Ok(self.target_cache.finish(stats))
    }

    fn wait(&mut self) -> Result<(), RenderError> {
        self.color_submission.queue.wait()
    }

    fn read_image(&mut self) -> Result<Image, RenderError> {
        let queue = &mut self.color_submission.queue;
        self.target_cache.read_image(|target| {
            let mut bytes = target.readback_buffer(&self.resources.context)?;
            queue.submit(|commands| {
                target.copy_to_buffer(commands, &bytes);
                Ok(())
            })?;
            queue.wait()?;
            Ok(bytes.mapped().to_vec())
        })
    }

    fn draw_ids(&mut self, frame: &Frame) -> Result<Stamp, RenderError> {
        let Self { color_submission, id_submission, resources, planner, .. } = self;
        let plan = planner.plan(frame, Output::IdBuffer)?;
        id_submission.queue.wait()?;
        if color_submission.queue.is_idle()? {
            resources.cache.evict_unused();
        }
        let readback = IdReadback::new(&resources.context, RenderTarget::new(resources, &plan)?)?;
        let submitted = id_submission
            .submit(&plan, &readback.target, resources, |commands| readback.record_copy(commands));
        submitted.inspect_err(|_| self.discard_uploads())?;
        Ok(self.id_request.replace(readback))
    }

    fn ids_are_ready(&mut self, ticket: Stamp) -> Result<bool, RenderError> {
        self.id_request.get(ticket)?;
        self.id_submission.queue.is_idle()
    }

    fn read_ids(&mut self, ticket: Stamp) -> Result<Vec<u32>, RenderError> {
        let readback = self.id_request.get(ticket)?;
        self.id_submission.queue.wait()?;
        Ok(readback.read())
    }
}

impl fmt::Debug for VulkanRenderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("VulkanRenderer").field("info", &self.info).finish_non_exhaustive()
    }
}

/// The fields are in the order in which they must be dropped.
#[cfg(feature = "window")]
struct WindowPresenter<W> {
    surface: WindowSurface,
    renderer: VulkanRenderer,
    _window: Arc<W>,
}

/// A renderer on a device that can present to this window. The window must have no other renderer.
#[cfg(feature = "window")]
pub fn presenter<W: HasDisplayHandle + HasWindowHandle + 'static>(
    window: Arc<W>,
    options: &RendererOptions,
) -> Result<Box<dyn Presenter>, RenderError> {
    // SAFETY: the presenter drops the window last.
    let surface = unsafe { WindowSurface::new(&*window, options) }?;
    let renderer = VulkanRenderer::in_context(surface.context.clone())?;
    Ok(Box::new(WindowPresenter { surface, renderer, _window: window }))
}

#[cfg(feature = "window")]
impl<W> Presenter for WindowPresenter<W> {
    fn renderer(&mut self) -> &mut dyn Renderer {
        &mut self.renderer
    }

    fn present(&mut self, size: UVec2, vsync: bool) -> Result<(), RenderError> {
        // SAFETY: the renderer is on the surface's context, and a swapchain waits for the queue before it is dropped.
        self.surface.present(size, vsync, |image| unsafe { self.renderer.show_in(image) })
    }
}

#[cfg(test)]
mod tests {
    use gpu_allocator::MemoryLocation;
    use pleach_frame::ValidationLog;

    use super::*;
    use crate::resources::buffer::Buffer;

    /// Without this, a silent log would prove nothing.
    #[test]
    fn validation_reports_a_missing_barrier() {
        let log = ValidationLog::default();
        let mut renderer =
            VulkanRenderer::headless(&RendererOptions::default().with_validation(&log)).unwrap();
        let usage = vk::BufferUsageFlags::TRANSFER_DST;
        let buffer = Buffer::new(&renderer.resources.context, 16, usage, MemoryLocation::GpuOnly).unwrap();
        assert_eq!(log.take(), [""; 0]);

        let write_twice = renderer.color_submission.queue.submit(|commands| {
            for value in 0..2 {
                // SAFETY: the range is the buffer, and nothing reads what the two writes leave.
                unsafe { commands.device.cmd_fill_buffer(commands.buffer, buffer.handle(), 0, 16, value) };
            }
            Ok(())
        });
        write_twice.and_then(|()| renderer.color_submission.queue.wait()).unwrap();
        assert!(log.take().iter().any(|message| message.contains("SYNC-HAZARD-WRITE-AFTER-WRITE")));
    }
}

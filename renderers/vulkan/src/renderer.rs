use std::fmt;
use std::sync::Arc;

use ash::vk;
#[cfg(feature = "window")]
use pleach_frame::gpu::Presenter;
use pleach_frame::gpu::{Device, IdRequest, Scheduler, require_no_validation};
use pleach_frame::{
    DrawStats, Frame, HostProjection, Image, RenderError, Renderer, RendererInfo, RendererOptions,
};
use pleach_geometry::Stamp;
#[cfg(feature = "window")]
use pleach_geometry::glam::UVec2;
#[cfg(feature = "window")]
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::device::context::Context;
use crate::device::instance::{Adapter, Instance};
use crate::passes::id_buffer::IdReadback;
use crate::passes::render_target::RenderTarget;
use crate::passes::submission::Submitter;
use crate::present::blit::Blitter;
use crate::present::depth::DepthCopier;
use crate::present::host_image::HostImage;
#[cfg(feature = "window")]
use crate::present::window::WindowSurface;

/// Draws frames with Vulkan 1.3.
pub struct VulkanRenderer {
    /// These four fields are first, so that dropping waits for the device before it destroys a render target.
    blitter: Blitter,
    /// One reads the host's depth and one writes it, so that neither waits for the other. They are made on first use.
    depth_copiers: [Option<DepthCopier>; 2],
    id_request: IdRequest<IdReadback>,
    submitter: Submitter,
    scheduler: Scheduler<RenderTarget>,
    info: RendererInfo,
}

impl VulkanRenderer {
    /// A renderer that needs no window and no display, on the fastest device there is.
    #[doc(alias = "offscreen")]
    pub fn headless(options: &RendererOptions) -> Result<Self, RenderError> {
        let instance = Arc::new(Instance::load(options, &[])?);
        let adapter = instance.best_adapter(options, |_, _| true)?;
        Self::in_context(Context::new(instance, adapter, &[])?, options)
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
        Self::in_context(Arc::new(Context::on_device(instance, adapter, device, queue)?), options)
    }

    /// As [`draw`](Renderer::draw), but the host's objects hide the model, and the model's opaque parts are written to the
    /// host's depth. The frame is drawn whole and without its background. [`show_in`](Self::show_in) shows it.
    ///
    /// # Safety
    /// As for `show_in`, but the image has a depth format and the usages `DEPTH_STENCIL_ATTACHMENT` and `SAMPLED`, and
    /// the view has only the depth aspect. Both live until the queue is idle, or the next call of this has returned.
    #[doc(alias("shared depth", "depth buffer"))]
    pub unsafe fn draw_with_depth(
        &mut self,
        frame: &Frame,
        depth: &HostImage,
        projection: &HostProjection,
    ) -> Result<DrawStats, RenderError> {
        depth.area.require_pixels()?;
        let Self { scheduler, submitter, depth_copiers, .. } = self;
        let drawn = scheduler.draw_with_depth(frame, projection, submitter, |submitter, target, copy| {
            let copier = match &mut depth_copiers[usize::from(copy.is_to_host)] {
                Some(known) => known,
                vacant => vacant.insert(DepthCopier::new(&submitter.resources)?),
            };
            // SAFETY: the caller promises the same.
            unsafe { copier.copy(copy, target, depth, &mut submitter.resources) }
        });
        self.blitter.queue.wait().and(drawn)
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
        image.area.require_pixels()?;
        let target = self.scheduler.last_drawn()?;
        // SAFETY: the caller promises the same.
        unsafe { self.blitter.blit(target.color(), image, &mut self.submitter.resources) }
    }

    fn in_context(context: Arc<Context>, options: &RendererOptions) -> Result<Self, RenderError> {
        let limits = context.limits(options);
        let info = context.info();
        let submitter = Submitter::new(context, limits.has_timer)?;
        Ok(Self {
            blitter: Blitter::new(&submitter.resources)?,
            depth_copiers: [None, None],
            id_request: IdRequest::default(),
            scheduler: Scheduler::new(limits, options),
            submitter,
            info,
        })
    }
}

impl Renderer for VulkanRenderer {
    fn info(&self) -> &RendererInfo {
        &self.info
    }

    fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        let drawn = self.scheduler.draw(frame, &mut self.submitter);
        // Only now, so that this frame is on the queue before the last one is shown.
        self.blitter.queue.wait().and(drawn)
    }

    fn wait(&mut self) -> Result<(), RenderError> {
        self.submitter.wait()
    }

    fn read_image(&mut self) -> Result<Image, RenderError> {
        self.scheduler.read_image(|target| target.read(&self.submitter.resources.context))
    }

    fn draw_ids(&mut self, frame: &Frame) -> Result<Stamp, RenderError> {
        let target = self.scheduler.draw_ids(frame, &mut self.submitter)?;
        let readback =
            IdReadback::new(&self.submitter.resources.context, target).map_err(|(error, target)| {
                self.submitter.drop_target(*target);
                error
            })?;
        Ok(self.id_request.replace(readback))
    }

    fn ids_are_ready(&mut self, ticket: Stamp) -> Result<bool, RenderError> {
        self.id_request.get(ticket)?.is_ready()
    }

    fn read_ids(&mut self, ticket: Stamp) -> Result<Vec<u32>, RenderError> {
        self.id_request.get(ticket)?.read()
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
    let renderer = VulkanRenderer::in_context(surface.context.clone(), options)?;
    Ok(Box::new(WindowPresenter { surface, renderer, _window: window }))
}

#[cfg(feature = "window")]
impl<W> Presenter for WindowPresenter<W> {
    fn renderer(&mut self) -> &mut dyn Renderer {
        &mut self.renderer
    }

    fn present(&mut self, size: UVec2, vsync: bool) -> Result<bool, RenderError> {
        // SAFETY: the renderer is on the surface's context, and a swapchain waits for the queue before it is dropped.
        self.surface.present(size, vsync, |image| unsafe { self.renderer.show_in(image) })
    }
}

#[cfg(test)]
mod tests {
    use gpu_allocator::MemoryLocation;
    use pleach_frame::ValidationLog;

    use super::*;
    use crate::device::queue::Queue;
    use crate::resources::buffer::Buffer;

    /// Without this, a silent log would prove nothing.
    #[test]
    fn validation_reports_a_missing_barrier() {
        let log = ValidationLog::default();
        let renderer = VulkanRenderer::headless(&RendererOptions::default().with_validation(&log)).unwrap();
        let usage = vk::BufferUsageFlags::TRANSFER_DST;
        let buffer =
            Buffer::new(&renderer.submitter.resources.context, 16, usage, MemoryLocation::GpuOnly).unwrap();
        assert_eq!(log.take(), [""; 0]);

        let mut queue = Queue::new(&renderer.submitter.resources.context).unwrap();
        let write_twice = queue.submit(|commands| {
            for value in 0..2 {
                // SAFETY: the range is the buffer, and nothing reads what the two writes leave.
                unsafe { commands.device.cmd_fill_buffer(commands.buffer, buffer.handle(), 0, 16, value) };
            }
            Ok(())
        });
        write_twice.and_then(|()| queue.wait()).unwrap();
        assert!(log.take().iter().any(|message| message.contains("SYNC-HAZARD-WRITE-AFTER-WRITE")));
    }
}

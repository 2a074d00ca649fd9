use std::fmt;
#[cfg(feature = "window")]
use std::sync::Arc;

#[cfg(feature = "window")]
use pleach_frame::gpu::Presenter;
use pleach_frame::gpu::{IdRequest, Scheduler, require_no_validation};
use pleach_frame::{
    DrawStats, Frame, HostProjection, Image, Rect, RenderError, Renderer, RendererInfo, RendererOptions,
};
use pleach_geometry::Stamp;
#[cfg(feature = "window")]
use pleach_geometry::glam::UVec2;

use crate::device::context::Context;
use crate::device::instance::{best_adapter, create_instance};
use crate::passes::id_buffer::IdReadback;
use crate::passes::render_target::RenderTarget;
use crate::passes::submission::Submitter;
use crate::present::blit::blit;
use crate::present::depth::copy_depth;
#[cfg(feature = "window")]
use crate::present::window::WindowSurface;

/// Draws frames with wgpu, on Direct3D 12, Metal or Vulkan.
pub struct WgpuRenderer {
    submitter: Submitter,
    scheduler: Scheduler<RenderTarget>,
    id_request: IdRequest<IdReadback>,
    info: RendererInfo,
}

impl WgpuRenderer {
    /// A renderer that needs no window and no display, on the fastest device there is.
    #[doc(alias = "offscreen")]
    pub fn headless(options: &RendererOptions) -> Result<Self, RenderError> {
        Self::in_context(
            &Context::new(&best_adapter(&create_instance(), options, |_| true)?, options)?,
            options,
        )
    }

    /// A renderer on a host's device and queue. It draws into textures of its own, and [`show_in`](Self::show_in) blits the
    /// result into the host's texture.
    ///
    /// The device needs no features, and WebGPU's default limits. With `TIMESTAMP_QUERY`, frames are timed. The renderer
    /// returns its own errors, and leaves the device's callbacks to the host.
    pub fn hosted(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        options: &RendererOptions,
    ) -> Result<Self, RenderError> {
        require_no_validation(options)?;
        Self::in_context(&Context::on_device(device, queue), options)
    }

    /// As [`draw`](Renderer::draw), but the host's objects hide the model, and the model's opaque parts are written to the
    /// host's depth. The frame is drawn whole and without its background. [`show_in`](Self::show_in) shows it, in the same
    /// area.
    ///
    /// The texture has the usages `RENDER_ATTACHMENT` and `TEXTURE_BINDING`, and may be multisampled.
    #[doc(alias("shared depth", "depth buffer"))]
    pub fn draw_with_depth(
        &mut self,
        frame: &Frame,
        depth: &wgpu::Texture,
        area: Rect,
        projection: &HostProjection,
    ) -> Result<DrawStats, RenderError> {
        area.require_pixels()?;
        self.scheduler.draw_with_depth(frame, projection, &mut self.submitter, |submitter, target, copy| {
            copy_depth(copy, target, (depth, area), &mut submitter.resources)
        })
    }

    /// Blits the last picture over an area of a host's texture, whose own colours show where the picture is translucent. The
    /// blit is one submission, and the call does not wait for it.
    ///
    /// The texture has the usage `RENDER_ATTACHMENT`, and may be multisampled. The colours are written as sRGB, whatever the
    /// format.
    #[doc(alias("blit", "present"))]
    pub fn show_in(&mut self, texture: &wgpu::Texture, area: Rect) -> Result<(), RenderError> {
        area.require_pixels()?;
        self.blit(texture, area, true)
    }

    fn blit(&mut self, texture: &wgpu::Texture, area: Rect, blend: bool) -> Result<(), RenderError> {
        blit(
            &self.scheduler.last_drawn()?.color.resolved,
            texture,
            area,
            blend,
            &mut self.submitter.resources,
        )
    }

    fn in_context(context: &Context, options: &RendererOptions) -> Result<Self, RenderError> {
        let limits = context.limits(options);
        Ok(Self {
            submitter: Submitter::new(context, limits.has_timer)?,
            scheduler: Scheduler::new(limits, options),
            id_request: IdRequest::default(),
            info: context.info(),
        })
    }
}

impl Renderer for WgpuRenderer {
    fn info(&self) -> &RendererInfo {
        &self.info
    }

    fn draw(&mut self, frame: &Frame) -> Result<DrawStats, RenderError> {
        self.scheduler.draw(frame, &mut self.submitter)
    }

    fn wait(&mut self) -> Result<(), RenderError> {
        self.submitter.wait()
    }

    fn read_image(&mut self) -> Result<Image, RenderError> {
        self.scheduler.read_image(|target| target.read(&self.submitter.resources.context))
    }

    fn draw_ids(&mut self, frame: &Frame) -> Result<Stamp, RenderError> {
        let target = self.scheduler.draw_ids(frame, &mut self.submitter)?;
        Ok(self.id_request.replace(IdReadback::new(&self.submitter.resources.context, target)?))
    }

    fn ids_are_ready(&mut self, ticket: Stamp) -> Result<bool, RenderError> {
        self.id_request.get(ticket)?.readback.is_ready(&self.submitter.resources.context)
    }

    fn read_ids(&mut self, ticket: Stamp) -> Result<Vec<u32>, RenderError> {
        self.id_request.get(ticket)?.read(&self.submitter.resources.context)
    }
}

impl fmt::Debug for WgpuRenderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WgpuRenderer").field("info", &self.info).finish_non_exhaustive()
    }
}

#[cfg(feature = "window")]
struct WindowPresenter {
    surface: WindowSurface,
    renderer: WgpuRenderer,
}

/// A renderer on a device that can present to this window. The window must have no other renderer.
#[cfg(feature = "window")]
pub fn presenter<W: wgpu::DisplayAndWindowHandle + 'static>(
    window: Arc<W>,
    options: &RendererOptions,
) -> Result<Box<dyn Presenter>, RenderError> {
    let surface = WindowSurface::new(window, options)?;
    Ok(Box::new(WindowPresenter { renderer: WgpuRenderer::in_context(&surface.context, options)?, surface }))
}

#[cfg(feature = "window")]
impl Presenter for WindowPresenter {
    fn renderer(&mut self) -> &mut dyn Renderer {
        &mut self.renderer
    }

    fn present(&mut self, size: UVec2, vsync: bool) -> Result<bool, RenderError> {
        self.surface.present(size, vsync, |texture, area| self.renderer.blit(texture, area, false))
    }
}

#[cfg(test)]
mod tests {
    use pleach_frame::ValidationLog;
    use pleach_geometry::Color;

    use super::*;
    use crate::resources::buffer::{buffer_with, empty_buffer};

    /// Without this, a silent log would prove nothing.
    #[test]
    fn validation_reports_a_wrong_call() {
        let log = ValidationLog::default();
        let renderer = WgpuRenderer::headless(&RendererOptions::default().with_validation(&log)).unwrap();
        let context = &renderer.submitter.resources.context;
        let made = context.checked(|| Ok(empty_buffer(&context.device, 4, wgpu::BufferUsages::empty())));
        assert!(matches!(made, Err(RenderError::Driver(_))));
        assert_eq!(log.take().len(), 1);
    }

    #[test]
    fn a_lost_device_is_an_error() {
        let mut renderer = WgpuRenderer::headless(&RendererOptions::default()).unwrap();
        let frame = Frame::new([8, 8].into(), Color::BLACK);
        renderer.render(&frame).unwrap();
        renderer.submitter.resources.context.device.destroy();
        assert_eq!(renderer.render(&frame), Err(RenderError::DeviceLost));
        let context = &renderer.submitter.resources.context;
        let upload = || Ok(buffer_with(&context.device, &[0; 4], wgpu::BufferUsages::UNIFORM));
        assert_eq!(context.checked(upload).err(), Some(RenderError::DeviceLost));
    }
}

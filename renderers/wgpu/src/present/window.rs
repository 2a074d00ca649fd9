use pleach_frame::{Rect, RenderError, RendererOptions};
use pleach_geometry::glam::UVec2;
use wgpu::{CurrentSurfaceTexture as Acquired, PresentMode, TextureFormat};

use crate::device::context::Context;
use crate::device::instance::{best_adapter, create_instance};
use crate::error::unavailable;

/// A window's surface, and a device that can present to it.
pub(crate) struct WindowSurface {
    surface: wgpu::Surface<'static>,
    pub(crate) context: Context,
    configuration: wgpu::SurfaceConfiguration,
    /// The size and the vsync that the surface has. `None` once it is suboptimal.
    configured_for: Option<(UVec2, bool)>,
}

impl WindowSurface {
    pub(crate) fn new(
        window: impl wgpu::DisplayAndWindowHandle + 'static,
        options: &RendererOptions,
    ) -> Result<Self, RenderError> {
        let instance = create_instance();
        let surface = instance.create_surface(window).map_err(unavailable)?;
        let adapter = best_adapter(&instance, options, |adapter| adapter.is_surface_supported(&surface))?;
        let mut configuration = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or_else(|| unavailable("the device cannot draw into the window"))?;
        let offered = surface.get_capabilities(&adapter).formats;
        let preferred = [
            TextureFormat::Bgra8UnormSrgb,
            TextureFormat::Rgba8UnormSrgb,
            TextureFormat::Bgra8Unorm,
            TextureFormat::Rgba8Unorm,
        ];
        configuration.format =
            preferred.into_iter().find(|format| offered.contains(format)).unwrap_or(configuration.format);
        let mut own =
            Self { surface, context: Context::new(&adapter, options)?, configuration, configured_for: None };
        // A window that refuses the configuration must fail here, while another backend can still be tried.
        own.configure(UVec2::ONE, true).map(|()| own)
    }

    /// Lets `blit` fill the next texture, and presents it. Returns false if no texture could be had.
    pub(crate) fn present(
        &mut self,
        size: UVec2,
        vsync: bool,
        blit: impl FnOnce(&wgpu::Texture, Rect) -> Result<(), RenderError>,
    ) -> Result<bool, RenderError> {
        if self.configured_for != Some((size, vsync)) {
            self.configure(size, vsync)?;
        }
        let acquired = self.context.checked(|| Ok(self.surface.get_current_texture()))?;
        self.configured_for.take_if(|_| matches!(acquired, Acquired::Suboptimal(_) | Acquired::Outdated));
        let next = match acquired {
            Acquired::Success(next) | Acquired::Suboptimal(next) => next,
            Acquired::Timeout | Acquired::Outdated => return Ok(false),
            // The window is asked to redraw when it shows again.
            Acquired::Occluded => return Ok(true),
            Acquired::Lost | Acquired::Validation => return Err(RenderError::DeviceLost),
        };
        blit(&next.texture, Rect::of_size(UVec2::new(next.texture.width(), next.texture.height())))?;
        self.context.checked(|| {
            self.context.queue.present(next);
            Ok(true)
        })
    }

    fn configure(&mut self, size: UVec2, vsync: bool) -> Result<(), RenderError> {
        let Self { surface, context, configuration, configured_for } = self;
        [configuration.width, configuration.height] =
            size.min(UVec2::splat(context.device.limits().max_texture_dimension_2d)).into();
        configuration.present_mode = if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
        *configured_for = None;
        *configured_for = context.checked(|| {
            surface.configure(&context.device, configuration);
            Ok(Some((size, vsync)))
        })?;
        Ok(())
    }
}

use std::ffi::{CStr, c_void};

use glutin::api::egl::config::Config;
use glutin::api::egl::context::{NotCurrentContext, PossiblyCurrentContext};
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::api::egl::surface::Surface;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Robustness, Version};
use glutin::display::GetGlDisplay;
use glutin::error::{Error, ErrorKind};
use glutin::prelude::*;
use glutin::surface::WindowSurface;
use pleach_frame::RenderError;

use crate::error::unavailable;

/// An OpenGL context of Pleach's own.
pub(crate) struct EglContext {
    pub(crate) surface: Option<Surface<WindowSurface>>,
    pub(crate) context: PossiblyCurrentContext,
}

impl EglContext {
    /// A context that needs no display. A GPU comes before a software rasteriser.
    pub(crate) fn headless(debug: bool) -> Result<Self, RenderError> {
        let mut devices: Vec<_> = Device::query_devices()
            .map_err(|error| unavailable(format!("EGL has no driver ({error})")))?
            .collect();
        devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software"));
        let mut cause = "EGL finds no device".to_owned();
        for device in &devices {
            match Self::on_device(device, debug) {
                Ok(context) => return Ok(context),
                Err(error) => cause = format!("no device offers OpenGL 3.3 core ({error})"),
            }
        }
        Err(unavailable(cause))
    }

    fn on_device(device: &Device, debug: bool) -> Result<Self, Error> {
        let template =
            ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_surface_type(ConfigSurfaceTypes::empty());
        // SAFETY: these calls are unsafe for the native handles that they can take, and none is given.
        let config = unsafe { Display::with_device(device, None)?.find_configs(template.build())?.next() };
        let context = create_context(&config.ok_or(ErrorKind::BadConfig)?, debug)?;
        Ok(Self { surface: None, context: context.make_current_surfaceless()? })
    }

    pub(crate) fn make_current(&self) -> Result<(), RenderError> {
        match &self.surface {
            Some(surface) => self.context.make_current(surface),
            None => self.context.make_current_surfaceless(),
        }
        .map_err(egl_error)
    }

    pub(crate) fn proc_address(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }
}

/// Asks for a robust context, which reports a reset of the device instead of silently drawing nothing.
pub(crate) fn create_context(config: &Config, debug: bool) -> Result<NotCurrentContext, Error> {
    let create = |robustness| {
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .with_profile(GlProfile::Core)
            .with_robustness(robustness)
            .with_debug(debug);
        // SAFETY: the call is unsafe for the native handle that it can take, and none is given.
        unsafe { config.display().create_context(config, &attributes.build(None)) }
    };
    create(Robustness::RobustLoseContextOnReset).or_else(|_| create(Robustness::NotRobust))
}

pub(crate) fn egl_error(error: Error) -> RenderError {
    match error.error_kind() {
        ErrorKind::ContextLost => RenderError::DeviceLost,
        _ => RenderError::Driver(format!("EGL reports {error}")),
    }
}

impl Drop for EglContext {
    fn drop(&mut self) {
        // EGL does not destroy a context while it is current. If this fails, nothing more can be done.
        let _ = self.context.make_not_current_in_place();
    }
}

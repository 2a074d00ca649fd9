use std::ffi::{CStr, c_void};

use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::display::GetGlDisplay;
use glutin::error::{Error, ErrorKind};
use glutin::prelude::*;
use pleach_frame::RenderError;

use crate::error::unavailable;

/// An OpenGL context that has no window and needs no display.
pub(crate) struct HeadlessContext {
    context: PossiblyCurrentContext,
    pub(crate) is_software: bool,
}

impl HeadlessContext {
    /// Tries hardware before software. The new context is current.
    pub(crate) fn new(debug: bool) -> Result<Self, RenderError> {
        let mut devices: Vec<_> = Device::query_devices()
            .map_err(|error| unavailable(format!("EGL has no driver ({error})")))?
            .collect();
        devices.sort_by_key(is_software);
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
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .with_profile(GlProfile::Core)
            .with_debug(debug);
        // SAFETY: these calls are unsafe for the native handles that they can take, and none is given.
        let context = unsafe {
            let display = Display::with_device(device, None)?;
            let config = display.find_configs(template.build())?.next().ok_or(ErrorKind::BadConfig)?;
            display.create_context(&config, &attributes.build(None))?
        };
        Ok(Self { context: context.make_current_surfaceless()?, is_software: is_software(device) })
    }

    pub(crate) fn make_current(&self) -> Result<(), RenderError> {
        self.context.make_current_surfaceless().map_err(|error| match error.error_kind() {
            ErrorKind::ContextLost => RenderError::DeviceLost,
            _ => RenderError::Driver(format!("EGL reports {error}")),
        })
    }

    pub(crate) fn function(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }
}

fn is_software(device: &Device) -> bool {
    device.extensions().contains("EGL_MESA_device_software")
}

impl Drop for HeadlessContext {
    fn drop(&mut self) {
        // EGL does not destroy a context while it is current. If this fails, nothing more can be done.
        let _ = self.context.make_not_current_in_place();
    }
}

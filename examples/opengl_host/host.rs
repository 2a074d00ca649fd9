//! A minimal host: an application that has an OpenGL context and a framebuffer already. Nothing here uses Pleach.
//! It gets its context from EGL, which macOS lacks and Windows has only with ANGLE.

use std::error::Error;
use std::ffi::{CStr, c_void};

use glow::HasContext;
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;

pub(crate) struct Host {
    pub(crate) gl: glow::Context,
    pub(crate) context: PossiblyCurrentContext,
    pub(crate) framebuffer: glow::Framebuffer,
    size: [i32; 2],
}

impl Host {
    /// Leaves the context current and the framebuffer bound.
    pub(crate) fn new(size @ [width, height]: [i32; 2], is_es: bool) -> Result<Self, Box<dyn Error>> {
        let (api, version) = match is_es {
            true => (Api::GLES3, ContextApi::Gles(Some(Version::new(3, 0)))),
            false => (Api::OPENGL, ContextApi::OpenGl(Some(Version::new(3, 3)))),
        };
        let template =
            ConfigTemplateBuilder::new().with_api(api).with_surface_type(ConfigSurfaceTypes::empty());
        let attributes = ContextAttributesBuilder::new().with_context_api(version);
        // SAFETY: no native handle is given, and the context is current from its making on.
        unsafe {
            let display =
                Display::with_device(&Device::query_devices()?.next().ok_or("EGL has no device")?, None)?;
            let config = display.find_configs(template.build())?.next().ok_or("EGL has no OpenGL")?;
            let context =
                display.create_context(&config, &attributes.build(None))?.make_current_surfaceless()?;
            let gl = glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));

            let framebuffer = gl.create_framebuffer()?;
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            for (attachment, format) in [
                (glow::COLOR_ATTACHMENT0, glow::RGBA8),
                (glow::DEPTH_STENCIL_ATTACHMENT, glow::DEPTH24_STENCIL8),
            ] {
                let storage = Some(gl.create_renderbuffer()?);
                gl.bind_renderbuffer(glow::RENDERBUFFER, storage);
                gl.renderbuffer_storage(glow::RENDERBUFFER, format, width, height);
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, glow::RENDERBUFFER, storage);
            }
            Ok(Self { gl, context, framebuffer, size })
        }
    }

    pub(crate) fn function(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }

    /// Fills a rectangle of the bound framebuffer, at one depth. Its x and y count from the bottom left.
    pub(crate) fn fill(&self, [x, y, width, height]: [i32; 4], [red, green, blue]: [f32; 3], depth: f64) {
        // SAFETY: the context is current.
        unsafe {
            self.gl.enable(glow::SCISSOR_TEST);
            self.gl.scissor(x, y, width, height);
            self.gl.clear_color(red, green, blue, 1.0);
            self.gl.clear_depth(depth);
            self.gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
    }

    /// The RGBA bytes of the framebuffer, row by row from the top.
    pub(crate) fn read(&self) -> Vec<u8> {
        let [width, height] = self.size;
        let mut bytes = vec![0; (width * height * 4) as usize];
        let pixels = glow::PixelPackData::Slice(Some(&mut bytes));
        // SAFETY: the context is current, and the slice has four bytes for each pixel.
        unsafe { self.gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels) };
        bytes.rchunks(width as usize * 4).flatten().copied().collect()
    }
}

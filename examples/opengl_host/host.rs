//! A minimal host: an application that has an OpenGL context and a framebuffer already. Nothing here uses Pleach.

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
    pub(crate) fn new(size @ [width, height]: [i32; 2]) -> Result<Self, Box<dyn Error>> {
        let template =
            ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_surface_type(ConfigSurfaceTypes::empty());
        let attributes =
            ContextAttributesBuilder::new().with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))));
        // SAFETY: no native handle is given, and the context is current from its making on.
        unsafe {
            let display =
                Display::with_device(&Device::query_devices()?.next().ok_or("EGL has no device")?, None)?;
            let config = display.find_configs(template.build())?.next().ok_or("EGL has no OpenGL")?;
            let context =
                display.create_context(&config, &attributes.build(None))?.make_current_surfaceless()?;
            let gl = glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));

            let framebuffer = gl.create_framebuffer()?;
            let colors = gl.create_renderbuffer()?;
            gl.bind_renderbuffer(glow::RENDERBUFFER, Some(colors));
            gl.renderbuffer_storage(glow::RENDERBUFFER, glow::RGBA8, width, height);
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            gl.framebuffer_renderbuffer(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::RENDERBUFFER,
                Some(colors),
            );
            Ok(Self { gl, context, framebuffer, size })
        }
    }

    pub(crate) fn function(&self, name: &CStr) -> *const c_void {
        self.context.display().get_proc_address(name)
    }

    /// Fills a rectangle of the bound framebuffer. Its x and y count from the bottom left.
    pub(crate) fn fill(&self, [x, y, width, height]: [i32; 4], [red, green, blue]: [f32; 3]) {
        // SAFETY: the context is current.
        unsafe {
            self.gl.enable(glow::SCISSOR_TEST);
            self.gl.scissor(x, y, width, height);
            self.gl.clear_color(red, green, blue, 1.0);
            self.gl.clear(glow::COLOR_BUFFER_BIT);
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

//! What differs between WebGL and a driver's own functions: extensions, errors, and reading buffers.

use std::ffi::c_void;

use glow::HasContext;
use pleach_frame::RenderError;
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

/// The parameter of `WEBGL_debug_renderer_info`. Without that, all devices have one name.
const UNMASKED_RENDERER: u32 = 0x9246;

#[wasm_bindgen]
extern "C" {
    /// `EXT_clip_control`, which glow lacks.
    type ClipControl;

    #[wasm_bindgen(method, js_name = clipControlEXT)]
    fn set(this: &ClipControl, origin: u32, depth: u32);
}

type MultiDraw = unsafe fn(mode: u32, kind: u32, offset: *const c_void, count: i32, stride: i32);

pub(crate) struct Platform {
    context: WebGl2RenderingContext,
    clip_control: Option<ClipControl>,
    /// WebGL has no indirect draws.
    pub(crate) multi_draw: Option<MultiDraw>,
}

impl Platform {
    pub(crate) fn load(context: WebGl2RenderingContext) -> Result<(glow::Context, Self), RenderError> {
        let extension = |name| context.get_extension(name).ok().flatten();
        let clip_control = extension("EXT_clip_control").map(JsCast::unchecked_into);
        // glow panics without a version.
        if context.get_parameter(glow::VERSION).is_ok_and(|version| version.is_null()) {
            return Err(RenderError::DeviceLost);
        }
        Ok((
            glow::Context::from_webgl2_context(context.clone()),
            Self { context, clip_control, multi_draw: None },
        ))
    }

    pub(crate) fn api_name(_: bool, _: u32, _: u32) -> String {
        "WebGL 2".into()
    }

    pub(crate) fn device_parameter(&self, gl: &glow::Context) -> u32 {
        if gl.supported_extensions().contains("WEBGL_debug_renderer_info") {
            UNMASKED_RENDERER
        } else {
            glow::RENDERER
        }
    }

    pub(crate) fn has_clip_control(&self) -> bool {
        self.clip_control.is_some()
    }

    /// Does nothing without clip control.
    pub(crate) fn set_clip_control(&self, origin: u32, depth: u32) {
        self.clip_control.iter().for_each(|clip_control| clip_control.set(origin, depth));
    }

    /// Asking for errors would wait for another process. WebGL makes any call safe, so they can wait until the frame is done.
    pub(crate) fn check(&self, _: &glow::Context) -> Result<(), RenderError> {
        if self.context.is_context_lost() { Err(RenderError::DeviceLost) } else { Ok(()) }
    }

    /// # Safety
    /// None is needed. The signature is that of the other platforms.
    pub(crate) unsafe fn read_buffer(
        &self,
        gl: &glow::Context,
        target: u32,
        bytes: &mut [u8],
    ) -> Result<(), RenderError> {
        // SAFETY: WebGL checks the range.
        unsafe { gl.get_buffer_sub_data(target, 0, bytes) };
        self.check(gl)
    }
}

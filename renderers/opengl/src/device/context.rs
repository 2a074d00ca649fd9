use std::ffi::{CStr, c_void};
use std::ops::Deref;
use std::rc::Rc;

use glow::HasContext;
use pleach_frame::gpu::{DepthRange, DeviceLimits, MAX_BUFFER_BYTES};
use pleach_frame::{RenderError, RendererInfo, RendererOptions};

use crate::device::debug;
use crate::error::render_error;

type ClipControl = unsafe extern "system" fn(origin: u32, depth: u32);
type GetString = unsafe extern "system" fn(name: u32) -> *const u8;
type MultiDraw =
    unsafe extern "system" fn(mode: u32, kind: u32, offset: *const c_void, count: i32, stride: i32);
type IsEnabled = unsafe extern "system" fn(capability: u32, index: u32) -> u8;
type GetBooleans = unsafe extern "system" fn(parameter: u32, index: u32, values: *mut u8);

/// The functions of an OpenGL context, and what it offers beyond 3.3 or ES 3.0.
pub(crate) struct Context {
    functions: glow::Context,
    /// Loaded at the baseline too, since a host may have changed the clip control.
    pub(crate) clip_control: Option<ClipControl>,
    /// `glMultiDrawElementsIndirect`, which glow lacks.
    pub(crate) multi_draw: Option<MultiDraw>,
    /// `glGetBooleani_v` and `glIsEnabledi`, which glow lacks. `None` where the draw buffers have no state of their own.
    pub(crate) indexed_queries: Option<(GetBooleans, IsEnabled)>,
    pub(crate) is_es: bool,
    is_baseline: bool,
    uses_gpu_paths: bool,
}

impl Context {
    /// # Safety
    /// The loader belongs to a context that is current now, and whenever the result is used or dropped.
    pub(crate) unsafe fn new(
        loader: impl Fn(&CStr) -> *const c_void,
        options: &RendererOptions,
    ) -> Result<Rc<Self>, RenderError> {
        let no_context = || {
            RenderError::Unavailable(
                "The loader does not give the functions of a current OpenGL context.".into(),
            )
        };
        // SAFETY: the caller vouches for the loader, and this is the function's signature. glow panics without a version.
        unsafe {
            let get_string = std::mem::transmute::<*const c_void, Option<GetString>>(loader(c"glGetString"));
            if get_string.is_none_or(|get_string| get_string(glow::VERSION).is_null()) {
                return Err(no_context());
            }
        }
        // SAFETY: the caller vouches for the loader.
        let mut functions = unsafe { glow::Context::from_loader_function_cstr(&loader) };
        let glow::Version { major, minor, is_embedded: is_es, .. } = *functions.version();
        if (major, minor) < (3, if is_es { 0 } else { 3 }) {
            return Err(RenderError::Unavailable(format!(
                "The context is {} {major}.{minor}, and Pleach needs OpenGL 3.3 or OpenGL ES 3.0.",
                api_name(is_es)
            )));
        }
        if let Some(log) = &options.validation {
            debug::enable_validation(&mut functions, log)?;
        }
        let has_extension = |extension: &str| functions.supported_extensions().contains(extension);
        let (clip_extension, clip_function) = if is_es {
            ("GL_EXT_clip_control", c"glClipControlEXT")
        } else {
            ("GL_ARB_clip_control", c"glClipControl")
        };
        // SAFETY: this is the function's signature, and a null pointer becomes `None`.
        let clip_control =
            unsafe { std::mem::transmute::<*const c_void, Option<ClipControl>>(loader(clip_function)) };
        // SAFETY: the same.
        let get_booleans =
            unsafe { std::mem::transmute::<*const c_void, Option<GetBooleans>>(loader(c"glGetBooleani_v")) };
        // SAFETY: the same.
        let is_enabled =
            unsafe { std::mem::transmute::<*const c_void, Option<IsEnabled>>(loader(c"glIsEnabledi")) };
        // SAFETY: the same.
        let multi_draw = unsafe {
            std::mem::transmute::<*const c_void, Option<MultiDraw>>(loader(c"glMultiDrawElementsIndirect"))
        };
        Ok(Rc::new(Self {
            indexed_queries: get_booleans.zip(is_enabled).filter(|_| !is_es || (major, minor) >= (3, 2)),
            is_es,
            clip_control: clip_control.filter(|_| has_extension(clip_extension)),
            multi_draw: multi_draw
                .filter(|_| !options.baseline && has_extension("GL_ARB_multi_draw_indirect")),
            uses_gpu_paths: options.gpu_paths,
            is_baseline: options.baseline,
            functions,
        }))
    }

    /// Reversed depth gains precision only with a range from 0 to 1.
    pub(crate) fn depth_range(&self) -> DepthRange {
        if self.clip_control.is_some() && !self.is_baseline {
            DepthRange::ZeroToOne
        } else {
            DepthRange::MinusOneToOne
        }
    }

    pub(crate) fn limits(&self) -> DeviceLimits {
        // SAFETY: each of these parameters is one integer.
        let get = |parameter| unsafe { self.get_parameter_i32(parameter) } as u32;
        let is_software = self.info().is_software;
        let is_like_gpu = !is_software || self.uses_gpu_paths;
        let has_multisampling = get(glow::MAX_SAMPLES) >= 4;
        DeviceLimits {
            max_target_side: get(glow::MAX_RENDERBUFFER_SIZE),
            max_texture_side: get(glow::MAX_TEXTURE_SIZE),
            uniform_alignment: get(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT) as usize,
            max_buffer_bytes: MAX_BUFFER_BYTES,
            depth_range: self.depth_range(),
            has_multisampling,
            has_float_targets: !self.is_es || self.es_draws_half_floats(has_multisampling),
            has_multi_draw: is_like_gpu && self.multi_draw.is_some(),
            has_timer: is_like_gpu && !self.is_es,
            is_software,
        }
    }

    pub(crate) fn info(&self) -> RendererInfo {
        let version = self.version();
        let (major, minor) = if self.is_baseline {
            (3, if self.is_es { 0 } else { 3 })
        } else {
            (version.major, version.minor)
        };
        // SAFETY: the parameter is a string.
        let device = unsafe { self.get_parameter_string(glow::RENDERER) };
        let is_software = ["llvmpipe", "softpipe", "SwiftShader", "Basic Render", "Software Renderer"]
            .iter()
            .any(|name| device.contains(name));
        RendererInfo::new(format!("{} {major}.{minor}", api_name(self.is_es)), device)
            .with_software(is_software)
    }

    fn es_draws_half_floats(&self, with_four_samples: bool) -> bool {
        let extensions = ["GL_EXT_color_buffer_float", "GL_EXT_color_buffer_half_float"];
        let max_samples = |format| {
            let mut most = [0];
            // SAFETY: the format can be drawn into, and the driver is told the slice's length.
            unsafe {
                self.get_internal_format_i32_slice(glow::RENDERBUFFER, format, glow::SAMPLES, &mut most)
            };
            most[0]
        };
        extensions.into_iter().any(|extension| self.supported_extensions().contains(extension))
            && (!with_four_samples || max_samples(glow::RGBA16F).min(max_samples(glow::R16F)) >= 4)
    }

    /// Switches a capability that OpenGL ES lacks, since there it is always on.
    pub(crate) fn set_enabled_on_desktop(&self, capability: u32, is_on: bool) {
        if !self.is_es {
            self.set_enabled(capability, is_on);
        }
    }

    pub(crate) fn set_enabled(&self, capability: u32, is_on: bool) {
        // SAFETY: this is plain state.
        unsafe { if is_on { self.enable(capability) } else { self.disable(capability) } }
    }

    pub(crate) fn flush_and_check(&self) -> Result<(), RenderError> {
        // SAFETY: the call has no preconditions.
        unsafe { self.flush() };
        self.check()
    }

    /// Fails if a call has failed since the last check.
    pub(crate) fn check(&self) -> Result<(), RenderError> {
        // SAFETY: the call has no preconditions.
        match unsafe { self.get_error() } {
            glow::NO_ERROR => Ok(()),
            code => Err(render_error(code)),
        }
    }
}

fn api_name(is_es: bool) -> &'static str {
    if is_es { "OpenGL ES" } else { "OpenGL" }
}

impl Deref for Context {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.functions
    }
}

use std::ffi::{CStr, c_void};
use std::ops::Deref;
use std::rc::Rc;

use glow::HasContext;
use pleach_frame::gpu::{DepthRange, DeviceLimits};
use pleach_frame::{RenderError, RendererInfo, RendererOptions};

use crate::device::debug;
use crate::error::render_error;

type ClipControl = unsafe extern "system" fn(origin: u32, depth: u32);
type GetString = unsafe extern "system" fn(name: u32) -> *const u8;
type MultiDraw =
    unsafe extern "system" fn(mode: u32, kind: u32, offset: *const c_void, count: i32, stride: i32);
type GetBooleans = unsafe extern "system" fn(parameter: u32, index: u32, values: *mut u8);

/// The functions of an OpenGL context, and what it offers beyond 3.3.
pub(crate) struct Context {
    functions: glow::Context,
    /// Loaded at the baseline too, since a host may have changed the clip control.
    pub(crate) clip_control: Option<ClipControl>,
    /// `glMultiDrawElementsIndirect`, which glow lacks.
    pub(crate) multi_draw: Option<MultiDraw>,
    /// glow's indexed queries return only one value.
    get_booleans: GetBooleans,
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
        if let version @ glow::Version { major, minor, is_embedded, .. } = functions.version()
            && (*is_embedded || (*major, *minor) < (3, 3))
        {
            let api = if version.is_embedded { "OpenGL ES" } else { "OpenGL" };
            return Err(RenderError::Unavailable(format!(
                "The context is {api} {major}.{minor}, and not OpenGL 3.3 or later."
            )));
        }
        if let Some(log) = &options.validation {
            debug::enable_validation(&mut functions, log)?;
        }
        let has_extension = |extension: &str| functions.supported_extensions().contains(extension);
        // SAFETY: this is the function's signature, and a null pointer becomes `None`.
        let clip_control =
            unsafe { std::mem::transmute::<*const c_void, Option<ClipControl>>(loader(c"glClipControl")) };
        // SAFETY: the same.
        let get_booleans =
            unsafe { std::mem::transmute::<*const c_void, Option<GetBooleans>>(loader(c"glGetBooleani_v")) };
        // SAFETY: the same.
        let multi_draw = unsafe {
            std::mem::transmute::<*const c_void, Option<MultiDraw>>(loader(c"glMultiDrawElementsIndirect"))
        };
        Ok(Rc::new(Self {
            get_booleans: get_booleans.ok_or_else(no_context)?,
            clip_control: if has_extension("GL_ARB_clip_control") { clip_control } else { None },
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
        DeviceLimits {
            max_target_side: get(glow::MAX_RENDERBUFFER_SIZE),
            max_texture_side: get(glow::MAX_TEXTURE_SIZE),
            uniform_alignment: get(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT) as usize,
            depth_range: self.depth_range(),
            has_multi_draw: is_like_gpu && self.multi_draw.is_some(),
            has_timer: is_like_gpu,
            is_software,
        }
    }

    pub(crate) fn info(&self) -> RendererInfo {
        let version = self.version();
        let (major, minor) = if self.is_baseline { (3, 3) } else { (version.major, version.minor) };
        // SAFETY: the parameter is a string.
        let device = unsafe { self.get_parameter_string(glow::RENDERER) };
        let is_software = ["llvmpipe", "softpipe", "SwiftShader"].iter().any(|name| device.contains(name));
        RendererInfo::new(format!("OpenGL {major}.{minor}"), device).with_software(is_software)
    }

    pub(crate) fn color_mask_indexed(&self, draw_buffer: u32) -> [bool; 4] {
        let mut mask = [0; 4];
        // SAFETY: the parameter is four values.
        unsafe { (self.get_booleans)(glow::COLOR_WRITEMASK, draw_buffer, mask.as_mut_ptr()) };
        mask.map(|channel| channel != 0)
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

impl Deref for Context {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.functions
    }
}

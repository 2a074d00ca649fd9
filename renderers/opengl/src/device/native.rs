//! What differs between a driver's own functions and WebGL: the functions that glow lacks, errors, and reading buffers.

use std::ffi::{CStr, c_void};

use glow::HasContext;
use pleach_frame::{RenderError, RendererOptions};

use crate::device::debug;
use crate::error::last_error;

type ClipControl = unsafe extern "system" fn(origin: u32, depth: u32);
type GetString = unsafe extern "system" fn(name: u32) -> *const u8;
type MultiDraw =
    unsafe extern "system" fn(mode: u32, kind: u32, offset: *const c_void, count: i32, stride: i32);
type IsEnabled = unsafe extern "system" fn(capability: u32, index: u32) -> u8;
type GetBooleans = unsafe extern "system" fn(parameter: u32, index: u32, values: *mut u8);

pub(crate) struct Platform {
    /// Loaded at the baseline too, since a host may have changed the clip control.
    pub(crate) clip_control: Option<ClipControl>,
    /// `glMultiDrawElementsIndirect`.
    pub(crate) multi_draw: Option<MultiDraw>,
    /// `glGetBooleani_v` and `glIsEnabledi`. `None` where the draw buffers have no state of their own.
    pub(crate) indexed_queries: Option<(GetBooleans, IsEnabled)>,
}

impl Platform {
    /// # Safety
    /// The loader belongs to a context that is current now, and whenever the result is used or dropped.
    pub(crate) unsafe fn load(
        loader: impl Fn(&CStr) -> *const c_void,
        options: &RendererOptions,
    ) -> Result<(glow::Context, Self), RenderError> {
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
                "The context is {}, and Pleach needs OpenGL 3.3 or OpenGL ES 3.0.",
                Self::api_name(is_es, major, minor)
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
        let platform = Self {
            indexed_queries: get_booleans.zip(is_enabled).filter(|_| !is_es || (major, minor) >= (3, 2)),
            clip_control: clip_control.filter(|_| has_extension(clip_extension)),
            multi_draw: multi_draw
                .filter(|_| !options.baseline && has_extension("GL_ARB_multi_draw_indirect")),
        };
        Ok((functions, platform))
    }

    pub(crate) fn api_name(is_es: bool, major: u32, minor: u32) -> String {
        format!("OpenGL{} {major}.{minor}", if is_es { " ES" } else { "" })
    }

    pub(crate) fn device_parameter(&self, _: &glow::Context) -> u32 {
        glow::RENDERER
    }

    pub(crate) fn has_clip_control(&self) -> bool {
        self.clip_control.is_some()
    }

    /// Does nothing without clip control.
    pub(crate) fn set_clip_control(&self, origin: u32, depth: u32) {
        // SAFETY: the context has clip control if it has the function.
        self.clip_control.into_iter().for_each(|clip_control| unsafe { clip_control(origin, depth) });
    }

    pub(crate) fn check(&self, gl: &glow::Context) -> Result<(), RenderError> {
        last_error(gl)
    }

    /// # Safety
    /// The buffer that is bound to the target has at least so many bytes.
    pub(crate) unsafe fn read_buffer(
        &self,
        gl: &glow::Context,
        target: u32,
        bytes: &mut [u8],
    ) -> Result<(), RenderError> {
        // SAFETY: the range lies in the buffer, and is read only while it is mapped.
        unsafe {
            let start = gl.map_buffer_range(target, 0, bytes.len() as i32, glow::MAP_READ_BIT);
            if start.is_null() {
                return last_error(gl).and(Err(RenderError::OutOfMemory));
            }
            bytes.copy_from_slice(std::slice::from_raw_parts(start, bytes.len()));
            gl.unmap_buffer(target);
        }
        last_error(gl)
    }
}

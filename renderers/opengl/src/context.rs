use std::ffi::{CStr, c_void};
use std::ops::Deref;
use std::rc::Rc;

use glow::HasContext;
use pleach_frame::gpu::{DepthRange, Limits};
use pleach_frame::{RenderError, RendererInfo, RendererOptions};

use crate::debug;
use crate::error::failed;

type ClipControl = unsafe extern "system" fn(origin: u32, depth: u32);

/// The functions of an OpenGL context, and what it offers beyond 3.3.
pub(crate) struct Context {
    functions: glow::Context,
    /// Depth from 0 to 1, without which reversed depth gains no precision.
    pub(crate) clip_control: Option<ClipControl>,
    /// Drawing from the middle of a block, without pointing the attributes at it.
    pub(crate) has_base_instance: bool,
    is_baseline: bool,
}

impl Context {
    /// # Safety
    /// The loader belongs to an OpenGL 3.3 core context or a later one. That is current now, and whenever the
    /// result is used or dropped.
    pub(crate) unsafe fn new(
        loader: impl Fn(&CStr) -> *const c_void,
        options: &RendererOptions,
    ) -> Result<Rc<Self>, RenderError> {
        // SAFETY: the caller vouches for the loader.
        let mut functions = unsafe { glow::Context::from_loader_function_cstr(&loader) };
        if let Some(log) = &options.validation {
            debug::report_to(&mut functions, log)?;
        }
        let offers =
            |extension: &str| !options.baseline && functions.supported_extensions().contains(extension);
        // SAFETY: this is the function's signature, and a null pointer becomes `None`.
        let clip_control =
            unsafe { std::mem::transmute::<*const c_void, Option<ClipControl>>(loader(c"glClipControl")) };
        Ok(Rc::new(Self {
            clip_control: clip_control.filter(|_| offers("GL_ARB_clip_control")),
            has_base_instance: offers("GL_ARB_base_instance"),
            is_baseline: options.baseline,
            functions,
        }))
    }

    pub(crate) fn limits(&self) -> Limits {
        // SAFETY: each of these parameters is one integer.
        let get = |parameter| unsafe { self.get_parameter_i32(parameter) } as u32;
        Limits {
            picture_side: get(glow::MAX_RENDERBUFFER_SIZE),
            texture_side: get(glow::MAX_TEXTURE_SIZE),
            uniform_alignment: get(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT) as usize,
            depth_range: match self.clip_control {
                Some(_) => DepthRange::ZeroToOne,
                None => DepthRange::MinusOneToOne,
            },
            counts_from_first_slot: false,
        }
    }

    pub(crate) fn info(&self) -> RendererInfo {
        let version = self.version();
        let (major, minor) = if self.is_baseline { (3, 3) } else { (version.major, version.minor) };
        // SAFETY: the parameter is a string.
        let device = unsafe { self.get_parameter_string(glow::RENDERER) };
        RendererInfo::new(format!("OpenGL {major}.{minor}"), device)
    }

    /// Fails if a call has failed since the last check.
    pub(crate) fn check(&self) -> Result<(), RenderError> {
        // SAFETY: the call has no preconditions.
        match unsafe { self.get_error() } {
            glow::NO_ERROR => Ok(()),
            code => Err(failed(code)),
        }
    }
}

impl Deref for Context {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.functions
    }
}

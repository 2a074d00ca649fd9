//! Contexts on macOS.

use std::any::Any;
use std::ffi::{CStr, c_int, c_void};
use std::ptr::null;

use libloading::os::unix::Library;
use pleach_frame::{RenderError, RendererOptions};

use crate::device::own_context::OwnContext;
use crate::error::unavailable;

type Handle = *const c_void;

const FRAMEWORK: &str = "/System/Library/Frameworks/OpenGL.framework/OpenGL";
const ALLOW_OFFLINE_RENDERERS: c_int = 96;
const OPENGL_PROFILE: c_int = 99;
/// The driver gives the newest core profile that it has.
const VERSION_3_2_CORE: c_int = 0x3200;

#[link(name = "OpenGL", kind = "framework")]
unsafe extern "C" {
    fn CGLChoosePixelFormat(attributes: *const c_int, format: &mut Handle, screens: &mut c_int) -> c_int;
    fn CGLReleasePixelFormat(format: Handle);
    fn CGLCreateContext(format: Handle, shared: Handle, context: &mut Handle) -> c_int;
    fn CGLReleaseContext(context: Handle);
    safe fn CGLGetCurrentContext() -> Handle;
    fn CGLSetCurrentContext(context: Handle) -> c_int;
}

/// A context without a window, which any thread can make.
pub(super) struct CglContext {
    handle: Handle,
    framework: Library,
}

#[cfg(feature = "window")]
pub(super) fn preference(_: raw_window_handle::RawWindowHandle) -> glutin::display::DisplayApiPreference {
    glutin::display::DisplayApiPreference::Cgl
}

impl CglContext {
    pub(super) fn new(options: &RendererOptions) -> Result<Self, RenderError> {
        if options.opengl_es {
            return Err(unavailable("macOS has no OpenGL ES"));
        }
        let attributes = [OPENGL_PROFILE, VERSION_3_2_CORE, ALLOW_OFFLINE_RENDERERS, 0];
        let (mut format, mut handle) = (null(), null());
        // SAFETY: the system's framework is trusted, the attributes end in 0, and a context keeps its own format.
        unsafe {
            let framework = Library::new(FRAMEWORK).map_err(unavailable)?;
            let mut error = CGLChoosePixelFormat(attributes.as_ptr(), &mut format, &mut 0);
            if !format.is_null() {
                error = CGLCreateContext(format, null(), &mut handle);
                CGLReleasePixelFormat(format);
            }
            if handle.is_null() {
                Err(unavailable(format!("CGL makes no context (error {error})")))
            } else {
                Ok(Self { handle, framework })
            }
        }
    }
}

impl OwnContext for CglContext {
    fn enter(&self) -> Result<Box<dyn Any>, RenderError> {
        let previous = Previous(CGLGetCurrentContext());
        // SAFETY: the context is alive, and cannot leave this thread.
        match unsafe { CGLSetCurrentContext(self.handle) } {
            0 => Ok(Box::new(previous)),
            error => Err(RenderError::Driver(format!("CGL reports error {error}"))),
        }
    }

    fn proc_address(&self, name: &CStr) -> *const c_void {
        // SAFETY: only the address is taken.
        unsafe { self.framework.get::<Handle>(name.to_bytes_with_nul()) }.map_or(null(), |symbol| *symbol)
    }
}

impl Drop for CglContext {
    fn drop(&mut self) {
        // SAFETY: the context is this value's alone, and is not current.
        unsafe { CGLReleaseContext(self.handle) }
    }
}

/// The thread's context, which may be null.
pub(super) struct Previous(Handle);

#[cfg(feature = "window")]
impl Previous {
    pub(super) fn save(_: &glutin::display::Display) -> Self {
        Self(CGLGetCurrentContext())
    }
}

impl Drop for Previous {
    fn drop(&mut self) {
        // SAFETY: it was current on this thread, and nothing that could destroy it has run since.
        unsafe { CGLSetCurrentContext(self.0) };
    }
}

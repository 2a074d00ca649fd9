//! Contexts on Linux and its like.

#![allow(irrefutable_let_patterns, reason = "a host may build glutin with GLX")]

use std::ffi::{c_int, c_ulong, c_void};
use std::ptr::null;

use glutin::api::egl::{self, device::Device};
use glutin::display::{AsRawDisplay, Display, RawDisplay};
use libloading::os::unix::{Library, RTLD_LAZY};
use raw_window_handle::HasWindowHandle;

type Handle = *const c_void;
type Found = Result<(Display, Option<Box<dyn HasWindowHandle>>), String>;

const EGL_DRAW: i32 = 0x3059;
const EGL_READ: i32 = 0x305a;
/// Makes `dlopen` find only a library that is loaded already.
const RTLD_NOLOAD: c_int = if cfg!(any(target_os = "linux", target_os = "android")) { 4 } else { 0x2000 };

pub(super) fn displays() -> impl Iterator<Item = Found> {
    let (mut devices, error) = match Device::query_devices() {
        Ok(devices) => (Vec::from_iter(devices), None),
        Err(error) => (Vec::new(), Some(Err(format!("EGL has no driver ({error})")))),
    };
    devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software"));
    // SAFETY: the call is unsafe for the native handle that it can take, and none is given.
    let open = |device| unsafe { egl::display::Display::with_device(&device, None) };
    let displays = devices.into_iter().map(open);
    displays.map(|display| Ok((Display::Egl(display.map_err(|error| error.to_string())?), None))).chain(error)
}

#[cfg(feature = "window")]
pub(super) fn preference(_: raw_window_handle::RawWindowHandle) -> glutin::display::DisplayApiPreference {
    glutin::display::DisplayApiPreference::Egl
}

/// The thread's context, which is EGL's or GLX's.
pub(super) struct Previous {
    display: egl::display::Display,
    api: u32,
    /// The display, the two surfaces and the context.
    egl: [Handle; 4],
    _glx: Option<ReleasedGlx>,
}

/// A thread cannot have an EGL context while it has one of GLX. Dropping this makes that current again.
struct ReleasedGlx {
    make_current: unsafe extern "C" fn(Handle, c_ulong, c_ulong, Handle) -> c_int,
    display: Handle,
    drawables: [c_ulong; 2],
    context: Handle,
    _library: Library,
}

impl Previous {
    pub(super) fn save(display: &Display) -> Self {
        let Display::Egl(display) = display else { unreachable!("only EGL makes displays") };
        let api = display.egl();
        // SAFETY: these calls only ask.
        unsafe {
            Self {
                api: api.QueryAPI(),
                egl: [
                    api.GetCurrentDisplay(),
                    api.GetCurrentSurface(EGL_DRAW),
                    api.GetCurrentSurface(EGL_READ),
                    api.GetCurrentContext(),
                ],
                display: display.clone(),
                _glx: ReleasedGlx::release(),
            }
        }
    }
}

impl Drop for Previous {
    fn drop(&mut self) {
        let [display, draw, read, context] = self.egl;
        let RawDisplay::Egl(own_display) = self.display.raw_display() else { unreachable!("it is EGL's") };
        let api = self.display.egl();
        // SAFETY: these were current on this thread, and nothing that could destroy them has run since.
        unsafe {
            api.MakeCurrent(own_display, null(), null(), null());
            api.BindAPI(self.api);
            if !context.is_null() {
                api.MakeCurrent(display, draw, read, context);
            }
        }
    }
}

impl ReleasedGlx {
    fn release() -> Option<Self> {
        // SAFETY: the library is loaded already, and each function is given its own signature.
        unsafe {
            let library = Library::open(Some("libGLX.so.0"), RTLD_LAZY | RTLD_NOLOAD).ok()?;
            let handle = |name: &[u8]| Some(library.get::<unsafe extern "C" fn() -> Handle>(name).ok()?());
            let drawable = |name: &[u8]| Some(library.get::<unsafe extern "C" fn() -> c_ulong>(name).ok()?());
            let released = Self {
                context: handle(b"glXGetCurrentContext").filter(|context| !context.is_null())?,
                display: handle(b"glXGetCurrentDisplay")?,
                drawables: [drawable(b"glXGetCurrentDrawable")?, drawable(b"glXGetCurrentReadDrawable")?],
                make_current: *library.get(b"glXMakeContextCurrent").ok()?,
                _library: library,
            };
            (released.make_current)(released.display, 0, 0, null());
            Some(released)
        }
    }
}

impl Drop for ReleasedGlx {
    fn drop(&mut self) {
        // SAFETY: these were current on this thread, and nothing that could destroy them has run since.
        unsafe { (self.make_current)(self.display, self.drawables[0], self.drawables[1], self.context) };
    }
}

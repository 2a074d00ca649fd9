//! Makes contexts with EGL, WGL or CGL. The module of each system offers the same:
//!
//! - `displays`, the ways to make a context without a window, from the fastest device on. CGL has its own context
//!   instead
//! - `preference`, which names the API to glutin
//! - `Previous`, a guard that gives the thread its context back

#[cfg(any(feature = "window", not(target_vendor = "apple")))]
pub(crate) mod glutin_context;
#[cfg_attr(target_vendor = "apple", path = "cgl.rs")]
#[cfg_attr(windows, path = "wgl.rs")]
#[cfg_attr(not(any(windows, target_vendor = "apple")), path = "egl.rs")]
mod system;

use std::rc::Rc;

use pleach_frame::{RenderError, RendererOptions};

use crate::device::own_context::OwnContext;

/// A context on each device, or the reason why there is none. Each is made only when it is asked for.
#[cfg(not(target_vendor = "apple"))]
pub(crate) fn headless(
    options: &RendererOptions,
) -> impl Iterator<Item = Result<Rc<dyn OwnContext>, RenderError>> {
    system::displays().map(|found| {
        let (display, window) = found.map_err(crate::error::unavailable)?;
        Ok(Rc::new(glutin_context::GlutinContext::new(&display, window, options)?) as _)
    })
}

/// glutin's contexts wait for the main thread here, so a context without a window comes from CGL itself.
#[cfg(target_vendor = "apple")]
pub(crate) fn headless(
    options: &RendererOptions,
) -> impl Iterator<Item = Result<Rc<dyn OwnContext>, RenderError>> {
    std::iter::once(system::CglContext::new(options).map(|context| Rc::new(context) as _))
}

//! Contexts on Windows.

use std::num::NonZero;
use std::ptr::{null, null_mut};

use glutin::display::{Display, DisplayApiPreference};
use raw_window_handle::{
    HandleError, HasWindowHandle, RawWindowHandle, Win32WindowHandle, WindowHandle, WindowsDisplayHandle,
};
use windows_sys::Win32::Graphics::Gdi::HDC;
use windows_sys::Win32::Graphics::OpenGL::{HGLRC, wglGetCurrentContext, wglGetCurrentDC, wglMakeCurrent};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CS_OWNDC, CreateWindowExW, DefWindowProcW, DestroyWindow, RegisterClassW, WNDCLASSW, WS_POPUP,
};

type Found = Result<(Display, Option<Box<dyn HasWindowHandle>>), String>;

/// WGL makes no context without a window. This one is never shown.
struct HiddenWindow(Win32WindowHandle);

pub(super) fn displays() -> impl Iterator<Item = Found> {
    std::iter::once_with(|| {
        let _previous = Previous::current();
        let window = HiddenWindow::new().ok_or("no window can be made for it")?;
        // SAFETY: the context that is made on the display keeps the window.
        let display =
            unsafe { Display::new(WindowsDisplayHandle::new().into(), preference(window.0.into())) };
        Ok((display.map_err(|error| error.to_string())?, Some(Box::new(window) as _)))
    })
}

pub(super) fn preference(window: RawWindowHandle) -> DisplayApiPreference {
    DisplayApiPreference::Wgl(Some(window))
}

impl HiddenWindow {
    fn new() -> Option<Self> {
        let name = windows_sys::w!("Pleach OpenGL");
        // SAFETY: the name is static, and the class needs nothing else. Registering it again fails and does no harm.
        unsafe {
            let module = GetModuleHandleW(null());
            RegisterClassW(&WNDCLASSW {
                style: CS_OWNDC,
                lpfnWndProc: Some(DefWindowProcW),
                hInstance: module,
                lpszClassName: name,
                ..Default::default()
            });
            let window =
                CreateWindowExW(0, name, name, WS_POPUP, 0, 0, 1, 1, null_mut(), null_mut(), module, null());
            let mut handle = Win32WindowHandle::new(NonZero::new(window as isize)?);
            handle.hinstance = NonZero::new(module as isize);
            Some(Self(handle))
        }
    }
}

impl HasWindowHandle for HiddenWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: the window lives as long as this value.
        Ok(unsafe { WindowHandle::borrow_raw(self.0.into()) })
    }
}

impl Drop for HiddenWindow {
    fn drop(&mut self) {
        // SAFETY: this thread has made the window, since a renderer cannot leave its thread.
        unsafe { DestroyWindow(self.0.hwnd.get() as _) };
    }
}

/// The thread's context, which may be null.
pub(super) struct Previous(HDC, HGLRC);

impl Previous {
    pub(super) fn save(_: &Display) -> Self {
        Self::current()
    }

    /// Opening a display needs this guard too, since it makes a context of its own current for a moment.
    pub(super) fn current() -> Self {
        // SAFETY: these calls only ask.
        unsafe { Self(wglGetCurrentDC(), wglGetCurrentContext()) }
    }
}

impl Drop for Previous {
    fn drop(&mut self) {
        // SAFETY: these were current on this thread, and nothing that could destroy them has run since.
        unsafe { wglMakeCurrent(self.0, self.1) };
    }
}

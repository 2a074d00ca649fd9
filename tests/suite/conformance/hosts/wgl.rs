use std::ffi::c_void;

use pleach::{OpenGlRenderer, Renderer, RendererOptions};
use windows_sys::Win32::Graphics::Gdi::GetDC;
use windows_sys::Win32::Graphics::OpenGL as wgl;
use windows_sys::Win32::UI::WindowsAndMessaging::{CreateWindowExW, DestroyWindow, WS_POPUP};

#[test]
fn k3_a_renderer_with_its_own_context_leaves_the_hosts_current() {
    let (class, none) = (windows_sys::w!("STATIC"), std::ptr::null_mut::<c_void>());
    let format =
        wgl::PIXELFORMATDESCRIPTOR { nVersion: 1, dwFlags: wgl::PFD_SUPPORT_OPENGL, ..Default::default() };
    // SAFETY: each object is used only while those that it was made from live.
    unsafe {
        let window = CreateWindowExW(0, class, class, WS_POPUP, 0, 0, 8, 8, none, none, none, none);
        let device = GetDC(window);
        wgl::SetPixelFormat(device, wgl::ChoosePixelFormat(device, &format), &format);
        let context = wgl::wglCreateContext(device);
        assert_eq!(wgl::wglMakeCurrent(device, context), 1);
        OpenGlRenderer::headless(&RendererOptions::default()).unwrap().render(&super::frame()).unwrap();
        assert_eq!(wgl::wglGetCurrentContext(), context);
        wgl::wglDeleteContext(context);
        DestroyWindow(window);
    }
}

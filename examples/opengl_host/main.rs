//! Pleach in another application's OpenGL context. The host draws stripes and a panel that stands across the middle of the
//! car, and afterwards a bar over all.

#[cfg(not(target_vendor = "apple"))]
mod host;

#[cfg(not(target_vendor = "apple"))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use pleach::glam::DVec3;
    use pleach::glam::dcamera::rh::proj::opengl;
    use pleach::{HostProjection, Image, OpenGlRenderer, Renderer, RendererOptions, StandardView, View};

    let host = host::Host::new([800, 500], false)?;
    // SAFETY: the host's context stays current until the renderer is dropped.
    let mut renderer =
        unsafe { OpenGlRenderer::hosted(|name| host.function(name), &RendererOptions::default()) }?;

    let car = pleach::sample::car();
    let mut view = View::new([800, 500]);
    view.look_from(StandardView::Isometric, car.up_axis());
    view.fit_all(&car)?;
    let projection = opengl::perspective(view.camera().field_of_view(), 1.6, 100.0, 100_000.0);
    let middle = projection.project_point3(DVec3::NEG_Z * view.camera().distance()).z * 0.5 + 0.5;

    for stripe in 0..10 {
        host.fill([0, stripe * 50, 800, 50], [0.1, 0.2 + stripe as f32 * 0.05, 0.7], 1.0);
    }
    host.fill([150, 150, 400, 300], [0.8, 0.3, 0.2], middle);
    let (framebuffer, viewport) = (host.framebuffer.0.get(), [0, 0, 800, 500]);
    renderer.draw_with_depth(
        &view.frame(&car)?,
        framebuffer,
        viewport,
        &HostProjection::minus_one_to_one(projection),
    )?;
    renderer.show_in(framebuffer, viewport)?;
    host.fill([0, 100, 800, 20], [1.0, 0.8, 0.1], 0.0);

    let path = std::env::temp_dir().join("opengl_host.png");
    Image::new([800, 500].into(), host.read()).ok_or("the size is wrong")?.save_png(&path)?;
    println!("{}: drawn by {}", path.display(), renderer.info());
    Ok(())
}

#[cfg(target_vendor = "apple")]
fn main() -> Result<(), &'static str> {
    Err("this example's host needs EGL, which macOS lacks")
}

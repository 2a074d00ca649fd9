//! Pleach in another application's OpenGL context. The host draws stripes before it, and a bar after it.

mod host;

use pleach::{Color, Image, OpenGlRenderer, Renderer, RendererOptions, StandardView, View};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let host = host::Host::new([800, 500])?;
    // SAFETY: the host's context stays current until the renderer is dropped.
    let mut renderer =
        unsafe { OpenGlRenderer::hosted(|name| host.function(name), &RendererOptions::default()) }?;

    let car = pleach::sample::car();
    let mut view = View::new([800, 500]);
    view.set_background(Color::BLACK.with_alpha(0.0))?;
    view.look_from(StandardView::Isometric, car.up_axis());
    view.fit_all(&car)?;

    for stripe in 0..10 {
        host.fill([0, stripe * 50, 800, 50], [0.1, 0.2 + stripe as f32 * 0.05, 0.7]);
    }
    renderer.draw(&view.frame(&car)?)?;
    renderer.show_in(host.framebuffer.0.get(), [0, 0, 800, 500])?;
    host.fill([0, 100, 800, 20], [1.0, 0.8, 0.1]);

    let path = std::env::temp_dir().join("opengl_host.png");
    Image::new([800, 500].into(), host.read()).ok_or("the size is wrong")?.save_png(&path)?;
    println!("{}: drawn by {}", path.display(), renderer.info());
    Ok(())
}

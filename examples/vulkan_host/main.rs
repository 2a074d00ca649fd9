//! Pleach on another application's Vulkan device and queue. The host draws stripes before it, and a bar after it.

mod host;

use std::error::Error;

use host::{Host, LAYOUT};
use pleach::ash::{self, vk};
use pleach::frame::Rect;
use pleach::{Color, HostImage, Image, Renderer, RendererOptions, StandardView, View, VulkanRenderer};

const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

fn main() -> Result<(), Box<dyn Error>> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    // SAFETY: the host is dropped before the instance is destroyed.
    unsafe {
        let entry = ash::Entry::load()?;
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let drawn = Host::new(&instance, [800, 500], FORMAT).and_then(|host| draw(&instance, &host));
        instance.destroy_instance(None);
        drawn
    }
}

fn draw(instance: &ash::Instance, host: &Host) -> Result<(), Box<dyn Error>> {
    let options = RendererOptions::default();
    // SAFETY: the device has both features and outlives the renderer, and only this thread uses the queue.
    let mut renderer = unsafe {
        VulkanRenderer::hosted(
            instance,
            host.physical_device,
            &host.device,
            host.queue_family,
            host.queue,
            &options,
        )
    }?;

    let car = pleach::sample::car();
    let mut view = View::new([800, 500]);
    view.set_background(Color::BLACK.with_alpha(0.0))?;
    view.look_from(StandardView::Isometric, car.up_axis());
    view.fit_all(&car)?;

    for stripe in 0..10 {
        host.fill([0, stripe * 50, 800, 50], [0.1, 0.65 - stripe as f32 * 0.05, 0.7])?;
    }
    renderer.draw(&view.frame(&car)?)?;
    let image = HostImage::new(host.image, host.view, FORMAT, Rect::of_size(view.size()))
        .with_layouts(LAYOUT, LAYOUT);
    // SAFETY: the image is a colour attachment in that layout, and outlives the renderer.
    unsafe { renderer.show_in(&image) }?;
    host.fill([0, 380, 800, 20], [1.0, 0.8, 0.1])?;

    let path = std::env::temp_dir().join("vulkan_host.png");
    Image::new(view.size(), host.read()?).ok_or("the size is wrong")?.save_png(&path)?;
    println!("{}: drawn by {}", path.display(), renderer.info());
    Ok(())
}

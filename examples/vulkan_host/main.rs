//! Pleach on another application's Vulkan device and queue. The host draws stripes and a panel that stands across the
//! middle of the car, and afterwards a bar over all.

mod host;

use std::error::Error;

use host::{Attachment, DEPTH_FORMAT, Host, LAYOUT};
use pleach::ash::{self, vk};
use pleach::frame::Rect;
use pleach::glam::DVec3;
use pleach::glam::dcamera::rh::proj::directx;
use pleach::{
    HostImage, HostProjection, Image, Renderer, RendererOptions, StandardView, View, VulkanRenderer,
};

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
    view.look_from(StandardView::Isometric, car.up_axis());
    view.fit_all(&car)?;
    let projection = directx::perspective(view.camera().field_of_view(), 1.6, 100.0, 100_000.0);
    let middle = projection.project_point3(DVec3::NEG_Z * view.camera().distance()).z as f32;

    for stripe in 0..10 {
        host.fill([0, stripe * 50, 800, 50], [0.1, 0.65 - stripe as f32 * 0.05, 0.7], 1.0)?;
    }
    host.fill([150, 50, 400, 300], [0.8, 0.3, 0.2], middle)?;
    let frame = view.frame(&car)?;
    let image = |own: &Attachment, format| {
        HostImage::new(own.image, own.view, format, Rect::of_size(frame.size)).with_layouts(LAYOUT, LAYOUT)
    };
    // SAFETY: the images have the usages and that layout, and outlive the renderer.
    unsafe {
        renderer.draw_with_depth(
            &frame,
            &image(&host.depth, DEPTH_FORMAT),
            &HostProjection::zero_to_one(projection),
        )?;
        renderer.show_in(&image(&host.color, FORMAT))?;
    }
    host.fill([0, 380, 800, 20], [1.0, 0.8, 0.1], 0.0)?;

    let path = std::env::temp_dir().join("vulkan_host.png");
    Image::new(view.size(), host.read(&host.color)?).ok_or("the size is wrong")?.save_png(&path)?;
    println!("{}: drawn by {}", path.display(), renderer.info());
    Ok(())
}

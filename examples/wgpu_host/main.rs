//! Pleach on another application's wgpu device, together with egui-wgpu. The host draws stripes and a panel that stands
//! across the middle of the car, and afterwards egui draws a status bar.
//!
//! In eframe, the device and the queue are those of `CreationContext::wgpu_render_state`.

mod host;

use std::error::Error;

use host::{FORMAT, Host};
use pleach::frame::Rect;
use pleach::glam::DVec3;
use pleach::glam::dcamera::rh::proj::directx;
use pleach::{HostProjection, Image, Renderer, RendererOptions, StandardView, View, WgpuRenderer};

const SIZE: [u32; 2] = [800, 500];

fn main() -> Result<(), Box<dyn Error>> {
    let host = Host::new(SIZE)?;
    let mut renderer = WgpuRenderer::hosted(&host.device, &host.queue, &RendererOptions::default())?;

    let car = pleach::sample::car();
    let mut view = View::new(SIZE);
    view.look_from(StandardView::Isometric, car.up_axis());
    view.fit_all(&car)?;
    let projection = directx::perspective(view.camera().field_of_view(), 1.6, 100.0, 100_000.0);
    let middle = projection.project_point3(DVec3::NEG_Z * view.camera().distance()).z as f32;

    for stripe in 0..10 {
        host.fill([0, stripe * 50, 800, 50], [0.1, 0.65 - stripe as f32 * 0.05, 0.7], 1.0);
    }
    host.fill([150, 50, 400, 300], [0.8, 0.3, 0.2], middle);
    let area = Rect::of_size(view.size());
    let stats = renderer.draw_with_depth(
        &view.frame(&car)?,
        &host.depth,
        area,
        &HostProjection::zero_to_one(projection),
    )?;
    renderer.show_in(&host.color, area)?;
    draw_panel(&host, &format!("{} triangles", stats.triangles));

    let path = std::env::temp_dir().join("wgpu_host.png");
    Image::new(view.size(), host.read(&host.color)?).ok_or("the size is wrong")?.save_png(&path)?;
    println!("{}: drawn by {}", path.display(), renderer.info());
    Ok(())
}

fn draw_panel(host @ Host { device, queue, .. }: &Host, text: &str) {
    let context = egui::Context::default();
    let mut fonts = egui::FontDefinitions::empty();
    fonts.font_data.insert("sans".into(), egui::FontData::from_static(dejavu::sans::regular()).into());
    fonts.families.values_mut().for_each(|family| family.push("sans".into()));
    context.set_fonts(fonts);
    let screen_rect = Some(egui::Rect::from_x_y_ranges(0.0..=SIZE[0] as f32, 0.0..=SIZE[1] as f32));
    let mut output = context.run_ui(egui::RawInput { screen_rect, ..Default::default() }, |ui| {
        egui::Panel::bottom("status").show(ui, |ui| ui.heading(text));
    });

    let options =
        egui_wgpu::RendererOptions { depth_stencil_format: Some(host.depth.format()), ..Default::default() };
    let mut painter = egui_wgpu::Renderer::new(device, FORMAT, options);
    for (id, deltas) in &output.textures_delta.set {
        deltas.iter().for_each(|delta| painter.update_texture(device, queue, *id, delta));
    }
    output.textures_delta.clear();
    let meshes = context.tessellate(output.shapes, 1.0);
    let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: SIZE, pixels_per_point: 1.0 };
    let mut commands = device.create_command_encoder(&Default::default());
    painter.update_buffers(device, queue, &mut commands, &meshes, &screen);
    host.render(commands, |pass| painter.render(pass, &meshes, &screen));
}

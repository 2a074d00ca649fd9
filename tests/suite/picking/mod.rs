//! Projection, and picks by ray, pixel and region.

mod pixels;
mod projection;
mod random_scenes;
mod rays;
mod regions;

use pleach::glam::DVec3;
use pleach::{Camera, Instance, PickOptions, Projection, Scene, View};

fn picked(view: &View, scene: &Scene, pixel: [f64; 2]) -> Option<Instance> {
    view.lens().pick(scene, pixel, &PickOptions::default()).unwrap().map(|hit| hit.instance)
}

/// Looks at the origin from a direction, with z up and 100 pixels to a unit.
fn view_from(direction: [f64; 3], projection: Projection) -> View {
    let camera = Camera::default().looking_at(direction.into(), DVec3::ZERO, DVec3::Z).unwrap();
    let mut view = View::new([400, 400]);
    view.set_camera(camera.with_projection(projection).with_height(4.0).unwrap());
    view
}

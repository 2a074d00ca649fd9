#[path = "../../../../examples/wgpu_host/host.rs"]
mod host;

use host::Host;
use pleach::frame::Rect;
use pleach::glam::DMat4;
use pleach::{Frame, HostProjection, RenderError, Renderer, RendererOptions, WgpuRenderer};

use super::depth::{DepthHost, assert_shares_depth, floats};
use super::{BAR, BLUE, INNER, ORIGIN, SIZE, YELLOW, assert_composed, frame};

const AREA: Rect = Rect { origin: ORIGIN, size: INNER };

fn hosted() -> (Host, WgpuRenderer) {
    let host = Host::new(SIZE.into()).unwrap();
    let renderer = WgpuRenderer::hosted(&host.device, &host.queue, &RendererOptions::default()).unwrap();
    (host, renderer)
}

#[test]
fn it_draws_on_a_default_device_and_returns_errors_instead_of_panicking() {
    let (host, mut renderer) = hosted();
    let frame = frame();
    let alone = WgpuRenderer::headless(&RendererOptions::default()).unwrap().render(&frame).unwrap();
    assert_eq!(renderer.show_in(&host.color, AREA), Err(RenderError::NothingDrawn));
    host.fill([0, 0, SIZE.x, SIZE.y], BLUE, 1.0);
    renderer.draw(&frame).unwrap();
    assert!(matches!(renderer.show_in(&host.depth, AREA), Err(RenderError::Driver(_))));
    assert!(matches!(
        renderer.show_in(&host.color, Rect { size: SIZE, ..AREA }),
        Err(RenderError::Driver(_))
    ));
    renderer.show_in(&host.color, AREA).unwrap();
    host.fill([0, 0, SIZE.x, BAR], YELLOW, 0.0);
    assert_composed(host.read(&host.color).unwrap(), &alone);
}

impl DepthHost for (Host, WgpuRenderer) {
    fn fill(&mut self, area: [u32; 4], color: [f32; 3], depth: f32) {
        self.0.fill(area, color, depth);
    }

    fn draw(&mut self, frame: &Frame, projection: DMat4) {
        self.1.draw_with_depth(frame, &self.0.depth, AREA, &HostProjection::zero_to_one(projection)).unwrap();
        self.1.show_in(&self.0.color, AREA).unwrap();
    }

    fn read(&mut self) -> (Vec<u8>, Vec<f32>) {
        (self.0.read(&self.0.color).unwrap(), floats(self.0.read(&self.0.depth).unwrap()))
    }
}

#[test]
fn it_shares_depth() {
    assert_shares_depth(&mut hosted());
}

#[test]
fn a_projection_that_cannot_be_the_cameras_is_refused() {
    let (host, mut renderer) = hosted();
    for (matrix, cause) in
        [(DMat4::IDENTITY, "in perspective"), (DMat4::ZERO, "no depth"), (DMat4::NAN, "not finite")]
    {
        let drawn =
            renderer.draw_with_depth(&frame(), &host.depth, AREA, &HostProjection::zero_to_one(matrix));
        assert!(drawn.unwrap_err().to_string().contains(cause), "{cause}");
    }
}

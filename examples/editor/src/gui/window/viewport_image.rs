//! The views' part of the window.
//!
//! If the views are slow to draw, their exact frame is cached as a texture. The panels then stay responsive with any
//! model.

use std::time::Duration;

use anyhow::{Context, Result};
use pleach::glam::{DAffine3, DVec3, UVec2, Vec2};
use pleach::{
    Color, DrawStats, Frame, Image, Material, MeshBuilder, Placement, Renderer, Sampler, Samples, Scene,
    Segment, Texture, Topology,
};

use crate::gui::viewport::Viewport;

const SLOW_FRAME_TIME: Duration = Duration::from_millis(40);

#[derive(Default)]
pub(super) struct ViewportImage {
    /// The views' frame, or `None` if they could not be drawn.
    views: Option<Frame>,
    cached: Option<Segment>,
    /// Whether the last exact frame was slow to draw.
    is_slow: bool,
}

impl ViewportImage {
    /// Composes a new frame. Returns the draw statistics if the frame is rendered into the cache.
    pub(super) fn update(
        &mut self,
        viewport: &mut Viewport,
        scene: &Scene,
        renderer: &mut dyn Renderer,
    ) -> Result<Option<DrawStats>> {
        let mut views = viewport.stack.frame(scene).inspect_err(|_| self.clear())?;
        let mut stats = None;
        if views.is_interactive || !(self.is_slow || renderer.info().is_software) {
            self.cached = None;
        } else {
            views.samples = Samples::Four;
            // Until a progressive frame is finished, the window goes on showing the picture before it.
            if stats.insert(renderer.draw(&views)?).is_unfinished {
                return Ok(stats);
            }
            let (image, origin) = views_in(&renderer.read_image()?, viewport)?;
            self.cached = Some(textured_quad(image, origin)?);
        }
        views.progression = None;
        self.views = Some(views);
        Ok(stats)
    }

    pub(super) fn clear(&mut self) {
        self.views = None;
        self.cached = None;
    }

    pub(super) fn note_draw_time(&mut self, time: Duration, cached: Option<DrawStats>) {
        self.is_slow = time > SLOW_FRAME_TIME
            || cached.is_some_and(|stats| stats.is_unfinished)
            || (self.is_slow && self.views.as_ref().is_some_and(|views| views.is_interactive));
    }

    /// The frame over which the panels are drawn.
    pub(super) fn frame(&self, size: UVec2) -> Result<Frame> {
        let mut frame =
            self.views.clone().filter(|_| self.cached.is_none()).unwrap_or(Frame::new(size, Color::BLACK));
        if let Some(cached) = &self.cached {
            cached.draw_over(&mut frame, 1.0)?;
            frame.samples = Samples::One;
            frame.input_time = self.views.as_ref().and_then(|views| views.input_time);
        }
        Ok(frame)
    }
}

/// The views alone, exact and complete.
pub(super) fn screenshot(
    viewport: &mut Viewport,
    scene: &Scene,
    renderer: &mut dyn Renderer,
) -> Result<Image> {
    let mut frame = viewport.stack.complete_frame(scene)?;
    frame.samples = Samples::Four;
    Ok(views_in(&renderer.render(&frame)?, viewport)?.0)
}

/// The views' part of a picture of the window, and its top left corner.
fn views_in(whole: &Image, viewport: &Viewport) -> Result<(Image, UVec2)> {
    let size = whole.size();
    let [from, to] = [viewport.area.min, viewport.area.max]
        .map(|fraction| (Vec2::new(fraction.x, fraction.y).as_dvec2() * size.as_dvec2()).round().as_uvec2());
    let rows = whole.pixels().chunks(size.x as usize).take(to.y as usize).skip(from.y as usize);
    let bytes = Vec::from_iter(rows.map(|row| row[from.x as usize..to.x as usize].as_flattened())).concat();
    Ok((Image::new(to - from, bytes).context("The views lie outside the window.")?, from))
}

fn textured_quad(image: Image, origin: UVec2) -> Result<Segment> {
    let mut segment = Segment::new(Placement::Screen);
    let size = image.size();
    if size.min_element() > 0 {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        let offsets = corners.map(|corner| (origin.as_vec2() + corner * size.as_vec2()).extend(0.0));
        let quad = MeshBuilder::from_offsets(Topology::Triangles, DVec3::ZERO, offsets.into())
            .indices(vec![0, 1, 2, 0, 2, 3])
            .uvs(corners.into());
        let mut material = Material::unlit(Color::WHITE);
        material.texture = Some(Texture::new(size, image.into_bytes(), Sampler::default())?);
        segment.add("Still", quad.build()?, material, DAffine3::IDENTITY)?;
    }
    Ok(segment)
}

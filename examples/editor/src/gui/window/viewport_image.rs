//! The views' part of the window.
//!
//! Where they are slow to draw, their picture at rest is kept as a still, so that the panels stay quick whatever the model.

use std::time::Duration;

use anyhow::{Context, Result};
use pleach::glam::{DAffine3, DVec3, UVec2, Vec2};
use pleach::{
    Color, DrawStats, Frame, Image, Material, MeshBuilder, Placement, Renderer, Sampler, Samples, Scene,
    Segment, Texture, Topology,
};

use crate::gui::viewport::Viewport;

const SLOW: Duration = Duration::from_millis(40);

#[derive(Default)]
pub(super) struct Picture {
    /// `None` if they could not be drawn.
    views: Option<Frame>,
    still: Option<Segment>,
    /// Whether their last picture in full quality took long.
    is_slow: bool,
}

impl Picture {
    /// Gives what drawing the views took, if they have become a still.
    pub(super) fn renew(
        &mut self,
        viewport: &mut Viewport,
        scene: &Scene,
        renderer: &mut dyn Renderer,
    ) -> Result<Option<DrawStats>> {
        self.give_up();
        let views = self.views.insert(viewport.stack.frame(scene)?);
        if views.is_interactive || !(self.is_slow || renderer.info().is_software) {
            return Ok(None);
        }
        let (image, origin, stats) = self.render(viewport, renderer)?;
        self.still = Some(still(image, origin)?);
        Ok(Some(stats))
    }

    pub(super) fn give_up(&mut self) {
        self.views = None;
        self.still = None;
    }

    pub(super) fn note_cost(&mut self, cost: Duration) {
        self.is_slow =
            cost > SLOW || (self.is_slow && self.views.as_ref().is_some_and(|views| views.is_interactive));
    }

    /// A frame for the panels to go over.
    pub(super) fn frame(&self, size: UVec2) -> Result<Frame> {
        let mut frame =
            self.views.clone().filter(|_| self.still.is_none()).unwrap_or(Frame::new(size, Color::BLACK));
        if let Some(still) = &self.still {
            still.draw_over(&mut frame, 1.0)?;
            frame.samples = Samples::One;
            frame.input_time = self.views.as_ref().and_then(|views| views.input_time);
        }
        Ok(frame)
    }

    /// The views alone, with their top left corner in the window.
    pub(super) fn render(
        &self,
        viewport: &Viewport,
        renderer: &mut dyn Renderer,
    ) -> Result<(Image, UVec2, DrawStats)> {
        let mut frame = self.views.clone().context("The views could not be drawn.")?;
        frame.samples = Samples::Four;
        frame.is_interactive = false;
        let [from, to] = [viewport.area.min, viewport.area.max]
            .map(|share| (Vec2::new(share.x, share.y).as_dvec2() * frame.size.as_dvec2()).round().as_uvec2());
        let stats = renderer.draw(&frame)?;
        let whole = renderer.read_image()?;
        let rows = whole.pixels().chunks(frame.size.x as usize).take(to.y as usize).skip(from.y as usize);
        let bytes =
            Vec::from_iter(rows.map(|row| row[from.x as usize..to.x as usize].as_flattened())).concat();
        Ok((Image::new(to - from, bytes).context("The views lie outside the window.")?, from, stats))
    }
}

fn still(image: Image, origin: UVec2) -> Result<Segment> {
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

//! The views' part of the window.
//!
//! Where they are slow to draw, they go without multisampling while they change. Once they rest, they are drawn in full
//! into a still, so that the panels stay quick whatever the model.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use pleach::glam::{DAffine3, DVec3, UVec2, Vec2};
use pleach::{
    Color, Frame, Image, Material, MeshBuilder, Placement, Renderer, Sampler, Samples, Scene, Segment,
    Texture, Topology,
};

use crate::editor::viewport::Viewport;

const SLOW: Duration = Duration::from_millis(40);
/// Past this, multisampling would take too long even once.
const CRAWLING: Duration = Duration::from_secs(1);
const REST: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Picture {
    /// `None` if they could not be drawn.
    views: Option<Frame>,
    still: Option<Segment>,
    /// When the views were last drawn anew, and how long that took.
    last: Option<(Instant, Duration)>,
    is_slow: bool,
}

impl Picture {
    /// When the still is due.
    pub(super) fn rest(&self) -> Option<Instant> {
        let (shown, _) =
            self.last.filter(|_| self.is_slow && self.views.is_some() && self.still.is_none())?;
        Some(shown + REST)
    }

    pub(super) fn renew(&mut self, viewport: &mut Viewport, scene: &Scene) -> Result<()> {
        self.give_up();
        self.views = Some(viewport.stack.frame(scene)?);
        Ok(())
    }

    pub(super) fn give_up(&mut self) {
        (self.views, self.still) = (None, None);
    }

    pub(super) fn note_cost(&mut self, cost: Duration, is_software: bool) {
        (self.last, self.is_slow) = (Some((Instant::now(), cost)), is_software || cost > SLOW);
    }

    /// A frame for the panels to go over.
    pub(super) fn frame(
        &mut self,
        size: UVec2,
        viewport: &Viewport,
        renderer: &mut dyn Renderer,
    ) -> Result<Frame> {
        let is_crawling = self.last.is_some_and(|(_, cost)| cost > CRAWLING);
        let is_due =
            self.rest().is_some_and(|due| is_crawling || (due <= Instant::now() && !viewport.is_dragging()));
        if is_due {
            self.still = Some(still(self.render(
                viewport,
                renderer,
                if is_crawling { Samples::One } else { Samples::Four },
            )?)?);
        }
        let mut frame =
            self.views.clone().filter(|_| self.still.is_none()).unwrap_or(Frame::new(size, Color::BLACK));
        self.still.iter().try_for_each(|still| still.draw_over(&mut frame, 1.0))?;
        frame.samples = if self.is_slow { Samples::One } else { Samples::Four };
        Ok(frame)
    }

    /// The views alone, with their top left corner in the window.
    pub(super) fn render(
        &self,
        viewport: &Viewport,
        renderer: &mut dyn Renderer,
        samples: Samples,
    ) -> Result<(Image, UVec2)> {
        let mut frame = self.views.clone().context("The views could not be drawn.")?;
        frame.samples = samples;
        let [from, to] = [viewport.area.min, viewport.area.max]
            .map(|share| (Vec2::new(share.x, share.y).as_dvec2() * frame.size.as_dvec2()).round().as_uvec2());
        let whole = renderer.render(&frame)?;
        let rows = whole.pixels().chunks(frame.size.x as usize).take(to.y as usize).skip(from.y as usize);
        let bytes =
            Vec::from_iter(rows.map(|row| row[from.x as usize..to.x as usize].as_flattened())).concat();
        Ok((Image::new(to - from, bytes).context("The views lie outside the window.")?, from))
    }
}

fn still((image, origin): (Image, UVec2)) -> Result<Segment> {
    let (mut segment, size) = (Segment::new(Placement::Screen), image.size());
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

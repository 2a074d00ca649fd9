use lyon_tessellation::FillRule;
use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Color, Material, MeshBuilder, Topology};
use pleach_view::{Augmentation, AugmentationError, Painter, Region, Segment, Update, Watch};

use crate::common::polygons::triangulate;
use crate::common::style::SHADOW;

/// Draws the rectangle of a box selection, or the outline of a lasso selection, while the user drags it.
#[derive(Debug)]
#[non_exhaustive]
pub struct RubberBand {
    /// The colour of the outline.
    pub color: Color,
    /// The colour of the enclosed area.
    pub fill: Color,
    /// Whether the rubber band is drawn.
    pub is_visible: bool,
    watch: Watch<(Option<Region>, Color, Color)>,
    segment: [Segment; 1],
}

impl Default for RubberBand {
    fn default() -> Self {
        Self {
            color: Color::hex(0xe8f1ff),
            fill: Color::hex(0x6aa9ff).with_alpha(0.12),
            is_visible: true,
            watch: Watch::default(),
            segment: Default::default(),
        }
    }
}

impl Augmentation for RubberBand {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        if !self.watch.has_changed(update, (update.band.cloned(), self.color, self.fill)) {
            return Ok(());
        }
        // A box's lines are sharp when they run through the centres of pixels.
        let scale = update.lens.scale_factor();
        let corners = update.band.iter().flat_map(|band| band.outline());
        let corners: Vec<_> = corners.map(|corner| ((corner * scale).floor() + 0.5) / scale).collect();
        let mut painter = Painter::new(update);
        painter.set_name("Outline");
        painter.outline(&corners, SHADOW.with_alpha(0.4), 3.0);
        painter.outline(&corners, self.color, 1.0);
        let mut segment = painter.finish()?;
        let inside = triangulate(&[&corners], FillRule::EvenOdd);
        let inside: Vec<_> = inside.as_flattened().iter().map(|corner| corner.extend(0.0)).collect();
        if !inside.is_empty() {
            let mesh = MeshBuilder::from_f64(Topology::Triangles, &inside).build()?;
            segment.add("Inside", mesh, Material::new(self.fill), DAffine3::IDENTITY)?;
        }
        self.segment = [segment];
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segment
    }

    fn report_segments(&self) -> &[Segment] {
        &[]
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

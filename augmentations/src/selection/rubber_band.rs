use lyon_tessellation::FillRule;
use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Color, Material, MeshBuilder, Topology};
use pleach_view::{Augmentation, AugmentationError, Painter, Region, Segment, Update, Watch};

use crate::common::polygons::triangulate;
use crate::common::style::SHADOW;

/// Shows the box or the lasso that is being drawn.
#[derive(Debug)]
#[non_exhaustive]
pub struct RubberBand {
    /// The colour of its outline.
    pub color: Color,
    /// The colour of what it encloses.
    pub fill: Color,
    /// Whether it is shown.
    pub is_visible: bool,
    watch: Watch<(Option<Region>, Color, Color)>,
    segment: [Segment; 1],
}

impl Default for RubberBand {
    fn default() -> Self {
        let (watch, segment) = Default::default();
        Self {
            color: Color::hex(0xe8f1ff),
            fill: Color::hex(0x6aa9ff).with_alpha(0.12),
            is_visible: true,
            watch,
            segment,
        }
    }
}

impl Augmentation for RubberBand {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        if !self.watch.has_changed(update, (update.band.cloned(), self.color, self.fill)) {
            return Ok(());
        }
        // In the middle of pixels, a box's lines are sharp.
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

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

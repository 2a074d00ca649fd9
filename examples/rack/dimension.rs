//! An overlay with the selected shelf's length as a dimension, and the handle that changes it.

use pleach::glam::DVec2;
use pleach::{
    Augmentation, AugmentationError, Color, Lens, Painter, Segment, TextStyle, Update, Watch, format_length,
};

use crate::parts::Shelf;
use crate::tool::HANDLE_RADIUS;

/// The distance from the shelf's edge to the dimension line, in pixels.
const GAP: f64 = 36.0;

#[derive(Default)]
pub(crate) struct Dimension {
    segment: Option<Segment>,
    lens: Watch<Lens>,
}

impl Augmentation for Dimension {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        if !self.lens.has_changed(update, update.lens.clone()) && update.changes.is_empty() {
            return Ok(());
        }
        self.segment = None;
        let Some((instance, shelf)) = Shelf::selected(update.scene) else { return Ok(()) };
        let ends = shelf.front_edge(update.scene, &instance)?.map(|end| update.lens.project(end));
        let [Some(start), Some(end)] = ends.map(|end| end.map(|end| end.pixel)) else { return Ok(()) };
        let along = (end - start).normalize_or(DVec2::X);
        let offset = along.perp() * GAP;
        let blue = Color::hex(0x2f8cff);

        let mut painter = Painter::new(update);
        painter.line([start + offset, end + offset], blue, 1.5);
        for (point, inward) in [(start, along), (end, -along)] {
            let tip = point + offset;
            let half_width = inward.perp() * 4.0;
            painter.line([point, point + offset * 1.2], blue, 1.0);
            painter.fill(&[tip, tip + inward * 12.0 + half_width, tip + inward * 12.0 - half_width], blue);
        }
        painter.disc(end, HANDLE_RADIUS, blue);
        let text = format_length(shelf.length, update.scene.unit());
        painter.text(&text, start.midpoint(end) + offset, [0.5, 0.5], &TextStyle::default());
        self.segment = Some(painter.finish()?);
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        self.segment.as_slice()
    }
}

use std::f64::consts::TAU;

use pleach_geometry::Color;
use pleach_geometry::glam::DVec2;
use pleach_view::{Augmentation, AugmentationError, Painter, Segment, SnapKind, Update, Watch};

use crate::common::style::SHADOW;

/// Marks the point that any tool has snapped to: a vertex with a square, a midpoint with a triangle, a centre with a
/// circle, a perpendicular with ⊥, an edge with an hourglass, an axis with a cross and a face with a diamond.
#[derive(Debug)]
#[non_exhaustive]
pub struct SnapMarker {
    /// The colour of the marker.
    pub color: Color,
    /// The width of the marker, in pixels.
    pub size: f64,
    /// Whether the marker is drawn.
    pub is_visible: bool,
    watch: Watch<(Option<Marker>, Color, f64)>,
    segment: [Segment; 1],
}

type Marker = (SnapKind, DVec2);

impl Default for SnapMarker {
    fn default() -> Self {
        Self {
            color: Color::hex(0x5cf29a),
            size: 12.0,
            is_visible: true,
            watch: Watch::default(),
            segment: Default::default(),
        }
    }
}

impl Augmentation for SnapMarker {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let snap = update.snap.filter(|snap| update.lens.shows(update.scene, &snap.hit.instance));
        let marker = snap.and_then(|snap| Some((snap.kind, update.lens.project(snap.hit.point)?.pixel)));
        if !self.watch.has_changed(update, (marker, self.color, self.size)) {
            return Ok(());
        }
        let mut painter = Painter::new(update);
        if let Some((kind, pixel)) = marker {
            let circle: [_; 16] =
                std::array::from_fn(|step| DVec2::from_angle(step as f64 * TAU / 16.0).to_array());
            let (name, corners): (_, &[[f64; 2]]) = match kind {
                SnapKind::Vertex => ("Vertex", &[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]),
                SnapKind::Midpoint => ("Midpoint", &[[0.0, -1.3], [1.15, 0.7], [-1.15, 0.7]]),
                SnapKind::Edge => ("Edge", &[[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]),
                SnapKind::Center => ("Center", &circle),
                SnapKind::Perpendicular => {
                    ("Perpendicular", &[[-1.2, 1.0], [1.2, 1.0], [0.0, 1.0], [0.0, -1.2], [0.0, 1.0]])
                }
                SnapKind::Axis => {
                    ("Axis", &[[-1.2, 0.0], [1.2, 0.0], [0.0, 0.0], [0.0, -1.2], [0.0, 1.2], [0.0, 0.0]])
                }
                _ => ("Face", &[[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]]),
            };
            let corners: Vec<_> =
                corners.iter().map(|&corner| pixel + DVec2::from(corner) * self.size * 0.5).collect();
            painter.set_name(name);
            painter.outline(&corners, SHADOW, 4.0);
            painter.outline(&corners, self.color, 1.8);
        }
        self.segment = [painter.finish()?];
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

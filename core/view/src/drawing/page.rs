//! What is on a drawing's page, in millimetres from its top left corner.

use std::f64::consts::TAU;

use pleach_geometry::glam::{DMat2, DVec2};

use crate::augmentation::Layout;

/// Text is laid out in this fraction of a millimetre, since a layout rounds its lines to whole units.
pub(super) const TEXT_UNIT: f32 = 0.01;

/// A line drawing on one page, from [`View::drawing`](crate::View::drawing).
///
/// ```
/// use pleach::{DrawingOptions, View};
///
/// let car = pleach::sample::car();
/// let drawing = View::new([800, 600]).drawing(&car, &DrawingOptions::default().with_title("Car").with_scale(1.0 / 25.0))?;
/// assert!(drawing.to_svg().contains(">Scale 1:25<"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Drawing {
    pub(super) size: DVec2,
    pub(super) scale: f64,
    pub(super) is_blank: bool,
    pub(super) title: String,
    /// From the bottom up.
    pub(super) items: Vec<Item>,
}

#[derive(Debug)]
pub(super) enum Item {
    Stroke(Pen, Vec<Shape>),
    /// Black, or else white.
    Fill {
        is_black: bool,
        shapes: Vec<Shape>,
    },
    /// With the top left corner of the layout.
    Text(Layout, DVec2),
}

/// Where lines coincide, the earlier pen wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pen {
    Visible,
    Tangent,
    Hidden,
    Hatch,
    Annotation,
    DashedAnnotation,
    Frame,
}

#[derive(Debug, Clone)]
pub(super) enum Shape {
    Polyline(Vec<DVec2>),
    /// From the lesser angle to the greater, at most a full turn.
    Arc(Ellipse, [f64; 2]),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Ellipse {
    pub(super) center: DVec2,
    /// The greater first.
    pub(super) radii: DVec2,
    /// The direction of the greater radius, in radians.
    pub(super) rotation: f64,
}

impl Drawing {
    /// The width and the height of the page, in millimetres.
    pub fn size(&self) -> DVec2 {
        self.size
    }

    /// A length on the page, divided by that in the model.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Whether no line of the model is on the page, as for a model of points.
    pub fn is_blank(&self) -> bool {
        self.is_blank
    }
}

impl Pen {
    /// The width in millimetres, and the grey from 0 for black.
    pub(super) fn width_and_grey(self) -> (f64, u8) {
        match self {
            Self::Visible | Self::Frame => (0.35, 0),
            Self::Annotation | Self::DashedAnnotation => (0.18, 0),
            Self::Tangent | Self::Hatch => (0.13, 0),
            Self::Hidden => (0.13, 0x70),
        }
    }

    /// The lengths of a dash and a gap.
    pub(super) fn dashes(self) -> Option<[f64; 2]> {
        matches!(self, Self::Hidden | Self::DashedAnnotation).then_some([1.5, 0.8])
    }
}

impl Shape {
    pub(super) fn circle(center: DVec2, radius: f64) -> Self {
        Self::Arc(Ellipse { center, radii: DVec2::splat(radius), rotation: 0.0 }, [0.0, TAU])
    }

    pub(super) fn rectangle([min, max]: [DVec2; 2]) -> Self {
        Self::Polyline(vec![min, min.with_x(max.x), max, max.with_x(min.x), min])
    }
}

impl Ellipse {
    /// The image of the unit circle under a linear map.
    pub(super) fn new(center: DVec2, map: DMat2) -> Self {
        let form = map * map.transpose();
        let mean = form.x_axis.x.midpoint(form.y_axis.y);
        let bias = DVec2::new((form.x_axis.x - form.y_axis.y) * 0.5, form.x_axis.y);
        if bias.length() <= mean * 1e-6 {
            return Self { center, radii: DVec2::splat(mean.sqrt()), rotation: 0.0 };
        }
        let major = (mean + bias.length()).sqrt();
        // Rounding must not give an upright ellipse two names.
        let rotation =
            DVec2::new(bias.x, if bias.y.abs() < mean * 1e-9 { 0.0 } else { bias.y }).to_angle() * 0.5;
        Self { center, radii: DVec2::new(major, map.determinant().abs() / major), rotation }
    }

    pub(super) fn at(&self, angle: f64) -> DVec2 {
        self.center + DVec2::from_angle(self.rotation).rotate(DVec2::from_angle(angle) * self.radii)
    }

    pub(super) fn angle_of(&self, point: DVec2) -> f64 {
        (DVec2::from_angle(-self.rotation).rotate(point - self.center) / self.radii).to_angle()
    }
}

/// An arc in equal pieces of at most `max` radians.
pub(super) fn pieces_of([start, end]: [f64; 2], max: f64) -> impl Iterator<Item = [f64; 2]> {
    let count = ((end - start) / max - 1e-9).ceil().max(1.0);
    (0..count as u32)
        .map(move |piece| [piece, piece + 1].map(|at| start + (end - start) * f64::from(at) / count))
}

//! The sheet of a surface that one face lies on.

use pleach_geometry::glam::{DVec2, DVec3};

use crate::geometry::{Form, Span, Surface, parameters};
use crate::vectors::steps;

/// A surface with parameters under which each point of a face has one place, apart from periods and poles.
pub(crate) struct Chart {
    /// With the front round which parameters run anticlockwise.
    pub(super) surface: Surface,
    /// Whether the face has the other front.
    pub(super) is_reversed: bool,
    pub(super) spans: [Span; 2],
    /// As much of the spans as can matter to the face. It is finite.
    pub(super) windows: [[f64; 2]; 2],
    pub(crate) poles: Vec<Pole>,
    /// That of the face's border.
    pub(super) size: f64,
}

/// An end of a span at which the surface shrinks to a point.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Pole {
    /// The parameter that ends. The other is free.
    pub(super) axis: usize,
    pub(super) is_upper: bool,
    pub(super) value: f64,
    pub(crate) point: DVec3,
}

impl Chart {
    pub(super) fn is_plane(&self) -> bool {
        matches!(self.surface.form(), Form::Plane(_))
    }

    /// Whether it has no border, like a sphere or a torus. A loop then has a finite piece on either side.
    pub(super) fn is_closed_all_round(&self) -> bool {
        let is_shut = |axis: usize| {
            self.spans[axis].is_closed || self.poles.iter().filter(|pole| pole.axis == axis).count() == 2
        };
        is_shut(0) && is_shut(1)
    }

    pub(super) fn pole_at(&self, axis: usize, is_upper: bool) -> Option<Pole> {
        self.poles.iter().copied().find(|pole| (pole.axis, pole.is_upper) == (axis, is_upper))
    }

    /// The parameters of the same point that are nearest to `target`.
    pub(super) fn nearest_copy(&self, uv: DVec2, target: DVec2) -> DVec2 {
        uv + DVec2::from([0, 1].map(|axis| self.spans[axis].shift_towards(uv[axis], target[axis])))
    }

    /// A few points from all over a rectangle of parameters.
    pub(super) fn spread_over(&self, [min, max]: [DVec2; 2]) -> impl Iterator<Item = DVec3> {
        let count = if self.is_plane() { 1 } else { 4 };
        let row = move |u| steps([min.y, max.y], count).map(move |v| self.surface.point(DVec2::new(u, v)));
        steps([min.x, max.x], count).flat_map(row)
    }
}

impl Pole {
    /// Its parameters when it is reached straight from `uv`.
    pub(super) fn seen_from(self, uv: DVec2) -> DVec2 {
        parameters(self.axis, self.value, uv[1 - self.axis])
    }

    /// Which way the free parameter runs along it, with the surface on the left.
    pub(super) fn direction(self) -> f64 {
        if self.is_upper == (self.axis == 0) { 1.0 } else { -1.0 }
    }
}

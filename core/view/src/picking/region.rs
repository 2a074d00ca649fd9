use std::f64::consts::TAU;

use pleach_geometry::glam::DVec2;

use super::polygon::{Overlap, bounds_of, corners_of, cross, is_inside, sides_of};
use crate::camera::MAX_PIXEL_COORDINATE;
use crate::error::{ViewError, require};

const CIRCLE_SIDES: u32 = 128;
const MAX_BANDS: usize = 256;

/// An area of the screen, in logical pixels: for hit tests, and for box and lasso selection.
///
/// ```
/// use pleach::{Occlusion, PickOptions, Region, View};
///
/// let car = pleach::sample::car();
/// let mut view = View::new([800, 600]);
/// view.fit_all(&car)?;
/// let all = Region::rectangle([0.0; 2], [800.0, 600.0])?;
/// let through = PickOptions::default().with_occlusion(Occlusion::Through);
/// assert_eq!(view.lens().instances_in(&car, &all, &through)?.len() as u64, car.counts(car.root())?.placed_parts);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Region {
    shape: Shape,
    outline: Vec<DVec2>,
    bounds: [DVec2; 2],
    /// For each horizontal band, the sides that reach into it. A lasso has many sides, and is tested often.
    bands: Vec<Vec<[DVec2; 2]>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Shape {
    Rectangle,
    Circle(DVec2, f64),
    Polygon,
}

impl Region {
    /// The rectangle between any two opposite corners.
    pub fn rectangle(corner: impl Into<DVec2>, opposite: impl Into<DVec2>) -> Result<Self, ViewError> {
        Self::new(Shape::Rectangle, corners_of([corner.into(), opposite.into()]).into())
    }

    /// A disc.
    pub fn circle(center: impl Into<DVec2>, radius: f64) -> Result<Self, ViewError> {
        require(radius >= 0.0, "a circle's radius", "zero or more")?;
        let center = center.into();
        let corner =
            |side: u32| center + DVec2::from_angle(TAU * f64::from(side) / f64::from(CIRCLE_SIDES)) * radius;
        Self::new(Shape::Circle(center, radius), (0..CIRCLE_SIDES).map(corner).collect())
    }

    /// A polygon, such as a lasso. It closes by itself. Where it crosses itself, the even-odd rule says what is inside.
    pub fn polygon(corners: impl IntoIterator<Item: Into<DVec2>>) -> Result<Self, ViewError> {
        Self::new(Shape::Polygon, corners.into_iter().map(Into::into).collect())
    }

    fn new(shape: Shape, outline: Vec<DVec2>) -> Result<Self, ViewError> {
        let is_near = |corner: &DVec2| corner.abs().cmple(DVec2::splat(MAX_PIXEL_COORDINATE)).all();
        require(outline.iter().all(is_near), "a region's corners", "within 1e9 pixels of the origin")?;
        require(!outline.is_empty(), "the number of a polygon's corners", "at least one")?;
        let bands = vec![Vec::new(); outline.len().div_ceil(4).min(MAX_BANDS)];
        let mut region =
            Self { shape, bounds: bounds_of(outline.iter().copied()), outline: Vec::new(), bands };
        for side in sides_of(&outline) {
            let reached = region.bands_of(side);
            for band in &mut region.bands[reached] {
                band.push(side);
            }
        }
        Ok(Self { outline, ..region })
    }

    /// Whether the point is inside.
    pub fn contains(&self, point: impl Into<DVec2>) -> bool {
        let point = point.into();
        match self.shape {
            Shape::Rectangle => point.cmpge(self.bounds[0]).all() && point.cmple(self.bounds[1]).all(),
            Shape::Circle(center, radius) => point.distance(center) <= radius,
            Shape::Polygon => is_inside(point, self.sides_near([point; 2])),
        }
    }

    /// The corners in order. A circle has 128.
    pub fn outline(&self) -> &[DVec2] {
        &self.outline
    }

    /// The top left and the bottom right corner of the region's bounding rectangle.
    pub fn bounds(&self) -> [DVec2; 2] {
        self.bounds
    }

    pub(crate) fn is_rectangle(&self) -> bool {
        self.shape == Shape::Rectangle
    }

    /// How much of a point, a line or a convex polygon lies in the region.
    pub(crate) fn overlap(&self, corners: &[DVec2]) -> Overlap {
        let is_crossed = sides_of(corners).any(|side| self.sides_near(side).any(|own| cross(side, own)));
        if is_crossed || is_inside(self.outline[0], sides_of(corners)) {
            Overlap::Partly
        } else if self.contains(corners[0]) {
            Overlap::Inside
        } else {
            Overlap::Outside
        }
    }

    fn sides_near(&self, side: [DVec2; 2]) -> impl Iterator<Item = [DVec2; 2]> {
        self.bands[self.bands_of(side)].iter().flatten().copied()
    }

    fn bands_of(&self, [a, b]: [DVec2; 2]) -> std::ops::RangeInclusive<usize> {
        let [top, bottom] = self.bounds.map(|corner| corner.y);
        let count = self.bands.len();
        let band = |y: f64| (((y - top) / (bottom - top) * count as f64) as usize).min(count - 1);
        band(a.y.min(b.y))..=band(a.y.max(b.y))
    }
}

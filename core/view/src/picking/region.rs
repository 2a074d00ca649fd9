use std::f64::consts::TAU;

use pleach_geometry::glam::DVec2;

use crate::error::{ViewError, require};

/// The farthest that a pixel can be from the origin. Products of such numbers stay finite and fairly exact.
pub(crate) const FARTHEST_PIXEL: f64 = 1e9;

const CIRCLE_SIDES: u32 = 128;
const MAX_BANDS: usize = 256;

/// An area of the screen, in logical pixels: for hit tests, and for picking by box or lasso.
///
/// ```
/// use pleach::{Occlusion, PickOptions, Region, View};
///
/// let (car, mut view) = (pleach::sample::car(), View::new([800, 600]));
/// view.fit_all(&car)?;
/// let (all, through) = (Region::rectangle([0.0; 2], [800.0, 600.0])?, PickOptions::default().with_occlusion(Occlusion::Through));
/// assert_eq!(view.lens().instances_in(&car, &all, &through)?.len() as u64, car.counts(car.root())?.placed_parts);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Region {
    shape: Shape,
    outline: Vec<DVec2>,
    bounds: [DVec2; 2],
    /// For each horizontal band, the sides that reach into it. A lasso has many, and is asked often.
    bands: Vec<Vec<[DVec2; 2]>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Shape {
    Rectangle,
    Circle(DVec2, f64),
    Polygon,
}

/// The distance from a point to the nearest one on the straight line between two others.
pub fn distance_to_line(point: impl Into<DVec2>, start: impl Into<DVec2>, end: impl Into<DVec2>) -> f64 {
    let point = point.into();
    let start = start.into();
    let end = end.into();
    point.distance(start.lerp(end, nearest_on_segment(point, start, end)))
}

/// From 0 at the start to 1 at the end.
pub(crate) fn nearest_on_segment(point: DVec2, start: DVec2, end: DVec2) -> f64 {
    let along = (point - start).dot(end - start) / start.distance_squared(end);
    if along.is_nan() { 0.0 } else { along.clamp(0.0, 1.0) }
}

/// The sides of a closed polygon. A line has itself twice, and a point has one of no length.
pub(crate) fn sides_of<T: Copy>(corners: &[T]) -> impl Iterator<Item = [T; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&start, &end)| [start, end])
}

pub(crate) fn bounds_of(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    points
        .into_iter()
        .fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[min, max], point| [min.min(point), max.max(point)])
}

pub(crate) fn corners_of([min, max]: [DVec2; 2]) -> [DVec2; 4] {
    [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
}

/// By the even-odd rule. Sides that do not reach the point's height may be left out.
pub(crate) fn is_inside(point: DVec2, sides: impl IntoIterator<Item = [DVec2; 2]>) -> bool {
    let passes_right = |[a, b]: &[DVec2; 2]| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    sides.into_iter().filter(passes_right).count() % 2 == 1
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

    /// A polygon, such as a lasso. It closes by itself. Where it crosses itself, what it goes round twice is outside.
    pub fn polygon(corners: impl IntoIterator<Item: Into<DVec2>>) -> Result<Self, ViewError> {
        Self::new(Shape::Polygon, corners.into_iter().map(Into::into).collect())
    }

    fn new(shape: Shape, outline: Vec<DVec2>) -> Result<Self, ViewError> {
        let is_near = |corner: &DVec2| corner.abs().cmple(DVec2::splat(FARTHEST_PIXEL)).all();
        require(outline.iter().all(is_near), "a region's corners", "within 1e9 pixels of the origin")?;
        require(!outline.is_empty(), "the number of a polygon's corners", "at least one")?;
        let bands = vec![Vec::new(); outline.len().div_ceil(4).min(MAX_BANDS)];
        let mut region =
            Self { shape, bounds: bounds_of(outline.iter().copied()), outline: Vec::new(), bands };
        for side in sides_of(&outline) {
            let reached = region.bands_of(side);
            region.bands[reached].iter_mut().for_each(|band| band.push(side));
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

    /// Its corners in order. A circle has 128.
    pub fn outline(&self) -> &[DVec2] {
        &self.outline
    }

    /// The top left and the bottom right corner of the rectangle around it.
    pub fn bounds(&self) -> [DVec2; 2] {
        self.bounds
    }

    pub(crate) fn is_rectangle(&self) -> bool {
        self.shape == Shape::Rectangle
    }

    /// How a point, a line or a convex polygon lies to the region.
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

/// How much of something lies in an area or a volume.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Overlap {
    Outside,
    Partly,
    Inside,
}

fn cross(one: [DVec2; 2], other: [DVec2; 2]) -> bool {
    let straddles = |[a, b]: [DVec2; 2], ends: [DVec2; 2]| {
        let [first, second] = ends.map(|end| (b - a).perp_dot(end - a) > 0.0);
        first != second
    };
    straddles(one, other) && straddles(other, one)
}

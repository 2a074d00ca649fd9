//! The frustum of a pick, and clipping against it.

use pleach_geometry::Aabb;
use pleach_geometry::glam::{DAffine3, DMat3, DVec2, DVec3, DVec4};
use smallvec::SmallVec;

use super::picker::Picker;
use super::polygon::{Overlap, bounds_of, sides_of};
use crate::camera::{DepthRange, Lens};

/// A point, a line or a convex polygon.
pub(super) type Polygon<T> = SmallVec<[T; 6]>;

/// The frustum of a rectangle of the picture, in view space. A point is inside a plane where the plane's equation is
/// not negative.
pub(super) struct PickFrustum {
    /// The planes that remove geometry: near, far and the clip planes.
    clip_planes: SmallVec<[DVec4; 8]>,
    /// The rectangle's sides. Geometry beyond them still exists, but is outside.
    sides: [DVec4; 4],
}

/// An oriented bounding box in view space.
pub(super) struct OrientedBox {
    center: DVec3,
    /// From the centre to the centres of three faces.
    half_axes: DMat3,
}

impl PickFrustum {
    pub(super) fn new(picker: &Picker<'_>, [min, max]: [DVec2; 2]) -> Self {
        let DepthRange { near, far } = picker.depths;
        let lens = picker.lens;
        let to_view = picker.lens.camera().world_to_view();
        let depths = [DVec4::new(0.0, 0.0, -1.0, -near), DVec4::new(0.0, 0.0, 1.0, far)];
        let clip_planes = picker.clip_planes().iter().map(|plane| plane.equation_after(&to_view));
        let side = |pixel: DVec2, inward: DVec2| {
            let [at_eye, at_one] =
                [0.0, 1.0].map(|depth| lens.view_point_at(pixel, depth).truncate().dot(inward));
            inward.extend(at_one - at_eye).extend(-at_eye)
        };
        Self {
            clip_planes: depths
                .into_iter()
                .filter(|plane| plane.w != f64::INFINITY)
                .chain(clip_planes)
                .collect(),
            sides: [
                side(min, DVec2::X),
                side(min, DVec2::NEG_Y),
                side(max, DVec2::NEG_X),
                side(max, DVec2::Y),
            ],
        }
    }

    pub(super) fn clip_beyond(&mut self, far: f64) {
        self.clip_planes.push(DVec4::new(0.0, 0.0, 1.0, far));
    }

    /// `None` if all of the box is clipped away. The test errs toward `Partly`.
    pub(super) fn overlap(&self, bounds: &OrientedBox) -> Option<Overlap> {
        let min_overlap = |planes: &[DVec4]| {
            planes.iter().map(|&plane| bounds.overlap(plane)).fold(Overlap::Inside, Ord::min)
        };
        let clipped = min_overlap(&self.clip_planes);
        if clipped == Overlap::Outside { None } else { Some(clipped.min(min_overlap(&self.sides))) }
    }

    /// An element in view space, clipped by the near, far and clip planes.
    pub(super) fn clipped(&self, corners: &[DVec3], to_view: &DAffine3) -> Polygon<DVec3> {
        self.clip_planes
            .iter()
            .fold(corners.iter().map(|&corner| to_view.transform_point3(corner)).collect(), clip)
    }

    /// The part of a clipped polygon that is inside the sides, and whether that is all, some or none of it.
    pub(super) fn inside(&self, polygon: Polygon<DVec3>) -> (Polygon<DVec3>, Overlap) {
        let overlap = if self.sides.iter().all(|plane| keeps(plane, &polygon)) {
            Overlap::Inside
        } else {
            Overlap::Partly
        };
        let inside = if overlap == Overlap::Inside { polygon } else { self.sides.iter().fold(polygon, clip) };
        let overlap = if inside.is_empty() { Overlap::Outside } else { overlap };
        (inside, overlap)
    }
}

fn keeps(plane: &DVec4, polygon: &[DVec3]) -> bool {
    polygon.iter().all(|&corner| signed_distance(plane, corner) >= 0.0)
}

fn signed_distance(plane: &DVec4, point: DVec3) -> f64 {
    plane.dot(point.extend(1.0))
}

fn clip(polygon: Polygon<DVec3>, plane: &DVec4) -> Polygon<DVec3> {
    if keeps(plane, &polygon) {
        return polygon;
    }
    let mut kept = Polygon::new();
    for [start, end] in sides_of(&polygon) {
        let [from, to] = [start, end].map(|corner| signed_distance(plane, corner));
        if from >= 0.0 {
            kept.push(start);
        }
        // A line crosses once, though it has two sides.
        if (from >= 0.0) != (to >= 0.0) && (polygon.len() > 2 || from >= 0.0) {
            kept.push(start.lerp(end, from / (from - to)));
        }
    }
    kept
}

impl OrientedBox {
    pub(super) fn new(aabb: &Aabb, to_view: &DAffine3) -> Self {
        let half_axes = to_view.matrix3 * DMat3::from_diagonal(aabb.size() * 0.5);
        Self { center: to_view.transform_point3(aabb.center()), half_axes }
    }

    pub(super) fn nearest_depth(&self) -> f64 {
        -self.center.z - self.half_axes.row(2).abs().element_sum()
    }

    /// The box's bounding rectangle in pixels, unless the box reaches behind a perspective eye.
    pub(super) fn pixels(&self, lens: &Lens) -> Option<[DVec2; 2]> {
        let corners = Aabb { min: DVec3::NEG_ONE, max: DVec3::ONE }.corners();
        let pixels = corners.into_iter().map(|corner| lens.pixel_of(self.center + self.half_axes * corner));
        (lens.pixel_size(self.nearest_depth()) > 0.0).then(|| bounds_of(pixels))
    }

    fn overlap(&self, plane: DVec4) -> Overlap {
        let radius = (self.half_axes.transpose() * plane.truncate()).abs().element_sum();
        match signed_distance(&plane, self.center) {
            middle if middle + radius < 0.0 => Overlap::Outside,
            middle if middle - radius >= 0.0 => Overlap::Inside,
            _ => Overlap::Partly,
        }
    }
}

//! Converts an error in pixels to a distance in the scene, which selects the level of detail.

use glam::{DAffine3, DVec2, DVec3};

use super::{Camera, Projection};
use crate::spatial::{Aabb, affine};

/// A screen-space error threshold. It gives the largest geometric error that stays below a number of pixels, for
/// any region in front of a camera.
#[derive(Debug, Clone, Copy)]
pub struct ScreenSpaceError {
    to_view: DAffine3,
    /// The largest factor by which `to_view` lengthens a vector.
    stretch: f64,
    /// The allowed error in an orthographic view. In perspective, the allowed error for each unit of depth.
    error: f64,
    /// In perspective: the near plane's depth, and the tangent of the angle to the picture's corner.
    perspective: Option<(f64, f64)>,
}

impl ScreenSpaceError {
    /// The threshold in world space, for an error of `pixels` in a picture of this size whose near plane is at
    /// `near`.
    pub fn new(camera: &Camera, size: DVec2, near: f64, pixels: f64) -> Self {
        let is_perspective = camera.projection() == Projection::Perspective;
        let pixel = camera.height() / size.y / if is_perspective { camera.distance() } else { 1.0 };
        let perspective = is_perspective.then(|| (near, pixel * size.length() / 2.0));
        Self { to_view: camera.world_to_view(), stretch: 1.0, error: pixel * pixels, perspective }
    }

    /// Transforms the threshold into the local space of `placement`.
    #[inline]
    pub fn inside(&self, placement: &DAffine3) -> Self {
        let to_view = self.to_view * *placement;
        Self { to_view, stretch: affine::largest_stretch(&to_view.matrix3), ..*self }
    }

    /// The view-space depth of a point, for drawing front to back.
    #[inline]
    pub fn depth_of(&self, point: DVec3) -> f64 {
        -self.to_view.transform_point3(point).z
    }

    /// The largest geometric error that is allowed everywhere in a box.
    #[inline]
    pub fn within(&self, aabb: &Aabb) -> f64 {
        let Some((near, corner_slope)) = self.perspective else { return self.error / self.stretch };
        let in_view = aabb.transformed(&self.to_view);
        // Geometry outside the picture does not count, however near it comes.
        let off_axis = in_view.min.truncate().max(-in_view.max.truncate()).max(DVec2::ZERO).length();
        let depth = (-in_view.max.z).max(off_axis / corner_slope).max(near);
        // Towards the edge of the picture, an error in depth also moves a point on screen.
        let slope_squared = (in_view.max.truncate().max(-in_view.min.truncate()).length_squared()
            / (depth * depth))
            .min(corner_slope * corner_slope);
        self.error * depth / ((1.0 + slope_squared).sqrt() * self.stretch)
    }
}

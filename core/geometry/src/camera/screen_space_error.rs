use glam::{DAffine3, DVec2, DVec3};

use super::{Camera, Projection};
use crate::spatial::{Aabb, affine};

/// How large an error may be, at each place in front of a camera, and still look smaller than a given one.
#[derive(Debug, Clone, Copy)]
pub struct ScreenSpaceError {
    to_view: DAffine3,
    /// The most that `to_view` lengthens anything.
    stretch: f64,
    /// In parallel projection, the error. In perspective, the error for each unit of depth.
    error: f64,
    /// In perspective: the least depth that is drawn, and the tangent of the angle to the picture's corner.
    perspective: Option<(f64, f64)>,
}

impl ScreenSpaceError {
    /// In world space, for an error of so many pixels in a picture of this size that shows nothing before `near`.
    pub fn new(camera: &Camera, size: DVec2, near: f64, pixels: f64) -> Self {
        let is_perspective = camera.projection() == Projection::Perspective;
        let pixel = camera.height() / size.y / if is_perspective { camera.distance() } else { 1.0 };
        let perspective = is_perspective.then(|| (near, pixel * size.length() / 2.0));
        Self { to_view: camera.world_to_view(), stretch: 1.0, error: pixel * pixels, perspective }
    }

    /// The same in the space that `placement` maps into this one.
    #[inline]
    pub fn inside(&self, placement: &DAffine3) -> Self {
        let to_view = self.to_view * *placement;
        Self { to_view, stretch: affine::largest_stretch(&to_view.matrix3), ..*self }
    }

    /// The depth of a point, for drawing near things first.
    #[inline]
    pub fn depth_of(&self, point: DVec3) -> f64 {
        -self.to_view.transform_point3(point).z
    }

    /// The error that is allowed anywhere in a box.
    #[inline]
    pub fn within(&self, aabb: &Aabb) -> f64 {
        let Some((near, corner)) = self.perspective else { return self.error / self.stretch };
        let seen = aabb.transformed(&self.to_view);
        // What is beside the picture does not count, however near it comes.
        let aside = seen.min.truncate().max(-seen.max.truncate()).max(DVec2::ZERO).length();
        let depth = (-seen.max.z).max(aside / corner).max(near);
        // Towards the edge of the picture, a change of depth shows too.
        let slope_squared = (seen.max.truncate().max(-seen.min.truncate()).length_squared()
            / (depth * depth))
            .min(corner * corner);
        self.error * depth / ((1.0 + slope_squared).sqrt() * self.stretch)
    }
}

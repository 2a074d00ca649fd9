//! Frustum culling.

use glam::{DAffine3, DVec2, DVec3, DVec4};

use super::{Camera, Projection};
use crate::spatial::{Aabb, affine};

/// A view frustum: four side planes, and for a perspective camera the plane through the eye.
///
/// There are no near and far planes, since those are fitted to the objects that survive culling.
#[derive(Debug, Clone, Copy)]
pub struct Frustum {
    /// A point is inside where `plane.dot(point.extend(1.0)) >= 0` for every plane.
    planes: [DVec4; 5],
}

impl Frustum {
    /// The frustum in world space. `half_size` is the half width and half height of the picture, in units of the
    /// half height that the camera shows.
    pub fn new(camera: &Camera, half_size: DVec2) -> Self {
        let half = half_size * camera.height() * 0.5;
        let planes = match camera.projection() {
            Projection::Perspective => {
                let slope = half / camera.distance();
                [
                    DVec4::new(1.0, 0.0, -slope.x, 0.0),
                    DVec4::new(-1.0, 0.0, -slope.x, 0.0),
                    DVec4::new(0.0, 1.0, -slope.y, 0.0),
                    DVec4::new(0.0, -1.0, -slope.y, 0.0),
                    DVec4::NEG_Z,
                ]
            }
            Projection::Orthographic => [
                DVec4::new(1.0, 0.0, 0.0, half.x),
                DVec4::new(-1.0, 0.0, 0.0, half.x),
                DVec4::new(0.0, 1.0, 0.0, half.y),
                DVec4::new(0.0, -1.0, 0.0, half.y),
                DVec4::W,
            ],
        };
        Self { planes }.inside(&camera.world_to_view())
    }

    /// Moves every plane outward by a distance.
    #[must_use]
    pub fn grown(&self, distance: f64) -> Self {
        Self { planes: self.planes.map(|plane| plane + DVec4::W * plane.truncate().length() * distance) }
    }

    /// Transforms the frustum into the local space of `placement`.
    #[inline]
    pub fn inside(&self, placement: &DAffine3) -> Self {
        Self { planes: self.planes.map(|plane| affine::plane_inside(plane, placement)) }
    }

    /// False if the box lies wholly outside one of the planes.
    #[inline]
    pub fn may_see(&self, aabb: &Aabb) -> bool {
        !aabb.is_empty()
            && self.planes.iter().all(|plane| {
                let innermost = DVec3::select(plane.truncate().cmpge(DVec3::ZERO), aabb.max, aabb.min);
                plane.dot(innermost.extend(1.0)) >= 0.0
            })
    }
}

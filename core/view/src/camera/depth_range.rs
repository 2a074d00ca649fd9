use pleach_geometry::Aabb;
use pleach_geometry::glam::DAffine3;
use pleach_scene::Scene;

use super::lens::Lens;

/// The smallest ratio of the near plane to the far one. Below it, OpenGL 3.3 runs out of depth precision.
const MIN_NEAR_TO_FAR: f64 = 1e-4;
/// The near plane is never farther than this fraction of the distance to the target, even at the cost of depth
/// precision. Otherwise it would cut off what the user is looking at.
const MAX_NEAR_TO_TARGET: f64 = 0.01;
/// A relative margin for rounding, and for wide lines and points, which are as deep as they are wide.
pub(super) const DEPTH_MARGIN: f64 = 0.05;

/// A range of distances in front of the eye.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DepthRange {
    pub(crate) near: f64,
    pub(crate) far: f64,
}

impl DepthRange {
    pub(crate) const EMPTY: Self = Self { near: f64::INFINITY, far: f64::NEG_INFINITY };

    /// The depths, in world units, outside which a lens shows nothing of a scene. They do not depend on culling, so
    /// that a pick knows them without a frame.
    pub(crate) fn limits(lens: &Lens, scene: &Scene) -> Self {
        let camera = lens.camera();
        if let Some((near, far)) = camera.depth_range() {
            return Self { near, far };
        }
        if !lens.is_perspective() {
            return Self { near: f64::NEG_INFINITY, far: f64::INFINITY };
        }
        let extent =
            scene.bounds(scene.root()).map_or(f64::INFINITY, |bounds| bounds.extent_along(lens.forward()));
        let deepest = Some(extent - camera.eye().dot(lens.forward())).filter(|&depth| depth > 0.0);
        let near = (deepest.unwrap_or(camera.distance()) * MIN_NEAR_TO_FAR)
            .min(camera.distance() * MAX_NEAR_TO_TARGET);
        Self { near: near * (1.0 - DEPTH_MARGIN), far: f64::INFINITY }
    }

    pub(crate) fn of(aabb: &Aabb, to_view: &DAffine3) -> Self {
        let view_aabb = aabb.transformed(to_view);
        Self { near: -view_aabb.max.z, far: -view_aabb.min.z }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { near: self.near.min(other.near), far: self.far.max(other.far) }
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self { near: self.near.max(other.near), far: self.far.min(other.far) }
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self { near: self.near * factor, far: self.far * factor }
    }

    pub(crate) fn middle(self) -> f64 {
        self.near.midpoint(self.far)
    }
}

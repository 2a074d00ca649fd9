use std::ops::RangeInclusive;

use pleach_geometry::glam::dcamera::rh::proj::directx;
use pleach_geometry::glam::{DAffine3, DMat4, DVec3, UVec2};
use pleach_geometry::{Aabb, Camera, Frustum, Material, Projection};

/// How one frame sees the world. Its view space is scaled so that the target is 1 away, which keeps a
/// micrometre model and a city equally far from the limits of f32.
pub(crate) struct Lens {
    camera: Camera,
    size: UVec2,
    pub(crate) world_to_view: DAffine3,
}

/// Distances in front of the eye, in view space.
#[derive(Clone, Copy)]
pub(crate) struct Depths {
    near: f64,
    far: f64,
}

impl Lens {
    /// The least ratio of the near plane to the far one. Below it, OpenGL 3.3 runs out of depth precision.
    const NEAR_TO_FAR: f64 = 1e-4;
    /// Whatever that costs, the near plane may come this close, or it would cut off what is being looked at.
    const NEAR_TO_TARGET: f64 = 0.01;
    /// Room for rounding, and for strokes, which are as deep as they are wide.
    const MARGIN: f64 = 0.05;

    pub(crate) fn new(camera: Camera, size: UVec2) -> Self {
        let scale = DAffine3::from_scale(DVec3::splat(camera.distance().recip()));
        Self { camera, size, world_to_view: scale * camera.world_to_view() }
    }

    /// A little wider than the picture, since a stroke can reach in from outside.
    pub(crate) fn frustum(&self) -> Frustum {
        let padded = self.size.as_dvec2() + f64::from(Material::WIDEST_STROKE);
        Frustum::new(&self.camera, padded / f64::from(self.size.y))
    }

    /// The projection whose near and far planes enclose these depths, unless the camera fixes its own.
    pub(crate) fn projection(&self, seen: Depths) -> DMat4 {
        let (near, far) = self.planes(seen).into_inner();
        let aspect = f64::from(self.size.x) / f64::from(self.size.y);
        // Swapping the planes reverses the depth.
        match self.camera.projection() {
            Projection::Perspective => directx::perspective(self.camera.field_of_view(), aspect, far, near),
            Projection::Orthographic => {
                let top = self.height() * 0.5;
                directx::orthographic(-top * aspect, top * aspect, -top, top, far, near)
            }
        }
    }

    fn planes(&self, seen: Depths) -> RangeInclusive<f64> {
        if let Some((near, far)) = self.camera.depth_range() {
            return near / self.camera.distance()..=far / self.camera.distance();
        }
        match self.camera.projection() {
            Projection::Perspective => {
                let far = if seen.far > 0.0 { seen.far } else { 1.0 };
                let near = seen.near.clamp((far * Self::NEAR_TO_FAR).min(Self::NEAR_TO_TARGET), far);
                near * (1.0 - Self::MARGIN)..=far * (1.0 + Self::MARGIN)
            }
            Projection::Orthographic => {
                let extent = self.height().max(seen.far - seen.near);
                // Far from the eye, a margin must also outlast narrowing to f32.
                let margin = (extent * Self::MARGIN).max(seen.near.abs().max(seen.far.abs()) * 1e-5);
                seen.near - margin..=seen.far + margin
            }
        }
    }

    fn height(&self) -> f64 {
        self.camera.height() / self.camera.distance()
    }
}

impl Depths {
    pub(crate) const NONE: Self = Self { near: f64::INFINITY, far: f64::NEG_INFINITY };

    pub(crate) fn of(aabb: &Aabb, to_view: &DAffine3) -> Self {
        let seen = aabb.transformed(to_view);
        Self { near: -seen.max.z, far: -seen.min.z }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { near: self.near.min(other.near), far: self.far.max(other.far) }
    }

    pub(crate) fn middle(self) -> f64 {
        self.near.midpoint(self.far)
    }
}

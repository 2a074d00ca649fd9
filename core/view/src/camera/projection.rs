//! The view and projection transforms of a frame, with its near and far planes.

use pleach_frame::{Pass, Rect};
use pleach_geometry::glam::dcamera::rh::proj::directx;
use pleach_geometry::glam::{DAffine3, DMat4, DVec2, DVec3, DVec4};
use pleach_geometry::{Aabb, Frustum, Material, ScreenSpaceError, affine};

use super::depth_range::{DEPTH_MARGIN, DepthRange};
use super::lens::Lens;

/// As a fraction of the distance to the target. A box that could come nearer in an orbit is sized as if it were at this
/// depth, until it does come nearer.
const MIN_SIZING_DEPTH: f64 = 0.25;
/// A few times the rounding error of f32.
const CLIP_BIAS: f64 = 4e-6;

/// The view and projection transforms of one frame. Its view space is scaled so that the target is 1 away, which keeps
/// a micrometre model and a city equally far from the limits of f32.
pub(crate) struct ViewProjection<'a> {
    lens: &'a Lens,
    /// Nothing is drawn outside these depths.
    limits: DepthRange,
    pub(crate) world_to_view: DAffine3,
}

impl<'a> ViewProjection<'a> {
    /// The limits are in world units.
    pub(crate) fn new(lens: &'a Lens, limits: DepthRange) -> Self {
        let scale = lens.camera().distance().recip();
        let world_to_view = DAffine3::from_scale(DVec3::splat(scale)) * lens.camera().world_to_view();
        Self { lens, limits: limits.scaled(scale), world_to_view }
    }

    /// The frustum for culling. It is a little wider than the picture, since a wide line or point can reach in from
    /// outside.
    pub(crate) fn frustum(&self) -> Frustum {
        let size = self.lens.picture_size();
        let (eye_distance, eye_margin) = self.lens.eye_reach;
        let widened = size * (1.0 + 2.0 * self.lens.shift.abs() + eye_margin);
        Frustum::new(&self.lens.camera(), (widened + f64::from(Material::MAX_STROKE_WIDTH)) / size.y)
            .grown(eye_distance)
    }

    pub(crate) fn screen_error(&self, pixels: f64) -> ScreenSpaceError {
        let camera = self.lens.camera();
        ScreenSpaceError::new(&camera, self.lens.picture_size(), self.limits.near * camera.distance(), pixels)
    }

    /// In pixels.
    pub(crate) fn picture_height(&self) -> f64 {
        self.lens.picture_size().y
    }

    /// The size of a pixel in the world, at a fraction of the target's depth.
    pub(crate) fn pixel_size_at(&self, fraction: f64) -> f64 {
        self.lens.pixel_size(self.lens.camera().distance() * fraction)
    }

    /// An empty pass whose near and far planes enclose `depth_range`, unless the camera fixes its own.
    pub(crate) fn pass(&self, viewport: Rect, depth_range: DepthRange) -> Pass {
        let mut pass = Pass::new(viewport, shifted(self.matrix(depth_range), self.lens.shift));
        pass.pixel_ratio = self.lens.viewport().pixel_ratio() as f32;
        // A face that lies in a clip plane would be speckled by rounding, so the bias clips it away.
        let bias = DVec4::W * CLIP_BIAS * depth_range.near.abs().max(depth_range.far.abs()).clamp(1.0, 100.0);
        let planes =
            self.lens.clip_planes.iter().map(|plane| plane.equation_after(&self.world_to_view) - bias);
        pass.clip_planes.extend(planes);
        pass
    }

    /// How many pixels something of `size` inside a box can span. This uses the nearest that the box comes during a
    /// whole orbit, so that the result does not change while orbiting.
    pub(crate) fn max_pixel_size(
        &self,
        size: f64,
        aabb: &Aabb,
        to_view: &DAffine3,
        current: DepthRange,
    ) -> f64 {
        let stretch = affine::largest_stretch(&to_view.matrix3);
        let distance = self.lens.camera().distance();
        let radius = to_view.transform_point3(aabb.center()).distance(DVec3::NEG_Z)
            + aabb.size().length() * 0.5 * stretch;
        size * stretch * distance
            / self.lens.pixel_size((1.0 - radius).max(current.near.clamp(0.0, MIN_SIZING_DEPTH)) * distance)
    }

    /// A transform that brings geometry nearer by `pixels`, without moving it in the picture.
    pub(crate) fn depth_bias(&self, pixels: f64) -> DAffine3 {
        let step = pixels * self.height() / self.lens.picture_size().y;
        if self.lens.is_perspective() {
            DAffine3::from_scale(DVec3::splat(1.0 - step.min(DEPTH_MARGIN / 2.0)))
        } else {
            DAffine3::from_translation(DVec3::Z * step)
        }
    }

    /// Raises a near depth to `min` in perspective. In orthographic projection, depth precision does not depend on the
    /// near plane.
    pub(crate) fn clamp_near(&self, depth: f64, min: f64) -> f64 {
        if self.lens.is_perspective() { depth.max(min) } else { depth }
    }

    fn matrix(&self, depth_range: DepthRange) -> DMat4 {
        let DepthRange { near, far } = self.near_and_far(depth_range);
        let aspect = self.lens.aspect();
        // Swapping the planes gives reversed Z.
        if self.lens.is_perspective() {
            return directx::perspective(self.lens.camera().field_of_view(), aspect, far, near);
        }
        let top = self.height() * 0.5;
        directx::orthographic(-top * aspect, top * aspect, -top, top, far, near)
    }

    fn near_and_far(&self, depth_range: DepthRange) -> DepthRange {
        if self.lens.camera().depth_range().is_some() {
            return self.limits;
        }
        let depth_range = if depth_range.near <= depth_range.far {
            depth_range
        } else {
            DepthRange { near: 1.0, far: 1.0 }
        };
        let padded = if self.lens.is_perspective() {
            DepthRange {
                near: depth_range.near * (1.0 - DEPTH_MARGIN),
                far: depth_range.far * (1.0 + DEPTH_MARGIN),
            }
        } else {
            let extent = self.height().max(depth_range.far - depth_range.near);
            // Far from the eye, the margin must also survive the conversion to f32.
            let margin =
                (extent * DEPTH_MARGIN).max(depth_range.near.abs().max(depth_range.far.abs()) * 1e-5);
            DepthRange { near: depth_range.near - margin, far: depth_range.far + margin }
        };
        let DepthRange { near, far } = padded.intersection(self.limits);
        DepthRange { near, far: if far > near { far } else { near + near.abs().max(1.0) } }
    }

    fn height(&self) -> f64 {
        self.lens.camera().height() / self.lens.camera().distance()
    }
}

/// A projection with a [lens shift](crate::View::set_lens_shift).
pub(crate) fn shifted(projection: DMat4, shift: DVec2) -> DMat4 {
    DMat4::from_translation((shift * -2.0).extend(0.0)) * projection
}

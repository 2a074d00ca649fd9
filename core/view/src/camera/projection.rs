use pleach_frame::{Pass, Rect};
use pleach_geometry::glam::dcamera::rh::proj::directx;
use pleach_geometry::glam::{DAffine3, DMat4, DVec3, DVec4};
use pleach_geometry::{Aabb, Frustum, Material, ScreenSpaceError, affine};

use super::depth_range::{DEPTH_MARGIN, DepthRange};
use super::lens::Lens;

/// What could come nearer than this share of the way to the target is sized as if it were there, until it does.
const MIN_SIZING_DEPTH: f64 = 0.25;
/// A few times the rounding of f32.
const CLIP_BIAS: f64 = 4e-6;

/// How one frame sees the world. Its view space is scaled so that the target is 1 away, which keeps a
/// micrometre model and a city equally far from the limits of f32.
pub(crate) struct ViewProjection<'a> {
    lens: &'a Lens,
    /// Nothing is drawn outside these.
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

    /// A little wider than the picture, since a stroke can reach in from outside.
    pub(crate) fn frustum(&self) -> Frustum {
        let size = self.lens.picture_size();
        Frustum::new(&self.lens.camera(), (size + f64::from(Material::MAX_STROKE_WIDTH)) / size.y)
    }

    pub(crate) fn screen_error(&self, pixels: f64) -> ScreenSpaceError {
        let camera = self.lens.camera();
        ScreenSpaceError::new(&camera, self.lens.picture_size(), self.limits.near * camera.distance(), pixels)
    }

    /// An empty pass whose near and far planes enclose these depths, unless the camera fixes its own.
    pub(crate) fn pass(&self, viewport: Rect, depth_range: DepthRange) -> Pass {
        let mut pass = Pass::new(viewport, self.matrix(depth_range));
        pass.pixel_ratio = self.lens.viewport().pixel_ratio() as f32;
        // Rounding would leave speckles of a face that lies in a plane, so such a face is cut away.
        let bias = DVec4::W * CLIP_BIAS * depth_range.near.abs().max(depth_range.far.abs()).clamp(1.0, 100.0);
        let planes =
            self.lens.clip_planes.iter().map(|plane| plane.equation_after(&self.world_to_view) - bias);
        pass.clip_planes.extend(planes);
        pass
    }

    /// How large something of this size in a box can appear. It goes by the nearest that the box comes in a whole orbit,
    /// so that orbiting changes nothing that depends on it.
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

    /// What brings a thing nearer by so many pixels, and leaves it where it is in the picture.
    pub(crate) fn depth_bias(&self, pixels: f64) -> DAffine3 {
        let step = pixels * self.height() / self.lens.picture_size().y;
        if self.lens.is_perspective() {
            DAffine3::from_scale(DVec3::splat(1.0 - step.min(DEPTH_MARGIN / 2.0)))
        } else {
            DAffine3::from_translation(DVec3::Z * step)
        }
    }

    /// A depth, held to a least one in perspective. In parallel projection no depth costs more than another.
    pub(crate) fn clamp_near(&self, depth: f64, min: f64) -> f64 {
        if self.lens.is_perspective() { depth.max(min) } else { depth }
    }

    fn matrix(&self, depth_range: DepthRange) -> DMat4 {
        let DepthRange { near, far } = self.near_and_far(depth_range);
        let aspect = self.lens.aspect();
        // Swapping the planes reverses the depth.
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
            // Far from the eye, a margin must also outlast narrowing to f32.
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

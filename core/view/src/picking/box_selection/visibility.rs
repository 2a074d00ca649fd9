//! Occlusion tests for box selection: whether any part of something is visible in a region.
//!
//! A depth buffer of the region decides for geometry that covers a pixel or lies well behind. Rays at sample points
//! decide for the rest: edges, vertices, geometry that is smaller than a pixel, and coincident surfaces.

use pleach_geometry::glam::DVec3;
use pleach_scene::materials::widest_radius;
use pleach_scene::{Instance, Subshape};
use rustc_hash::FxHashSet;

use super::depth_buffer::DepthBuffer;
use crate::error::ViewError;
use crate::picking::frustum::OrientedBox;
use crate::picking::picker::{COINCIDENT_PIXELS, EDGE_BIAS_PIXELS, Picker};
use crate::picking::region::Region;

/// How many points are sampled on a body or a face that covers no pixel.
pub(super) const SAMPLES_PER_SURFACE: usize = 12;
/// The pixels between two sample points of a line.
const LINE_SAMPLE_SPACING: f64 = 3.0;

pub(super) struct VisibilityBuffer<'a> {
    picker: &'a Picker<'a>,
    region: &'a Region,
    depth_buffer: DepthBuffer<'a>,
    /// The instances that cover a pixel, each once with no face and once with each face that covers one.
    shown: FxHashSet<(Instance, Option<Subshape>)>,
}

impl<'a> VisibilityBuffer<'a> {
    pub(super) fn new(picker: &'a Picker<'a>, region: &'a Region) -> Result<Self, ViewError> {
        let depth_buffer = DepthBuffer::new(picker, picker.clamped_bounds(region))?;
        let shown = depth_buffer.shown(|pixel| region.contains(pixel) && picker.lens.contains(pixel));
        let shown = shown
            .flat_map(|(instance, face)| [(instance.clone(), None), (instance.clone(), *face)])
            .collect();
        Ok(Self { picker, region, depth_buffer, shown })
    }

    /// Whether a box is wholly occluded.
    pub(super) fn hides(&self, bounds: &OrientedBox) -> bool {
        let radius = widest_radius(self.picker.scene);
        bounds
            .pixels(self.picker.lens)
            .is_some_and(|pixels| self.depth_buffer.hides(pixels, bounds.nearest_depth(), radius))
    }

    /// Whether any of a point or a line in view space is visible. It shows through surfaces that are nearer by less
    /// than `radius` pixels.
    pub(super) fn is_stroke_visible(&self, ends: &[DVec3], radius: f64) -> Result<bool, ViewError> {
        let lens = self.picker.lens;
        let start = ends[0];
        let end = ends[ends.len() - 1];
        let radius = radius.max(EDGE_BIAS_PIXELS);
        // The line is never sampled at its ends, where a hidden edge meets visible ones.
        let steps = (lens.pixel_of(start).distance(lens.pixel_of(end)) / LINE_SAMPLE_SPACING).ceil().max(1.0);
        for step in 0..steps as u32 {
            let view_point = lens.lerp_on_screen(start, end, (f64::from(step) + 0.5) / steps);
            if self.may_be_visible(view_point, radius) && self.picker.is_unoccluded(view_point, radius)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a whole instance, or one face of it, covers a pixel.
    pub(super) fn shows(&self, instance: &Instance, face: Option<Subshape>) -> bool {
        self.shown.contains(&(instance.clone(), face))
    }

    /// Whether an instance, or one face of it, is visible at any of some sample points in view space.
    pub(super) fn is_surface_visible(
        &self,
        instance: &Instance,
        face: Option<Subshape>,
        samples: &[DVec3],
    ) -> Result<bool, ViewError> {
        let lens = self.picker.lens;
        let spread = samples.iter().step_by(samples.len().div_ceil(SAMPLES_PER_SURFACE).max(1));
        for &sample in spread.filter(|&&sample| self.may_be_visible(sample, 0.0)) {
            let Some(hit) = self.picker.drawn_at(lens.pixel_of(sample), f64::INFINITY)? else { continue };
            let depth = lens.depth_of(hit.point);
            let hit = self.picker.with_face(hit);
            // Coincident surfaces are all visible, though a ray hits only one.
            let coincides = (depth + sample.z).abs() <= COINCIDENT_PIXELS * lens.pixel_size(depth);
            if coincides || (hit.instance == *instance && face.is_none_or(|face| hit.subshape == Some(face)))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn may_be_visible(&self, view_point: DVec3, radius: f64) -> bool {
        let pixel = self.picker.lens.pixel_of(view_point);
        self.region.contains(pixel) && !self.depth_buffer.hides([pixel; 2], -view_point.z, radius)
    }
}

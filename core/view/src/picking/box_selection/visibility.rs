//! Whether any of something is in plain sight in a region.
//!
//! A raster of the region settles what covers a pixel, and what lies well behind. Rays at points of the thing itself
//! settle the rest: edges, vertices, what is smaller than a pixel, and what coincides with something else.

use pleach_geometry::glam::DVec3;
use pleach_scene::materials::widest_radius;
use pleach_scene::{Instance, Subshape};
use rustc_hash::FxHashSet;

use super::depth_buffer::Raster;
use crate::error::ViewError;
use crate::picking::frustum::SeenBox;
use crate::picking::picker::{EDGE_DEPTH, HAIR, Picker};
use crate::picking::region::Region;

/// How many points are tried of a body or a face that covers no pixel.
pub(super) const SAMPLES: usize = 12;
/// The pixels between two points of a line that are tried.
const LINE_STEP: f64 = 3.0;

pub(super) struct Sightings<'a> {
    picker: &'a Picker<'a>,
    region: &'a Region,
    raster: Raster<'a>,
    /// The instances that cover a pixel, whole and with each face that does.
    shown: FxHashSet<(Instance, Option<Subshape>)>,
}

impl<'a> Sightings<'a> {
    pub(super) fn new(picker: &'a Picker<'a>, region: &'a Region) -> Result<Self, ViewError> {
        let raster = Raster::new(picker, picker.around(region))?;
        let shown = raster.shown(|pixel| region.contains(pixel) && picker.lens.contains(pixel));
        let shown = shown
            .flat_map(|(instance, face)| [(instance.clone(), None), (instance.clone(), *face)])
            .collect();
        Ok(Self { picker, region, raster, shown })
    }

    /// Whether nothing in a box can be in sight.
    pub(super) fn hides(&self, seen: &SeenBox) -> bool {
        let radius = widest_radius(self.picker.scene);
        seen.pixels(self.picker.lens)
            .is_some_and(|pixels| self.raster.hides(pixels, seen.nearest_depth(), radius))
    }

    /// For a point or a line in view space, which shows through what is nearer by less than its radius in pixels.
    pub(super) fn sees_stroke(&self, ends: &[DVec3], radius: f64) -> Result<bool, ViewError> {
        let lens = self.picker.lens;
        let [start, end] = [ends[0], ends[ends.len() - 1]];
        let radius = radius.max(EDGE_DEPTH);
        // Never at its ends, where a hidden edge meets visible ones.
        let steps = (lens.pixel_of(start).distance(lens.pixel_of(end)) / LINE_STEP).ceil().max(1.0);
        for step in 0..steps as u32 {
            let seen = lens.between(start, end, (f64::from(step) + 0.5) / steps);
            if self.is_worth_a_ray(seen, radius) && self.picker.is_in_sight(seen, radius)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a whole instance, or one face of it, covers a pixel.
    pub(super) fn shows(&self, instance: &Instance, face: Option<Subshape>) -> bool {
        self.shown.contains(&(instance.clone(), face))
    }

    /// For some points, in view space, of a whole instance or of one face of it.
    pub(super) fn sees_surface(
        &self,
        instance: &Instance,
        face: Option<Subshape>,
        samples: &[DVec3],
    ) -> Result<bool, ViewError> {
        let lens = self.picker.lens;
        let spread = samples.iter().step_by(samples.len().div_ceil(SAMPLES).max(1));
        for &sample in spread.filter(|&&sample| self.is_worth_a_ray(sample, 0.0)) {
            let Some(hit) = self.picker.drawn_at(lens.pixel_of(sample), f64::INFINITY)? else { continue };
            let depth = lens.depth_of(hit.point);
            let hit = self.picker.with_face(hit);
            // Coincident surfaces are all in sight, though a ray names only one.
            let coincides = (depth + sample.z).abs() <= HAIR * lens.pixel_size(depth);
            if coincides || (hit.instance == *instance && face.is_none_or(|face| hit.subshape == Some(face)))
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_worth_a_ray(&self, seen: DVec3, radius: f64) -> bool {
        let pixel = self.picker.lens.pixel_of(seen);
        self.region.contains(pixel) && !self.raster.hides([pixel; 2], -seen.z, radius)
    }
}

//! Whether any of something is in plain sight in a region.
//!
//! A ray at a point of the thing itself settles most cases, however small it is. Only for what stays in doubt are
//! the pixels that it may cover tried, and no pixel twice.

use pleach_geometry::glam::{DVec2, DVec3, IVec2};
use pleach_scene::{Instance, Subshape};
use rustc_hash::FxHashSet;

use super::Picker;
use super::picker::EDGE_DEPTH;
use crate::region::sides_of;
use crate::{Region, ViewError};

/// The side of the squares in which pixels are tried.
const TILE: i32 = 8;
/// The pixels between two points of a line that are tried.
const LINE_STEP: f64 = 3.0;
/// Less than this many pixels is rounding.
const HAIR: f64 = 1e-3;

/// A whole instance, or one of its faces.
pub(super) type Sought = (Instance, Option<Subshape>);

pub(super) struct Sightings<'a> {
    picker: &'a Picker<'a>,
    region: &'a Region,
    seen: FxHashSet<Sought>,
    tried_tiles: FxHashSet<IVec2>,
}

impl<'a> Sightings<'a> {
    pub(super) fn new(picker: &'a Picker<'a>, region: &'a Region) -> Self {
        Self { picker, region, seen: FxHashSet::default(), tried_tiles: FxHashSet::default() }
    }

    /// For a point or a line in view space, which shows through what is nearer by less than its radius in pixels.
    pub(super) fn sees_stroke(&self, ends: &[DVec3], radius: f64) -> Result<bool, ViewError> {
        let (lens, [start, end]) = (self.picker.lens, [ends[0], ends[ends.len() - 1]]);
        // Never at its ends, where a hidden edge meets visible ones.
        let steps = (lens.pixel_of(start).distance(lens.pixel_of(end)) / LINE_STEP).ceil().max(1.0);
        for step in 0..steps as u32 {
            let seen = lens.between(start, end, (f64::from(step) + 0.5) / steps);
            if self.region.contains(lens.pixel_of(seen))
                && self.picker.is_in_sight(seen, radius.max(EDGE_DEPTH))?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Tries some points of a surface, in view space, and then the pixels in a rectangle.
    pub(super) fn sees_surface(
        &mut self,
        sought: &Sought,
        samples: &[DVec3],
        [min, max]: [DVec2; 2],
    ) -> Result<bool, ViewError> {
        let lens = self.picker.lens;
        for &sample in samples {
            let level = |depth: f64| (depth + sample.z).abs() <= HAIR * lens.pixel_size(depth);
            // Coincident surfaces are all in sight, though a ray names only one.
            if self.seen.contains(sought) || self.try_pixel(lens.pixel_of(sample))?.is_some_and(level) {
                return Ok(true);
            }
        }
        let ([first, last], picture) = (self.region.bounds(), lens.picture());
        let [first, last] = [min.max(first).max(picture[0]), max.min(last).min(picture[1])]
            .map(|corner| (corner / f64::from(TILE)).floor().as_ivec2());
        for tile in grid(first, last) {
            if self.seen.contains(sought) {
                break;
            }
            if self.tried_tiles.insert(tile) {
                for pixel in grid(tile * TILE, tile * TILE + (TILE - 1)) {
                    self.try_pixel(pixel.as_dvec2() + 0.5)?;
                }
            }
        }
        Ok(self.seen.contains(sought))
    }

    /// Notes what shows there, and returns its depth.
    fn try_pixel(&mut self, pixel: DVec2) -> Result<Option<f64>, ViewError> {
        if !(self.region.contains(pixel) && self.picker.lens.contains(pixel)) {
            return Ok(None);
        }
        let Some(hit) = self.picker.drawn_at(pixel, f64::INFINITY)? else { return Ok(None) };
        let hit = self.picker.with_face(hit);
        self.seen.extend(hit.subshape.map(|face| (hit.instance.clone(), Some(face))));
        self.seen.insert((hit.instance, None));
        Ok(Some(self.picker.lens.depth_of(hit.point)))
    }
}

/// The area in pixels of a polygon that runs counter-clockwise on the screen. It is negative for one that runs the
/// other way, and zero for one that is seen edge-on.
pub(super) fn signed_area(pixels: &[DVec2]) -> f64 {
    let area: f64 = sides_of(pixels).map(|[a, b]| (b - pixels[0]).perp_dot(a - pixels[0]) * 0.5).sum();
    let girth: f64 = sides_of(pixels).map(|[a, b]| a.distance(b)).sum();
    if area.abs() > girth * HAIR * 0.1 { area } else { 0.0 }
}

fn grid(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
}

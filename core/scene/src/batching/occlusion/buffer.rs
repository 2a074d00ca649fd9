//! The buffer of occluding planes, and the test of a box against it.

use std::fmt;
use std::sync::{Arc, Mutex};

use pleach_geometry::glam::{DAffine3, DVec3, DVec4, Vec3};
use pleach_geometry::{Aabb, Occluder, affine};
use rustc_hash::FxHashMap;

use super::scanline::{cell_at, covered_spans};
use super::screen::{OcclusionView, Screen, ScreenBox, larger, smaller};
use crate::batching::subsets::SlotSubset;
use crate::sync::lock;

/// Boxes are tested in f32. These are many times its rounding error, on the screen and in nearness.
const ROUNDING_CELLS: f32 = 0.02;
const ROUNDING_FRACTION: f32 = 4e-6;
/// A box must lie this many pixels of depth behind a plane. That allows for rounding, and for the bias and the overhang
/// of edges.
const MIN_DEPTH_PIXELS: f32 = 0.5;
/// The corner of an edge may leave its box by this many pixels, in any direction.
const EDGE_OVERHANG: f32 = 0.25;
/// Half an edge that has no face under it slopes away from the eye by this many pixels for each pixel.
const EDGE_SLOPE: f32 = 6.0;
/// Many times the rounding error of a GPU's clip test, in view space.
const CLIP_MARGIN: f64 = 1e-3;
/// The lowest bits of a cell hold the number of its plane.
const PLANE_MASK: u32 = (1 << 12) - 1;
/// The plane of a cell that no face covers.
const UNCOVERED: u32 = 0;

/// How far the pixels of a body reach beyond its box, because lines and points have a width.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reach {
    /// Half the largest width, in pixels.
    pub pixels: f64,
    /// Whether there are ordinary lines or points, which also reach toward the eye. Edges lie on their faces.
    pub has_strokes: bool,
}

/// Tells which boxes the large flat faces of a scene hide. Keep one from frame to frame, to reuse its memory.
#[derive(Default)]
pub struct OcclusionBuffer {
    screen: Option<Screen>,
    /// For each cell, row by row: the nearness of its plane, with one more than that plane's index in the lowest bits. A
    /// single maximum then chooses both. The list is empty until a face is drawn.
    cells: Vec<f32>,
    /// Each gives the nearness as its dot product with (x, y, 1).
    planes: Vec<Vec3>,
    pub(super) is_complete: bool,
    /// The slots that show, by the path hash of a group instance and its chunk. A frame may be culled at several levels
    /// of detail, and these are the same for all.
    pub(in crate::batching) unoccluded: Mutex<FxHashMap<(u64, usize), Arc<SlotSubset>>>,
}

impl OcclusionBuffer {
    /// Empties the buffer for a new frame.
    pub(super) fn reset(&mut self, view: OcclusionView<'_>) {
        self.screen = Some(Screen::new(view));
        self.cells.clear();
        self.planes.clear();
        lock(&self.unoccluded).clear();
        self.is_complete = true;
    }

    pub(super) fn screen(&self) -> &Screen {
        self.screen.as_ref().expect("occluders are drawn before the buffer is used")
    }

    /// The transform into the space in which [`hides`](Self::hides) takes boxes.
    pub fn world_to_view(&self) -> DAffine3 {
        self.screen().world_to_view
    }

    /// Whether the mesh of every occluder was at hand.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Whether anything in the frustum can be hidden at all.
    pub fn may_hide(&self) -> bool {
        !(self.planes.is_empty() && self.screen().clip_planes.is_empty())
    }

    /// Whether a box is wholly behind occluders, behind a clip plane or outside the picture.
    pub fn hides(&self, aabb: &Aabb, to_view: &DAffine3, reach: Reach) -> bool {
        if !self.may_hide() {
            return false;
        }
        let screen = self.screen();
        let first = to_view.transform_point3(aabb.min);
        let size = aabb.size();
        let sides = [to_view.x_axis * size.x, to_view.y_axis * size.y, to_view.z_axis * size.z];
        // The greatest value of a linear function in the box.
        let greatest = |plane: DVec4| {
            sides.iter().fold(plane.dot(first.extend(1.0)), |sum, side| {
                sum + larger(plane.truncate().dot(*side), 0.0)
            })
        };
        let is_clipped = |&plane: &DVec4| {
            greatest(plane) < -CLIP_MARGIN * larger(larger(greatest(DVec4::Z), greatest(DVec4::NEG_Z)), 1.0)
        };
        screen.clip_planes.iter().any(is_clipped)
            || (!self.planes.is_empty()
                && -greatest(DVec4::Z) > screen.near
                && ScreenBox::new(screen, first, sides)
                    .is_some_and(|projected| self.covers(&projected, reach)))
    }

    /// Whether the planes hide a box.
    fn covers(&self, projected @ ScreenBox { min, max, .. }: &ScreenBox, reach: Reach) -> bool {
        let screen = self.screen();
        let [columns, rows] = screen.cells;
        let padding = (reach.pixels / screen.cell_pixels) as f32 + ROUNDING_CELLS;
        let cell_range = |low: f32, high: f32, count: usize| {
            let end = cell_at((high + 1.0).into(), count);
            cell_at(low.into(), end)..end
        };
        // The nearness of one pixel of depth.
        let depth_pixel = if screen.is_perspective { max.z } else { 1.0 }
            / (screen.focal_length * screen.cell_pixels) as f32;
        let own_slope = if reach.has_strokes { -depth_pixel } else { EDGE_SLOPE * depth_pixel };
        let least_margin = MIN_DEPTH_PIXELS * depth_pixel + ROUNDING_FRACTION * larger(max.z, -min.z);
        let margin = |plane: Vec3| {
            let slope = plane.x.abs() + plane.y.abs();
            least_margin
                + slope * (ROUNDING_CELLS + EDGE_OVERHANG / screen.cell_pixels as f32)
                + larger(slope / screen.cell_pixels as f32 - own_slope, 0.0) * reach.pixels as f32
        };
        // A plane that cuts the box may still be nearer than all of it, where its face lies.
        let is_nearer_at = |plane: Vec3, column: usize, row: usize| {
            let corner = Vec3::new(column as i32 as f32, row as i32 as f32, 1.0);
            max.z + margin(plane) < plane.dot(corner) + smaller(plane.x, 0.0) + smaller(plane.y, 0.0)
        };

        let bands = projected.bands(padding);
        let mut hiding = u32::MAX;
        for row in cell_range(min.y - padding, max.y + padding, rows) {
            let [low, high] = bands.in_row(row);
            let span = cell_range(low, high, columns);
            let numbers =
                self.cells[row * columns..][span.clone()].iter().map(|cell| cell.to_bits() & PLANE_MASK);
            let mut cutting = UNCOVERED;
            for (column, number) in span.zip(numbers) {
                if number == hiding {
                    continue;
                }
                let Some(&plane) = self.planes.get((number as usize).wrapping_sub(1)) else { return false };
                if number != cutting && projected.is_behind(plane, margin(plane)) {
                    hiding = number;
                } else if is_nearer_at(plane, column, row) {
                    cutting = number;
                } else {
                    return false;
                }
            }
        }
        true
    }

    /// Draws a face, if it is seen from the front or `is_two_sided`. Returns the work that it took, in about the time
    /// that a cell takes.
    pub(super) fn draw(&mut self, face: &Occluder, to_view: &DAffine3, is_two_sided: bool) -> usize {
        let Some(screen) = &self.screen else { return 0 };
        let point = to_view.transform_point3(face.loops[0][0].as_dvec3());
        let normal =
            affine::cofactor(&to_view.matrix3) * face.normal * to_view.matrix3.determinant().signum();
        let facing = if screen.is_perspective { -normal.dot(point) } else { normal.z };
        let plane = screen.plane(point, normal);
        if !((facing > 0.0 || is_two_sided) && plane.as_vec3().is_finite())
            || self.planes.len() >= PLANE_MASK as usize
        {
            return 0;
        }

        let near = screen.near.is_finite().then(|| DVec4::new(0.0, 0.0, -1.0, -screen.near * 1.1));
        let inset = |plane: &DVec4| *plane - DVec4::new(0.0, 0.0, 0.0, CLIP_MARGIN);
        let mut sides = Vec::new();
        for corners in &face.loops {
            let corners =
                Vec::from_iter(corners.iter().map(|corner| to_view.transform_point3(corner.as_dvec3())));
            let kept = screen.clip_planes.iter().map(inset).chain(near).fold(corners, clipped);
            let on_screen = |at: usize| screen.project(kept[at % kept.len()]).truncate();
            sides.extend((0..kept.len()).map(|at| [on_screen(at), on_screen(at + 1)]));
        }
        if !sides.iter().all(|side| side[0].is_finite()) {
            return 0;
        }

        let [columns, rows] = screen.cells;
        let number = self.planes.len() as u32 + 1;
        let mut covered = 0;
        let tested = covered_spans(&sides, screen.cells, |row, span| {
            self.cells.resize(columns * rows, f32::NEG_INFINITY);
            covered += span.len();
            let first = plane.dot(DVec3::new(span.start as f64 + 0.5, row as f64 + 0.5, 1.0)) as f32;
            for (step, cell) in (0..span.len() as i32).zip(&mut self.cells[row * columns..][span]) {
                let nearness = first + plane.x as f32 * step as f32;
                let own = f32::from_bits(nearness.to_bits() & !PLANE_MASK | number);
                *cell = if own > *cell { own } else { *cell };
            }
        });
        if covered > 0 {
            self.planes.push(plane.as_vec3());
        }
        covered + 16 * tested
    }
}

/// The part of a polygon in front of a plane. A concave polygon may gain sides that run along the plane and back, which
/// enclose nothing.
fn clipped(corners: Vec<DVec3>, plane: DVec4) -> Vec<DVec3> {
    let distance = |corner: DVec3| plane.dot(corner.extend(1.0));
    if corners.iter().all(|&corner| distance(corner) >= 0.0) {
        return corners;
    }
    let mut kept = Vec::new();
    for (&start, &end) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let [from, to] = [start, end].map(distance);
        kept.extend((from >= 0.0).then_some(start));
        kept.extend(((from >= 0.0) != (to >= 0.0)).then(|| start.lerp(end, from / (from - to))));
    }
    kept
}

impl fmt::Debug for OcclusionBuffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OcclusionBuffer").field("planes", &self.planes.len()).finish_non_exhaustive()
    }
}

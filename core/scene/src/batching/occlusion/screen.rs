//! The projection onto the cells of the occlusion buffer.
//!
//! A point of the *screen* has x and y in cells, and its *nearness* as z. Unlike depth in perspective, nearness is
//! linear across a flat face.

use pleach_geometry::glam::{DAffine3, DVec2, DVec3, DVec4, Vec3, Vec4};
use pleach_geometry::{Camera, Frustum, Plane, Projection, ScreenSpaceError};

const MIN_CELL_PIXELS: f64 = 2.0;
const MAX_CELLS_PER_SIDE: f64 = 640.0;
/// A box that reaches farther from the screen's corner, in cells, would be projected too inexactly.
const MAX_BOX_CELLS: f32 = 4096.0;
/// The same holds for one that is so many times as large as its distance from the eye.
const MAX_SIZE_TO_DEPTH: f32 = 16.0;

/// The camera of a frame, for occlusion culling.
#[derive(Debug, Clone, Copy)]
pub struct OcclusionView<'a> {
    /// The camera.
    pub camera: Camera,
    /// The size of the picture in pixels.
    pub size: DVec2,
    /// The depth in the world before which nothing is drawn.
    pub near: f64,
    /// The clip planes in the world.
    pub clip_planes: &'a [Plane],
}

/// View space is scaled so that the camera's target is at distance 1.
pub(super) struct Screen {
    pub(super) world_to_view: DAffine3,
    pub(super) frustum: Frustum,
    /// The screen-space error of one pixel.
    pub(super) pixel: ScreenSpaceError,
    pub(super) is_perspective: bool,
    pub(super) cells: [usize; 2],
    center: DVec2,
    /// The cells in one unit of view space, at a depth of 1.
    pub(super) focal_length: f64,
    pub(super) cell_pixels: f64,
    pub(super) near: f64,
    pub(super) clip_planes: Vec<DVec4>,
}

impl Screen {
    pub(super) fn new(OcclusionView { camera, size, near, clip_planes }: OcclusionView<'_>) -> Self {
        let world_to_view =
            DAffine3::from_scale(DVec3::splat(camera.distance().recip())) * camera.world_to_view();
        let cell_pixels = (size.max_element() / MAX_CELLS_PER_SIDE).max(MIN_CELL_PIXELS);
        Self {
            world_to_view,
            frustum: Frustum::new(&camera, size / size.y),
            pixel: ScreenSpaceError::new(&camera, size, near, 1.0),
            is_perspective: camera.projection() == Projection::Perspective,
            cells: (size / cell_pixels).ceil().to_array().map(|side| side as usize),
            center: size / cell_pixels / 2.0,
            focal_length: size.y / cell_pixels * camera.distance() / camera.height(),
            cell_pixels,
            near: near / camera.distance(),
            clip_planes: clip_planes.iter().map(|plane| plane.equation_after(&world_to_view)).collect(),
        }
    }

    #[inline]
    pub(super) fn project(&self, point: DVec3) -> DVec3 {
        let (scale, nearness) =
            if self.is_perspective { (-point.z.recip(), -point.z.recip()) } else { (1.0, point.z) };
        (self.center + point.truncate() * (scale * self.focal_length)).extend(nearness)
    }

    /// The plane on the screen through a point of view space.
    pub(super) fn plane(&self, point: DVec3, normal: DVec3) -> DVec3 {
        let level = normal.dot(point);
        let (slope, at_center) = if self.is_perspective {
            (normal.truncate() / level, -normal.z / level)
        } else {
            (-normal.truncate() / normal.z, level / normal.z)
        };
        let slope = slope / self.focal_length;
        slope.extend(at_center - slope.dot(self.center))
    }
}

/// The eight corners of a box on the screen, as two sets of four for each coordinate.
pub(super) struct ScreenBox {
    x: [Vec4; 2],
    y: [Vec4; 2],
    z: [Vec4; 2],
    pub(super) min: Vec3,
    pub(super) max: Vec3,
}

/// The outline of a box lies within a vertical band, and one along each of its axes: x − slope × y is in a range.
pub(super) struct Bands {
    slopes: Vec4,
    lows: Vec4,
    highs: Vec4,
}

impl ScreenBox {
    /// The box with a corner and three sides in view space, which lies in front of the eye. `None` if it is too large.
    #[inline]
    pub(super) fn new(screen: &Screen, first: DVec3, sides: [DVec3; 3]) -> Option<Self> {
        let [first, a, b, c] = [first.as_vec3(), sides[0].as_vec3(), sides[1].as_vec3(), sides[2].as_vec3()];
        let corners = |first: f32, a: f32, b: f32, c: f32| {
            let face = first + Vec4::new(0.0, a, b, a + b);
            [face, face + c]
        };
        let [x, y, mut z] = [
            corners(first.x, a.x, b.x, c.x),
            corners(first.y, a.y, b.y, c.y),
            corners(first.z, a.z, b.z, c.z),
        ];
        let mut scale = [Vec4::splat(screen.focal_length as f32); 2];
        if screen.is_perspective {
            z = [-z[0].recip(), -z[1].recip()];
            scale = [scale[0] * z[0], scale[1] * z[1]];
        }
        let placed = |own: [Vec4; 2], center: f64| {
            [own[0] * scale[0] + center as f32, own[1] * scale[1] + center as f32]
        };
        let [x, y] = [placed(x, screen.center.x), placed(y, screen.center.y)];
        let [min, max] =
            [Vec3::new(least(x), least(y), least(z)), Vec3::new(greatest(x), greatest(y), greatest(z))];
        let is_exact_enough = (x[0] + x[1] + y[0] + y[1] + z[0] + z[1]).is_finite()
            && larger(larger(max.x, max.y), -smaller(min.x, min.y)) < MAX_BOX_CELLS
            && (!screen.is_perspective || (min.z > 0.0 && max.z < min.z * MAX_SIZE_TO_DEPTH));
        is_exact_enough.then_some(Self { x, y, z, min, max })
    }

    /// Whether all corners are less near than a plane, by a margin.
    #[inline]
    pub(super) fn is_behind(&self, plane: Vec3, margin: f32) -> bool {
        let above = |half: usize| self.z[half] - self.x[half] * plane.x - self.y[half] * plane.y;
        greatest([above(0), above(1)]) + margin < plane.z
    }

    /// With `padding` cells added all around.
    #[inline]
    pub(super) fn bands(&self, padding: f32) -> Bands {
        let Self { x, y, .. } = self;
        let along = |own: &[Vec4; 2]| Vec4::new(own[0].x, own[0].y, own[0].z, own[1].x) - own[0].x;
        let [run, rise] = [along(x), along(y)];
        let slopes = Vec4::select((rise.abs() * 16.0).cmpgt(run.abs()), run / rise, Vec4::ZERO);
        let [mut lows, mut highs] = [Vec4::INFINITY, Vec4::NEG_INFINITY];
        for half in 0..2 {
            for (x, y) in x[half].to_array().into_iter().zip(y[half].to_array()) {
                let levels = x - slopes * y;
                [lows, highs] = [lows.min(levels), highs.max(levels)];
            }
        }
        let padding = padding * (1.0 + slopes.abs());
        Bands {
            slopes,
            lows: lows - padding + slopes.min(Vec4::ZERO),
            highs: highs + padding + slopes.max(Vec4::ZERO),
        }
    }
}

impl Bands {
    /// The range of x in which the outline may touch a row of cells.
    #[inline]
    pub(super) fn in_row(&self, row: usize) -> [f32; 2] {
        let shift = self.slopes * row as i32 as f32;
        [(self.lows + shift).max_element(), (self.highs + shift).min_element()]
    }
}

#[inline]
fn least([a, b]: [Vec4; 2]) -> f32 {
    a.min(b).min_element()
}

#[inline]
fn greatest([a, b]: [Vec4; 2]) -> f32 {
    a.max(b).max_element()
}

/// Unlike the `max` of a float, this is one instruction.
#[inline]
pub(super) fn larger<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

#[inline]
pub(super) fn smaller<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

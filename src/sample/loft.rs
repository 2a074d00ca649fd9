use std::f64::consts::PI;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::glam::DVec3;
use crate::{GeometryError, Mesh, MeshBuilder, Topology};

/// The average distance between sections.
const SPACING: f64 = 20.0;
const RING: u32 = 73;

/// A cut across the car: a superellipse, less what lies below a floor.
#[derive(Clone, Copy)]
pub(super) struct Section {
    pub(super) half_width: f64,
    /// The height at which it is widest.
    pub(super) waist: f64,
    pub(super) top: f64,
    pub(super) floor: f64,
    /// 2 is an ellipse, and more is squarer.
    pub(super) squareness: f64,
}

/// The closed solid through the sections along a range of x.
pub(super) fn loft(
    range: RangeInclusive<f64>,
    section: impl Fn(f64) -> Section,
) -> Result<Arc<Mesh>, GeometryError> {
    let stations = ((range.end() - range.start()) / SPACING) as u32 + 2;
    let mut points = Vec::new();
    for station in 0..stations {
        // Closer together toward the ends, where the shape turns fastest.
        let even = f64::from(station) / f64::from(stations - 1);
        let along = even.midpoint(0.5 - 0.5 * (even * PI).cos());
        let x = range.start() + (range.end() - range.start()) * along;
        points.extend(section(x).ring(x));
    }

    let mut triangles = Vec::new();
    for start in (0..stations - 1).map(|station| station * RING) {
        for step in 0..RING {
            let a = start + step;
            let b = start + (step + 1) % RING;
            triangles.extend([[a, b, b + RING], [a, b + RING, a + RING]]);
        }
    }
    let last = (stations - 1) * RING;
    for step in 1..RING - 1 {
        triangles.extend([[0, step + 1, step], [last, last + step, last + step + 1]]);
    }
    triangles.retain(|corners| {
        let [a, b, c] = corners.map(|corner| points[corner as usize]);
        a != b && b != c && c != a
    });
    MeshBuilder::from_f64(Topology::Triangles, &points)
        .indices(triangles.into_flattened())
        .creased_normals(0.6)
        .build()
}

impl Section {
    /// From the floor at +y, over the top, to the floor at −y.
    fn ring(self, x: f64) -> impl Iterator<Item = DVec3> {
        let Self { half_width, waist, top, floor, squareness } = self;
        let rise = ((floor - waist) / (top - waist)).max(-0.98);
        let first = rise.atan2((1.0 - rise.abs().powf(squareness)).powf(squareness.recip()));
        (0..RING).map(move |step| {
            // The same angles in every section, whatever its floor, keep the triangles from twisting.
            let angle = PI * (2.0 * f64::from(step) / f64::from(RING - 1) - 0.5);
            let (sin, cos) = angle.clamp(first, PI - first).sin_cos();
            let reach = (cos.abs().powf(squareness) + sin.abs().powf(squareness)).powf(-squareness.recip());
            DVec3::new(x, half_width * reach * cos, waist + (top - waist) * reach * sin)
        })
    }
}

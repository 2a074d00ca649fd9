//! Centres a coarse mesh on a finer one, and measures what is left between them.
//!
//! Collapsing leaves the vertices on the surface, so round things shrink. On a few pixels that shows, and undoing it
//! about halves the error.

use glam::Vec3A;

use super::Level;
use super::fan::nearest_on_line;
use crate::mesh::{Mesh, MeshBuilder, Welder};

type Triangle = [Vec3A; 3];

const ROUNDS: usize = 6;
/// The share of its pull that a corner follows in one round.
const STRIDE: f32 = 0.5;
/// The error is bounded to within this factor, unless that takes more splits of a triangle.
const SLACK: f32 = 1.03;
const MAX_SPLITS: u8 = 5;

/// It costs the product of the two numbers of triangles. The error is that from `fine`.
pub(super) fn fitted(coarse: &Mesh, fine: &Mesh) -> Level {
    let sphere = fine.bounds.sphere();
    let scaled = |mesh: &Mesh| {
        let at = |index| ((mesh.origin - sphere.center + mesh.offset(index)) / sphere.radius).as_vec3a();
        Vec::from_iter((0..mesh.offsets.len() as u32).map(at))
    };
    let triangles = |mesh: &Mesh, points: &[Vec3A]| {
        Vec::from_iter(mesh.triangles().iter().map(|triangle| triangle.map(|index| points[index as usize])))
    };
    let target = triangles(fine, &scaled(fine));
    let places = Welder::default().vertices(coarse);
    let mut points = scaled(coarse);
    let mut marks = scaled(fine);
    marks.extend(target.iter().map(|&[a, b, c]| (a + b + c) / 3.0));
    for _ in 0..ROUNDS {
        // Each gap pulls the corners of its triangle: a wide one far more than a narrow one, and a near corner more.
        let own = triangles(coarse, &points);
        let mut pulls = vec![(Vec3A::ZERO, 1e-20); points.len()];
        let mut last = [0; 2];
        let mut pull = |triangle: usize, from: Vec3A, gap: Vec3A| {
            let weights = own[triangle].map(|corner| corner.distance_squared(from).max(1e-6).recip());
            for (index, weight) in coarse.triangles()[triangle].into_iter().zip(weights) {
                let weight = weight / weights.iter().sum::<f32>() * gap.length_squared();
                let (pull, sum) = &mut pulls[places[index as usize] as usize];
                *pull += gap * weight;
                *sum += weight;
            }
        };
        for &mark in &marks {
            let (triangle, gap) = nearest(mark, &own, &mut last[0], 0.0);
            pull(triangle, mark + gap, -gap);
        }
        for (triangle, &[a, b, c]) in own.iter().enumerate() {
            for mark in [a, b, c, a.midpoint(b), b.midpoint(c), c.midpoint(a)] {
                pull(triangle, mark, nearest(mark, &target, &mut last[1], 0.0).1);
            }
        }
        for (point, &place) in points.iter_mut().zip(&places) {
            *point += pulls[place as usize].0 / pulls[place as usize].1 * STRIDE;
        }
    }
    let own = triangles(coarse, &points);
    let error = f64::from(farthest(&own, &target).max(farthest(&target, &own))) * sphere.radius;
    let offsets = points
        .iter()
        .map(|point| (sphere.center - coarse.origin + point.as_dvec3() * sphere.radius).as_vec3());
    let builder = MeshBuilder::from_offsets(coarse.topology, coarse.origin, offsets.collect())
        .indices(coarse.indices.clone());
    Level {
        mesh: builder
            .attributes(coarse.normals.clone(), coarse.colors.clone(), coarse.uvs.clone())
            .build_with(|_| ()),
        error,
    }
}

/// An upper bound on the distance from any point of some triangles to others.
fn farthest(from: &[Triangle], to: &[Triangle]) -> f32 {
    let mut last = 0;
    let further =
        |widest: f32, &corner: &Vec3A| widest.max(nearest(corner, to, &mut last, widest * widest).1.length());
    let mut widest = from.as_flattened().iter().fold(0.0, further);
    let mut pending = Vec::from_iter(from.iter().map(|&triangle| (triangle, 0)));
    while let Some((corners @ [a, b, c], splits)) = pending.pop() {
        let (triangle, gap) = nearest((a + b + c) / 3.0, to, &mut last, 0.0);
        // The distance to one triangle is convex, and so greatest at a corner.
        let bound = corners
            .map(|corner| nearest_on(to[triangle].map(|end| end - corner)).length())
            .into_iter()
            .fold(0.0, f32::max);
        widest = widest.max(if splits == MAX_SPLITS { bound / SLACK } else { gap.length() });
        if bound > widest * SLACK && splits < MAX_SPLITS {
            let [d, e, f] = [a.midpoint(b), b.midpoint(c), c.midpoint(a)];
            pending.extend([[a, d, f], [d, b, e], [f, e, c], [d, e, f]].map(|part| (part, splits + 1)));
        }
    }
    widest * SLACK
}

/// A triangle's index and the way to it. The search begins at the `last` found, and ends at one within the root of `enough`.
fn nearest(point: Vec3A, triangles: &[Triangle], last: &mut usize, enough: f32) -> (usize, Vec3A) {
    let first = *last;
    let mut best = (*last, Vec3A::splat(1e9));
    for index in (first..triangles.len()).chain(0..first) {
        let [a, b, c] = triangles[index].map(|corner| corner - point);
        let to_box = a.min(b).min(c).max(-a.max(b).max(c)).max(Vec3A::ZERO);
        if to_box.length_squared() < best.1.length_squared()
            && let gap = nearest_on([a, b, c])
            && gap.length_squared() < best.1.length_squared()
        {
            best = (index, gap);
            if gap.length_squared() <= enough {
                break;
            }
        }
    }
    *last = best.0;
    best
}

/// The point that is nearest to the origin.
pub(super) fn nearest_on([a, b, c]: Triangle) -> Vec3A {
    let normal = (b - a).cross(c - a);
    if [a.cross(b), b.cross(c), c.cross(a)].iter().all(|part| part.dot(normal) > 0.0)
        && normal.length_squared() > 1e-30
    {
        return normal * (normal.dot(a) / normal.length_squared());
    }
    let nearer = |a: Vec3A, b: Vec3A| if a.length_squared() <= b.length_squared() { a } else { b };
    nearer(nearer(nearest_on_line(a, b), nearest_on_line(b, c)), nearest_on_line(c, a))
}

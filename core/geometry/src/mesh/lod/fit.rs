//! Moves the vertices of a coarse mesh to fit a finer one, and measures the Hausdorff distance between the two.
//!
//! Edge collapse leaves the vertices on the surface, so round objects shrink. That shows on an object of a few
//! pixels, and correcting it about halves the error.

use glam::Vec3A;

use super::LodMesh;
use super::fan::closest_on_segment;
use crate::mesh::{Mesh, MeshBuilder, Welder};

type Triangle = [Vec3A; 3];

const ITERATIONS: usize = 6;
/// The fraction of its correction by which a vertex moves in one iteration.
const STEP_SIZE: f32 = 0.5;
/// The error bound is tight to within this factor, unless that takes more than `MAX_SUBDIVISIONS`.
const BOUND_FACTOR: f32 = 1.03;
const MAX_SUBDIVISIONS: u8 = 5;

/// The time grows with the product of the two triangle counts. The returned error is the distance from `fine`.
pub(super) fn fitted(coarse: &Mesh, fine: &Mesh) -> LodMesh {
    let sphere = fine.bounds.sphere();
    let scaled = |mesh: &Mesh| {
        let at = |index| ((mesh.origin - sphere.center + mesh.offset(index)) / sphere.radius).as_vec3a();
        Vec::from_iter((0..mesh.offsets.len() as u32).map(at))
    };
    let triangles = |mesh: &Mesh, points: &[Vec3A]| {
        Vec::from_iter(mesh.triangles().iter().map(|triangle| triangle.map(|index| points[index as usize])))
    };
    let fine_triangles = triangles(fine, &scaled(fine));
    let welded = Welder::default().vertices(coarse);
    let mut points = scaled(coarse);
    let mut samples = scaled(fine);
    samples.extend(fine_triangles.iter().map(|&[a, b, c]| (a + b + c) / 3.0));
    for _ in 0..ITERATIONS {
        // Each gap pulls the corners of its triangle. Wide gaps weigh far more than narrow ones, and near corners
        // more than far ones.
        let coarse_triangles = triangles(coarse, &points);
        let mut pulls = vec![(Vec3A::ZERO, 1e-20); points.len()];
        let mut hint = [0; 2];
        let mut pull = |triangle: usize, from: Vec3A, gap: Vec3A| {
            let weights =
                coarse_triangles[triangle].map(|corner| corner.distance_squared(from).max(1e-6).recip());
            for (index, weight) in coarse.triangles()[triangle].into_iter().zip(weights) {
                let weight = weight / weights.iter().sum::<f32>() * gap.length_squared();
                let (pull, sum) = &mut pulls[welded[index as usize] as usize];
                *pull += gap * weight;
                *sum += weight;
            }
        };
        for &sample in &samples {
            let (triangle, gap) = nearest_triangle(sample, &coarse_triangles, &mut hint[0], 0.0);
            pull(triangle, sample + gap, -gap);
        }
        for (triangle, &[a, b, c]) in coarse_triangles.iter().enumerate() {
            for sample in [a, b, c, a.midpoint(b), b.midpoint(c), c.midpoint(a)] {
                pull(triangle, sample, nearest_triangle(sample, &fine_triangles, &mut hint[1], 0.0).1);
            }
        }
        for (point, &id) in points.iter_mut().zip(&welded) {
            *point += pulls[id as usize].0 / pulls[id as usize].1 * STEP_SIZE;
        }
    }
    let coarse_triangles = triangles(coarse, &points);
    let to_fine = hausdorff_bound(&coarse_triangles, &fine_triangles);
    let to_coarse = hausdorff_bound(&fine_triangles, &coarse_triangles);
    let error = f64::from(to_fine.max(to_coarse)) * sphere.radius;
    let offsets = points
        .iter()
        .map(|point| (sphere.center - coarse.origin + point.as_dvec3() * sphere.radius).as_vec3());
    let builder = MeshBuilder::from_offsets(coarse.topology, coarse.origin, offsets.collect())
        .indices(coarse.indices.clone());
    LodMesh {
        mesh: builder
            .attributes(coarse.normals.clone(), coarse.colors.clone(), coarse.uvs.clone())
            .build_with(|_| ()),
        error,
    }
}

/// An upper bound on the one-sided Hausdorff distance between two sets of triangles.
fn hausdorff_bound(from: &[Triangle], to: &[Triangle]) -> f32 {
    let mut hint = 0;
    let further = |max_distance: f32, &corner: &Vec3A| {
        max_distance.max(nearest_triangle(corner, to, &mut hint, max_distance * max_distance).1.length())
    };
    let mut max_distance = from.as_flattened().iter().fold(0.0, further);
    let mut pending = Vec::from_iter(from.iter().map(|&triangle| (triangle, 0)));
    while let Some((corners @ [a, b, c], subdivisions)) = pending.pop() {
        let (triangle, gap) = nearest_triangle((a + b + c) / 3.0, to, &mut hint, 0.0);
        // The distance to one triangle is convex, and so greatest at a corner.
        let bound = corners
            .map(|corner| closest_on_triangle(to[triangle].map(|end| end - corner)).length())
            .into_iter()
            .fold(0.0, f32::max);
        max_distance = max_distance.max(if subdivisions == MAX_SUBDIVISIONS {
            bound / BOUND_FACTOR
        } else {
            gap.length()
        });
        if bound > max_distance * BOUND_FACTOR && subdivisions < MAX_SUBDIVISIONS {
            let [d, e, f] = [a.midpoint(b), b.midpoint(c), c.midpoint(a)];
            pending.extend([[a, d, f], [d, b, e], [f, e, c], [d, e, f]].map(|part| (part, subdivisions + 1)));
        }
    }
    max_distance * BOUND_FACTOR
}

/// The index of the nearest triangle, and the vector from `point` to it. The search starts at `hint` and updates
/// it. It stops early at a triangle whose squared distance is at most `stop_squared`.
fn nearest_triangle(
    point: Vec3A,
    triangles: &[Triangle],
    hint: &mut usize,
    stop_squared: f32,
) -> (usize, Vec3A) {
    let first = *hint;
    let mut best = (*hint, Vec3A::splat(1e9));
    for index in (first..triangles.len()).chain(0..first) {
        let [a, b, c] = triangles[index].map(|corner| corner - point);
        let to_box = a.min(b).min(c).max(-a.max(b).max(c)).max(Vec3A::ZERO);
        if to_box.length_squared() < best.1.length_squared()
            && let gap = closest_on_triangle([a, b, c])
            && gap.length_squared() < best.1.length_squared()
        {
            best = (index, gap);
            if gap.length_squared() <= stop_squared {
                break;
            }
        }
    }
    *hint = best.0;
    best
}

/// The triangle's closest point to the origin.
pub(super) fn closest_on_triangle([a, b, c]: Triangle) -> Vec3A {
    let normal = (b - a).cross(c - a);
    if [a.cross(b), b.cross(c), c.cross(a)].iter().all(|part| part.dot(normal) > 0.0)
        && normal.length_squared() > 1e-30
    {
        return normal * (normal.dot(a) / normal.length_squared());
    }
    let nearer = |a: Vec3A, b: Vec3A| if a.length_squared() <= b.length_squared() { a } else { b };
    nearer(nearer(closest_on_segment(a, b), closest_on_segment(b, c)), closest_on_segment(c, a))
}

//! Traces where curved faces turn away from the viewer. The lines follow the vertices' normals, since the sides of the
//! triangles would zigzag.

use std::borrow::Cow;

use pleach_geometry::glam::{DAffine3, DVec3, Vec3};
use pleach_geometry::{Mesh, affine};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Rounding must not draw lines over a face that is seen edge on.
const MIN_FACING: f64 = 1e-5;

pub(super) struct Silhouette {
    /// On the page.
    pub(super) points: Vec<DVec3>,
    pub(super) face: Option<u64>,
    /// The greatest depth of a triangle's side that it crosses.
    pub(super) facet_depth: f64,
}

/// A side of a triangle in one face, by the bits of its ends. The end that faces the viewer comes first.
type Side = (Option<u64>, [[u32; 3]; 2]);

#[derive(Clone, Copy)]
struct Crossing {
    side: Side,
    point: DVec3,
    depth: f64,
}

pub(super) fn silhouettes(mesh: &Mesh, to_page: &DAffine3) -> Vec<Silhouette> {
    let Some(sight) = affine::invertible(to_page).and_then(|own| own.inverse().z_axis.try_normalize()) else {
        return Vec::new();
    };
    let triangles = &mesh.indices().as_chunks::<3>().0[..mesh.triangle_count()];
    let exact_normals = mesh.normals().filter(|_| mesh.exact().is_some());
    let normals = exact_normals.map_or_else(|| Cow::Owned(mean_normals(mesh, triangles)), Cow::Borrowed);
    let mut segments = Vec::new();
    for (triangle, indices) in triangles.iter().enumerate() {
        let at = |corner: usize| {
            if exact_normals.is_some() { indices[corner] as usize } else { triangle * 3 + corner }
        };
        let normals = [0, 1, 2].map(|corner| normals[at(corner)].as_dvec3());
        let facing = normals.map(|normal| -normal.dot(sight) - MIN_FACING);
        let crossing = |[front, back]: [usize; 2]| {
            let offsets = [front, back].map(|corner| mesh.offsets()[indices[corner] as usize]);
            let [start, end] = offsets.map(|offset| mesh.origin() + offset.as_dvec3());
            let fraction = facing[front] / (facing[front] - facing[back]);
            // The true surface bulges over the side by this much.
            let bulge = (end - start).dot(normals[back] - normals[front]) * fraction * (1.0 - fraction) * 0.5;
            let lift = normals[front].lerp(normals[back], fraction)
                * if exact_normals.is_some() { bulge } else { 0.0 };
            Crossing {
                side: (mesh.subshapes().face_of(triangle as u32), offsets.map(bits_of)),
                point: to_page.transform_point3(start.lerp(end, fraction) + lift),
                depth: to_page.transform_vector3(end - start).z.abs(),
            }
        };
        let sides = [[0, 1], [1, 2], [2, 0], [1, 0], [2, 1], [0, 2]].into_iter();
        let mut crossings =
            sides.filter(|&[front, back]| facing[front] > 0.0 && facing[back] <= 0.0).map(crossing);
        segments.extend(crossings.next().zip(crossings.next()).map(<[_; 2]>::from));
    }
    chained(&segments)
}

/// For each corner of each triangle, the mean normal of its face's triangles there.
fn mean_normals(mesh: &Mesh, triangles: &[[u32; 3]]) -> Vec<Vec3> {
    let keys = |triangle: usize| {
        triangles[triangle]
            .map(|index| (mesh.subshapes().face_of(triangle as u32), bits_of(mesh.offsets()[index as usize])))
    };
    let mut sums = FxHashMap::<_, DVec3>::default();
    for (triangle, indices) in triangles.iter().enumerate() {
        let [a, b, c] = indices.map(|index| mesh.offsets()[index as usize].as_dvec3());
        keys(triangle).into_iter().for_each(|key| *sums.entry(key).or_default() += (b - a).cross(c - a));
    }
    (0..triangles.len()).flat_map(keys).map(|key| sums[&key].normalize_or_zero().as_vec3()).collect()
}

fn chained(segments: &[[Crossing; 2]]) -> Vec<Silhouette> {
    let mut at_side = FxHashMap::<Side, SmallVec<[usize; 2]>>::default();
    for (index, segment) in segments.iter().enumerate() {
        segment.iter().for_each(|end| at_side.entry(end.side).or_default().push(index));
    }
    let mut is_used = vec![false; segments.len()];
    let mut all = Vec::new();
    for (first, segment) in segments.iter().enumerate() {
        if std::mem::replace(&mut is_used[first], true) {
            continue;
        }
        let mut chain = segment.to_vec();
        for _ in 0..2 {
            while let side = chain[chain.len() - 1].side
                && let Some(&next) = at_side[&side].iter().find(|&&next| !is_used[next])
            {
                is_used[next] = true;
                chain.push(segments[next][usize::from(segments[next][0].side == side)]);
            }
            chain.reverse();
        }
        let facet_depth = chain.iter().map(|own| own.depth).fold(0.0, f64::max);
        all.push(Silhouette {
            points: chain.iter().map(|own| own.point).collect(),
            face: segment[0].side.0,
            facet_depth,
        });
    }
    all
}

fn bits_of(offset: Vec3) -> [u32; 3] {
    (offset + 0.0).to_array().map(f32::to_bits)
}

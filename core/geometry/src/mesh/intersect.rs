use glam::{DMat3, DVec3};

use super::Mesh;
use crate::bvh::{Bvh, RayStack, RayWalk};
use crate::{Aabb, LocalRay};

const TRIANGLES_PER_LEAF: u32 = 6;

pub(super) struct TriangleIndex {
    bvh: Bvh,
    triangle_of_rank: Vec<u32>,
}

/// Where a ray meets a mesh.
#[derive(Debug, Clone, Copy)]
pub struct MeshHit {
    /// The world distance along the ray.
    pub distance: f64,
    /// The index of the triangle.
    pub triangle: u32,
    /// The triangle's outward normal in the mesh's space, not normalised.
    pub normal: DVec3,
}

/// The nearest triangle, from either side, that the ray meets before the world distance `limit`.
///
/// No ray slips between triangles that share an edge or a corner. The first call builds the mesh's BVH.
pub fn intersect_mesh(mesh: &Mesh, ray: &LocalRay, mut limit: f64, stack: &mut RayStack) -> Option<MeshHit> {
    let triangles = mesh.triangles();
    if triangles.is_empty() {
        return None;
    }
    let index = mesh.triangle_index.get_or_init(|| {
        let box_of =
            |triangle: u32| Aabb::around(triangles[triangle as usize].map(|index| mesh.offset(index)));
        let (bvh, triangle_of_rank) = Bvh::build(triangles.len() as u32, TRIANGLES_PER_LEAF, box_of);
        TriangleIndex { bvh, triangle_of_rank }
    });
    let ray = LocalRay { origin: ray.origin - mesh.origin, direction: ray.direction };
    let sight = Sight::new(&ray, mesh.bounds.sphere().center - mesh.origin);
    let walk = RayWalk::new(&index.bvh, &ray, stack);
    let mut nearest = None;
    while let Some(ranks) = walk.next_leaf(limit, stack) {
        for &triangle in &index.triangle_of_rank[ranks.start as usize..ranks.end as usize] {
            let distance = sight.distance_to(triangles[triangle as usize].map(|index| mesh.offset(index)));
            if let Some(distance) = distance.filter(|distance| (0.0..limit).contains(distance)) {
                (limit, nearest) = (distance, Some(triangle));
            }
        }
    }
    nearest.map(|triangle| MeshHit {
        distance: limit,
        triangle,
        normal: mesh.area_normal(triangles[triangle as usize]),
    })
}

/// The space in which the ray is the z axis. A corner lands on the same point for all of its triangles, so
/// their edge tests agree to the bit.
struct Sight {
    eye: DVec3,
    eye_distance: f64,
    to_ray_space: DMat3,
}

impl Sight {
    fn new(ray: &LocalRay, near: DVec3) -> Self {
        let (eye_distance, offset) = ray.closest_approach(near);
        let (x, y) = ray.direction.normalize_or(DVec3::Z).any_orthonormal_pair();
        let to_ray_space = DMat3::from_cols(x, y, ray.direction / ray.direction.length_squared()).transpose();
        Self { eye: near + offset, eye_distance, to_ray_space }
    }

    #[inline]
    fn distance_to(&self, corners: [DVec3; 3]) -> Option<f64> {
        let [a, b, c] = corners.map(|corner| self.to_ray_space * (corner - self.eye));
        let edge = |from: DVec3, to: DVec3| from.truncate().perp_dot(to.truncate());
        let weights = DVec3::new(edge(b, c), edge(c, a), edge(a, b));
        if weights.min_element() < 0.0 && weights.max_element() > 0.0 {
            return None;
        }
        // A triangle without area, or seen edge-on, has weights that are only rounding.
        let total = weights.element_sum();
        let noise =
            a.truncate().abs().max(b.truncate().abs()).max(c.truncate().abs()).length_squared() * 1e-14;
        (total.abs() > noise).then(|| self.eye_distance + weights.dot(DVec3::new(a.z, b.z, c.z)) / total)
    }
}

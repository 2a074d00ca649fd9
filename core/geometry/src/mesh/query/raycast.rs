//! Watertight ray-triangle intersection.

use glam::{DMat3, DVec3, Vec3};

use super::pick_elements::{MAX_ELEMENTS_PER_LEAF, PickElementKind};
use crate::mesh::Mesh;
use crate::spatial::LocalRay;
use crate::spatial::bvh::{RayStack, RayWalk};

/// An intersection of a ray with a mesh.
#[derive(Debug, Clone, Copy)]
pub struct MeshHit {
    /// The world distance along the ray.
    pub distance: f64,
    /// The index of the triangle.
    pub triangle: u32,
    /// The triangle's outward normal in the mesh's space, not normalised.
    pub normal: DVec3,
    /// Whether the ray hits the triangle's back face.
    pub is_back: bool,
    /// The barycentric coordinates of the hit.
    pub weights: DVec3,
}

/// The nearest hit that `accept` returns true for, on either side of a triangle and before the world distance
/// `limit`.
///
/// No ray slips between triangles that share an edge or a corner. The first call builds the mesh's BVH.
pub fn intersect_mesh(
    mesh: &Mesh,
    ray: &LocalRay,
    mut limit: f64,
    stack: &mut RayStack,
    mut accept: impl FnMut(&MeshHit) -> bool,
) -> Option<MeshHit> {
    let triangles = mesh.triangles();
    if triangles.is_empty() {
        return None;
    }
    let index = mesh.pick_index(PickElementKind::Elements)?;
    let ray = LocalRay { origin: ray.origin - mesh.origin, direction: ray.direction };
    let ray_space = RaySpace::new(&ray, mesh.bounds.sphere().center - mesh.origin);
    let traversal = RayWalk::new(&index.bvh, &ray, stack);
    let mut nearest = None;
    while let Some(ranks) = traversal.next_leaf(limit, stack) {
        // All triangles are fetched before any is tested, so that their cache misses overlap.
        let leaf = &index.element_of_rank[ranks.start as usize..ranks.end as usize];
        let mut fetched = [[Vec3::ZERO; 3]; MAX_ELEMENTS_PER_LEAF as usize];
        for (corners, &triangle) in fetched.iter_mut().zip(leaf) {
            *corners = triangles[triangle as usize].map(|index| mesh.offsets[index as usize]);
        }
        for (corners, &triangle) in fetched.iter().zip(leaf) {
            if let Some((distance, weights)) = ray_space.intersect(corners.map(|corner| corner.as_dvec3()))
                && (0.0..limit).contains(&distance)
            {
                let normal = mesh.area_normal(triangles[triangle as usize]);
                let hit =
                    MeshHit { distance, triangle, normal, is_back: normal.dot(ray.direction) > 0.0, weights };
                if accept(&hit) {
                    limit = distance;
                    nearest = Some(hit);
                }
            }
        }
    }
    nearest
}

/// The space in which the ray is the z axis. A vertex maps to the same point for all of its triangles, so their
/// edge tests agree bit for bit.
struct RaySpace {
    origin: DVec3,
    origin_distance: f64,
    to_ray_space: DMat3,
}

impl RaySpace {
    fn new(ray: &LocalRay, near: DVec3) -> Self {
        let (origin_distance, offset) = ray.closest_approach(near);
        let (x, y) = ray.direction.normalize_or(DVec3::Z).any_orthonormal_pair();
        let to_ray_space = DMat3::from_cols(x, y, ray.direction / ray.direction.length_squared()).transpose();
        Self { origin: near + offset, origin_distance, to_ray_space }
    }

    /// The world distance and the barycentric coordinates.
    #[inline]
    fn intersect(&self, corners: [DVec3; 3]) -> Option<(f64, DVec3)> {
        let [a, b, c] = corners.map(|corner| self.to_ray_space * (corner - self.origin));
        let edge = |from: DVec3, to: DVec3| from.truncate().perp_dot(to.truncate());
        let weights = DVec3::new(edge(b, c), edge(c, a), edge(a, b));
        if weights.min_element() < 0.0 && weights.max_element() > 0.0 {
            return None;
        }
        // A triangle that is degenerate or seen edge-on has weights that are only rounding noise.
        let total = weights.element_sum();
        let noise =
            a.truncate().abs().max(b.truncate().abs()).max(c.truncate().abs()).length_squared() * 1e-14;
        (total.abs() > noise)
            .then(|| (self.origin_distance + weights.dot(DVec3::new(a.z, b.z, c.z)) / total, weights / total))
    }
}

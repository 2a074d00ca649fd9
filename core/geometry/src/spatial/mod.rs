//! Bounding volumes, planes, rays, colliders and the bounding volume hierarchy (BVH).

mod aabb;
pub mod affine;
mod bounds;
pub mod bvh;
mod collider;
mod plane;
mod ray;

pub use aabb::Aabb;
pub use bounds::{Bounds, Sphere};
pub use collider::{Collider, ColliderShape, intersect_collider};
pub use plane::Plane;
pub use ray::{LocalRay, Ray};

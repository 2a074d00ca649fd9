//! Immutable meshes, materials, textures and blocks; the camera; boxes, rays and the BVH.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod aabb;
pub mod affine;
mod block;
mod bounds;
pub mod bvh;
mod camera;
mod color;
mod error;
mod frustum;
mod material;
mod mesh;
mod packed;
pub mod primitives;
mod ray;
mod stamp;
mod texture;

pub use glam;

pub use aabb::Aabb;
pub use block::Block;
pub use bounds::{Bounds, Sphere};
pub use camera::{Camera, Projection};
pub use color::Color;
pub use error::GeometryError;
pub use frustum::Frustum;
pub use material::{AlphaMode, Material};
pub use mesh::{Face, Mesh, MeshBuilder, MeshHit, Topology, enclosed_volume, intersect_mesh};
pub use packed::{Digest, Packed};
pub use ray::{LocalRay, Ray};
pub use stamp::Stamp;
pub use texture::{Filter, Sampler, Texture, TextureLevel, Wrap};

//! Immutable meshes, materials, textures and blocks; the camera; boxes, rays and the BVH.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod aabb;
mod acuity;
pub mod affine;
mod block;
mod bounds;
pub mod bvh;
mod camera;
mod collider;
mod color;
mod error;
mod frustum;
mod material;
mod mesh;
mod packed;
mod plane;
pub mod primitives;
mod ray;
mod stamp;
mod texture;

pub use glam;

pub use aabb::Aabb;
pub use acuity::ScreenSpaceError;
pub use block::Block;
pub use bounds::{Bounds, Sphere};
pub use camera::{Camera, Projection};
pub use collider::{Collider, ColliderShape, intersect_collider};
pub use color::Color;
pub use error::GeometryError;
pub use frustum::Frustum;
pub use material::{AlphaMode, Material};
pub use mesh::{
    CREASE_COSINE, Edge, Face, Impostor, LineKind, Mesh, MeshBuilder, MeshHit, OnMissingLod, PickElement,
    PickElementKind, PickElements, ShellTriangle, Shells, SubshapeKind, Subshapes, Topology, Vertex, Welder,
    build_with_progress, choose_origin, enclosed_volume, impostor, impostor_mesh, intersect_mesh, is_drawn,
    is_patch, passes_alpha_test, patches, simplified, submesh, volume_of_closed_sets,
};
pub use packed::{Digest, Packed};
pub use plane::Plane;
pub use ray::{LocalRay, Ray};
pub use stamp::Stamp;
pub use texture::{Filter, Sampler, Texture, TextureLevel, Wrap};

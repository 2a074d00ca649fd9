//! Immutable meshes, materials, textures and blocks; the camera; bounding volumes, rays and the BVH.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod block;
mod camera;
mod error;
mod material;
mod mesh;
mod packed;
pub mod primitives;
mod spatial;
mod stamp;

pub use glam;

pub use block::Block;
pub use camera::{Camera, Frustum, Projection, ScreenSpaceError};
pub use error::{GeometryError, require, require_positive};
pub use material::{AlphaMode, Color, Filter, Material, Sampler, Texture, TextureLevel, Wrap};
pub use mesh::{
    CREASE_COSINE, Edge, Face, Impostor, LineKind, Mesh, MeshBuilder, MeshHit, OnMissingLod, PickElement,
    PickElementKind, PickElements, ShellTriangle, Shells, SubshapeKind, Subshapes, Topology, Vertex, Welder,
    build_with_progress, choose_origin, enclosed_volume, impostor, impostor_mesh, intersect_mesh, is_drawn,
    is_patch, passes_alpha_test, patches, simplified, submesh, volume_of_closed_sets,
};
pub use packed::{Digest, Packed};
pub use spatial::{
    Aabb, Bounds, Collider, ColliderShape, LocalRay, Plane, Ray, Sphere, affine, bvh, intersect_collider,
};
pub use stamp::Stamp;

//! Immutable meshes, materials, textures and blocks; the camera; bounding volumes, rays and the BVH.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod block;
mod camera;
mod error;
mod exact;
mod material;
mod mesh;
mod packed;
pub mod primitives;
mod spatial;
mod stamp;
pub mod threads;

pub use glam;

pub use block::Block;
pub use camera::{Camera, Frustum, Projection, ScreenSpaceError};
pub use error::{GeometryError, require, require_positive};
pub use exact::{
    EdgeGeometry, EdgeShape, ExactGeometry, ExactHandle, FaceGeometry, FaceShape, FitTolerance,
    MassProperties, Moments, SurfaceSample, fit_curve, fit_surface,
};
pub use material::{AlphaMode, Color, Filter, Material, Sampler, Texture, TextureLevel, Wrap};
pub use mesh::{
    BareSolids, CREASE_COSINE, Continuity, Edge, Face, Fetcher, HeldMeshes, Impostor, Joint, LineKind, Mesh,
    MeshBuilder, MeshHandle, MeshHit, MeshSummary, Occluder, PickElement, PickElementKind, PickElements,
    ShellTriangle, Shells, Shortfall, StoredMesh, SubshapeKind, Subshapes, Topology, Usage, Vertex, Waiting,
    Welder, WorkerProgress, build_with_progress, choose_origin, closed_sets, enclosed_volume, face_submeshes,
    impostor_mesh, intersect_mesh, is_drawn, is_patch, passes_alpha_test, submesh,
};
pub use packed::{
    ArrayKind, AssetCache, AssetError, ByteSource, Digest, MAX_UNPACKED_BYTES, Packed, StoredBytes, Unpacker,
    compress, decompress,
};
pub use spatial::{
    Aabb, Bounds, Collider, ColliderShape, LocalRay, Plane, Ray, Sphere, affine, bvh, intersect_collider,
};
pub use stamp::Stamp;

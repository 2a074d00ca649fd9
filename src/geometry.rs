//! Meshes, materials, textures, cameras, bounds and rays.
//!
//! All are plain values or immutable, and belong to no scene. [`MeshBuilder`] takes a modelling kernel's triangles
//! together with its ids of faces, edges and vertices.

pub use pleach_geometry::{
    EdgeGeometry, FaceGeometry, Filter, GeometryError, MeshBuilder, Projection, Ray, Sampler, Wrap,
};

#[doc(alias("bounding box", "Box3", "Bnd_Box", "SbBox3d"))]
pub use pleach_geometry::Aabb;
#[doc(alias("transparency", "Graphic3d_AlphaMode"))]
pub use pleach_geometry::AlphaMode;
#[doc(alias = "bounding volume")]
pub use pleach_geometry::Bounds;
#[doc(alias("Graphic3d_Camera", "SoCamera", "PerspectiveCamera", "OrthographicCamera"))]
pub use pleach_geometry::Camera;
#[doc(alias("picking proxy", "hit shape", "Select3D_SensitiveEntity"))]
pub use pleach_geometry::Collider;
#[doc(alias("Quantity_ColorRGBA", "SbColor"))]
pub use pleach_geometry::Color;
#[doc(alias("TopoDS_Edge", "Poly_PolygonOnTriangulation"))]
pub use pleach_geometry::Edge;
#[doc(alias("curve type", "GeomAbs_CurveType"))]
pub use pleach_geometry::EdgeShape;
#[doc(alias("B-rep", "solid"))]
pub use pleach_geometry::ExactGeometry;
#[doc(alias = "TopoDS_Face")]
pub use pleach_geometry::Face;
#[doc(alias("surface type", "GeomAbs_SurfaceType"))]
pub use pleach_geometry::FaceShape;
#[doc(alias("GProp_GProps", "inertia", "centre of gravity"))]
pub use pleach_geometry::MassProperties;
#[doc(alias("PBR", "MeshStandardMaterial", "XCAFDoc_VisMaterial", "SoMaterial"))]
pub use pleach_geometry::Material;
#[doc(alias("BufferGeometry", "Poly_Triangulation", "SoIndexedFaceSet"))]
pub use pleach_geometry::Mesh;
#[doc(alias("gp_Pln", "SbPlane"))]
pub use pleach_geometry::Plane;
#[doc(alias("bounding sphere", "SbSphere"))]
pub use pleach_geometry::Sphere;
#[doc(alias = "TopAbs_ShapeEnum")]
pub use pleach_geometry::SubshapeKind;
#[doc(alias("feature edges", "TopExp_Explorer"))]
pub use pleach_geometry::Subshapes;
#[doc(alias("DataTexture", "Graphic3d_Texture2D", "SoTexture2"))]
pub use pleach_geometry::Texture;
#[doc(alias("primitive type", "Graphic3d_TypeOfPrimitiveArray"))]
pub use pleach_geometry::Topology;
#[doc(alias = "TopoDS_Vertex")]
pub use pleach_geometry::Vertex;

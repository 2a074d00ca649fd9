use std::mem::MaybeUninit;

use pleach::glam::DMat3;
use pleach::interop::{Error, Result};
use pleach::{Edge, ExactGeometry, FaceGeometry, FaceShape, MassProperties, MeshBuilder, Topology, Vertex};

use crate::handles::{Handled, PleachMesh, free};
use crate::status::{PleachStatus, call};
use crate::values::choices::{choices, chosen};
use crate::values::numbers::{PleachVec3, points};
use crate::values::pointers::{array, required, result};

/// The shape of a face.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachShape {
    Other,
    Plane,
    Cylinder,
    Cone,
    Sphere,
    Torus,
}
choices! { PleachShape, "the shape", Other, Plane, Cylinder, Cone, Sphere, Torus }

/// The exact geometry of a face. A field that its shape lacks is 0.
#[repr(C)]
pub struct PleachFaceGeometry {
    pub id: u64,
    pub shape: MaybeUninit<PleachShape>,
    /// A point of the plane or of the axis, the apex of a cone, or the centre of a sphere or a torus.
    pub origin: PleachVec3,
    /// The axis, or the outward normal of a plane.
    pub direction: PleachVec3,
    /// For a cone its largest radius, and for a torus that of its ring.
    pub radius: f64,
    /// For a cone its least radius, and for a torus that of its tube.
    pub minor_radius: f64,
    /// That of a cone.
    pub half_angle: f64,
    pub area: f64,
    /// Whether a round face is hollow, as a hole is.
    pub is_concave: bool,
    /// Whether Pleach has fitted the shape to a mesh.
    pub is_approximate: bool,
}

/// An edge of a solid, as a polyline. A closed one ends where it starts.
#[repr(C)]
pub struct PleachEdge {
    pub id: u64,
    pub indices: *const u32,
    pub index_count: usize,
}

/// A vertex of a solid.
#[repr(C)]
pub struct PleachVertex {
    pub id: u64,
    /// The index of its position.
    pub index: u32,
}

/// The exact measures of a solid, at a density of one.
#[repr(C)]
pub struct PleachSolid {
    pub volume: f64,
    pub centroid: PleachVec3,
    /// About the centroid.
    pub inertia: [f64; 9],
}

/// A kernel's tessellation of one solid or sheet. Only the positions and the triangles are needed, and the rest may be zero. Picks and
/// the selection report the kernel's ids. Pleach traces the faces, edges and vertices that it is not given.
#[repr(C)]
pub struct PleachMeshData {
    pub positions: *const PleachVec3,
    pub position_count: usize,
    /// Three indices for each triangle, counter-clockwise from outside.
    pub triangles: *const u32,
    pub triangle_count: usize,
    /// One for each position.
    pub normals: *const PleachVec3,
    /// Without normals, the mesh is smooth but for creases above this angle. With 0, it is shaded flat.
    pub crease_angle: f64,
    /// The id of each triangle's face.
    pub face_ids: *const u64,
    pub edges: *const PleachEdge,
    pub edge_count: usize,
    pub vertices: *const PleachVertex,
    pub vertex_count: usize,
    /// The exact geometry of every face, with which measures do not depend on the mesh.
    pub faces: *const PleachFaceGeometry,
    pub face_count: usize,
    /// The measures that go with `faces`. It is null for a sheet.
    pub solid: *const PleachSolid,
}

impl PleachFaceGeometry {
    pub(crate) fn of(id: u64, face: &FaceGeometry) -> Self {
        let (origin, direction) = face.shape.axis().unwrap_or_default();
        let (shape, origin, direction, minor_radius, half_angle) = match face.shape {
            FaceShape::Plane { origin, normal } => (PleachShape::Plane, origin, normal, 0.0, 0.0),
            FaceShape::Cylinder { .. } => (PleachShape::Cylinder, origin, direction, 0.0, 0.0),
            FaceShape::Cone { radii: [first, second], half_angle, .. } => {
                (PleachShape::Cone, origin, direction, first.min(second), half_angle)
            }
            FaceShape::Sphere { center, .. } => (PleachShape::Sphere, center, direction, 0.0, 0.0),
            FaceShape::Torus { tube_radius, .. } => (PleachShape::Torus, origin, direction, tube_radius, 0.0),
            _ => (PleachShape::Other, origin, direction, 0.0, 0.0),
        };
        Self {
            id,
            shape: MaybeUninit::new(shape),
            origin: origin.into(),
            direction: direction.into(),
            radius: face.shape.radius().unwrap_or(0.0),
            minor_radius,
            half_angle,
            area: face.area,
            is_concave: face.is_concave,
            is_approximate: face.is_approximate,
        }
    }

    fn get(&self) -> Result<(u64, FaceGeometry)> {
        let (origin, axis, radius) =
            (self.origin.get()?, self.direction.get()?.normalize_or_zero(), self.radius);
        let shape = match chosen(self.shape)? {
            PleachShape::Other => FaceShape::Other,
            PleachShape::Plane => FaceShape::Plane { origin, normal: axis },
            PleachShape::Cylinder => FaceShape::Cylinder { origin, axis, radius },
            PleachShape::Cone => FaceShape::Cone {
                apex: origin,
                axis,
                half_angle: self.half_angle,
                radii: [self.minor_radius, radius],
            },
            PleachShape::Sphere => FaceShape::Sphere { center: origin, radius },
            PleachShape::Torus => {
                FaceShape::Torus { center: origin, axis, radius, tube_radius: self.minor_radius }
            }
        };
        Ok((self.id, FaceGeometry::new(shape, self.area).with_concave(self.is_concave)))
    }
}

impl PleachMeshData {
    fn builder(&self) -> Result<MeshBuilder> {
        let count_of = |is_null: bool, count: usize| if is_null { 0 } else { count };
        // SAFETY: each of the caller's arrays has the length that its field states, and `solid` is null or lasts for the call.
        let (positions, triangles, normals, face_ids, edges, vertices, faces, solid) = unsafe {
            (
                array(self.positions, self.position_count, "the array of positions")?,
                array(self.triangles.cast::<[u32; 3]>(), self.triangle_count, "the array of triangles")?,
                array(
                    self.normals,
                    count_of(self.normals.is_null(), self.position_count),
                    "the array of normals",
                )?,
                array(
                    self.face_ids,
                    count_of(self.face_ids.is_null(), self.triangle_count),
                    "the array of face ids",
                )?,
                array(self.edges, self.edge_count, "the array of edges")?,
                array(self.vertices, self.vertex_count, "the array of vertices")?,
                array(self.faces, self.face_count, "the array of faces")?,
                self.solid.as_ref(),
            )
        };
        let mut mesh = MeshBuilder::from_f64(Topology::Triangles, &points(positions)?);
        mesh = if face_ids.is_empty() {
            mesh.indices(triangles.as_flattened().to_vec())
        } else {
            mesh.triangles_with_face_ids(triangles, face_ids)?
        };
        if !normals.is_empty() {
            mesh = mesh.normals(points(normals)?.iter().map(|normal| normal.as_vec3()).collect());
        } else if self.crease_angle != 0.0 {
            mesh = mesh.creased_normals(self.crease_angle);
        }
        let edge = |own: &PleachEdge| {
            // SAFETY: an edge has `index_count` indices.
            let indices = unsafe { array(own.indices, own.index_count, "the array of an edge") }?;
            Ok(Edge { id: own.id, indices: indices.to_vec() })
        };
        mesh = mesh.edges(edges.iter().map(edge).collect::<Result<_>>()?);
        mesh = mesh.vertices(vertices.iter().map(|own| Vertex { id: own.id, index: own.index }).collect());
        if faces.is_empty() {
            return solid.map_or(Ok(mesh), |_| {
                Err(Error::invalid("the measures of a solid need the geometry of its faces"))
            });
        }
        let solid = solid.map(|own| {
            own.centroid
                .get()
                .map(|at| MassProperties::new(own.volume, at, DMat3::from_cols_array(&own.inertia)))
        });
        Ok(mesh.exact(ExactGeometry::new(
            faces.iter().map(PleachFaceGeometry::get).collect::<Result<Vec<_>>>()?,
            [],
            solid.transpose()?,
        )?))
    }
}

/// Checks a kernel's arrays, and makes a mesh of them.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_mesh_new(
    data: Option<&PleachMeshData>,
    mesh: Option<&mut MaybeUninit<*mut PleachMesh>>,
) -> PleachStatus {
    call(|| {
        result(mesh)?(PleachMesh(required(data, "the data of the mesh")?.builder()?.build()?).into_handle())
    })
}

/// Makes a box around the origin. Its faces 0 to 5 point along −x, +x, −y, +y, −z and +z.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_mesh_box(
    size: PleachVec3,
    mesh: Option<&mut MaybeUninit<*mut PleachMesh>>,
) -> PleachStatus {
    call(|| result(mesh)?(PleachMesh(pleach::primitives::cuboid(size.get()?)?).into_handle()))
}

/// Ends the handle of a mesh, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_mesh_free(mesh: *mut PleachMesh) -> PleachStatus {
    call(|| free(mesh))
}

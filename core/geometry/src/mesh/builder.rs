use std::sync::{Arc, OnceLock};

use glam::{DVec3, Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Edge, Face, Mesh, Topology, Vertex, normals};
use crate::error::{GeometryError, require, require_finite};
use crate::exact::ExactGeometry;
use crate::material::Color;
use crate::spatial::{Aabb, Bounds, Sphere};
use crate::stamp::Stamp;

/// Builds a [`Mesh`] from vertex and index arrays, which [`build`](Self::build) validates.
///
/// ```
/// use pleach::{Face, MeshBuilder, Topology, glam::Vec3};
///
/// let square = MeshBuilder::new(Topology::Triangles, vec![Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::Y])
///     .indices(vec![0, 1, 2, 0, 2, 3])
///     .faces(vec![Face { id: 7, triangles: 0..2 }])
///     .build()?;
/// assert_eq!((square.area(), square.subshapes().face_of(1)), (1.0, Some(7)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct MeshBuilder {
    topology: Topology,
    origin: DVec3,
    offsets: Vec<Vec3>,
    indices: Option<Vec<u32>>,
    normals: Option<Vec<Vec3>>,
    colors: Option<Vec<Color>>,
    uvs: Option<Vec<Vec2>>,
    faces: Vec<Face>,
    edges: Vec<Edge>,
    vertices: Vec<Vertex>,
    exact: Option<Arc<ExactGeometry>>,
    crease_angle: Option<f64>,
}

impl MeshBuilder {
    /// Starts from f32 positions, which are kept exactly.
    pub fn new(topology: Topology, mut positions: Vec<Vec3>) -> Self {
        let origin = choose_origin(positions.iter().map(|position| position.as_dvec3())).as_vec3();
        for position in &mut positions {
            *position -= origin;
        }
        Self::from_offsets(topology, origin.as_dvec3(), positions)
    }

    /// Starts from f64 positions. They keep f32 precision relative to the size of the mesh, wherever it lies.
    pub fn from_f64(topology: Topology, positions: &[DVec3]) -> Self {
        let origin = choose_origin(positions.iter().copied());
        Self::from_offsets(
            topology,
            origin,
            positions.iter().map(|&position| (position - origin).as_vec3()).collect(),
        )
    }

    /// Starts from offsets relative to an origin of the caller's choice. Meshes that share an origin meet without
    /// gaps.
    pub fn from_offsets(topology: Topology, origin: DVec3, offsets: Vec<Vec3>) -> Self {
        Self {
            topology,
            origin,
            offsets,
            indices: None,
            normals: None,
            colors: None,
            uvs: None,
            faces: Vec::new(),
            edges: Vec::new(),
            vertices: Vec::new(),
            exact: None,
            crease_angle: None,
        }
    }

    /// Sets the optional vertex attributes all at once.
    pub(super) fn attributes(
        self,
        normals: Option<Vec<Vec3>>,
        colors: Option<Vec<Color>>,
        uvs: Option<Vec<Vec2>>,
    ) -> Self {
        Self { normals, colors, uvs, ..self }
    }

    /// The vertex indices of each element. By default every vertex is used once, in order.
    pub fn indices(self, indices: Vec<u32>) -> Self {
        Self { indices: Some(indices), ..self }
    }

    /// A normal for each vertex. Without normals, triangles are shaded flat.
    pub fn normals(self, normals: Vec<Vec3>) -> Self {
        Self { normals: Some(normals), crease_angle: None, ..self }
    }

    /// Computes normals that are smooth except where triangles meet at more than this angle, in radians.
    /// Vertices on such creases are split; the triangles keep their order.
    #[doc(alias("creaseAngle", "toCreasedNormals", "computeVertexNormals"))]
    pub fn creased_normals(self, angle: f64) -> Self {
        Self { normals: None, crease_angle: Some(angle), ..self }
    }

    /// A colour for each vertex, which multiplies the material's.
    pub fn colors(self, colors: Vec<Color>) -> Self {
        Self { colors: Some(colors), ..self }
    }

    /// Texture coordinates for each vertex. (0, 0) is the corner of a texture's first texel.
    pub fn uvs(self, uvs: Vec<Vec2>) -> Self {
        Self { uvs: Some(uvs), ..self }
    }

    /// The B-rep faces of the solid, in the order of their triangles.
    pub fn faces(self, faces: Vec<Face>) -> Self {
        Self { faces, ..self }
    }

    /// Sets the indices together with the id of each triangle's face. The triangles of a face need not follow each
    /// other: the mesh has them sorted by face, in the order in which the faces first appear.
    pub fn triangles_with_face_ids(
        self,
        triangles: &[[u32; 3]],
        face_ids: &[u64],
    ) -> Result<Self, GeometryError> {
        if face_ids.len() != triangles.len() {
            let (expected, found) = (triangles.len(), face_ids.len());
            return Err(GeometryError::WrongLength { what: "face ids", expected, found });
        }
        let mut firsts = FxHashMap::default();
        let mut order =
            Vec::from_iter(face_ids.iter().enumerate().map(|(at, id)| (*firsts.entry(id).or_insert(at), at)));
        order.sort();
        let mut end = 0;
        let faces = order.chunk_by(|a, b| a.0 == b.0).map(|run| {
            let start = end;
            end += run.len() as u32;
            Face { id: face_ids[run[0].0], triangles: start..end }
        });
        Ok(self.faces(faces.collect()).indices(order.iter().flat_map(|&(_, at)| triangles[at]).collect()))
    }

    /// The B-rep edges of the solid. Their points must be corners of elements.
    pub fn edges(self, edges: Vec<Edge>) -> Self {
        Self { edges, ..self }
    }

    /// The B-rep vertices of the solid. Their points must be corners of elements.
    pub fn vertices(self, vertices: Vec<Vertex>) -> Self {
        Self { vertices, ..self }
    }

    /// The exact geometry that the mesh approximates. It must describe each of the [`faces`](Self::faces).
    pub fn exact(self, exact: impl Into<Option<Arc<ExactGeometry>>>) -> Self {
        Self { exact: exact.into(), ..self }
    }

    /// Validates the arrays and builds the mesh.
    pub fn build(self) -> Result<Arc<Mesh>, GeometryError> {
        build_with_progress(self, |_| Ok(()))
    }

    /// Builds from arrays that were derived from a mesh, and so are valid. `finish` sets the fields that a builder
    /// cannot.
    pub(super) fn build_with(self, finish: impl FnOnce(&mut Mesh)) -> Arc<Mesh> {
        let mut mesh = self.validated().expect("what is derived from a mesh is one");
        finish(&mut mesh);
        Arc::new(mesh)
    }

    /// The mesh before its creased normals are computed.
    fn validated(self) -> Result<Mesh, GeometryError> {
        let Self {
            topology,
            origin,
            offsets,
            indices,
            normals,
            colors,
            uvs,
            faces,
            edges,
            vertices,
            exact,
            crease_angle: _,
        } = self;
        let max_len = offsets.len().max(indices.as_ref().map_or(0, Vec::len));
        require(max_len < 1 << 30, "the number of vertices and of indices", "below 2³⁰")?;
        let indices = indices.unwrap_or_else(|| (0..offsets.len() as u32).collect());
        require_finite(
            origin.is_finite() && offsets.iter().all(|offset| offset.is_finite()),
            "a vertex position",
        )?;
        check_indices(&indices, topology, offsets.len())?;
        check_attribute(normals.as_deref(), offsets.len(), "normals", "a normal", Vec3::is_finite)?;
        check_attribute(colors.as_deref(), offsets.len(), "colours", "a vertex colour", Color::is_finite)?;
        check_attribute(
            uvs.as_deref(),
            offsets.len(),
            "texture coordinates",
            "a texture coordinate",
            Vec2::is_finite,
        )?;

        let mut in_use = vec![false; offsets.len()];
        for &index in &indices {
            in_use[index as usize] = true;
        }
        let mesh = Mesh {
            stamp: Stamp::fresh(),
            bounds: bounds_of(
                offsets
                    .iter()
                    .zip(&in_use)
                    .filter(|(_, is_used)| **is_used)
                    .map(|(offset, _)| origin + offset.as_dvec3()),
            ),
            is_opaque: colors.iter().flatten().all(|color| color.a >= 1.0),
            topology,
            origin,
            offsets,
            indices,
            normals,
            colors,
            uvs,
            faces,
            edges,
            vertices,
            exact,
            adjacent_faces: Vec::new(),
            detail_sizes: Vec::new(),
            is_silhouettes: false,
            impostor_sizes: Vec::new(),
            lod: Default::default(),
            subshapes: OnceLock::new(),
            pick_indices: Default::default(),
            edge_cache: OnceLock::new(),
            area: OnceLock::new(),
            enclosed: OnceLock::new(),
            deviation: OnceLock::new(),
            fitted: OnceLock::new(),
            occluders: OnceLock::new(),
            queued: Default::default(),
            digest: OnceLock::new(),
            storage: OnceLock::new(),
        };
        check_faces(&mesh)?;
        check_edges_and_vertices(&mesh, &in_use)?;
        Ok(mesh)
    }
}

/// Builds the mesh, and reports the finished fraction to `on_progress`. An error from that callback stops the
/// build.
pub fn build_with_progress<E: From<GeometryError>>(
    builder: MeshBuilder,
    on_progress: impl FnMut(f64) -> Result<(), E>,
) -> Result<Arc<Mesh>, E> {
    let crease_angle = builder.crease_angle.filter(|_| builder.topology == Topology::Triangles);
    let mut mesh = builder.validated()?;
    if let Some(angle) = crease_angle {
        require_finite(angle.is_finite(), "a crease angle")?;
        normals::add_normals(&mut mesh, angle, on_progress)?;
    }
    Ok(Arc::new(mesh))
}

/// Chooses a mesh's origin: the centre on each axis along which all coordinates are within a factor of two, and
/// zero on the others. Subtracting such a centre is exact (Sterbenz's lemma), and on the other axes it gains no
/// precision.
pub fn choose_origin(positions: impl Iterator<Item = DVec3>) -> DVec3 {
    let aabb = Aabb::around(positions);
    let far_out = aabb.min.max(-aabb.max).cmpge(aabb.size());
    if aabb.is_empty() { DVec3::ZERO } else { DVec3::select(far_out, aabb.center(), DVec3::ZERO) }
}

fn bounds_of(points: impl Iterator<Item = DVec3> + Clone) -> Bounds {
    let aabb = Aabb::around(points.clone());
    let center = aabb.center();
    let radius = points.map(|point| point.distance_squared(center)).fold(0.0, f64::max).sqrt();
    Bounds::new(aabb, Sphere { center, radius })
}

fn check_indices(indices: &[u32], topology: Topology, vertices: usize) -> Result<(), GeometryError> {
    let per_element = topology.indices_per_element();
    match indices.iter().max() {
        None => Err(GeometryError::EmptyMesh),
        Some(&index) if index as usize >= vertices => Err(GeometryError::IndexOutOfRange { index, vertices }),
        Some(_) if !indices.len().is_multiple_of(per_element) => {
            Err(GeometryError::PartialElement { indices: indices.len(), per_element })
        }
        Some(_) => Ok(()),
    }
}

fn check_attribute<T: Copy>(
    values: Option<&[T]>,
    vertices: usize,
    plural: &'static str,
    singular: &'static str,
    is_finite: impl Fn(T) -> bool,
) -> Result<(), GeometryError> {
    let Some(values) = values else { return Ok(()) };
    if values.len() != vertices {
        return Err(GeometryError::WrongLength { what: plural, expected: vertices, found: values.len() });
    }
    require_finite(values.iter().copied().all(is_finite), singular)
}

fn check_faces(mesh: &Mesh) -> Result<(), GeometryError> {
    let mut ids = FxHashSet::default();
    let mut previous_end = 0;
    for Face { id, triangles } in &mesh.faces {
        let fits = previous_end <= triangles.start && triangles.end as usize <= mesh.triangle_count();
        if !fits || triangles.is_empty() || !ids.insert(id) {
            return Err(GeometryError::InvalidFace { id: *id });
        }
        previous_end = triangles.end;
    }
    let describes_all = |exact: &Arc<ExactGeometry>| {
        !mesh.faces.is_empty() && mesh.faces.iter().all(|face| exact.face(face.id).is_some())
    };
    require(
        mesh.exact().is_none_or(describes_all),
        "a mesh with exact geometry",
        "given faces that the geometry has",
    )
}

fn check_edges_and_vertices(mesh: &Mesh, in_use: &[bool]) -> Result<(), GeometryError> {
    let is_used = |index: &u32| in_use.get(*index as usize) == Some(&true);
    let mut ids = FxHashSet::default();
    for Edge { id, indices } in &mesh.edges {
        if !((2..1 << 30).contains(&indices.len()) && indices.iter().all(is_used) && ids.insert(id)) {
            return Err(GeometryError::InvalidEdge { id: *id });
        }
    }
    ids.clear();
    match mesh.vertices.iter().find(|vertex| !(is_used(&vertex.index) && ids.insert(&vertex.id))) {
        Some(vertex) => Err(GeometryError::InvalidVertex { id: vertex.id }),
        None => Ok(()),
    }
}

//! The shapes of a mesh's faces and edges: exact where the mesh carries them, and otherwise fitted.

use std::sync::OnceLock;

use glam::{DAffine3, DVec3};

use crate::exact::{
    EdgeGeometry, EdgeShape, FaceGeometry, FaceShape, FitTolerance, SurfaceSample, find, fit_curve,
    fit_surface,
};
use crate::mesh::Mesh;
use crate::mesh::submesh::submesh;
use crate::mesh::topology::{Edge, SubshapeKind};
use crate::spatial::{Aabb, affine};

/// A triangle's normal may be this far from the surface's, in radians. Facets of one traced face turn by up to 30°.
const MAX_FACET_TILT: f64 = 0.35;
/// The corners of fewer facets lie on some cylinder by accident.
const MIN_ROUND_FACETS: usize = 4;

/// The fitted shapes of one mesh, ordered by id.
#[derive(Default)]
pub(crate) struct FittedShapes {
    faces: OnceLock<Vec<(u64, FaceGeometry)>>,
    edges: OnceLock<Vec<(u64, EdgeGeometry)>>,
}

impl Mesh {
    /// The shape and area of the face with this id among the [`subshapes`](Self::subshapes). Without
    /// [exact geometry](Self::exact), the first call fits a shape to the triangles of every face.
    ///
    /// ```
    /// let side = pleach::primitives::cylinder(5.0, 20.0, 32)?.face_geometry(1).ok_or("no such face")?;
    /// assert_eq!((side.shape.name(), side.shape.radius(), side.is_approximate), ("cylinder", Some(5.0), true));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("BRepAdaptor_Surface", "diameter", "surface type"))]
    pub fn face_geometry(&self, id: u64) -> Option<FaceGeometry> {
        let fitted = || find(self.fitted.get_or_init(Box::default).faces.get_or_init(|| fit_faces(self)), id);
        self.exact.as_ref().map_or_else(fitted, |exact| exact.face(id))
    }

    /// The shape and length of the edge with this id, as [`face_geometry`](Self::face_geometry) gives a face's.
    #[doc(alias = "BRepAdaptor_Curve")]
    pub fn edge_geometry(&self, id: u64) -> Option<EdgeGeometry> {
        // A traced id means nothing to the exact geometry.
        let exact = self.exact.as_ref().filter(|_| !self.edges.is_empty());
        exact.and_then(|exact| exact.edge(id)).or_else(|| {
            let fit_all =
                || self.subshapes().edges().iter().map(|edge| (edge.id, fit_edge(self, edge))).collect();
            find(self.fitted.get_or_init(Box::default).edges.get_or_init(fit_all), id)
        })
    }

    /// The [`face_geometry`](Self::face_geometry) after a transform.
    #[doc(hidden)]
    pub fn face_geometry_under(&self, id: u64, transform: &DAffine3) -> Option<FaceGeometry> {
        let own = self.face_geometry(id)?;
        let shape = own.shape.transformed(transform);
        if let Some(scale) = affine::uniform_scale(&transform.matrix3) {
            return Some(FaceGeometry { shape, area: own.area * scale * scale, ..own });
        }
        let triangles = submesh(self, SubshapeKind::Face, &[id])?;
        let area =
            own.area * triangles.area_under(&transform.matrix3) / triangles.area().max(f64::MIN_POSITIVE);
        let is_flat = matches!(shape, FaceShape::Plane { .. });
        Some(FaceGeometry { shape, area, is_concave: false, is_approximate: own.is_approximate || !is_flat })
    }

    /// The [`edge_geometry`](Self::edge_geometry) after a transform.
    #[doc(hidden)]
    pub fn edge_geometry_under(&self, id: u64, transform: &DAffine3) -> Option<EdgeGeometry> {
        let own = self.edge_geometry(id)?;
        let shape = own.shape.transformed(transform);
        if let Some(scale) = affine::uniform_scale(&transform.matrix3) {
            return Some(EdgeGeometry { shape, length: own.length * scale, ..own });
        }
        let chords =
            self.subshapes().edge(id)?.indices.array_windows().map(|&[a, b]| self.offset(b) - self.offset(a));
        let stretched: f64 = chords.clone().map(|chord| (transform.matrix3 * chord).length()).sum();
        let length = own.length * stretched / chords.map(DVec3::length).sum::<f64>().max(f64::MIN_POSITIVE);
        let is_straight = matches!(shape, EdgeShape::Line { .. });
        Some(EdgeGeometry { shape, length, is_approximate: own.is_approximate || !is_straight })
    }
}

/// How far a vertex may lie from its shape: text formats keep about six digits.
fn max_distance(points: &[DVec3], mesh: &Mesh) -> f64 {
    let aabb = Aabb::around(points.iter().copied());
    let farthest = (aabb.min - mesh.origin).abs().max((aabb.max - mesh.origin).abs()).max_element();
    (aabb.size().length() * 1e-4).max(farthest * 2e-6)
}

fn fit_faces(mesh: &Mesh) -> Vec<(u64, FaceGeometry)> {
    let with_face = |(face, &triangle): (&Option<u64>, _)| Some(((*face)?, triangle));
    let mut triangles =
        Vec::from_iter(mesh.subshapes().faces.iter().zip(mesh.triangles()).filter_map(with_face));
    triangles.sort_by_key(|&(face, _)| face);
    let fit = |run: &[(u64, [u32; 3])]| (run[0].0, fit_face(mesh, run.iter().map(|&(_, triangle)| triangle)));
    triangles.chunk_by(|a, b| a.0 == b.0).map(fit).collect()
}

fn fit_face(mesh: &Mesh, triangles: impl Iterator<Item = [u32; 3]> + Clone) -> FaceGeometry {
    let mut indices = Vec::from_iter(triangles.clone().flatten());
    indices.sort_unstable();
    indices.dedup();
    let points = Vec::from_iter(indices.into_iter().map(|index| mesh.origin + mesh.offset(index)));
    let distance = max_distance(&points, mesh);

    let mut area = 0.0;
    let mut samples = Vec::new();
    let mut facets = Vec::<DVec3>::new();
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| mesh.offset(index));
        let normal = mesh.area_normal(triangle);
        area += normal.length() / 2.0;
        // Rounding decides the normal of a sliver.
        if normal.length() > distance * a.distance(b).max(b.distance(c)).max(c.distance(a)) {
            let normal = normal.normalize();
            samples.push(SurfaceSample { point: mesh.origin + (a + b + c) / 3.0, normal });
            if facets.len() < MIN_ROUND_FACETS && facets.iter().all(|known| known.distance(normal) > 1e-3) {
                facets.push(normal);
            }
        }
    }
    let tolerance = FitTolerance { distance, angle: MAX_FACET_TILT };
    let shape = fit_surface(&points, &samples, tolerance, facets.len() == MIN_ROUND_FACETS);
    let outward: f64 = samples.iter().map(|each| shape.distance_to(each.point).1.dot(each.normal)).sum();
    FaceGeometry {
        shape: shape.bounded_by(points.into_iter()),
        area,
        is_concave: outward < 0.0,
        is_approximate: true,
    }
}

fn fit_edge(mesh: &Mesh, edge: &Edge) -> EdgeGeometry {
    let points = Vec::from_iter(edge.indices.iter().map(|&index| mesh.origin + mesh.offset(index)));
    let shape = fit_curve(&points, max_distance(&points, mesh));
    let length_of = |&[from, to]: &[DVec3; 2]| match shape {
        EdgeShape::Circle { center, radius, .. } => (from - center).angle_between(to - center) * radius,
        _ => from.distance(to),
    };
    EdgeGeometry { shape, length: points.array_windows().map(length_of).sum(), is_approximate: true }
}

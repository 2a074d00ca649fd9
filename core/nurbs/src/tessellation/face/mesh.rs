use pleach_geometry::glam::{DVec2, DVec3, Vec3};

use super::triangulation::Triangulation;
use super::uv_loop::{UvLoop, UvVertex};
use crate::brep::Coedge;
use crate::error::Defect;
use crate::tessellation::tolerance::DeviationLimits;
use crate::vectors::angle_between;

/// The triangles of one face. Every point is a corner of a triangle.
#[derive(Debug, Default)]
pub(crate) struct FaceMesh {
    pub(crate) points: Vec<DVec3>,
    pub(crate) normals: Vec<Vec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// The face's edges, oriented as the triangles run along them.
    pub(crate) coedges: Vec<Coedge>,
    pub(crate) is_rough: bool,
    /// Whether the triangles face away from the front of the face's surface.
    pub(crate) is_flipped: bool,
    /// Whether the loops had to be reversed to enclose the face.
    pub(crate) has_reversed_loops: bool,
    /// An estimate of the greatest distance between the triangles and the surface.
    pub(crate) deviation: f64,
}

impl FaceMesh {
    pub(super) fn new(
        triangulation: &Triangulation<'_>,
        uv_loops: &[UvLoop],
        limits: DeviationLimits,
        is_rough: bool,
    ) -> Self {
        let surface = &triangulation.domain.surface;
        let vertices = &triangulation.vertices;
        let chords = uv_loops.iter().flat_map(|uv_loop| &uv_loop.vertices).filter_map(|vertex| vertex.chord);
        let mut mesh =
            Self { coedges: chords.map(|chord| chord.coedge).collect(), is_rough, ..Self::default() };
        mesh.coedges.sort_unstable();
        mesh.coedges.dedup();

        let normals = Vec::from_iter(vertices.iter().map(|vertex| surface.normal(vertex.uv)));
        let mut indices = vec![None; vertices.len()];
        for triangle in triangulation.triangles() {
            let corners = triangle.map(|index| &vertices[index]);
            if is_collapsed(corners) {
                continue;
            }
            let centroid = centroid(corners);
            let face_normal = surface.normal(centroid);
            let mesh_indices = triangle.map(|index| {
                let vertex = &vertices[index];
                // On a pole or a crease the normal is not unique, so each triangle takes the normal of its own
                // side.
                if vertex.pole.is_some() || angle_between(normals[index], face_normal) > 1.5 * limits.angular
                {
                    let uv = vertex.pole.map_or(vertex.uv, |pole| pole.uv_from(centroid));
                    return mesh.add_point(vertex.point, surface.normal(uv.lerp(centroid, 1e-3)));
                }
                *indices[index].get_or_insert_with(|| mesh.add_point(vertex.point, normals[index]))
            });
            mesh.triangles.push(mesh_indices);
        }
        // An arc strays from its chord by an eighth of its length times its turning angle.
        let sides = mesh
            .triangles
            .iter()
            .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]].map(|side| side.map(|at| at as usize)));
        let bend = |[a, b]: [usize; 2]| {
            (mesh.normals[b] - mesh.normals[a]).as_dvec3().dot(mesh.points[b] - mesh.points[a])
        };
        let deviation = sides.map(|side| bend(side).abs() / 8.0).fold(0.0, f64::max);
        Self { deviation: if deviation > limits.chordal * 1e-4 { deviation } else { 0.0 }, ..mesh }
    }

    pub(super) fn area(&self) -> f64 {
        let corners = self.triangles.iter().map(|triangle| triangle.map(|at| self.points[at as usize]));
        corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
    }

    pub(crate) fn flip(&mut self) {
        self.is_flipped ^= true;
        for triangle in &mut self.triangles {
            triangle.swap(1, 2);
        }
        for normal in &mut self.normals {
            *normal = -*normal;
        }
        for coedge in &mut self.coedges {
            *coedge = coedge.reversed();
        }
    }

    pub(super) fn add_point(&mut self, point: DVec3, normal: DVec3) -> u32 {
        self.points.push(point);
        self.normals.push(normal.as_vec3());
        self.points.len() as u32 - 1
    }

    pub(super) fn validated(self) -> Result<Self, Defect> {
        let is_valid = self.points.iter().all(|point| point.is_finite() && point.abs().max_element() < 1e36);
        if is_valid && !self.triangles.is_empty() { Ok(self) } else { Err(Defect::Unbounded) }
    }
}

/// Whether two corners are one point, as along a pole.
pub(super) fn is_collapsed([a, b, c]: [&UvVertex; 3]) -> bool {
    a.point == b.point || b.point == c.point || c.point == a.point
}

/// The parameters of a triangle's centroid.
pub(super) fn centroid(corners: [&UvVertex; 3]) -> DVec2 {
    let regular = corners.into_iter().filter(|vertex| vertex.pole.is_none());
    let middle = regular.clone().map(|vertex| vertex.uv).sum::<DVec2>() / regular.count() as f64;
    let uv = |vertex: &UvVertex| {
        vertex.pole.filter(|_| middle.is_finite()).map_or(vertex.uv, |pole| pole.uv_from(middle))
    };
    corners.map(uv).into_iter().sum::<DVec2>() / 3.0
}

use pleach_geometry::glam::{DVec2, DVec3, Vec3};

use super::triangulation::Triangulation;
use super::uv_loop::{Node, Ring};
use crate::brep::Side;
use crate::error::Defect;
use crate::tessellation::tolerance::Limits;
use crate::vectors::turn;

/// The triangles of one face. Each point is a corner of one.
#[derive(Debug, Default)]
pub(crate) struct FaceMesh {
    pub(crate) points: Vec<DVec3>,
    pub(crate) normals: Vec<Vec3>,
    pub(crate) triangles: Vec<[u32; 3]>,
    /// The edges, as the triangles run along them.
    pub(crate) sides: Vec<Side>,
    pub(crate) is_rough: bool,
}

impl FaceMesh {
    pub(super) fn new(
        triangulation: &Triangulation<'_>,
        rings: &[Ring],
        limits: Limits,
        is_rough: bool,
    ) -> Self {
        let surface = &triangulation.chart.surface;
        let nodes = &triangulation.nodes;
        let chords = rings.iter().flat_map(|ring| &ring.nodes).filter_map(|node| node.chord);
        let mut mesh = Self { sides: chords.map(|chord| chord.side).collect(), is_rough, ..Self::default() };
        mesh.sides.sort_unstable();
        mesh.sides.dedup();

        let normals = Vec::from_iter(nodes.iter().map(|node| surface.normal(node.uv)));
        let mut indices = vec![None; nodes.len()];
        for triangle in triangulation.triangles() {
            let corners = triangle.map(|index| &nodes[index]);
            if is_collapsed(corners) {
                continue;
            }
            let centre = centre(corners);
            let facing = surface.normal(centre);
            let made = triangle.map(|index| {
                let node = &nodes[index];
                // On a pole or a crease there is no one normal, so each triangle takes that of its own side.
                if node.pole.is_some() || turn(normals[index], facing) > 1.5 * limits.angle {
                    let uv = node.pole.map_or(node.uv, |pole| pole.seen_from(centre));
                    return mesh.add_point(node.point, surface.normal(uv.lerp(centre, 1e-3)));
                }
                *indices[index].get_or_insert_with(|| mesh.add_point(node.point, normals[index]))
            });
            mesh.triangles.push(made);
        }
        mesh
    }

    pub(crate) fn turn_over(&mut self) {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self.normals.iter_mut().for_each(|normal| *normal = -*normal);
        self.sides.iter_mut().for_each(|side| *side = side.reversed());
    }

    pub(super) fn add_point(&mut self, point: DVec3, normal: DVec3) -> u32 {
        self.points.push(point);
        self.normals.push(normal.as_vec3());
        self.points.len() as u32 - 1
    }

    pub(super) fn checked(self) -> Result<Self, Defect> {
        let is_sound = self.points.iter().all(|point| point.is_finite() && point.abs().max_element() < 1e36);
        if is_sound && !self.triangles.is_empty() { Ok(self) } else { Err(Defect::Unbounded) }
    }
}

/// Whether two corners are one point, as along a pole.
pub(super) fn is_collapsed([a, b, c]: [&Node; 3]) -> bool {
    a.point == b.point || b.point == c.point || c.point == a.point
}

/// The parameters of a triangle's middle.
pub(super) fn centre(corners: [&Node; 3]) -> DVec2 {
    let plain = corners.into_iter().filter(|node| node.pole.is_none());
    let middle = plain.clone().map(|node| node.uv).sum::<DVec2>() / plain.count() as f64;
    let uv =
        |node: &Node| node.pole.filter(|_| middle.is_finite()).map_or(node.uv, |pole| pole.seen_from(middle));
    corners.map(uv).into_iter().sum::<DVec2>() / 3.0
}

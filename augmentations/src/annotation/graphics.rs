//! The graphics of imported annotations, as meshes that are drawn and picked.

use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_geometry::{Aabb, Color, GeometryError, Material, Mesh, MeshBuilder, Topology};
use pleach_scene::{Graphics, SceneError};
use pleach_view::{Lens, Segment, distance_to_line};

/// Enough to hit a text between its strokes.
const PICK_PIXELS: f64 = 6.0;

#[derive(Debug)]
pub(super) struct GraphicsMeshes {
    meshes: Vec<Arc<Mesh>>,
    aabb: Aabb,
}

impl GraphicsMeshes {
    pub(super) fn new(graphics: &Graphics) -> Result<Self, GeometryError> {
        let all = [
            (Topology::Lines, Vec::from_iter(graphics.lines().flatten())),
            (Topology::Triangles, Vec::from_iter(graphics.triangles().flatten())),
        ];
        let meshes = all.into_iter().filter(|(_, points)| !points.is_empty());
        let meshes = meshes.map(|(topology, points)| MeshBuilder::from_f64(topology, &points).build());
        Ok(Self { meshes: meshes.collect::<Result<_, _>>()?, aabb: Aabb::around(graphics.points()) })
    }

    pub(super) fn add_to(
        &self,
        segment: &mut Segment,
        name: &str,
        world: DAffine3,
        color: Color,
    ) -> Result<(), SceneError> {
        let mut material = Material::unlit(color);
        material.line_width = 1.1;
        material.two_sided = true;
        self.meshes
            .iter()
            .try_for_each(|mesh| segment.add(name, mesh.clone(), material.clone(), world).map(drop))
    }

    /// The point of a line, or of a triangle's side, that is nearest to a pixel, with its distance in pixels.
    pub(super) fn near(&self, lens: &Lens, world: &DAffine3, pixel: DVec2) -> Option<(f64, DVec3)> {
        let project = |point: DVec3| Some(lens.project(world.transform_point3(point))?.pixel);
        let corners = self.aabb.corners().into_iter().map(|corner| Some(project(corner)?.extend(0.0)));
        if let Some(Aabb { min, max }) = corners.collect::<Option<Vec<_>>>().map(Aabb::around)
            && pixel.max(min.truncate()).min(max.truncate()).distance(pixel) > PICK_PIXELS
        {
            return None;
        }
        let mut best = None::<(f64, DVec3)>;
        for mesh in &self.meshes {
            let corners = Vec::from_iter(mesh.corners());
            let count = if mesh.topology() == Topology::Lines { 2 } else { 3 };
            let sides =
                corners.chunks(count).flat_map(|own| (0..count).map(|at| [own[at], own[(at + 1) % count]]));
            for [start, end] in sides {
                let Some((from, to)) = project(start).zip(project(end)) else { continue };
                let distance = distance_to_line(pixel, from, to);
                if distance <= best.map_or(PICK_PIXELS, |(least, _)| least) {
                    let fraction = (from.distance(pixel) / from.distance(to)).min(1.0);
                    best = Some((distance, world.transform_point3(start.lerp(end, fraction))));
                }
            }
        }
        best
    }
}

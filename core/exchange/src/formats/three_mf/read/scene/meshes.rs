//! Splits the mesh of an object into bodies, by volume and by material.

use pleach_scene::Body;

use super::Builder;
use super::labels::Label;
use crate::formats::three_mf::read::materials::Properties;
use crate::formats::three_mf::read::model::Object;
use crate::formats::three_mf::read::slicer::Volume;
use crate::reader::{Assignment, Corner, PARSE_END, PolygonSoup, ReadError};

impl Builder<'_, '_> {
    /// The bodies of each volume in the object's own mesh. Triangles that the slicer does not list form one more
    /// volume.
    pub(super) fn add_meshes(
        &mut self,
        object: &mut Object,
        label: &Label,
        volumes: &[Volume],
        properties: &Properties,
    ) -> Result<Vec<(Volume, Vec<Body>)>, ReadError> {
        let at = |done: usize| PARSE_END + (1.0 - PARSE_END) * done as f64 / self.triangles.max(1) as f64;
        let phase = at(self.done)..at(self.done + object.triangles.len());
        self.done += object.triangles.len();

        let mut mesh_volumes =
            Vec::from_iter(volumes.iter().filter(|volume| volume.triangles.is_some()).cloned());
        mesh_volumes.sort_by_key(|volume| volume.triangles.as_ref().map(|range| *range.start()));
        let rest = mesh_volumes.len();
        mesh_volumes.push(Volume { filament: label.filament, ..Volume::default() });
        let volume_of = |triangle: u32| {
            let started = mesh_volumes[..rest]
                .partition_point(|volume| volume.triangles.iter().any(|range| *range.start() <= triangle));
            let contains =
                |&at: &usize| mesh_volumes[at].triangles.iter().any(|range| range.contains(&triangle));
            started.checked_sub(1).filter(contains).unwrap_or(rest)
        };

        let mut soup = PolygonSoup::default();
        soup.positions = std::mem::take(&mut object.positions);
        for (triangle_index, triangle) in (0..).zip(std::mem::take(&mut object.triangles)) {
            let own = triangle
                .properties
                .map(|(group, all)| all.map(|index| properties.get(group, index, &mut self.job.warnings)));
            let own = own.unwrap_or_default();
            let part = volume_of(triangle_index);
            let corners = [0, 1, 2].map(|at| Corner {
                color: own[at].color,
                uv: own[at].uv,
                ..Corner::at(triangle.vertices[at])
            });
            let painted = self.filament_material(triangle.filament);
            if triangle.filament > 0 && painted.is_none() {
                self.job
                    .warnings
                    .add("painting with filaments whose colour the file does not give is left out");
            }
            let filament =
                if mesh_volumes[part].filament > 0 { mesh_volumes[part].filament } else { label.filament };
            let material_index = if triangle.properties.is_some() {
                own[0].material_index
            } else {
                painted.or(self.filament_material(filament))
            };
            soup.add_polygon(Assignment { part, material_index }, &corners)?;
        }
        let bodies = soup.finish(mesh_volumes.len(), phase, &mut self.material_table, self.job, self.edit)?;
        Ok(mesh_volumes.into_iter().zip(bodies).filter(|(_, bodies)| !bodies.is_empty()).collect())
    }
}

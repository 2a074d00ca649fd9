use pleach_geometry::Welder;
use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_scene::Scene;

use crate::reader::{Assignment, Corner, ImportJob, MaterialTable, PARSE_END, PolygonSoup, ReadError};

/// Welds loose facets into a part for each solid.
#[derive(Default)]
pub(super) struct Solids {
    names: Vec<String>,
    soup: PolygonSoup,
    welder: Welder,
    corners: Vec<Corner>,
}

impl Solids {
    pub(super) fn begin(&mut self, name: String) {
        self.names.push(name);
    }

    pub(super) fn add_vertex(&mut self, position: DVec3, color: Option<[u8; 4]>) {
        let index = self.welder.number(position);
        if index as usize == self.soup.positions.len() {
            self.soup.positions.push(position);
        }
        self.corners.push(Corner { color, ..Corner::at(index) });
    }

    /// Makes a facet of the pending vertices, in the current solid. Returns whether there were at least three.
    pub(super) fn end_facet(&mut self) -> Result<bool, ReadError> {
        let is_facet = self.corners.len() >= 3;
        if is_facet {
            self.soup.add_polygon(
                Assignment { part: self.names.len() - 1, material_index: None },
                &self.corners,
            )?;
        }
        self.corners.clear();
        Ok(is_facet)
    }

    /// Whether there is one solid, without a name.
    pub(super) fn is_single_unnamed(&self) -> bool {
        self.names == [""]
    }

    pub(super) fn finish(self, scene: Scene, job: &mut ImportJob) -> Result<Scene, ReadError> {
        let Self { names, soup, welder, .. } = self;
        drop(welder);
        job.has_geometry = !soup.positions.is_empty();
        let is_empty = soup.is_empty();
        crate::reader::build_scene(scene, |edit| {
            let bodies =
                soup.finish(names.len(), PARSE_END..1.0, &mut MaterialTable::default(), job, edit)?;
            for (name, bodies) in names.into_iter().zip(bodies) {
                if !bodies.is_empty() {
                    let part =
                        edit.add_part(if name.is_empty() { job.stem.clone() } else { name }, bodies)?;
                    edit.add_child(edit.root(), part, DAffine3::IDENTITY)?;
                } else if !is_empty {
                    job.warnings.add(format!("the solid {name:?} is empty, and left out"));
                }
            }
            Ok(())
        })
    }
}

/// Whether the last solid is closed. In a file that may be truncated, only that proves that the solid lost no facet.
pub(super) fn last_is_closed(scene: &Scene) -> Result<bool, ReadError> {
    let last = scene.child_instances(scene.root_instance())?.last();
    Ok(last.is_some_and(|last| scene.volume(&last).is_ok_and(|volume| volume > 0.0)))
}

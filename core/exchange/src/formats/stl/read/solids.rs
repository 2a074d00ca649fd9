use pleach_geometry::Welder;
use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_scene::Scene;

use crate::reader::{Corner, Fault, Job, PARSED, Palette, Parts, Place};

/// Welds loose facets into a part for each solid.
#[derive(Default)]
pub(super) struct Solids {
    names: Vec<String>,
    parts: Parts,
    welder: Welder,
    corners: Vec<Corner>,
}

impl Solids {
    pub(super) fn begin(&mut self, name: String) {
        self.names.push(name);
    }

    pub(super) fn add_vertex(&mut self, position: DVec3, color: Option<[u8; 4]>) {
        let number = self.welder.number(position);
        self.parts.positions.extend((number as usize == self.parts.positions.len()).then_some(position));
        self.corners.push(Corner { color, ..Corner::at(number) });
    }

    /// Makes a facet of the vertices since the last, in the last solid. Returns whether there were enough.
    pub(super) fn end_facet(&mut self) -> Result<bool, Fault> {
        let is_facet = self.corners.len() >= 3;
        if is_facet {
            self.parts.add_polygon(Place { part: self.names.len() - 1, paint: None }, &self.corners)?;
        }
        self.corners.clear();
        Ok(is_facet)
    }

    /// Whether there is one solid, without a name.
    pub(super) fn is_plain(&self) -> bool {
        self.names == [""]
    }

    pub(super) fn finish(self, scene: Scene, job: &mut Job) -> Result<Scene, Fault> {
        let Self { names, parts, welder, .. } = self;
        drop(welder);
        job.has_geometry = !parts.positions.is_empty();
        let is_empty = parts.is_empty();
        crate::reader::filled(scene, |edit| {
            let bodies = parts.finish(names.len(), PARSED..1.0, &mut Palette::default(), job, edit)?;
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

/// In a file that may be cut short, only a solid that is closed shows that no facet of it is missing.
pub(super) fn last_is_closed(scene: &Scene) -> Result<bool, Fault> {
    let last = scene.child_instances(scene.root_instance())?.last();
    Ok(last.is_some_and(|last| scene.volume(&last).is_ok_and(|volume| volume > 0.0)))
}

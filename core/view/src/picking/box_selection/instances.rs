use pleach_geometry::glam::DVec3;
use pleach_geometry::{PickElementKind, PickElements};
use pleach_scene::pick_tree::{Cell, PickTree};
use pleach_scene::{Instance, Node};
use rustc_hash::FxHashSet;

use super::visibility::SAMPLES;
use super::{Reach, Sweep, Swept, Tally};
use crate::error::ViewError;
use crate::picking::body::Placed;
use crate::picking::frustum::Window;
use crate::picking::picker::Picker;
use crate::picking::polygon::Overlap;

impl<'a> Sweep<'a> {
    pub(in crate::picking) fn instances(
        mut self,
        of_stand_ins: &'a [Picker<'a>],
    ) -> Result<Vec<Instance>, ViewError> {
        let main = self.picker;
        let mut found = self.found(|_| true)?;
        let mut known: FxHashSet<_> = found.iter().filter(|_| !of_stand_ins.is_empty()).cloned().collect();
        // A part that reaches out of the region is not enclosed, wherever its cap lies.
        let must_enclose = self.must_enclose;
        let may_count =
            |owner: &Instance| !(must_enclose && main.scene.node(owner.node()).is_ok_and(Node::is_part));
        for picker in of_stand_ins {
            self.picker = picker;
            self.window = Window::new(picker, picker.around(self.region));
            self.tree = PickTree::new(picker.scene, &picker.rays);
            found.extend(self.found(may_count)?.into_iter().filter(|owner| known.insert(owner.clone())));
        }
        Ok(found)
    }

    fn found(&mut self, may_count: impl Fn(&Instance) -> bool) -> Result<Vec<Instance>, ViewError> {
        let picker = self.picker;
        let mut found = Vec::new();
        self.visit_parts(|sweep, cell, part, overlap| {
            if let Some(owner) = picker.owner(part).filter(|owner| may_count(owner))
                && (overlap == Overlap::Inside || sweep.holds(cell)?)
                && sweep.sees(cell, owner, overlap)?
            {
                found.push(owner.clone());
            }
            Ok(())
        })?;
        Ok(found)
    }

    /// Whether the region holds enough of a part.
    fn holds(&mut self, cell: &Cell) -> Result<bool, ViewError> {
        let mut tally = Tally::default();
        for body in Placed::all(&self.tree, cell) {
            let settles_it = |sweep: &Self, swept: Swept| {
                tally.add(swept.overlap);
                Ok(if sweep.must_enclose { tally.is_spilled } else { tally.is_touched })
            };
            if self.any_piece(
                &body,
                PickElementKind::Elements,
                Reach { outside: self.must_enclose, one_for_all: true },
                settles_it,
            )? {
                break;
            }
        }
        Ok(self.is_enough(&tally))
    }

    /// Whether a part is as much in sight as it must be.
    fn sees(&mut self, cell: &Cell, instance: &Instance, overlap: Overlap) -> Result<bool, ViewError> {
        if self.sightings.as_ref().is_none_or(|sightings| sightings.shows(instance, None)) {
            return Ok(true);
        }
        for body in Placed::all(&self.tree, cell) {
            let is_seen = match body.stroke_radius() {
                Some(radius) => {
                    self.any_piece(&body, PickElementKind::Elements, Reach::TOUCHING, |sweep, swept| {
                        Ok(body.shows_stroke(swept.piece.number) && sweep.sees_stroke(&swept, radius)?)
                    })?
                }
                None => {
                    let samples = self.samples(&body, overlap)?;
                    self.sightings
                        .as_ref()
                        .map_or(Ok(true), |sightings| sightings.sees_surface(instance, None, &samples))?
                }
            };
            if is_seen {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Points on a body that are in the region and could be seen.
    fn samples(&mut self, body: &Placed<'_>, overlap: Overlap) -> Result<Vec<DVec3>, ViewError> {
        let pieces = PickElements::of(body.mesh, PickElementKind::Elements);
        let count = body.mesh.element_count();
        let spread =
            (0..count as u32).step_by(count.div_ceil(SAMPLES)).filter_map(|rank| Some(pieces?.get(rank)));
        let mut samples: Vec<_> =
            spread.filter_map(|piece| self.sample(body, &self.sweep(body, piece)?)).collect();
        // Those may all have missed the region.
        if overlap != Overlap::Inside {
            self.any_piece(
                body,
                PickElementKind::Elements,
                Reach { outside: false, one_for_all: true },
                |sweep, swept| {
                    samples.extend(sweep.sample(body, &swept));
                    Ok(samples.len() >= SAMPLES * SAMPLES)
                },
            )?;
        }
        Ok(samples)
    }
}

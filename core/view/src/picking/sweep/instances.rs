use pleach_geometry::glam::DVec3;
use pleach_geometry::{PieceKind, Pieces};
use pleach_scene::Instance;
use pleach_scene::explore::Cell;

use super::{Placed, Reach, Sweep, Swept, Tally};
use crate::ViewError;
use crate::picking::sightings::SAMPLES;
use crate::region::Overlap;

impl Sweep<'_> {
    pub(in crate::picking) fn instances(mut self) -> Result<Vec<Instance>, ViewError> {
        let mut found = Vec::new();
        self.visit_parts(|sweep, cell, instance, overlap| {
            if (overlap == Overlap::Inside || sweep.holds(cell)?) && sweep.sees(cell, instance, overlap)? {
                found.push(instance.clone());
            }
            Ok(())
        })?;
        Ok(found)
    }

    /// Whether the region holds enough of a part.
    fn holds(&mut self, cell: &Cell) -> Result<bool, ViewError> {
        let mut tally = Tally::default();
        for body in Placed::all(&self.explorer, cell) {
            let settles_it = |sweep: &Self, swept: Swept| {
                tally.add(swept.overlap);
                Ok(if sweep.must_enclose { tally.is_spilled } else { tally.is_touched })
            };
            if self.any_piece(
                &body,
                PieceKind::Elements,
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
        for body in Placed::all(&self.explorer, cell) {
            let is_seen = match body.stroke_radius() {
                Some(radius) => {
                    self.any_piece(&body, PieceKind::Elements, Reach::TOUCHING, |sweep, swept| {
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
        let (pieces, count) = (Pieces::of(body.mesh, PieceKind::Elements), body.mesh.element_count());
        let spread =
            (0..count as u32).step_by(count.div_ceil(SAMPLES)).filter_map(|rank| Some(pieces?.get(rank)));
        let mut samples: Vec<_> =
            spread.filter_map(|piece| self.sample(body, &self.sweep(body, piece)?)).collect();
        // Those may all have missed the region.
        if overlap != Overlap::Inside {
            self.any_piece(
                body,
                PieceKind::Elements,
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

use std::collections::BTreeMap;

use pleach_geometry::{PickElement, SubshapeKind};
use pleach_scene::{Instance, Subshape};

use super::{Reach, Sweep, Tally};
use crate::error::ViewError;
use crate::picking::body::Placed;

impl Sweep<'_> {
    pub(in crate::picking) fn subshapes(mut self) -> Result<Vec<(Instance, Subshape)>, ViewError> {
        let mut found = Vec::new();
        let picker = self.picker;
        let kinds = [SubshapeKind::Face, SubshapeKind::Edge, SubshapeKind::Vertex];
        self.visit_parts(|sweep, cell, instance, _| {
            for body in Placed::all(&sweep.tree, cell) {
                for kind in kinds.into_iter().filter(|&kind| picker.asks_for(kind)) {
                    for (id, tally) in sweep.tally(&body, kind)? {
                        let subshape = Subshape { body: body.index, kind, id };
                        if sweep.is_enough(&tally) && sweep.sees_subshape(&tally, instance, subshape)? {
                            sweep.tree.keep()?;
                            found.push((instance.clone(), subshape));
                        }
                    }
                }
            }
            Ok(())
        })?;
        Ok(found)
    }

    fn tally(&mut self, body: &Placed<'_>, kind: SubshapeKind) -> Result<BTreeMap<u64, Tally>, ViewError> {
        let mut tallies = BTreeMap::<_, Tally>::new();
        let is_face = kind == SubshapeKind::Face;
        let id_of = |piece: &PickElement| {
            if is_face { body.mesh.subshapes().face_of(piece.number as u32) } else { Some(piece.number) }
        };
        self.any_piece(body, kind.into(), Reach::TOUCHING, |sweep, swept| {
            if let Some(tally) = id_of(&swept.piece).map(|id| tallies.entry(id).or_default()) {
                tally.add(swept.overlap);
                if is_face {
                    tally.samples.extend(sweep.sightings.as_ref().and_then(|_| sweep.sample(body, &swept)));
                } else if !tally.is_seen {
                    tally.is_seen = sweep.sees_stroke(&swept, body.stroke_radius().unwrap_or(0.0))?;
                }
            }
            Ok(false)
        })?;
        // One that does not cross the region's outline may still have a piece apart, anywhere in the mesh.
        if self.must_enclose
            && kind != SubshapeKind::Vertex
            && tallies.values().any(|tally| self.is_enough(tally))
        {
            self.any_piece(body, kind.into(), Reach { outside: true, one_for_all: true }, |_, swept| {
                id_of(&swept.piece)
                    .and_then(|id| tallies.get_mut(&id))
                    .into_iter()
                    .for_each(|tally| tally.add(swept.overlap));
                Ok(false)
            })?;
        }
        Ok(tallies)
    }

    fn sees_subshape(
        &self,
        tally: &Tally,
        instance: &Instance,
        subshape: Subshape,
    ) -> Result<bool, ViewError> {
        match &self.sightings {
            None => Ok(true),
            Some(_) if subshape.kind != SubshapeKind::Face => Ok(tally.is_seen),
            Some(sightings) => Ok(sightings.shows(instance, Some(subshape))
                || sightings.sees_surface(instance, Some(subshape), &tally.samples)?),
        }
    }
}

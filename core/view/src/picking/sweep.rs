//! Finds what lies in a region.

use std::collections::BTreeMap;

use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_geometry::{Aabb, Piece, PieceKind, Pieces, SubshapeKind};
use pleach_scene::explore::{Cell, Explorer};
use pleach_scene::{Instance, Subshape};

use super::Picker;
use super::placed::Placed;
use super::sightings::Sightings;
use super::window::{Polygon, SeenBox, Window};
use crate::region::{Overlap, corners_of};
use crate::{Containment, Occlusion, Region, ViewError};

/// How many triangles are tried of a body or a face that covers no pixel.
const SAMPLES: usize = 12;

pub(super) struct Sweep<'a> {
    picker: &'a Picker<'a>,
    region: &'a Region,
    window: Window,
    explorer: Explorer<'a>,
    /// `None` if it goes through everything.
    sightings: Option<Sightings<'a>>,
    must_enclose: bool,
}

/// Which pieces to look at.
#[derive(Clone, Copy)]
struct Reach {
    /// Also those that lie outside the region.
    outside: bool,
    /// Only one of each branch that lies wholly inside.
    one_for_all: bool,
}

/// A piece that is not cut away.
struct Swept {
    piece: Piece,
    overlap: Overlap,
    /// What the region's rectangle holds of it, in view space.
    polygon: Polygon<DVec3>,
}

/// What is known of one instance or subshape.
#[derive(Default)]
struct Tally {
    is_touched: bool,
    is_spilled: bool,
    /// For a face, if sight matters: the middles of its triangles that could be seen.
    samples: Vec<DVec3>,
    /// For an edge or a vertex, if sight matters.
    is_seen: bool,
}

impl<'a> Sweep<'a> {
    pub(super) fn new(picker: &'a Picker<'a>, region: &'a Region) -> Result<Self, ViewError> {
        let must_see = picker.options.occlusion == Occlusion::VisibleOnly;
        Ok(Self {
            picker,
            region,
            window: Window::new(picker, picker.around(region)),
            explorer: Explorer::new(picker.scene, &picker.rays),
            sightings: must_see.then(|| Sightings::new(picker, region)).transpose()?,
            must_enclose: picker.options.containment == Containment::Enclosed,
        })
    }

    pub(super) fn instances(mut self) -> Result<Vec<Instance>, ViewError> {
        let mut found = Vec::new();
        self.visit_parts(|sweep, cell, instance, overlap| {
            if (overlap == Overlap::Inside || sweep.holds(cell)?) && sweep.sees(cell, instance, overlap)? {
                found.push(instance.clone());
            }
            Ok(())
        })?;
        Ok(found)
    }

    pub(super) fn subshapes(mut self) -> Result<Vec<(Instance, Subshape)>, ViewError> {
        let (mut found, picker) = (Vec::new(), self.picker);
        let kinds = [SubshapeKind::Face, SubshapeKind::Edge, SubshapeKind::Vertex];
        self.visit_parts(|sweep, cell, instance, _| {
            for body in Placed::all(&sweep.explorer, cell) {
                for kind in kinds.into_iter().filter(|&kind| picker.asks_for(kind)) {
                    for (id, tally) in sweep.tally(&body, kind)? {
                        let subshape = Subshape { body: body.index, kind, id };
                        if sweep.is_enough(&tally) && sweep.sees_subshape(&tally, instance, subshape)? {
                            sweep.explorer.keep()?;
                            found.push((instance.clone(), subshape));
                        }
                    }
                }
            }
            Ok(())
        })?;
        Ok(found)
    }

    /// Visits each part whose box may reach into the region, and be in sight if it must.
    fn visit_parts(
        &mut self,
        mut visit: impl FnMut(&mut Self, &Cell, &Instance, Overlap) -> Result<(), ViewError>,
    ) -> Result<(), ViewError> {
        let root = self.explorer.root(self.picker.lens.camera().world_to_view());
        let mut pending: Vec<_> = root.map(|root| (root, Overlap::Partly)).into_iter().collect();
        while let Some((cell, of_parent)) = pending.pop() {
            let is_hidden =
                |sightings: &Sightings<'_>| sightings.hides(&SeenBox::new(cell.aabb(), cell.transform()));
            match (self.overlap(cell.aabb(), cell.transform(), of_parent), cell.part()) {
                (None | Some(Overlap::Outside), _) => {}
                _ if self.sightings.as_ref().is_some_and(is_hidden) => {}
                (Some(overlap), Some(instance)) => visit(self, &cell, instance, overlap)?,
                (Some(overlap), None) => {
                    pending.extend(self.explorer.open(&cell)?.into_iter().map(|inner| (inner, overlap)))
                }
            }
        }
        Ok(())
    }

    /// Whether `is_wanted` accepts any piece that is not cut away.
    fn any_piece(
        &mut self,
        body: &Placed<'_>,
        kind: PieceKind,
        Reach { outside, one_for_all }: Reach,
        mut is_wanted: impl FnMut(&Self, Swept) -> Result<bool, ViewError>,
    ) -> Result<bool, ViewError> {
        let Some(pieces) = Pieces::of(body.mesh, kind) else { return Ok(false) };
        let mut pending = vec![(pieces.bvh().trunk(), Overlap::Partly)];
        while let Some((branch, of_parent)) = pending.pop() {
            let ranks = match self.overlap(&branch.aabb, &body.to_view, of_parent) {
                None => continue,
                Some(Overlap::Outside) if !outside => continue,
                Some(Overlap::Inside) if one_for_all => branch.ranks.start..branch.ranks.start + 1,
                Some(_) if branch.is_leaf() => branch.ranks,
                Some(overlap) => {
                    pending.extend(pieces.bvh().open(&branch).map(|inner| (inner, overlap)));
                    continue;
                }
            };
            self.explorer.spend(ranks.len())?;
            for swept in ranks.filter_map(|rank| self.sweep(body, pieces.get(rank))) {
                if is_wanted(self, swept)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// `None` if all of the box is cut away.
    fn overlap(&self, aabb: &Aabb, to_view: &DAffine3, of_parent: Overlap) -> Option<Overlap> {
        if of_parent == Overlap::Inside {
            return Some(of_parent);
        }
        let seen = SeenBox::new(aabb, to_view);
        Some(self.narrowed(self.window.overlap(&seen)?, || {
            Some(corners_of(seen.pixels(self.picker.lens)?).into_iter().collect())
        }))
    }

    fn sweep(&self, body: &Placed<'_>, piece: Piece) -> Option<Swept> {
        let uncut =
            Some(self.window.uncut(&piece.corners, &body.to_view)).filter(|uncut| !uncut.is_empty())?;
        let (polygon, overlap) = self.window.inside(uncut);
        let pixels = || Some(polygon.iter().map(|&corner| self.picker.lens.pixel_of(corner)).collect());
        Some(Swept { piece, overlap: self.narrowed(overlap, pixels), polygon })
    }

    /// From how something lies to the window, to how it lies to the region.
    fn narrowed(&self, overlap: Overlap, pixels: impl FnOnce() -> Option<Polygon<DVec2>>) -> Overlap {
        if overlap == Overlap::Outside || self.region.is_rectangle() {
            return overlap;
        }
        overlap.min(pixels().map_or(Overlap::Partly, |pixels| self.region.overlap(&pixels)))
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
                    self.sees_any(&samples)?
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

    fn tally(&mut self, body: &Placed<'_>, kind: SubshapeKind) -> Result<BTreeMap<u64, Tally>, ViewError> {
        let (mut tallies, is_face) = (BTreeMap::<_, Tally>::new(), kind == SubshapeKind::Face);
        let id_of = |piece: &Piece| {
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
            Some(sightings) => {
                Ok(sightings.shows(instance, Some(subshape)) || self.sees_any(&tally.samples)?)
            }
        }
    }

    fn sees_any(&self, samples: &[DVec3]) -> Result<bool, ViewError> {
        let spread = samples.iter().step_by(samples.len().div_ceil(SAMPLES).max(1));
        self.sightings.as_ref().map_or(Ok(false), |sightings| sightings.sees_surface(spread.copied()))
    }

    fn sees_stroke(&self, swept: &Swept, radius: f64) -> Result<bool, ViewError> {
        let sightings = self.sightings.as_ref().filter(|_| swept.overlap != Overlap::Outside);
        sightings.map_or(Ok(false), |sightings| sightings.sees_stroke(&swept.polygon, radius))
    }

    /// The middle of a triangle that could be seen.
    fn sample(&self, body: &Placed<'_>, Swept { piece, overlap, polygon }: &Swept) -> Option<DVec3> {
        (*overlap != Overlap::Outside && body.faces_the_eye(self.picker.lens, piece))
            .then(|| polygon.iter().sum::<DVec3>() / polygon.len() as f64)
    }

    fn is_enough(&self, tally: &Tally) -> bool {
        tally.is_touched && !(self.must_enclose && tally.is_spilled)
    }
}

impl Reach {
    const TOUCHING: Self = Self { outside: false, one_for_all: false };
}

impl Tally {
    fn add(&mut self, overlap: Overlap) {
        self.is_touched |= overlap != Overlap::Outside;
        self.is_spilled |= overlap != Overlap::Inside;
    }
}

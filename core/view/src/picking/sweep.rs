//! Finds what lies in a region.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_geometry::{Aabb, Material, Mesh, PieceKind, Pieces, SubshapeKind, affine};
use pleach_scene::explore::{Cell, Explorer};
use pleach_scene::{Instance, Subshape};

use super::Picker;
use super::sightings::{Sightings, signed_area};
use super::window::{Polygon, SeenBox, Window, pieces_to_view, stroke_radius};
use crate::region::{Overlap, bounds_of, corners_of};
use crate::{Containment, Occlusion, Region, ViewError};

/// How many triangles of a body are tried before its pixels are.
const SAMPLES: usize = 12;

pub(super) struct Sweep<'a> {
    picker: &'a Picker<'a>,
    region: &'a Region,
    window: Window,
    explorer: Explorer<'a>,
    sightings: Sightings<'a>,
    must_enclose: bool,
    must_see: bool,
}

/// One body of one instance.
struct Placed<'a> {
    index: usize,
    mesh: &'a Mesh,
    material: &'a Material,
    to_view: DAffine3,
}

/// A piece that is not cut away.
struct Swept {
    number: u64,
    overlap: Overlap,
    /// What the region's rectangle holds of it, in view space.
    polygon: Polygon<DVec3>,
}

/// What is known of one subshape.
#[derive(Default)]
struct Tally {
    is_touched: bool,
    is_spilled: bool,
    /// Those of its pieces in the region that could be in sight, if that matters.
    pieces: Vec<Polygon<DVec3>>,
}

impl<'a> Sweep<'a> {
    pub(super) fn new(picker: &'a Picker<'a>, region: &'a Region) -> Self {
        let ([min, max], picture) = (region.bounds(), picker.lens.picture());
        // A triangle that is cut down to the very bounds of a lasso could touch it without crossing it.
        let room = if region.is_rectangle() { 0.0 } else { 1.0 };
        let (min, max) = (min - room, max + room);
        Self {
            picker,
            region,
            window: Window::new(picker, [min.max(picture[0]), max.min(picture[1])]),
            explorer: Explorer::new(picker.scene, &picker.rays),
            sightings: Sightings::new(picker, region),
            must_enclose: picker.options.containment == Containment::Enclosed,
            must_see: picker.options.occlusion == Occlusion::VisibleOnly,
        }
    }

    pub(super) fn instances(mut self) -> Result<Vec<Instance>, ViewError> {
        let mut found = Vec::new();
        self.visit_parts(|sweep, cell, instance, overlap| {
            if (overlap == Overlap::Inside || sweep.holds(cell)?)
                && (!sweep.must_see || sweep.sees(cell, instance)?)
            {
                found.push(instance.clone());
            }
            Ok(())
        })?;
        Ok(found)
    }

    pub(super) fn subshapes(mut self) -> Result<Vec<(Instance, Subshape)>, ViewError> {
        let (mut found, asked) = (Vec::new(), &self.picker.options.subshapes);
        let kinds = [SubshapeKind::Face, SubshapeKind::Edge, SubshapeKind::Vertex];
        self.visit_parts(|sweep, cell, instance, _| {
            for body in sweep.bodies(cell) {
                for kind in kinds.into_iter().filter(|kind| asked.contains(kind)) {
                    for (id, tally) in sweep.tally(&body, kind)? {
                        let subshape = Subshape { body: body.index, kind, id };
                        if sweep.counts(&tally, instance, subshape)? {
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

    /// Visits each part whose box may reach into the region.
    fn visit_parts(
        &mut self,
        mut visit: impl FnMut(&mut Self, &Cell, &Instance, Overlap) -> Result<(), ViewError>,
    ) -> Result<(), ViewError> {
        let root = self.explorer.root(self.picker.lens.camera().world_to_view());
        let mut pending: Vec<_> = root.map(|root| (root, Overlap::Partly)).into_iter().collect();
        while let Some((cell, of_parent)) = pending.pop() {
            match (self.overlap(cell.aabb(), cell.transform(), of_parent), cell.part()) {
                (None | Some(Overlap::Outside), _) => {}
                (Some(overlap), Some(instance)) => visit(self, &cell, instance, overlap)?,
                (Some(overlap), None) => {
                    pending.extend(self.explorer.open(&cell)?.into_iter().map(|inner| (inner, overlap)))
                }
            }
        }
        Ok(())
    }

    /// Visits the pieces that touch the region, and if it must enclose, the others that are not cut away.
    /// `one_for_all` lets one piece stand for a whole branch that is inside.
    fn visit_pieces(
        &mut self,
        body: &Placed<'_>,
        kind: PieceKind,
        one_for_all: bool,
        mut visit: impl FnMut(&Self, Swept) -> Result<ControlFlow<()>, ViewError>,
    ) -> Result<ControlFlow<()>, ViewError> {
        let Some(pieces) = Pieces::of(body.mesh, kind) else { return Ok(ControlFlow::Continue(())) };
        let mut pending = vec![(pieces.bvh().trunk(), Overlap::Partly)];
        while let Some((branch, of_parent)) = pending.pop() {
            let ranks = match self.overlap(&branch.aabb, &body.to_view, of_parent) {
                None => continue,
                Some(Overlap::Outside) if !self.must_enclose => continue,
                Some(Overlap::Inside) if one_for_all => branch.ranks.start..branch.ranks.start + 1,
                Some(_) if branch.is_leaf() => branch.ranks,
                Some(overlap) => {
                    pending.extend(pieces.bvh().open(&branch).map(|inner| (inner, overlap)));
                    continue;
                }
            };
            self.explorer.spend(ranks.len())?;
            for swept in ranks.filter_map(|rank| self.sweep(body, &pieces, rank)) {
                if visit(self, swept)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// `None` if all of the box is cut away.
    fn overlap(&self, aabb: &Aabb, to_view: &DAffine3, of_parent: Overlap) -> Option<Overlap> {
        if of_parent == Overlap::Inside {
            return Some(of_parent);
        }
        let seen = SeenBox::new(aabb, to_view);
        let overlap = self.window.overlap(&seen)?;
        if overlap == Overlap::Outside || self.region.is_rectangle() {
            return Some(overlap);
        }
        let pixels = seen.pixels(self.picker.lens);
        Some(overlap.min(pixels.map_or(Overlap::Partly, |pixels| self.region.overlap(&corners_of(pixels)))))
    }

    fn sweep(&self, body: &Placed<'_>, pieces: &Pieces<'_>, rank: u32) -> Option<Swept> {
        let piece = pieces.get(rank);
        let uncut =
            Some(self.window.uncut(&piece.corners, &body.to_view)).filter(|uncut| !uncut.is_empty())?;
        let (polygon, is_whole) = self.window.inside(uncut);
        let overlap = match is_whole {
            _ if polygon.is_empty() => Overlap::Outside,
            true => Overlap::Inside,
            false => Overlap::Partly,
        };
        let is_settled = overlap == Overlap::Outside || self.region.is_rectangle();
        let overlap =
            if is_settled { overlap } else { overlap.min(self.region.overlap(&self.pixels(&polygon))) };
        Some(Swept { number: piece.number, overlap, polygon })
    }

    /// Whether the region holds enough of a part.
    fn holds(&mut self, cell: &Cell) -> Result<bool, ViewError> {
        let mut tally = Tally::default();
        for body in self.bodies(cell) {
            let flow = self.visit_pieces(&body, PieceKind::Elements, true, |sweep, swept| {
                tally.add(swept.overlap);
                Ok(stop_if(if sweep.must_enclose { tally.is_spilled } else { tally.is_touched }))
            })?;
            if flow.is_break() {
                break;
            }
        }
        Ok(self.is_enough(&tally))
    }

    fn sees(&mut self, cell: &Cell, instance: &Instance) -> Result<bool, ViewError> {
        for body in self.bodies(cell) {
            let is_seen =
                match (stroke_radius(body.mesh, body.material), Pieces::of(body.mesh, PieceKind::Elements)) {
                    (None, Some(pieces)) => {
                        let (all, lens) = (pieces.bvh().trunk(), self.picker.lens);
                        let ranks = all.ranks.clone().step_by(all.ranks.len().div_ceil(SAMPLES));
                        let swept = ranks.filter_map(|rank| self.sweep(&body, &pieces, rank));
                        let facing = swept.filter(|swept| self.faces_the_eye(&body, swept));
                        let samples: Vec<_> = facing.map(|swept| middle(&swept.polygon)).collect();
                        let pixels =
                            SeenBox::new(&all.aabb, &body.to_view).pixels(lens).unwrap_or(lens.picture());
                        self.sightings.sees_surface(&(instance.clone(), None), &samples, pixels)?
                    }
                    (radius, _) => {
                        let flow = self.visit_pieces(&body, PieceKind::Elements, false, |sweep, swept| {
                            let is_touched = swept.overlap != Overlap::Outside;
                            Ok(stop_if(
                                is_touched
                                    && sweep.sightings.sees_stroke(&swept.polygon, radius.unwrap_or(0.0))?,
                            ))
                        })?;
                        flow.is_break()
                    }
                };
            if is_seen {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn tally(&mut self, body: &Placed<'_>, kind: SubshapeKind) -> Result<BTreeMap<u64, Tally>, ViewError> {
        let mut tallies = BTreeMap::<_, Tally>::new();
        let pieces = match kind {
            SubshapeKind::Face => PieceKind::Elements,
            SubshapeKind::Edge => PieceKind::Edges,
            SubshapeKind::Vertex => PieceKind::Vertices,
        };
        let is_face = kind == SubshapeKind::Face;
        let _ = self.visit_pieces(body, pieces, false, |sweep, swept| {
            let id =
                if is_face { body.mesh.subshapes().face_of(swept.number as u32) } else { Some(swept.number) };
            if let Some(tally) = id.map(|id| tallies.entry(id).or_default()) {
                tally.add(swept.overlap);
                if sweep.must_see
                    && swept.overlap != Overlap::Outside
                    && (!is_face || sweep.faces_the_eye(body, &swept))
                {
                    tally.pieces.push(swept.polygon);
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(tallies)
    }

    fn counts(&mut self, tally: &Tally, instance: &Instance, subshape: Subshape) -> Result<bool, ViewError> {
        if !(self.must_see && self.is_enough(tally)) {
            return Ok(self.is_enough(tally));
        }
        if subshape.kind == SubshapeKind::Face {
            let spread = tally.pieces.iter().step_by(tally.pieces.len().div_ceil(SAMPLES).max(1));
            let samples: Vec<_> = spread.map(|polygon| middle(polygon)).collect();
            let pixels = bounds_of(tally.pieces.iter().flat_map(|polygon| self.pixels(polygon)));
            return self.sightings.sees_surface(&(instance.clone(), Some(subshape)), &samples, pixels);
        }
        for ends in &tally.pieces {
            if self.sightings.sees_stroke(ends, 0.0)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_enough(&self, tally: &Tally) -> bool {
        tally.is_touched && !(self.must_enclose && tally.is_spilled)
    }

    fn faces_the_eye(&self, body: &Placed<'_>, swept: &Swept) -> bool {
        let area = signed_area(&self.pixels(&swept.polygon));
        area != 0.0 && (body.material.two_sided || (area > 0.0) != affine::mirrors(&body.to_view.matrix3))
    }

    fn pixels(&self, polygon: &[DVec3]) -> Polygon<DVec2> {
        polygon.iter().map(|&corner| self.picker.lens.pixel_of(corner)).collect()
    }

    fn bodies(&self, cell: &Cell) -> impl Iterator<Item = Placed<'a>> + use<'a> {
        let to_view = *cell.transform();
        self.explorer.bodies(cell).filter_map(move |(index, body, material)| {
            let mesh = body.mesh()?;
            Some(Placed { index, mesh, material, to_view: pieces_to_view(mesh, &to_view) })
        })
    }
}

impl Tally {
    fn add(&mut self, overlap: Overlap) {
        self.is_touched |= overlap != Overlap::Outside;
        self.is_spilled |= overlap != Overlap::Inside;
    }
}

fn middle(polygon: &[DVec3]) -> DVec3 {
    polygon.iter().sum::<DVec3>() / polygon.len() as f64
}

fn stop_if(is_done: bool) -> ControlFlow<()> {
    if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}

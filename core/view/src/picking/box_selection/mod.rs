//! Finds what lies in a region.

mod depth_buffer;
mod instances;
mod subshapes;
mod visibility;

use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_geometry::{Aabb, PickElement, PickElementKind, PickElements};
use pleach_scene::Instance;
use pleach_scene::pick_tree::{Cell, PickTree};

use super::body::Placed;
use super::frustum::{Polygon, SeenBox, Window};
use super::options::{Containment, Occlusion};
use super::picker::Picker;
use super::polygon::{Overlap, corners_of};
use super::region::Region;
use crate::error::ViewError;

use visibility::Sightings;

pub(crate) struct Sweep<'a> {
    picker: &'a Picker<'a>,
    region: &'a Region,
    window: Window,
    tree: PickTree<'a>,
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
    piece: PickElement,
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
            tree: PickTree::new(picker.scene, &picker.rays),
            sightings: must_see.then(|| Sightings::new(picker, region)).transpose()?,
            must_enclose: picker.options.containment == Containment::Enclosed,
        })
    }

    /// Visits each part whose box may reach into the region, and be in sight if it must.
    fn visit_parts(
        &mut self,
        mut visit: impl FnMut(&mut Self, &Cell, &Instance, Overlap) -> Result<(), ViewError>,
    ) -> Result<(), ViewError> {
        let root = self.tree.root(self.picker.lens.camera().world_to_view());
        let mut pending: Vec<_> = root.map(|root| (root, Overlap::Partly)).into_iter().collect();
        while let Some((cell, of_parent)) = pending.pop() {
            let is_hidden =
                |sightings: &Sightings<'_>| sightings.hides(&SeenBox::new(cell.aabb(), cell.transform()));
            match (self.overlap(cell.aabb(), cell.transform(), of_parent), cell.part()) {
                (None | Some(Overlap::Outside), _) => {}
                _ if self.sightings.as_ref().is_some_and(is_hidden) => {}
                (Some(overlap), Some(instance)) => visit(self, &cell, instance, overlap)?,
                (Some(overlap), None) => {
                    pending.extend(self.tree.open(&cell)?.into_iter().map(|inner| (inner, overlap)))
                }
            }
        }
        Ok(())
    }

    /// Whether `is_wanted` accepts any piece that is not cut away.
    fn any_piece(
        &mut self,
        body: &Placed<'_>,
        kind: PickElementKind,
        Reach { outside, one_for_all }: Reach,
        mut is_wanted: impl FnMut(&Self, Swept) -> Result<bool, ViewError>,
    ) -> Result<bool, ViewError> {
        let Some(pieces) = PickElements::of(body.mesh, kind) else { return Ok(false) };
        let mut pending = vec![(pieces.bvh().root(), Overlap::Partly)];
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
            self.tree.spend(ranks.len())?;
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

    fn sweep(&self, body: &Placed<'_>, piece: PickElement) -> Option<Swept> {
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

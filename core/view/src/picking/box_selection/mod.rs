//! Box and lasso selection: finds the instances or subshapes that lie in a region of the screen.

mod depth_buffer;
mod instances;
mod subshapes;
mod visibility;

use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_geometry::{Aabb, PickElement, PickElementKind, PickElements};
use pleach_scene::Instance;
use pleach_scene::pick_tree::{Cell, PickTree};

use super::body::ViewBody;
use super::frustum::{OrientedBox, PickFrustum, Polygon};
use super::options::{Containment, Occlusion};
use super::picker::Picker;
use super::polygon::{Overlap, corners_of};
use super::region::Region;
use crate::error::ViewError;

use visibility::VisibilityBuffer;

pub(crate) struct AreaPick<'a> {
    picker: &'a Picker<'a>,
    region: &'a Region,
    frustum: PickFrustum,
    tree: PickTree<'a>,
    /// `None` if occluded geometry counts too.
    visibility: Option<VisibilityBuffer<'a>>,
    must_enclose: bool,
}

/// Which elements of a mesh to test.
#[derive(Clone, Copy)]
struct ElementFilter {
    /// Also the elements that lie outside the region.
    outside: bool,
    /// Only one element of each BVH branch that lies wholly inside the region.
    one_per_inside_branch: bool,
}

/// A triangle, line or point that the clip planes have not removed.
struct ClippedElement {
    element: PickElement,
    overlap: Overlap,
    /// The part of the element inside the region's bounding rectangle, in view space.
    polygon: Polygon<DVec3>,
}

/// What is known of one instance or subshape.
#[derive(Default)]
struct Findings {
    is_touched: bool,
    extends_outside: bool,
    /// For a face, if occlusion matters: the centres of its triangles that face the eye.
    samples: Vec<DVec3>,
    /// For an edge or a vertex, if occlusion matters.
    is_visible: bool,
}

impl<'a> AreaPick<'a> {
    pub(super) fn new(picker: &'a Picker<'a>, region: &'a Region) -> Result<Self, ViewError> {
        let needs_visibility = picker.options.occlusion == Occlusion::VisibleOnly;
        Ok(Self {
            picker,
            region,
            frustum: PickFrustum::new(picker, picker.clamped_bounds(region)),
            tree: PickTree::new(picker.scene, &picker.rays),
            visibility: needs_visibility.then(|| VisibilityBuffer::new(picker, region)).transpose()?,
            must_enclose: picker.options.containment == Containment::Enclosed,
        })
    }

    /// Visits each part whose bounding box may reach into the region and, if occlusion matters, may be visible.
    fn visit_parts(
        &mut self,
        mut visit: impl FnMut(&mut Self, &Cell, &Instance, Overlap) -> Result<(), ViewError>,
    ) -> Result<(), ViewError> {
        self.visit_cells(
            |_| false,
            |pick, cell, overlap| cell.part().map_or(Ok(()), |part| visit(pick, cell, part, overlap)),
        )
    }

    /// As [`visit_parts`](Self::visit_parts), but a cell whose overlap `is_enough` is visited whole.
    fn visit_cells(
        &mut self,
        is_enough: impl Fn(Overlap) -> bool,
        mut visit: impl FnMut(&mut Self, &Cell, Overlap) -> Result<(), ViewError>,
    ) -> Result<(), ViewError> {
        let root = self.tree.root(self.picker.lens.camera().world_to_view());
        let mut pending: Vec<_> = root.map(|root| (root, Overlap::Partly)).into_iter().collect();
        while let Some((cell, of_parent)) = pending.pop() {
            let is_hidden = |visibility: &VisibilityBuffer<'_>| {
                visibility.hides(&OrientedBox::new(cell.aabb(), cell.transform()))
            };
            match (self.overlap(cell.aabb(), cell.transform(), of_parent), cell.part()) {
                (None | Some(Overlap::Outside), _) => {}
                _ if self.visibility.as_ref().is_some_and(is_hidden) => {}
                (Some(overlap), part) if part.is_some() || is_enough(overlap) => visit(self, &cell, overlap)?,
                (Some(overlap), _) => self.tree.open(&cell, |child| pending.push((child, overlap)))?,
            }
        }
        Ok(())
    }

    /// Whether `is_wanted` accepts any element that is not clipped away.
    fn any_element(
        &mut self,
        body: &ViewBody<'_>,
        kind: PickElementKind,
        ElementFilter { outside, one_per_inside_branch }: ElementFilter,
        mut is_wanted: impl FnMut(&Self, ClippedElement) -> Result<bool, ViewError>,
    ) -> Result<bool, ViewError> {
        let Some(elements) = PickElements::of(&body.mesh, kind) else { return Ok(false) };
        let mut pending = vec![(elements.bvh().root(), Overlap::Partly)];
        while let Some((branch, of_parent)) = pending.pop() {
            let ranks = match self.overlap(&branch.aabb, &body.to_view, of_parent) {
                None => continue,
                Some(Overlap::Outside) if !outside => continue,
                Some(Overlap::Inside) if one_per_inside_branch => branch.ranks.start..branch.ranks.start + 1,
                Some(_) if branch.is_leaf() => branch.ranks,
                Some(overlap) => {
                    pending.extend(elements.bvh().open(&branch).map(|inner| (inner, overlap)));
                    continue;
                }
            };
            self.tree.spend(ranks.len())?;
            for clipped in ranks.filter_map(|rank| self.clip_element(body, elements.get(rank))) {
                if is_wanted(self, clipped)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// `None` if all of the box is clipped away.
    fn overlap(&self, aabb: &Aabb, to_view: &DAffine3, of_parent: Overlap) -> Option<Overlap> {
        if of_parent == Overlap::Inside {
            return Some(of_parent);
        }
        let bounds = OrientedBox::new(aabb, to_view);
        Some(self.refine_overlap(self.frustum.overlap(&bounds)?, || {
            Some(corners_of(bounds.pixels(self.picker.lens)?).into_iter().collect())
        }))
    }

    fn clip_element(&self, body: &ViewBody<'_>, element: PickElement) -> Option<ClippedElement> {
        let clipped = self.frustum.clipped(&element.corners, &body.to_view);
        if clipped.is_empty() {
            return None;
        }
        let (polygon, overlap) = self.frustum.inside(clipped);
        let pixels = || Some(polygon.iter().map(|&corner| self.picker.lens.pixel_of(corner)).collect());
        Some(ClippedElement { element, overlap: self.refine_overlap(overlap, pixels), polygon })
    }

    /// Turns an overlap with the frustum of the region's bounding rectangle into an overlap with the region itself.
    fn refine_overlap(&self, overlap: Overlap, pixels: impl FnOnce() -> Option<Polygon<DVec2>>) -> Overlap {
        if overlap == Overlap::Outside || self.region.is_rectangle() {
            return overlap;
        }
        overlap.min(pixels().map_or(Overlap::Partly, |pixels| self.region.overlap(&pixels)))
    }

    fn is_stroke_visible(&self, clipped: &ClippedElement, radius: f64) -> Result<bool, ViewError> {
        match &self.visibility {
            Some(visibility) if clipped.overlap != Overlap::Outside => {
                visibility.is_stroke_visible(&clipped.polygon, radius)
            }
            _ => Ok(false),
        }
    }

    /// The centre of a triangle, if it reaches into the region and faces the eye.
    fn sample(
        &self,
        body: &ViewBody<'_>,
        ClippedElement { element, overlap, polygon }: &ClippedElement,
    ) -> Option<DVec3> {
        (*overlap != Overlap::Outside && body.survives_backface_culling(self.picker.lens, element))
            .then(|| polygon.iter().sum::<DVec3>() / polygon.len() as f64)
    }

    fn meets_containment(&self, findings: &Findings) -> bool {
        findings.is_touched && !(self.must_enclose && findings.extends_outside)
    }
}

impl ElementFilter {
    const TOUCHING: Self = Self { outside: false, one_per_inside_branch: false };
}

impl Findings {
    fn add(&mut self, overlap: Overlap) {
        self.is_touched |= overlap != Overlap::Outside;
        self.extends_outside |= overlap != Overlap::Inside;
    }
}

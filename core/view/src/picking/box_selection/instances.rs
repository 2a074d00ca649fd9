use pleach_geometry::glam::DVec3;
use pleach_geometry::{PickElementKind, PickElements};
use pleach_scene::pick_tree::{Cell, PickTree};
use pleach_scene::{Instance, Node};
use rustc_hash::FxHashSet;

use super::visibility::SAMPLES_PER_SURFACE;
use super::{AreaPick, ClippedElement, ElementFilter, Findings};
use crate::error::ViewError;
use crate::picking::body::ViewBody;
use crate::picking::frustum::PickFrustum;
use crate::picking::picker::Picker;
use crate::picking::polygon::Overlap;

impl<'a> AreaPick<'a> {
    pub(in crate::picking) fn instances(
        mut self,
        stand_in_pickers: &'a [Picker<'a>],
    ) -> Result<Vec<Instance>, ViewError> {
        let main = self.picker;
        let mut found = self.found(|_| true)?;
        if stand_in_pickers.is_empty() {
            return Ok(found);
        }
        let mut known: FxHashSet<_> = found.iter().cloned().collect();
        // A part that reaches out of the region is not enclosed, wherever its section cap lies.
        let must_enclose = self.must_enclose;
        let may_count =
            |owner: &Instance| !(must_enclose && main.scene.node(owner.node()).is_ok_and(Node::is_part));
        for picker in stand_in_pickers {
            self.picker = picker;
            self.frustum = PickFrustum::new(picker, picker.clamped_bounds(self.region));
            self.tree = PickTree::new(picker.scene, &picker.rays);
            found.extend(self.found(may_count)?.into_iter().filter(|owner| known.insert(owner.clone())));
        }
        Ok(found)
    }

    fn found(&mut self, may_count: impl Fn(&Instance) -> bool) -> Result<Vec<Instance>, ViewError> {
        let picker = self.picker;
        let mut found = Vec::new();
        let counts_occluded = self.visibility.is_none();
        self.visit_cells(
            |overlap| counts_occluded && overlap == Overlap::Inside,
            |pick, cell, overlap| {
                let Some(part) = cell.part() else {
                    let add =
                        |part| found.extend(picker.owner(&part).filter(|owner| may_count(owner)).cloned());
                    return Ok(pick.tree.for_each_part(cell, add)?);
                };
                if let Some(owner) = picker.owner(part).filter(|owner| may_count(owner))
                    && (overlap == Overlap::Inside || pick.contains_part(cell)?)
                    && pick.is_part_visible(cell, owner, overlap)?
                {
                    found.push(owner.clone());
                }
                Ok(())
            },
        )?;
        Ok(found)
    }

    /// Whether the region touches or encloses a part, as the options require.
    fn contains_part(&mut self, cell: &Cell) -> Result<bool, ViewError> {
        let mut findings = Findings::default();
        for body in ViewBody::all(&self.tree, cell) {
            let is_decided = |pick: &Self, clipped: ClippedElement| {
                findings.add(clipped.overlap);
                Ok(if pick.must_enclose { findings.extends_outside } else { findings.is_touched })
            };
            if self.any_element(
                &body,
                PickElementKind::Elements,
                ElementFilter { outside: self.must_enclose, one_per_inside_branch: true },
                is_decided,
            )? {
                break;
            }
        }
        Ok(self.meets_containment(&findings))
    }

    /// Whether a part is visible, if the options require that.
    fn is_part_visible(
        &mut self,
        cell: &Cell,
        instance: &Instance,
        overlap: Overlap,
    ) -> Result<bool, ViewError> {
        if self.visibility.as_ref().is_none_or(|visibility| visibility.shows(instance, None)) {
            return Ok(true);
        }
        for body in ViewBody::all(&self.tree, cell) {
            let is_visible = match body.stroke_radius() {
                Some(radius) => self.any_element(
                    &body,
                    PickElementKind::Elements,
                    ElementFilter::TOUCHING,
                    |pick, clipped| {
                        Ok(body.passes_alpha_test_at(clipped.element.number)
                            && pick.is_stroke_visible(&clipped, radius)?)
                    },
                )?,
                None => {
                    let samples = self.samples(&body, overlap)?;
                    self.visibility.as_ref().map_or(Ok(true), |visibility| {
                        visibility.is_surface_visible(instance, None, &samples)
                    })?
                }
            };
            if is_visible {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Points on a body that are in the region and face the eye.
    fn samples(&mut self, body: &ViewBody<'_>, overlap: Overlap) -> Result<Vec<DVec3>, ViewError> {
        let elements = PickElements::of(&body.mesh, PickElementKind::Elements);
        let count = body.mesh.element_count();
        let spread = (0..count as u32)
            .step_by(count.div_ceil(SAMPLES_PER_SURFACE))
            .filter_map(|rank| Some(elements?.get(rank)));
        let mut samples: Vec<_> =
            spread.filter_map(|element| self.sample(body, &self.clip_element(body, element)?)).collect();
        // The samples so far may all have missed the region.
        if overlap != Overlap::Inside {
            self.any_element(
                body,
                PickElementKind::Elements,
                ElementFilter { outside: false, one_per_inside_branch: true },
                |pick, clipped| {
                    samples.extend(pick.sample(body, &clipped));
                    Ok(samples.len() >= SAMPLES_PER_SURFACE * SAMPLES_PER_SURFACE)
                },
            )?;
        }
        Ok(samples)
    }
}

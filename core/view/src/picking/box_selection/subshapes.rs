use std::collections::BTreeMap;

use pleach_geometry::{PickElement, SubshapeKind};
use pleach_scene::{Instance, Subshape};

use super::{AreaPick, ElementFilter, Findings};
use crate::error::ViewError;
use crate::picking::body::ViewBody;

impl AreaPick<'_> {
    pub(in crate::picking) fn subshapes(mut self) -> Result<Vec<(Instance, Subshape)>, ViewError> {
        let mut found = Vec::new();
        let picker = self.picker;
        let kinds = [SubshapeKind::Face, SubshapeKind::Edge, SubshapeKind::Vertex];
        self.visit_parts(|pick, cell, instance, _| {
            for body in ViewBody::all(&pick.tree, cell) {
                for kind in kinds.into_iter().filter(|&kind| picker.asks_for(kind)) {
                    for (id, findings) in pick.findings(&body, kind)? {
                        let subshape = Subshape { body: body.id, kind, id };
                        if pick.meets_containment(&findings)
                            && pick.is_subshape_visible(&findings, instance, subshape)?
                        {
                            pick.tree.keep()?;
                            found.push((instance.clone(), subshape));
                        }
                    }
                }
            }
            Ok(())
        })?;
        Ok(found)
    }

    fn findings(
        &mut self,
        body: &ViewBody<'_>,
        kind: SubshapeKind,
    ) -> Result<BTreeMap<u64, Findings>, ViewError> {
        let mut by_id = BTreeMap::<_, Findings>::new();
        let is_face = kind == SubshapeKind::Face;
        let id_of = |element: &PickElement| {
            if is_face { body.mesh.subshapes().face_of(element.number as u32) } else { Some(element.number) }
        };
        self.any_element(body, kind.into(), ElementFilter::TOUCHING, |pick, clipped| {
            if let Some(findings) = id_of(&clipped.element).map(|id| by_id.entry(id).or_default()) {
                findings.add(clipped.overlap);
                if is_face {
                    if pick.visibility.is_some() {
                        findings.samples.extend(pick.sample(body, &clipped));
                    }
                } else if !findings.is_visible {
                    findings.is_visible =
                        pick.is_stroke_visible(&clipped, body.stroke_radius().unwrap_or(0.0))?;
                }
            }
            Ok(false)
        })?;
        // A subshape that does not cross the region's outline may still have a disconnected part, anywhere in the mesh.
        if self.must_enclose
            && kind != SubshapeKind::Vertex
            && by_id.values().any(|findings| self.meets_containment(findings))
        {
            self.any_element(
                body,
                kind.into(),
                ElementFilter { outside: true, one_per_inside_branch: true },
                |_, clipped| {
                    if let Some(findings) = id_of(&clipped.element).and_then(|id| by_id.get_mut(&id)) {
                        findings.add(clipped.overlap);
                    }
                    Ok(false)
                },
            )?;
        }
        Ok(by_id)
    }

    fn is_subshape_visible(
        &self,
        findings: &Findings,
        instance: &Instance,
        subshape: Subshape,
    ) -> Result<bool, ViewError> {
        match &self.visibility {
            None => Ok(true),
            Some(_) if subshape.kind != SubshapeKind::Face => Ok(findings.is_visible),
            Some(visibility) => Ok(visibility.shows(instance, Some(subshape))
                || visibility.is_surface_visible(instance, Some(subshape), &findings.samples)?),
        }
    }
}

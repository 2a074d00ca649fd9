use pleach_analysis::{Clash, Reading};
use pleach_augmentations::{Annotations, ClashMarkers, Gizmo, Label, Section};
use pleach_geometry::{Plane, require};
use pleach_scene::{AnnotationId, MeasureKind, Scope};

use super::{SharedView, State};
use crate::interop::builtins::{Overlay, own};
use crate::interop::error::{Error, ErrorCode, Result};
use crate::interop::tool::{Tool, ToolAdapter};

/// # Augmentations
impl SharedView {
    /// The overlays that are shown.
    pub fn overlays(&self) -> Result<Vec<Overlay>> {
        self.read_state(|state, _| Ok(state.builtins.overlays()))
    }

    /// Shows or hides an overlay.
    pub fn show_overlay(&self, overlay: Overlay, is_shown: bool) -> Result<()> {
        self.with_state(|State { view, builtins, .. }, _| {
            builtins.show(view.augmentations_mut(), overlay, is_shown);
            Ok(())
        })
    }

    /// Gives the selection this gizmo, or none. A drag under way is cancelled.
    pub fn set_gizmo(&self, gizmo: Option<Gizmo>) -> Result<()> {
        for step in gizmo
            .iter()
            .flat_map(|gizmo| [gizmo.snapping.grid, gizmo.snapping.angle, gizmo.snapping.scale])
            .flatten()
        {
            require(step > 0.0 && step.is_finite(), "a step to snap to", "positive and finite")?;
        }
        self.with_state(|State { view, builtins, .. }, _| {
            let own = own(view.augmentations_mut(), builtins.gizmo);
            match gizmo {
                Some(gizmo) => *own = gizmo,
                None => own.is_visible = false,
            }
            Ok(())
        })
    }

    /// Lets the user mate two parts by two clicks, with this scope, or ends that.
    pub fn set_mating(&self, scope: Option<Scope>) -> Result<()> {
        self.with_state(|State { view, builtins, .. }, _| {
            let mate = own(view.augmentations_mut(), builtins.mate);
            (mate.is_visible, mate.scope) = (scope.is_some(), scope.unwrap_or(mate.scope));
            Ok(())
        })
    }

    /// Lets the user take this kind of measurement by clicks. `None` ends that, and removes the measurements.
    pub fn set_measuring(&self, kind: Option<MeasureKind>) -> Result<()> {
        self.with_state(|State { view, builtins, .. }, _| {
            let measure = own(view.augmentations_mut(), builtins.measure);
            (measure.is_visible, measure.kind) = (kind.is_some(), kind);
            measure.measurements.retain(|_| kind.is_some());
            Ok(())
        })
    }

    /// The readings of the measurements that the user has taken, but for broken ones.
    pub fn measurements(&self) -> Result<Vec<Reading>> {
        self.read_state(|State { view, builtins, .. }, scene| {
            let all = view
                .augmentations()
                .get(builtins.measure)
                .into_iter()
                .flat_map(|measure| &measure.measurements);
            Ok(all.filter_map(|own| Some(own.measure(scene)?.reading)).collect())
        })
    }

    /// The section planes, where the user may have dragged them.
    pub fn sections(&self) -> Result<Vec<Plane>> {
        self.read(|view, scene| Ok(view.state(scene).sections))
    }

    /// Cuts the model with up to six planes. Each keeps the side to which its normal points.
    pub fn set_sections(&self, planes: &[Plane], has_handles: bool) -> Result<()> {
        self.with_state(|State { view, builtins, .. }, _| {
            require(planes.len() <= builtins.sections.len(), "the number of sections", "at most 6")?;
            for (index, id) in builtins.sections.into_iter().enumerate() {
                let section = own(view.augmentations_mut(), id);
                section.is_visible = index < planes.len();
                section.plane = planes.get(index).copied().unwrap_or(section.plane);
                section.handles = Section::new(section.plane).handles.filter(|_| has_handles);
            }
            // This drops any planes that a saved view has left over, and lets picks see the new ones at once.
            Ok(view.set_clip_planes([])?)
        })
    }

    /// Replaces the labels.
    pub fn set_labels(&self, labels: Vec<Label>) -> Result<()> {
        self.with_state(|State { view, builtins, .. }, _| {
            *own(view.augmentations_mut(), builtins.labels).labels_mut() = labels;
            Ok(())
        })
    }

    /// Shows only these annotations, or with `None` those that the document does not hide.
    pub fn show_annotations(&self, only: Option<Vec<AnnotationId>>) -> Result<()> {
        self.with_state(|State { view, builtins, .. }, scene| {
            only.iter().flatten().try_for_each(|&id| scene.annotation(id).map(drop))?;
            own(view.augmentations_mut(), builtins.annotations).only = only.map(FromIterator::from_iter);
            Ok(())
        })
    }

    /// Highlights an annotation and flies to it. `None` ends the highlight.
    pub fn focus_annotation(&self, id: Option<AnnotationId>) -> Result<()> {
        self.with_state(|State { view, builtins, .. }, scene| {
            id.map(|id| scene.annotation(id)).transpose()?;
            own(view.augmentations_mut(), builtins.annotations).selected = id;
            id.into_iter().for_each(|id| Annotations::fly_to(id, view, scene));
            Ok(())
        })
    }

    /// Marks these clashes, in place of any others.
    pub fn mark_clashes(&self, clashes: Vec<Clash>) -> Result<()> {
        self.with_state(|State { view, builtins, .. }, scene| {
            *own(view.augmentations_mut(), builtins.clashes) = ClashMarkers::new(scene, clashes);
            Ok(())
        })
    }

    /// Adds a tool, which draws over the other augmentations and gets input before them. Returns its id.
    pub fn add_tool(&self, tool: impl Tool) -> Result<u64> {
        self.with_state(|state, _| {
            let id =
                state.view.augmentations_mut().add(ToolAdapter::new(Box::new(tool), self.document.clone()));
            state.last_tool += 1;
            state.tools.insert(state.last_tool, id);
            Ok(state.last_tool)
        })
    }

    /// Cancels any drag, removes a tool, and ticks. The tool is removed even if it fails at the cancelling.
    pub fn remove_tool(&self, id: u64) -> Result<()> {
        let _hold = self.document.hold();
        let tool = self.with_state(|state, _| {
            state
                .tools
                .get(&id)
                .copied()
                .ok_or_else(|| Error::new(ErrorCode::NotFound, "the view has no such tool"))
        })?;
        let removed = self.with_document(|view, document| {
            view.cancel(document);
            Ok(view.augmentations_mut().remove(tool))
        })?;
        self.with_state(|state, _| Ok(state.tools.remove(&id)))?;
        // Dropping a tool may run the caller's code, so the view must be free by then.
        drop(removed);
        self.tick()
    }
}

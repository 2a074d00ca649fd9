use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_scene::{Gesture, Instance, SceneError, Scope, Space};

use super::constraint::Constraint;
use super::snapping::Snapping;
use crate::augmentation::{Augmentation, Context, Response};
use crate::error::{AugmentationError, ViewError};
use crate::input::{Drag, DragStep, Press, Signal, actions};
use crate::picking::{PickOptions, Snap, SnapKind};

/// A tool that moves the selection when a selected part is dragged. It draws nothing itself.
///
/// A drag is one undo step, named as in "Move Bolt by 5 mm". Each pose is computed from the first, so nothing drifts.
#[derive(Debug)]
#[non_exhaustive]
pub struct Mover {
    /// Which uses of a shared part move.
    pub scope: Scope,
    /// Where the grabbed point may go.
    pub constraint: Constraint,
    /// What the drag snaps to. If vertices, midpoints or edges are targets, the grabbed point snaps to them too.
    pub snapping: Snapping,
    active: Option<MoveDrag>,
}

#[derive(Debug)]
struct MoveDrag {
    drag: Drag,
    grabbed: DVec3,
    /// The pixel of the grabbed point at the press. The camera may move during a drag.
    first_pixel: DVec2,
    /// The moved instances, each with the transform that its link had at the press.
    items: Vec<(Instance, DAffine3)>,
    gesture: Option<Gesture>,
    snap: Option<Snap>,
}

impl Mover {
    /// A mover in the view plane, with no snapping.
    pub fn new(scope: Scope) -> Self {
        Self { scope, constraint: Constraint::default(), snapping: Snapping::default(), active: None }
    }

    /// Sets [`constraint`](Self::constraint).
    #[must_use]
    pub fn with_constraint(self, constraint: Constraint) -> Self {
        Self { constraint, ..self }
    }

    /// Sets [`snapping`](Self::snapping).
    #[must_use]
    pub fn with_snapping(self, snapping: Snapping) -> Self {
        Self { snapping, ..self }
    }

    fn grab(&self, press: &Press, context: &mut Context<'_>) -> Result<Option<MoveDrag>, ViewError> {
        let Some(drag) = Drag::new(press, context.input) else { return Ok(None) };
        let hit = context.pick(drag.origin())?;
        let scene = context.document.scene();
        // Dragging a selected face must not carry its whole part away.
        let is_whole = |item: &Instance| {
            scene.selection().contains(item) && scene.selection().subshapes(item).next().is_none()
        };
        let is_selected =
            |instance: &Instance| instance.ancestors().any(|item| item.link().is_some() && is_whole(item));
        let Some(hit) = hit.filter(|hit| is_selected(&hit.instance)) else { return Ok(None) };

        let snap = self.snapping.find(context.lens, scene, drag.origin(), context.picking)?;
        let snap = snap.filter(|snap| snap.kind != SnapKind::Face && is_selected(&snap.hit.instance));
        let grabbed = snap.map_or(hit.point, |snap| snap.hit.point);
        let placed = |item: &Instance| Some((item.clone(), scene.link(item.link()?).ok()?.transform()));
        let items = scene.selection().iter().filter(|item| is_whole(item)).filter_map(placed).collect();
        let first_pixel = context.lens.pixel_of(context.lens.to_view(grabbed));
        Ok(Some(MoveDrag { drag, grabbed, first_pixel, items, gesture: None, snap: None }))
    }

    fn move_items(&self, active: &mut MoveDrag, context: &mut Context<'_>) -> Result<(), ViewError> {
        let lens = context.lens;
        let scene = context.document.scene();
        let moving = active.items.iter().filter_map(|(item, _)| scene.follow(item).ok()?.link());
        let left_out = moving.chain(context.picking.left_out.iter().copied()).collect();
        let others = PickOptions { left_out, ..context.picking.clone() };
        active.snap = self.snapping.find(lens, scene, active.drag.position(), &others)?;
        let motion = match &active.snap {
            Some(snap) => self.constraint.restrict(snap.hit.point - active.grabbed),
            None => {
                let pixels =
                    active.drag.offset() + (active.first_pixel - lens.pixel_of(lens.to_view(active.grabbed)));
                self.snapping
                    .snap_motion(self.constraint.motion(lens, active.grabbed, pixels), self.constraint)
            }
        };

        // The view may show the items turned.
        let displacement = active
            .items
            .first()
            .and_then(|(item, _)| lens.displacement(scene, &scene.follow(item).ok()?).ok());
        let motion = displacement.map_or(motion, |own| own.matrix3.inverse() * motion);

        let gesture = match &mut active.gesture {
            Some(gesture) => gesture,
            none => none.insert(context.document.begin_gesture("Move")?),
        };
        let items = active.items.iter().map(|(item, _)| item);
        let name = context.document.scene().describe_transform(items, DAffine3::from_translation(motion));
        context.document.rename_gesture(gesture, name);
        Ok(context.document.update_gesture(gesture, |edit| {
            for (item, first) in &active.items {
                edit.set_pose([item], *first, Space::Parent, self.scope)?;
            }
            let items = active.items.iter().map(|(item, _)| item);
            edit.transform(items, DAffine3::from_translation(motion), Space::World, self.scope)
        })?)
    }

    fn apply_step(
        &mut self,
        mut active: MoveDrag,
        step: DragStep,
        context: &mut Context<'_>,
    ) -> Result<(), ViewError> {
        let outcome = match step {
            DragStep::Start | DragStep::Move => match self.move_items(&mut active, context) {
                Ok(()) => {
                    self.active = Some(active);
                    return Ok(());
                }
                failure => failure,
            },
            DragStep::Commit => {
                Ok(active.gesture.take().map_or(Ok(()), |gesture| context.document.end_gesture(gesture))?)
            }
            DragStep::Click | DragStep::Cancel => Ok(()),
        };
        if let Some(gesture) = active.gesture {
            context.document.cancel_gesture(gesture);
        }
        outcome
    }
}

impl Augmentation for Mover {
    fn snap(&self) -> Option<&Snap> {
        self.active.as_ref()?.snap.as_ref()
    }

    fn handle(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        let Some(mut active) = self.active.take() else {
            if let Signal::Press(press) = signal
                && press.starts(actions::MOVE)
            {
                self.active = self.grab(press, context)?;
            }
            return Ok(Response::Pass);
        };
        let Some(step) = active.drag.track(signal, context.input) else {
            self.active = Some(active);
            return Ok(Response::Pass);
        };
        if matches!(signal, Signal::Move { is_superseded: true, .. }) {
            self.active = Some(active);
            return Ok(Response::Claim);
        }
        let had_snapped = active.snap.is_some();
        let outcome = self.apply_step(active, step, context);
        context.requests.frame |= had_snapped != self.snap().is_some();
        match outcome {
            // An undo has ended the drag.
            Ok(()) | Err(ViewError::Scene(SceneError::GestureOver)) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(Response::claim_if(step != DragStep::Click))
    }
}

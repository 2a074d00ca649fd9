mod drag_set;
mod pivot;

use std::fmt;

use pleach_geometry::glam::{DAffine3, DMat3, DVec2, DVec3};
use pleach_scene::{Gesture, Instance, Revision, Scene, SceneError, Scope};
use pleach_view::{
    Appearance, Augmentation, AugmentationError, Context, Lens, PickOptions, Response, Segment, Signal, Snap,
    Snapping, Update, Watch,
};

use crate::manipulators::handles::{Handle, HandleStyle, Handles, Motion, Offer, Seen, Stand, Step};
use drag_set::Load;

type Review = dyn FnMut(&Proposal<'_>) -> Option<Motion> + Send;

/// Handles with which the selection is moved, turned or scaled. Of an item that is narrowed to faces, edges or
/// vertices, those alone move.
///
/// A drag is one undo step, and each pose is computed from the first. During it, or after a click on a handle, a value
/// can be typed. Enter applies it, and Esc takes everything back.
///
/// ```
/// use pleach::{Gizmo, GizmoKind, Scope, View};
///
/// let mut view = View::new([800, 600]);
/// let id = view.augmentations_mut().add(Gizmo::new(GizmoKind::Translate, Scope::ThisInstance));
/// view.augmentations_mut().get_mut(id).ok_or("it is gone")?.kind = GizmoKind::Rotate;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[non_exhaustive]
pub struct Gizmo {
    /// What it does.
    pub kind: GizmoKind,
    /// Which uses of a shared part it changes.
    pub scope: Scope,
    /// Whose axes it has.
    pub orientation: GizmoOrientation,
    /// Where it sits.
    pub pivot: GizmoPivot,
    /// Which of its axes it may move along, turn about or scale along. Handles that need another are left out.
    pub axes: [bool; 3],
    /// What drags snap to. With targets, it is the pivot that snaps to them.
    pub snapping: Snapping,
    /// How it looks.
    pub style: HandleStyle,
    /// Whether it is shown.
    pub is_visible: bool,
    review: Option<Box<Review>>,
    handles: Handles,
    stand: Option<(StandKey, Option<Stand>)>,
    edit: Option<(Load, Gesture, DAffine3)>,
    watch: Watch<Seen>,
    segment: [Segment; 1],
}

type StandKey = (Revision, Appearance, GizmoKind, GizmoOrientation, GizmoPivot);

/// What a [`Gizmo`] does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GizmoKind {
    /// It moves along three axes, in three planes or parallel to the picture. The step is named "Move".
    Translate,
    /// It turns about three axes, about the line of sight or freely. The step is named "Rotate".
    Rotate,
    /// It scales along three axes or evenly. The step is named "Scale".
    Scale,
}

/// Whose axes a [`Gizmo`] has.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum GizmoOrientation {
    /// The world's.
    #[default]
    World,
    /// The active item's.
    Local,
}

/// Where a [`Gizmo`] sits, and what it turns and scales about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum GizmoPivot {
    /// At the mean of the items' origins, or of the selected vertices.
    #[default]
    Origin,
    /// In the middle of the box around them all.
    Center,
    /// At the origin of the active item, or in the middle of its last subshape.
    Active,
}

/// What a [`Gizmo`] is about to do.
#[derive(Debug)]
#[non_exhaustive]
pub struct Proposal<'a> {
    /// The scene, as the drag has left it so far.
    pub scene: &'a Scene,
    /// What was selected and shown when the drag began.
    pub items: &'a [Instance],
    /// What is being dragged.
    pub handle: Handle,
    /// Where the gizmo was when the drag began.
    pub pivot: DVec3,
    /// Its axes, as columns.
    pub axes: DMat3,
    /// The motion since then.
    pub motion: Motion,
}

impl Proposal<'_> {
    /// The motion as a transform of the world.
    pub fn transform(&self) -> DAffine3 {
        Stand { pivot: self.pivot, axes: self.axes }.transform(self.motion)
    }
}

impl Gizmo {
    /// A gizmo with the world's axes, at the selection's origin, without snapping.
    pub fn new(kind: GizmoKind, scope: Scope) -> Self {
        let (orientation, pivot, snapping, style, review, handles, stand, edit, watch, segment) =
            Default::default();
        Self {
            kind,
            scope,
            orientation,
            pivot,
            axes: [true; 3],
            snapping,
            style,
            is_visible: true,
            review,
            handles,
            stand,
            edit,
            watch,
            segment,
        }
    }

    /// Lets the application see each motion first, and return it, another one or none. With none, a drag
    /// leaves things where they are, and a typed value where they were.
    #[must_use]
    pub fn with_review(self, review: impl FnMut(&Proposal<'_>) -> Option<Motion> + Send + 'static) -> Self {
        Self { review: Some(Box::new(review)), ..self }
    }

    /// Where it sits, unless nothing that it could move is selected.
    pub fn position(&self, scene: &Scene, lens: &Lens) -> Option<DVec3> {
        pivot::of(self, scene, lens).map(|stand| stand.pivot)
    }

    /// The handle that a click on a pixel would grab.
    pub fn handle_at(&self, scene: &Scene, lens: &Lens, pixel: impl Into<DVec2>) -> Option<Handle> {
        let stand = self.is_visible.then(|| pivot::of(self, scene, lens))?;
        let handles = &self.offered();
        Handles::at(
            &Offer { stand, handles, style: &self.style, snapping: &self.snapping, leave_out },
            lens,
            pixel.into(),
        )
    }

    /// The handle that is being dragged, or for which a value is being typed.
    pub fn held(&self) -> Option<Handle> {
        self.handles.held().map(|(handle, _)| handle)
    }

    /// It costs what the selected items cost, once for each change.
    fn stand(&mut self, scene: &Scene, lens: &Lens) -> Option<Stand> {
        if let Some((_, stand)) = self.handles.held().filter(|_| self.edit.is_some()) {
            return Some(stand);
        }
        if !self.is_visible {
            return None;
        }
        let key = (scene.revision(), lens.appearance().clone(), self.kind, self.orientation, self.pivot);
        if self.stand.as_ref().is_none_or(|(known, _)| *known != key) {
            self.stand = Some((key, pivot::of(self, scene, lens)));
        }
        self.stand.as_ref()?.1
    }

    fn offered(&self) -> Vec<Handle> {
        let each = |handle: fn(usize) -> Handle| (0..3).filter(|&axis| self.axes[axis]).map(handle);
        let free = |handles: &'static [Handle]| handles.iter().copied().filter(|_| self.axes == [true; 3]);
        let planes =
            (0..3).filter(|across| (0..3).all(|axis| axis == *across || self.axes[axis])).map(Handle::Plane);
        match self.kind {
            GizmoKind::Translate => {
                each(Handle::Arrow).chain(planes).chain(free(&[Handle::ViewPlane])).collect()
            }
            GizmoKind::Rotate => {
                each(Handle::Ring).chain(free(&[Handle::ViewRing, Handle::Trackball])).collect()
            }
            GizmoKind::Scale => each(Handle::Stretch).chain(free(&[Handle::Uniform])).collect(),
        }
    }

    fn propose(&mut self, motion: Motion, context: &mut Context<'_>) -> Result<(), SceneError> {
        let Some((handle, stand)) = self.handles.held() else { return Ok(()) };
        let (load, gesture, applied) = match &mut self.edit {
            Some(edit) => edit,
            none => {
                let name = match motion {
                    Motion::Translation(_) => "Move",
                    Motion::Rotation { .. } => "Rotate",
                    Motion::Scale(_) => "Scale",
                };
                let load = Load::of(context.document.scene(), context.lens, self.scope);
                none.insert((load, context.document.begin_gesture(name)?, DAffine3::IDENTITY))
            }
        };
        let scene = context.document.scene();
        let items = &load.items;
        let Stand { pivot, axes } = stand;
        let reviewed =
            |review: &mut Box<Review>| review(&Proposal { scene, items, handle, pivot, axes, motion });
        // A typed 250 that is refused must not leave the 25 that came before it.
        let instead = self.handles.is_typed().then(|| motion.at_rest());
        let Some(motion) = self.review.as_mut().map_or(Some(motion), reviewed).or(instead) else {
            return Ok(());
        };
        let transform = stand.transform(motion);
        context.document.update_gesture(gesture, |edit| load.carry(edit, transform))?;
        *applied = transform;
        self.handles.accept(motion);
        Ok(())
    }

    fn finish(&mut self, is_kept: bool, context: &mut Context<'_>) -> Result<(), SceneError> {
        match self.edit.take() {
            Some((_, gesture, applied)) if is_kept && applied != DAffine3::IDENTITY => {
                context.document.end_gesture(gesture)?
            }
            // A drag that has come back to its start must not leave parts made unique.
            Some((_, gesture, _)) => context.document.cancel_gesture(gesture),
            None => {}
        }
        Ok(())
    }
}

impl Augmentation for Gizmo {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let stand = self.stand(update.scene, update.lens);
        let handles = &self.offered();
        if self.handles.held().is_some_and(|(_, grabbed)| Some(grabbed) != stand) {
            self.handles.let_go();
        }
        let offer = Offer { stand, handles, style: &self.style, snapping: &self.snapping, leave_out };
        if self.watch.has_changed(update, self.handles.seen(&offer, update.lens)) {
            self.segment = [self.handles.draw(&offer, update)?];
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segment
    }

    fn snap(&self) -> Option<&Snap> {
        self.handles.snap()
    }

    fn handle(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        let stand = self.stand(context.document.scene(), context.lens);
        let handles = &self.offered();
        // An undo, an edit or the application has taken away what the handle was grabbed for.
        let is_void =
            |(handle, grabbed)| !self.is_visible || Some(grabbed) != stand || !handles.contains(&handle);
        if self.handles.held().is_some_and(is_void)
            || (self.edit.is_some() && !context.document.has_gesture())
        {
            self.handles.let_go();
            context.request_frame();
            return Ok(self.finish(false, context).map(|()| Response::Pass)?);
        }
        let offer = Offer { stand, handles, style: &self.style, snapping: &self.snapping, leave_out };
        let (response, step) = self.handles.handle(&offer, signal, context)?;
        match step {
            Some(Step::Propose(motion)) => self.propose(motion, context)?,
            Some(step) => self.finish(step == Step::Commit, context)?,
            None if self.handles.held().is_none() => self.finish(false, context)?,
            None => {}
        }
        Ok(response)
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

fn leave_out(scene: &Scene, options: &mut PickOptions) {
    options.left_out.extend(scene.selection().iter().filter_map(Instance::link));
}

impl fmt::Debug for Gizmo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gizmo").field("kind", &self.kind).field("held", &self.held()).finish_non_exhaustive()
    }
}

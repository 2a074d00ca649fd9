//! The manipulator that translates, rotates or scales the selection.

mod drag_set;
mod pivot;

use std::fmt;

use pleach_geometry::glam::{DAffine3, DMat3, DVec2, DVec3};
use pleach_scene::{Gesture, Instance, Revision, Scene, SceneError, Scope};
use pleach_view::{
    Appearance, Augmentation, AugmentationError, Context, Lens, PickOptions, Response, Segment, Signal, Snap,
    Snapping, Update, Watch,
};

use crate::manipulators::handles::{
    CoordinateSystem, Handle, HandleAction, HandleSet, HandleState, HandleStyle, Motion, RedrawKey,
};
use drag_set::DragSet;

type ReviewFn = dyn FnMut(&Proposal<'_>) -> Option<Motion> + Send;

/// A manipulator whose handles translate, rotate or scale the selection. If faces, edges or vertices of an item are
/// selected, only those move.
///
/// A drag is one undo step, and each pose is computed from the initial pose. The user can type a value during a drag,
/// or after a click on a handle. Enter applies the value, and Esc cancels the whole edit.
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
    /// Whether the gizmo translates, rotates or scales.
    pub kind: GizmoKind,
    /// Which uses of a shared part a drag changes.
    pub scope: Scope,
    /// Whether the handles follow the world's axes or the active item's.
    pub orientation: GizmoOrientation,
    /// Where the gizmo is placed.
    pub pivot: GizmoPivot,
    /// Which of the x, y and z axes are enabled. Handles that need a disabled axis are hidden.
    pub axes: [bool; 3],
    /// The snapping of drags. With snap targets, the point that snaps to them is the gizmo's pivot.
    pub snapping: Snapping,
    /// The style of the handles.
    pub style: HandleStyle,
    /// Whether dragging selected faces, edges or vertices moves just those, which deforms the mesh and drops its exact
    /// geometry. By default the whole part moves.
    pub deforms: bool,
    /// Whether the gizmo is drawn.
    pub is_visible: bool,
    review: Option<Box<ReviewFn>>,
    handles: HandleState,
    cached_system: Option<(SystemKey, Option<CoordinateSystem>)>,
    /// The drag in progress, with the transform that it last applied.
    drag: Option<(DragSet, Gesture, DAffine3)>,
    watch: Watch<RedrawKey>,
    segment: [Segment; 1],
}

type SystemKey = (Revision, Appearance, GizmoKind, GizmoOrientation, GizmoPivot);

/// The mode of a [`Gizmo`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GizmoKind {
    /// Translates along three axes, in three planes or parallel to the screen.
    Translate,
    /// Rotates about three axes, about the view direction or freely.
    Rotate,
    /// Scales along three axes or uniformly.
    Scale,
}

/// The coordinate system whose axes a [`Gizmo`] follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum GizmoOrientation {
    /// The world's axes.
    #[default]
    World,
    /// The local axes of the active item.
    Local,
}

/// The pivot of a [`Gizmo`]: the point where it is drawn, and about which it rotates and scales.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum GizmoPivot {
    /// The mean of the selected items' origins, or of the selected vertices.
    #[default]
    Origin,
    /// The centre of the selection's bounding box.
    Center,
    /// The origin of the active item, or the centre of its last selected subshape.
    Active,
}

/// A motion that a [`Gizmo`] is about to apply, for the callback of [`Gizmo::with_review`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Proposal<'a> {
    /// The scene, as the drag has left it so far.
    pub scene: &'a Scene,
    /// The items that were selected and visible when the drag began.
    pub items: &'a [Instance],
    /// The handle that is being dragged.
    pub handle: Handle,
    /// The gizmo's position when the drag began.
    pub pivot: DVec3,
    /// The gizmo's axes, as columns.
    pub axes: DMat3,
    /// The motion since the drag began.
    pub motion: Motion,
}

impl Proposal<'_> {
    /// The motion as a transform in world coordinates.
    pub fn transform(&self) -> DAffine3 {
        CoordinateSystem { pivot: self.pivot, axes: self.axes }.transform(self.motion)
    }
}

impl Gizmo {
    /// A gizmo with the world's axes, at the selection's origin, without snapping.
    pub fn new(kind: GizmoKind, scope: Scope) -> Self {
        Self {
            kind,
            scope,
            orientation: GizmoOrientation::default(),
            pivot: GizmoPivot::default(),
            axes: [true; 3],
            snapping: Snapping::default(),
            style: HandleStyle::default(),
            deforms: false,
            is_visible: true,
            review: None,
            handles: HandleState::default(),
            cached_system: None,
            drag: None,
            watch: Watch::default(),
            segment: Default::default(),
        }
    }

    /// Sets a callback that constrains or refuses each motion before it is applied. The callback returns the proposed
    /// motion, another motion or `None`. After `None`, a drag keeps its last accepted motion, and a typed value puts
    /// the items back at their start.
    #[must_use]
    pub fn with_review(self, review: impl FnMut(&Proposal<'_>) -> Option<Motion> + Send + 'static) -> Self {
        Self { review: Some(Box::new(review)), ..self }
    }

    /// The gizmo's position in world coordinates, or `None` if nothing that it could move is selected.
    pub fn position(&self, scene: &Scene, lens: &Lens) -> Option<DVec3> {
        pivot::coordinate_system(self, scene, lens).map(|system| system.pivot)
    }

    /// The handle that a click on a pixel would grab.
    pub fn handle_at(&self, scene: &Scene, lens: &Lens, pixel: impl Into<DVec2>) -> Option<Handle> {
        if !self.is_visible {
            return None;
        }
        let system = pivot::coordinate_system(self, scene, lens);
        let handles = &self.enabled_handles();
        HandleState::at(
            &HandleSet {
                system,
                handles,
                style: &self.style,
                snapping: &self.snapping,
                exclude_from_snapping,
            },
            lens,
            pixel.into(),
        )
    }

    /// The handle that is being dragged, or for which a value is being typed.
    pub fn held(&self) -> Option<Handle> {
        self.handles.held().map(|(handle, _)| handle)
    }

    /// The pivot and the axes. Computing them visits every selected item, so they are cached until something changes.
    fn coordinate_system(&mut self, scene: &Scene, lens: &Lens) -> Option<CoordinateSystem> {
        if let Some((_, system)) = self.handles.held().filter(|_| self.drag.is_some()) {
            return Some(system);
        }
        if !self.is_visible {
            return None;
        }
        let key = (
            lens.shown(scene).revision(),
            lens.appearance().clone(),
            self.kind,
            self.orientation,
            self.pivot,
        );
        if self.cached_system.as_ref().is_none_or(|(cached_key, _)| *cached_key != key) {
            self.cached_system = Some((key, pivot::coordinate_system(self, scene, lens)));
        }
        self.cached_system.as_ref()?.1
    }

    fn enabled_handles(&self) -> Vec<Handle> {
        let per_axis = |handle: fn(usize) -> Handle| (0..3).filter(|&axis| self.axes[axis]).map(handle);
        let unconstrained =
            |handles: &'static [Handle]| handles.iter().copied().filter(|_| self.axes == [true; 3]);
        let planes =
            (0..3).filter(|across| (0..3).all(|axis| axis == *across || self.axes[axis])).map(Handle::Plane);
        match self.kind {
            GizmoKind::Translate => {
                per_axis(Handle::Arrow).chain(planes).chain(unconstrained(&[Handle::ViewPlane])).collect()
            }
            GizmoKind::Rotate => {
                per_axis(Handle::Ring).chain(unconstrained(&[Handle::ViewRing, Handle::Trackball])).collect()
            }
            GizmoKind::Scale => per_axis(Handle::Stretch).chain(unconstrained(&[Handle::Uniform])).collect(),
        }
    }

    fn propose(&mut self, motion: Motion, context: &mut Context<'_>) -> Result<(), SceneError> {
        let Some((handle, system)) = self.handles.held() else { return Ok(()) };
        let (drag_set, gesture, applied) = match &mut self.drag {
            Some(drag) => drag,
            none => {
                let drag_set = DragSet::new(context.document.scene(), context.lens, self.scope, self.deforms);
                none.insert((drag_set, context.document.begin_gesture("Move")?, DAffine3::IDENTITY))
            }
        };
        let scene = context.document.scene();
        let items = &drag_set.items;
        let CoordinateSystem { pivot, axes } = system;
        let reviewed =
            |review: &mut Box<ReviewFn>| review(&Proposal { scene, items, handle, pivot, axes, motion });
        // If a typed 250 is refused, the 25 that was accepted on the way must not stay applied.
        let fallback = self.handles.is_typed().then(|| motion.to_identity());
        let Some(motion) = self.review.as_mut().map_or(Some(motion), reviewed).or(fallback) else {
            return Ok(());
        };
        let transform = system.transform(motion);
        let name = scene.describe_transform(items, transform);
        context.document.rename_gesture(gesture, name);
        context.document.update_gesture(gesture, |edit| drag_set.apply(edit, transform))?;
        *applied = transform;
        self.handles.accept(motion);
        Ok(())
    }

    fn finish(&mut self, commits: bool, context: &mut Context<'_>) -> Result<(), SceneError> {
        match self.drag.take() {
            Some((_, gesture, applied)) if commits && applied != DAffine3::IDENTITY => {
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
        let system = self.coordinate_system(update.scene, update.lens);
        let handles = &self.enabled_handles();
        if self.handles.held().is_some_and(|(_, grabbed)| Some(grabbed) != system) {
            self.handles.release();
        }
        let set = HandleSet {
            system,
            handles,
            style: &self.style,
            snapping: &self.snapping,
            exclude_from_snapping,
        };
        if self.watch.has_changed(update, self.handles.redraw_key(&set, update.lens)) {
            self.segment = [self.handles.draw(&set, update)?];
        }
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segment
    }

    fn report_segments(&self) -> &[Segment] {
        &[]
    }

    fn snap(&self) -> Option<&Snap> {
        self.handles.snap()
    }

    fn handle(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        let system = self.coordinate_system(context.document.scene(), context.lens);
        let handles = &self.enabled_handles();
        // An undo, an edit or the application may have invalidated the held handle.
        let is_stale =
            |(handle, grabbed)| !self.is_visible || Some(grabbed) != system || !handles.contains(&handle);
        if self.handles.held().is_some_and(is_stale)
            || (self.drag.is_some() && !context.document.has_gesture())
        {
            self.handles.release();
            context.request_frame();
            return Ok(self.finish(false, context).map(|()| Response::Pass)?);
        }
        let set = HandleSet {
            system,
            handles,
            style: &self.style,
            snapping: &self.snapping,
            exclude_from_snapping,
        };
        let (response, action) = self.handles.handle(&set, signal, context)?;
        match action {
            Some(HandleAction::Propose(motion)) => self.propose(motion, context)?,
            Some(action) => self.finish(action == HandleAction::Commit, context)?,
            None if self.handles.held().is_none() => self.finish(false, context)?,
            None => {}
        }
        Ok(response)
    }

    fn is_visible(&self) -> bool {
        self.is_visible
    }
}

fn exclude_from_snapping(scene: &Scene, options: &mut PickOptions) {
    options.left_out.extend(scene.selection().iter().filter_map(Instance::link));
}

impl fmt::Debug for Gizmo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gizmo").field("kind", &self.kind).field("held", &self.held()).finish_non_exhaustive()
    }
}

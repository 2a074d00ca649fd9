//! Draggable handles, for gizmos and section planes alike. Handles are laid out in pixels, so they have a
//! constant size, nothing clips or hides them, and they are picked exactly where they are drawn.

mod active_handle;
mod drawing;
mod layout;
mod motion;
mod numeric_input;

use pleach_geometry::Color;
use pleach_geometry::glam::DVec2;
use pleach_scene::Scene;
use pleach_view::{
    Button, Context, DragStep, Key, Lens, PickOptions, PointerId, Press, Response, Signal, Snap, Snapping,
    Source, ViewError, actions,
};

use crate::common::style::axis_colors;
use active_handle::ActiveHandle;
pub(crate) use drawing::RedrawKey;
pub(crate) use motion::CoordinateSystem;
pub use motion::Motion;

/// How far from a handle the pointer still hits it, in pixels.
const PICK_TOLERANCE: f64 = 7.0;
const TOUCH_PICK_TOLERANCE: f64 = 16.0;

/// A draggable part of a manipulator. The numbers 0, 1 and 2 name the x, y and z axes of the manipulator's own
/// coordinate system.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Handle {
    /// Translates along an axis.
    Arrow(usize),
    /// Translates in the plane that is perpendicular to an axis.
    Plane(usize),
    /// Translates parallel to the screen.
    ViewPlane,
    /// Rotates about an axis.
    Ring(usize),
    /// Rotates about the view direction.
    ViewRing,
    /// Rotates freely.
    Trackball,
    /// Scales along an axis.
    Stretch(usize),
    /// Scales uniformly.
    Uniform,
}

/// The size and the colours of a manipulator's handles.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct HandleStyle {
    /// The length of an arrow, in pixels.
    pub size: f64,
    /// The colours of the x, y and z handles.
    pub axis_colors: [Color; 3],
    /// The colour of the handles that belong to no axis.
    pub neutral: Color,
    /// The style of the readout, which shows the value during a drag.
    pub text: pleach_view::TextStyle,
}

/// The handles that an augmentation shows at one moment, and their settings.
pub(crate) struct HandleSet<'a> {
    pub(crate) system: Option<CoordinateSystem>,
    pub(crate) handles: &'a [Handle],
    pub(crate) style: &'a HandleStyle,
    pub(crate) snapping: &'a Snapping,
    /// Excludes from snapping the geometry that moves with the handles.
    pub(crate) exclude_from_snapping: fn(&Scene, &mut PickOptions),
}

/// What the augmentation that owns the handles must do.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum HandleAction {
    /// Apply this motion, which is measured from the start of the drag, and then [accept](HandleState::accept) it.
    Propose(Motion),
    Commit,
    Cancel,
}

/// Which handle is under the pointer, and which is held.
#[derive(Debug, Default)]
pub(crate) struct HandleState {
    pointer: Option<DVec2>,
    active: Option<ActiveHandle>,
}

impl HandleState {
    /// The held handle, and the coordinate system at the time that it was grabbed.
    pub(crate) fn held(&self) -> Option<(Handle, CoordinateSystem)> {
        self.active.as_ref().filter(|active| active.is_engaged()).map(|active| (active.handle, active.system))
    }

    pub(crate) fn snap(&self) -> Option<&Snap> {
        self.active.as_ref()?.snap.as_ref()
    }

    pub(crate) fn accept(&mut self, motion: Motion) {
        if let Some(active) = &mut self.active {
            active.accepted = Some(motion);
        }
    }

    pub(crate) fn is_typed(&self) -> bool {
        self.active.as_ref().is_some_and(|active| !active.typed_input.is_empty())
    }

    pub(crate) fn release(&mut self) {
        self.active = None;
    }

    pub(crate) fn at(set: &HandleSet<'_>, lens: &Lens, pixel: DVec2) -> Option<Handle> {
        layout::handle_at(set, lens, pixel, PICK_TOLERANCE)
    }

    pub(crate) fn hovered(&self, set: &HandleSet<'_>, lens: &Lens) -> Option<Handle> {
        Self::at(set, lens, self.pointer?)
    }

    pub(crate) fn handle(
        &mut self,
        set: &HandleSet<'_>,
        signal: &Signal,
        context: &mut Context<'_>,
    ) -> Result<(Response, Option<HandleAction>), ViewError> {
        let before = (self.hovered(set, context.lens), self.held());
        let can_hover = self.active.is_some() || context.input.buttons().held().len() == 0;
        match signal {
            Signal::Move { position, .. } => self.pointer = Some(*position).filter(|_| can_hover),
            Signal::Leave => self.pointer = None,
            _ => {}
        }
        let (mut response, action) = match (self.active.take(), signal) {
            (Some(active), _) => self.continue_drag(active, set, signal, context)?,
            (None, Signal::Press(press)) => (self.grab(set, press, context), None),
            (None, _) => (Response::Pass, None),
        };
        let hovered = self.hovered(set, context.lens);
        if matches!(signal, Signal::Move { .. })
            && self.active.is_none()
            && hovered.is_some_and(Handle::takes_clicks)
        {
            response = Response::Claim;
        }
        if action.is_some() || before != (hovered, self.held()) {
            context.request_frame();
        }
        Ok((response, action))
    }

    fn grab(&mut self, set: &HandleSet<'_>, press: &Press, context: &Context<'_>) -> Response {
        let is_touch =
            context.input.pointer().is_some_and(|pointer| matches!(pointer.id, PointerId::Touch(_)));
        // With Ctrl a press toggles the selection, but on a handle it starts a drag that snaps.
        let is_grab = press.starts(actions::MOVE) || (press.starts(actions::SELECT_TOGGLE) && !is_touch);
        let grab = |pixel| {
            let handle = layout::handle_at(
                set,
                context.lens,
                pixel,
                if is_touch { TOUCH_PICK_TOLERANCE } else { PICK_TOLERANCE },
            )?;
            ActiveHandle::new(handle, set.system?, set.style.size, press, context)
        };
        self.active = press.position.filter(|_| is_grab).and_then(grab);
        Response::claim_if(self.held().is_some())
    }

    fn continue_drag(
        &mut self,
        mut active: ActiveHandle,
        set: &HandleSet<'_>,
        signal: &Signal,
        context: &mut Context<'_>,
    ) -> Result<(Response, Option<HandleAction>), ViewError> {
        let was_engaged = active.is_engaged();
        let is_typing = active.drag.is_over();
        let ended = |action| Ok((Response::claim_if(was_engaged), Some(action)));
        let (is_claimed, is_changed) = match (active.drag.track(signal, context.input), signal) {
            (_, Signal::Cancel) => return ended(HandleAction::Cancel),
            // After a click, the handle stays held and waits for a typed value.
            (Some(DragStep::Click), _) if was_engaged && active.typed_input.is_empty() => {
                context.request_frame();
                (true, false)
            }
            (Some(DragStep::Click | DragStep::Commit), _) => return ended(HandleAction::Commit),
            (Some(_), Signal::Move { is_superseded, .. }) => (true, !is_superseded),
            (_, Signal::Press(press)) => match press.source {
                Source::Key(Key::Enter | Key::NumpadEnter) if was_engaged => {
                    return ended(HandleAction::Commit);
                }
                Source::Key(key) if was_engaged && active.typed_input.press_key(key) => (true, true),
                Source::Button(Button::Secondary) if was_engaged && active.drag.source() != press.source => {
                    return ended(HandleAction::Cancel);
                }
                Source::Button(_) if is_typing && active.typed_input.is_empty() => {
                    return Ok((self.grab(set, press, context), Some(HandleAction::Cancel)));
                }
                Source::Button(_) if is_typing => return ended(HandleAction::Commit),
                _ => (false, press.starts(actions::SWITCH_SNAPPING) && active.drag.is_dragging()),
            },
            (_, Signal::Release(Source::Key(_))) => (false, active.drag.is_dragging()),
            _ => (false, false),
        };
        let motion = if is_changed { Some(active.motion(set, context)?) } else { None };
        self.active = Some(active);
        Ok((Response::claim_if(is_claimed), motion.map(HandleAction::Propose)))
    }
}

impl Handle {
    /// The trackball covers the parts around it, and those must stay clickable.
    fn takes_clicks(self) -> bool {
        self != Self::Trackball
    }

    pub(crate) fn axis(self) -> Option<usize> {
        match self {
            Self::Arrow(axis) | Self::Plane(axis) | Self::Ring(axis) | Self::Stretch(axis) => Some(axis),
            _ => None,
        }
    }

    /// The axis of each value that the readout shows and the user can type. `None` marks a value that has no axis.
    fn value_axes(self) -> Vec<Option<usize>> {
        match self {
            Self::Plane(across) => (0..3).filter(|&axis| axis != across).map(Some).collect(),
            Self::ViewPlane => (0..3).map(Some).collect(),
            Self::Trackball => Vec::new(),
            _ => vec![self.axis()],
        }
    }
}

impl Default for HandleStyle {
    fn default() -> Self {
        Self {
            size: 96.0,
            axis_colors: axis_colors(),
            neutral: Color::hex(0xeef1f5),
            text: Default::default(),
        }
    }
}

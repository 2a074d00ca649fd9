//! Handles that are dragged, for gizmos and section planes alike. They are laid out in pixels, so they have a constant
//! size, nothing cuts or hides them, and they are picked just where they are drawn.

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
use active_handle::Grip;
pub(crate) use drawing::Seen;
pub use motion::Motion;
pub(crate) use motion::Stand;

/// How many pixels away a handle is still hit.
const REACH: f64 = 7.0;
const FINGERS_REACH: f64 = 16.0;

/// Something to drag. The numbers 0, 1 and 2 name the x, y and z axes of the handles' own frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Handle {
    /// Moves along an axis.
    Arrow(usize),
    /// Moves across an axis.
    Plane(usize),
    /// Moves parallel to the picture.
    ViewPlane,
    /// Turns about an axis.
    Ring(usize),
    /// Turns about the line of sight.
    ViewRing,
    /// Turns freely.
    Trackball,
    /// Scales along an axis.
    Stretch(usize),
    /// Scales evenly.
    Uniform,
}

/// How handles look.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct HandleStyle {
    /// The length of an arrow, in pixels.
    pub size: f64,
    /// The colours of x, y and z.
    pub axis_colors: [Color; 3],
    /// The colour of those that belong to no axis.
    pub neutral: Color,
    /// How the readout looks.
    pub text: pleach_view::TextStyle,
}

/// The handles that an augmentation offers at one moment.
pub(crate) struct Offer<'a> {
    pub(crate) stand: Option<Stand>,
    pub(crate) handles: &'a [Handle],
    pub(crate) style: &'a HandleStyle,
    pub(crate) snapping: &'a Snapping,
    /// Leaves out what moves with them, and so must not be snapped to.
    pub(crate) leave_out: fn(&Scene, &mut PickOptions),
}

/// What their owner must do.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Step {
    /// Put things where this motion takes them from where they were grabbed, and then [accept](Handles::accept) it.
    Propose(Motion),
    Commit,
    Cancel,
}

/// Which handle is under the pointer, and which is held.
#[derive(Debug, Default)]
pub(crate) struct Handles {
    pointer: Option<DVec2>,
    grip: Option<Grip>,
}

impl Handles {
    /// The handle in use, and where it was grabbed.
    pub(crate) fn held(&self) -> Option<(Handle, Stand)> {
        self.grip.as_ref().filter(|grip| grip.is_shown()).map(|grip| (grip.handle, grip.stand))
    }

    pub(crate) fn snap(&self) -> Option<&Snap> {
        self.grip.as_ref()?.snap.as_ref()
    }

    pub(crate) fn accept(&mut self, motion: Motion) {
        self.grip.iter_mut().for_each(|grip| grip.accepted = Some(motion));
    }

    pub(crate) fn is_typed(&self) -> bool {
        self.grip.as_ref().is_some_and(|grip| !grip.entry.is_empty())
    }

    pub(crate) fn let_go(&mut self) {
        self.grip = None;
    }

    pub(crate) fn at(offer: &Offer<'_>, lens: &Lens, pixel: DVec2) -> Option<Handle> {
        layout::handle_at(offer, lens, pixel, REACH)
    }

    pub(crate) fn hovered(&self, offer: &Offer<'_>, lens: &Lens) -> Option<Handle> {
        Self::at(offer, lens, self.pointer?)
    }

    pub(crate) fn handle(
        &mut self,
        offer: &Offer<'_>,
        signal: &Signal,
        context: &mut Context<'_>,
    ) -> Result<(Response, Option<Step>), ViewError> {
        let before = (self.hovered(offer, context.lens), self.held());
        let is_free = self.grip.is_some() || context.input.buttons().held().len() == 0;
        match signal {
            Signal::Move { position, .. } => self.pointer = Some(*position).filter(|_| is_free),
            Signal::Leave => self.pointer = None,
            _ => {}
        }
        let (mut response, step) = match (self.grip.take(), signal) {
            (Some(grip), _) => self.follow(grip, offer, signal, context)?,
            (None, Signal::Press(press)) => (self.grab(offer, press, context), None),
            (None, _) => (Response::Pass, None),
        };
        let hovered = self.hovered(offer, context.lens);
        if matches!(signal, Signal::Move { .. })
            && self.grip.is_none()
            && hovered.is_some_and(Handle::takes_clicks)
        {
            response = Response::Claim;
        }
        if step.is_some() || before != (hovered, self.held()) {
            context.request_frame();
        }
        Ok((response, step))
    }

    fn grab(&mut self, offer: &Offer<'_>, press: &Press, context: &Context<'_>) -> Response {
        let is_finger =
            context.input.pointer().is_some_and(|pointer| matches!(pointer.id, PointerId::Touch(_)));
        // With Ctrl a press toggles the selection, but on a handle it starts a drag that snaps.
        let is_grab = press.starts(actions::MOVE) || (press.starts(actions::SELECT_TOGGLE) && !is_finger);
        let grab = |pixel| {
            let handle =
                layout::handle_at(offer, context.lens, pixel, if is_finger { FINGERS_REACH } else { REACH })?;
            Grip::new(handle, offer.stand?, offer.style.size, press, context)
        };
        self.grip = press.position.filter(|_| is_grab).and_then(grab);
        Response::claim_if(self.held().is_some())
    }

    fn follow(
        &mut self,
        mut grip: Grip,
        offer: &Offer<'_>,
        signal: &Signal,
        context: &mut Context<'_>,
    ) -> Result<(Response, Option<Step>), ViewError> {
        let was_shown = grip.is_shown();
        let is_typing = grip.drag.is_over();
        let ended = |step| Ok((Response::claim_if(was_shown), Some(step)));
        let (is_claimed, is_changed) = match (grip.drag.track(signal, context.input), signal) {
            (_, Signal::Cancel) => return ended(Step::Cancel),
            // After a click on a handle, it waits for a typed value.
            (Some(DragStep::Click), _) if was_shown && grip.entry.is_empty() => {
                context.request_frame();
                (true, false)
            }
            (Some(DragStep::Click | DragStep::Commit), _) => return ended(Step::Commit),
            (Some(_), Signal::Move { is_superseded, .. }) => (true, !is_superseded),
            (_, Signal::Press(press)) => match press.source {
                Source::Key(Key::Enter | Key::NumpadEnter) if was_shown => return ended(Step::Commit),
                Source::Key(key) if was_shown && grip.entry.take(key) => (true, true),
                Source::Button(Button::Secondary) if was_shown && grip.drag.source() != press.source => {
                    return ended(Step::Cancel);
                }
                Source::Button(_) if is_typing && grip.entry.is_empty() => {
                    return Ok((self.grab(offer, press, context), Some(Step::Cancel)));
                }
                Source::Button(_) if is_typing => return ended(Step::Commit),
                _ => (false, press.starts(actions::SWITCH_SNAPPING) && grip.drag.is_dragging()),
            },
            (_, Signal::Release(Source::Key(_))) => (false, grip.drag.is_dragging()),
            _ => (false, false),
        };
        let motion = is_changed.then(|| grip.motion(offer, context)).transpose()?;
        self.grip = Some(grip);
        Ok((Response::claim_if(is_claimed), motion.map(Step::Propose)))
    }
}

impl Handle {
    /// The trackball covers the parts around it, which must still be clicked.
    fn takes_clicks(self) -> bool {
        self != Self::Trackball
    }

    pub(crate) fn axis(self) -> Option<usize> {
        match self {
            Self::Arrow(axis) | Self::Plane(axis) | Self::Ring(axis) | Self::Stretch(axis) => Some(axis),
            _ => None,
        }
    }

    /// The axes for which it has a figure to read or to type. `None` stands for a figure of no axis.
    fn figures(self) -> Vec<Option<usize>> {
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

//! Input, and the loop that handles it.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Arc;

use pleach::interop::{Error, Result, Waker, key_of_qt};
use pleach::{Event, Key, Modifiers, PickOptions, Pointer, Selector, SubshapeKind, Wheel};

use super::with;
use crate::callback::{PleachDestroy, User};
use crate::handles::PleachView;
use crate::status::PleachStatus;
use crate::values::choices::{PleachButton, PleachMouse, choices, chosen};
use crate::values::numbers::PleachVec2;
use crate::values::pointers::{PleachText, required, result};

/// The modifier keys that are held.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct PleachModifiers {
    pub shift: bool,
    /// On macOS, Command.
    pub ctrl: bool,
    pub alt: bool,
    pub meta: bool,
}

/// What a pointer has done.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachPointerAction {
    Move,
    Down,
    Up,
    /// It has left the view.
    Leave,
    /// The system has taken it away, as for a gesture of its own.
    Cancel,
}
choices! { PleachPointerAction, "the action", Move, Down, Up, Leave, Cancel }

/// An event of the mouse or of a finger.
#[repr(C)]
pub struct PleachPointerEvent {
    pub action: MaybeUninit<PleachPointerAction>,
    pub pixel: PleachVec2,
    pub button: MaybeUninit<PleachButton>,
    /// 0 for the mouse, and otherwise a number that tells the fingers apart.
    pub finger: u64,
}

/// What clicks select.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachSelecting {
    Parts,
    Faces,
    Edges,
    /// Faces, edges and vertices.
    Subshapes,
    Nothing,
}
choices! {
    PleachSelecting: Option<&'static [SubshapeKind]>, "what clicks select",
    Parts => Some(&[]), Faces => Some(&[SubshapeKind::Face]), Edges => Some(&[SubshapeKind::Edge]),
    Subshapes => Some(&[SubshapeKind::Face, SubshapeKind::Edge, SubshapeKind::Vertex]), Nothing => None,
}

/// What a view needs next. When it needs neither, the host can sleep until the next event.
#[repr(C)]
pub struct PleachNeeds {
    /// Input is queued, or something is still moving or loading.
    pub tick: bool,
    /// The picture has changed.
    pub frame: bool,
}

impl From<Modifiers> for PleachModifiers {
    fn from(held: Modifiers) -> Self {
        let [shift, ctrl, alt, meta] = [Modifiers::SHIFT, Modifiers::CTRL, Modifiers::ALT, Modifiers::META]
            .map(|own| held.contains(own));
        Self { shift, ctrl, alt, meta }
    }
}

impl PleachPointerEvent {
    fn get(&self) -> Result<Event> {
        let pointer = if self.finger == 0 {
            Pointer::mouse(self.pixel.get()?)
        } else {
            Pointer::touch(self.finger, self.pixel.get()?)
        };
        Ok(match chosen(self.action)? {
            PleachPointerAction::Move => Event::PointerMoved(pointer),
            PleachPointerAction::Down => Event::PointerDown(pointer, chosen(self.button)?),
            PleachPointerAction::Up => Event::PointerUp(pointer, chosen(self.button)?),
            PleachPointerAction::Leave => Event::PointerLeft(pointer.id),
            PleachPointerAction::Cancel => Event::PointerCancelled(pointer.id),
        })
    }
}

fn key_event(key: Key, is_down: bool) -> Event {
    if is_down { Event::KeyDown(key) } else { Event::KeyUp(key) }
}

/// Queues an event of the pointer. Like all input, it is handled by the next pleach_view_tick().
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_pointer(
    view: *mut PleachView,
    event: Option<&PleachPointerEvent>,
) -> PleachStatus {
    with(view, |own| own.push(required(event, "the event")?.get()?))
}

/// Queues a turn of the wheel, in notches. A positive y is away from the user.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_wheel(view: *mut PleachView, notches: PleachVec2) -> PleachStatus {
    with(view, |own| own.push(Event::Wheel(Wheel::Lines(notches.get()?))))
}

/// Queues a press or a release of a key, by its name in the web's KeyboardEvent.code, such as "KeyA" or "Escape".
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_key(view: *mut PleachView, code: PleachText, is_down: bool) -> PleachStatus {
    with(view, |own| {
        let code = code.get("the name of the key")?;
        own.push(key_event(
            Key::from_code(code).ok_or_else(|| Error::invalid(format!("there is no key {code:?}")))?,
            is_down,
        ))
    })
}

/// Queues a press or a release of a Qt::Key. A key that a view does not know is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_qt_key(view: *mut PleachView, key: i32, is_down: bool) -> PleachStatus {
    with(view, |own| key_of_qt(key).map_or(Ok(()), |key| own.push(key_event(key, is_down))))
}

/// Queues which modifiers are held, for a toolkit that reports them with each event and not as keys.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_set_modifiers(view: *mut PleachView, held: PleachModifiers) -> PleachStatus {
    let all = [
        (held.shift, Modifiers::SHIFT),
        (held.ctrl, Modifiers::CTRL),
        (held.alt, Modifiers::ALT),
        (held.meta, Modifiers::META),
    ];
    with(view, |own| {
        own.set_modifiers(
            all.into_iter().filter(|(is_held, _)| *is_held).fold(Modifiers::NONE, |all, (_, own)| all | own),
        )
    })
}

/// Queues the loss of the keyboard's focus, which releases all keys and cancels any drag.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_focus_lost(view: *mut PleachView) -> PleachStatus {
    with(view, |own| own.push(Event::FocusLost))
}

/// Handles the queued input, and moves animations on.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_tick(view: *mut PleachView) -> PleachStatus {
    with(view, |own| own.tick())
}

/// Tells what a view needs next.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_needs(
    view: *const PleachView,
    needs: Option<&mut MaybeUninit<PleachNeeds>>,
) -> PleachStatus {
    with(view, |own| {
        result(needs)?(own.read(|view, scene| {
            Ok(PleachNeeds { tick: view.needs_tick(scene), frame: view.needs_frame(scene) })
        })?)
    })
}

/// Calls `waker` whenever input or a change of the view or its document needs a tick or a frame, on the thread of that call. It
/// may be null.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_set_waker(
    view: *mut PleachView,
    waker: Option<extern "C" fn(user: *mut c_void) -> MaybeUninit<PleachStatus>>,
    user: *mut c_void,
    destroy: PleachDestroy,
) -> PleachStatus {
    let user = User::new(user, destroy);
    with(view, |own| own.set_waker(waker.map(|wake| Arc::new(move || user.call(|user| wake(user))) as Waker)))
}

/// Sets how the mouse navigates.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_set_mouse(
    view: *mut PleachView,
    preset: MaybeUninit<PleachMouse>,
) -> PleachStatus {
    with(view, |own| own.with(|view, _| chosen(preset).map(|bindings| *view.bindings_mut() = bindings())))
}

/// Sets what clicks select.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_set_selecting(
    view: *mut PleachView,
    selecting: MaybeUninit<PleachSelecting>,
) -> PleachStatus {
    with(view, |own| {
        let picking =
            chosen(selecting)?.map(|kinds| PickOptions::default().with_subshapes(kinds.iter().copied()));
        let selector =
            picking.map_or_else(Selector::disabled, |picking| Selector::default().with_picking(picking));
        own.with(|view, _| Ok(view.set_selector(selector)?))
    })
}

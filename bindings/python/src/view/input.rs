//! Input, and the built-in tools that handle it.

use std::sync::{Arc, Weak};

use pleach::glam::DVec2;
use pleach::{Button, Event, Gizmo, Key, Modifiers, PickOptions, Pointer, PointerId, Selector, Wheel};
use pyo3::prelude::*;

use crate::callbacks::call_back;
use crate::error::{OrRaise, invalid};
use crate::handles::View;
use crate::values::Any;
use crate::values::arrays::pixel as pixel_of;
use crate::values::names::{all_named, named, optional};
use crate::values::records::reading_record;

/// The name of the key that a `Qt.Key` stands for.
#[pyfunction]
pub(crate) fn key_of_qt(key: i32) -> Option<&'static str> {
    pleach::interop::key_of_qt(key).map(Key::code)
}

fn key_of(code: &str) -> PyResult<Key> {
    Key::from_code(code).ok_or_else(|| {
        invalid(format!(
            "there is no key {code:?}; keys have names such as \"KeyA\", \"Digit1\" and \"Escape\""
        ))
    })
}

fn mouse(pixel: &Any<'_>) -> PyResult<Pointer> {
    pixel_of(pixel, "pixel").map(Pointer::mouse)
}

impl View {
    fn push(&self, py: Python<'_>, event: Event) -> PyResult<()> {
        self.call(py, |view| view.push(event))
    }
}

#[pymethods]
impl View {
    /// Queues a move of the pointer. Like all input, it is handled by the next `tick`.
    fn pointer_move(&self, py: Python<'_>, pixel: &Any<'_>) -> PyResult<()> {
        self.push(py, Event::PointerMoved(mouse(pixel)?))
    }

    /// Queues a press of a button.
    #[pyo3(signature = (pixel, button="left"))]
    fn pointer_down(&self, py: Python<'_>, pixel: &Any<'_>, button: &str) -> PyResult<()> {
        self.push(py, Event::PointerDown(mouse(pixel)?, named::<Button>(button)?))
    }

    /// Queues a release of a button.
    #[pyo3(signature = (pixel, button="left"))]
    fn pointer_up(&self, py: Python<'_>, pixel: &Any<'_>, button: &str) -> PyResult<()> {
        self.push(py, Event::PointerUp(mouse(pixel)?, named::<Button>(button)?))
    }

    /// Queues that the pointer has left the view.
    fn pointer_leave(&self, py: Python<'_>) -> PyResult<()> {
        self.push(py, Event::PointerLeft(PointerId::Mouse))
    }

    /// Queues a turn of the wheel by some notches. Positive is away from the user.
    #[pyo3(signature = (notches, sideways=0.0))]
    fn wheel(&self, py: Python<'_>, notches: f64, sideways: f64) -> PyResult<()> {
        self.push(py, Event::Wheel(Wheel::Lines(DVec2::new(sideways, notches))))
    }

    /// Queues a press of a key, by its name in the web's `KeyboardEvent.code`, such as "KeyA".
    fn key_down(&self, py: Python<'_>, key: &str) -> PyResult<()> {
        self.push(py, Event::KeyDown(key_of(key)?))
    }

    /// Queues a release of a key.
    fn key_up(&self, py: Python<'_>, key: &str) -> PyResult<()> {
        self.push(py, Event::KeyUp(key_of(key)?))
    }

    /// Queues which of "shift", "ctrl", "alt" and "meta" are held.
    fn set_modifiers(&self, py: Python<'_>, modifiers: &Any<'_>) -> PyResult<()> {
        let held = all_named::<Modifiers>(modifiers)?.into_iter().fold(Modifiers::NONE, |all, own| all | own);
        self.call(py, |view| view.set_modifiers(held))
    }

    /// Queues the loss of the keyboard's focus, which releases all keys and cancels any drag.
    fn focus_lost(&self, py: Python<'_>) -> PyResult<()> {
        self.push(py, Event::FocusLost)
    }

    /// Handles the queued input, and moves animations on.
    fn tick(&self, py: Python<'_>) -> PyResult<()> {
        self.detached(py, |view| view.tick())
    }

    /// Whether input is queued, or something is still moving or loading.
    #[getter]
    fn needs_tick(&self, py: Python<'_>) -> PyResult<bool> {
        self.read(py, |view, scene| Ok(view.needs_tick(scene)))
    }

    /// Whether the picture has changed since it was last drawn.
    #[getter]
    fn needs_frame(&self, py: Python<'_>) -> PyResult<bool> {
        self.read(py, |view, scene| Ok(view.needs_frame(scene)))
    }

    /// Calls `waker` whenever input or a change of the view or the document needs a tick or a frame, for a widget of your own.
    fn set_waker(&self, py: Python<'_>, waker: Option<Py<PyAny>>) -> PyResult<()> {
        self.waker.remove(|_| true);
        let Some(waker) = waker else { return self.call(py, |view| view.set_waker(None)) };
        let register = |waker: Weak<Py<PyAny>>| {
            let wake = move || call_back(|py| waker.upgrade().map_or(Ok(()), |own| own.call0(py).map(drop)));
            self.call(py, |view| view.set_waker(Some(Arc::new(wake)))).map(|()| 0)
        };
        self.waker.add(waker, register).map(drop)
    }

    /// Makes the mouse navigate as in another program. By default, the right button orbits and the middle one pans.
    fn set_mouse(&self, py: Python<'_>, preset: &str) -> PyResult<()> {
        let bindings = pleach::interop::mouse_preset(preset).or_raise()?;
        self.with(py, |view, _| {
            *view.bindings_mut() = bindings;
            Ok(())
        })
    }

    /// Sets what clicks select: "part", any of "face", "edge" and "vertex", or with None nothing.
    fn set_selecting(&self, py: Python<'_>, kinds: Option<&Any<'_>>) -> PyResult<()> {
        let selector = match kinds {
            None => Selector::disabled(),
            Some(kinds) if kinds.eq("part")? => Selector::default(),
            Some(kinds) => {
                Selector::default().with_picking(PickOptions::default().with_subshapes(all_named(kinds)?))
            }
        };
        self.with(py, |view, _| Ok(view.set_selector(selector)?))
    }

    /// Gives the selection a gizmo, or with None takes it away. Each drag is one undo step. `grid` and `degrees` are steps to snap to.
    #[pyo3(signature = (kind, *, scope="this_instance", orientation="world", grid=None, degrees=None))]
    fn set_gizmo(
        &self,
        py: Python<'_>,
        kind: Option<&str>,
        scope: &str,
        orientation: &str,
        grid: Option<f64>,
        degrees: Option<f64>,
    ) -> PyResult<()> {
        let (scope, orientation) = (named(scope)?, named(orientation)?);
        let gizmo = optional(kind)?.map(|kind| {
            let mut gizmo = Gizmo::new(kind, scope);
            (gizmo.orientation, gizmo.snapping.grid, gizmo.snapping.angle) =
                (orientation, grid, degrees.map(f64::to_radians));
            gizmo
        });
        self.call(py, |view| view.set_gizmo(gizmo))
    }

    /// Lets the user mate two parts by two clicks, with this scope. None ends that.
    fn set_mating(&self, py: Python<'_>, scope: Option<&str>) -> PyResult<()> {
        let scope = optional(scope)?;
        self.call(py, |view| view.set_mating(scope))
    }

    /// Lets the user take this kind of measurement by clicks. None ends that, and removes the measurements.
    fn set_measuring(&self, py: Python<'_>, kind: Option<&str>) -> PyResult<()> {
        let kind = optional(kind)?;
        self.call(py, |view| view.set_measuring(kind))
    }

    /// The measurements that the user has taken.
    #[getter]
    fn measurements<'py>(&self, py: Python<'py>) -> PyResult<Vec<Any<'py>>> {
        let (readings, unit) = (
            self.call(py, |view| view.measurements())?,
            self.document.get().scene(py, |scene| Ok(scene.unit()))?,
        );
        readings.iter().map(|reading| reading_record(py, reading, unit)).collect()
    }
}

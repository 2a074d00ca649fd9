use pleach_scene::Document;
use pleach_view::{PointerEvent, View};

use crate::window::Window;

/// The argument of the callback that [`Viewer::run_with`](crate::Viewer::run_with) calls after each tick.
#[derive(Debug)]
#[non_exhaustive]
pub struct Tick<'a> {
    /// The document.
    pub document: &'a mut Document,
    /// The view. Its [`input`](View::input) says what was pressed.
    pub view: &'a mut View,
    /// The window.
    pub window: &'a mut Window,
    /// The pointer events on instances that have asked for them.
    pub events: Vec<PointerEvent>,
    pub(crate) title: &'a mut String,
    pub(crate) is_closing: &'a mut bool,
}

impl Tick<'_> {
    /// Changes the window's title. Setting the same one again costs nothing.
    pub fn set_title(&mut self, title: &str) {
        if self.title != title {
            title.clone_into(self.title);
            self.window.winit().set_title(title);
        }
    }

    /// Closes the window, once the callback has returned.
    pub fn close(&mut self) {
        *self.is_closing = true;
    }
}

use std::time::{Duration, Instant};

use pleach_frame::RendererOptions;
use pleach_scene::Document;
use pleach_view::{Modifiers, View};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{Key, KeyCode, PhysicalKey};
use winit::window::{WindowAttributes, WindowId};

use crate::error::{TickError, WindowError};
use crate::tick::Tick;
use crate::window::Window;

const IDLE_TICK_INTERVAL: Duration = Duration::from_millis(20);

/// A viewer: one view of a document in a window, with its event loop. It draws only when something has changed.
///
/// winit allows one loop in a process, on its main thread.
///
/// ```no_run
/// let mut document = pleach::Document::new(pleach::sample::car());
/// let mut view = pleach::View::new([1024, 640]);
/// view.fit_all(document.scene())?;
/// let options = pleach::RendererOptions::default().with_backend(pleach::Backend::OpenGl);
/// pleach::window::Viewer::new("Car").with_options(options).run(&mut document, &mut view)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Viewer {
    title: String,
    options: RendererOptions,
    has_undo_keys: bool,
}

/// The winit application that a [`Viewer`] runs.
struct ViewerApp<'a, F> {
    viewer: Viewer,
    document: &'a mut Document,
    view: &'a mut View,
    after_tick: F,
    window: Option<Window>,
    is_occluded: bool,
    result: Result<(), WindowError>,
}

impl Viewer {
    /// A viewer whose window has this title.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), options: RendererOptions::default(), has_undo_keys: true }
    }

    /// Sets which backend starts, and how.
    #[must_use]
    pub fn with_options(self, options: RendererOptions) -> Self {
        Self { options, ..self }
    }

    /// Sets whether Ctrl+Z undoes, and Ctrl+Y or Ctrl+Shift+Z redoes. The shortcuts follow the letters on the keys, and
    /// are on by default.
    #[must_use]
    pub fn with_undo_keys(self, has_undo_keys: bool) -> Self {
        Self { has_undo_keys, ..self }
    }

    /// Opens a window of the view's size, and returns when it is closed or anything fails.
    ///
    /// # Panics
    ///
    /// winit panics on any thread but the main one.
    pub fn run(self, document: &mut Document, view: &mut View) -> Result<(), WindowError> {
        self.run_with(document, view, |_| Ok(()))
    }

    /// As [`run`](Self::run), with a callback after each tick. An error from the callback closes the window.
    ///
    /// ```no_run
    /// use pleach::{Document, Key, View, window::Viewer};
    ///
    /// let mut document = Document::open("car.pleach")?.latest();
    /// let mut view = View::new([1024, 640]);
    /// view.bindings_mut().bind("app:save", Key::F2);
    /// Viewer::new("Car").run_with(&mut document, &mut view, |tick| {
    ///     if tick.view.input().actions().was_pressed("app:save") {
    ///         tick.document.save()?;
    ///     }
    ///     tick.set_title(if tick.document.is_modified() { "Car*" } else { "Car" });
    ///     Ok(())
    /// })?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run_with(
        self,
        document: &mut Document,
        view: &mut View,
        after_tick: impl FnMut(&mut Tick<'_>) -> Result<(), TickError>,
    ) -> Result<(), WindowError> {
        let mut app = ViewerApp {
            viewer: self,
            document,
            view,
            after_tick,
            window: None,
            is_occluded: false,
            result: Ok(()),
        };
        EventLoop::new()?.run_app(&mut app)?;
        app.view.cancel(app.document);
        app.result
    }
}

impl<F: FnMut(&mut Tick<'_>) -> Result<(), TickError>> ViewerApp<'_, F> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), WindowError> {
        let size = LogicalSize::<u32>::from(self.view.size().max([1; 2].into()).to_array());
        let attributes = WindowAttributes::default().with_title(&self.viewer.title).with_inner_size(size);
        let window = self.window.insert(Window::new(event_loop, attributes, &self.viewer.options)?);
        Ok(self.view.push(window.resized())?)
    }

    fn tick(&mut self, event_loop: &ActiveEventLoop) -> Result<(), WindowError> {
        let is_due = self.view.needs_tick(self.document.scene()) && !event_loop.exiting();
        if !is_due {
            return Ok(());
        }
        let Some(window) = &mut self.window else { return Ok(()) };
        let events = self.view.tick(self.document, Instant::now())?;
        let title = &mut self.viewer.title;
        let mut tick = Tick { document: self.document, view: self.view, window, events, title, event_loop };
        (self.after_tick)(&mut tick).map_err(WindowError::Application)
    }

    fn handle_undo_keys(&mut self, event_loop: &ActiveEventLoop, key: &KeyEvent) -> Result<(), WindowError> {
        let letter = match (&key.logical_key, key.physical_key) {
            (Key::Character(letter), _) if letter.is_ascii() => letter.to_lowercase(),
            // A keyboard for another script has the Latin letters where an American one does.
            (_, PhysicalKey::Code(KeyCode::KeyZ)) => "z".into(),
            (_, PhysicalKey::Code(KeyCode::KeyY)) => "y".into(),
            _ => return Ok(()),
        };
        if self.viewer.has_undo_keys && key.state.is_pressed() && ["z", "y"].contains(&&*letter) {
            // Earlier events must be handled first, and they tell which modifiers are held.
            self.tick(event_loop)?;
            match (&*letter, self.view.input().modifiers()) {
                ("z", Modifiers::CTRL) => _ = self.document.undo(),
                ("y", Modifiers::CTRL) => _ = self.document.redo(),
                ("z", held) if held == Modifiers::CTRL | Modifiers::SHIFT => _ = self.document.redo(),
                _ => {}
            }
        }
        Ok(())
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) -> Result<(), WindowError> {
        match event {
            WindowEvent::RedrawRequested => self.tick(event_loop)?,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                self.handle_undo_keys(event_loop, event)?
            }
            _ => {}
        }
        let Some(window) = &mut self.window else { return Ok(()) };
        let view = &mut *self.view;
        match *event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::RedrawRequested if view.size().min_element() > 0 => {
                let start = Instant::now();
                let frame = view.frame(self.document.scene())?;
                view.note_drawn(window.show(&frame)?, start.elapsed());
                view.note_shown(&frame, Instant::now());
            }
            _ => {
                if let Some(event) = window.translate(event) {
                    view.push(event)?;
                }
            }
        }
        Ok(())
    }

    fn exit_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result<(), WindowError>) {
        if result.is_err() && self.result.is_ok() {
            self.result = result;
            event_loop.exit();
        }
    }
}

impl<F: FnMut(&mut Tick<'_>) -> Result<(), TickError>> ApplicationHandler for ViewerApp<'_, F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            let result = self.open(event_loop);
            self.exit_on_error(event_loop, result);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let result = self.handle(event_loop, &event);
        self.exit_on_error(event_loop, result);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        // While frames follow each other, the tick just before each is the only one.
        if !self.view.needs_frame(self.document.scene()) {
            let result = self.tick(event_loop);
            self.exit_on_error(event_loop, result);
        }
        if let Some(window) = &self.window
            && !self.is_occluded
            && self.view.needs_frame(self.document.scene())
        {
            window.winit().request_redraw();
        }
        // After an interactive frame, the view needs ticks but no frames until it has been still for a while.
        let is_waiting = self.view.needs_tick(self.document.scene()) && !self.is_occluded;
        event_loop.set_control_flow(if is_waiting {
            ControlFlow::wait_duration(IDLE_TICK_INTERVAL)
        } else {
            ControlFlow::Wait
        });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must be dropped before the display.
        self.window = None;
    }
}

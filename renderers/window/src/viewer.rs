use std::cell::Cell;
use std::time::{Duration, Instant};

use pleach_frame::RendererOptions;
use pleach_scene::Document;
use pleach_view::{Modifiers, View};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{Key, KeyCode, PhysicalKey};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::{WindowAttributes, WindowId};

use crate::error::{TickError, WindowError, cause_of};
use crate::tick::Tick;
use crate::viewed::Viewed;
use crate::window::Window;

const IDLE_TICK_INTERVAL: Duration = Duration::from_millis(20);

/// A viewer: one view of a document in a window, with its event loop. It draws only when something has changed.
///
/// Viewers can run one after another, on the main thread. winit allows one loop in a process, so a program that has a loop
/// of its own uses a [`Window`].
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
struct ViewerApp<V, F> {
    viewer: Viewer,
    viewed: V,
    after_tick: F,
    window: Option<Window>,
    is_occluded: bool,
    is_closing: bool,
    result: Result<(), WindowError>,
}

thread_local! {
    /// winit makes only one loop in a process, even if that fails. It is `None` while it runs.
    static EVENT_LOOP: Cell<Option<Result<EventLoop<()>, String>>> =
        Cell::new(Some(EventLoop::new().map_err(cause_of)));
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
        self.run_on((document, view), after_tick)
    }

    /// As [`run_with`](Self::run_with), for a document and a view that the viewer borrows only for a moment at a time.
    #[doc(hidden)]
    pub fn run_on(
        self,
        viewed: impl Viewed,
        after_tick: impl FnMut(&mut Tick<'_>) -> Result<(), TickError>,
    ) -> Result<(), WindowError> {
        let mut app = ViewerApp {
            viewer: self,
            viewed,
            after_tick,
            window: None,
            is_occluded: false,
            is_closing: false,
            result: Ok(()),
        };
        let mut event_loop =
            EVENT_LOOP.take().ok_or(WindowError::Display("a viewer is running already".into()))?;
        let ran = event_loop.as_mut().map_err(|cause| cause.clone());
        let ran = ran.and_then(|event_loop| event_loop.run_app_on_demand(&mut app).map_err(cause_of));
        EVENT_LOOP.set(Some(event_loop));
        ran.map_err(WindowError::Display)?;
        let cancelled = app.viewed.write(|view, document| {
            view.cancel(document);
            Ok(())
        });
        app.result.and(cancelled)
    }
}

impl<V: Viewed, F: FnMut(&mut Tick<'_>) -> Result<(), TickError>> ViewerApp<V, F> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), WindowError> {
        self.viewed.read(|view, _| {
            let size = LogicalSize::<u32>::from(view.size().max([1; 2].into()).to_array());
            let attributes = WindowAttributes::default().with_title(&self.viewer.title).with_inner_size(size);
            let window = self.window.insert(Window::new(event_loop, attributes, &self.viewer.options)?);
            Ok(view.push(window.resized())?)
        })
    }

    fn tick(&mut self) -> Result<(), WindowError> {
        let Some(window) = self.window.as_mut().filter(|_| !self.is_closing) else { return Ok(()) };
        self.viewed.write(|view, document| {
            if !view.needs_tick(document.scene()) {
                return Ok(());
            }
            let events = view.tick(document, Instant::now())?;
            let (title, is_closing) = (&mut self.viewer.title, &mut self.is_closing);
            (self.after_tick)(&mut Tick { document, view, window, events, title, is_closing })
                .map_err(WindowError::Application)
        })
    }

    fn handle_undo_keys(&mut self, key: &KeyEvent) -> Result<(), WindowError> {
        let letter = match (&key.logical_key, key.physical_key) {
            (Key::Character(letter), _) if letter.is_ascii() => letter.to_lowercase(),
            // A keyboard for another script has the Latin letters where an American one does.
            (_, PhysicalKey::Code(KeyCode::KeyZ)) => "z".into(),
            (_, PhysicalKey::Code(KeyCode::KeyY)) => "y".into(),
            _ => return Ok(()),
        };
        if !(self.viewer.has_undo_keys && key.state.is_pressed() && ["z", "y"].contains(&&*letter)) {
            return Ok(());
        }
        // Earlier events must be handled first, and they tell which modifiers are held.
        self.tick()?;
        self.viewed.write(|view, document| {
            match (&*letter, view.input().modifiers()) {
                ("z", Modifiers::CTRL) => _ = document.undo(),
                ("y", Modifiers::CTRL) => _ = document.redo(),
                ("z", held) if held == Modifiers::CTRL | Modifiers::SHIFT => _ = document.redo(),
                _ => {}
            }
            Ok(())
        })
    }

    fn handle(&mut self, event: &WindowEvent) -> Result<(), WindowError> {
        match event {
            WindowEvent::RedrawRequested => self.tick()?,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.handle_undo_keys(event)?,
            _ => {}
        }
        let Some(window) = self.window.as_mut().filter(|_| !self.is_closing) else { return Ok(()) };
        self.viewed.read(|view, scene| {
            match *event {
                WindowEvent::CloseRequested | WindowEvent::Destroyed => self.is_closing = true,
                WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
                WindowEvent::RedrawRequested if view.size().min_element() > 0 => {
                    let start = Instant::now();
                    let frame = view.frame(scene)?;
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
        })
    }

    /// Asks for a frame if one is due. Returns how long the loop may sleep.
    fn prepare_to_wait(&mut self) -> Result<Option<Duration>, WindowError> {
        let longest = self.viewed.poll()?;
        // While frames follow each other, the tick just before each is the only one.
        if !self.viewed.read(|view, scene| Ok(view.needs_frame(scene)))? {
            self.tick()?;
        }
        let Some(window) = self.window.as_ref().filter(|_| !self.is_occluded) else { return Ok(longest) };
        self.viewed.read(|view, scene| {
            if view.needs_frame(scene) {
                window.winit().request_redraw();
            }
            // After an interactive frame, the view needs ticks but no frames until it has been still for a while.
            Ok(view.needs_tick(scene).then_some(IDLE_TICK_INTERVAL).or(longest))
        })
    }

    fn close_on_error<T>(&mut self, result: Result<T, WindowError>) -> Option<T> {
        self.is_closing |= result.is_err();
        match result {
            Err(error) if self.result.is_ok() => self.result = Err(error),
            result => return result.ok(),
        }
        None
    }
}

impl<V: Viewed, F: FnMut(&mut Tick<'_>) -> Result<(), TickError>> ApplicationHandler for ViewerApp<V, F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() && !self.is_closing {
            let result = self.open(event_loop);
            self.close_on_error(result);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        // The last events of an earlier viewer's window may still be queued.
        if self.window.as_ref().is_some_and(|window| window.winit().id() == id) {
            let result = self.handle(&event);
            self.close_on_error(result);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if !self.is_closing {
            let result = self.prepare_to_wait();
            let sleep = self.close_on_error(result).flatten();
            event_loop.set_control_flow(sleep.map_or(ControlFlow::Wait, ControlFlow::wait_duration));
        }
        if self.is_closing {
            // The window system learns that the window is gone only in one more turn of the loop.
            match self.window.take() {
                Some(_) => event_loop.set_control_flow(ControlFlow::Poll),
                None => event_loop.exit(),
            }
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must be dropped before the display.
        self.window = None;
    }
}

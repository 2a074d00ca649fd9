use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use pleach_frame::RendererOptions;
use pleach_scene::Document;
use pleach_view::{PointerEvent, View};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow as Wait, EventLoop};
use winit::window::{WindowAttributes, WindowId};

use crate::{Window, WindowError};

const TICK: Duration = Duration::from_millis(20);

/// One view of a document in a window, with the loop that keeps it going. It draws only when something has changed.
///
/// winit allows one loop in a process, on its main thread.
#[derive(Debug, Clone)]
pub struct Viewer {
    title: String,
    options: RendererOptions,
}

struct Running<'a, F> {
    viewer: Viewer,
    document: &'a mut Document,
    view: &'a mut View,
    after_tick: F,
    window: Option<Window>,
    is_hidden: bool,
    result: Result<(), WindowError>,
}

impl Viewer {
    /// A viewer whose window has this title.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), options: RendererOptions::default() }
    }

    /// Says which backend starts, and how.
    #[must_use]
    pub fn with_options(self, options: RendererOptions) -> Self {
        Self { options, ..self }
    }

    /// Opens a window of the view's size, and returns when it is closed or anything fails.
    pub fn run(self, document: &mut Document, view: &mut View) -> Result<(), WindowError> {
        self.run_with(document, view, |_, _, _| ControlFlow::Continue(()))
    }

    /// The same, with a call after each tick. That gets the tick's pointer events, can read the view's
    /// [`input`](View::input) and edit the document, and closes the window with `Break`.
    pub fn run_with(
        self,
        document: &mut Document,
        view: &mut View,
        after_tick: impl FnMut(&mut Document, &mut View, Vec<PointerEvent>) -> ControlFlow<()>,
    ) -> Result<(), WindowError> {
        let mut running = Running {
            viewer: self,
            document,
            view,
            after_tick,
            window: None,
            is_hidden: false,
            result: Ok(()),
        };
        EventLoop::new()?.run_app(&mut running)?;
        running.view.cancel(running.document);
        running.result
    }
}

impl<F: FnMut(&mut Document, &mut View, Vec<PointerEvent>) -> ControlFlow<()>> Running<'_, F> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), WindowError> {
        let size = LogicalSize::<u32>::from(self.view.size().max([1; 2].into()).to_array());
        let attributes = WindowAttributes::default().with_title(&self.viewer.title).with_inner_size(size);
        let window = self.window.insert(Window::new(event_loop, attributes, &self.viewer.options)?);
        Ok(self.view.push(window.resized())?)
    }

    fn tick(&mut self, event_loop: &ActiveEventLoop) -> Result<(), WindowError> {
        if self.view.needs_tick(self.document.scene()) {
            let events = self.view.tick(self.document, Instant::now())?;
            if (self.after_tick)(self.document, self.view, events).is_break() {
                event_loop.exit();
            }
        }
        Ok(())
    }

    fn handle(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) -> Result<(), WindowError> {
        if *event == WindowEvent::RedrawRequested {
            self.tick(event_loop)?;
        }
        let (Some(window), view) = (&mut self.window, &mut *self.view) else { return Ok(()) };
        match *event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Occluded(is_hidden) => self.is_hidden = is_hidden,
            WindowEvent::RedrawRequested if view.size().min_element() > 0 => {
                let (start, frame) = (Instant::now(), view.frame(self.document.scene())?);
                view.note_drawn(window.show(&frame)?, start.elapsed());
                view.note_shown(&frame, Instant::now());
            }
            _ => window.translate(event).map_or(Ok(()), |event| view.push(event))?,
        }
        Ok(())
    }

    fn stop_on(&mut self, event_loop: &ActiveEventLoop, result: Result<(), WindowError>) {
        if result.is_err() && self.result.is_ok() {
            self.result = result;
            event_loop.exit();
        }
    }
}

impl<F: FnMut(&mut Document, &mut View, Vec<PointerEvent>) -> ControlFlow<()>> ApplicationHandler
    for Running<'_, F>
{
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_none() {
            let result = self.open(event_loop);
            self.stop_on(event_loop, result);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let result = self.handle(event_loop, &event);
        self.stop_on(event_loop, result);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        // While frames follow each other, the tick just before each is the only one.
        if !self.view.needs_frame(self.document.scene()) {
            let result = self.tick(event_loop);
            self.stop_on(event_loop, result);
        }
        if let Some(window) =
            self.window.as_ref().filter(|_| !self.is_hidden && self.view.needs_frame(self.document.scene()))
        {
            window.winit().request_redraw();
        }
        // After a draft, the view waits for a lull without needing frames.
        let is_waiting = self.view.needs_tick(self.document.scene()) && !self.is_hidden;
        event_loop.set_control_flow(if is_waiting { Wait::wait_duration(TICK) } else { Wait::Wait });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A surface must go before the display does.
        self.window = None;
    }
}

//! The editor's window and loop.

mod egui_segment;
mod main_window;
mod viewport_image;

use std::time::{Duration, Instant};

use anyhow::Result;
use egui::{Context, ViewportId};
use egui_winit::accesskit_winit;
use pleach::window::winit::application::ApplicationHandler;
use pleach::window::winit::event::WindowEvent;
use pleach::window::winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use pleach::window::winit::window::WindowId;
use pleach::{Backend, RendererOptions};

use super::command::Command;
use super::editor::{Editor, Request};
use super::widgets::theme;
use crate::common::messages::report;
use egui_segment::Panels;
use main_window::Screen;

/// egui needs a few passes to settle after an event. More than these are an animation, and wait for a frame.
const MAX_PASSES: usize = 4;
const ANIMATION_STEP: Duration = Duration::from_millis(10);
const LULL_STEP: Duration = Duration::from_millis(40);

/// What wakes the loop from another thread.
pub(crate) enum Signal {
    Wake,
    Access(accesskit_winit::Event),
}

struct Shell {
    editor: Editor,
    context: Context,
    panels: Panels,
    screen: Option<Screen>,
    options: RendererOptions,
    proxy: EventLoopProxy<Signal>,
    /// When the editor must take a pass, with or without an event.
    due: Option<Instant>,
    result: Result<()>,
}

pub(super) fn run(event_loop: EventLoop<Signal>, editor: Editor, options: RendererOptions) -> Result<()> {
    let context = Context::default();
    let proxy = event_loop.create_proxy();
    theme::install(&context);
    let mut shell = Shell {
        editor,
        context,
        panels: Panels::default(),
        screen: None,
        options,
        proxy,
        due: None,
        result: Ok(()),
    };
    event_loop.run_app(&mut shell)?;
    shell.report_complaints();
    shell.result
}

impl Shell {
    fn open(&mut self, event_loop: &ActiveEventLoop, options: &RendererOptions) -> Result<()> {
        let screen = Screen::open(event_loop, &self.proxy, &self.context, options, self.screen.as_ref())?;
        self.editor.viewport.push(screen.window.resized());
        self.screen = Some(screen);
        self.due = Some(Instant::now());
        Ok(())
    }

    /// Lets the editor take in all that has happened. It draws nothing.
    fn step(&mut self, event_loop: &ActiveEventLoop) {
        let Self { editor, context, panels, screen: Some(screen), .. } = self else { return };
        for _ in 0..MAX_PASSES {
            let output =
                context.run_ui(screen.input.take_egui_input(screen.window.winit()), |ui| editor.show(ui));
            screen.input.handle_platform_output(screen.window.winit(), output.platform_output);
            panels.set(output.shapes, output.textures_delta, output.pixels_per_point);
            let delay = output
                .viewport_output
                .get(&ViewportId::ROOT)
                .map_or(Duration::MAX, |output| output.repaint_delay);
            self.due = Instant::now().checked_add(delay.max(ANIMATION_STEP));
            if !delay.is_zero() || editor.requests.contains(&Request::Exit) {
                break;
            }
        }
        screen.input.set_clipboard_shortcuts(context.text_edit_focused());
        for request in std::mem::take(&mut self.editor.requests) {
            let result = self.serve(event_loop, request);
            self.editor.notices.check(result);
            self.due = Some(Instant::now());
        }
    }

    fn serve(&mut self, event_loop: &ActiveEventLoop, request: Request) -> Result<()> {
        let Some(screen) = &mut self.screen else { return Ok(()) };
        match request {
            Request::Exit => event_loop.exit(),
            Request::Screenshot(path) => {
                screen.save_screenshot(&self.editor, &path)?;
                self.editor.notices.tell(format!("{} is saved.", super::workspace::name_of(&path)));
            }
            Request::SwapBackend => {
                let other = if screen.window.backend() == Backend::Vulkan {
                    Backend::OpenGl
                } else {
                    Backend::Vulkan
                };
                match screen.window.set_backend(other) {
                    Ok(()) => {
                        self.editor.notices.tell(format!("{} draws now.", screen.window.renderer()?.info()))
                    }
                    // Some window systems tie a window to its first API.
                    Err(_) => self.open(event_loop, &self.options.clone().with_backend(other))?,
                }
                // The new backend draws the views itself, instead of a still of the old one's.
                self.editor.viewport.outdate_views();
            }
        }
        Ok(())
    }

    fn report_complaints(&self) {
        self.options.validation.iter().flat_map(|log| log.take()).for_each(|complaint| report(&complaint));
    }
}

impl ApplicationHandler<Signal> for Shell {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.screen.is_none() {
            self.result = self.open(event_loop, &self.options.clone()).inspect_err(|_| event_loop.exit());
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, signal: Signal) {
        self.due = Some(Instant::now());
        let (Signal::Access(event), Some(screen)) = (signal, &mut self.screen) else { return };
        match event.window_event {
            accesskit_winit::WindowEvent::InitialTreeRequested => self.context.enable_accesskit(),
            accesskit_winit::WindowEvent::ActionRequested(request) => {
                screen.input.on_accesskit_action_request(request)
            }
            accesskit_winit::WindowEvent::AccessibilityDeactivated => self.context.disable_accesskit(),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(screen) =
            self.screen.as_mut().filter(|screen| screen.window.winit().id() == id && !event_loop.exiting())
        else {
            return;
        };
        if screen.input.on_window_event(screen.window.winit(), &event).repaint {
            self.due = Some(Instant::now());
        }
        screen.window.translate(&event).into_iter().for_each(|event| self.editor.viewport.push(event));
        match event {
            WindowEvent::CloseRequested => self.editor.commands.push(Command::Quit),
            // The journal keeps what was not saved.
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Occluded(is_hidden) => screen.is_hidden = is_hidden,
            // Each of these may change who gets the next, so they cannot share a pass.
            WindowEvent::KeyboardInput { .. } | WindowEvent::MouseInput { .. } | WindowEvent::Touch(_) => {
                self.step(event_loop)
            }
            WindowEvent::RedrawRequested => {
                self.step(event_loop);
                if let Some(screen) = self
                    .screen
                    .as_mut()
                    .filter(|screen| screen.size().min_element() > 0 && !event_loop.exiting())
                {
                    let messages = self.editor.notices.count();
                    screen.draw(&mut self.editor, &mut self.panels);
                    self.due = (self.editor.notices.count() != messages).then(Instant::now).or(self.due);
                }
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.due.is_some_and(|due| due <= Instant::now()) && !event_loop.exiting() {
            self.step(event_loop);
        }
        self.report_complaints();
        let Self { editor, screen: Some(screen), .. } = self else { return };
        if event_loop.exiting() {
            return;
        }
        screen.set_title(editor.title(screen.window.backend()));
        if screen.can_be_seen()
            && (self.panels.have_changed() || editor.viewport.stack.needs_frame(editor.work.scene()))
        {
            screen.window.winit().request_redraw();
        }
        // A draft that has just been drawn makes the views wait for a lull, which only a pass can end.
        let is_waiting = screen.can_be_seen() && editor.viewport.stack.needs_tick(editor.work.scene());
        self.due = self.due.into_iter().chain(is_waiting.then(|| Instant::now() + LULL_STEP)).min();
        event_loop.set_control_flow(self.due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A surface must go before the display does.
        self.screen = None;
    }
}

impl From<accesskit_winit::Event> for Signal {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Access(event)
    }
}

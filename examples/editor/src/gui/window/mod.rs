//! The editor's window and its event loop.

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
use egui_segment::EguiSegment;
use main_window::MainWindow;

/// egui needs a few passes to settle after an event. More passes than this are an animation, and wait for a frame.
const MAX_PASSES: usize = 4;
const ANIMATION_INTERVAL: Duration = Duration::from_millis(10);
const REFINE_POLL_INTERVAL: Duration = Duration::from_millis(40);

/// An event that wakes the loop from another thread.
pub(crate) enum UserEvent {
    Repaint,
    Accessibility(accesskit_winit::Event),
}

struct Application {
    editor: Editor,
    context: Context,
    panels: EguiSegment,
    main_window: Option<MainWindow>,
    options: RendererOptions,
    proxy: EventLoopProxy<UserEvent>,
    /// The time of the next egui pass, with or without an event.
    next_pass: Option<Instant>,
    result: Result<()>,
}

pub(super) fn run(event_loop: EventLoop<UserEvent>, editor: Editor, options: RendererOptions) -> Result<()> {
    let context = Context::default();
    let proxy = event_loop.create_proxy();
    theme::install(&context);
    // A pass reports its own wish for another one. A job's thread must wake the loop.
    let (waker, own_thread) = (proxy.clone(), std::thread::current().id());
    context.set_request_repaint_callback(move |_| {
        if std::thread::current().id() != own_thread {
            _ = waker.send_event(UserEvent::Repaint);
        }
    });
    let mut application = Application {
        editor,
        context,
        panels: EguiSegment::default(),
        main_window: None,
        options,
        proxy,
        next_pass: None,
        result: Ok(()),
    };
    event_loop.run_app(&mut application)?;
    application.report_validation_messages();
    application.result
}

impl Application {
    fn open(&mut self, event_loop: &ActiveEventLoop, options: &RendererOptions) -> Result<()> {
        let main_window =
            MainWindow::open(event_loop, &self.proxy, &self.context, options, self.main_window.as_ref())?;
        self.editor.viewport.push(main_window.window.resized());
        self.editor.files.system_dialog = Some(rfd::FileDialog::new().set_parent(main_window.window.winit()));
        self.main_window = Some(main_window);
        self.next_pass = Some(Instant::now());
        Ok(())
    }

    /// Runs egui passes until the editor has handled all input, and then serves its requests. This draws nothing.
    fn run_passes(&mut self, event_loop: &ActiveEventLoop) {
        let Self { editor, context, panels, main_window: Some(main_window), .. } = self else { return };
        for _ in 0..MAX_PASSES {
            let output = context
                .run_ui(main_window.input.take_egui_input(main_window.window.winit()), |ui| editor.show(ui));
            main_window.input.handle_platform_output(main_window.window.winit(), output.platform_output);
            panels.set(output.shapes, output.textures_delta, output.pixels_per_point);
            let delay = output
                .viewport_output
                .get(&ViewportId::ROOT)
                .map_or(Duration::MAX, |output| output.repaint_delay);
            self.next_pass = Instant::now().checked_add(delay.max(ANIMATION_INTERVAL));
            if !delay.is_zero() || editor.requests.contains(&Request::Exit) {
                break;
            }
        }
        main_window.input.set_clipboard_shortcuts(context.text_edit_focused());
        for request in std::mem::take(&mut self.editor.requests) {
            let result = self.serve(event_loop, request);
            self.editor.notifications.ok_or_report(result);
            self.next_pass = Some(Instant::now());
        }
    }

    fn serve(&mut self, event_loop: &ActiveEventLoop, request: Request) -> Result<()> {
        let Some(main_window) = &mut self.main_window else { return Ok(()) };
        match request {
            Request::Exit => event_loop.exit(),
            Request::Screenshot(ref path) | Request::Picture(ref path) => {
                main_window.save_image(&mut self.editor, path, matches!(request, Request::Picture(_)))?;
                self.editor
                    .notifications
                    .set_status(format!("{} is saved.", super::workspace::display_name(path)));
            }
            Request::SwapBackend => {
                let current = main_window.window.backend();
                self.start_next_backend(event_loop, current)?;
                // The new backend must draw the views itself, instead of showing the old backend's cached image.
                self.editor.viewport.invalidate_views();
            }
        }
        Ok(())
    }

    /// Passes over a backend that does not start.
    fn start_next_backend(&mut self, event_loop: &ActiveEventLoop, current: Backend) -> Result<()> {
        let all = [Backend::Vulkan, Backend::OpenGl, Backend::Wgpu].into_iter().cycle();
        let mut result = Ok(());
        for next in all.skip_while(|&backend| backend != current).skip(1).take(2) {
            let has_started =
                self.main_window.as_mut().is_some_and(|main| main.window.set_backend(next).is_ok());
            // Some window systems tie a window to its first API.
            result = if has_started {
                Ok(())
            } else {
                self.open(event_loop, &self.options.clone().with_backend(next))
            };
            if let Some(main) = self.main_window.as_mut().filter(|_| result.is_ok()) {
                self.editor
                    .notifications
                    .set_status(format!("{} draws now.", main.window.renderer()?.info()));
                break;
            }
        }
        result
    }

    fn report_validation_messages(&self) {
        if let Some(log) = &self.options.validation {
            for message in log.take() {
                report(&message);
            }
        }
    }
}

impl ApplicationHandler<UserEvent> for Application {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.main_window.is_none() {
            self.result = self.open(event_loop, &self.options.clone()).inspect_err(|_| event_loop.exit());
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, user_event: UserEvent) {
        self.next_pass = Some(Instant::now());
        let (UserEvent::Accessibility(event), Some(main_window)) = (user_event, &mut self.main_window) else {
            return;
        };
        match event.window_event {
            accesskit_winit::WindowEvent::InitialTreeRequested => self.context.enable_accesskit(),
            accesskit_winit::WindowEvent::ActionRequested(request) => {
                main_window.input.on_accesskit_action_request(request)
            }
            accesskit_winit::WindowEvent::AccessibilityDeactivated => self.context.disable_accesskit(),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(main_window) = self
            .main_window
            .as_mut()
            .filter(|main_window| main_window.window.winit().id() == id && !event_loop.exiting())
        else {
            return;
        };
        if main_window.input.on_window_event(main_window.window.winit(), &event).repaint {
            self.next_pass = Some(Instant::now());
        }
        if let Some(event) = main_window.window.translate(&event) {
            self.editor.viewport.push(event);
        }
        match event {
            WindowEvent::CloseRequested => self.editor.commands.push(Command::Quit),
            // The journal keeps what was not saved.
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Occluded(is_occluded) => main_window.is_occluded = is_occluded,
            // Each of these events may change which widget gets the next one, so they cannot share a pass.
            WindowEvent::KeyboardInput { .. } | WindowEvent::MouseInput { .. } | WindowEvent::Touch(_) => {
                self.run_passes(event_loop)
            }
            WindowEvent::RedrawRequested => {
                self.run_passes(event_loop);
                if let Some(main_window) = self
                    .main_window
                    .as_mut()
                    .filter(|main_window| main_window.size().min_element() > 0 && !event_loop.exiting())
                {
                    let messages = self.editor.notifications.count();
                    main_window.draw(&mut self.editor, &mut self.panels);
                    if self.editor.notifications.count() != messages {
                        self.next_pass = Some(Instant::now());
                    }
                }
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.next_pass.is_some_and(|next_pass| next_pass <= Instant::now()) && !event_loop.exiting() {
            self.run_passes(event_loop);
        }
        self.report_validation_messages();
        let Self { editor, main_window: Some(main_window), .. } = self else { return };
        if event_loop.exiting() {
            return;
        }
        main_window.set_title(editor.title(main_window.window.backend()));
        if main_window.is_visible()
            && (self.panels.has_changed() || editor.viewport.stack.needs_frame(editor.workspace.scene()))
        {
            main_window.window.winit().request_redraw();
        }
        // After an interactive frame, the views draw an exact frame once input pauses. Only a pass can notice that
        // pause.
        let is_waiting =
            main_window.is_visible() && editor.viewport.stack.needs_tick(editor.workspace.scene());
        self.next_pass =
            self.next_pass.into_iter().chain(is_waiting.then(|| Instant::now() + REFINE_POLL_INTERVAL)).min();
        event_loop.set_control_flow(self.next_pass.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A surface must go before the display does.
        self.main_window = None;
    }
}

impl From<accesskit_winit::Event> for UserEvent {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::Accessibility(event)
    }
}

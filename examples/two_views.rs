//! One document in two windows, one on each backend. What is selected or moved in one shows in the other.

use std::error::Error;
use std::time::Instant;

use pleach::window::Window;
use pleach::window::winit::application::ApplicationHandler;
use pleach::window::winit::dpi::{LogicalPosition, LogicalSize};
use pleach::window::winit::event::WindowEvent;
use pleach::window::winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use pleach::window::winit::window::{WindowAttributes, WindowId};
use pleach::{Backend, Document, Gizmo, GizmoKind, Highlight, RendererOptions, Scope, StandardView, View};

struct Application {
    document: Document,
    windows: Vec<(Window, View)>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut application = Application { document: Document::new(pleach::sample::car()), windows: Vec::new() };
    Ok(EventLoop::new()?.run_app(&mut application)?)
}

impl Application {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Box<dyn Error>> {
        for (backend, side, left) in
            [(Backend::Vulkan, StandardView::Isometric, 0), (Backend::OpenGl, StandardView::Front, 640)]
        {
            let attributes = WindowAttributes::default().with_title(backend.to_string());
            let attributes = attributes
                .with_inner_size(LogicalSize::new(640, 480))
                .with_position(LogicalPosition::new(left, 0));
            let window =
                Window::new(event_loop, attributes, &RendererOptions::default().with_backend(backend))?;

            let mut view = View::new([640, 480]);
            view.augmentations_mut().add(Highlight::default());
            view.augmentations_mut().add(Gizmo::new(GizmoKind::Translate, Scope::AllUses));
            view.look_from(side, self.document.scene().up_axis());
            view.fit_all(self.document.scene())?;
            view.push(window.resized())?;
            self.windows.push((window, view));
        }
        Ok(())
    }

    fn handle(&mut self, id: WindowId, event: &WindowEvent) -> Result<(), Box<dyn Error>> {
        for (window, view) in self.windows.iter_mut().filter(|(window, _)| window.winit().id() == id) {
            if let Some(event) = window.translate(event) {
                view.push(event)?;
            } else if *event == WindowEvent::RedrawRequested && view.size().min_element() > 0 {
                window.show(&view.frame(self.document.scene())?)?;
            }
        }
        Ok(())
    }
}

impl ApplicationHandler for Application {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.open(event_loop).expect("both backends start");
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        if event == WindowEvent::CloseRequested {
            event_loop.exit();
        }
        if let Err(error) = self.handle(id, &event) {
            eprintln!("{error}");
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        for (_, view) in &mut self.windows {
            if let Err(error) = view.tick(&mut self.document, Instant::now()) {
                eprintln!("{error}");
            }
        }
        for (window, _) in self.windows.iter().filter(|(_, view)| view.needs_frame(self.document.scene())) {
            window.winit().request_redraw();
        }
        let needs_tick = self.windows.iter().any(|(_, view)| view.needs_tick(self.document.scene()));
        event_loop.set_control_flow(if needs_tick { ControlFlow::Poll } else { ControlFlow::Wait });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.windows.clear();
    }
}

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use egui::ViewportId;
use pleach::glam::UVec2;
use pleach::window::Window;
use pleach::window::winit::dpi::LogicalSize;
use pleach::window::winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use pleach::window::winit::window::WindowAttributes;
use pleach::{Color, Frame, RenderError, RendererOptions};

use super::UserEvent;
use super::egui_segment::EguiSegment;
use super::viewport_image::{ViewportImage, screenshot};
use crate::common::messages::report;
use crate::gui::editor::Editor;

/// The editor's window, which draws the views and the panels.
pub(super) struct MainWindow {
    pub(super) input: egui_winit::State,
    pub(super) window: Window,
    pub(super) viewport_image: ViewportImage,
    pub(super) is_occluded: bool,
    was_device_lost: bool,
    title: String,
}

impl MainWindow {
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        proxy: &EventLoopProxy<UserEvent>,
        context: &egui::Context,
        options: &RendererOptions,
        predecessor: Option<&Self>,
    ) -> Result<Self> {
        // AccessKit must be initialised before the window becomes visible.
        let attributes = WindowAttributes::default().with_title("Pleach").with_visible(false);
        let mut attributes = attributes
            .with_inner_size(LogicalSize::new(1280, 800))
            .with_min_inner_size(LogicalSize::new(640, 400));
        if let Some(old) = predecessor.map(|main_window| main_window.window.winit()) {
            attributes.inner_size = Some(old.inner_size().into());
            attributes.position = old.outer_position().ok().map(Into::into);
        }
        let window = Window::new(event_loop, attributes, options)?;
        let scale_factor = Some(window.winit().scale_factor() as f32);
        let mut input =
            egui_winit::State::new(context.clone(), ViewportId::ROOT, event_loop, scale_factor, None, None);
        input.init_accesskit(event_loop, window.winit(), proxy.clone());
        window.winit().set_visible(true);
        Ok(Self {
            input,
            window,
            viewport_image: ViewportImage::default(),
            is_occluded: false,
            was_device_lost: false,
            title: String::new(),
        })
    }

    pub(super) fn size(&self) -> UVec2 {
        <[u32; 2]>::from(self.window.winit().inner_size()).into()
    }

    pub(super) fn is_visible(&self) -> bool {
        !self.is_occluded && self.size().min_element() > 0
    }

    pub(super) fn set_title(&mut self, title: String) {
        if self.title != title {
            self.window.winit().set_title(&title);
            self.title = title;
        }
    }

    /// If the views fail, the panels are still drawn, and say why.
    pub(super) fn draw(&mut self, editor: &mut Editor, panels: &mut EguiSegment) {
        self.window.set_vsync(editor.vsync);
        let drawn = self.draw_all(editor, panels);
        let is_lost =
            drawn.as_ref().is_err_and(|error| error.downcast_ref() == Some(&RenderError::DeviceLost));
        if !std::mem::replace(&mut self.was_device_lost, is_lost) && is_lost {
            // Showing the panels creates a new device, and the views get one try on it.
            editor.viewport.invalidate_views();
        }
        if let Err(error) = drawn {
            self.viewport_image.clear();
            editor.notifications.ok_or_report(Err::<(), _>(error));
            let blank = Frame::new(self.size(), Color::BLACK);
            if let Err(error) = self.show(blank, panels) {
                report(&format!("the window cannot be drawn: {error:#}"));
            }
        }
    }

    /// Saves a picture of the active view for a report, or else a screenshot of all views.
    pub(super) fn save_image(
        &mut self,
        Editor { viewport, workspace, .. }: &mut Editor,
        path: &Path,
        is_for_report: bool,
    ) -> Result<()> {
        let (scene, renderer) = (workspace.scene(), self.window.renderer()?);
        let image = if is_for_report {
            renderer.render(&viewport.picture(scene)?)?
        } else {
            screenshot(viewport, scene, renderer)?
        };
        image.save_png(path).with_context(|| format!("{} cannot be written", path.display()))
    }

    fn draw_all(
        &mut self,
        Editor { viewport, workspace, .. }: &mut Editor,
        panels: &mut EguiSegment,
    ) -> Result<()> {
        let start = Instant::now();
        let is_new = viewport.stack.needs_frame(workspace.scene());
        let cached_stats = if is_new {
            self.viewport_image.update(viewport, workspace.scene(), self.window.renderer()?)?
        } else {
            None
        };
        let (frame, stats) = self.show(self.viewport_image.frame(self.size())?, panels)?;
        if is_new {
            self.viewport_image.note_draw_time(start.elapsed(), cached_stats);
            viewport.stack.note_shown(&frame, Instant::now());
            viewport.for_each_view(|view| view.note_drawn(cached_stats.unwrap_or(stats), start.elapsed()));
        }
        Ok(())
    }

    fn show(&mut self, mut frame: Frame, panels: &mut EguiSegment) -> Result<(Frame, pleach::DrawStats)> {
        panels.draw_over(&mut frame, self.input.egui_ctx())?;
        let stats = self.window.show(&frame)?;
        Ok((frame, stats))
    }
}

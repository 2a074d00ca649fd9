//! The editor's state, its commands and the layout of its panels.

mod actions;
mod help;
pub(super) mod menus;

use std::path::PathBuf;

use egui::{CentralPanel, Id, Panel, Ui};
use pleach::{Backend, Instance, Scene};

use super::command::Command;
use super::files::{FileEvent, Files};
use super::inspector::Inspector;
use super::notifications::Notifications;
use super::outliner::Outliner;
use super::viewport::Viewport;
use super::widgets::{Field, theme};
use super::workspace::{Workspace, display_name};
use crate::common::reports::save_drawing;

/// The whole editor, except for its window.
pub(crate) struct Editor {
    pub(super) workspace: Workspace,
    pub(super) viewport: Viewport,
    pub(super) outliner: Outliner,
    pub(super) inspector: Inspector,
    pub(super) files: Files,
    pub(super) notifications: Notifications,
    pub(super) clipboard: Option<Clipboard>,
    pub(super) shows_help: bool,
    pub(super) vsync: bool,
    /// The commands to run in the next egui pass.
    pub(super) commands: Vec<Command>,
    pub(super) requests: Vec<Request>,
    pub(super) first_menu: Id,
}

pub(crate) enum Clipboard {
    Copy(Box<Scene>),
    /// Cut instances stay where they are until they are pasted, and so keep their sharing and their world transform.
    Cut(Vec<Instance>),
}

/// An action that only the window can perform.
#[derive(Debug, PartialEq)]
pub(crate) enum Request {
    SwapBackend,
    Screenshot(PathBuf),
    Picture(PathBuf),
    Exit,
}

impl Editor {
    pub(crate) fn new(mut files: Files, file: Option<PathBuf>) -> Self {
        let mut notifications = Notifications::default();
        let workspace = files.start(file, &mut notifications);
        Self {
            viewport: Viewport::new(workspace.scene()),
            workspace,
            outliner: Outliner::default(),
            inspector: Inspector::new(),
            files,
            notifications,
            clipboard: None,
            shows_help: false,
            vsync: true,
            commands: Vec::new(),
            requests: Vec::new(),
            first_menu: Id::NULL,
        }
    }

    pub(crate) fn title(&self, backend: Backend) -> String {
        format!(
            "{}{} - Pleach - {backend}",
            self.workspace.name(),
            if self.workspace.document.is_modified() { "*" } else { "" }
        )
    }

    /// Runs one egui pass, which handles the input and lays out the panels.
    pub(crate) fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        let revision = self.workspace.scene().revision();
        let had_dialog = self.has_dialog();
        let mut commands = std::mem::take(&mut self.commands);
        let is_closing = commands.contains(&Command::Quit);
        let pressed = if had_dialog { Vec::new() } else { self.take_shortcuts(&context) };
        if context.text_edit_focused() && (is_closing || !pressed.is_empty()) {
            // Ending the text input applies the typed text in this pass, and so before the command.
            context.memory_mut(|memory| memory.stop_text_input());
        }
        if !pressed.is_empty() {
            egui::Popup::close_all(&context);
        }
        commands.extend(pressed);
        self.show_panels(ui, &mut commands);
        self.shows_help = self.shows_help && help::show(&context);
        self.files.take_dropped(&context, &self.workspace, &mut self.notifications);
        let file_events = self.files.show(&context, &mut self.workspace, &mut self.notifications);

        let has_acted = !(commands.is_empty() && file_events.is_empty());
        for command in commands {
            if self.is_enabled(command) {
                let result = self.run(command, &context);
                self.notifications.ok_or_report(result);
            }
        }
        self.notifications.follow(&self.workspace.document);
        self.notifications.report_read_errors(&self.workspace.document);
        if let Some(warning) = self.workspace.warning.take() {
            self.notifications.warn(warning);
        }
        for event in file_events {
            self.handle_file_event(event, &context);
        }

        let is_unobstructed = !self.has_dialog() && !context.any_popup_open();
        if is_unobstructed && context.memory(|memory| memory.focused().is_none()) {
            context.memory_mut(|memory| memory.request_focus(Viewport::id()));
        }
        self.viewport.has_keyboard_focus =
            is_unobstructed && context.memory(|memory| memory.has_focus(Viewport::id()));
        theme::show_focus(&context);
        if has_acted || revision != self.workspace.scene().revision() || had_dialog != self.has_dialog() {
            context.request_repaint();
        }
    }

    fn has_dialog(&self) -> bool {
        self.shows_help || self.files.has_dialog()
    }

    fn take_shortcuts(&self, context: &egui::Context) -> Vec<Command> {
        let is_in_field = context.text_edit_focused();
        let mut commands = context.input_mut(|input| Command::take_pressed(input, is_in_field));
        if self.workspace.document.has_gesture() || self.viewport.holds_a_handle() {
            // The keyboard belongs to a gizmo, which may be taking a typed value.
            commands
                .retain(|command| matches!(command, Command::Undo | Command::SwapBackend | Command::Save));
        }
        commands
    }

    fn show_panels(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        self.first_menu = Panel::top("menus").show(ui, |ui| self.show_menus(ui, commands)).inner;
        let Self { workspace, viewport, outliner, inspector, files, notifications, .. } = self;
        Panel::bottom("status").show(ui, |ui| {
            ui.horizontal(|ui| {
                files.show_progress(ui);
                notifications.show_status(ui);
            })
        });
        if notifications.count() > 0 {
            Panel::bottom("messages").show(ui, |ui| notifications.show_messages(ui));
        }
        let shown = Panel::left("outliner")
            .default_size(240.0)
            .size_range(140.0..=600.0)
            .show(ui, |ui| outliner.show(ui, workspace, commands));
        notifications.ok_or_report(shown.inner);
        let shown = Panel::right("inspector")
            .default_size(310.0)
            .size_range(270.0..=600.0)
            .show(ui, |ui| inspector.show(ui, workspace, viewport, commands));
        notifications.ok_or_report(shown.inner);
        notifications
            .ok_or_report(CentralPanel::no_frame().show(ui, |ui| viewport.show(ui, workspace)).inner);
    }

    fn handle_file_event(&mut self, event: FileEvent, context: &egui::Context) {
        match event {
            FileEvent::Replaced => {
                self.viewport.reset(self.workspace.scene());
                self.outliner = Outliner::default();
                self.inspector.forget_clashes();
                Field::discard_typed_text(context);
                self.clipboard.take_if(|clipboard| matches!(clipboard, Clipboard::Cut(_)));
                self.notifications.follow(&self.workspace.document);
                self.notifications.set_status(format!("{} is open.", self.workspace.name()));
            }
            FileEvent::Inserted => self.commands.push(Command::FitAll),
            FileEvent::Screenshot(path) => self.requests.push(Request::Screenshot(path)),
            FileEvent::Picture(path) => self.requests.push(Request::Picture(path)),
            FileEvent::Drawing(path) => {
                let drawing = self.viewport.drawing(self.workspace.scene(), &self.workspace.name());
                if self
                    .notifications
                    .ok_or_report(drawing.and_then(|drawing| save_drawing(&drawing, &path)))
                    .is_some()
                {
                    self.notifications.set_status(format!("{} is saved.", display_name(&path)));
                }
            }
            FileEvent::Quit => self.requests.push(Request::Exit),
        }
    }
}

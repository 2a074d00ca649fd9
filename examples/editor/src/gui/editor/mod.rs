//! The editor's state, its commands and the layout of its panels.

mod actions;
mod command_search;
mod help;
pub(super) mod menus;
mod start_screen;
mod toolbar;

use std::path::PathBuf;

use egui::{Align2, CentralPanel, Frame, Id, Margin, Panel, Ui};
use pleach::{Backend, Instance, Scene};

use super::command::Command;
use super::files::{FileEvent, Files};
use super::inspector::Inspector;
use super::notifications::Notifications;
use super::outliner::Outliner;
use super::preferences::Preferences;
use super::viewport::{Tool, Viewport};
use super::widgets::{Field, theme};
use super::workspace::{Workspace, display_name};
use crate::common::reports::save_drawing;
use command_search::CommandSearch;

/// The whole editor, except for its window.
pub(crate) struct Editor {
    pub(super) workspace: Workspace,
    pub(super) viewport: Viewport,
    pub(super) outliner: Outliner,
    pub(super) inspector: Inspector,
    pub(super) files: Files,
    pub(super) notifications: Notifications,
    pub(super) clipboard: Option<Clipboard>,
    preferences: Preferences,
    command_search: Option<CommandSearch>,
    pub(super) shows_start_screen: bool,
    pub(super) shows_help: bool,
    /// Whether the viewport's context menu was last opened on a part.
    is_menu_on_part: bool,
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
        let shows_start_screen = file.is_none();
        let mut settings = Default::default();
        let (preferences, warning) =
            Preferences::read(files.state_folder.join("settings.json"), &mut settings, &mut files.import);
        warning.into_iter().for_each(|warning| notifications.warn(warning));
        let workspace = files.start(file, &mut notifications);
        Self {
            viewport: Viewport::new(workspace.scene(), settings),
            preferences,
            command_search: None,
            shows_start_screen,
            is_menu_on_part: false,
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
        let theme = self.viewport.settings.theme;
        theme::choose(&context, theme);
        ui.set_style(context.global_style());
        let revision = self.workspace.scene().revision();
        let had_start_screen = self.shows_start_screen;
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
        self.shows_help = self.shows_help && help::show(&context, self.viewport.settings.mouse);
        if let Some(mut search) = self.command_search.take() {
            match search.show(&context, |command| self.is_enabled(command)) {
                // In the next pass the dialog is gone, and a command can move the keyboard focus.
                Some(chosen) => self.commands.extend(chosen),
                None => self.command_search = Some(search),
            }
        }
        self.files.take_dropped(&context, &self.workspace, &mut self.notifications);
        let file_events = self.files.show(&context, &mut self.workspace, &mut self.notifications);

        let has_acted = !(commands.is_empty() && file_events.is_empty());
        for command in commands {
            if self.is_enabled(command) {
                self.shows_start_screen &= command.suits_start_screen();
                let result = self.run(command, &context);
                self.notifications.ok_or_report(result);
            }
        }
        self.notifications.follow(&self.workspace.document);
        self.notifications.report_read_errors(&self.workspace.document);
        for warning in std::mem::take(&mut self.workspace.warnings).into_iter().rev() {
            self.notifications.warn(warning);
        }
        let kept = self.preferences.write(&mut self.viewport.settings, &mut self.files.import);
        self.notifications
            .ok_or_report(kept.map_err(|error| anyhow::anyhow!("The settings cannot be kept: {error}")));
        self.shows_start_screen &= revision == self.workspace.scene().revision();
        if had_start_screen && !self.shows_start_screen {
            self.viewport.refit();
            context.request_repaint();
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
        if has_acted
            || theme != self.viewport.settings.theme
            || revision != self.workspace.scene().revision()
            || had_dialog != self.has_dialog()
        {
            context.request_repaint();
        }
    }

    fn has_dialog(&self) -> bool {
        self.shows_help || self.command_search.is_some() || self.files.has_dialog()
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
        let panel = Frame::side_top_panel(ui.style());
        let top = Panel::top("menus").frame(panel.inner_margin(Margin::symmetric(6, 4))).show(ui, |ui| {
            let first_menu = self.show_menus(ui, commands);
            if !self.shows_start_screen {
                self.show_toolbar(ui, commands);
            }
            first_menu
        });
        self.first_menu = top.inner;
        Panel::bottom("status").show(ui, |ui| {
            ui.horizontal(|ui| {
                self.files.show_progress(ui);
                self.notifications.show_status(ui);
            })
        });
        if self.shows_start_screen {
            let start =
                Panel::left("start").exact_size(370.0).resizable(false).frame(panel.inner_margin(24.0));
            start.show(ui, |ui| self.show_start_screen(ui, commands));
        } else {
            self.show_side_panels(ui, commands);
        }
        CentralPanel::no_frame().show(ui, |ui| self.show_viewport(ui, commands));
    }

    fn show_side_panels(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let Self { workspace, viewport, outliner, inspector, files, notifications, .. } = self;
        // The panels leave at least two fifths of a narrow window to the viewport.
        let width = ui.available_width();
        let tree = Panel::left("outliner")
            .default_size(240.0)
            .size_range(140.0..=(width * 0.6 - 340.0).clamp(140.0, 600.0));
        notifications.ok_or_report(tree.show(ui, |ui| outliner.show(ui, workspace, commands)).inner);
        let rail = Frame::new().fill(ui.visuals().faint_bg_color).inner_margin(3.0);
        Panel::right("tabs")
            .exact_size(62.0)
            .resizable(false)
            .frame(rail)
            .show(ui, |ui| inspector.show_tabs(ui));
        let tab = Panel::right("inspector")
            .default_size(290.0)
            .size_range(250.0..=(width * 0.3).clamp(250.0, 600.0));
        let shown = tab.show(ui, |ui| inspector.show(ui, workspace, viewport, &mut files.import, commands));
        // An edit of this pass must not end a refusal of this pass.
        notifications.follow(&workspace.document);
        notifications.ok_or_refuse(shown.inner);
    }

    fn show_viewport(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        let sharing = self.workspace.sharing();
        let affected = match self.viewport.settings.tool {
            _ if self.inspector.is_on_material => &sharing.recolored[..],
            Tool::Select | Tool::Gizmo(_) => &sharing.moved,
            _ => &[],
        };
        affected.clone_into(&mut self.viewport.settings.affected);
        let response = Viewport::allocate(ui);
        let shown = self.viewport.show(ui, &response, &mut self.workspace);
        let shown = shown.and(self.show_context_menu(&response, commands));
        self.notifications.ok_or_report(shown);
        let rect = response.rect;
        self.show_hints(ui.ctx(), rect, commands);
        if self.notifications.count() > 0 {
            toolbar::overlay(
                ui.ctx(),
                "messages",
                rect.center_bottom() - egui::vec2(0.0, 30.0),
                Align2::CENTER_BOTTOM,
                |ui| {
                    ui.set_width((rect.width() - 40.0).clamp(240.0, 520.0));
                    self.notifications.show_messages(ui);
                },
            );
        }
    }

    fn handle_file_event(&mut self, event: FileEvent, context: &egui::Context) {
        match event {
            FileEvent::Replaced => {
                self.shows_start_screen = false;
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

//! The editor's state, its commands and the layout of its panels.

mod actions;
mod help;
pub(super) mod menus;

use std::path::PathBuf;

use egui::{CentralPanel, Id, Panel, Ui};
use pleach::{Backend, Instance, Scene};

use super::command::Command;
use super::files::{Files, Outcome};
use super::inspector::Inspector;
use super::notices::Notices;
use super::outliner::Outliner;
use super::viewport::Viewport;
use super::widgets::{Field, theme};
use super::workspace::Work;

/// The whole editor but its window.
pub(crate) struct Editor {
    pub(super) work: Work,
    pub(super) viewport: Viewport,
    pub(super) outliner: Outliner,
    pub(super) inspector: Inspector,
    pub(super) files: Files,
    pub(super) notices: Notices,
    pub(super) clipboard: Option<Clipboard>,
    pub(super) shows_help: bool,
    pub(super) vsync: bool,
    /// For the next pass.
    pub(super) commands: Vec<Command>,
    pub(super) requests: Vec<Request>,
    pub(super) first_menu: Id,
}

pub(crate) enum Clipboard {
    Copy(Box<Scene>),
    /// They stay where they are until they are pasted, and so keep their sharing and their place in the world.
    Cut(Vec<Instance>),
}

/// What only the window can do.
#[derive(Debug, PartialEq)]
pub(crate) enum Request {
    SwapBackend,
    Screenshot(PathBuf),
    Exit,
}

impl Editor {
    pub(crate) fn new(mut files: Files, file: Option<PathBuf>) -> Self {
        let mut notices = Notices::default();
        let work = files.start(file, &mut notices);
        Self {
            viewport: Viewport::new(work.scene()),
            work,
            outliner: Outliner::default(),
            inspector: Inspector::new(),
            files,
            notices,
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
            self.work.name(),
            if self.work.document.is_modified() { "*" } else { "" }
        )
    }

    /// One pass: it takes in the input, and lays out the panels.
    pub(crate) fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        let revision = self.work.scene().revision();
        let had_dialog = self.has_dialog();
        let mut commands = std::mem::take(&mut self.commands);
        let is_closing = commands.contains(&Command::Quit);
        let pressed = if had_dialog { Vec::new() } else { self.take_keys(&context) };
        if context.text_edit_focused() && (is_closing || !pressed.is_empty()) {
            // What was typed applies in this pass, and so before the command.
            context.memory_mut(|memory| memory.stop_text_input());
        }
        if !pressed.is_empty() {
            egui::Popup::close_all(&context);
        }
        commands.extend(pressed);
        self.show_panels(ui, &mut commands);
        self.shows_help = self.shows_help && help::show(&context);
        self.files.take_dropped(&context, &self.work, &mut self.notices);
        let outcomes = self.files.show(&context, &mut self.work, &mut self.notices);

        let has_acted = !(commands.is_empty() && outcomes.is_empty());
        for command in commands {
            if self.is_possible(command) {
                let result = self.run(command, &context);
                self.notices.check(result);
            }
        }
        self.notices.follow(&self.work.document);
        self.work.warning.take().into_iter().for_each(|warning| self.notices.warn(warning));
        outcomes.into_iter().for_each(|outcome| self.accept(outcome, &context));

        let is_free = !self.has_dialog() && !context.any_popup_open();
        if is_free && context.memory(|memory| memory.focused().is_none()) {
            context.memory_mut(|memory| memory.request_focus(Viewport::id()));
        }
        self.viewport.has_keys = is_free && context.memory(|memory| memory.has_focus(Viewport::id()));
        theme::show_focus(&context);
        if has_acted || revision != self.work.scene().revision() || had_dialog != self.has_dialog() {
            context.request_repaint();
        }
    }

    fn has_dialog(&self) -> bool {
        self.shows_help || self.files.has_dialog()
    }

    fn take_keys(&self, context: &egui::Context) -> Vec<Command> {
        let is_in_field = context.text_edit_focused();
        let mut commands = context.input_mut(|input| Command::take_pressed(input, is_in_field));
        if self.work.document.has_gesture() || self.viewport.holds_a_handle() {
            // The keys are a gizmo's, which may be taking a typed value.
            commands
                .retain(|command| matches!(command, Command::Undo | Command::SwapBackend | Command::Save));
        }
        commands
    }

    fn show_panels(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        self.first_menu = Panel::top("menus").show(ui, |ui| self.show_menus(ui, commands)).inner;
        let Self { work, viewport, outliner, inspector, files, notices, .. } = self;
        Panel::bottom("status").show(ui, |ui| {
            ui.horizontal(|ui| {
                files.show_progress(ui);
                notices.show_status(ui);
            })
        });
        if notices.count() > 0 {
            Panel::bottom("messages").show(ui, |ui| notices.show_messages(ui));
        }
        let shown = Panel::left("outliner")
            .default_size(240.0)
            .size_range(140.0..=600.0)
            .show(ui, |ui| outliner.show(ui, work, commands));
        notices.check(shown.inner);
        let shown = Panel::right("inspector")
            .default_size(310.0)
            .size_range(270.0..=600.0)
            .show(ui, |ui| inspector.show(ui, work, viewport, commands));
        notices.check(shown.inner);
        notices.check(CentralPanel::no_frame().show(ui, |ui| viewport.show(ui, work)).inner);
    }

    fn accept(&mut self, outcome: Outcome, context: &egui::Context) {
        match outcome {
            Outcome::Replaced => {
                self.viewport.start_over(self.work.scene());
                self.outliner = Outliner::default();
                Field::drop_drafts(context);
                self.clipboard.take_if(|clipboard| matches!(clipboard, Clipboard::Cut(_)));
                self.notices.follow(&self.work.document);
                self.notices.tell(format!("{} is open.", self.work.name()));
            }
            Outcome::Inserted => self.commands.push(Command::FitAll),
            Outcome::Screenshot(path) => self.requests.push(Request::Screenshot(path)),
            Outcome::Quit => self.requests.push(Request::Exit),
        }
    }
}

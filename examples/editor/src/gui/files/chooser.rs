//! A file dialog inside the window, for a desktop that has none.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Context, Id, Key, Modal, RichText, ScrollArea, TextEdit, Ui};

use super::import_choices::ImportChoices;
use super::operation::FileOperation;
use crate::common::messages::printable;
use crate::gui::widgets::list_row;

pub(super) struct FileChooser {
    pub(super) operation: FileOperation,
    suggested: String,
    folder: PathBuf,
    name: String,
    /// The folder's entries, subfolders first. The flag marks a subfolder.
    entries: Vec<(bool, OsString)>,
    error_message: Option<String>,
    wants_focus: bool,
}

impl FileChooser {
    pub(super) fn new(operation: FileOperation, folder: PathBuf, suggested: String) -> Self {
        let mut chooser = Self {
            operation,
            folder: PathBuf::new(),
            name: suggested.clone(),
            suggested,
            entries: Vec::new(),
            error_message: None,
            wants_focus: true,
        };
        chooser.enter(&folder);
        chooser
    }

    /// Returns `None` while the dialog is open, then the chosen path, or `Some(None)` for a cancel.
    pub(super) fn show(&mut self, context: &Context, import: &mut ImportChoices) -> Option<Option<PathBuf>> {
        let modal = Modal::new(Id::unique("chooser")).show(context, |ui| {
            ui.set_width(580.0);
            ui.heading(self.operation.verb());
            ui.add(
                egui::Label::new(RichText::new(printable(&self.folder.to_string_lossy())).weak()).truncate(),
            );
            let is_entered = self.show_name(ui);
            let is_picked = self.show_entries(ui);
            if let Some(message) = &self.error_message {
                ui.colored_label(ui.visuals().error_fg_color, message);
            }
            let buttons = ui.horizontal(|ui| {
                let clicked = [self.operation.verb(), "Cancel"].map(|name| ui.button(name).clicked());
                self.show_options(ui, import);
                clicked
            });
            match buttons.inner {
                [_, true] => Some(None),
                [is_confirmed, _] if is_confirmed || is_entered || is_picked => self.confirm().map(Some),
                _ => None,
            }
        });
        modal.inner.clone().or(modal.should_close().then_some(None))
    }

    fn show_name(&mut self, ui: &mut Ui) -> bool {
        let id = Id::unique("file name");
        if self.wants_focus {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let mut output = TextEdit::singleline(&mut self.name)
            .id(id)
            .hint_text("A name, or a path")
            .desired_width(f32::INFINITY)
            .show(ui);
        // A modal is first laid out invisibly, and nothing in it can take the keyboard focus during that pass.
        if self.wants_focus && ui.memory(|memory| memory.has_focus(id)) {
            self.wants_focus = false;
            output.state.cursor.set_char_range(Some(CCursorRange::two(
                CCursor::new(0),
                CCursor::new(self.name.chars().count()),
            )));
            output.state.store(ui.ctx(), id);
        }
        output.response.response.accessible_name("File name").lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// Returns whether a file was confirmed by a second click.
    fn show_entries(&mut self, ui: &mut Ui) -> bool {
        let height = ui.spacing().interact_size.y;
        let mut is_picked = false;
        let area = ScrollArea::vertical()
            .id_salt(&self.folder)
            .auto_shrink(false)
            .min_scrolled_height(280.0)
            .max_height(280.0);
        let shown = area.show_rows(ui, height, self.entries.len(), |ui, rows| {
            let mut folder = None;
            for (is_folder, name) in &self.entries[rows] {
                let text = printable(&name.to_string_lossy()) + if *is_folder { "/" } else { "" };
                let was_chosen = name.to_string_lossy() == self.name;
                if list_row(ui, was_chosen, text).clicked() {
                    if *is_folder {
                        folder = Some(self.folder.join(name));
                    } else {
                        self.name = name.to_string_lossy().into();
                        is_picked = was_chosen;
                    }
                }
            }
            folder
        });
        if let Some(folder) = &shown.inner {
            self.enter(folder);
        }
        is_picked
    }

    fn show_options(&mut self, ui: &mut Ui, import: &mut ImportChoices) {
        ui.add_space(20.0);
        if !self.operation.writes() {
            return import.show(ui, |ui, name, choice| {
                ui.weak(name);
                choice(ui);
            });
        }
        let extensions = self.operation.extensions();
        if extensions.len() <= 1 {
            return;
        }
        for extension in extensions {
            let name = Path::new(&self.name);
            if ui.selectable_label(name.extension().is_some_and(|own| own == extension), extension).clicked()
            {
                self.name = name.with_extension(extension).to_string_lossy().into();
            }
        }
    }

    /// Enters the named folder, or else returns the path of the named file.
    fn confirm(&mut self) -> Option<PathBuf> {
        let listed =
            self.entries.iter().map(|(_, name)| name).find(|name| name.to_string_lossy() == self.name);
        let typed = Path::new(self.name.trim());
        let at_home =
            typed.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        let path = at_home.unwrap_or_else(|| self.folder.join(listed.map_or(typed, Path::new)));
        self.wants_focus = true;
        if path.is_dir() {
            self.name.clear();
            self.enter(&path);
            return None;
        }
        if let Some(folder) = path.parent().filter(|folder| !folder.is_dir()) {
            self.error_message = Some(printable(&format!("There is no folder {}.", folder.display())));
            return None;
        }
        let completed = self.operation.completed(path, &self.suggested);
        completed.map_err(|error| self.error_message = Some(error.to_string())).ok()
    }

    fn enter(&mut self, folder: &Path) {
        let listing = dunce::canonicalize(folder).and_then(|folder| Ok((folder.read_dir()?, folder)));
        self.error_message =
            listing.as_ref().err().map(|error| printable(&format!("{}: {error}", folder.display())));
        let Ok((entries, folder)) = listing else { return };
        let entries = entries.flatten().map(|entry| (entry.path().is_dir(), entry.file_name()));
        self.entries = entries
            .filter(|(is_folder, name)| {
                !name.as_encoded_bytes().starts_with(b".")
                    && (*is_folder || self.operation.accepts(name.as_ref()))
            })
            .collect();
        if folder.parent().is_some() {
            self.entries.push((true, "..".into()));
        }
        self.entries.sort_by_cached_key(|(is_folder, name)| {
            (!is_folder, name != "..", name.to_string_lossy().to_lowercase())
        });
        self.folder = folder;
    }
}

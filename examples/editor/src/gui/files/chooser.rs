//! A file dialog inside the window. Linux has a system dialog only where a desktop portal runs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Context, Id, Key, Modal, RichText, ScrollArea, TextEdit, Ui};
use pleach::nurbs::Tolerance;
use pleach::{Format, ImportOptions, PartsLayout, Unit};

use crate::common::messages::printable;
use crate::gui::widgets::theme::ERROR;
use crate::gui::widgets::{combo_box, list_row};

const UNITS: [(Option<Unit>, &str); 5] = [
    (None, "Not known"),
    (Some(Unit::Millimeter), "mm"),
    (Some(Unit::Centimeter), "cm"),
    (Some(Unit::Meter), "m"),
    (Some(Unit::Inch), "in"),
];

const QUALITIES: [(Option<[f64; 2]>, &str); 3] =
    [(Some([5e-3, 30.0]), "Coarse"), (None, "Default"), (Some([1e-4, 6.0]), "Fine")];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FileOperation {
    Open,
    Insert,
    Save,
    Share,
    Export,
    ExportSelection,
    ExportPartsList(PartsLayout),
    Screenshot,
    Picture,
    Drawing,
}

pub(super) struct FileChooser {
    pub(super) operation: FileOperation,
    /// The unit for formats that have none.
    unit: Option<Unit>,
    /// The tessellation of STEP: the tolerance as a fraction of a solid's size, and the angle in degrees.
    quality: Option<[f64; 2]>,
    folder: PathBuf,
    name: String,
    /// The folder's entries, subfolders first. The flag marks a subfolder.
    entries: Vec<(bool, OsString)>,
    error_message: Option<String>,
    wants_focus: bool,
}

impl FileOperation {
    pub(super) fn writes(self) -> bool {
        !matches!(self, Self::Open | Self::Insert)
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Insert => "Insert",
            Self::Save | Self::Screenshot => "Save",
            Self::Share => "Share a copy",
            Self::Export
            | Self::ExportSelection
            | Self::ExportPartsList(_)
            | Self::Picture
            | Self::Drawing => "Export",
        }
    }

    /// The extensions that the operation accepts. The first is the default.
    fn extensions(self) -> Vec<&'static str> {
        let extensions_where = |suits: fn(Format) -> bool| {
            Format::ALL
                .iter()
                .filter(|&&format| suits(format))
                .flat_map(|format| format.extensions())
                .copied()
                .collect::<Vec<_>>()
        };
        match self {
            Self::Open | Self::Insert => extensions_where(Format::can_import),
            Self::Save | Self::Share => vec!["pleach"],
            Self::ExportPartsList(_) => vec!["csv"],
            Self::Screenshot | Self::Picture => vec!["png"],
            Self::Drawing => vec!["pdf", "svg"],
            Self::Export | Self::ExportSelection => {
                let mut all = extensions_where(Format::can_export);
                all.sort_by_key(|&extension| extension != "glb");
                all
            }
        }
    }

    fn accepts(self, path: &Path) -> bool {
        path.extension()
            .is_some_and(|own| self.extensions().iter().any(|extension| own.eq_ignore_ascii_case(extension)))
    }
}

impl FileChooser {
    pub(super) fn new(operation: FileOperation, folder: PathBuf, stem: &str) -> Self {
        let name = match operation {
            FileOperation::Open | FileOperation::Insert => String::new(),
            FileOperation::Share => format!("{stem} copy.pleach"),
            _ => format!("{stem}.{}", operation.extensions()[0]),
        };
        let mut chooser = Self {
            operation,
            unit: None,
            quality: None,
            folder: PathBuf::new(),
            name,
            entries: Vec::new(),
            error_message: None,
            wants_focus: true,
        };
        chooser.enter(&folder);
        chooser
    }

    /// The import options, overridden by what the user has chosen here.
    pub(super) fn import_options(&self, mut options: ImportOptions) -> ImportOptions {
        if let Some(unit) = self.unit {
            options = options.with_unit(unit);
        }
        let tolerance = |[fraction, degrees]: [f64; 2]| {
            Tolerance::relative(fraction).ok()?.with_angle(degrees.to_radians()).ok()
        };
        match self.quality.and_then(tolerance) {
            Some(tolerance) => options.with_tolerance(tolerance, None),
            None => options,
        }
    }

    /// Returns `None` while the dialog is open, then the chosen path, or `Some(None)` for a cancel.
    pub(super) fn show(&mut self, context: &Context) -> Option<Option<PathBuf>> {
        let modal = Modal::new(Id::unique("chooser")).show(context, |ui| {
            ui.set_width(580.0);
            ui.heading(self.operation.verb());
            ui.add(
                egui::Label::new(RichText::new(printable(&self.folder.to_string_lossy())).weak()).truncate(),
            );
            let is_entered = self.show_name(ui);
            let is_picked = self.show_entries(ui);
            if let Some(message) = &self.error_message {
                ui.colored_label(ERROR, message);
            }
            let buttons = ui.horizontal(|ui| {
                let clicked = [self.operation.verb(), "Cancel"].map(|name| ui.button(name).clicked());
                self.show_options(ui);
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

    fn show_options(&mut self, ui: &mut Ui) {
        ui.add_space(20.0);
        if !self.operation.writes() {
            ui.weak("Unit of STL, OBJ or PLY");
            combo_box(ui, "Unit of STL, OBJ or PLY", &mut self.unit, &UNITS);
            ui.weak("Mesh of STEP");
            return combo_box(ui, "Mesh of STEP", &mut self.quality, &QUALITIES);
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
        if !self.operation.writes() || self.operation.accepts(&path) {
            return Some(path);
        }
        if matches!(self.operation, FileOperation::Export | FileOperation::ExportSelection)
            && let Some(other) = format_like_extension(&path)
        {
            self.error_message = Some(format!("Pleach does not write .{other} files."));
            return None;
        }
        Some(path.with_added_extension(self.operation.extensions()[0]))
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

/// An extension that looks like a format's, as in `car.iges` and not in `car v1.2`.
fn format_like_extension(path: &Path) -> Option<&str> {
    let extension = path.extension()?.to_str()?;
    ((3..=4).contains(&extension.len()) && extension.chars().all(char::is_alphabetic)).then_some(extension)
}

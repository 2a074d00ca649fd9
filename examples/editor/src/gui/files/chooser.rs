//! A file dialog inside the window. Linux has a system one only where a desktop portal runs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Context, Id, Key, Modal, RichText, ScrollArea, TextEdit, Ui};
use pleach::nurbs::Tolerance;
use pleach::{Format, ImportOptions, Unit};

use crate::common::messages::printable;
use crate::gui::widgets::theme::ERROR;
use crate::gui::widgets::{choice, list_row};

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
pub(crate) enum Purpose {
    Open,
    Insert,
    Save,
    Share,
    Export,
    ExportSelection,
    Screenshot,
}

pub(super) struct Chooser {
    pub(super) purpose: Purpose,
    /// For formats that have none.
    unit: Option<Unit>,
    /// For STEP: the share of a solid's size, and the degrees.
    quality: Option<[f64; 2]>,
    folder: PathBuf,
    name: String,
    /// Folders first, each with whether it is one.
    entries: Vec<(bool, OsString)>,
    complaint: Option<String>,
    wants_focus: bool,
}

impl Purpose {
    pub(super) fn writes(self) -> bool {
        !matches!(self, Self::Open | Self::Insert)
    }

    fn verb(self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::Insert => "Insert",
            Self::Save | Self::Screenshot => "Save",
            Self::Share => "Share a copy",
            Self::Export | Self::ExportSelection => "Export",
        }
    }

    /// The first is the default.
    fn extensions(self) -> Vec<&'static str> {
        let of = |suits: fn(Format) -> bool| {
            Format::ALL
                .iter()
                .filter(|&&format| suits(format))
                .flat_map(|format| format.extensions())
                .copied()
                .collect::<Vec<_>>()
        };
        match self {
            Self::Open | Self::Insert => of(Format::can_import),
            Self::Save | Self::Share => vec!["pleach"],
            Self::Screenshot => vec!["png"],
            Self::Export | Self::ExportSelection => {
                let mut all = of(Format::can_export);
                all.sort_by_key(|&extension| extension != "glb");
                all
            }
        }
    }

    fn takes(self, path: &Path) -> bool {
        path.extension()
            .is_some_and(|own| self.extensions().iter().any(|extension| own.eq_ignore_ascii_case(extension)))
    }
}

impl Chooser {
    pub(super) fn new(purpose: Purpose, folder: PathBuf, stem: &str) -> Self {
        let name = match purpose {
            Purpose::Open | Purpose::Insert => String::new(),
            Purpose::Share => format!("{stem} copy.pleach"),
            _ => format!("{stem}.{}", purpose.extensions()[0]),
        };
        let mut chooser = Self {
            purpose,
            unit: None,
            quality: None,
            folder: PathBuf::new(),
            name,
            entries: Vec::new(),
            complaint: None,
            wants_focus: true,
        };
        chooser.enter(&folder);
        chooser
    }

    /// The options, with what has been chosen here in place of theirs.
    pub(super) fn reading(&self, mut options: ImportOptions) -> ImportOptions {
        if let Some(unit) = self.unit {
            options = options.with_unit(unit);
        }
        let tolerance = |[share, degrees]: [f64; 2]| {
            Tolerance::relative(share).ok()?.with_angle(degrees.to_radians()).ok()
        };
        match self.quality.and_then(tolerance) {
            Some(tolerance) => options.with_tolerance(tolerance, None),
            None => options,
        }
    }

    /// Once it is over, it gives a path or, for a cancel, none.
    pub(super) fn show(&mut self, context: &Context) -> Option<Option<PathBuf>> {
        let modal = Modal::new(Id::unique("chooser")).show(context, |ui| {
            ui.set_width(580.0);
            ui.heading(self.purpose.verb());
            ui.add(
                egui::Label::new(RichText::new(printable(&self.folder.to_string_lossy())).weak()).truncate(),
            );
            let is_entered = self.show_name(ui);
            let is_picked = self.show_entries(ui);
            self.complaint.iter().for_each(|complaint| _ = ui.colored_label(ERROR, complaint));
            let buttons = ui.horizontal(|ui| {
                let clicked = [self.purpose.verb(), "Cancel"].map(|name| ui.button(name).clicked());
                self.show_options(ui);
                clicked
            });
            match buttons.inner {
                [_, true] => Some(None),
                [is_confirmed, _] => {
                    (is_confirmed || is_entered || is_picked).then(|| self.confirm()).flatten().map(Some)
                }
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
        // A modal is first laid out unseen, and then nothing in it can have the keys.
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

    /// Returns whether one was chosen for good.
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
        shown.inner.iter().for_each(|folder| self.enter(folder));
        is_picked
    }

    fn show_options(&mut self, ui: &mut Ui) {
        ui.add_space(20.0);
        if !self.purpose.writes() {
            ui.weak("Unit of STL, OBJ or PLY");
            choice(ui, "Unit of STL, OBJ or PLY", &mut self.unit, &UNITS);
            ui.weak("Mesh of STEP");
            return choice(ui, "Mesh of STEP", &mut self.quality, &QUALITIES);
        }
        for extension in Some(self.purpose.extensions()).filter(|all| all.len() > 1).unwrap_or_default() {
            let name = Path::new(&self.name);
            if ui.selectable_label(name.extension().is_some_and(|own| own == extension), extension).clicked()
            {
                self.name = name.with_extension(extension).to_string_lossy().into();
            }
        }
    }

    /// A folder is entered, and anything else is the answer.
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
            self.complaint = Some(printable(&format!("There is no folder {}.", folder.display())));
            return None;
        }
        if !self.purpose.writes() || self.purpose.takes(&path) {
            return Some(path);
        }
        if matches!(self.purpose, Purpose::Export | Purpose::ExportSelection)
            && let Some(other) = format_like_extension(&path)
        {
            self.complaint = Some(format!("Pleach does not write .{other} files."));
            return None;
        }
        Some(path.with_added_extension(self.purpose.extensions()[0]))
    }

    fn enter(&mut self, folder: &Path) {
        let listing = folder.canonicalize().and_then(|folder| Ok((folder.read_dir()?, folder)));
        self.complaint =
            listing.as_ref().err().map(|error| printable(&format!("{}: {error}", folder.display())));
        let Ok((entries, folder)) = listing else { return };
        let entries = entries.flatten().map(|entry| (entry.path().is_dir(), entry.file_name()));
        self.entries = entries
            .filter(|(is_folder, name)| {
                !name.as_encoded_bytes().starts_with(b".")
                    && (*is_folder || self.purpose.takes(name.as_ref()))
            })
            .collect();
        self.entries.extend(folder.parent().map(|_| (true, "..".into())));
        self.entries.sort_by_cached_key(|(is_folder, name)| {
            (!is_folder, name != "..", name.to_string_lossy().to_lowercase())
        });
        self.folder = folder;
    }
}

/// As in `car.step`, and not in `car v1.2`.
fn format_like_extension(path: &Path) -> Option<&str> {
    let extension = path.extension()?.to_str()?;
    ((3..=4).contains(&extension.len()) && extension.chars().all(char::is_alphabetic)).then_some(extension)
}

//! The system's file dialog. It runs on a thread of its own, so that the window is still drawn.

use std::path::{Path, PathBuf};

use egui::{Context, Id, Modal};
use rfd::FileDialog;

use super::operation::FileOperation;
use crate::gui::job::{Job, RepaintCallback};

pub(super) struct SystemDialog {
    pub(super) operation: FileOperation,
    pub(super) folder: PathBuf,
    pub(super) suggested: String,
    job: Job<Outcome, ()>,
}

pub(super) enum Outcome {
    Chosen(PathBuf),
    Cancelled,
    /// The desktop has no file dialog.
    Missing,
}

impl SystemDialog {
    /// `blank` knows the parent window.
    pub(super) fn open(
        blank: FileDialog,
        operation: FileOperation,
        folder: &Path,
        suggested: String,
        request_repaint: &RepaintCallback,
    ) -> Self {
        let mut dialog = blank.set_title(operation.verb()).set_directory(folder);
        let mut extensions = operation.extensions();
        if operation.writes() {
            // Windows gives the name the extension of the first filter.
            extensions.sort_by_key(|extension| !suggested.ends_with(&format!(".{extension}")));
            dialog = extensions
                .iter()
                .fold(dialog, |dialog, each| dialog.add_filter(each.to_uppercase(), &[each]));
            dialog = dialog.set_file_name(&suggested);
        } else {
            // Filters heed the case on Linux, and CAD programs write .STEP and .STL.
            let both = extensions.iter().flat_map(|each| [each.to_string(), each.to_uppercase()]);
            dialog = dialog.add_filter("Documents and models", &Vec::from_iter(both));
        }
        let job = Job::start(String::new(), (), request_repaint, move |_| {
            if !desktop_has_dialog() {
                return Ok(Outcome::Missing);
            }
            let path = if operation.writes() { dialog.save_file() } else { dialog.pick_file() };
            Ok(path.map_or(Outcome::Cancelled, Outcome::Chosen))
        });
        Self { operation, folder: folder.into(), suggested, job }
    }

    /// Keeps input from the panels meanwhile. Returns `None` while the dialog is open.
    pub(super) fn show(&self, context: &Context) -> Option<Outcome> {
        let modal = Modal::new(Id::unique("system dialog")).show(context, |ui| {
            ui.horizontal(|ui| {
                ui.label("Choose a file in the dialog.");
                ui.button("Cancel").clicked()
            })
            .inner
        });
        let outcome = self.job.result().map(|result| result.unwrap_or(Outcome::Missing));
        outcome.or(modal.inner.then_some(Outcome::Cancelled))
    }
}

#[cfg(any(windows, target_vendor = "apple"))]
fn desktop_has_dialog() -> bool {
    true
}

/// rfd asks the desktop portal and then zenity. If both are missing, it answers as if the user had cancelled.
#[cfg(not(any(windows, target_vendor = "apple")))]
fn desktop_has_dialog() -> bool {
    let portal_version = || {
        let (name, path) = ("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop");
        let bus = zbus::blocking::Connection::session()?;
        zbus::blocking::Proxy::new(&bus, name, path, "org.freedesktop.portal.FileChooser")?
            .get_property::<u32>("version")
    };
    let zenity = || std::process::Command::new("zenity").arg("--version").output();
    portal_version().is_ok() || zenity().is_ok_and(|output| output.status.success())
}

//! The status line, and the warnings and errors that stay until they are dismissed.

use egui::accesskit::Live;
use egui::{Label, Response, ScrollArea, Ui};
use lucide_icons::Icon;
use pleach::{ChangeKind, Document, Listener};

use super::widgets::{icon, icon_button, read_as};
use crate::common::messages::printable;

#[derive(Default)]
pub(crate) struct Notifications {
    /// The flag marks an error. The newest message is last.
    messages: Vec<(bool, String)>,
    /// The error among them about a typed value, which the next such error or the next edit replaces.
    refusal: Option<(bool, String)>,
    status: String,
    listener: Listener,
    /// The number of undo steps, the number of redo steps, and the history's size in bytes.
    history: [usize; 3],
    /// How many meshes and textures of the document were unreadable when that was last reported.
    read_errors: usize,
}

impl Notifications {
    pub(crate) fn ok_or_report<T>(&mut self, result: Result<T, impl Into<anyhow::Error>>) -> Option<T> {
        result.map_err(|error| self.add(true, format!("{:#}", error.into()))).ok()
    }

    pub(crate) fn ok_or_refuse(&mut self, result: anyhow::Result<()>) {
        if result.is_err() {
            self.dismiss_refusal();
            self.ok_or_report(result);
            self.refusal = self.messages.last().cloned();
        }
    }

    pub(crate) fn warn(&mut self, text: String) {
        self.add(false, text);
    }

    pub(crate) fn set_status(&mut self, status: String) {
        self.status = status;
    }

    pub(crate) fn dismiss(&mut self) {
        self.messages.clear();
    }

    pub(crate) fn dismiss_errors(&mut self) {
        self.messages.retain(|(is_error, _)| !is_error);
    }

    pub(crate) fn count(&self) -> usize {
        self.messages.len()
    }

    /// Describes the latest edit or change of selection in the status line, whatever has made it.
    pub(crate) fn follow(&mut self, document: &Document) {
        if document.has_gesture() {
            return;
        }
        let changes = self.listener.read(document.scene());
        let history = [document.undo_steps().len(), document.redo_steps().len(), document.history_bytes()];
        let has_edited = std::mem::replace(&mut self.history, history) != history;
        if has_edited {
            self.dismiss_refusal();
            self.status = document.describe_last_edit().unwrap_or_default();
        } else if changes.includes(ChangeKind::Selection) {
            self.status = document.scene().describe_selection();
        }
    }

    /// Reports the parts that the views have had to leave out.
    pub(crate) fn report_read_errors(&mut self, document: &Document) {
        let errors = document.read_errors();
        if std::mem::replace(&mut self.read_errors, errors.len()) < errors.len() {
            let more = if errors.len() > 1 {
                format!(" ({} more cannot be read)", errors.len() - 1)
            } else {
                String::new()
            };
            self.add(true, format!("{}{more}", errors[0]));
        }
    }

    pub(crate) fn show_status(&self, ui: &mut Ui) {
        announce(&ui.add(Label::new(printable(&self.status)).truncate()), Live::Polite);
    }

    pub(crate) fn show_messages(&mut self, ui: &mut Ui) {
        ui.horizontal_top(|ui| {
            let list = ScrollArea::vertical().max_height(110.0).max_width(ui.available_width() - 28.0);
            list.auto_shrink([false, true]).show(ui, |ui| {
                ui.vertical(|ui| {
                    self.messages.iter().rev().for_each(|(is_error, text)| show_message(ui, *is_error, text))
                });
            });
            if icon_button(ui, Icon::X, "Dismiss (F8)").clicked() {
                self.dismiss();
            }
        });
    }

    fn dismiss_refusal(&mut self) {
        let refusal = self.refusal.take();
        self.messages.retain(|message| Some(message) != refusal.as_ref());
    }

    fn add(&mut self, is_error: bool, text: String) {
        let message = (is_error, printable(&text));
        self.messages.retain(|earlier| *earlier != message);
        self.messages.push(message);
    }
}

fn show_message(ui: &mut Ui, is_error: bool, text: &str) {
    let (kind, shape, color) = match is_error {
        true => ("Error", Icon::CircleAlert, ui.visuals().error_fg_color),
        false => ("Warning", Icon::TriangleAlert, ui.visuals().warn_fg_color),
    };
    ui.horizontal_top(|ui| {
        read_as(&ui.label(icon(shape, 15.0).color(color)), String::new());
        announce(
            &ui.add(Label::new(format!("{kind}: {text}")).wrap()),
            if is_error { Live::Assertive } else { Live::Off },
        );
    });
}

/// Makes screen readers read a label aloud when it changes.
fn announce(label: &Response, urgency: Live) {
    label.ctx.accesskit_node_builder(label.id, |node| node.set_live(urgency));
}

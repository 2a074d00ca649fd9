//! The questions that stand between the user and a lost piece of work.

use std::path::PathBuf;

use egui::Context;

use super::chooser::{Chooser, Purpose};
use super::job::Kind;
use super::journal::Offer;
use super::tasks;
use super::{Files, Next, Outcome};
use crate::gui::widgets::prompt;
use crate::gui::workspace::{Work, name_of};

pub(super) enum Dialog {
    Choose(Chooser),
    Replace {
        purpose: Purpose,
        path: PathBuf,
    },
    /// Something else has changed the document's file.
    Conflict(PathBuf),
    Unsaved,
    ClearDeleted,
    Recover(Box<Offer>),
}

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Yes,
    No,
    Cancel,
}

impl Files {
    /// Shows a dialog, and gives it back unless it has been answered.
    pub(super) fn ask(&mut self, mut dialog: Dialog, context: &Context, work: &mut Work) -> Option<Dialog> {
        use Answer::{Cancel, No, Yes};
        let answer = match &mut dialog {
            Dialog::Choose(chooser) => {
                match chooser.show(context) {
                    None => return Some(dialog),
                    Some(None) => self.decline(chooser.purpose),
                    Some(Some(path)) => self.chosen(chooser, path, work),
                }
                return None;
            }
            Dialog::Replace { path, .. } => {
                let is_source = work
                    .document
                    .source()
                    .is_some_and(|source| same_file::is_same_file(source, &path).unwrap_or(false));
                let detail = if is_source {
                    "It is the model that was opened. Whatever Pleach does not read or write of it is lost."
                } else {
                    "A file of that name exists."
                };
                prompt(
                    context,
                    &format!("Replace {}?", name_of(path)),
                    detail,
                    &[(Yes, "Replace"), (Cancel, "Cancel")],
                )
            }
            Dialog::Conflict(path) => {
                let question = format!("{} has changed on the disk", name_of(path));
                let detail = "Something else has replaced it since it was opened.";
                prompt(
                    context,
                    &question,
                    detail,
                    &[(No, "Save elsewhere…"), (Yes, "Overwrite"), (Cancel, "Cancel")],
                )
            }
            Dialog::Unsaved => {
                let answers = [(Yes, "Save"), (No, "Don't save"), (Cancel, "Cancel")];
                prompt(
                    context,
                    &format!("Save {}?", work.name()),
                    "Otherwise its changes are lost.",
                    &answers,
                )
            }
            Dialog::ClearDeleted => prompt(
                context,
                "Clear deleted parts and the history?",
                "Nothing that was done so far can be undone then. The file holds them until it is saved.",
                &[(Yes, "Clear"), (Cancel, "Cancel")],
            ),
            Dialog::Recover(offer) => prompt(
                context,
                &offer.question(),
                &offer.detail(),
                &[(Yes, "Recover"), (No, "Discard"), (Cancel, "Later")],
            ),
        };
        let Some(answer) = answer else { return Some(dialog) };
        match (dialog, answer) {
            (Dialog::Replace { purpose, path }, Yes) => self.write(purpose, path, work),
            (Dialog::Conflict(path), Yes) => self.write(Purpose::Save, path, work),
            (Dialog::Conflict(_), No) => self.choose(Purpose::Save, work),
            (Dialog::Unsaved, Yes) => self.save(work),
            (Dialog::Unsaved, No) => self.go_on(work),
            (Dialog::Replace { purpose, .. }, _) => self.decline(purpose),
            (Dialog::Recover(offer), Yes | No) => self.settle(*offer, answer == Yes),
            (Dialog::Recover(offer), Cancel) if offer.is_asked_for => {
                work.warning = Some(format!(
                    "{} stays closed until its work is recovered or discarded.",
                    name_of(&offer.path)
                ));
            }
            (Dialog::ClearDeleted, Yes) => work.document.clear_deleted(),
            (Dialog::Recover(_) | Dialog::ClearDeleted, _) => {}
            _ => self.next = None,
        }
        None
    }

    fn settle(&mut self, Offer { opening, path, is_asked_for }: Offer, recovers: bool) {
        if !recovers && (!is_asked_for || opening.file_error().is_some()) {
            return opening.discard();
        }
        // There is room for one document. The other offers are made again at the next start.
        self.abandon(Kind::Searching);
        self.dialogs.retain(|dialog| !matches!(dialog, Dialog::Recover(_)));
        let name = format!("Opening {}", name_of(opening.source().unwrap_or(&path)));
        self.start_job(name, Kind::Opening, move |_| {
            let document = if recovers { opening.latest() } else { opening.last_saved()? };
            Ok((tasks::loaded(document), Vec::new()))
        });
    }

    /// Whatever has been waiting for a save is called off with it.
    fn decline(&mut self, purpose: Purpose) {
        self.next.take_if(|_| purpose == Purpose::Save);
    }

    /// Gives up the document, saved or not, for whatever has been waiting.
    pub(super) fn go_on(&mut self, work: &mut Work) {
        let (successor, outcome) = match self.next.take() {
            Some(Next::Replace(successor)) => (*successor, Outcome::Replaced),
            Some(Next::Quit) => (Work::new(Default::default()), Outcome::Quit),
            None => return,
        };
        self.abandon(Kind::Inserting);
        std::mem::replace(work, successor).document.discard();
        self.outcomes.push(outcome);
    }
}

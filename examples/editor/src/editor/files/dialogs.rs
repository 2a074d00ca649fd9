//! The questions that stand between the user and a lost piece of work.

use std::path::PathBuf;

use egui::Context;
use pleach::Opening;

use super::chooser::{Chooser, Purpose};
use super::job::Kind;
use super::tasks::{self, Offer};
use super::{Files, Next, Outcome};
use crate::editor::widgets::prompt;
use crate::editor::work::{Work, name_of};

pub(super) enum Dialog {
    Choose(Chooser),
    Replace {
        purpose: Purpose,
        path: PathBuf,
        replaced: PathBuf,
    },
    /// Something else has changed the document's file.
    Conflict(PathBuf),
    Unsaved,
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
            Dialog::Replace { replaced, .. } => prompt(
                context,
                &format!("Replace {}?", name_of(replaced)),
                "A file of that name exists.",
                &[(Yes, "Replace"), (Cancel, "Cancel")],
            ),
            Dialog::Conflict(path) => {
                let (question, detail) = (
                    format!("{} has changed on the disk", name_of(path)),
                    "Something else has replaced it since it was opened.",
                );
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
            Dialog::Recover(found) => {
                let Offer { opening, path, .. } = &**found;
                let name = if path.starts_with(self.journals()) {
                    "an untitled document".into()
                } else {
                    name_of(path)
                };
                prompt(
                    context,
                    &format!("Recover {name}?"),
                    &offer(opening),
                    &[(Yes, "Recover"), (No, "Discard"), (Cancel, "Later")],
                )
            }
        };
        let Some(answer) = answer else { return Some(dialog) };
        match (dialog, answer) {
            (Dialog::Replace { purpose, path, .. }, Yes) => self.write(purpose, path, work),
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
            (Dialog::Recover(..), Cancel) => {}
            _ => self.next = None,
        }
        None
    }

    /// Whatever has been waiting for a save is called off with it.
    fn decline(&mut self, purpose: Purpose) {
        self.next.take_if(|_| purpose == Purpose::Save);
    }

    fn settle(&mut self, Offer { opening, path, is_asked_for }: Offer, recovers: bool) {
        if !recovers && (!is_asked_for || opening.file_error().is_some()) {
            return opening.discard();
        }
        // There is room for one document. The other offers are made again at the next start.
        self.abandon(Kind::Searching);
        self.dialogs.retain(|dialog| !matches!(dialog, Dialog::Recover(_)));
        self.start_job(format!("Opening {}", name_of(&path)), Kind::Opening, move |_| {
            let document = if recovers { opening.latest() } else { opening.last_saved()? };
            Ok((tasks::loaded(document, None), Vec::new()))
        });
    }

    /// Gives up the document, saved or not, for whatever has been waiting.
    pub(super) fn go_on(&mut self, work: &mut Work) {
        let (successor, outcome) = match self.next.take() {
            Some(Next::Replace(successor)) => (*successor, Outcome::Replaced),
            Some(Next::Quit) => {
                (Work::new(Default::default(), None), Outcome::Request(crate::editor::app::Request::Exit))
            }
            None => return,
        };
        self.abandon(Kind::Inserting);
        std::mem::replace(work, successor).document.discard();
        self.outcomes.push(outcome);
    }
}

fn offer(opening: &Opening) -> String {
    let last = opening.unsaved_work().and_then(|work| work.describe_last_edit());
    let last =
        last.map(|edit| format!(" The last edit was this. {}", crate::printable(&edit))).unwrap_or_default();
    let file = match opening.file_error() {
        Some(error) => format!(" The file itself cannot be read: {}", crate::printable(&error.to_string())),
        None if opening.file_has_changed() => " Something else has replaced the file since.".into(),
        None => String::new(),
    };
    format!("It has work that was never saved.{last}{file}")
}

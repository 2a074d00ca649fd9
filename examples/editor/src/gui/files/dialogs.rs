//! The dialogs that keep the user from losing work, and what their answers do.

use std::path::PathBuf;

use egui::Context;

use super::chooser::FileChooser;
use super::journal::UnsavedWork;
use super::operation::FileOperation;
use super::system_dialog::{Outcome, SystemDialog};
use super::tasks;
use super::tasks::JobKind;
use super::{FileEvent, Files, PendingAction};
use crate::gui::widgets::prompt;
use crate::gui::workspace::{Workspace, display_name};

pub(super) enum Dialog {
    System(SystemDialog),
    Choose(FileChooser),
    Replace {
        operation: FileOperation,
        path: PathBuf,
    },
    /// Something else has changed the document's file.
    Conflict(PathBuf),
    Unsaved,
    ClearDeleted,
    Recover(Box<UnsavedWork>),
}

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Yes,
    No,
    Cancel,
}

impl Files {
    /// Shows a dialog, and returns it unless it has been answered.
    pub(super) fn show_dialog(
        &mut self,
        mut dialog: Dialog,
        context: &Context,
        workspace: &mut Workspace,
    ) -> Option<Dialog> {
        use Answer::{Cancel, No, Yes};
        let answer = match &mut dialog {
            Dialog::System(system) => {
                let operation = system.operation;
                match system.show(context) {
                    None => return Some(dialog),
                    Some(Outcome::Cancelled) => self.cancel_operation(operation),
                    Some(Outcome::Missing) => {
                        self.system_dialog = None;
                        let own =
                            FileChooser::new(operation, system.folder.clone(), system.suggested.clone());
                        self.dialogs.push_front(Dialog::Choose(own));
                    }
                    Some(Outcome::Chosen(chosen)) => match operation
                        .completed(chosen.clone(), &system.suggested)
                    {
                        // The system has asked only about the name as it was chosen.
                        Ok(path) => self.on_path_chosen(operation, path.clone(), path == chosen, workspace),
                        Err(error) => workspace.warnings.push(format!("{error} Nothing was exported.")),
                    },
                }
                return None;
            }
            Dialog::Choose(chooser) => {
                match chooser.show(context, &mut self.import) {
                    None => return Some(dialog),
                    Some(None) => self.cancel_operation(chooser.operation),
                    Some(Some(path)) => self.on_path_chosen(chooser.operation, path, false, workspace),
                }
                return None;
            }
            Dialog::Replace { path, .. } => {
                let detail = if workspace.is_read_from(path) {
                    "It is the model that was opened. Whatever Pleach does not read or write of it is lost."
                } else {
                    "A file of that name exists."
                };
                prompt(
                    context,
                    &format!("Replace {}?", display_name(path)),
                    detail,
                    &[(Yes, "Replace"), (Cancel, "Cancel")],
                )
            }
            Dialog::Conflict(path) => {
                let question = format!("{} has changed on the disk", display_name(path));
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
                    &format!("Save {}?", workspace.name()),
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
            Dialog::Recover(unsaved) => prompt(
                context,
                &unsaved.question(),
                &unsaved.detail(),
                &[(Yes, "Recover"), (No, "Discard"), (Cancel, "Later")],
            ),
        };
        let Some(answer) = answer else { return Some(dialog) };
        match (dialog, answer) {
            (Dialog::Replace { operation, path }, Yes) => self.write(operation, path, workspace),
            (Dialog::Conflict(path), Yes) => self.write(FileOperation::Save, path, workspace),
            (Dialog::Conflict(_), No) => self.choose(FileOperation::Save, workspace),
            (Dialog::Unsaved, Yes) => self.save(workspace),
            (Dialog::Unsaved, No) => self.run_pending_action(workspace),
            (Dialog::Replace { operation, .. }, _) => self.cancel_operation(operation),
            (Dialog::Recover(unsaved), Yes | No) => self.recover_or_discard(*unsaved, answer == Yes),
            (Dialog::Recover(unsaved), Cancel) if unsaved.is_being_opened => {
                workspace.warnings.push(format!(
                    "{} stays closed until its work is recovered or discarded.",
                    display_name(&unsaved.path)
                ));
            }
            (Dialog::ClearDeleted, Yes) => workspace.document.clear_deleted(),
            (Dialog::Recover(_) | Dialog::ClearDeleted, _) => {}
            _ => self.pending_action = None,
        }
        None
    }

    fn recover_or_discard(
        &mut self,
        UnsavedWork { opening, path, is_being_opened }: UnsavedWork,
        recovers: bool,
    ) {
        if !recovers && (!is_being_opened || opening.file_error().is_some()) {
            return opening.discard();
        }
        // The editor holds one document. Any other unsaved work is offered again at the next start.
        self.cancel_jobs(JobKind::Searching);
        self.dialogs.retain(|dialog| !matches!(dialog, Dialog::Recover(_)));
        let name = format!("Opening {}", display_name(opening.source().unwrap_or(&path)));
        self.start_job(name, JobKind::Opening, move |_| {
            let document = if recovers { opening.latest() } else { opening.last_saved()? };
            Ok((tasks::loaded(document), Vec::new()))
        });
    }

    /// Cancelling a save also cancels the action that was waiting for it.
    fn cancel_operation(&mut self, operation: FileOperation) {
        if operation == FileOperation::Save {
            self.pending_action = None;
        }
    }

    /// Discards the document, saved or not, and runs the pending action.
    pub(super) fn run_pending_action(&mut self, workspace: &mut Workspace) {
        let (successor, event) = match self.pending_action.take() {
            Some(PendingAction::Replace(successor)) => (*successor, FileEvent::Replaced),
            Some(PendingAction::Quit) => (Workspace::new(Default::default()), FileEvent::Quit),
            None => return,
        };
        self.cancel_jobs(JobKind::Inserting);
        std::mem::replace(workspace, successor).document.discard();
        self.file_events.push(event);
    }
}

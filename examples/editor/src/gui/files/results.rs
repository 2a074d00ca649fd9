//! Applies the results of finished jobs.

use std::path::PathBuf;

use anyhow::Result;
use egui::Context;
use pleach::FileErrorKind;

use super::dialogs::Dialog;
use super::tasks::JobOutput;
use super::{FileEvent, Files, PendingAction};
use crate::gui::notifications::Notifications;
use crate::gui::workspace::{Workspace, display_name};

impl Files {
    pub(super) fn collect_results(
        &mut self,
        context: &Context,
        workspace: &mut Workspace,
        notifications: &mut Notifications,
    ) {
        let mut results = Vec::new();
        self.jobs.retain(|job| {
            let Some(result) = job.result() else { return true };
            if result.is_ok() || !job.is_cancelled() {
                results.push(result);
            }
            false
        });
        for result in results {
            let finished = result.and_then(|(mut output, mut warnings)| {
                // They are shown when the document is.
                if let JobOutput::Loaded(loaded) = &mut output {
                    loaded.warnings.append(&mut warnings);
                }
                let finished = self.finish(output, context, workspace, notifications);
                for warning in warnings.into_iter().rev() {
                    notifications.warn(warning);
                }
                finished
            });
            if notifications.ok_or_report(finished).is_none() {
                self.pending_action.take_if(|action| {
                    matches!(action, PendingAction::Quit) || workspace.document.is_modified()
                });
            }
            context.request_repaint();
        }
    }

    fn finish(
        &mut self,
        output: JobOutput,
        context: &Context,
        workspace: &mut Workspace,
        notifications: &mut Notifications,
    ) -> Result<()> {
        let saves_again = matches!(output, JobOutput::Saved(_)) && std::mem::take(&mut self.saves_again);
        match output {
            JobOutput::Loaded(loaded) => {
                self.add_to_recent(loaded.file(), notifications);
                self.close_document(PendingAction::Replace(loaded));
            }
            JobOutput::HasUnsavedWork(unsaved) => self.dialogs.push_back(Dialog::Recover(unsaved)),
            JobOutput::Insertion(scene, path) => {
                workspace.edit(&format!("Insert {}", display_name(&path)), |edit, scope| {
                    let inserted = edit.insert(&scene, &edit.root_instance(), scope)?;
                    if edit.node(inserted.node())?.name().is_empty() {
                        edit.rename_node(
                            inserted.node(),
                            path.file_stem().unwrap_or_default().to_string_lossy(),
                        )?;
                    }
                    // Text that is being typed is meant for the present selection, so the selection must stay.
                    if context.text_edit_focused() { Ok(()) } else { edit.selection_mut().set([inserted]) }
                })?;
                if let (None, Some(unit)) = (scene.unit(), workspace.scene().unit()) {
                    notifications.warn(format!(
                        "{} states no unit, and was read in {unit}. For another, undo and choose it in the Settings tab.",
                        display_name(&path)
                    ));
                }
                self.file_events.push(FileEvent::Inserted);
            }
            JobOutput::Saved(Err(error)) if error.kind() == FileErrorKind::Changed => {
                self.dialogs.extend(workspace.document.path().map(Dialog::Conflict))
            }
            JobOutput::Saved(result) => {
                result?;
                self.add_to_recent(workspace.file(), notifications);
                if saves_again {
                    self.save(workspace);
                } else {
                    notifications.set_status(format!("{} is saved.", workspace.name()));
                }
            }
            JobOutput::Shared(path) => notifications.set_status(format!(
                "{} is written, without the history and what was deleted.",
                display_name(&path)
            )),
            JobOutput::Exported(path) => {
                notifications.set_status(format!("{} is exported.", display_name(&path)))
            }
            JobOutput::Nothing => {}
        }
        Ok(())
    }

    fn add_to_recent(&mut self, file: Option<PathBuf>, notifications: &mut Notifications) {
        if let Some(Err(error)) = file.map(|file| self.recent.add(&file)) {
            notifications.warn(format!("The list of recent files cannot be kept: {error}"));
        }
    }
}

//! Taking in what jobs have come to.

use std::path::PathBuf;

use anyhow::Result;
use egui::Context;
use pleach::FileErrorKind;

use super::dialogs::Dialog;
use super::tasks::Done;
use super::{Files, Next, Outcome};
use crate::gui::notices::Notices;
use crate::gui::workspace::{Work, name_of};

impl Files {
    pub(super) fn collect(&mut self, context: &Context, work: &mut Work, notices: &mut Notices) {
        let mut results = Vec::new();
        self.jobs.retain(|job| {
            job.result()
                .map(|result| results.extend((result.is_ok() || !job.is_cancelled()).then_some(result)))
                .is_none()
        });
        for result in results {
            let finished = result.and_then(|(done, warnings)| {
                let finished = self.finish(done, context, work, notices);
                warnings.into_iter().rev().for_each(|warning| notices.warn(warning));
                finished
            });
            if notices.check(finished).is_none() {
                self.next.take_if(|next| matches!(next, Next::Quit) || work.document.is_modified());
            }
            context.request_repaint();
        }
    }

    fn finish(
        &mut self,
        done: Done,
        context: &Context,
        work: &mut Work,
        notices: &mut Notices,
    ) -> Result<()> {
        let saves_again = matches!(done, Done::Saved(_)) && std::mem::take(&mut self.saves_again);
        match done {
            Done::Loaded(loaded) => {
                self.remember(loaded.file(), notices);
                self.leave(Next::Replace(loaded));
            }
            Done::HasUnsavedWork(offer) => self.dialogs.push_back(Dialog::Recover(offer)),
            Done::Insertion(scene, path) => {
                work.edit(&format!("Insert {}", name_of(&path)), |edit, scope| {
                    let inserted = edit.insert(&scene, &edit.root_instance(), scope)?;
                    if edit.node(inserted.node())?.name().is_empty() {
                        edit.rename_node(
                            inserted.node(),
                            path.file_stem().unwrap_or_default().to_string_lossy(),
                        )?;
                    }
                    // What is being typed is meant for the present selection.
                    if context.text_edit_focused() { Ok(()) } else { edit.selection_mut().set([inserted]) }
                })?;
                self.outcomes.push(Outcome::Inserted);
            }
            Done::Saved(Err(error)) if error.kind() == FileErrorKind::Changed => {
                self.dialogs.extend(work.document.path().map(Dialog::Conflict))
            }
            Done::Saved(result) => {
                result?;
                self.remember(work.file(), notices);
                if saves_again {
                    self.save(work);
                } else {
                    notices.tell(format!("{} is saved.", work.name()));
                }
            }
            Done::Shared(path) => notices
                .tell(format!("{} is written, without the history and what was deleted.", name_of(&path))),
            Done::Exported(path) => notices.tell(format!("{} is exported.", name_of(&path))),
            Done::Nothing => {}
        }
        Ok(())
    }

    fn remember(&mut self, file: Option<PathBuf>, notices: &mut Notices) {
        if let Some(Err(error)) = file.map(|file| self.recent.add(&file)) {
            notices.warn(format!("The list of recent files cannot be kept: {error}"));
        }
    }
}

//! Opening, saving and exporting, in the background and without losing work.

mod chooser;
mod dialogs;
mod import_choices;
mod journal;
mod operation;
mod recent;
mod recovery;
mod results;
mod system_dialog;
mod tasks;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use egui::{Context, ProgressBar, Ui};
use pleach::{Document, ExportOptions, ImportOptions, Recovery, Scene, Unit};

use super::job::{Job, Progress, RepaintCallback};
use super::notifications::Notifications;
use super::workspace::{Workspace, display_name};
use crate::common::import::is_document;
use chooser::FileChooser;
use dialogs::Dialog;
pub(crate) use import_choices::{ImportChoices, QUALITIES};
pub(crate) use operation::FileOperation;
use recent::RecentFiles;
use system_dialog::SystemDialog;
use tasks::{JobKind, JobOutput, JobReport};

pub(crate) struct Files {
    pub(crate) recent: RecentFiles,
    pub(crate) import: ImportChoices,
    /// A dialog that knows only its parent window. Without a window, the editor's own dialog is used.
    pub(crate) system_dialog: Option<rfd::FileDialog>,
    /// The folder of the recent files' list, the settings and the journals.
    pub(crate) state_folder: PathBuf,
    recovery: Recovery,
    import_options: ImportOptions,
    request_repaint: RepaintCallback,
    jobs: Vec<Job<JobReport, JobKind>>,
    dialogs: VecDeque<Dialog>,
    /// The action that waits until the document is saved or discarded.
    pending_action: Option<PendingAction>,
    /// Whether a save was asked for during another.
    saves_again: bool,
    file_events: Vec<FileEvent>,
    /// The warnings about the journal and the file lock that the user has already seen.
    shown_warnings: [Option<String>; 2],
}

/// An action that closes the document.
pub(crate) enum PendingAction {
    Quit,
    Replace(Box<Workspace>),
}

/// A result of a file operation that the rest of the editor must react to.
pub(crate) enum FileEvent {
    Replaced,
    Inserted,
    Screenshot(PathBuf),
    Picture(PathBuf),
    Drawing(PathBuf),
    Quit,
}

impl Files {
    pub(crate) fn new(
        state_folder: PathBuf,
        import_options: ImportOptions,
        request_repaint: RepaintCallback,
    ) -> Self {
        let recent = RecentFiles::read(state_folder.join("recent.json"));
        let recovery = Recovery::in_folder(state_folder.join("recovery"));
        Self {
            recent,
            import: ImportChoices::default(),
            system_dialog: None,
            state_folder,
            recovery,
            import_options,
            request_repaint,
            jobs: Vec::new(),
            dialogs: VecDeque::new(),
            pending_action: None,
            saves_again: false,
            file_events: Vec::new(),
            shown_warnings: Default::default(),
        }
    }

    /// Returns the first document. It also starts to open the file, and to look for unsaved work from a crash.
    pub(crate) fn start(&mut self, file: Option<PathBuf>, notifications: &mut Notifications) -> Workspace {
        let abandoned = self.abandoned_documents(file.is_some(), notifications);
        let mut workspace =
            Workspace::new(Document::new(if file.is_some() { empty_scene() } else { pleach::sample::car() }));
        if let Some(warning) = journal::start_journal(&mut workspace.document, &self.recovery) {
            notifications.warn(warning);
        }
        if let Some(path) = file {
            self.open(path, &workspace, notifications);
        }
        self.search_for_unsaved_work(abandoned);
        workspace
    }

    pub(crate) fn start_empty(&mut self) {
        let recovery = self.recovery.clone();
        self.start_job("Starting a document".into(), JobKind::Opening, move |_| {
            Ok(tasks::untitled(Document::new(empty_scene()), &recovery, Vec::new()))
        });
    }

    pub(crate) fn open(&mut self, path: PathBuf, workspace: &Workspace, notifications: &mut Notifications) {
        if workspace.is_saved_at(&path) {
            return notifications.set_status(format!("{} is open already.", workspace.name()));
        }
        self.read(FileOperation::Open, path);
    }

    pub(crate) fn choose(&mut self, operation: FileOperation, workspace: &Workspace) {
        let nearby_file = workspace
            .file()
            .or(self.recent.paths().first().cloned())
            .and_then(|file| std::path::absolute(file).ok());
        let folder = nearby_file
            .as_deref()
            .and_then(Path::parent)
            .filter(|folder| folder.is_dir())
            .unwrap_or(".".as_ref());
        let scene = workspace.scene();
        let only_item = workspace
            .active()
            .filter(|_| operation == FileOperation::ExportSelection && scene.selection().len() == 1);
        let part_name = only_item
            .as_ref()
            .and_then(|item| scene.node(item.node()).ok())
            .map(|node| node.name().replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_"));
        let file_stem =
            || workspace.file().and_then(|file| Some(file.file_stem()?.to_string_lossy().into_owned()));
        let stem = part_name.filter(|name| !name.is_empty()).or_else(file_stem).unwrap_or("Untitled".into());
        let below = scene.nodes_below(only_item.map_or(scene.root(), |item| item.node()));
        let is_exact = below.is_ok_and(|mut all| {
            all.any(|(_, node)| node.bodies().iter().any(|body| body.handle().exact().is_some()))
        });
        let suggested = operation.suggested_name(&stem, is_exact);
        self.dialogs.push_front(match self.system_dialog.clone() {
            Some(blank) => {
                Dialog::System(SystemDialog::open(blank, operation, folder, suggested, &self.request_repaint))
            }
            None => Dialog::Choose(FileChooser::new(operation, folder.into(), suggested)),
        });
    }

    pub(crate) fn save(&mut self, workspace: &mut Workspace) {
        if workspace.document.path().is_none() {
            return self.choose(FileOperation::Save, workspace);
        }
        self.saves_again = self.jobs.iter().any(|job| job.kind == JobKind::Saving);
        if self.saves_again {
            return;
        }
        let save = workspace.document.begin_save();
        self.start_job(format!("Saving {}", workspace.name()), JobKind::Saving, |_| {
            Ok((JobOutput::Saved(save.finish()), Vec::new()))
        });
    }

    pub(crate) fn ask_to_clear_deleted(&mut self) {
        self.dialogs.push_front(Dialog::ClearDeleted);
    }

    /// Closes the document for another action, once all writes have finished and the user has decided about unsaved
    /// work.
    pub(crate) fn close_document(&mut self, action: PendingAction) {
        if !matches!(self.pending_action, Some(PendingAction::Quit)) {
            self.pending_action = Some(action);
        }
    }

    /// Handles dropped files. A document is opened. A model is inserted, unless the present document is untitled and
    /// unmodified and the model is the only file.
    pub(crate) fn take_dropped(
        &mut self,
        context: &Context,
        workspace: &Workspace,
        notifications: &mut Notifications,
    ) {
        let dropped = context.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        let is_fresh = workspace.file().is_none() && !workspace.document.is_modified() && dropped.len() == 1;
        for path in dropped.iter().map(|file| file.path().to_owned()) {
            if is_fresh || is_document(&path) {
                self.open(path, workspace, notifications)
            } else {
                self.read(FileOperation::Insert, path)
            }
        }
    }

    pub(crate) fn has_dialog(&self) -> bool {
        !self.dialogs.is_empty()
    }

    pub(crate) fn is_busy(&self) -> bool {
        !self.jobs.is_empty()
    }

    pub(crate) fn cancel(&mut self) {
        for job in &self.jobs {
            if job.kind != JobKind::Saving {
                job.cancel();
            }
        }
        // A cancelled export stays in the list, so that it can remove its temporary file.
        self.jobs.retain(|job| job.kind.writes());
    }

    fn cancel_jobs(&mut self, kind: JobKind) {
        for job in self.jobs.extract_if(.., |job| job.kind == kind) {
            job.cancel();
        }
    }

    pub(crate) fn show_progress(&mut self, ui: &mut Ui) {
        for job in &self.jobs {
            ui.add(ProgressBar::new(job.fraction_done()).desired_width(260.0).text(format!("{}…", job.name)))
                .accessible_name(&job.name);
        }
        if self.jobs.iter().any(|job| job.kind != JobKind::Saving)
            && ui.add(egui::Button::new("Cancel").shortcut_text("Shift+Esc")).clicked()
        {
            self.cancel();
        }
    }

    /// Shows the next dialog, and applies the results of finished jobs.
    pub(crate) fn show(
        &mut self,
        context: &Context,
        workspace: &mut Workspace,
        notifications: &mut Notifications,
    ) -> Vec<FileEvent> {
        let had_file = workspace.file().is_some();
        if let Some(dialog) = self.dialogs.pop_front() {
            match self.show_dialog(dialog, context, workspace) {
                Some(open) => self.dialogs.push_front(open),
                None => context.request_repaint(),
            }
        }
        // Nothing else may change the document during a drag.
        if !workspace.document.has_gesture() {
            self.collect_results(context, workspace, notifications);
            if self.pending_action.is_some()
                && self.dialogs.is_empty()
                && !self.jobs.iter().any(|job| job.kind.writes())
            {
                if workspace.document.is_modified() {
                    self.dialogs.push_back(Dialog::Unsaved)
                } else {
                    self.run_pending_action(workspace)
                }
                context.request_repaint();
            }
        }
        if self.file_events.iter().any(|event| matches!(event, FileEvent::Replaced)) {
            // The messages were about the last document. Those from before any file are about the editor.
            if had_file { notifications.dismiss() } else { notifications.dismiss_errors() }
        }
        self.warn_of_journal_and_lock_errors(workspace, notifications);
        std::mem::take(&mut self.file_events)
    }

    /// `may_replace` says that the user has already agreed to replace a file of that name.
    fn on_path_chosen(
        &mut self,
        operation: FileOperation,
        path: PathBuf,
        may_replace: bool,
        workspace: &mut Workspace,
    ) {
        if operation == FileOperation::Open && workspace.is_saved_at(&path) {
            workspace.warnings.push(format!(
                "{} is open already. History leads back to its earlier states.",
                workspace.name()
            ));
        } else if !operation.writes() {
            self.read(operation, path);
        } else if operation == FileOperation::Share && workspace.is_saved_at(&path) {
            workspace
                .warnings
                .push(format!("{} is the document itself. A copy needs another name.", workspace.name()));
        } else if workspace.is_saved_at(&path) {
            // Only a plain save checks that nothing else has replaced the file.
            self.save(workspace);
        } else if path.exists() && (!may_replace || workspace.is_read_from(&path)) {
            self.dialogs.push_front(Dialog::Replace { operation, path });
        } else {
            self.write(operation, path, workspace);
        }
    }

    fn read(&mut self, operation: FileOperation, path: PathBuf) {
        let options = self.import.applied_to(self.import_options.clone());
        // Opening a Pleach document finds its unsaved work by itself.
        if operation == FileOperation::Open && !is_document(&path) {
            self.search_for_unsaved_work(self.recovery.abandoned_from(&path).unwrap_or_default());
        }
        let recovery = self.recovery.clone();
        let kind = if operation == FileOperation::Open { JobKind::Opening } else { JobKind::Inserting };
        self.start_job(format!("Reading {}", display_name(&path)), kind, move |progress| {
            let options = options.with_progress(progress.callback());
            if operation == FileOperation::Open {
                tasks::open(path, &options, &recovery)
            } else {
                tasks::insertion(path, &options)
            }
        });
    }

    fn write(&mut self, operation: FileOperation, path: PathBuf, workspace: &mut Workspace) {
        let name = format!("Writing {}", display_name(&path));
        match operation {
            FileOperation::Screenshot => self.file_events.push(FileEvent::Screenshot(path)),
            FileOperation::Picture => self.file_events.push(FileEvent::Picture(path)),
            FileOperation::Drawing => self.file_events.push(FileEvent::Drawing(path)),
            FileOperation::Save => {
                let save = workspace.document.begin_save().with_path(path);
                self.start_job(name, JobKind::Saving, |_| Ok((JobOutput::Saved(save.finish()), Vec::new())));
            }
            FileOperation::Share => {
                let copy = workspace.document.shared_copy();
                self.start_job(name, JobKind::Exporting, move |_| {
                    copy.save(&path)?;
                    Ok((JobOutput::Shared(path), Vec::new()))
                });
            }
            FileOperation::ExportPartsList(layout) => {
                let snapshot = workspace.document.snapshot();
                self.start_job(name, JobKind::Exporting, move |_| {
                    tasks::export_parts_list(snapshot, layout, path)
                });
            }
            _ => {
                let snapshot = workspace.document.snapshot();
                self.start_job(name, JobKind::Exporting, move |progress| {
                    let options = ExportOptions::default().with_progress(progress.callback());
                    tasks::export(snapshot, operation == FileOperation::ExportSelection, path, options)
                });
            }
        }
    }

    fn start_job(
        &mut self,
        name: String,
        kind: JobKind,
        task: impl FnOnce(&Arc<Progress>) -> Result<JobReport> + Send + 'static,
    ) {
        if kind == JobKind::Opening {
            // The newest request to open a document wins.
            self.cancel_jobs(kind);
        }
        self.jobs.push(Job::start(name, kind, &self.request_repaint, task));
    }
}

fn empty_scene() -> Scene {
    Scene::new().with_unit(Unit::Millimeter)
}

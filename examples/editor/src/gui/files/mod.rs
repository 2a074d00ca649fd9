//! Opening, saving and exporting, in the background and without losing work.

mod chooser;
mod dialogs;
mod job;
mod journal;
mod recent;
mod recovery;
mod results;
mod tasks;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use egui::{Context, ProgressBar, Ui};
use pleach::{Document, ExportOptions, ImportOptions, Recovery, Scene, Unit};

use super::notices::Notices;
use super::workspace::{Work, name_of};
use crate::common::import::is_document;
use chooser::Chooser;
pub(crate) use chooser::Purpose;
use dialogs::Dialog;
use job::{Job, Kind, Progress, Wake};
use recent::Recent;
use tasks::{Done, Report};

pub(crate) struct Files {
    pub(crate) recent: Recent,
    /// The editor's state folder.
    home: PathBuf,
    recovery: Recovery,
    reading: ImportOptions,
    wake: Wake,
    jobs: Vec<Job<Report>>,
    dialogs: VecDeque<Dialog>,
    /// What waits until the document is saved or given up.
    next: Option<Next>,
    /// Whether a save was asked for during another.
    saves_again: bool,
    outcomes: Vec<Outcome>,
    /// The warnings about the journal and the lock that the user has had.
    told: [Option<String>; 2],
}

pub(crate) enum Next {
    Quit,
    Replace(Box<Work>),
}

/// What the rest of the editor must know of.
pub(crate) enum Outcome {
    Replaced,
    Inserted,
    Screenshot(PathBuf),
    Quit,
}

impl Files {
    pub(crate) fn new(home: PathBuf, reading: ImportOptions, wake: Wake) -> Self {
        let recent = Recent::read(home.join("recent.json"));
        let recovery = Recovery::in_folder(home.join("recovery"));
        let (jobs, dialogs, next, saves_again, outcomes, told) = Default::default();
        Self { recent, home, recovery, reading, wake, jobs, dialogs, next, saves_again, outcomes, told }
    }

    /// Gives the first document, and starts to open the file and to look for what a crash has left.
    pub(crate) fn start(&mut self, file: Option<PathBuf>, notices: &mut Notices) -> Work {
        let abandoned = self.abandoned(file.is_some(), notices);
        let mut work =
            Work::new(Document::new(if file.is_some() { empty_scene() } else { pleach::sample::car() }));
        journal::protect(&mut work.document, &self.recovery)
            .into_iter()
            .for_each(|warning| notices.warn(warning));
        file.into_iter().for_each(|path| self.open(path, &work, notices));
        self.search(abandoned);
        work
    }

    pub(crate) fn start_empty(&mut self) {
        let recovery = self.recovery.clone();
        self.start_job("Starting a document".into(), Kind::Opening, move |_| {
            Ok(tasks::untitled(Document::new(empty_scene()), &recovery, Vec::new()))
        });
    }

    pub(crate) fn open(&mut self, path: PathBuf, work: &Work, notices: &mut Notices) {
        if work.is_saved_at(&path) {
            return notices.tell(format!("{} is open already.", work.name()));
        }
        self.read(Purpose::Open, path, self.reading.clone());
    }

    pub(crate) fn choose(&mut self, purpose: Purpose, work: &Work) {
        let near = work
            .file()
            .or(self.recent.paths().first().cloned())
            .and_then(|file| std::path::absolute(file).ok());
        let folder =
            near.as_deref().and_then(Path::parent).filter(|folder| folder.is_dir()).unwrap_or(".".as_ref());
        let stem = work.file().and_then(|file| Some(file.file_stem()?.to_string_lossy().into_owned()));
        self.dialogs.push_front(Dialog::Choose(Chooser::new(
            purpose,
            folder.into(),
            stem.as_deref().unwrap_or("Untitled"),
        )));
    }

    pub(crate) fn save(&mut self, work: &mut Work) {
        if work.document.path().is_none() {
            return self.choose(Purpose::Save, work);
        }
        self.saves_again = self.jobs.iter().any(|job| job.kind == Kind::Saving);
        if self.saves_again {
            return;
        }
        let save = work.document.begin_save();
        self.start_job(format!("Saving {}", work.name()), Kind::Saving, |_| {
            Ok((Done::Saved(save.finish()), Vec::new()))
        });
    }

    pub(crate) fn ask_to_clear_deleted(&mut self) {
        self.dialogs.push_front(Dialog::ClearDeleted);
    }

    /// Goes on to something else, once all is written and the user has had a say about unsaved work.
    pub(crate) fn leave(&mut self, next: Next) {
        if !matches!(self.next, Some(Next::Quit)) {
            self.next = Some(next);
        }
    }

    /// A document is opened. A model is inserted, unless there is nothing yet that it could join.
    pub(crate) fn take_dropped(&mut self, context: &Context, work: &Work, notices: &mut Notices) {
        let dropped = context.input_mut(|input| std::mem::take(&mut input.raw.dropped_files));
        let is_fresh = work.file().is_none() && !work.document.is_modified() && dropped.len() == 1;
        for path in dropped.iter().map(|file| file.path().to_owned()) {
            if is_fresh || is_document(&path) {
                self.open(path, work, notices)
            } else {
                self.read(Purpose::Insert, path, self.reading.clone())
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
        self.jobs.iter().filter(|job| job.kind != Kind::Saving).for_each(Job::cancel);
        // An export is waited for, so that it can take its temporary file away.
        self.jobs.retain(|job| job.kind.writes());
    }

    fn abandon(&mut self, kind: Kind) {
        self.jobs.extract_if(.., |job| job.kind == kind).for_each(|job| job.cancel());
    }

    pub(crate) fn show_progress(&mut self, ui: &mut Ui) {
        for job in &self.jobs {
            ui.add(ProgressBar::new(job.share()).desired_width(260.0).text(format!("{}…", job.name)))
                .accessible_name(&job.name);
        }
        if self.jobs.iter().any(|job| job.kind != Kind::Saving)
            && ui.add(egui::Button::new("Cancel").shortcut_text("Shift+Esc")).clicked()
        {
            self.cancel();
        }
    }

    /// Takes in what jobs have finished, and shows the dialog whose turn it is.
    pub(crate) fn show(&mut self, context: &Context, work: &mut Work, notices: &mut Notices) -> Vec<Outcome> {
        if let Some(dialog) = self.dialogs.pop_front() {
            match self.ask(dialog, context, work) {
                Some(open) => self.dialogs.push_front(open),
                None => context.request_repaint(),
            }
        }
        // A drag has the document to itself.
        if !work.document.has_gesture() {
            self.collect(context, work, notices);
            if self.next.is_some()
                && self.dialogs.is_empty()
                && !self.jobs.iter().any(|job| job.kind.writes())
            {
                if work.document.is_modified() {
                    self.dialogs.push_back(Dialog::Unsaved)
                } else {
                    self.go_on(work)
                }
                context.request_repaint();
            }
        }
        self.watch_protection(work, notices);
        std::mem::take(&mut self.outcomes)
    }

    fn chosen(&mut self, chooser @ Chooser { purpose, .. }: &Chooser, path: PathBuf, work: &mut Work) {
        if *purpose == Purpose::Open && work.is_saved_at(&path) {
            work.warning =
                Some(format!("{} is open already. History leads back to its earlier states.", work.name()));
        } else if !purpose.writes() {
            self.read(*purpose, path, chooser.reading(self.reading.clone()));
        } else if *purpose == Purpose::Share && work.is_saved_at(&path) {
            work.warning =
                Some(format!("{} is the document itself. A copy needs another name.", work.name()));
        } else if work.is_saved_at(&path) {
            // Only this way checks that nothing else has replaced the file.
            self.save(work);
        } else if path.exists() {
            self.dialogs.push_front(Dialog::Replace { purpose: *purpose, path });
        } else {
            self.write(*purpose, path, work);
        }
    }

    fn read(&mut self, purpose: Purpose, path: PathBuf, options: ImportOptions) {
        // Opening a document finds its work by itself.
        if purpose == Purpose::Open && !is_document(&path) {
            self.search(self.recovery.abandoned_from(&path).unwrap_or_default());
        }
        let recovery = self.recovery.clone();
        let kind = if purpose == Purpose::Open { Kind::Opening } else { Kind::Inserting };
        self.start_job(format!("Reading {}", name_of(&path)), kind, move |progress| {
            let options = options.with_progress(progress.watcher());
            if purpose == Purpose::Open {
                tasks::open(path, &options, &recovery)
            } else {
                tasks::insertion(path, &options)
            }
        });
    }

    fn write(&mut self, purpose: Purpose, path: PathBuf, work: &mut Work) {
        let name = format!("Writing {}", name_of(&path));
        match purpose {
            Purpose::Screenshot => self.outcomes.push(Outcome::Screenshot(path)),
            Purpose::Save => {
                let save = work.document.begin_save().with_path(path);
                self.start_job(name, Kind::Saving, |_| Ok((Done::Saved(save.finish()), Vec::new())));
            }
            Purpose::Share => {
                let copy = work.document.shared_copy();
                self.start_job(name, Kind::Exporting, move |_| {
                    copy.save(&path)?;
                    Ok((Done::Shared(path), Vec::new()))
                });
            }
            _ => {
                let snapshot = work.document.snapshot();
                self.start_job(name, Kind::Exporting, move |progress| {
                    let options = ExportOptions::default().with_progress(progress.watcher());
                    tasks::export(snapshot, purpose == Purpose::ExportSelection, path, options)
                });
            }
        }
    }

    fn start_job(
        &mut self,
        name: String,
        kind: Kind,
        work: impl FnOnce(&Arc<Progress>) -> Result<Report> + Send + 'static,
    ) {
        if kind == Kind::Opening {
            // The document that was asked for last is the one that is wanted.
            self.abandon(kind);
        }
        self.jobs.push(Job::start(name, kind, &self.wake, work));
    }
}

fn empty_scene() -> Scene {
    Scene::new().with_unit(Unit::Millimeter)
}

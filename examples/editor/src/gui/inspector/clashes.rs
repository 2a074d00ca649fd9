//! The inspector's tab for clashes.

use std::sync::Arc;

use anyhow::{Result, ensure};
use egui::{Atom, AtomExt, Button, ProgressBar, RichText, ScrollArea, Ui};
use pleach::{
    Appearance, Clash, ClashCheck, ClashKind, ClashOptions, ClashReport, Instance, Listener, Scene,
    format_length,
};

use super::row;
use crate::common::messages::{clash_counts, printable};
use crate::gui::command::Command;
use crate::gui::job::{Job, RepaintCallback};
use crate::gui::viewport::Viewport;
use crate::gui::widgets::{Field, Quantity, format_value, list_row_of};
use crate::gui::workspace::Workspace;

#[derive(Default)]
pub(super) struct Clashes {
    clearance: f64,
    /// The instances that are checked against everything. Once there are any, each edit is checked too.
    checked: Option<Vec<Instance>>,
    listener: Listener,
    job: Option<Job<ClashReport, ()>>,
    report: Option<ClashReport>,
    /// The pair that the viewport shows.
    shown: Option<[Instance; 2]>,
}

impl Clashes {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        viewport: &mut Viewport,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        let is_asked = self.show_controls(ui, workspace.scene())?;
        // A drag changes the scene in every frame.
        let is_outdated =
            !workspace.document.has_gesture() && self.listener.read(workspace.scene()).affect_geometry();
        if ui.add_enabled(self.shown.is_some(), Button::new("Show everything again")).clicked() {
            self.stop_showing(viewport);
        }
        if is_asked || is_outdated {
            let context = ui.ctx().clone();
            self.start(workspace.scene(), &(Arc::new(move || context.request_repaint()) as RepaintCallback))?;
        }
        self.show_progress(ui)?;
        let Some(report) = self.report.clone() else { return Ok(()) };
        ui.label(clash_counts(&report));
        ui.separator();
        // The rows of an outdated report may name parts that are gone.
        let clicked =
            ui.add_enabled_ui(self.job.is_none(), |ui| self.show_rows(ui, workspace, &report)).inner;
        if let Some(clash) = clicked {
            self.stop_showing(viewport);
            workspace.document.selection_mut().set(&clash.parts)?;
            viewport.settings.change_appearance(|own| own.without_isolation().ghosting_all_but(&clash.parts));
            viewport.settings.clash = Some(clash.clone());
            self.shown = Some(clash.parts.clone());
            commands.push(Command::FitSelection);
        }
        Ok(())
    }

    /// Returns whether the user has asked for a new check.
    fn show_controls(&mut self, ui: &mut Ui, scene: &Scene) -> Result<bool> {
        let value = format_value(self.clearance, 0.0);
        let typed = row(ui, "Clearance", 2, |ui, width| Field::new("Clearance", width).show(ui, &value));
        let [all, selected] = ui
            .horizontal(|ui| {
                let has_selection = !scene.selection().is_empty();
                [ui.button("Check all"), ui.add_enabled(has_selection, Button::new("Check the selection"))]
            })
            .inner
            .map(|button| button.clicked());
        if let Some(text) = &typed {
            let clearance = Quantity::Length(scene.unit()).parse(text)?;
            ensure!(clearance >= 0.0, "A clearance cannot be negative, so nothing was changed.");
            self.clearance = clearance;
        }
        if all {
            self.checked = Some(vec![scene.root_instance().clone()]);
        } else if selected {
            self.checked = Some(scene.selection().iter().cloned().collect());
        }
        Ok(all || selected || typed.is_some())
    }

    fn start(&mut self, scene: &Scene, request_repaint: &RepaintCallback) -> Result<()> {
        self.cancel();
        let Some(checked) = &self.checked else { return Ok(()) };
        let earlier = self.report.take();
        let checked = checked.iter().filter_map(|instance| scene.follow(instance).ok());
        let options = ClashOptions::default().with_clearance(self.clearance);
        let mut check = ClashCheck::between(scene, checked, [scene.root_instance()], &options)?;
        if let Some(earlier) = &earlier {
            check = check.since(earlier);
        }
        self.report = earlier;
        self.job = Some(Job::start("Checking".into(), (), request_repaint, |progress| {
            Ok(check.run_with_progress(progress.callback())?)
        }));
        Ok(())
    }

    fn cancel(&mut self) {
        self.job.take().inspect(Job::cancel);
    }

    fn show_progress(&mut self, ui: &mut Ui) -> Result<()> {
        let Some(job) = &self.job else { return Ok(()) };
        if let Some(result) = job.result() {
            (self.job, self.report) = (None, None);
            self.report = Some(result?);
            return Ok(());
        }
        let cancels = ui.horizontal(|ui| {
            let cancels = ui.button("Stop checking").clicked();
            ui.add(ProgressBar::new(job.fraction_done())).accessible_name(&job.name);
            cancels
        });
        if cancels.inner {
            self.cancel();
            (self.checked, self.report) = (None, None);
        }
        Ok(())
    }

    fn stop_showing(&mut self, viewport: &mut Viewport) {
        viewport.settings.clash = None;
        let Some(parts) = self.shown.take() else { return };
        if viewport.settings.appearance.unghosted() == Some(&parts) {
            viewport.settings.change_appearance(Appearance::without_isolation);
        }
    }

    /// Returns the clash that was clicked.
    fn show_rows<'a>(
        &self,
        ui: &mut Ui,
        workspace: &Workspace,
        report: &'a ClashReport,
    ) -> Option<&'a Clash> {
        let height = ui.spacing().interact_size.y;
        let area = ScrollArea::vertical().id_salt("clashes").auto_shrink(false);
        let shown = area.show_rows(ui, height, report.clashes().len(), |ui, range| {
            let mut clicked = None;
            for clash in &report.clashes()[range] {
                let [a, b] = clash.parts.each_ref().map(|part| printable(workspace.label(part)));
                let kind = match clash.kind {
                    ClashKind::Interference => RichText::new("interfere").color(ui.visuals().error_fg_color),
                    ClashKind::Contact => RichText::new("touch").weak(),
                    ClashKind::Clearance => {
                        let mark = if clash.is_approximate { "≈ " } else { "" };
                        RichText::new(format!(
                            "{mark}{}",
                            format_length(clash.distance, workspace.scene().unit())
                        ))
                        .color(ui.visuals().warn_fg_color)
                    }
                };
                let is_shown = self.shown.as_ref() == Some(&clash.parts);
                let atoms = (format!("{a} and {b}").atom_shrink(true), Atom::grow(), kind);
                if list_row_of(ui, is_shown, atoms).clicked() {
                    clicked = Some(clash);
                }
            }
            clicked
        });
        shown.inner
    }
}

impl Drop for Clashes {
    fn drop(&mut self) {
        self.cancel();
    }
}

//! The inspector's tab for saved and exploded views, and for pictures and drawings.

mod appearance;
mod explosion;
mod reports;
mod saved_views;

use anyhow::Result;
use egui::Ui;

use super::section;
use crate::gui::command::Command;
use crate::gui::viewport::Viewport;
use crate::gui::workspace::Workspace;

pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    viewport: &mut Viewport,
    commands: &mut Vec<Command>,
) -> Result<()> {
    let results = [
        saved_views::show(ui, workspace, viewport, commands),
        section(ui, "Exploded view", |ui| explosion::show(ui, workspace, viewport, commands)),
        section(ui, "In this view", |ui| {
            appearance::show(ui, workspace.scene(), &mut viewport.settings, commands)
        }),
        section(ui, "For a report", |ui| reports::show(ui, &mut viewport.report, commands)),
    ];
    results.into_iter().collect()
}

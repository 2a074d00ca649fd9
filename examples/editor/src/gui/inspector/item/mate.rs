//! The inspector's section that places one part on another.

use anyhow::{Context, Result};
use egui::Ui;
use pleach::{Mate, Scene};

use crate::gui::command::Command;
use crate::gui::inspector::row;
use crate::gui::viewport::Settings;
use crate::gui::widgets::{Field, Quantity, format_value};
use crate::gui::workspace::Workspace;

pub(super) fn show(
    ui: &mut Ui,
    workspace: &Workspace,
    settings: &mut Settings,
    commands: &mut Vec<Command>,
) -> Result<()> {
    let typed = row(ui, "Offset", 2, |ui, width| {
        let typed = Field::new("Offset", width).show(ui, &format_value(settings.mate_offset, 0.0));
        ui.checkbox(&mut settings.flips_mate, "Flip");
        typed
    });
    if let Some(text) = typed {
        settings.mate_offset = Quantity::Length(workspace.scene().unit()).parse(&text)?;
    }
    if selected_mate(workspace.scene()).is_some() && ui.button("Move the first onto the second").clicked() {
        commands.push(Command::Mate);
    }
    Ok(())
}

pub(crate) fn apply(workspace: &mut Workspace, settings: &Settings) -> Result<()> {
    let mate = selected_mate(workspace.scene()).context(
        "Select a face, an edge or a vertex of the part to move, and then one of the part that stays.",
    )?;
    let mate = mate.with_offset(settings.mate_offset).with_flip(settings.flips_mate);
    workspace.edit("Mate", |edit, scope| edit.mate(&mate, scope)).map(drop)
}

/// Present if the selection is one subshape of each of two parts.
pub(super) fn selected_mate(scene: &Scene) -> Option<Mate> {
    let selection = Some(scene.selection()).filter(|selection| selection.len() == 2)?;
    let mut ends = selection.iter().map(|item| {
        let mut subshapes = selection.subshapes(item);
        subshapes.next().filter(|_| subshapes.next().is_none()).map(|subshape| (item.clone(), subshape))
    });
    Some(Mate::new(ends.next()??, ends.next()??))
}

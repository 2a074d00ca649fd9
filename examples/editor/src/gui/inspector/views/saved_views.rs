use anyhow::Result;
use egui::Ui;

use crate::common::messages::printable;
use crate::gui::command::Command;
use crate::gui::viewport::Viewport;
use crate::gui::widgets::{Field, command_buttons};
use crate::gui::workspace::Workspace;

pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    viewport: &mut Viewport,
    commands: &mut Vec<Command>,
) -> Result<()> {
    let (mut removed, mut chosen, mut renamed) = (None, None, None);
    for (index, (id, view)) in workspace.scene().saved_views().enumerate() {
        let name = printable(&view.name);
        ui.horizontal(|ui| {
            removed =
                removed.or(ui.button("×").accessible_name(format!("Remove {name}")).clicked().then_some(id));
            chosen =
                chosen.or(ui.button("Go").accessible_name(format!("Go to {name}")).clicked().then_some(id));
            if let Some(text) =
                Field::new(&format!("Name of view {}", index + 1), ui.available_width()).show(ui, &name)
            {
                let mut view = view.clone();
                view.name = text.trim().into();
                renamed = Some((id, view));
            }
        });
    }
    command_buttons(ui, commands, &[(Command::KeepView, "Keep this view")]);
    chosen.map_or(Ok(()), |id| viewport.fly_to_saved(workspace.scene(), id))?;
    renamed.map_or(Ok(()), |(id, view)| {
        workspace.edit("Rename a view", |edit, _| edit.set_saved_view(id, view))
    })?;
    removed.map_or(Ok(()), |id| workspace.edit("Remove a view", |edit, _| edit.remove_saved_view(id)))
}

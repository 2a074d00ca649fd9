//! The Item tab: the facts of the active item, and the fields that edit it.

pub(super) mod attributes;
pub(crate) mod camera;
mod document;
mod facts;
pub(crate) mod light;
pub(crate) mod mate;
mod material;
mod pose;
mod substance;
mod transform;

use anyhow::Result;
use egui::Ui;
use pleach::{Content, Scope};

use super::{Inspector, foldable, row, section};
use crate::gui::command::Command;
use crate::gui::viewport::{Tool, Viewport};
use crate::gui::widgets::Field;
use crate::gui::workspace::Workspace;
pub(crate) use transform::TransformKind;

#[derive(Default)]
pub(super) struct Item {
    facts: facts::Facts,
    shows_world: bool,
    new_attribute: [String; 2],
}

impl Inspector {
    pub(super) fn show_item(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        viewport: &mut Viewport,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        let Self { item: Item { facts, shows_world, new_attribute }, annotations, measures, .. } = self;
        let mut results = Vec::new();
        if viewport.settings.tool == Tool::Mate || mate::selected_mate(workspace.scene()).is_some() {
            ui.strong("Mate");
            results.push(mate::show(ui, workspace, &mut viewport.settings, commands));
            ui.separator();
        }
        let Some(active) = workspace.active().filter(|active| active.link().is_some()) else {
            if viewport.settings.selected_annotation.is_some() {
                return annotations.show_selected(ui, workspace, &mut viewport.settings);
            }
            results.push(document::show(ui, workspace, &viewport.settings, facts));
            results.push(section(ui, "Attributes of the document", |ui| {
                attributes::show(ui, workspace, new_attribute)
            }));
            return results.into_iter().collect();
        };
        let renamed =
            row(ui, "Name", 1, |ui, width| Field::new("Name", width).show(ui, workspace.label(&active)));
        results.push(renamed.map_or(Ok(()), |name| workspace.rename(&active, name.trim())));
        // A renaming may have given the item another path.
        let active = workspace.scene().follow(&active)?;
        let selection = workspace.scene().selection();
        let is_one_whole = selection.len() == 1 && selection.subshapes(&active).next().is_none();
        let without_parts = match *workspace.scene().node(active.node())?.content() {
            Content::Light(own) => Some(light::show(ui, workspace, &active, own)),
            Content::Camera(own) => Some(camera::show(ui, workspace, viewport, &active, own)),
            _ => None,
        };
        let has_parts = without_parts.is_none();
        results.extend(without_parts);
        let settings = &mut viewport.settings;
        if has_parts {
            if !is_one_whole {
                results.push(measures.show(ui, workspace, settings));
                results.push(annotations.show_for_selection(ui, workspace, settings));
                ui.separator();
            }
            results.push(facts.show(ui, workspace, settings));
        }
        ui.separator();
        row(ui, "Edit", 1, |ui, _| scope_buttons(ui, &mut workspace.scope, ["All uses", "This instance"]));
        results.push(section(ui, "Transform", |ui| transform::show(ui, workspace, shows_world)));
        if has_parts {
            let shown = ui.scope(|ui| section(ui, "Appearance", |ui| material::show(ui, workspace)));
            let focused = ui.memory(|memory| memory.focused()).and_then(|id| ui.ctx().read_response(id));
            let rect = shown.response.rect;
            self.is_on_material =
                ui.rect_contains_pointer(rect) || focused.is_some_and(|own| rect.contains_rect(own.rect));
            results.push(shown.inner);
            if is_one_whole {
                results.push(foldable(ui, "Volume, area and centre", false, |ui| {
                    measures.show(ui, workspace, settings)
                }));
            }
        }
        results.push(section(ui, "Attributes", |ui| attributes::show(ui, workspace, new_attribute)));
        results.into_iter().collect()
    }
}

/// The names are those of all uses, and of this instance.
pub(crate) fn scope_buttons(ui: &mut Ui, scope: &mut Scope, names: [&str; 2]) {
    for (option, name) in [Scope::AllUses, Scope::ThisInstance].into_iter().zip(names) {
        let button = ui.add(egui::Button::new(name).selected(*scope == option));
        if button.on_hover_text("U switches between the two").clicked() {
            *scope = option;
            ui.ctx().request_repaint();
        }
    }
}

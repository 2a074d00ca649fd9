//! The inspector's tab for dimensions, notes and tolerances, and their sections of the Item tab.

use std::collections::HashMap;

use anyhow::{Context, Result};
use egui::{Button, Checkbox, ComboBox, ScrollArea, Ui};
use pleach::metadata::SHOWN_ANNOTATIONS;
use pleach::{Anchor, Annotation, AnnotationId, Revision, Scene, Target, Unit, annotation_text};

use super::{row, section};
use crate::common::messages::{counted, printable};
use crate::gui::command::Command;
use crate::gui::viewport::{Settings, Viewport};
use crate::gui::widgets::{Field, list_row, read_as};
use crate::gui::workspace::Workspace;

pub(super) const TEXT_FIELD: &str = "Text";

/// What costs too much to find in every pass.
#[derive(Default)]
pub(super) struct AnnotationList {
    state: Option<(Revision, Option<Unit>, usize)>,
    all: Option<Vec<AnnotationId>>,
    /// Those on the last selected face, edge or vertex.
    on_selection: Option<Vec<AnnotationId>>,
    /// The text of each, and whether it is switched off.
    rows: HashMap<AnnotationId, (String, bool)>,
}

impl AnnotationList {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        viewport: &mut Viewport,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        self.follow(workspace, &viewport.settings);
        ui.horizontal(|ui| {
            for (command, label) in
                [(Command::AddDimension, "Add a dimension"), (Command::AddNote, "Add a note")]
            {
                let button = ui.add_enabled(!workspace.scene().selection().is_empty(), Button::new(label));
                commands.extend(
                    button.on_disabled_hover_text("Select what it applies to").clicked().then_some(command),
                );
            }
        });
        show_choice(ui, workspace.scene(), viewport)?;
        ui.separator();
        let all = self.all.get_or_insert_with(|| workspace.scene().annotations()).clone();
        if all.is_empty() {
            ui.weak("The document has no dimensions, notes or tolerances.");
        }
        if let Some(id) = viewport.settings.selected_annotation {
            // A row has room only for the start of its text.
            let text = Vec::from_iter(
                self.row(workspace.scene(), id, &viewport.settings).0.lines().take(8).map(printable),
            )
            .join("\n");
            let panel = egui::Panel::bottom("selected annotation")
                .frame(egui::Frame::new().inner_margin(egui::vec2(0.0, 8.0)));
            let shown = panel.show(ui, |ui| {
                read_as(&ui.strong(&text), format!("Selected: {text}"));
                ui.button("Zoom to it").clicked()
            });
            if shown.inner {
                viewport.fly_to_annotation(workspace.scene(), id);
            }
        }
        let area = ScrollArea::vertical().id_salt("annotations").auto_shrink(false);
        let shown = area.show_rows(ui, ui.spacing().interact_size.y, all.len(), |ui, range| {
            all[range].iter().try_for_each(|&id| self.show_row(ui, id, workspace, &mut viewport.settings))
        });
        shown.inner
    }

    /// The section that lists the tolerances of the selected face, if it has any.
    pub(super) fn show_for_selection(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        settings: &mut Settings,
    ) -> Result<()> {
        self.follow(workspace, settings);
        let scene = workspace.scene();
        let find = || {
            let part = scene.selection().active()?;
            scene.annotations_on(part, scene.selection().subshapes(part).next_back()?).ok()
        };
        let found = self.on_selection.get_or_insert_with(|| find().unwrap_or_default()).clone();
        if found.is_empty() {
            return Ok(());
        }
        section(ui, "Dimensions and tolerances", |ui| {
            found.iter().try_for_each(|&id| self.show_row(ui, id, workspace, settings))
        })
    }

    pub(super) fn show_selected(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        settings: &mut Settings,
    ) -> Result<()> {
        self.follow(workspace, settings);
        let scene = workspace.scene();
        let Some((id, annotation)) =
            settings.selected_annotation.and_then(|id| Some((id, scene.annotation(id).ok()?)))
        else {
            settings.selected_annotation = None;
            return Ok(());
        };
        ui.strong(if annotation.name.is_empty() { "Annotation".into() } else { printable(&annotation.name) });
        for line in self.row(scene, id, settings).0.lines() {
            ui.label(printable(line));
        }
        ui.weak(format!("It has {}.", counted(annotation.attachments.len() as u64, "attachment")));
        // A text that is drawn as graphics would not change.
        if annotation.graphics.is_none() {
            let shown = annotation.text.replace('\n', "\\n");
            if let Some(text) = row(ui, "Text", 1, |ui, width| Field::new(TEXT_FIELD, width).show(ui, &shown))
            {
                workspace.edit("Change a text", |edit, _| {
                    edit.change_annotation(id, |own| own.text = text.replace("\\n", "\n"))
                })?;
            }
        }
        if ui.button("Remove it").clicked() { remove_selected(workspace, settings) } else { Ok(()) }
    }

    fn follow(&mut self, workspace: &Workspace, settings: &Settings) {
        let state = Some((workspace.scene().revision(), settings.unit, settings.digits));
        // A drag changes the scene in every frame.
        if state != self.state && !workspace.document.has_gesture() {
            *self = Self { state, ..Self::default() };
        }
    }

    fn row(&mut self, scene: &Scene, id: AnnotationId, settings: &Settings) -> &(String, bool) {
        self.rows.entry(id).or_insert_with(|| {
            let text = annotation_text(scene, id, settings.unit, settings.digits);
            (
                text.unwrap_or_else(|error| format!("Unreadable: {error}")),
                scene.annotation(id).is_ok_and(|own| own.is_hidden),
            )
        })
    }

    fn show_row(
        &mut self,
        ui: &mut Ui,
        id: AnnotationId,
        workspace: &mut Workspace,
        settings: &mut Settings,
    ) -> Result<()> {
        let (text, is_hidden) = self.row(workspace.scene(), id, settings);
        let text = printable(&text.replace('\n', "; "));
        let mut is_shown = settings.only_annotations.as_ref().map_or(!is_hidden, |only| only.contains(&id));
        let is_selected = settings.selected_annotation == Some(id);
        let [is_switched, is_clicked] = ui
            .horizontal(|ui| {
                let switch =
                    ui.add(Checkbox::without_text(&mut is_shown)).accessible_name(format!("Show {text}"));
                [switch.clicked(), list_row(ui, is_selected, &text).on_hover_text(&text).clicked()]
            })
            .inner;
        if is_clicked {
            settings.selected_annotation = Some(id).filter(|_| !is_selected);
        }
        if !is_switched {
            return Ok(());
        }
        settings.selected_annotation.take_if(|selected| *selected == id);
        match &mut settings.only_annotations {
            Some(only) => _ = if is_shown { only.insert(id) } else { only.remove(&id) },
            None => workspace
                .edit(if is_shown { "Show an annotation" } else { "Hide an annotation" }, |edit, _| {
                    edit.change_annotation(id, |own| own.is_hidden = !is_shown)
                })?,
        }
        Ok(())
    }
}

/// The switch for all annotations, and the saved views that choose among them.
fn show_choice(ui: &mut Ui, scene: &Scene, viewport: &mut Viewport) -> Result<()> {
    let mut chosen = None;
    ui.horizontal(|ui| {
        let settings = &mut viewport.settings;
        ui.checkbox(&mut settings.shows_annotations, "Show");
        let options = ["Those switched on", "A chosen set"];
        let combo = ComboBox::from_id_salt("annotations shown")
            .selected_text(options[usize::from(settings.only_annotations.is_some())]);
        let combo = combo.show_ui(ui, |ui| {
            if ui.button(options[0]).clicked() {
                settings.only_annotations = None;
            }
            if ui.button("All").clicked() {
                settings.only_annotations = Some(scene.annotations().into_iter().collect());
            }
            for (id, view) in scene.saved_views() {
                let shown = SHOWN_ANNOTATIONS.get(scene, Target::SavedView(id)).ok().flatten();
                if shown.is_some_and(|shown| !shown.is_empty()) && ui.button(printable(&view.name)).clicked()
                {
                    chosen = Some(id);
                }
            }
        });
        combo.response.accessible_name("Annotations shown");
    });
    chosen.map_or(Ok(()), |id| viewport.fly_to_annotations_of(scene, id))
}

/// Adds an annotation to the root, and selects it in place of the model's parts.
pub(crate) fn add(workspace: &mut Workspace, settings: &mut Settings, annotation: &Annotation) -> Result<()> {
    let name = if annotation.measures.is_some() { "Add a dimension" } else { "Add a note" };
    let id = workspace.edit(name, |edit, _| {
        edit.selection_mut().clear();
        edit.add_annotation(edit.root(), annotation)
    })?;
    settings.only_annotations.iter_mut().for_each(|only| _ = only.insert(id));
    (settings.selected_annotation, settings.shows_annotations) = (Some(id), true);
    Ok(())
}

pub(crate) fn add_note(workspace: &mut Workspace, settings: &mut Settings) -> Result<()> {
    let item = workspace.active().context("Select what the note applies to.")?;
    let subshape = workspace.scene().selection().subshapes(&item).next_back();
    let anchor = Anchor::in_middle(workspace.scene(), item, subshape)?;
    add(workspace, settings, &Annotation::note("Note", anchor))
}

pub(crate) fn remove_selected(workspace: &mut Workspace, settings: &mut Settings) -> Result<()> {
    let Some(id) = settings.selected_annotation.take() else { return Ok(()) };
    workspace.edit("Remove an annotation", |edit, _| edit.remove_annotation(id))
}

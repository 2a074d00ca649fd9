//! The inspector's section for the measures of the selection, and its tab for the measurements in the viewport.

use anyhow::{Context, Result};
use egui::{Button, RichText, Ui};
use lucide_icons::Icon;
use pleach::{Element, Instance, Measurement, Reading, Revision, Scene, SceneError};

use super::{annotations, facts, section};
use crate::gui::command::Command;
use crate::gui::viewport::{DIGITS, Settings, Tool, units};
use crate::gui::widgets::{combo_box, icon, icon_button, read_as, with_tooltip};
use crate::gui::workspace::Workspace;

/// A larger selection is measured only when the user asks, since that reads all its meshes.
const MAX_PROMPT_TRIANGLES: u64 = 200_000;
const TOOLS: [Command; 4] =
    [Command::DistanceTool, Command::DiameterTool, Command::AngleTool, Command::ThicknessTool];

type Row = (String, String);

#[derive(Default)]
pub(super) struct Measures {
    readings: Option<(Revision, Result<Vec<Reading>, SceneError>)>,
    /// The name and the text of each measurement, with the state that it is for.
    texts: Option<(Revision, Settings, Vec<Row>)>,
}

impl Measures {
    pub(super) fn show(&mut self, ui: &mut Ui, workspace: &Workspace, settings: &Settings) -> Result<()> {
        let scene = workspace.scene();
        let elements = selected_elements(scene);
        if elements.len() > 2 {
            return Ok(());
        }
        self.readings.take_if(|(revision, _)| *revision != scene.revision());
        if self.readings.is_none() {
            let is_small = is_quick_to_measure(scene, elements.iter().map(|each| &each.instance));
            // A drag changes the scene in every frame.
            if !(is_small && !workspace.document.has_gesture() || ui.button("Measure").clicked()) {
                return Ok(());
            }
        }
        let (_, readings) =
            &*self.readings.get_or_insert_with(|| (scene.revision(), readings_of(scene, &elements)));
        match readings.clone() {
            Ok(readings) => {
                let text = |reading: &Reading| reading.format(scene.unit(), settings.unit, settings.digits);
                facts(ui, &Vec::from_iter(readings.iter().map(|own| (own.kind.to_string(), text(own)))));
            }
            Err(error) => _ = ui.label(format!("There are none, since {error}.")),
        }
        Ok(())
    }

    pub(super) fn show_tab(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        settings: &mut Settings,
        commands: &mut Vec<Command>,
    ) -> Result<()> {
        let width = ((ui.available_width() - ui.spacing().item_spacing.x) / 2.0).floor();
        for pair in TOOLS.chunks(2) {
            ui.horizontal(|ui| {
                for &command in pair {
                    let atoms = (
                        icon(command.icon().unwrap_or(Icon::Ruler), 15.0),
                        command.label(),
                        egui::Atom::grow(),
                    );
                    let button =
                        Button::new(atoms).selected(Tool::of(command) == Some(settings.tool)).truncate();
                    let button = ui
                        .add_sized([width, 28.0], button)
                        .accessible_name(format!("Measure: {}", command.label()));
                    commands.extend(with_tooltip(button, command).clicked().then_some(command));
                }
            });
        }
        show_format(ui, workspace.scene(), settings);
        ui.separator();
        self.show_measurements(ui, workspace, settings)?;
        if !(1..=2).contains(&selected_elements(workspace.scene()).len()) {
            return Ok(());
        }
        section(ui, "Of the selection", |ui| self.show(ui, workspace, settings))
    }

    fn show_measurements(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        settings: &mut Settings,
    ) -> Result<()> {
        let scene = workspace.scene();
        if settings.measurements.is_empty() {
            ui.weak("Choose a tool and click the model. Or select one thing or two, for their sizes and distances.");
        }
        // A drag changes the scene in every frame.
        let is_settled = !workspace.document.has_gesture();
        self.texts
            .take_if(|(revision, then, _)| then != settings || (is_settled && *revision != scene.revision()));
        let text_of = |measurement: &Measurement| match measurement.measure(scene) {
            Some(measured) => (
                measured.reading.kind.to_string(),
                measured.format(scene.unit(), settings.unit, settings.digits),
            ),
            None => (String::new(), "broken".into()),
        };
        let texts =
            || (scene.revision(), settings.clone(), settings.measurements.iter().map(text_of).collect());
        let (.., texts) = self.texts.get_or_insert_with(texts);
        let mut ended = None;
        for (index, (kind, text)) in texts.iter().enumerate() {
            ui.horizontal(|ui| {
                ui.weak(kind);
                read_as(&ui.label(RichText::new(text).strong()), format!("{kind}: {text}"));
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    let is_removed = icon_button(ui, Icon::X, format!("Remove {text}")).clicked();
                    let keep = ui.button("Keep").accessible_name(format!("Keep {text}"));
                    let is_kept = keep.on_hover_text("Make it a dimension of the document").clicked();
                    ended = ended.or((is_removed || is_kept).then_some((index, is_kept)));
                });
            });
        }
        let Some((index, is_kept)) = ended else { return Ok(()) };
        if is_kept {
            annotations::add(workspace, settings, &settings.measurements[index].clone().into())?;
        }
        settings.measurements.remove(index);
        Ok(())
    }
}

pub(super) fn is_quick_to_measure<'a>(scene: &Scene, items: impl IntoIterator<Item = &'a Instance>) -> bool {
    let spend = |left: u64, item: &Instance| left.checked_sub(scene.counts(item.node()).ok()?.triangles + 1);
    items.into_iter().try_fold(MAX_PROMPT_TRIANGLES, spend).is_some()
}

fn show_format(ui: &mut Ui, scene: &Scene, settings: &mut Settings) {
    ui.horizontal(|ui| {
        ui.add_enabled_ui(scene.unit().is_some(), |ui| {
            combo_box(ui, "Unit shown", &mut settings.unit, &units("Own unit"))
        });
        combo_box(ui, "Digits shown", &mut settings.digits, &DIGITS);
    });
}

/// The chief fact of the selection as a sentence, and a dimension for it if it has one.
pub(crate) fn of_selection(scene: &Scene, settings: &Settings) -> Result<(String, Option<Measurement>)> {
    let elements = selected_elements(scene);
    let measurement = Measurement::of(scene, &elements)?;
    let reading = match measurement.as_ref().and_then(|own| own.measure(scene)) {
        Some(measured) => Some(measured.reading),
        None => readings_of(scene, &elements)?.first().copied(),
    };
    let reading = reading
        .context("Select one thing for its size, two for their distance, or three vertices for an angle.")?;
    Ok((
        format!("{}: {}.", reading.kind, reading.format(scene.unit(), settings.unit, settings.digits)),
        measurement,
    ))
}

pub(crate) fn dimension_of_selection(scene: &Scene) -> Result<Measurement> {
    Measurement::of(scene, &selected_elements(scene))?
        .context("Select an edge or a round face for its size, two things for their distance, or three vertices for an angle.")
}

/// The first four of the selected faces, edges, vertices and whole items.
fn selected_elements(scene: &Scene) -> Vec<Element> {
    let of_item = |item: &Instance| {
        let subshapes =
            Vec::from_iter(scene.selection().subshapes(item).take(4).map(|each| (item, each).into()));
        if subshapes.is_empty() { vec![item.into()] } else { subshapes }
    };
    scene.selection().iter().flat_map(of_item).take(4).collect()
}

fn readings_of(scene: &Scene, elements: &[Element]) -> Result<Vec<Reading>, SceneError> {
    match elements {
        [one] => pleach::measure(scene, one.clone()),
        [first, second] => pleach::measure_between(scene, first.clone(), second.clone()),
        _ => Ok(Vec::new()),
    }
}

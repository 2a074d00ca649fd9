use anyhow::Result;
use egui::{Button, Slider, Ui};
use pleach::{ExplodeStep, Explosion};

use crate::common::messages::printable;
use crate::gui::command::Command;
use crate::gui::inspector::row;
use crate::gui::viewport::Viewport;
use crate::gui::widgets::{command_buttons, list_row};
use crate::gui::workspace::Workspace;

pub(super) fn show(
    ui: &mut Ui,
    workspace: &Workspace,
    viewport: &mut Viewport,
    commands: &mut Vec<Command>,
) -> Result<()> {
    let mut amount = viewport.shown_amount();
    let slider = row(ui, "Amount", 1, |ui, width| {
        ui.spacing_mut().slider_width = width;
        ui.add(Slider::new(&mut amount, 0.0..=1.0).show_value(false))
            .accessible_name("Amount of the explosion")
    });
    if slider.changed() {
        let explosion = viewport.explosion(workspace.scene())?;
        viewport.settings.change_appearance(|own| own.exploded(&explosion, amount));
    }
    let play = if viewport.is_exploded() { "Assemble" } else { "Take apart" };
    command_buttons(ui, commands, &[(Command::Explode, play), (Command::ExplodeTool, "Edit with arrows")]);
    let Some(mut explosion) = viewport.settings.appearance.explosion().map(|(own, _)| own.clone()) else {
        return Ok(());
    };

    let begun = explosion.steps_begun(amount);
    let (mut chosen, mut raised, mut removed) = (None, None, None);
    for (index, step) in explosion.steps().iter().enumerate() {
        let number = index + 1;
        ui.horizontal(|ui| {
            removed = removed.or(ui
                .button("×")
                .accessible_name(format!("Remove step {number}"))
                .clicked()
                .then_some(index));
            let raise = ui
                .add_enabled(index > 0, Button::new("↑"))
                .accessible_name(format!("Take step {number} earlier"));
            raised = raised.or(raise.clicked().then_some(index));
            chosen =
                chosen.or(list_row(ui, number == begun, format!("{number}. {}", describe(workspace, step)))
                    .clicked()
                    .then_some(number));
        });
    }
    let [is_added, is_dropped] = ui
        .horizontal_wrapped(|ui| {
            ui.checkbox(&mut viewport.settings.shows_trails, "Trails");
            ["Add a step", "Start anew"].map(|label| ui.button(label).clicked())
        })
        .inner;
    let complete = match (raised, removed) {
        (Some(index), _) => {
            explosion.steps_mut().swap(index - 1, index);
            begun
        }
        (_, Some(index)) => {
            explosion.steps_mut().remove(index);
            begun - usize::from(index < begun)
        }
        _ if is_added => {
            explosion.steps_mut().insert(begun, ExplodeStep::default());
            begun + 1
        }
        _ if is_dropped => {
            explosion = Explosion::default();
            0
        }
        _ => {
            return chosen
                .map_or(Ok(()), |steps| viewport.play_to(workspace.scene(), explosion.amount_after(steps)));
        }
    };
    viewport.settings.change_appearance(|own| own.exploded(&explosion, explosion.amount_after(complete)));
    Ok(())
}

fn describe(workspace: &Workspace, step: &ExplodeStep) -> String {
    let first = step.moves.iter().find_map(|own| workspace.scene().follow(&own.instance).ok());
    match (first.map(|first| printable(workspace.label(&first))), step.moves.len()) {
        (None, _) => "Nothing moves".into(),
        (Some(name), 1) => name,
        (Some(name), count) => format!("{name} and {} more", count - 1),
    }
}

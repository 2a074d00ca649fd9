//! What the views hide and colour, without editing the document.

use anyhow::{Context, Result};
use egui::{Slider, Ui};
use pleach::{Appearance, Color, Coloring, Instance, Link, Role, Scene, Subset};

use crate::gui::command::Command;
use crate::gui::inspector::item::attributes::full_key;
use crate::gui::inspector::row;
use crate::gui::viewport::Settings;
use crate::gui::widgets::{Field, command_buttons};

const ROLES: [(Role, &str); 2] = [(Role::Construction, "Construction"), (Role::Annotation, "Markup")];

pub(super) fn show(
    ui: &mut Ui,
    scene: &Scene,
    settings: &mut Settings,
    commands: &mut Vec<Command>,
) -> Result<()> {
    command_buttons(
        ui,
        commands,
        &[(Command::HideInView, "Hide"), (Command::Isolate, "Isolate"), (Command::Ghost, "Ghost the rest")],
    );
    ui.add_enabled_ui(!scene.selection().is_empty(), |ui| show_tint(ui, scene, settings));
    let key = settings.appearance.coloring().map_or("", Coloring::key);
    if let Some(key) =
        row(ui, "Colour by", 1, |ui, width| Field::new("Colour by this attribute", width).show(ui, key))
    {
        settings.change_appearance(|own| {
            own.colored((!key.trim().is_empty()).then(|| Coloring::by(&full_key(&key))))
        });
    }
    let shown = show_subset(ui, settings);
    ui.horizontal(|ui| {
        ui.checkbox(&mut settings.shows_balloons, "Balloons");
        if ui.button("Reset").on_hover_text("Show everything in its own colour").clicked() {
            settings.change_appearance(|own| {
                own.explosion().map_or(Appearance::default(), |(steps, amount)| {
                    Appearance::default().exploded(steps, amount)
                })
            });
        }
    });
    shown
}

/// The colour and the opacity of the selection.
fn show_tint(ui: &mut Ui, scene: &Scene, settings: &mut Settings) {
    let appearance = settings.appearance.clone();
    let [r, g, b, _] = of_active(scene, appearance.colors()).unwrap_or(Color::WHITE).to_srgb8();
    let (mut rgb, mut opacity) = ([r, g, b], of_active(scene, appearance.opacities()).unwrap_or(1.0));
    if row(ui, "Colour", 1, |ui, _| {
        ui.color_edit_button_srgb(&mut rgb).accessible_name("Colour in this view").changed()
    }) {
        let color = Color::from_srgb8([rgb[0], rgb[1], rgb[2], u8::MAX]);
        settings
            .change_appearance(|own| own.with_colors(set_for_selection(scene, appearance.colors(), color)));
    }
    let slider = row(ui, "Opacity", 1, |ui, width| {
        ui.spacing_mut().slider_width = width;
        ui.add(Slider::new(&mut opacity, 0.05..=1.0).show_value(false))
            .accessible_name("Opacity in this view")
    });
    if slider.changed() {
        settings.change_appearance(|own| {
            own.with_opacities(set_for_selection(scene, appearance.opacities(), opacity))
        });
    }
}

fn of_active<T: Copy>(scene: &Scene, values: &[(Instance, T)]) -> Option<T> {
    values.iter().rfind(|(own, _)| Some(own) == scene.selection().active()).map(|&(_, value)| value)
}

fn set_for_selection<T: Copy>(scene: &Scene, values: &[(Instance, T)], value: T) -> Vec<(Instance, T)> {
    let others = values.iter().filter_map(|(own, value)| Some((scene.follow(own).ok()?, *value)));
    let others = others.filter(|(own, _)| !scene.selection().contains(own));
    others.chain(scene.selection().iter().map(|own| (own.clone(), value))).collect()
}

fn show_subset(ui: &mut Ui, settings: &mut Settings) -> Result<()> {
    let before = settings.appearance.subset();
    let mut roles = vec![Role::Model];
    ui.horizontal_wrapped(|ui| {
        for (role, name) in ROLES {
            let mut is_shown = before.has_role(role);
            ui.checkbox(&mut is_shown, name);
            roles.extend(is_shown.then_some(role));
        }
    });
    let mut subset = if ROLES.iter().all(|(role, _)| roles.contains(role)) {
        Subset::ALL.with_layers(before.layers())
    } else {
        before.with_roles(roles)
    };
    let numbers = Vec::from_iter(
        (0..64).filter(|layer| before.layers() >> layer & 1 == 1).map(|layer| layer.to_string()),
    );
    let shown = if before.layers() == Link::ALL_LAYERS { "all".into() } else { numbers.join(", ") };
    if let Some(text) = row(ui, "Layers", 1, |ui, width| Field::new("Layers shown", width).show(ui, &shown)) {
        subset = subset.with_layers(
            parse_layers(&text)
                .context("Give the layers as numbers from 0 to 63, as in 0, 3, or give all.")?,
        );
    }
    if subset != before {
        settings.change_appearance(|own| own.with_subset(subset));
    }
    Ok(())
}

fn parse_layers(text: &str) -> Option<u64> {
    if ["", "all"].contains(&&*text.trim().to_lowercase()) {
        return Some(Link::ALL_LAYERS);
    }
    let numbers = text.split([',', ' ']).filter(|number| !number.is_empty());
    numbers.map(|number| 1u64.checked_shl(number.parse().ok()?)).try_fold(0, |mask, bit| Some(mask | bit?))
}

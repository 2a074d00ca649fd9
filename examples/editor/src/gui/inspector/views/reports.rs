use anyhow::{Context, Result, anyhow};
use egui::Ui;
use pleach::{Color, format_number};

use crate::common::reports::parse_scale;
use crate::gui::command::Command;
use crate::gui::inspector::row;
use crate::gui::viewport::ReportSettings;
use crate::gui::widgets::{Field, combo_box, command_buttons};

const MAX_WIDTH: u32 = 20_000;

pub(super) fn show(ui: &mut Ui, settings: &mut ReportSettings, commands: &mut Vec<Command>) -> Result<()> {
    let ReportSettings { width, background, drawing } = settings;
    let typed_width = row(ui, "Width", 2, |ui, field| {
        Field::new("Width of the picture", field).show(ui, &width.to_string())
    });
    row(ui, "Behind", 1, |ui, _| {
        let [r, g, b, alpha] = background.to_srgb8();
        let (mut rgb, mut is_transparent) = ([r, g, b], alpha == 0);
        if ui.color_edit_button_srgb(&mut rgb).accessible_name("Background of the picture").changed() {
            *background = Color::from_srgb8([rgb[0], rgb[1], rgb[2], u8::MAX]);
        }
        if ui.checkbox(&mut is_transparent, "Transparent").changed() {
            *background = if is_transparent { Color::TRANSPARENT } else { Color::WHITE };
        }
    });
    row(ui, "Paper", 1, |ui, _| {
        let mut paper = drawing.paper.to_array();
        combo_box(ui, "Paper", &mut paper, &pleach::DrawingOptions::PAPERS);
        drawing.paper = paper.into();
        ui.checkbox(&mut drawing.has_hidden_lines, "Hidden lines");
    });
    let scale = drawing.scale.map_or("fit".into(), |scale| format!("1:{}", format_number(scale.recip(), 6)));
    let typed_scale =
        row(ui, "Scale", 2, |ui, field| Field::new("Scale of the drawing", field).show(ui, &scale));
    command_buttons(
        ui,
        commands,
        &[(Command::ExportPicture, "Picture…"), (Command::ExportDrawing, "Drawing…")],
    );

    if let Some(text) = typed_width {
        let typed = text.trim().parse().ok().filter(|width| (1..=MAX_WIDTH).contains(width));
        *width = typed.with_context(|| format!("Give a width from 1 to {MAX_WIDTH} pixels."))?;
    }
    if let Some(text) = typed_scale {
        let typed = (!["", "fit"].contains(&text.trim())).then(|| parse_scale(&text)).transpose();
        drawing.scale = typed.map_err(|_| anyhow!("Give a scale as in 1:2 or 5:1, or give fit."))?;
    }
    Ok(())
}

//! The inspector's section for the colour and the finish.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use egui::{Button, Color32, ComboBox, Ui};
use pleach::{
    AlphaMode, Body, Color, Edit, Instance, Material, MaterialId, Scene, SceneError, Scope, Subshape,
    SubshapeKind, Target,
};

use crate::common::messages::printable;
use crate::gui::inspector::row;
use crate::gui::widgets::{Field, Quantity};
use crate::gui::workspace::Workspace;

const SWATCHES: [(&str, u32); 8] = [
    ("Red", 0xd03a32),
    ("Orange", 0xe88a2a),
    ("Yellow", 0xe8cf4a),
    ("Green", 0x4aa85a),
    ("Blue", 0x3a72c8),
    ("White", 0xeeeeee),
    ("Grey", 0x9096a0),
    ("Black", 0x24262a),
];
const MAX_LISTED: usize = 200;

/// Shows the material of the active item, or of its last selected face. A change gives the selection a new material of
/// its own.
pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) -> Result<()> {
    let count = workspace.sharing().node_instances;
    if workspace.scope == Scope::AllUses && count > workspace.scene().selection().len() as u64 {
        ui.colored_label(ui.visuals().warn_fg_color, format!("A new colour goes to all {count} instances."));
    }
    let (Some(active), scene) = (workspace.active(), workspace.scene()) else { return Ok(()) };
    let part = scene.node(active.node())?;
    let face = scene.selection().subshapes(&active).rfind(is_face);
    let body = face.map_or(part.bodies().first(), |face| part.body(face.body));
    let own = body.and_then(|body| face.map_or(body.material(), |face| body.face_material(face.id)));
    let of_look = scene.look(&active)?.material;
    let id = of_look.or(own);
    let assigned =
        if face.is_some() { own.filter(|_| own != body.and_then(Body::material)) } else { of_look };
    let current = id
        .map(|id| scene.material(id))
        .transpose()?
        .map_or_else(Material::default, |material| Material::clone(material));

    let mut chosen = assigned;
    row(ui, "Assigned", 1, |ui, width| {
        let name = |material: &Material| {
            if material.name.is_empty() { hex(material.color) } else { printable(&material.name) }
        };
        let combo = ComboBox::from_id_salt("material").width(width).truncate();
        let combo = combo
            .selected_text(if assigned.is_some() { name(&current) } else { "None: the parts' own".into() })
            .show_ui(ui, |ui| {
                ui.selectable_value(&mut chosen, None, "None: the parts' own");
                for (id, material) in scene.materials().take(MAX_LISTED) {
                    ui.selectable_value(&mut chosen, Some(id), name(material));
                }
                if let more @ 1.. = scene.materials().len().saturating_sub(MAX_LISTED) {
                    ui.weak(format!("{more} more are not listed."));
                }
                if chosen != assigned {
                    ui.close();
                }
            });
        combo.response.accessible_name("Assigned material");
    });
    let edited = show_fields(ui, &current);
    let is_changed = chosen != assigned || edited.as_ref().is_ok_and(|edited| *edited != current);
    ensure!(
        !(is_changed && face.and(of_look).is_some()),
        "A material is assigned to the whole item, and covers its faces. Select the item, and assign none first."
    );
    if chosen != assigned {
        return workspace.edit("Assign a material", |edit, scope| assign(edit, chosen, scope));
    }
    match edited? {
        material if material == current => Ok(()),
        material => workspace.edit("Change the material", |edit, scope| {
            let id = edit.add_material(material)?;
            assign(edit, Some(id), scope)
        }),
    }
}

fn show_fields(ui: &mut Ui, current: &Material) -> Result<Material> {
    let (typed, swatch) = row(ui, "Colour", 3, |ui, width| {
        let typed = Field::new("Colour", width.max(74.0)).show(ui, &hex(current.color));
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 0.0;
        let size = [((ui.available_width() + 2.0) / SWATCHES.len() as f32 - 2.0).floor(), 19.0];
        let clicked = SWATCHES.map(|(name, rgb)| {
            let [_, red, green, blue] = rgb.to_be_bytes();
            let button = Button::new("").fill(Color32::from_rgb(red, green, blue)).min_size(size.into());
            ui.add(button.stroke((1.0, Color32::from_gray(0x60))))
                .accessible_name(name)
                .clicked()
                .then_some(rgb)
        });
        (typed, clicked.into_iter().flatten().next())
    });
    let opacity = if current.alpha_mode == AlphaMode::Opaque { 1.0 } else { current.color.a };
    let [opacity, metallic, roughness] =
        [("Opacity", opacity), ("Metallic", current.metallic), ("Roughness", current.roughness)].map(
            |(name, value)| {
                let typed = row(ui, name, 3, |ui, width| {
                    Field::new(name, width).show(ui, &pleach::format_number(value.into(), 3))
                });
                typed.map(|text| parse_fraction(&text)).transpose()
            },
        );

    let mut material = current.clone();
    if let Some(rgb) = typed.map(|text| parse_rgb(&text)).transpose()?.or(swatch) {
        material.color = Color::hex(rgb).with_alpha(material.color.a);
    }
    if let Some(opacity) = opacity? {
        material.color.a = opacity;
        material.alpha_mode = if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque };
    }
    material.metallic = metallic?.unwrap_or(material.metallic);
    material.roughness = roughness?.unwrap_or(material.roughness);
    if material != *current {
        material.name.clear();
    }
    Ok(material)
}

fn assign(edit: &mut Edit<'_>, material: Option<MaterialId>, scope: Scope) -> Result<(), SceneError> {
    let mut whole = Vec::new();
    for item in &edit.selection() {
        let item = edit.follow(item)?;
        let faces = Vec::from_iter(Scene::selection(edit).subshapes(&item).filter(is_face));
        if faces.is_empty() {
            whole.push(item);
            continue;
        }
        for part in edit.scoped_nodes([&item], scope)? {
            edit.assign_material(faces.iter().map(|&face| Target::Subshape(part, face)), material)?;
        }
    }
    let whole = whole.iter().map(|item| edit.follow(item)).collect::<Result<Vec<_>, _>>()?;
    assign_to_items(edit, &whole, material, scope)
}

fn assign_to_items(
    edit: &mut Edit<'_>,
    selection: &[Instance],
    material: Option<MaterialId>,
    scope: Scope,
) -> Result<(), SceneError> {
    if scope == Scope::ThisInstance {
        return edit.assign_material(selection, material);
    }
    // Overrides and the materials of links would go before the node's, so they are cleared.
    for node in BTreeSet::<_>::from_iter(selection.iter().map(Instance::node)) {
        // Past the limit of a list, only the selected instances lose their overrides.
        let instances = edit.instances_of(node).unwrap_or_else(|_| selection.to_vec());
        edit.assign_material(&instances, None)?;
        let links = Vec::from_iter(edit.uses(node)?.map(|(link, _)| link));
        edit.assign_material(links, None)?;
        edit.assign_material([node], material)?;
    }
    Ok(())
}

fn is_face(subshape: &Subshape) -> bool {
    subshape.kind == SubshapeKind::Face
}

pub(super) fn hex(color: Color) -> String {
    format!("#{:06x}", u32::from_be_bytes(color.to_srgb8()) >> 8)
}

pub(super) fn parse_rgb(text: &str) -> Result<u32> {
    let digits = Some(text.trim().trim_start_matches('#'))
        .filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
    digits
        .and_then(|digits| u32::from_str_radix(digits, 16).ok())
        .with_context(|| format!("“{text}” is not a colour such as #d03a32."))
}

fn parse_fraction(text: &str) -> Result<f32> {
    let value = Quantity::Plain.parse(text)?;
    ensure!((0.0..=1.0).contains(&value), "“{text}” is not from 0 to 1, so nothing was changed.");
    Ok(value as f32)
}

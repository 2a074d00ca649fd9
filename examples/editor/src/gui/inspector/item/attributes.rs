//! The inspector's section for attributes.

use std::collections::BTreeMap;

use anyhow::Result;
use egui::{Key, Label, TextEdit, Ui};
use pleach::metadata::{DENSITY, MATERIAL, PART_NUMBER, PROPERTIES, Property};
use pleach::{Annotation, Edit, Scene, SceneError, Scope, Target, Value};

use crate::common::messages::printable;
use crate::gui::widgets::{Field, Quantity};
use crate::gui::workspace::Workspace;

const MAX_LISTED: usize = 200;
/// The namespace of a key that is typed without one.
const NAMESPACE: &str = "user:";

/// Shows the attributes of the active item, its link, its node and its last selected body and subshape, or else those
/// of the document.
pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    [new_key, new_value]: &mut [String; 2],
) -> Result<()> {
    let targets = match workspace.active().and_then(|active| Some((active.link()?, active))) {
        Some((link, active)) => {
            let node = active.node();
            let scene = workspace.scene();
            let subshape = scene.selection().subshapes(&active).next_back();
            let only_body = if let [only] = scene.node(node)?.bodies() { Some(only.id()) } else { None };
            let mut targets = vec![("node", Target::Node(node))];
            targets.extend(
                subshape.map(|each| each.body).or(only_body).map(|body| ("body", Target::Body(node, body))),
            );
            targets.extend(subshape.map(|each| ("face, edge or vertex", Target::Subshape(node, each))));
            targets.extend([("link", Target::Link(link)), ("instance", Target::Instance(active))]);
            targets
        }
        None => vec![("document", Target::Document)],
    };
    let mut change = None;
    let width = ((ui.available_width() - 56.0) / 2.0).floor();
    for (kind, target) in &targets {
        let is_a_fact =
            |key| *kind == "node" && [PART_NUMBER.key(), MATERIAL.key(), DENSITY.key()].contains(&key);
        let all = workspace.scene().attributes(target.clone())?;
        let mut attributes = all.filter(|(key, _)| !Annotation::is_key(key) && !is_a_fact(key));
        for (key, value) in attributes.by_ref().take(MAX_LISTED) {
            ui.horizontal(|ui| {
                let name = printable(key);
                let size = [width, ui.spacing().interact_size.y].into();
                ui.allocate_ui_with_layout(size, *ui.layout(), |ui| {
                    ui.set_min_size(size);
                    ui.add(Label::new(name.trim_start_matches(NAMESPACE)).truncate())
                        .on_hover_text(format!("{name}, on the {kind}"));
                });
                let typed = match text_of(value) {
                    Ok(text) => Field::new(&format!("{name} of the {kind}"), width).show(ui, &text),
                    Err(summary) => {
                        ui.add_sized(size, Label::new(summary).truncate());
                        None
                    }
                };
                if let Some(text) = typed {
                    change = Some((target.clone(), key.to_owned(), Some(parse_value(&text, Some(value)))));
                }
                if ui.button("×").accessible_name(format!("Remove {name}")).clicked() {
                    change = Some((target.clone(), key.to_owned(), None));
                }
            });
            if key == PROPERTIES.key() {
                show_properties(ui, value);
            }
        }
        if let more @ 1.. = attributes.count() {
            ui.weak(format!("{more} more are not listed."));
        }
    }
    let quantity = workspace.sharing().node_instances;
    if workspace.scene().selection().len() == 1 && quantity > 1 && workspace.scope == Scope::AllUses {
        ui.weak(format!("{quantity} instances share these."));
    }
    ui.horizontal(|ui| {
        let mut input = |text, name| {
            ui.add(TextEdit::singleline(text).hint_text(name).desired_width(width)).accessible_name(name)
        };
        let _ = input(new_key, "New key");
        let value = input(new_value, "New value");
        let is_entered = value.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if (ui.button("Add").clicked() || is_entered) && !new_key.trim().is_empty() {
            let key = std::mem::take(new_key);
            let value = std::mem::take(new_value);
            let target =
                if workspace.scope == Scope::AllUses { &targets[0] } else { &targets[targets.len() - 1] };
            change = Some((target.1.clone(), full_key(&key), Some(parse_value(&value, None))));
        }
    });
    match change {
        Some((target, key, Some(value))) => value.and_then(|value| {
            workspace.edit("Set an attribute", |edit, scope| {
                let target = scoped_target(scope, target, edit)?;
                edit.set_attribute(target, &key, value)
            })
        }),
        Some((target, key, None)) => workspace.edit("Remove an attribute", |edit, scope| {
            let target = scoped_target(scope, target, edit)?;
            edit.remove_attribute(target, &key)
        }),
        None => Ok(()),
    }
}

fn show_properties(ui: &mut Ui, properties: &Value) {
    let properties: BTreeMap<String, Property> = properties.deserialized().unwrap_or_default();
    for (name, property) in properties.into_iter().take(MAX_LISTED) {
        let value = match property {
            Property::Bool(flag) => flag.to_string(),
            Property::Integer(number) => number.to_string(),
            Property::Number(number) => number.to_string(),
            Property::Text(text) => text,
            Property::Quantity { value, unit } => format!("{value} {unit}"),
            _ => continue,
        };
        ui.add(Label::new(printable(&format!("    {name}: {value}"))).truncate());
    }
}

/// The active item's node or link, made unique first if the scope asks for that.
fn scoped_target(scope: Scope, target: Target, edit: &mut Edit<'_>) -> Result<Target, SceneError> {
    let active = Vec::from_iter(Scene::selection(edit).active().cloned());
    let mut scoped = |node| edit.scoped_nodes(&active, scope).map(|mut nodes| nodes.pop().unwrap_or(node));
    Ok(match target {
        Target::Node(node) => Target::Node(scoped(node)?),
        Target::Body(node, body) => Target::Body(scoped(node)?, body),
        Target::Subshape(node, subshape) => Target::Subshape(scoped(node)?, subshape),
        Target::Link(link) => Target::Link(edit.scoped_links(&active, scope)?.pop().unwrap_or(link)),
        other => other,
    })
}

pub(crate) fn full_key(typed: &str) -> String {
    format!("{}{}", if typed.contains(':') { "" } else { NAMESPACE }, typed.trim())
}

/// The editable text of a value or, as the error, a summary of a value that cannot be typed.
fn text_of(value: &Value) -> Result<String, String> {
    match value {
        Value::Text(text) if text.len() > 10_000 || text.contains('\n') => {
            Err(format!("Text of {} bytes", text.len()))
        }
        Value::Text(text) => Ok(text.clone()),
        Value::Bool(flag) => Ok(flag.to_string()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Number(number) => Ok(number.to_string()),
        Value::List(items) => Err(format!("A list of {}", items.len())),
        Value::Map(entries) => Err(format!("A map of {}", entries.len())),
        Value::Blob(blob) => Err(format!("{} bytes", blob.len())),
        Value::Ref(_) => Err("A reference".into()),
        _ => Err("Nothing".into()),
    }
}

/// A value keeps its type, which an application may rely on. A new value is a number only if the number prints as it
/// was typed, so that 007 stays a part number.
fn parse_value(text: &str, before: Option<&Value>) -> Result<Value> {
    let refused = |kind| anyhow::anyhow!("“{text}” is not {kind}, so nothing was changed.");
    Ok(match before {
        Some(Value::Number(_)) => Value::Number(Quantity::Plain.parse(text)?),
        Some(Value::Integer(_)) => {
            Value::Integer(text.trim().parse().map_err(|_| refused("a whole number"))?)
        }
        Some(Value::Bool(_)) => {
            Value::Bool(text.trim().to_lowercase().parse().map_err(|_| refused("true or false"))?)
        }
        Some(_) => Value::Text(text.into()),
        None => match Quantity::Plain.parse(text) {
            Ok(number) if number.to_string() == text.trim().replace(',', ".") => Value::Number(number),
            _ => Value::Text(text.into()),
        },
    })
}

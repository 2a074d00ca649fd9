use anyhow::Result;
use egui::{Key, Label, TextEdit, Ui};
use pleach::{Edit, Scene, SceneError, Scope, Target, Value};

use crate::common::messages::printable;
use crate::gui::widgets::theme::WARNING;
use crate::gui::widgets::{Field, Quantity};
use crate::gui::workspace::Work;

const MAX_LISTED: usize = 200;
/// For a key that is typed without one.
const NAMESPACE: &str = "user:";

/// Those of the active item, its link and its node, or else those of the document. The node has so many
/// `sharers`.
pub(super) fn show(
    ui: &mut Ui,
    work: &mut Work,
    sharers: u64,
    [new_key, new_value]: &mut [String; 2],
) -> Result<()> {
    let holders = match work.active().and_then(|active| Some((active.link()?, active))) {
        Some((link, active)) => vec![
            ("node", Target::Node(active.node())),
            ("link", Target::Link(link)),
            ("instance", Target::Instance(active)),
        ],
        None => vec![("document", Target::Document)],
    };
    let mut change = None;
    let width = ((ui.available_width() - 52.0) / 2.0).floor();
    for (kind, holder) in &holders {
        let mut attributes = work.scene().attributes(holder.clone())?;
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
                    Err(summary) => Some(ui.add_sized(size, Label::new(summary).truncate())).and(None),
                };
                if let Some(text) = typed {
                    change = Some((holder.clone(), key.to_owned(), Some(parsed(&text, Some(value)))));
                }
                if ui.button("×").accessible_name(format!("Remove {name}")).clicked() {
                    change = Some((holder.clone(), key.to_owned(), None));
                }
            });
        }
        if let more @ 1.. = attributes.count() {
            ui.weak(format!("{more} more are not listed."));
        }
    }
    if sharers > 1 && work.scope == Scope::AllUses {
        ui.colored_label(WARNING, format!("{sharers} instances share the attributes of this node"));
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
            let holder = if work.scope == Scope::AllUses { &holders[0] } else { &holders[holders.len() - 1] };
            change = Some((holder.1.clone(), full_key(&key), Some(parsed(&value, None))));
        }
    });
    match change {
        Some((holder, key, Some(value))) => value.and_then(|value| {
            work.edit("Set an attribute", |edit, scope| {
                let holder = within(scope, holder, edit)?;
                edit.set_attribute(holder, &key, value)
            })
        }),
        Some((holder, key, None)) => work.edit("Remove an attribute", |edit, scope| {
            let holder = within(scope, holder, edit)?;
            edit.remove_attribute(holder, &key)
        }),
        None => Ok(()),
    }
}

/// The active item's node or link, made its own if the scope asks for that.
fn within(scope: Scope, holder: Target, edit: &mut Edit<'_>) -> Result<Target, SceneError> {
    let active = Vec::from_iter(Scene::selection(edit).active().cloned());
    Ok(match holder {
        Target::Node(node) => Target::Node(edit.scoped_nodes(&active, scope)?.pop().unwrap_or(node)),
        Target::Link(link) => Target::Link(edit.scoped_links(&active, scope)?.pop().unwrap_or(link)),
        other => other,
    })
}

pub(super) fn full_key(typed: &str) -> String {
    format!("{}{}", if typed.contains(':') { "" } else { NAMESPACE }, typed.trim())
}

/// The error is a summary of what cannot be typed.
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

/// A value keeps its type, which an application may rely on. A new one is a number only if that spells the same, so
/// that 007 stays a part number.
fn parsed(text: &str, before: Option<&Value>) -> Result<Value> {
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

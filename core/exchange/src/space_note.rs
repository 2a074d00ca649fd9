//! STL and OBJ have no unit or up axis. Pleach leaves both in a comment, for people and for itself.

use pleach_scene::{Scene, Unit, UpAxis};

const START: &str = "Written by Pleach. Up: ";

pub(crate) fn write(unit: Option<Unit>, up_axis: UpAxis) -> String {
    let unit = unit.map_or("none".to_owned(), |unit| unit.to_string().replace('µ', "u"));
    format!("{START}{}. Unit: {unit}.", if up_axis == UpAxis::Y { "y" } else { "z" })
}

/// An empty scene as the note in this text describes it, or else with the format's usual axis.
pub(crate) fn scene(text: &[u8], usual: UpAxis) -> Scene {
    let text = String::from_utf8_lossy(text);
    let noted = text.split_once(START).and_then(|(_, rest)| rest.split_once(". Unit: "));
    let Some((up, rest)) = noted else { return Scene::new().with_up_axis(usual) };
    let unit = rest.split('.').next().and_then(Unit::from_symbol);
    Scene::new().with_unit(unit).with_up_axis(if up == "y" { UpAxis::Y } else { UpAxis::Z })
}

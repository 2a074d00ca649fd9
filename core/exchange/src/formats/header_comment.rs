//! STL, OBJ and PLY have no unit, up axis or copyright. Pleach writes these in a header comment, and reads them back.

use pleach_scene::metadata::NOTICES;
use pleach_scene::{Edit, Scene, SceneError, Target, Unit, UpAxis};

use crate::reader::text::Lines;
use crate::writer::text::single_line;
use crate::writer::{CoordinateSystem, ExportModel};

const SIGNATURE: &str = "Written by Pleach. Up: ";
/// The label of each of the [`NOTICES`].
const LABELS: [&str; 3] = ["Author: ", "Copyright: ", "License: "];

/// The comment's first line, with the up axis and the unit. A binary STL header has room for no more.
pub(crate) fn first_line(system: &CoordinateSystem) -> String {
    let unit = system.unit.map_or("none".to_owned(), |unit| unit.to_string().replace('µ', "u"));
    format!("{SIGNATURE}{}. Unit: {unit}.", if system.up_axis == UpAxis::Y { "y" } else { "z" })
}

/// All lines of the comment, each prefixed with the format's comment keyword.
pub(crate) fn comments(keyword: &str, model: &ExportModel<'_>, system: &CoordinateSystem) -> String {
    [first_line(system)].into_iter().chain(notices(model)).map(|line| format!("{keyword} {line}\n")).collect()
}

/// An empty scene with the unit, up axis and notices of the text's header comment, if it has one.
pub(crate) fn read(text: &[u8]) -> Option<Scene> {
    // In PLY two lines precede the comment.
    let mut lines = Lines::new(text).take(3 + LABELS.len()).map(String::from_utf8_lossy);
    let first = lines.find_map(|line| Some(line.split_once(SIGNATURE)?.1.to_owned()))?;
    let (up, rest) = first.split_once(". Unit: ")?;
    let unit = rest.split('.').next().and_then(Unit::from_symbol);
    let mut scene = Scene::new().with_unit(unit).with_up_axis(if up == "y" { UpAxis::Y } else { UpAxis::Z });
    let lines = Vec::from_iter(lines);
    let comments = lines.iter().map(|line| line.split_once(' ').map_or("", |(_, comment)| comment));
    scene.edit(|edit| read_notices(comments, edit)).ok()?;
    Some(scene)
}

/// A line for each notice that the model has.
pub(crate) fn notices(model: &ExportModel<'_>) -> Vec<String> {
    let line = |(label, key)| Some(format!("{label}{}", single_line(&model.notice(key)?)));
    LABELS.iter().zip(NOTICES).filter_map(line).collect()
}

/// Sets the notices among these lines on the document.
pub(crate) fn read_notices<'a>(
    lines: impl Iterator<Item = &'a str>,
    edit: &mut Edit<'_>,
) -> Result<(), SceneError> {
    for line in lines {
        for (label, key) in LABELS.iter().zip(NOTICES) {
            if let Some(notice) = line.strip_prefix(label) {
                edit.set_attribute(Target::Document, key.key(), notice)?;
            }
        }
    }
    Ok(())
}

//! STL, OBJ and PLY have no unit, up axis or copyright. Pleach leaves those in comments, for people and for itself.

use pleach_scene::metadata::NOTICES;
use pleach_scene::{Scene, Target, Unit, UpAxis};

use crate::reader::text::Lines;
use crate::writer::text::one_line;
use crate::writer::{Model, Space};

const START: &str = "Written by Pleach. Up: ";
/// For each of the [`NOTICES`].
const LABELS: [&str; 3] = ["Author: ", "Copyright: ", "License: "];

/// The first line, which is all that fits in binary STL.
pub(crate) fn of_space(space: &Space) -> String {
    let unit = space.unit.map_or("none".to_owned(), |unit| unit.to_string().replace('µ', "u"));
    format!("{START}{}. Unit: {unit}.", if space.up_axis == UpAxis::Y { "y" } else { "z" })
}

/// All its lines, each after the word that begins a comment.
pub(crate) fn comments(keyword: &str, model: &Model<'_>, space: &Space) -> String {
    let notices = LABELS
        .iter()
        .zip(NOTICES)
        .filter_map(|(label, key)| Some(format!("{label}{}", one_line(&model.notice(key)?))));
    [of_space(space)].into_iter().chain(notices).map(|line| format!("{keyword} {line}\n")).collect()
}

/// An empty scene as the note at the start of this text describes it, if there is one.
pub(crate) fn read(text: &[u8]) -> Option<Scene> {
    // PLY has two lines before it.
    let mut lines = Lines::new(text).take(3 + LABELS.len()).map(String::from_utf8_lossy);
    let first = lines.find_map(|line| Some(line.split_once(START)?.1.to_owned()))?;
    let (up, rest) = first.split_once(". Unit: ")?;
    let unit = rest.split('.').next().and_then(Unit::from_symbol);
    let mut scene = Scene::new().with_unit(unit).with_up_axis(if up == "y" { UpAxis::Y } else { UpAxis::Z });
    for line in lines {
        let comment = line.split_once(' ').map_or("", |(_, comment)| comment);
        for (label, key) in LABELS.iter().zip(NOTICES) {
            if let Some(notice) = comment.strip_prefix(label) {
                scene.edit(|edit| edit.set_attribute(Target::Document, key.key(), notice)).ok()?;
            }
        }
    }
    Some(scene)
}

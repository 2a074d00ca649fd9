//! The tessellated faces of AP242.

use std::collections::hash_map::Entry;

use pleach_geometry::glam::DVec3;
use rustc_hash::FxHashMap;

use crate::formats::step::read::geometry::Scale;
use crate::formats::step::read::syntax::{Entity, Value};
use crate::reader::ReadError;

pub(crate) fn is_triangulated(face: Entity<'_>) -> bool {
    matches!(
        face.type_name().trim_start_matches("COMPLEX_"),
        "TRIANGULATED_FACE" | "TRIANGULATED_SURFACE_SET"
    )
}

/// The corners of the face's triangles, three for each. `lists` keeps the coordinates, which faces may share.
pub(crate) fn triangle_corners(
    face: Entity<'_>,
    scale: Scale,
    lists: &mut FxHashMap<u64, Vec<DVec3>>,
) -> Result<Vec<DVec3>, ReadError> {
    // A tessellated face has one more attribute than a surface set: its link to exact geometry.
    let get = |index: usize| face.get(index + if face.type_name().ends_with("FACE") { 5 } else { 4 });
    let list = face.entity(1)?;
    let coordinates = match lists.entry(list.id()) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(list.get(2).map(Value::vector)?),
    };
    let selection = get(0).map(Value::count)?;
    let point = |number: Value<'_>| {
        let number = number.count()?;
        let chosen =
            if selection.is_empty() { Some(number) } else { selection.get(number.wrapping_sub(1)).copied() };
        let listed = chosen.and_then(|chosen| coordinates.get(chosen.wrapping_sub(1)));
        Ok(listed.ok_or_else(|| face.error(format_args!("has no point {number}")))? * scale.length)
    };
    let mut corners = Vec::new();
    // A plain triangle is a strip of one.
    for strip in get(1).map(|strip| strip.map(point))? {
        let turned = |(index, three): (usize, &[DVec3])| [three[index % 2], three[1 - index % 2], three[2]];
        corners.extend(strip.windows(3).enumerate().flat_map(turned));
    }
    for fan in if get(2).is_set() { get(2).map(|fan| fan.map(point))? } else { Vec::new() } {
        corners.extend(fan.windows(2).skip(1).flat_map(|pair| [fan[0], pair[0], pair[1]]));
    }
    if corners.is_empty() { Err(face.error("has no triangles")) } else { Ok(corners) }
}

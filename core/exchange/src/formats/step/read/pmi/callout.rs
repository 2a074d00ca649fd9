//! The structure of callouts and of the draughting models that list them, and their texts.

use pleach_scene::{Annotation, Attachment, Graphics};

use super::graphics::Drawing;
use super::index::{items_of, name_of};
use crate::formats::step::read::syntax::{Entity, Value};

pub(super) fn annotation_of(Drawing { lines, triangles, text, text_place }: Drawing) -> Annotation {
    let mut annotation = Annotation::default();
    if let Some(place) = text_place.filter(|_| !text.is_empty()) {
        // A view sets the text in its own font, with a leader to where the file's leader ends.
        let tip =
            lines.into_iter().max_by(|a, b| a.distance(place).total_cmp(&b.distance(place))).unwrap_or(place);
        annotation.text = text.join("\n");
        annotation.attachments.push(Attachment::at(tip));
        annotation.offset = Some(place - tip);
    } else if !lines.is_empty() || !triangles.is_empty() {
        annotation.graphics = Some(Graphics::new(&lines, &triangles));
    }
    annotation
}

/// The items of a draughting model, with those that lie on its annotation planes.
pub(super) fn shown_in(draughting_model: Entity<'_>) -> impl Iterator<Item = Entity<'_>> {
    items_of(draughting_model).flat_map(|item| {
        let elements = item.is("ANNOTATION_PLANE").then(|| item.attributes_of("ANNOTATION_PLANE", 3).get(0));
        [item].into_iter().chain(elements.into_iter().flat_map(Value::entities))
    })
}

/// An occurrence outside any callout is its own.
pub(super) fn occurrences_of(callout: Entity<'_>) -> Vec<Entity<'_>> {
    if callout.types().any(is_occurrence_type) {
        return vec![callout];
    }
    callout.attributes_of("DRAUGHTING_CALLOUT", 1).get(0).entities().collect()
}

pub(super) fn is_occurrence_type(kind: &str) -> bool {
    kind.contains("ANNOTATION_")
        && (kind.ends_with("_OCCURRENCE") || kind.ends_with("_OCCURRENCE_WITH_LEADER_LINE"))
}

/// Whether the callout or its graphics are named as a datum's symbol. Its links alone cannot tell.
pub(super) fn is_datum_symbol(callout: Entity<'_>) -> bool {
    let graphics = occurrences_of(callout)
        .into_iter()
        .filter_map(|each| each.attributes_of("STYLED_ITEM", 1).entity(1).ok());
    let mut names = [callout].into_iter().chain(graphics).map(|each| name_of(each).to_lowercase());
    names.any(|name| name.contains("datum") && !name.contains("target"))
}

/// The text without the markup `#{name}` for symbols.
pub(super) fn plain_text(text: &str) -> String {
    let mut pieces = text.split("#{");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain += &match piece.split_once('}') {
            Some(("diameter", rest)) => format!("⌀{rest}"),
            Some((name, rest)) => format!("{} {}", name.replace('-', " "), rest.trim_start_matches(' ')),
            None => format!("#{{{piece}"),
        };
    }
    plain
}

/// Whether a line only repeats a dimension's value or limits. Some writers add those as text.
pub(super) fn is_only_numbers(line: &str) -> bool {
    line.chars().all(|each| each.is_ascii_digit() || " .,+-±°⌀()".contains(each))
}

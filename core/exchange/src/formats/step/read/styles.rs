//! Colours, opacity and what is hidden.

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::Paint;
use super::syntax::{Entity, File};
use crate::warnings::Warnings;

/// What a style without a colour makes translucent.
const PLAIN: [u8; 3] = [0xb8, 0xbd, 0xc6];

#[derive(Default)]
pub(crate) struct Styles<'a> {
    paints: FxHashMap<u64, Paint>,
    hidden: FxHashSet<u64>,
    /// The styles that hold only where their item is used in a certain way.
    pub(crate) conditional: Vec<Conditional<'a>>,
}

pub(crate) struct Conditional<'a> {
    pub(crate) item: Entity<'a>,
    pub(crate) context: Vec<Entity<'a>>,
    pub(crate) paint: Option<Paint>,
    pub(crate) is_hidden: bool,
}

impl<'a> Styles<'a> {
    /// `is_use` tells the contexts that stand for a use of a product.
    pub(crate) fn read(file: &'a File, is_use: impl Fn(Entity<'a>) -> bool, warnings: &mut Warnings) -> Self {
        let mut styles = Self::default();
        let invisibilities = file.entities().filter(|entity| entity.kind() == "INVISIBILITY");
        for item in invisibilities.flat_map(|invisibility| invisibility.get(0).entities()) {
            styles.hidden.insert(item.id());
            if item.kind() == "PRESENTATION_LAYER_ASSIGNMENT" {
                styles.hidden.extend(item.get(2).entities().map(Entity::id));
            }
        }
        let mut styled = Vec::from_iter(
            file.entities().filter(|entity| entity.types().any(|kind| kind.ends_with("STYLED_ITEM"))),
        );
        styled.sort_by_key(|entity| !entity.types().any(|kind| kind.contains("OVER_RIDING")));
        for entity in styled {
            let own = entity.as_a("STYLED_ITEM", 1);
            let Ok(item) = own.entity(1) else { continue };
            let is_hidden = styles.hidden.contains(&entity.id());
            let shared =
                Vec::from_iter(entity.as_a("CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM", 4).get(0).entities());
            let assignments = own.get(0).entities().map(Some);
            for assignment in
                assignments.chain(is_hidden.then_some(None).filter(|_| own.get(0).item(0).is_none()))
            {
                let paint = assignment.and_then(|assignment| paint_of(assignment, warnings));
                let context = assignment.and_then(|assignment| assignment.entity(1).ok());
                let context = if shared.is_empty() { Vec::from_iter(context) } else { shared.clone() };
                if file.spend(context.len()).is_err() {
                    break;
                } else if context.iter().any(|&each| is_use(each)) || item.kind() == "MAPPED_ITEM" {
                    let context = if context.iter().any(|&each| is_use(each)) { context } else { vec![item] };
                    styles.conditional.push(Conditional { item, context, paint, is_hidden });
                } else {
                    paint.map(|paint| styles.paints.entry(item.id()).or_insert(paint));
                    styles.hidden.extend(is_hidden.then_some(item.id()));
                }
            }
        }
        styles
    }

    pub(crate) fn paint(&self, item: Entity<'_>) -> Option<Paint> {
        self.paints.get(&item.id()).copied()
    }

    pub(crate) fn is_hidden(&self, item: Entity<'_>) -> bool {
        self.hidden.contains(&item.id())
    }
}

/// That of the front, or else of the back.
fn paint_of(assignment: Entity<'_>, warnings: &mut Warnings) -> Option<Paint> {
    let usages = assignment.get(0).entities().filter(|style| style.kind() == "SURFACE_STYLE_USAGE");
    let usage = usages.min_by_key(|usage| usage.text(0).eq_ignore_ascii_case("NEGATIVE"))?;
    let mut fill = None;
    let mut rendering = None;
    let mut opacity = None;
    for element in usage.entity(1).ok()?.get(1).entities() {
        if element.kind() == "SURFACE_STYLE_FILL_AREA" {
            let mut fills = element.entity(0).into_iter().flat_map(|area| area.get(1).entities());
            fill = fills
                .find(|each| each.kind() == "FILL_AREA_STYLE_COLOUR")
                .and_then(|each| each.entity(1).ok());
        } else if element.kind().starts_with("SURFACE_STYLE_RENDERING") {
            rendering = element.entity(1).ok();
            let transparent =
                element.get(2).entities().find(|each| each.kind() == "SURFACE_STYLE_TRANSPARENT");
            opacity = transparent.and_then(|each| each.get(0).real().ok()).map(|share| byte(1.0 - share));
        }
    }
    let colour = fill.or(rendering).and_then(|colour| rgb(colour, warnings));
    if opacity == Some(0) {
        warnings.add(crate::reader::INVISIBLE);
    }
    let [red, green, blue] = colour.or(opacity.map(|_| PLAIN))?;
    Some([red, green, blue, opacity.filter(|&opacity| opacity > 0).unwrap_or(255)])
}

fn rgb(colour: Entity<'_>, warnings: &mut Warnings) -> Option<[u8; 3]> {
    let shares = match (colour.kind(), colour.text(0).to_ascii_lowercase().as_str()) {
        ("COLOUR_RGB", _) => [1, 2, 3].map(|index| colour.get(index).real().unwrap_or(0.0)),
        ("COLOUR", _) => return None,
        (_, "black") => [0.0, 0.0, 0.0],
        (_, "red") => [1.0, 0.0, 0.0],
        (_, "green") => [0.0, 1.0, 0.0],
        (_, "blue") => [0.0, 0.0, 1.0],
        (_, "yellow") => [1.0, 1.0, 0.0],
        (_, "magenta") => [1.0, 0.0, 1.0],
        (_, "cyan") => [0.0, 1.0, 1.0],
        (_, "white") => [1.0, 1.0, 1.0],
        (_, name) => {
            warnings.add(format!("the colour {} is unknown", crate::reader::text::quoted(name.as_bytes())));
            return None;
        }
    };
    Some(shares.map(byte))
}

fn byte(share: f64) -> u8 {
    (share * 255.0).round() as u8
}

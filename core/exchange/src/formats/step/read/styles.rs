//! Presentation styles: colours, opacity, invisibility and layers.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::Rgba;
use super::syntax::{Entity, File, unless_placeholder};
use crate::warnings::Warnings;

/// The colour for a style that has transparency but no colour.
const DEFAULT_COLOR: [u8; 3] = [0xb8, 0xbd, 0xc6];

#[derive(Default)]
pub(crate) struct Styles<'a> {
    colors: FxHashMap<u64, Rgba>,
    hidden: FxHashSet<u64>,
    /// The names of the layers of each item.
    layers: FxHashMap<u64, Vec<&'a str>>,
    /// The context-dependent styles, which apply only to certain occurrences of their item.
    pub(crate) context_styles: Vec<ContextStyle<'a>>,
}

pub(crate) struct ContextStyle<'a> {
    pub(crate) item: Entity<'a>,
    pub(crate) context: Vec<Entity<'a>>,
    pub(crate) color: Option<Rgba>,
    pub(crate) is_hidden: bool,
}

impl<'a> Styles<'a> {
    /// `is_usage` tells whether a style's context identifies a usage of a product.
    pub(crate) fn read(
        file: &'a File,
        is_usage: impl Fn(Entity<'a>) -> bool,
        warnings: &mut Warnings,
    ) -> Self {
        let mut styles = Self::default();
        let invisibilities = file.entities_of(|kind| kind == "INVISIBILITY");
        for item in invisibilities.flat_map(|invisibility| invisibility.get(0).entities()) {
            styles.hidden.insert(item.id());
            if item.type_name() == "PRESENTATION_LAYER_ASSIGNMENT" {
                styles.hidden.extend(item.get(2).entities().map(Entity::id));
            }
        }
        for layer in file.entities_of(|kind| kind == "PRESENTATION_LAYER_ASSIGNMENT") {
            for item in layer.get(2).entities() {
                let is_styled = item.types().any(|kind| kind.ends_with("STYLED_ITEM"));
                let id = if is_styled {
                    item.attributes_of("STYLED_ITEM", 1).get(1).id()
                } else {
                    Some(item.id())
                };
                let name = unless_placeholder(layer.text(0));
                if let Some(id) = id.filter(|_| !name.is_empty()) {
                    styles.layers.entry(id).or_default().push(name);
                }
            }
        }
        let mut styled = Vec::from_iter(file.entities_of(|kind| kind.ends_with("STYLED_ITEM")));
        styled.sort_by_key(|entity| !entity.types().any(|kind| kind.contains("OVER_RIDING")));
        for entity in styled {
            let own = entity.attributes_of("STYLED_ITEM", 1);
            let Ok(item) = own.entity(1) else { continue };
            let is_hidden = styles.hidden.contains(&entity.id());
            let shared = Vec::from_iter(
                entity.attributes_of("CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM", 4).get(0).entities(),
            );
            let assignments = own.get(0).entities().map(Some);
            // A hidden item without any style assignment is visited once, so that it is still hidden.
            let is_only_hidden = is_hidden && own.get(0).entities().next().is_none();
            for assignment in assignments.chain(is_only_hidden.then_some(None)) {
                let color = assignment.and_then(|assignment| color_of(assignment, warnings));
                let context = assignment.and_then(|assignment| assignment.entity(1).ok());
                let context = if shared.is_empty() { Vec::from_iter(context) } else { shared.clone() };
                if file.charge(context.len()).is_err() {
                    break;
                } else if context.iter().any(|&each| is_usage(each)) || item.type_name() == "MAPPED_ITEM" {
                    let context =
                        if context.iter().any(|&each| is_usage(each)) { context } else { vec![item] };
                    styles.context_styles.push(ContextStyle { item, context, color, is_hidden });
                } else {
                    if let Some(color) = color {
                        styles.colors.entry(item.id()).or_insert(color);
                    }
                    if is_hidden {
                        styles.hidden.insert(item.id());
                    }
                }
            }
        }
        styles
    }

    pub(crate) fn color(&self, item: Entity<'_>) -> Option<Rgba> {
        self.colors.get(&item.id()).copied()
    }

    /// The distinct layers of these items, in alphabetical order.
    pub(crate) fn layers(&self, items: &[Entity<'_>]) -> Vec<String> {
        let all = items.iter().filter_map(|item| self.layers.get(&item.id())).flatten();
        BTreeSet::from_iter(all).into_iter().map(|&name| name.to_owned()).collect()
    }

    pub(crate) fn is_hidden(&self, item: Entity<'_>) -> bool {
        self.hidden.contains(&item.id())
    }
}

/// The colour of the surface's front side, or else of its back.
fn color_of(assignment: Entity<'_>, warnings: &mut Warnings) -> Option<Rgba> {
    let usages = assignment.get(0).entities().filter(|style| style.type_name() == "SURFACE_STYLE_USAGE");
    let usage = usages.min_by_key(|usage| usage.text(0).eq_ignore_ascii_case("NEGATIVE"))?;
    let mut fill = None;
    let mut rendering = None;
    let mut opacity = None;
    for element in usage.entity(1).ok()?.get(1).entities() {
        if element.type_name() == "SURFACE_STYLE_FILL_AREA" {
            let mut fills = element.entity(0).into_iter().flat_map(|area| area.get(1).entities());
            fill = fills
                .find(|each| each.type_name() == "FILL_AREA_STYLE_COLOUR")
                .and_then(|each| each.entity(1).ok());
        } else if element.type_name().starts_with("SURFACE_STYLE_RENDERING") {
            rendering = element.entity(1).ok();
            let transparent =
                element.get(2).entities().find(|each| each.type_name() == "SURFACE_STYLE_TRANSPARENT");
            opacity =
                transparent.and_then(|each| each.get(0).real().ok()).map(|fraction| byte(1.0 - fraction));
        }
    }
    let colour = fill.or(rendering).and_then(|colour| rgb(colour, warnings));
    if opacity == Some(0) {
        warnings.add(crate::reader::ZERO_OPACITY_WARNING);
    }
    let [red, green, blue] = colour.or(opacity.map(|_| DEFAULT_COLOR))?;
    Some([red, green, blue, opacity.filter(|&opacity| opacity > 0).unwrap_or(255)])
}

fn rgb(colour: Entity<'_>, warnings: &mut Warnings) -> Option<[u8; 3]> {
    let shares = match (colour.type_name(), colour.text(0).to_ascii_lowercase().as_str()) {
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

fn byte(fraction: f64) -> u8 {
    (fraction * 255.0).round() as u8
}

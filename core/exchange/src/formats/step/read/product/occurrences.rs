//! Styles that apply to one occurrence of a product.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::ProductReader;
use crate::formats::step::read::model::OccurrenceStyle;
use crate::formats::step::read::styles::ContextStyle;
use crate::formats::step::read::syntax::Entity;

type Path = Vec<(usize, usize)>;

impl<'a> ProductReader<'a> {
    pub(super) fn add_occurrence_styles(&mut self) {
        let mut by_path = BTreeMap::<Path, Vec<&ContextStyle<'a>>>::new();
        for style in
            self.styles.context_styles.iter().filter(|style| style.color.is_some() || style.is_hidden)
        {
            match self.path(&style.context) {
                Some(path) => by_path.entry(path).or_default().push(style),
                // A view of a drawing maps the model too.
                None if style.item.type_name() == "MAPPED_ITEM" => {}
                None => self
                    .job
                    .warnings
                    .add("styles for occurrences that the assembly does not have are left out"),
            }
        }
        for (path, styles) in by_path {
            let (parent, at) = path[path.len() - 1];
            let placed = self.model.definitions[parent].components[at].definition;
            let color = styles.iter().find_map(|style| style.color);
            if self.covers(placed, &styles)
                && styles.iter().all(|style| style.color.is_none() || style.color == color)
            {
                let is_hidden = styles.iter().all(|style| style.is_hidden);
                self.model.occurrence_styles.push(OccurrenceStyle { path, color, is_hidden });
            } else {
                self.warn(placed, "styles for only some of the faces of one occurrence are left out");
            }
        }
    }

    /// Whether the styled items cover the whole definition, and not just some of its bodies or faces.
    fn covers(&self, definition: usize, styles: &[&ContextStyle<'a>]) -> bool {
        let is_body_or_face =
            |item: Entity<'_>| item.type_name().ends_with("FACE") || self.items.contains_key(&item.id());
        let items = FxHashSet::from_iter(styles.iter().map(|style| style.item.id()));
        let mut bodies =
            self.model.definitions[definition].bodies.iter().map(|&body| &self.model.bodies[body]);
        !styles.iter().all(|style| is_body_or_face(style.item))
            || bodies.all(|body| {
                items.contains(&body.id) || body.face_colors.keys().all(|face| items.contains(face))
            })
    }

    /// The components that a style's context lists, outermost first, if they form a path.
    fn path(&self, context: &[Entity<'a>]) -> Option<Path> {
        let mut path = Path::new();
        let mut pending = Vec::from_iter(context.iter().rev().copied());
        while let Some(entity) = pending.pop() {
            match self.index.usage_named_by(entity) {
                Some(higher) if higher.type_name() == "SPECIFIED_HIGHER_USAGE_OCCURRENCE" => {
                    pending.extend([higher.entity(7).ok()?, higher.entity(6).ok()?]);
                }
                Some(usage) => path.push(*self.components_by_id.get(&usage.id())?),
                None => {}
            }
        }
        path.dedup();
        let leads_to = |outer: &(usize, usize), inner: &(usize, usize)| {
            self.model.definitions[outer.0].components[outer.1].definition == inner.0
        };
        if !path.is_sorted_by(leads_to) {
            path.reverse();
        }
        (!path.is_empty() && path.is_sorted_by(leads_to)).then_some(path)
    }
}

//! Styles that hold for one use of a product.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Reader;
use crate::formats::step::read::model::Occurrence;
use crate::formats::step::read::styles::Conditional;
use crate::formats::step::read::syntax::Entity;

type Path = Vec<(usize, usize)>;

impl<'a> Reader<'a> {
    pub(super) fn add_occurrences(&mut self) {
        let mut by_path = BTreeMap::<Path, Vec<&Conditional<'a>>>::new();
        for style in self.styles.conditional.iter().filter(|style| style.paint.is_some() || style.is_hidden) {
            match self.path(&style.context) {
                Some(path) => by_path.entry(path).or_default().push(style),
                // A view of a drawing maps the model too.
                None if style.item.kind() == "MAPPED_ITEM" => {}
                None => self
                    .job
                    .warnings
                    .add("styles for occurrences that the assembly does not have are left out"),
            }
        }
        for (path, styles) in by_path {
            let (parent, at) = path[path.len() - 1];
            let placed = self.model.definitions[parent].uses[at].definition;
            let paint = styles.iter().find_map(|style| style.paint);
            if self.covers(placed, &styles)
                && styles.iter().all(|style| style.paint.is_none() || style.paint == paint)
            {
                let is_hidden = styles.iter().all(|style| style.is_hidden);
                self.model.occurrences.push(Occurrence { path, paint, is_hidden });
            } else {
                self.warn(placed, "styles for only some of the faces of one occurrence are left out");
            }
        }
    }

    /// Whether the styled items are all of a definition, and not just some of its bodies or faces.
    fn covers(&self, definition: usize, styles: &[&Conditional<'a>]) -> bool {
        let is_piece =
            |item: Entity<'_>| item.kind().ends_with("FACE") || self.items.contains_key(&item.id());
        let items = FxHashSet::from_iter(styles.iter().map(|style| style.item.id()));
        let mut bodies =
            self.model.definitions[definition].bodies.iter().map(|&body| &self.model.bodies[body]);
        !styles.iter().all(|style| is_piece(style.item))
            || bodies
                .all(|body| items.contains(&body.id) || body.paints.keys().all(|face| items.contains(face)))
    }

    /// The uses that a context lists, outermost first, if each lies in the one before.
    fn path(&self, context: &[Entity<'a>]) -> Option<Path> {
        let mut path = Path::new();
        let mut pending = Vec::from_iter(context.iter().rev().copied());
        while let Some(entity) = pending.pop() {
            match self.index.usage_named_by(entity) {
                Some(higher) if higher.kind() == "SPECIFIED_HIGHER_USAGE_OCCURRENCE" => {
                    pending.extend([higher.entity(7).ok()?, higher.entity(6).ok()?]);
                }
                Some(usage) => path.push(*self.uses.get(&usage.id())?),
                None => {}
            }
        }
        path.dedup();
        let leads_to = |outer: &(usize, usize), inner: &(usize, usize)| {
            self.model.definitions[outer.0].uses[outer.1].definition == inner.0
        };
        if !path.is_sorted_by(leads_to) {
            path.reverse();
        }
        (!path.is_empty() && path.is_sorted_by(leads_to)).then_some(path)
    }
}

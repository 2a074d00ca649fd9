//! The rows of a view's tree, or of a search in it.

use std::collections::HashSet;

use pleach::interop::outline::{Entry, RowIndex, SearchResults, body_label, faces_of};
use pleach::interop::{Result, SharedView};
use pleach::{Appearance, ChangeKind, Element, Instance, Listener, Scene};
use serde::Deserialize;

use crate::document::kind_of;
use crate::wire::{Item, Json, Wire, json, list};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum OutlineCall {
    Rows(usize, usize),
    Search(String),
    Expand(Item, bool),
    Reveal(Item),
    /// From one row to another, and whether that toggles them.
    Select(usize, usize, bool),
}

pub(super) struct Outline {
    index: RowIndex,
    search: Option<(String, SearchResults)>,
    listener: Listener,
}

/// What a view hides.
struct Hiding {
    hidden: HashSet<Instance>,
    /// The isolated instances, and the groups that lead to them.
    isolated: Option<[HashSet<Instance>; 2]>,
}

impl Outline {
    pub(super) fn new(scene: &Scene) -> Self {
        let mut index = RowIndex::default();
        index.expand_lone_groups(scene);
        Self { index, search: None, listener: Listener::new() }
    }

    pub(super) fn run(&mut self, call: OutlineCall, view: &SharedView) -> Result<Json> {
        let wire = Wire(view.document());
        view.read(|_, scene| self.update(scene))?;
        match call {
            OutlineCall::Rows(first, count) => {
                return view.read(|view, scene| {
                    let hiding = Hiding::of(view.appearance(), scene);
                    let rows = self.entries(scene, first).take(count);
                    Ok(json!({
                        "count": self.search.as_ref().map_or(self.index.row_count(), |(_, own)| own.listed.len()),
                        "summary": self.search.as_ref().map(|(_, own)| own.summary()),
                        "rows": list(rows, |(row, entry)| self.write_row(row, &entry, &hiding, scene, wire))?,
                    }))
                });
            }
            OutlineCall::Search(query) if query.trim().is_empty() => self.search = None,
            OutlineCall::Search(query) => {
                let results = view.read(|_, scene| Ok(SearchResults::new(scene, &query)?))?;
                self.search = Some((query, results));
            }
            OutlineCall::Expand(item, is_expanded) => {
                self.index.set_expanded(&wire.instance(&item)?, is_expanded)
            }
            OutlineCall::Reveal(item) => {
                let entry = Entry::from(wire.instance(&item)?);
                if let Some((_, results)) = &self.search {
                    return Ok(json!(results.listed.iter().position(|own| *own == entry.instance)));
                }
                return view.read(|_, scene| {
                    self.index.reveal(scene, &entry);
                    Ok(json!(self.index.row_of(&entry)))
                });
            }
            OutlineCall::Select(from, to, toggles) => {
                let mut elements = view.read(|_, scene| {
                    let entries = self.entries(scene, from.min(to)).take(from.abs_diff(to).saturating_add(1));
                    entries.map(|(_, entry)| elements_of(&entry, scene)).collect::<Result<Vec<_>>>()
                })?;
                // The last one becomes the active one.
                if to < from {
                    elements.reverse();
                }
                if toggles {
                    let (whole, faces) = wire.0.split(&elements.concat())?;
                    wire.0
                        .select(|own| Ok(own.toggle(whole).and_then(|()| own.toggle_subshapes(faces))?))?;
                } else {
                    wire.0.set_selection(&elements.concat())?;
                }
            }
        }
        Ok(Json::Null)
    }

    fn update(&mut self, scene: &Scene) -> Result<()> {
        let changes = self.listener.read(scene);
        if changes.includes(ChangeKind::Structure) || changes.includes(ChangeKind::Appearance) {
            self.index.invalidate(scene);
            if let Some((query, results)) = &mut self.search {
                *results = SearchResults::new(scene, query)?;
            }
        }
        self.index.update(scene);
        Ok(())
    }

    fn entries(&self, scene: &Scene, first: usize) -> impl Iterator<Item = (usize, Entry)> {
        (first..).map_while(move |row| match &self.search {
            Some((_, results)) => Some((row, results.listed.get(row)?.clone().into())),
            None => Some((row, self.index.entry(scene, row)?)),
        })
    }

    fn write_row(
        &self,
        row: usize,
        entry: &Entry,
        hiding: &Hiding,
        scene: &Scene,
        wire: Wire<'_>,
    ) -> Result<Json> {
        let (instance, selection) = (&entry.instance, scene.selection());
        let node = scene.node(instance.node())?;
        let body = entry.body.and_then(|id| node.body(id));
        let (level, (position, siblings)) = match &self.search {
            Some((_, results)) => (0, (row, results.listed.len())),
            None => (
                instance.links().len() - usize::from(body.is_none()),
                self.index.place(row).unwrap_or_default(),
            ),
        };
        let is_selected = match body {
            Some(body) => {
                faces_of(body).next().is_some()
                    && faces_of(body).all(|face| selection.contains_subshape(instance, face))
            }
            None => selection.contains(instance),
        };
        Ok(json!({
            "instance": wire.write_instance(instance)?,
            "kind": if body.is_some() { "body" } else { kind_of(node) },
            "label": body.map_or(scene.instance_name(instance)?.to_owned(), body_label),
            "level": level,
            "position": position,
            "siblings": siblings,
            "isExpanded": (self.search.is_none() && entry.can_expand(scene)).then(|| self.index.is_expanded(instance)),
            "isSelected": is_selected,
            "isHiddenByView": hiding.hides(instance),
            "isHiddenByDocument": !(scene.look(instance)?.visible && body.is_none_or(pleach::Body::is_visible)),
        }))
    }
}

/// A body is selected by its faces, or by its part if it lists none.
fn elements_of(Entry { instance, body }: &Entry, scene: &Scene) -> Result<Vec<Element>> {
    let node = scene.node(instance.node())?;
    let faces = body.and_then(|id| node.body(id)).into_iter().flat_map(faces_of);
    let faces = Vec::from_iter(faces.map(|face| (instance, face).into()));
    Ok(if faces.is_empty() { vec![instance.into()] } else { faces })
}

impl Hiding {
    fn of(appearance: &Appearance, scene: &Scene) -> Self {
        let alive =
            |all: &[Instance]| HashSet::from_iter(all.iter().filter_map(|own| scene.follow(own).ok()));
        let isolated = appearance.isolated().map(alive).map(|all: HashSet<_>| {
            let ways = all.iter().flat_map(Instance::ancestors).cloned().collect();
            [all, ways]
        });
        Self { hidden: alive(appearance.hidden()), isolated }
    }

    fn hides(&self, instance: &Instance) -> bool {
        let lies_in = |all: &HashSet<Instance>| instance.ancestors().any(|own| all.contains(own));
        lies_in(&self.hidden)
            || self.isolated.as_ref().is_some_and(|[all, ways]| !lies_in(all) && !ways.contains(instance))
    }
}

//! Describes a step in English, for status lines and screen readers.

use rustc_hash::FxHashSet;

use super::step::Step;
use crate::graph::Change;
use crate::instance::{Holder, Instance};
use crate::model::{LinkId, NodeId};
use crate::query::and_more;
use crate::scene::Scene;

impl Scene {
    pub(crate) fn describe_step(&self, step: &Step) -> String {
        let name = format!("{}{}", if step.is_done { "" } else { "Undid " }, step.name);
        let touched = FxHashSet::from_iter(step.changes.iter().filter_map(subject_of));
        let is_touched = |item: &&Instance| {
            touched.contains(&Subject::Node(item.node()))
                || item.link().is_some_and(|link| touched.contains(&Subject::Link(link)))
        };
        let selection = &step.selection_after;
        let follow = |item| self.follow(item).ok();
        let count = selection.iter().filter(is_touched).count();
        let selected = selection.active().into_iter().chain(selection).find(is_touched).and_then(follow);
        // The last change is the best guess. Earlier changes may only have prepared for it, as by making a node unique.
        let subject = selected.or_else(|| self.instance_in(step.changes.last()?));
        match subject.and_then(|instance| self.describe(&instance).ok()) {
            Some(description) => format!("{name}: {description}{}.", and_more(count.saturating_sub(1))),
            None => name + ".",
        }
    }

    /// Finds one instance that the change affects, if such an instance still exists.
    fn instance_in(&self, change: &Change) -> Option<Instance> {
        let mut links = Vec::new();
        let first_use = |node| self.uses(node).ok()?.next().map(|(link, _)| link);
        match (change, subject_of(change)?) {
            (Change::OverrideChanged { path, .. }, _) => links.extend(path.iter().rev()),
            (_, Subject::Link(link)) => links.push(link),
            (_, Subject::Node(node)) => links.push(first_use(node)?),
        }
        loop {
            let parent = self.link(*links.last()?).ok()?.parent();
            if parent == self.root() {
                break;
            }
            links.push(first_use(parent)?);
        }
        self.instance(links.into_iter().rev()).ok()
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Subject {
    Link(LinkId),
    Node(NodeId),
}

fn subject_of(change: &Change) -> Option<Subject> {
    match change {
        Change::LinkAdded { id, .. }
        | Change::LinkRemoved { id, .. }
        | Change::LinkChanged { id, .. }
        | Change::LinkReordered { id, .. }
        | Change::AttributeChanged { holder: Holder::Link(id), .. } => Some(Subject::Link(*id)),
        Change::NodeChanged { id, .. }
        | Change::AttributeChanged {
            holder: Holder::Node(id) | Holder::Body(id, _) | Holder::Subshape(id, _),
            ..
        } => Some(Subject::Node(*id)),
        Change::OverrideChanged { path, .. }
        | Change::AttributeChanged { holder: Holder::Instance(path), .. } => {
            path.last().copied().map(Subject::Link)
        }
        _ => None,
    }
}

//! Maps rows to instances and back. The cost depends on the links of the expanded groups, and an instance is
//! made only for a row that is asked for.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use pleach::{Instance, LinkId, NodeId, Scene};

#[derive(Default)]
pub(super) struct RowIndex {
    /// Deleted instances stay in this set, so that an undo brings a group back expanded.
    expanded: HashSet<Instance>,
    children: HashMap<NodeId, Rc<[LinkId]>>,
    runs: Vec<Run>,
    are_runs_current: bool,
}

/// Siblings in successive rows.
struct Run {
    parent: Instance,
    links: Rc<[LinkId]>,
    range: Range<usize>,
    first_row: usize,
}

impl RowIndex {
    /// Call this after a change of the scene's structure.
    pub(super) fn invalidate(&mut self, scene: &Scene) {
        self.expanded =
            self.expanded.drain().map(|instance| scene.follow(&instance).unwrap_or(instance)).collect();
        self.children.clear();
        self.are_runs_current = false;
    }

    pub(super) fn is_expanded(&self, instance: &Instance) -> bool {
        self.expanded.contains(instance)
    }

    pub(super) fn set_expanded(&mut self, instance: &Instance, is_expanded: bool) {
        let has_changed =
            if is_expanded { self.expanded.insert(instance.clone()) } else { self.expanded.remove(instance) };
        self.are_runs_current &= !has_changed;
    }

    /// Rebuilds the runs. Call this before `len`, `instance` and `row_of`.
    pub(super) fn update(&mut self, scene: &Scene) {
        if std::mem::replace(&mut self.are_runs_current, true) {
            return;
        }
        let mut open = HashMap::<&Instance, HashMap<LinkId, &Instance>>::new();
        for (instance, (parent, link)) in self
            .expanded
            .iter()
            .filter_map(|instance| Some((instance, instance.parent().zip(instance.link())?)))
        {
            open.entry(parent).or_default().insert(link, instance);
        }
        let mut pending = vec![(scene.root_instance(), 0)];
        let mut first_row = 0;
        self.runs.clear();
        while let Some((parent, start)) = pending.pop() {
            let links = self.children.entry(parent.node()).or_insert_with(|| {
                scene.children(parent.node()).into_iter().flatten().map(|(link, _)| link).collect()
            });
            let next = open.get(parent).and_then(|open| {
                (start..links.len()).find_map(|index| Some((index + 1, *open.get(&links[index])?)))
            });
            let range = start..next.map_or(links.len(), |(end, _)| end);
            pending.extend(next.into_iter().flat_map(|(end, child)| [(parent, end), (child, 0)]));
            first_row += self
                .runs
                .push_mut(Run { parent: parent.clone(), links: Rc::clone(links), range, first_row })
                .range
                .len();
        }
    }

    pub(super) fn len(&self) -> usize {
        self.runs.last().map_or(0, |run| run.first_row + run.range.len())
    }

    pub(super) fn instance(&self, scene: &Scene, row: usize) -> Option<Instance> {
        let run = &self.runs[self.runs.partition_point(|run| run.first_row <= row).checked_sub(1)?];
        let link = run.links[run.range.clone()].get(row - run.first_row)?;
        scene.instance(run.parent.links().iter().chain([link])).ok()
    }

    pub(super) fn row_of(&self, instance: &Instance) -> Option<usize> {
        let (parent, link) = instance.parent().zip(instance.link())?;
        let mut runs = self.runs.iter().filter(|run| run.parent == *parent);
        runs.find_map(|run| {
            Some(run.first_row + run.links[run.range.clone()].iter().position(|&other| other == link)?)
        })
    }
}

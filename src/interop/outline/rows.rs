//! Maps row numbers to instances and bodies, and back. The cost depends on the links of the expanded groups, and an
//! instance is made only for a row that is asked for.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use pleach_scene::{BodyId, Instance, LinkId, NodeId, Scene};

use super::bodies::listed_bodies;

/// What a row stands for: an instance, or one of its bodies.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    /// The instance, or the part that has the body.
    pub instance: Instance,
    /// The body, if the row stands for one.
    pub body: Option<BodyId>,
}

/// The rows of a tree in which some groups are expanded.
#[derive(Debug, Default)]
pub struct RowIndex {
    /// Deleted instances stay in this set, so that an undo brings a group back expanded.
    expanded: HashSet<Instance>,
    children: HashMap<NodeId, Rc<[Child]>>,
    runs: Vec<Run>,
    are_runs_current: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Child {
    Link(LinkId),
    Body(BodyId),
}

/// Siblings in successive rows.
#[derive(Debug)]
struct Run {
    parent: Instance,
    children: Rc<[Child]>,
    range: Range<usize>,
    first_row: usize,
}

impl Entry {
    /// The instance under whose row this one stands.
    pub fn parent(&self) -> Option<&Instance> {
        if self.body.is_some() { Some(&self.instance) } else { self.instance.parent() }
    }

    /// Whether any rows can stand under this one.
    pub fn can_expand(&self, scene: &Scene) -> bool {
        self.body.is_none() && children_of(scene, self.instance.node()).next().is_some()
    }
}

impl From<Instance> for Entry {
    fn from(instance: Instance) -> Self {
        Self { instance, body: None }
    }
}

impl RowIndex {
    /// Call this after a change of the scene's structure.
    pub fn invalidate(&mut self, scene: &Scene) {
        self.expanded =
            self.expanded.drain().map(|instance| scene.follow(&instance).unwrap_or(instance)).collect();
        self.children.clear();
        self.are_runs_current = false;
    }

    /// Whether the rows under an instance show.
    pub fn is_expanded(&self, instance: &Instance) -> bool {
        self.expanded.contains(instance)
    }

    /// Shows or hides the rows under an instance.
    pub fn set_expanded(&mut self, instance: &Instance, is_expanded: bool) {
        let has_changed =
            if is_expanded { self.expanded.insert(instance.clone()) } else { self.expanded.remove(instance) };
        self.are_runs_current &= !has_changed;
    }

    /// Expands the groups at the top that have no siblings, since a file is often one group in another.
    pub fn expand_lone_groups(&mut self, scene: &Scene) {
        let only_child = |parent: &Instance| {
            let mut children = scene.child_instances(parent).ok()?;
            children.next().filter(|_| children.next().is_none())
        };
        for group in std::iter::successors(only_child(scene.root_instance()), only_child) {
            self.set_expanded(&group, true);
        }
    }

    /// Expands all that an entry lies in, and updates.
    pub fn reveal(&mut self, scene: &Scene, entry: &Entry) {
        for group in entry.parent().into_iter().flat_map(Instance::ancestors) {
            self.set_expanded(group, true);
        }
        self.update(scene);
    }

    /// Takes in the changes so far. Call this before `row_count`, `entry` and `row_of`.
    pub fn update(&mut self, scene: &Scene) {
        if std::mem::replace(&mut self.are_runs_current, true) {
            return;
        }
        let mut open = HashMap::<&Instance, HashMap<Child, &Instance>>::new();
        for (instance, (parent, link)) in self
            .expanded
            .iter()
            .filter_map(|instance| Some((instance, instance.parent().zip(instance.link())?)))
        {
            open.entry(parent).or_default().insert(Child::Link(link), instance);
        }
        let mut pending = vec![(scene.root_instance(), 0)];
        let mut first_row = 0;
        self.runs.clear();
        while let Some((parent, start)) = pending.pop() {
            let children = self
                .children
                .entry(parent.node())
                .or_insert_with(|| children_of(scene, parent.node()).collect());
            let next = open.get(parent).and_then(|open| {
                (start..children.len()).find_map(|index| Some((index + 1, *open.get(&children[index])?)))
            });
            let range = start..next.map_or(children.len(), |(end, _)| end);
            pending.extend(next.into_iter().flat_map(|(end, child)| [(parent, end), (child, 0)]));
            let run = Run { parent: parent.clone(), children: Rc::clone(children), range, first_row };
            first_row += self.runs.push_mut(run).range.len();
        }
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.runs.last().map_or(0, |run| run.first_row + run.range.len())
    }

    /// What a row stands for.
    pub fn entry(&self, scene: &Scene, row: usize) -> Option<Entry> {
        let run = self.run_of(row)?;
        Some(match run.children[run.range.clone()].get(row - run.first_row)? {
            Child::Link(link) => scene.instance(run.parent.links().iter().chain([link])).ok()?.into(),
            Child::Body(body) => Entry { instance: run.parent.clone(), body: Some(*body) },
        })
    }

    /// A row's index among its siblings, and their number, which a screen reader cannot count in a virtual list.
    pub fn place(&self, row: usize) -> Option<(usize, usize)> {
        let run = self.run_of(row)?;
        Some((run.range.clone().nth(row - run.first_row)?, run.children.len()))
    }

    /// The row of an entry, unless that lies in a collapsed group.
    pub fn row_of(&self, entry: &Entry) -> Option<usize> {
        let child = entry.body.map(Child::Body).or(entry.instance.link().map(Child::Link))?;
        let mut runs = self.runs.iter().filter(|run| Some(&run.parent) == entry.parent());
        runs.find_map(|run| {
            Some(run.first_row + run.children[run.range.clone()].iter().position(|&other| other == child)?)
        })
    }

    fn run_of(&self, row: usize) -> Option<&Run> {
        self.runs.get(self.runs.partition_point(|run| run.first_row <= row).checked_sub(1)?)
    }
}

fn children_of(scene: &Scene, node: NodeId) -> impl Iterator<Item = Child> {
    let links = scene.children(node).into_iter().flatten().map(|(link, _)| Child::Link(link));
    let bodies = scene.node(node).into_iter().flat_map(listed_bodies);
    links.chain(bodies.map(|body| Child::Body(body.id())))
}

//! Totals of instances, parts, triangles and faces.

use rustc_hash::FxHashMap;

use crate::graph::Graph;
use crate::graph::change::Change;
use crate::graph::post_order::post_order;
use crate::model::{Link, Node, NodeKey, Subset};

/// Totals for all the instances below a node, hidden ones included. Every count saturates at `u64::MAX`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Counts {
    /// Instances of all kinds of node, including the node itself.
    pub instances: u64,
    /// Instances of parts.
    pub placed_parts: u64,
    /// Triangles of those parts.
    pub triangles: u64,
    /// Faces of those parts, where their meshes have them.
    pub faces: u64,
}

/// The sum with one term replaced. `None` if the sum has saturated, since its true value is then lost.
pub(super) fn replace_term(sum: u64, old: u64, new: u64) -> Option<u64> {
    (sum < u64::MAX).then(|| (sum - old).saturating_add(new))
}

impl Counts {
    /// The counts of the node alone, without its children.
    pub(super) fn of(node: &Node) -> Self {
        let mut counts = Self { instances: 1, placed_parts: node.is_part().into(), ..Self::default() };
        for body in node.bodies() {
            counts.triangles += body.mesh.triangle_count() as u64;
            counts.faces += body.mesh.face_count() as u64;
        }
        counts
    }

    pub(super) fn replace(&mut self, old: Self, new: Self) -> Option<()> {
        self.instances = replace_term(self.instances, old.instances, new.instances)?;
        self.placed_parts = replace_term(self.placed_parts, old.placed_parts, new.placed_parts)?;
        self.triangles = replace_term(self.triangles, old.triangles, new.triangles)?;
        self.faces = replace_term(self.faces, old.faces, new.faces)?;
        Some(())
    }

    pub(super) fn add(&mut self, other: Self) {
        self.instances = self.instances.saturating_add(other.instances);
        self.placed_parts = self.placed_parts.saturating_add(other.placed_parts);
        self.triangles = self.triangles.saturating_add(other.triangles);
        self.faces = self.faces.saturating_add(other.faces);
    }
}

impl Graph {
    pub(crate) fn counts(&self, node: NodeKey, subset: Subset) -> Counts {
        match subset {
            Subset::ALL => self.derived(node).counts,
            Subset::MODEL if self.links_outside_model == 0 => self.derived(node).counts,
            Subset::MODEL => {
                self.model_counts.get_or_init(|| self.count_below(self.nodes.keys(), subset))[&node]
            }
            _ => self.count_below([node], subset)[&node],
        }
    }

    /// Only a change of structure or of a role invalidates the model's counts.
    pub(crate) fn invalidate_model_counts(&mut self, change: &Change) {
        let outside = |link: &Link| usize::from(!Subset::MODEL.contains(link));
        match change {
            Change::LinkAdded { link, .. } => self.links_outside_model += outside(link),
            Change::LinkRemoved { link, .. } => self.links_outside_model -= outside(link),
            Change::LinkChanged { before, after, .. } if outside(before) != outside(after) => {
                self.links_outside_model = self.links_outside_model + outside(after) - outside(before);
            }
            Change::NodeAdded { .. } | Change::NodeChanged { .. } => {}
            _ => return,
        }
        self.model_counts.take();
    }

    fn count_below(
        &self,
        roots: impl IntoIterator<Item = NodeKey>,
        subset: Subset,
    ) -> FxHashMap<NodeKey, Counts> {
        let children = |node| {
            self.children(node)
                .filter(move |(_, link)| subset.contains(&link.link))
                .map(|(_, link)| link.child)
        };
        let mut all = FxHashMap::default();
        for node in post_order(roots, children) {
            let mut counts = Counts::of(&self.nodes[node].node);
            for child in children(node) {
                counts.add(all[&child]);
            }
            all.insert(node, counts);
        }
        all
    }
}

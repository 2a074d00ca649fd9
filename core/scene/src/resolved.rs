//! The graph with its looks worked in, for formats that have no overrides. Applications do not need this.

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::graph::{Descent, LinkEntry, LinkKey, NodeKey};
use crate::{Link, LinkId, MaterialId, Node, NodeId, Scene, SceneError, Subset};

/// What a scene shows. Subtrees stay shared wherever they look alike.
#[derive(Debug, Default)]
pub struct Resolved<'a> {
    /// Each after its children, so the root is the last.
    pub variants: Vec<Variant<'a>>,
    /// Whether anything is left out for being hidden.
    pub has_hidden: bool,
    /// Whether anything is left out for not being in the subset.
    pub has_excluded: bool,
}

/// A node as some of its instances appear.
#[derive(Debug)]
pub struct Variant<'a> {
    /// The node's id.
    pub id: NodeId,
    /// The node.
    pub node: &'a Node,
    /// The material that replaces those of its bodies.
    pub material: Option<MaterialId>,
    /// Its visible links.
    pub children: Vec<Child<'a>>,
}

/// A link of a [`Variant`].
#[derive(Debug, Clone, Copy)]
pub struct Child<'a> {
    /// The link's id.
    pub id: LinkId,
    /// The link.
    pub link: &'a Link,
    /// The index of the variant that it places.
    pub variant: usize,
}

/// A variant whose children are still being found.
struct Open<'a> {
    link: Option<&'a LinkEntry>,
    node: NodeKey,
    descent: Descent,
    next: Option<LinkKey>,
    children: Vec<Child<'a>>,
}

/// Resolves the scene. That costs its links, and again those of each group that appears in a further way.
pub fn resolve(scene: &Scene, subset: Subset) -> Result<Resolved<'_>, SceneError> {
    let graph = &scene.graph;
    let mut budget = Budget::new("an export");
    let open = |link, node: NodeKey, descent: Descent| {
        let next = graph.nodes[node].first_child.filter(|_| descent.look.visible);
        Open { link, node, descent, next, children: Vec::new() }
    };
    let key = |node: NodeKey, descent: &Descent| {
        (descent.is_plain_below() || graph.nodes[node].first_child.is_none())
            .then_some((node, descent.look.material))
    };
    let mut known = FxHashMap::default();
    let mut way = vec![open(None, graph.root, Descent::root(graph))];
    let mut resolved = Resolved { has_hidden: !way[0].descent.look.visible, ..Resolved::default() };
    while let Some(group) = way.last_mut() {
        if let Some(link) = group.next.map(|key| &graph.links[key]) {
            budget.spend(1, Budget::INSTANCE)?;
            group.next = link.next;
            let descent = group.descent.through(graph, link);
            if !subset.contains(&link.link) {
                resolved.has_excluded = true;
            } else if !descent.look.visible {
                resolved.has_hidden = true;
            } else if let Some(&variant) = key(link.child, &descent).and_then(|key| known.get(&key)) {
                group.children.push(Child { id: link.id, link: &link.link, variant });
            } else {
                way.push(open(Some(link), link.child, descent));
            }
        } else if let Some(Open { link, node, descent, children, .. }) = way.pop() {
            let index = resolved.variants.len();
            known.extend(key(node, &descent).map(|key| (key, index)));
            resolved.variants.push(Variant {
                id: graph.nodes[node].id,
                node: &graph.nodes[node].node,
                material: descent.look.material,
                children,
            });
            if let Some((parent, link)) = way.last_mut().zip(link) {
                parent.children.push(Child { id: link.id, link: &link.link, variant: index });
            }
        }
    }
    Ok(resolved)
}

//! The graph with its looks resolved, for export to formats that have no overrides. Applications do not need this.

use rustc_hash::FxHashMap;

use crate::error::SceneError;
use crate::graph::{InheritedLook, LinkEntry};
use crate::model::{Link, LinkId, LinkKey, MaterialId, Node, NodeId, NodeKey, Subset};
use crate::scene::{Budget, Scene};

/// The visible contents of a scene. Subtrees stay shared wherever they look alike.
#[derive(Debug, Default)]
pub struct Resolved<'a> {
    /// The variants, each after its children, so that the root is the last.
    pub variants: Vec<Variant<'a>>,
    /// Whether anything is left out for being hidden.
    pub has_hidden: bool,
    /// Whether anything is left out for not being in the subset.
    pub has_excluded: bool,
}

/// A node with the look that some of its instances have.
#[derive(Debug)]
pub struct Variant<'a> {
    /// The node's id.
    pub id: NodeId,
    /// The node.
    pub node: &'a Node,
    /// The material that replaces those of its bodies.
    pub material: Option<MaterialId>,
    /// The node's visible links.
    pub children: Vec<Child<'a>>,
}

/// A link of a [`Variant`].
#[derive(Debug, Clone, Copy)]
pub struct Child<'a> {
    /// The link's id.
    pub id: LinkId,
    /// The link.
    pub link: &'a Link,
    /// The index of the variant that the link places.
    pub variant: usize,
}

/// A variant whose children are still being found.
struct OpenVariant<'a> {
    link: Option<&'a LinkEntry>,
    node: NodeKey,
    inherited: InheritedLook,
    next: Option<LinkKey>,
    children: Vec<Child<'a>>,
}

/// Resolves the scene's looks. That visits each link once, and once more for each further variant of its group.
pub fn resolve(scene: &Scene, subset: Subset) -> Result<Resolved<'_>, SceneError> {
    let graph = &scene.graph;
    let mut budget = Budget::new("an export");
    let open = |link, node: NodeKey, inherited: InheritedLook| {
        let next = graph.nodes[node].first_child.filter(|_| inherited.look.visible);
        OpenVariant { link, node, inherited, next, children: Vec::new() }
    };
    let key = |node: NodeKey, inherited: &InheritedLook| {
        (inherited.is_uniform_below() || graph.nodes[node].first_child.is_none())
            .then_some((node, inherited.look.material))
    };
    let mut known = FxHashMap::default();
    let mut path = vec![open(None, graph.root, InheritedLook::root(graph))];
    let mut resolved = Resolved { has_hidden: !path[0].inherited.look.visible, ..Resolved::default() };
    while let Some(group) = path.last_mut() {
        if let Some(link) = group.next.map(|key| &graph.links[key]) {
            budget.spend(1, Budget::INSTANCE)?;
            group.next = link.next;
            let inherited = group.inherited.through(graph, link);
            if !subset.contains(&link.link) {
                resolved.has_excluded = true;
            } else if !inherited.look.visible {
                resolved.has_hidden = true;
            } else if let Some(&variant) = key(link.child, &inherited).and_then(|key| known.get(&key)) {
                group.children.push(Child { id: link.id, link: &link.link, variant });
            } else {
                path.push(open(Some(link), link.child, inherited));
            }
        } else if let Some(OpenVariant { link, node, inherited, children, .. }) = path.pop() {
            let index = resolved.variants.len();
            resolved.has_hidden |= graph.nodes[node].node.bodies().iter().any(|body| !body.is_visible);
            if let Some(key) = key(node, &inherited) {
                known.insert(key, index);
            }
            resolved.variants.push(Variant {
                id: graph.nodes[node].id,
                node: &graph.nodes[node].node,
                material: inherited.look.material,
                children,
            });
            if let Some((parent, link)) = path.last_mut().zip(link) {
                parent.children.push(Child { id: link.id, link: &link.link, variant: index });
            }
        }
    }
    Ok(resolved)
}

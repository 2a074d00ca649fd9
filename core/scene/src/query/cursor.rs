use std::fmt;

use pleach_geometry::glam::DAffine3;

use super::filter::{Filter, Needs};
use super::traversal::{Traversal, TraversalState};
use crate::error::SceneError;
use crate::graph::{InheritedLook, LinkEntry};
use crate::instance::Instance;
use crate::model::{LinkId, Node, NodeId, Subset};
use crate::scene::{PathWriter, Scene};

/// A depth-first traversal of an instance and all below it: parents first, siblings in order, and hidden instances
/// included.
///
/// A cursor allocates only for the handles and paths that are asked for. A small graph can expand to billions of
/// instances, so look at [`Scene::counts_in`] first, or [`skip_children`](Self::skip_children).
///
/// ```
/// let car = pleach::sample::car();
/// let mut cursor = car.walk(car.root_instance())?;
/// let mut bolts = Vec::new();
/// while cursor.advance() {
///     if cursor.node().name() == "Bolt" {
///         bolts.push(cursor.world_transform().translation);
///     }
/// }
/// assert_eq!(bolts.len(), 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Cursor<'a> {
    traversal: Traversal<'a>,
    /// The path from the start down to the current instance.
    levels: Vec<Level<'a>>,
    /// Handles for the first few levels; always at least the start.
    handles: Vec<Instance>,
    /// The links from the root to the start.
    links_to_start: Vec<&'a LinkEntry>,
    next: Next,
    paths: PathWriter,
}

struct Level<'a> {
    /// `None` at the start.
    link: Option<&'a LinkEntry>,
    state: TraversalState<DAffine3>,
}

#[derive(Clone, Copy, PartialEq)]
enum Next {
    Start,
    Child,
    Sibling,
}

impl Scene {
    /// A cursor whose first [`advance`](Cursor::advance) lands on `start`.
    pub fn walk(&self, start: &Instance) -> Result<Cursor<'_>, SceneError> {
        static EVERYTHING: Filter = Filter::new(Needs::Nothing, Subset::ALL);
        let traversal = Traversal::new(&self.graph, &EVERYTHING);
        let state =
            traversal.start(self.node_of(start)?, InheritedLook::default(), self.world_transform(start)?);
        Ok(Cursor {
            traversal,
            levels: vec![Level { link: None, state }],
            handles: vec![start.clone()],
            links_to_start: self.entries_of(start)?.into_vec(),
            next: Next::Start,
            paths: PathWriter::default(),
        })
    }
}

impl<'a> Cursor<'a> {
    /// Moves to the next instance. Returns false at the end, and the cursor is then back on the start.
    pub fn advance(&mut self) -> bool {
        let graph = self.traversal.graph;
        let mut next = match self.next {
            Next::Start => {
                self.next = Next::Child;
                return true;
            }
            Next::Child => graph.nodes[self.level().state.node].first_child,
            Next::Sibling => None,
        };
        loop {
            if let Some(link) = next.map(|key| &graph.links[key]) {
                let Some(state) = self.traversal.step_placed(&self.level().state, link) else {
                    next = link.next;
                    continue;
                };
                self.levels.push(Level { link: Some(link), state });
                self.next = Next::Child;
                return true;
            }
            let Some(left) = self.level().link else {
                self.next = Next::Sibling;
                return false;
            };
            self.levels.pop();
            self.handles.truncate(self.levels.len());
            next = left.next;
        }
    }

    /// Makes the next [`advance`](Self::advance) skip all that lies below the current instance.
    pub fn skip_children(&mut self) {
        if self.next == Next::Child {
            self.next = Next::Sibling;
        }
    }

    /// How many links lie between the start and the current instance.
    pub fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    /// The current node's id.
    pub fn node_id(&self) -> NodeId {
        self.traversal.graph.nodes[self.level().state.node].id
    }

    /// The current node.
    pub fn node(&self) -> &'a Node {
        &self.traversal.graph.nodes[self.level().state.node].node
    }

    /// The link that places the current node. The root has none.
    pub fn link_id(&self) -> Option<LinkId> {
        self.level().link.or(self.links_to_start.last().copied()).map(|link| link.id)
    }

    /// The transform from the current node's space to the world.
    pub fn world_transform(&self) -> DAffine3 {
        self.level().state.carried
    }

    /// A handle to the current instance. Handles from one cursor share their ancestors.
    pub fn instance(&mut self) -> Instance {
        for link in self.levels[self.handles.len()..].iter().filter_map(|level| level.link) {
            self.handles.push(self.handles[self.handles.len() - 1].through(link));
        }
        self.handles[self.depth()].clone()
    }

    /// The current instance's [`path`](Scene::path), at a cost that does not grow with the number of its siblings.
    pub fn path(&mut self) -> &str {
        let links =
            self.links_to_start.iter().copied().chain(self.levels.iter().filter_map(|level| level.link));
        self.paths.write(self.traversal.graph, links)
    }

    fn level(&self) -> &Level<'a> {
        &self.levels[self.depth()]
    }
}

impl fmt::Debug for Cursor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cursor").field("node", &self.node_id()).field("depth", &self.depth()).finish()
    }
}

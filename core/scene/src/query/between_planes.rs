//! Finds the parts between some planes, by their bounding boxes.

use std::fmt;
use std::ops::{ControlFlow, Range};

use pleach_geometry::glam::{DAffine3, DVec4};
use pleach_geometry::{Aabb, GeometryError, Plane, affine};
use smallvec::SmallVec;

use super::traversal::{Traversal, TraversalState};
use crate::error::SceneError;
use crate::graph::{ChildIndex, LinkEntry};
use crate::instance::Instance;
use crate::model::NodeId;
use crate::scene::{Budget, Scene};

type Planes = SmallVec<[DVec4; 6]>;

/// An instance of a part that [`Scene::parts_within`] has found. Its handle and its transform are made on request.
pub struct PlacedPart<'a> {
    scene: &'a Scene,
    above: &'a [Level<'a>],
    link: &'a LinkEntry,
}

/// One group on the traversal's stack.
struct Level<'a> {
    /// `None` at the root.
    link: Option<&'a LinkEntry>,
    index: &'a ChildIndex,
    /// The state carries the planes that may cut the group.
    state: TraversalState<Planes>,
    /// The index at which the group's entries start in [`Pending`].
    base: usize,
}

/// Ranks, with a bit for each of their group's planes that may cut them.
type Pending = Vec<(Range<u32>, u32)>;

impl Scene {
    /// Visits each visible instance of a part whose placed bounding box is not wholly behind any of the planes. There
    /// may be 32 planes, and the order of the parts is not defined.
    ///
    /// The query gives an error after visiting about 16 million instances. Box selection in a view tests triangles
    /// instead of bounding boxes.
    pub fn parts_within(
        &self,
        planes: &[Plane],
        mut visit: impl FnMut(PlacedPart<'_>) -> ControlFlow<()>,
    ) -> Result<(), SceneError> {
        if planes.len() > 32 {
            return Err(
                GeometryError::OutOfRange { what: "the number of planes", expected: "at most 32" }.into()
            );
        }
        let graph = &self.graph;
        let mut budget = Budget::new("a search between planes");
        let Some(index) = &graph.derived(graph.root).index else { return Ok(()) };
        let planes = planes.iter().map(|plane| plane.equation_after(&DAffine3::IDENTITY)).collect();
        let traversal = Traversal::visible(graph);
        let mut pending = Pending::new();
        let mut levels = vec![Level::enter(None, index, traversal.root(planes), &mut pending)];
        while let Some(level) = levels.last() {
            let Some((ranks, cutting)) = pending[level.base..].last_mut() else {
                levels.pop();
                continue;
            };
            let cutting = *cutting;
            let Some(rank) = ranks.next() else {
                pending.pop();
                continue;
            };
            budget.spend(1, Budget::INSTANCE)?;
            let Some(link) = graph.links.get(level.index.link_of_rank[rank as usize]) else { continue };
            let derived = graph.derived(link.child);
            let state = traversal.step(&level.state, link, |planes, transform| {
                let planes = planes_inside(planes, cutting, transform);
                (!planes.iter().any(|plane| is_behind(&derived.bounds.aabb(), plane))).then_some(planes)
            });
            let Some(state) = state else { continue };
            if let Some(index) = &derived.index {
                levels.push(Level::enter(Some(link), index, state, &mut pending));
            } else if visit(PlacedPart { scene: self, above: &levels, link }).is_break() {
                break;
            }
        }
        Ok(())
    }
}

impl<'a> Level<'a> {
    fn enter(
        link: Option<&'a LinkEntry>,
        index: &'a ChildIndex,
        state: TraversalState<Planes>,
        pending: &mut Pending,
    ) -> Self {
        let base = pending.len();
        if state.carried.is_empty() {
            pending.push((0..index.link_of_rank.len() as u32, 0));
        } else {
            index.bvh.cull(&state.carried, |ranks, cutting| pending.push((ranks, cutting)));
        }
        Self { link, index, state, base }
    }
}

/// The planes that have a bit in `cutting`, in the space of a child.
fn planes_inside(planes: &Planes, cutting: u32, transform: &DAffine3) -> Planes {
    let chosen = planes.iter().enumerate().filter(|(bit, _)| cutting >> bit & 1 != 0);
    chosen.map(|(_, &plane)| affine::plane_inside(plane, transform)).collect()
}

fn is_behind(aabb: &Aabb, plane: &DVec4) -> bool {
    (aabb.min * plane.truncate()).max(aabb.max * plane.truncate()).element_sum() + plane.w < 0.0
}

impl PlacedPart<'_> {
    /// The part.
    pub fn node(&self) -> NodeId {
        self.link.link.child
    }

    /// The part's bounding box, in its own space.
    pub fn aabb(&self) -> Aabb {
        self.scene.graph.derived(self.link.child).bounds.aabb()
    }

    /// The transform from the part's space to the world.
    pub fn world_transform(&self) -> DAffine3 {
        let traversal = Traversal::visible(&self.scene.graph);
        self.links().fold(DAffine3::IDENTITY, |world, link| world * *traversal.transform(link))
    }

    /// The instance, as a handle that outlives the query.
    pub fn instance(&self) -> Instance {
        self.links().fold(self.scene.root_instance.clone(), |parent, link| parent.through(link))
    }

    fn links(&self) -> impl Iterator<Item = &LinkEntry> {
        self.above.iter().filter_map(|level| level.link).chain([self.link])
    }
}

impl fmt::Debug for PlacedPart<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PlacedPart").field(&self.instance()).finish()
    }
}

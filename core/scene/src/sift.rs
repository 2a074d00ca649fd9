//! Finds the parts between some planes, by their boxes.

use std::fmt;
use std::ops::{ControlFlow, Range};

use pleach_geometry::glam::{DAffine3, DVec4};
use pleach_geometry::{Aabb, GeometryError, Plane};
use smallvec::SmallVec;

use crate::budget::Budget;
use crate::cache::ChildIndex;
use crate::graph::{Descent, LinkEntry, LinkKey};
use crate::{Instance, NodeId, Scene, SceneError};

type Planes = SmallVec<[DVec4; 6]>;

/// A use of a part that a query has come to. Only what is asked of it is worked out.
pub struct PlacedPart<'a> {
    scene: &'a Scene,
    above: &'a [Level<'a>],
    link: LinkKey,
}

/// A group that the query is in.
struct Level<'a> {
    /// `None` at the root.
    link: Option<&'a LinkEntry>,
    index: &'a ChildIndex,
    descent: Descent,
    /// Those that may cut it, in its own space.
    planes: Planes,
    /// Where its children start among the pending ones.
    base: usize,
}

/// Ranks, with a bit for each of their group's planes that may cut them.
type Pending = Vec<(Range<u32>, u32)>;

impl Scene {
    /// Visits each visible use of a part whose box, as it is placed, is not wholly behind any of the planes. There may
    /// be 32 planes, and the order of the parts is not defined.
    ///
    /// It costs a few nanoseconds for each part, and gives an error once it has come to about 16 million instances.
    /// A view picks by the triangles instead.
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
        let mut pending = Pending::new();
        let mut levels = vec![Level::enter(None, index, Descent::root(graph), planes, &mut pending)];
        while let Some(level) = levels.last() {
            let Some((mut ranks, cutting)) = (pending.len() > level.base).then(|| pending.pop()).flatten()
            else {
                levels.pop();
                continue;
            };
            // These are all wanted, so their links need not be fetched from memory unless the caller asks.
            if cutting == 0 && !level.index.has_groups && graph.annotations.overrides.is_empty() {
                budget.spend(ranks.len(), Budget::INSTANCE)?;
                let mut links = level.index.links(ranks);
                if links.any(|link| visit(PlacedPart { scene: self, above: &levels, link }).is_break()) {
                    break;
                }
                continue;
            }
            while let Some(rank) = ranks.next() {
                budget.spend(1, Budget::INSTANCE)?;
                let Some(link) = graph.links.get(level.index.link_of_rank[rank as usize]) else { continue };
                let derived = graph.derived(link.child);
                if !level.descent.shows(graph, link) {
                    continue;
                }
                let planes = if cutting == 0 { Planes::new() } else { level.planes_inside(link, cutting) };
                if planes.iter().any(|plane| is_behind(&derived.bounds.aabb(), plane)) {
                    continue;
                }
                if let Some(index) = &derived.index {
                    pending.push((ranks, cutting));
                    let inner = Level::enter(
                        Some(link),
                        index,
                        level.descent.through(graph, link),
                        planes,
                        &mut pending,
                    );
                    levels.push(inner);
                    break;
                }
                if visit(PlacedPart { scene: self, above: &levels, link: link.key }).is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

impl<'a> Level<'a> {
    #[inline]
    fn enter(
        link: Option<&'a LinkEntry>,
        index: &'a ChildIndex,
        descent: Descent,
        planes: Planes,
        pending: &mut Pending,
    ) -> Self {
        let base = pending.len();
        if planes.is_empty() {
            pending.push((0..index.link_of_rank.len() as u32, 0));
        } else {
            index.bvh.cull(&planes, |ranks, cutting| pending.push((ranks, cutting)));
        }
        Self { link, index, descent, planes, base }
    }

    fn planes_inside(&self, link: &LinkEntry, cutting: u32) -> Planes {
        let chosen = self.planes.iter().enumerate().filter(|(bit, _)| cutting >> bit & 1 != 0);
        chosen.map(|(_, &plane)| pleach_geometry::affine::plane_inside(plane, &link.link.transform)).collect()
    }
}

fn is_behind(aabb: &Aabb, plane: &DVec4) -> bool {
    (aabb.min * plane.truncate()).max(aabb.max * plane.truncate()).element_sum() + plane.w < 0.0
}

impl PlacedPart<'_> {
    /// The part.
    pub fn node(&self) -> NodeId {
        self.scene.graph.links[self.link].link.child
    }

    /// The transform from the part's space to the world.
    pub fn world_transform(&self) -> DAffine3 {
        self.links().fold(DAffine3::IDENTITY, |world, link| world * link.link.transform)
    }

    /// A handle to keep.
    pub fn instance(&self) -> Instance {
        self.links().fold(self.scene.root_instance.clone(), |parent, link| parent.through(link))
    }

    fn links(&self) -> impl Iterator<Item = &LinkEntry> {
        self.above.iter().filter_map(|level| level.link).chain([&self.scene.graph.links[self.link]])
    }
}

impl fmt::Debug for PlacedPart<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PlacedPart").field(&self.instance()).finish()
    }
}

use pleach_geometry::glam::{DAffine3, DMat3, DVec3};
use pleach_geometry::{Aabb, GeometryError, Mesh, affine};
use rustc_hash::FxHashMap;

use super::filter::{Filter, Needs};
use super::traversal::{Traversal, TraversalState};
use crate::error::SceneError;
use crate::graph::{Graph, InheritedLook, LinkEntry};
use crate::instance::Instance;
use crate::model::{NodeKey, Subset};
use crate::scene::{Budget, Scene};

/// # Measures
///
/// These measures are in world units. They leave out construction geometry and annotations: inside the
/// instance they enter only links with [`Role::Model`](crate::Role::Model). They measure a shared node once where its
/// placements allow that. They give an error if they must visit more than about 16 million instances or a thousand
/// million triangles.
impl Scene {
    /// The smallest axis-aligned box around the visible vertices inside the instance.
    pub fn tight_bounds(&self, instance: &Instance) -> Result<Aabb, SceneError> {
        self.tight_bounds_in(instance, Subset::MODEL)
    }

    /// The [`tight_bounds`](Self::tight_bounds) of some layers and roles.
    pub fn tight_bounds_in(&self, instance: &Instance, subset: Subset) -> Result<Aabb, SceneError> {
        let mut aabb = Aabb::EMPTY;
        let mut budget = Budget::new("tight bounds");
        for (axis, direction) in DVec3::AXES.into_iter().enumerate() {
            let Some(extent) = self.extent(instance, direction, subset, &mut budget)? else { break };
            aabb.max[axis] = extent;
            aabb.min[axis] =
                self.extent(instance, -direction, subset, &mut budget)?.map_or(extent, |far| 0.0 - far);
        }
        Ok(aabb)
    }

    /// The greatest `direction.dot(vertex)` among the visible vertices inside the instance, or −∞ if there are none.
    pub fn extent_along(&self, instance: &Instance, direction: DVec3) -> Result<f64, SceneError> {
        self.extent_along_in(instance, direction, Subset::MODEL)
    }

    /// The [`extent_along`](Self::extent_along) a direction of some layers and roles.
    pub fn extent_along_in(
        &self,
        instance: &Instance,
        direction: DVec3,
        subset: Subset,
    ) -> Result<f64, SceneError> {
        if !direction.is_finite() {
            return Err(GeometryError::NotFinite { what: "a direction" }.into());
        }
        let extent = self.extent(instance, direction, subset, &mut Budget::new("its extent"))?;
        Ok(extent.unwrap_or(f64::NEG_INFINITY))
    }

    fn extent(
        &self,
        instance: &Instance,
        direction: DVec3,
        subset: Subset,
        budget: &mut Budget,
    ) -> Result<Option<f64>, SceneError> {
        let node = self.node_of(instance)?;
        let world = self.world_transform(instance)?;
        if self.bounds_of(node)?.is_empty() && self.graph.nodes[node].node.look.visible {
            return Ok(None);
        }
        // Only what is hidden inside the instance is left out. The instance is measured even if it is hidden itself.
        let mut inherited = self.inherited_look_of(instance)?;
        inherited.look.visible = true;
        let filter = Filter::new(Needs::Visible, subset);
        let traversal = Traversal::new(&self.graph, &filter);
        let axis = Axis { direction: world.matrix3.transpose() * direction, offset: 0.0 };
        let farthest = farthest_along(traversal, traversal.start(node, inherited, axis), budget)?;
        let extent = farthest.map(|farthest| direction.dot(world.translation) + farthest);
        finite(extent.is_none_or(f64::is_finite), extent)
    }

    /// The area of all faces inside the instance, hidden ones included. A body with [exact geometry](Mesh::exact) is
    /// measured by its surfaces, and any other by its triangles. Under a scale that differs by direction, an exact area
    /// grows as its triangles do.
    pub fn area(&self, instance: &Instance) -> Result<f64, SceneError> {
        let graph = &self.graph;
        let start = self.node_of(instance)?;
        let filter = Filter::new(Needs::Nothing, Subset::MODEL);
        let mut areas = Areas {
            traversal: Traversal::new(graph, &filter),
            own: FxHashMap::default(),
            budget: Budget::new("its area"),
        };
        for node in graph.nodes_below(start) {
            let mut area = 0.0;
            for body in graph.nodes[node].node.bodies() {
                area += area_of(graph.load_mesh(node, body)?.as_ref());
            }
            for link in model_links(graph, node) {
                area += areas.under(link.child, link.link.transform.matrix3)?;
            }
            areas.own.insert(node, area);
        }
        let area = areas.under(start, self.world_transform(instance)?.matrix3)?;
        finite(area.is_finite(), area)
    }
}

pub(super) fn model_links(graph: &Graph, node: NodeKey) -> impl Iterator<Item = &LinkEntry> {
    graph.children(node).map(|(_, link)| link).filter(|link| Subset::MODEL.contains(&link.link))
}

pub(super) fn finite<T>(is_finite: bool, value: T) -> Result<T, SceneError> {
    if is_finite { Ok(value) } else { Err(SceneError::Overflow) }
}

/// A direction in a node's space, and how far along that direction the node's origin lies.
#[derive(Clone, Copy)]
struct Axis {
    direction: DVec3,
    offset: f64,
}

impl Axis {
    fn inside(&self, transform: &DAffine3) -> Self {
        Self {
            direction: transform.matrix3.transpose() * self.direction,
            offset: self.offset + self.direction.dot(transform.translation),
        }
    }
}

/// The greatest `direction.dot(vertex)` in the start's node. The most promising child goes first, after which the
/// cached bounds rule out most of the others.
fn farthest_along(
    traversal: Traversal<'_>,
    start: TraversalState<Axis>,
    budget: &mut Budget,
) -> Result<Option<f64>, SceneError> {
    // The bounds of rotated parts are too loose to rule out any part of an array, but one result serves for all of
    // them.
    const MIN_ELEMENTS_TO_MEMOIZE: usize = 512;
    let graph = traversal.graph;
    let mut known = FxHashMap::default();
    let aabb = graph.derived(start.node).bounds.aabb();
    // Equally far children must rule each other out, although rounding sets their bounds a little apart.
    let reach = if aabb.is_empty() { DVec3::ZERO } else { aabb.min.abs().max(aabb.max.abs()) };
    let rounding = start.carried.direction.abs().dot(reach) * 1e-14;
    let mut farthest = None::<f64>;
    let mut pending = vec![(start, f64::INFINITY)];
    while let Some((state, at_most)) = pending.pop() {
        let node = state.node;
        let Axis { direction, offset } = state.carried;
        if farthest.is_some_and(|farthest| at_most <= farthest + rounding) {
            continue;
        }
        for (_, body) in graph.nodes[node].node.visible_bodies() {
            let key = (body.mesh.stamp(), direction.to_array().map(f64::to_bits));
            let extent = match known.get(&key) {
                Some(&extent) => extent,
                None => {
                    budget.spend(body.mesh.element_count(), 1)?;
                    let mesh = graph.load_mesh(node, body)?;
                    let extent =
                        mesh.corners().map(|corner| direction.dot(corner)).fold(f64::NEG_INFINITY, f64::max);
                    if mesh.element_count() >= MIN_ELEMENTS_TO_MEMOIZE {
                        known.insert(key, extent);
                    }
                    extent
                }
            };
            farthest = Some((offset + extent).max(farthest.unwrap_or(f64::NEG_INFINITY)));
        }
        let ranked = graph.derived(node).index.as_ref().map_or(&[][..], |index| &index.link_of_rank);
        // Only the start can be a hidden node, and that has no index.
        let unranked =
            Vec::from_iter(graph.children(node).take_while(|_| !graph.nodes[node].node.look.visible));
        budget.spend(ranked.len() + unranked.len(), Budget::INSTANCE)?;
        let first = pending.len();
        for link in ranked
            .iter()
            .filter_map(|&key| graph.links.get(key))
            .chain(unranked.iter().map(|&(_, link)| link))
        {
            if let Some(child) = traversal.step(&state, link, |axis, transform| Some(axis.inside(transform)))
            {
                let Axis { direction, offset } = child.carried;
                pending.push((child, offset + graph.derived(link.child).bounds.extent_along(direction)));
            }
        }
        pending[first..].sort_unstable_by(|(_, a), (_, b)| a.total_cmp(b));
    }
    Ok(farthest)
}

struct Areas<'a> {
    traversal: Traversal<'a>,
    /// Each node's area in its own space.
    own: FxHashMap<NodeKey, f64>,
    budget: Budget,
}

impl Areas<'_> {
    /// The node's area under a linear map. Only a non-uniform scale needs a pass over the triangles.
    fn under(&mut self, node: NodeKey, map: DMat3) -> Result<f64, SceneError> {
        let mut area = 0.0;
        let traversal = self.traversal;
        let mut pending = vec![traversal.start(node, InheritedLook::default(), map)];
        while let Some(state) = pending.pop() {
            let TraversalState { node, carried: map, .. } = state;
            self.budget.spend(1, Budget::INSTANCE)?;
            if let Some(scale) = affine::uniform_area_scale(&map) {
                area += self.own[&node] * scale;
                continue;
            }
            for body in traversal.graph.nodes[node].node.bodies() {
                self.budget.spend(body.mesh.triangle_count(), 1)?;
                let mesh = traversal.graph.load_mesh(node, body)?;
                area += mesh.area_under(&map) * area_of(&mesh) / mesh.area().max(f64::MIN_POSITIVE);
            }
            for (_, link) in traversal.graph.children(node) {
                pending.extend(traversal.step(&state, link, |map, transform| Some(*map * transform.matrix3)));
            }
        }
        Ok(area)
    }
}

fn area_of(mesh: &Mesh) -> f64 {
    mesh.exact().map_or_else(|| mesh.area(), |exact| exact.area())
}

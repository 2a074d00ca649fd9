//! The pickable instances as one lazily expanded tree of bounding boxes, which a view can open in any order.
//! Applications do not need this.

use std::rc::Rc;
use std::sync::Arc;

use pleach_geometry::bvh::Branch;
use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Aabb, Material, Ray};

use super::ray::{Hit, RayOptions};
use super::traversal::{Traversal, TraversalState};
use crate::error::SceneError;
use crate::instance::Instance;
use crate::model::Body;
use crate::scene::{Budget, Scene, material_or_default};

/// Opens cells, within a budget of about a million instances beyond the number of links.
#[derive(Debug)]
pub struct PickTree<'a> {
    scene: &'a Scene,
    options: &'a RayOptions,
    only_strokes: bool,
    instances: Budget,
    elements: Budget,
}

/// One instance of a part, or some of the children of one instance of a group.
#[derive(Debug, Clone)]
pub struct Cell {
    owner: Rc<Owner>,
    /// `None` for a part.
    branch: Option<Branch>,
}

/// The instance that a cell belongs to. All the cells of one group's BVH share it.
#[derive(Debug)]
struct Owner {
    instance: Instance,
    aabb: Aabb,
    state: TraversalState<DAffine3>,
}

/// Options for rays that hit only these living instances and what lies below them.
pub fn rays_within<'a>(instances: impl IntoIterator<Item = &'a Instance>) -> RayOptions {
    RayOptions::within(instances)
}

/// A hit on a line, a point, an edge or a vertex, at a point on or near the ray.
pub fn hit_at(instance: Instance, body: usize, point: DVec3, ray: &Ray) -> Hit {
    Hit {
        instance,
        point,
        normal: -ray.direction(),
        back_face: false,
        distance: (point - ray.origin()).dot(ray.direction()),
        body,
        element: None,
        listed_face: None,
        subshape: None,
    }
}

impl<'a> PickTree<'a> {
    /// A tree of the instances that the options let a ray hit.
    pub fn new(scene: &'a Scene, options: &'a RayOptions) -> Self {
        let instances = Budget::of_instances(&scene.graph, "a pick");
        let elements = Budget::new("a pick");
        Self { scene, options, only_strokes: false, instances, elements }
    }

    /// Leaves out every cell that has no lines or points.
    #[must_use]
    pub fn only_strokes(self) -> Self {
        Self { only_strokes: true, ..self }
    }

    /// The root cell, or `None` if nothing can be picked. Every cell's transform is its world transform followed by
    /// `from_world`.
    pub fn root(&self, from_world: DAffine3) -> Option<Cell> {
        let root = self.traversal().root(from_world);
        if !self.traversal().admits(&root) {
            return None;
        }
        self.cell(|| self.scene.root_instance.clone(), root)
    }

    /// Hands each child of a cell to `visit`. A part has none.
    pub fn open(&mut self, cell: &Cell, mut visit: impl FnMut(Cell)) -> Result<(), SceneError> {
        let graph = &self.scene.graph;
        let owner = &cell.owner;
        let Some(branch) = &cell.branch else { return Ok(()) };
        let Some(index) = &graph.derived(owner.state.node).index else { return Ok(()) };
        if !branch.is_leaf() {
            for inner in index.bvh.open(branch) {
                if !inner.aabb.is_empty() && (!self.only_strokes || index.has_strokes_in(&inner.ranks)) {
                    visit(Cell { owner: Rc::clone(owner), branch: Some(inner) });
                }
            }
            return Ok(());
        }
        self.instances.spend(1, 1)?;
        let link = &graph.links[index.link_of_rank[branch.ranks.start as usize]];
        if let Some(state) = self.traversal().step_placed(&owner.state, link)
            && let Some(child) = self.cell(|| owner.instance.through(link), state)
        {
            visit(child);
        }
        Ok(())
    }

    /// Hands every part in a cell to `visit`. That is far quicker than opening the cell all the way down, since it needs
    /// no box and no transform.
    pub fn for_each_part(&mut self, cell: &Cell, mut visit: impl FnMut(Instance)) -> Result<(), SceneError> {
        let Some(branch) = &cell.branch else {
            visit(cell.owner.instance.clone());
            return Ok(());
        };
        let graph = &self.scene.graph;
        let traversal = self.traversal();
        let start = cell.owner.state.carrying(());
        let mut pending = vec![(cell.owner.instance.clone(), start, branch.ranks.clone())];
        let mut parts = Vec::new();
        while let Some((instance, state, ranks)) = pending.pop() {
            let Some(index) = &graph.derived(state.node).index else { continue };
            self.instances.spend(ranks.len(), 1)?;
            // Handles are made afterwards, since their atomic counts would keep these reads from overlapping.
            for link in index.links(ranks).map(|key| &graph.links[key]) {
                let Some(child) = traversal.step(&state, link, |(), _| Some(())) else { continue };
                if graph.nodes[link.child].first_child.is_none() {
                    parts.push(link);
                } else if let Some(inner) = &graph.derived(link.child).index {
                    pending.push((instance.through(link), child, 0..inner.link_of_rank.len() as u32));
                }
            }
            parts.drain(..).for_each(|link| visit(instance.through(link)));
        }
        Ok(())
    }

    /// The visible bodies of a cell that is a part, each with its index and the material that it is drawn in.
    pub fn bodies(
        &self,
        cell: &Cell,
    ) -> impl Iterator<Item = (usize, &'a Body, &'a Arc<Material>)> + use<'a> {
        let scene = self.scene;
        let assigned = cell.owner.state.inherited.look.material;
        let bodies = scene.graph.nodes[cell.owner.state.node].node.visible_bodies();
        bodies.map(move |(index, body)| (index, body, material_or_default(scene, assigned.or(body.material))))
    }

    /// Spends budget on testing triangles, lines or points. The budget covers about a thousand million.
    pub fn spend(&mut self, elements: usize) -> Result<(), SceneError> {
        self.elements.spend(elements, 1)
    }

    /// Spends budget on one subshape in the result. The budget covers about 16 million.
    pub fn keep(&mut self) -> Result<(), SceneError> {
        self.elements.spend(1, Budget::INSTANCE)
    }

    fn traversal(&self) -> Traversal<'a> {
        Traversal::new(&self.scene.graph, &self.options.filter)
    }

    fn cell(&self, instance: impl FnOnce() -> Instance, state: TraversalState<DAffine3>) -> Option<Cell> {
        let derived = self.scene.graph.derived(state.node);
        let is_wanted = derived.slots > 0 && (derived.has_strokes || !self.only_strokes);
        is_wanted.then(|| Cell {
            owner: Rc::new(Owner { instance: instance(), aabb: derived.bounds.aabb(), state }),
            branch: derived.index.as_ref().map(|index| index.bvh.root()),
        })
    }
}

impl Cell {
    /// The instance, if the cell is a part.
    pub fn part(&self) -> Option<&Instance> {
        self.branch.is_none().then_some(&self.owner.instance)
    }

    /// The cell's bounding box, in the cell's own space.
    pub fn aabb(&self) -> &Aabb {
        self.branch.as_ref().map_or(&self.owner.aabb, |branch| &branch.aabb)
    }

    /// The transform from the cell's space to the space that was given to [`PickTree::root`].
    pub fn transform(&self) -> &DAffine3 {
        &self.owner.state.carried
    }
}

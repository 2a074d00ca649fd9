//! The oracle: a scene as plain lists, which answers every question by expanding all of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Mesh, Ray};

use crate::{Body, LinkId, MaterialId, NodeId};

#[derive(Clone, PartialEq)]
pub(super) struct NaiveScene {
    pub(super) root: NodeId,
    /// `None` for a group.
    pub(super) nodes: BTreeMap<NodeId, Option<Vec<Body>>>,
    /// Siblings are in order.
    pub(super) links: Vec<NaiveLink>,
    pub(super) selection: Vec<Vec<LinkId>>,
}

#[derive(Clone, PartialEq)]
pub(super) struct NaiveLink {
    pub(super) id: LinkId,
    pub(super) parent: NodeId,
    pub(super) child: NodeId,
    pub(super) transform: DAffine3,
    pub(super) visible: bool,
    pub(super) material: Option<MaterialId>,
}

#[derive(Clone)]
pub(super) struct NaiveInstance {
    pub(super) links: Vec<LinkId>,
    pub(super) node: NodeId,
    pub(super) world: DAffine3,
    pub(super) visible: bool,
    assigned: Option<MaterialId>,
}

pub(super) struct PlacedBody {
    pub(super) instance: NaiveInstance,
    pub(super) mesh: Arc<Mesh>,
    pub(super) material: Option<MaterialId>,
    pub(super) corners: Vec<DVec3>,
}

impl NaiveScene {
    pub(super) fn new(root: NodeId) -> Self {
        Self { root, nodes: BTreeMap::from([(root, None)]), links: Vec::new(), selection: Vec::new() }
    }

    pub(super) fn children(&self, node: NodeId) -> impl Iterator<Item = &NaiveLink> {
        self.links.iter().filter(move |link| link.parent == node)
    }

    /// Every instance below the node, parents first.
    pub(super) fn expand(&self, node: NodeId) -> Vec<NaiveInstance> {
        let top =
            NaiveInstance { links: vec![], node, world: DAffine3::IDENTITY, visible: true, assigned: None };
        let mut all = Vec::new();
        self.expand_into(top, &mut all);
        all
    }

    fn expand_into(&self, instance: NaiveInstance, all: &mut Vec<NaiveInstance>) {
        all.push(instance.clone());
        for link in self.children(instance.node) {
            let child = NaiveInstance {
                links: [&instance.links[..], &[link.id]].concat(),
                node: link.child,
                world: instance.world * link.transform,
                visible: instance.visible && link.visible,
                assigned: link.material.or(instance.assigned),
            };
            self.expand_into(child, all);
        }
    }

    pub(super) fn bodies(&self, node: NodeId) -> Vec<PlacedBody> {
        let mut placed = Vec::new();
        for instance in self.expand(node) {
            placed.extend(self.nodes[&instance.node].iter().flatten().map(|body| PlacedBody {
                mesh: Arc::clone(&body.mesh),
                material: instance.assigned.or(body.material),
                corners: body.mesh.corners().map(|corner| instance.world.transform_point3(corner)).collect(),
                instance: instance.clone(),
            }));
        }
        placed
    }

    pub(super) fn prune_selection(&mut self) {
        self.selection.retain(|path| path.iter().all(|id| self.links.iter().any(|link| link.id == *id)));
    }
}

impl PlacedBody {
    pub(super) fn triangles(&self) -> &[[DVec3; 3]] {
        self.corners.as_chunks().0
    }
}

/// Where the ray meets the triangle's plane, if that is inside it.
pub(super) fn distance_to([a, b, c]: [DVec3; 3], ray: &Ray) -> Option<f64> {
    let normal = (b - a).cross(c - a);
    let distance = (a - ray.origin()).dot(normal) / ray.direction().dot(normal);
    let point = ray.at(distance);
    let inside =
        [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0);
    (inside && distance >= 0.0).then_some(distance)
}

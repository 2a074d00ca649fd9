//! The oracle: a scene as plain lists, which answers every question by expanding all of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Mesh, Ray};

use crate::{Body, Instance, LinkId, Look, MaterialId, NodeId, Override, Scene};

#[derive(Clone, PartialEq)]
pub(super) struct NaiveScene {
    pub(super) root: NodeId,
    /// `None` for a group.
    pub(super) nodes: BTreeMap<NodeId, Option<Vec<Body>>>,
    /// Siblings are in order.
    pub(super) links: Vec<NaiveLink>,
    node_looks: BTreeMap<NodeId, Look>,
    overrides: Vec<(Vec<LinkId>, Override)>,
    pub(super) selection: Vec<Vec<LinkId>>,
}

#[derive(Clone, PartialEq)]
pub(super) struct NaiveLink {
    pub(super) id: LinkId,
    pub(super) parent: NodeId,
    pub(super) child: NodeId,
    pub(super) transform: DAffine3,
    pub(super) look: Look,
}

#[derive(Clone)]
pub(super) struct NaiveInstance {
    pub(super) links: Vec<LinkId>,
    pub(super) node: NodeId,
    pub(super) world: DAffine3,
    /// What its node, its link and its overrides say.
    pub(super) own_look: Look,
    pub(super) look: Look,
    /// Whether no node or link hides it. Cached bounds know nothing of overrides.
    pub(super) is_in_bounds: bool,
}

pub(super) struct PlacedBody {
    pub(super) instance: NaiveInstance,
    pub(super) mesh: Arc<Mesh>,
    pub(super) material: Option<MaterialId>,
    pub(super) corners: Vec<DVec3>,
}

impl NaiveScene {
    /// Copies what the scene stores, and nothing that it derives.
    pub(super) fn of(scene: &Scene) -> Self {
        let nodes: BTreeMap<_, _> = scene
            .nodes()
            .map(|(id, node)| (id, (!node.is_group()).then(|| node.bodies().to_vec())))
            .collect();
        let links =
            nodes.keys().flat_map(|&node| scene.children(node).unwrap()).map(|(id, link)| NaiveLink {
                id,
                parent: link.parent,
                child: link.child,
                transform: link.transform,
                look: link.look,
            });
        Self {
            root: scene.root(),
            links: links.collect(),
            nodes,
            node_looks: scene.nodes().map(|(id, node)| (id, node.look)).collect(),
            overrides: scene
                .graph
                .annotations
                .overrides
                .iter()
                .map(|(path, value)| (path.to_vec(), *value))
                .collect(),
            selection: scene.selection().iter().map(Instance::links).collect(),
        }
    }

    pub(super) fn remove_node(&mut self, node: NodeId) {
        let children: Vec<_> = self.children(node).map(|link| link.child).collect();
        self.nodes.remove(&node);
        self.links.retain(|link| link.parent != node && link.child != node);
        for child in children {
            if self.links.iter().all(|link| link.child != child) {
                self.remove_node(child);
            }
        }
    }

    pub(super) fn children(&self, node: NodeId) -> impl Iterator<Item = &NaiveLink> {
        self.links.iter().filter(move |link| link.parent == node)
    }

    /// Every instance below the node, parents first.
    pub(super) fn expand(&self, node: NodeId) -> Vec<NaiveInstance> {
        let look = self.node_look(node);
        let world = DAffine3::IDENTITY;
        let top =
            NaiveInstance { links: vec![], node, world, own_look: look, look, is_in_bounds: look.visible };
        let mut all = Vec::new();
        self.expand_into(top, &mut all);
        all
    }

    fn node_look(&self, node: NodeId) -> Look {
        self.node_looks.get(&node).copied().unwrap_or_default()
    }

    fn expand_into(&self, instance: NaiveInstance, all: &mut Vec<NaiveInstance>) {
        all.push(instance.clone());
        for link in self.children(instance.node) {
            let links = [&instance.links[..], &[link.id]].concat();
            let mut overrides: Vec<_> =
                self.overrides.iter().filter(|(path, _)| links.ends_with(path)).collect();
            overrides.sort_by_key(|(path, _)| usize::MAX - path.len());
            let node = self.node_look(link.child);
            let outer = instance.look;
            let flag = |of: fn(&Override) -> Option<bool>| {
                overrides.iter().find_map(|(_, each)| of(each)) != Some(false)
            };
            let own_look = Look {
                visible: node.visible && link.look.visible && flag(|each| each.visible),
                pickable: node.pickable && link.look.pickable && flag(|each| each.pickable),
                material: overrides
                    .iter()
                    .find_map(|(_, each)| each.material)
                    .or(link.look.material)
                    .or(node.material),
            };
            let child = NaiveInstance {
                links,
                node: link.child,
                world: instance.world * link.transform,
                own_look,
                look: Look {
                    visible: outer.visible && own_look.visible,
                    pickable: outer.pickable && own_look.pickable,
                    material: own_look.material.or(outer.material),
                },
                is_in_bounds: instance.is_in_bounds && node.visible && link.look.visible,
            };
            self.expand_into(child, all);
        }
    }

    pub(super) fn bodies(&self, node: NodeId) -> Vec<PlacedBody> {
        let mut placed = Vec::new();
        for instance in self.expand(node) {
            placed.extend(self.nodes[&instance.node].iter().flatten().map(|body| PlacedBody {
                mesh: Arc::clone(&body.mesh),
                material: instance.look.material.or(body.material),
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

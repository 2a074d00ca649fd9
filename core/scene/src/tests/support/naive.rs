//! The oracle: a scene as plain lists, which answers every question by expanding all of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{Mesh, Ray};

use crate::instance::Instance;
use crate::model::{Body, LinkId, Look, MaterialId, NodeId, Override};
use crate::scene::Scene;

#[derive(Clone, PartialEq)]
pub(crate) struct NaiveScene {
    pub(crate) root: NodeId,
    /// `None` for a group.
    pub(crate) nodes: BTreeMap<NodeId, Option<Vec<Body>>>,
    /// Siblings are in order.
    pub(crate) links: Vec<NaiveLink>,
    node_looks: BTreeMap<NodeId, Look>,
    overrides: Vec<(Vec<LinkId>, Override)>,
    pub(crate) selection: Vec<Vec<LinkId>>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct NaiveLink {
    pub(crate) id: LinkId,
    pub(crate) parent: NodeId,
    pub(crate) child: NodeId,
    pub(crate) transform: DAffine3,
    pub(crate) look: Look,
}

#[derive(Clone)]
pub(crate) struct NaiveInstance {
    pub(crate) links: Vec<LinkId>,
    pub(crate) node: NodeId,
    pub(crate) world: DAffine3,
    /// The look from the instance's own node, link and overrides.
    pub(crate) own_look: Look,
    pub(crate) look: Look,
    /// Whether no node or link hides the instance. Cached bounds ignore overrides.
    pub(crate) is_in_bounds: bool,
}

pub(crate) struct PlacedBody {
    pub(crate) instance: NaiveInstance,
    pub(crate) mesh: Arc<Mesh>,
    /// The material of each triangle, line or point.
    pub(crate) materials: Vec<Option<MaterialId>>,
    pub(crate) corners: Vec<DVec3>,
}

impl NaiveScene {
    /// Copies what the scene stores, and nothing that it derives.
    pub(crate) fn of(scene: &Scene) -> Self {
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
                .side_tables
                .overrides
                .iter()
                .map(|(path, value)| (path.to_vec(), *value))
                .collect(),
            selection: scene.selection().iter().map(Instance::links).collect(),
        }
    }

    pub(crate) fn remove_node(&mut self, node: NodeId) {
        let children: Vec<_> = self.children(node).map(|link| link.child).collect();
        self.nodes.remove(&node);
        self.links.retain(|link| link.parent != node && link.child != node);
        for child in children {
            if self.links.iter().all(|link| link.child != child) {
                self.remove_node(child);
            }
        }
    }

    pub(crate) fn children(&self, node: NodeId) -> impl Iterator<Item = &NaiveLink> {
        self.links.iter().filter(move |link| link.parent == node)
    }

    /// Every instance below the node, parents first.
    pub(crate) fn expand(&self, node: NodeId) -> Vec<NaiveInstance> {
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

    pub(crate) fn bodies(&self, node: NodeId) -> Vec<PlacedBody> {
        let mut placed = Vec::new();
        for instance in self.expand(node) {
            placed.extend(self.nodes[&instance.node].iter().flatten().map(|body| {
                PlacedBody {
                    mesh: Arc::clone(body.mesh().unwrap()),
                    materials: Vec::from_iter((0..body.mesh.element_count() as u32).map(|element| {
                        let face = body.mesh().unwrap().subshapes().face_of(element);
                        instance.look.material.or(face.map_or(body.material, |face| body.face_material(face)))
                    })),
                    corners: body
                        .mesh()
                        .unwrap()
                        .corners()
                        .map(|corner| instance.world.transform_point3(corner))
                        .collect(),
                    instance: NaiveInstance {
                        look: Look { visible: instance.look.visible && body.is_visible, ..instance.look },
                        is_in_bounds: instance.is_in_bounds && body.is_visible,
                        ..instance.clone()
                    },
                }
            }));
        }
        placed
    }

    pub(crate) fn prune_selection(&mut self) {
        self.selection.retain(|path| path.iter().all(|id| self.links.iter().any(|link| link.id == *id)));
    }
}

impl PlacedBody {
    pub(crate) fn triangles(&self) -> &[[DVec3; 3]] {
        self.corners.as_chunks().0
    }
}

/// Where the ray meets the triangle's plane, if that is inside it.
pub(crate) fn distance_to([a, b, c]: [DVec3; 3], ray: &Ray) -> Option<f64> {
    let normal = (b - a).cross(c - a);
    let distance = (a - ray.origin()).dot(normal) / ray.direction().dot(normal);
    let point = ray.at(distance);
    let inside =
        [(a, b), (b, c), (c, a)].iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0);
    (inside && distance >= 0.0).then_some(distance)
}

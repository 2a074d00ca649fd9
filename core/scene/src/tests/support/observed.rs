//! All that a user can observe of each instance, so that tests can assert what an edit keeps and what it changes.

use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Material, Mesh};

use super::naive::NaiveScene;
use crate::attribute::Value;
use crate::instance::{Instance, Target};
use crate::model::{Body, BodyId, Subshape};
use crate::model::{Look, Role};
use crate::scene::Scene;
use crate::tests::face;

#[derive(Debug, Clone)]
pub(crate) struct ObservedInstance {
    pub(crate) instance: Instance,
    pub(crate) world: DAffine3,
    /// The look from the instance's own node, link and overrides.
    pub(crate) own_look: ObservedLook,
    /// The effective look, including what the instance inherits.
    pub(crate) look: ObservedLook,
    pub(crate) identity: Identity,
    pub(crate) layers: Option<(u64, Role)>,
}

/// A look that holds the material itself, since another scene gives the material another id.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ObservedLook {
    pub(crate) visible: bool,
    pub(crate) pickable: bool,
    pub(crate) material: Option<Arc<Material>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Identity {
    names: [String; 2],
    pub(crate) bodies: Vec<(Arc<Mesh>, Option<Arc<Material>>)>,
    body_looks: Vec<BodyLook>,
    /// The attributes without references: of the node, the link, the instance, and each body and its first face.
    attributes: Vec<Vec<(String, Value)>>,
}

/// The id, name and visibility of a body, and the materials of its faces.
type BodyLook = (BodyId, String, bool, Vec<(u64, Arc<Material>)>);

impl ObservedInstance {
    /// Observes every instance, parents first.
    pub(crate) fn all(scene: &Scene) -> Vec<Self> {
        let material = |id: Option<_>| id.map(|id| scene.material(id).unwrap().clone());
        let appearance = |look: Look| ObservedLook {
            visible: look.visible,
            pickable: look.pickable,
            material: material(look.material),
        };
        let attributes = |target: Target| {
            let plain = scene.attributes(target).unwrap().filter(|(_, value)| value.refs().next().is_none());
            plain.map(|(key, value)| (key.to_owned(), value.clone())).collect()
        };
        let expanded = NaiveScene::of(scene).expand(scene.root()).into_iter();
        let observed = expanded.map(|naive| {
            let instance = scene.instance(&naive.links).unwrap();
            let node = scene.node(naive.node).unwrap();
            let link = instance.link().map(|id| scene.link(id).unwrap());
            let targets =
                [naive.node.into(), (&instance).into()].into_iter().chain(instance.link().map(Target::from));
            let first_faces = node.bodies().iter().map(|body| Subshape { body: body.id, ..face(0) });
            let first_faces = first_faces.filter(|&face| node.has_subshape(face));
            let targets = targets
                .chain(node.bodies().iter().map(|body| Target::Body(naive.node, body.id)))
                .chain(first_faces.map(|face| Target::Subshape(naive.node, face)));
            let look_of = |body: &Body| {
                let faces =
                    body.face_materials().map(|(face, id)| (face, scene.material(id).unwrap().clone()));
                (body.id, body.name().to_owned(), body.is_visible, faces.collect())
            };
            Self {
                world: naive.world,
                own_look: appearance(naive.own_look),
                look: appearance(naive.look),
                layers: link.map(|link| (link.layers(), link.role())),
                identity: Identity {
                    names: [node.name.clone(), link.map(|link| link.name().to_owned()).unwrap_or_default()],
                    bodies: node
                        .bodies()
                        .iter()
                        .map(|body| (body.mesh().unwrap().clone(), material(body.material)))
                        .collect(),
                    body_looks: node.bodies().iter().map(look_of).collect(),
                    attributes: targets.map(attributes).collect(),
                },
                instance,
            }
        });
        observed.collect()
    }

    pub(crate) fn is_in(&self, instance: &Instance) -> bool {
        self.instance.ancestors().any(|ancestor| ancestor == instance)
    }

    /// Whether this instance's path contains the other instance's link.
    pub(crate) fn uses_link_of(&self, instance: &Instance) -> bool {
        self.instance.ancestors().any(|ancestor| ancestor.link() == instance.link())
    }

    #[track_caller]
    pub(crate) fn assert_at(&self, world: DAffine3) {
        let size = world.to_cols_array().into_iter().map(f64::abs).fold(1.0, f64::max);
        assert!(self.world.abs_diff_eq(world, size * 1e-7), "{self:?} is not at {world}");
    }

    /// Asserts that this and `other` are the same object, whatever either inherits.
    #[track_caller]
    pub(crate) fn assert_like(&self, other: &Self) {
        assert_eq!(
            (&self.identity, &self.own_look, self.layers),
            (&other.identity, &other.own_look, other.layers)
        );
    }

    #[track_caller]
    pub(crate) fn assert_same(&self, other: &Self) {
        self.assert_like(other);
        self.assert_at(other.world);
        assert_eq!(self.look, other.look);
    }
}

//! All that a user could see of each instance, to say what an edit must keep and what it must change.

use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Material, Mesh};

use super::naive::NaiveScene;
use crate::attribute::Value;
use crate::instance::{Instance, Target};
use crate::model::{Look, Role};
use crate::scene::Scene;

#[derive(Debug, Clone)]
pub(crate) struct Facts {
    pub(crate) instance: Instance,
    pub(crate) world: DAffine3,
    /// What its node, its link and its overrides say.
    pub(crate) own_look: Appearance,
    /// The same with what it inherits.
    pub(crate) look: Appearance,
    pub(crate) identity: Identity,
    pub(crate) layers: Option<(u64, Role)>,
}

/// With the material itself, since another scene gives it another id.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Appearance {
    pub(crate) visible: bool,
    pub(crate) pickable: bool,
    pub(crate) material: Option<Arc<Material>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Identity {
    names: [String; 2],
    pub(crate) bodies: Vec<(Arc<Mesh>, Option<Arc<Material>>)>,
    /// The plain attributes of its node, its link and itself.
    attributes: Vec<Vec<(String, Value)>>,
}

impl Facts {
    /// Of every instance, parents first.
    pub(crate) fn all(scene: &Scene) -> Vec<Self> {
        let material = |id: Option<_>| id.map(|id| scene.material(id).unwrap().clone());
        let appearance = |look: Look| Appearance {
            visible: look.visible,
            pickable: look.pickable,
            material: material(look.material),
        };
        let attributes = |target: Target| {
            let plain = scene.attributes(target).unwrap().filter(|(_, value)| value.refs().next().is_none());
            plain.map(|(key, value)| (key.to_owned(), value.clone())).collect()
        };
        let expanded = NaiveScene::of(scene).expand(scene.root()).into_iter();
        let facts = expanded.map(|naive| {
            let instance = scene.instance(&naive.links).unwrap();
            let node = scene.node(naive.node).unwrap();
            let link = instance.link().map(|id| scene.link(id).unwrap());
            let targets =
                [naive.node.into(), (&instance).into()].into_iter().chain(instance.link().map(Target::from));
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
                        .map(|body| (body.mesh.clone(), material(body.material)))
                        .collect(),
                    attributes: targets.map(attributes).collect(),
                },
                instance,
            }
        });
        facts.collect()
    }

    pub(crate) fn is_in(&self, instance: &Instance) -> bool {
        self.instance.ancestors().any(|ancestor| ancestor == instance)
    }

    /// Whether its way has the instance's link.
    pub(crate) fn is_through(&self, instance: &Instance) -> bool {
        self.instance.ancestors().any(|ancestor| ancestor.link() == instance.link())
    }

    #[track_caller]
    pub(crate) fn assert_at(&self, world: DAffine3) {
        let size = world.to_cols_array().into_iter().map(f64::abs).fold(1.0, f64::max);
        assert!(self.world.abs_diff_eq(world, size * 1e-7), "{self:?} is not at {world}");
    }

    /// Asserts that it is the same thing as `other`, whatever either inherits.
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

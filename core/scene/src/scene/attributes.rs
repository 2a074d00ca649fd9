use std::collections::BTreeMap;

use serde::de::DeserializeOwned;

use super::Scene;
use crate::attribute::{Attribute, Ref, Value, check_key};
use crate::error::SceneError;
use crate::instance::{Holder, Instance, Target};
use crate::model::{BodyId, Node, NodeId, Subshape};

/// # Attributes
///
/// An instance has its own attributes, and those that were set [`Target::Within`] a group on its path. The outermost
/// group wins. An instance does not inherit the attributes of its link or its node.
impl Scene {
    /// One attribute of the target.
    pub fn attribute(&self, target: impl Into<Target>, key: &str) -> Result<Option<&Value>, SceneError> {
        check_key(key)?;
        let mut holders = holders_for(self.holder_of(target.into())?).into_iter();
        Ok(holders.find_map(|holder| self.graph.side_tables.attribute(&holder, key)))
    }

    /// The target's attributes, ordered by key.
    pub fn attributes<T: Into<Target>>(
        &self,
        target: T,
    ) -> Result<impl Iterator<Item = (&str, &Value)> + use<'_, T>, SceneError> {
        let mut all = BTreeMap::new();
        for holder in holders_for(self.holder_of(target.into())?).iter().rev() {
            all.extend(self.graph.side_tables.attributes_of(holder).map(|(key, value)| (&**key, &**value)));
        }
        Ok(all.into_iter())
    }

    /// Every attribute in the scene, for searching.
    pub fn all_attributes(&self) -> impl Iterator<Item = (&Holder, &str, &Value)> {
        self.graph.side_tables.all_attributes().map(|(holder, key, value)| (holder, &**key, &**value))
    }

    /// Succeeds if the referent exists. Otherwise the error says what is missing.
    pub fn check_ref(&self, reference: &Ref) -> Result<(), SceneError> {
        match reference {
            Ref::Node(id) => self.node(*id).map(drop),
            Ref::Instance(path) => self.instance(&**path).map(drop),
            Ref::Subshape(path, subshape) => self.check_subshape(self.instance(&**path)?.node(), *subshape),
        }
    }

    pub(crate) fn check_subshape(&self, part: NodeId, subshape: Subshape) -> Result<(), SceneError> {
        if self.node(part)?.has_subshape(subshape) {
            Ok(())
        } else {
            Err(SceneError::UnknownSubshape { part, subshape })
        }
    }

    pub(crate) fn part(&self, id: NodeId) -> Result<&Node, SceneError> {
        Some(self.node(id)?).filter(|node| node.is_part()).ok_or(SceneError::NotAPart(id))
    }

    pub(crate) fn body_index(&self, part: NodeId, body: BodyId) -> Result<usize, SceneError> {
        self.part(part)?.body_index(body).ok_or(SceneError::UnknownBodyId { part, body })
    }

    pub(crate) fn holder_of(&self, target: Target) -> Result<Holder, SceneError> {
        let holder = match target {
            Target::Document => Holder::Document,
            Target::Node(id) => Holder::Node(id),
            Target::Link(id) => Holder::Link(id),
            Target::Material(id) => Holder::Material(id),
            Target::SavedView(id) => Holder::SavedView(id),
            Target::Body(part, body) => self.body_index(part, body).map(|_| Holder::Body(part, body))?,
            Target::Subshape(part, subshape) => {
                self.check_subshape(part, subshape).map(|()| Holder::Subshape(part, subshape))?
            }
            Target::Instance(instance) => return self.holder_within(self.root(), &instance),
            Target::Within(group, instance) => return self.holder_within(group, &instance),
        };
        self.graph.check_holder(&holder)?;
        Ok(holder)
    }

    fn holder_within(&self, group: NodeId, instance: &Instance) -> Result<Holder, SceneError> {
        let instance = self.follow(instance)?;
        let links = instance.links();
        match instance.ancestors().position(|ancestor| ancestor.node() == group) {
            None => Err(SceneError::NotOnTheWay(group)),
            Some(0) => Ok(Holder::Node(group)),
            Some(depth) => Ok(Holder::Instance(links[links.len() - depth..].into())),
        }
    }
}

impl<T: DeserializeOwned> Attribute<T> {
    /// The target's own value. A value of another type gives an error.
    pub fn get(self, scene: &Scene, target: impl Into<Target>) -> Result<Option<T>, SceneError> {
        scene
            .attribute(target, self.key())?
            .map(Value::deserialized)
            .transpose()
            .map_err(|error| self.add_key_to_error(error))
    }

    /// Searches from an instance up to the root, and returns the first value with the instance at which it was found.
    /// At each level, the instance's own value comes first, then its link's, then its node's.
    pub fn nearest(self, scene: &Scene, instance: &Instance) -> Result<Option<(Instance, T)>, SceneError> {
        for each in instance.ancestors() {
            let placed = each.link().into_iter().flat_map(|link| [Target::from(each), link.into()]);
            for target in placed.chain([each.node().into()]) {
                if let Some(value) = self.get(scene, target)? {
                    return Ok(Some((each.clone(), value)));
                }
            }
        }
        Ok(None)
    }
}

/// The holders whose attributes apply to this holder, strongest first.
fn holders_for(holder: Holder) -> Vec<Holder> {
    match holder {
        Holder::Instance(path) => {
            (0..path.len()).map(|start| Holder::Instance(path[start..].into())).collect()
        }
        other => vec![other],
    }
}

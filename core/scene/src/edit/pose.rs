use pleach_geometry::affine;
use pleach_geometry::glam::{DAffine3, DMat3};

use super::Edit;
use super::scope::Scope;
use crate::error::SceneError;
use crate::instance::{Instance, Instances};
use crate::model::NodeId;
use crate::query::Mate;

/// The coordinate system in which a transform is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    /// The coordinate system of the instance's own node, as it is currently placed.
    Local,
    /// The coordinate system of the instance's parent group.
    Parent,
    /// The coordinate system of the root.
    World,
}

/// # Poses
impl Edit<'_> {
    /// Sets the pose of the instances. In [`Space::Local`], the pose is relative to each instance's current placement.
    /// In the other spaces the pose also replaces any scale, such as the unit conversion of an inserted or pasted
    /// model.
    pub fn set_pose(
        &mut self,
        instances: impl Instances,
        pose: DAffine3,
        space: Space,
        scope: Scope,
    ) -> Result<(), SceneError> {
        self.change_transforms(instances, scope, |edit, parent, old| match space {
            Space::Local => Ok(old * pose),
            Space::Parent => Ok(pose),
            Space::World => relative_to(&edit.world_transform(parent)?, &pose, parent.node()),
        })
    }

    /// Moves, rotates, scales or shears the instances, relative to their current placement.
    pub fn transform(
        &mut self,
        instances: impl Instances,
        by: DAffine3,
        space: Space,
        scope: Scope,
    ) -> Result<(), SceneError> {
        self.change_transforms(instances, scope, |edit, parent, old| match space {
            Space::Local => Ok(old * by),
            Space::Parent => Ok(by * old),
            Space::World => Ok(edit.world_motion_in(parent, &by)? * old),
        })
    }

    /// Places one part on another, and returns the instance that has moved.
    pub fn mate(&mut self, mate: &Mate, scope: Scope) -> Result<Instance, SceneError> {
        let (moved, motion) = mate.motion(self)?;
        if scope == Scope::AllUses && mate.shares_link(self, &moved)? {
            return Err(SceneError::CannotMate(
                "the second part would move too, as another use of the same link",
            ));
        }
        self.transform([&moved], motion, Space::World, scope)?;
        self.follow(&moved)
    }

    /// Nothing is made unique for an instance that stays where it is, as happens on a click without a drag.
    fn change_transforms(
        &mut self,
        instances: impl Instances,
        scope: Scope,
        change: impl Fn(&Self, &Instance, DAffine3) -> Result<DAffine3, SceneError>,
    ) -> Result<(), SceneError> {
        let items = self.outermost_items(instances, scope)?;
        self.atomically(|edit| {
            for item in items {
                let item = edit.follow(&item)?;
                let (parent, link) = item.parent_and_link()?;
                let old = edit.link(link)?.transform;
                let new = change(edit, parent, old)?;
                if new != old {
                    let (_, link) = edit.scoped_parent_and_link(&item, scope)?;
                    edit.set_transform(link, new)?;
                }
            }
            Ok(())
        })
    }

    pub(super) fn world_motion_in(
        &self,
        instance: &Instance,
        motion: &DAffine3,
    ) -> Result<DAffine3, SceneError> {
        motion_in(&self.world_transform(instance)?, motion, instance.node())
    }
}

/// Converts a motion that is given outside the coordinate system `system` to the same motion inside it.
pub(super) fn motion_in(system: &DAffine3, motion: &DAffine3, node: NodeId) -> Result<DAffine3, SceneError> {
    // Only the difference from the identity is carried over, so a pure translation leaves a rotation bit for bit the
    // same.
    let inverse = inverse_of(system, node)?;
    let delta = motion.matrix3 - DMat3::IDENTITY;
    Ok(DAffine3 {
        matrix3: DMat3::IDENTITY + inverse * delta * system.matrix3,
        translation: inverse * (delta * system.translation + motion.translation),
    })
}

/// The pose relative to `system`, which is the coordinate system of `node`.
pub(super) fn relative_to(system: &DAffine3, pose: &DAffine3, node: NodeId) -> Result<DAffine3, SceneError> {
    let inverse = inverse_of(system, node)?;
    Ok(DAffine3 {
        matrix3: inverse * pose.matrix3,
        translation: inverse * (pose.translation - system.translation),
    })
}

fn inverse_of(system: &DAffine3, node: NodeId) -> Result<DMat3, SceneError> {
    let is_invertible = affine::invertible(system) == Some(*system);
    if is_invertible { Ok(system.matrix3.inverse()) } else { Err(SceneError::Flattened(node)) }
}

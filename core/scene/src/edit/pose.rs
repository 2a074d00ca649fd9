use pleach_geometry::affine;
use pleach_geometry::glam::{DAffine3, DMat3};

use super::Edit;
use super::scope::Scope;
use crate::error::SceneError;
use crate::instance::{Instance, Instances};
use crate::model::NodeId;

/// The coordinates in which a transform is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    /// Those of the instance's own node, as it is now placed.
    Local,
    /// Those of the group that holds it.
    Parent,
    /// Those of the root.
    World,
}

/// # Poses
impl Edit<'_> {
    /// Puts the instances at a pose. In [`Space::Local`] that is measured from where each is now. Otherwise it
    /// replaces any scale too, such as the one that converts what was inserted or pasted from another unit.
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
            Space::World => seen_from(&edit.world_transform(parent)?, &pose, parent.node()),
        })
    }

    /// Moves, turns, scales or shears the instances from where they are.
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

    /// Nothing is made unique for an instance that stays where it is, as it does for a click without a drag.
    fn change_transforms(
        &mut self,
        instances: impl Instances,
        scope: Scope,
        change: impl Fn(&Self, &Instance, DAffine3) -> Result<DAffine3, SceneError>,
    ) -> Result<(), SceneError> {
        let items = self.items(instances, scope)?;
        self.whole(|edit| {
            for item in items {
                let item = edit.follow(&item)?;
                let (parent, link) = item.placement()?;
                let old = edit.link(link)?.transform;
                let new = change(edit, parent, old)?;
                if new != old {
                    let (_, link) = edit.placed(&item, scope)?;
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

/// What does inside `frame` what `motion` does outside it.
pub(super) fn motion_in(frame: &DAffine3, motion: &DAffine3, node: NodeId) -> Result<DAffine3, SceneError> {
    // Only the difference from the identity is carried over, so a plain move leaves a rotation as it is, to the bit.
    let inverse = inverse_of(frame, node)?;
    let bend = motion.matrix3 - DMat3::IDENTITY;
    Ok(DAffine3 {
        matrix3: DMat3::IDENTITY + inverse * bend * frame.matrix3,
        translation: inverse * (bend * frame.translation + motion.translation),
    })
}

/// The pose in the coordinates of `frame`, which is that of `node`.
pub(super) fn seen_from(frame: &DAffine3, pose: &DAffine3, node: NodeId) -> Result<DAffine3, SceneError> {
    let inverse = inverse_of(frame, node)?;
    Ok(DAffine3 {
        matrix3: inverse * pose.matrix3,
        translation: inverse * (pose.translation - frame.translation),
    })
}

fn inverse_of(frame: &DAffine3, node: NodeId) -> Result<DMat3, SceneError> {
    let is_solid = affine::invertible(frame) == Some(*frame);
    is_solid.then(|| frame.matrix3.inverse()).ok_or(SceneError::Flattened(node))
}

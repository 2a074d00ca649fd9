use pleach_geometry::affine;
use pleach_geometry::glam::{DAffine3, DMat3};

use crate::{Edit, Instance, Instances, NodeId, SceneError, Scope};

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
    /// Puts the instances at a pose. In [`Space::Local`] that is measured from where each is now.
    pub fn set_pose(
        &mut self,
        instances: impl Instances,
        pose: DAffine3,
        space: Space,
        scope: Scope,
    ) -> Result<(), SceneError> {
        let done = self.each_item(instances, scope, |edit, parent, link| {
            let transform = match space {
                Space::Local => edit.link(link)?.transform * pose,
                Space::Parent => pose,
                Space::World => seen_from(&edit.world_transform(&parent)?, &pose, parent.node())?,
            };
            edit.set_transform(link, transform)
        });
        done.map(drop)
    }

    /// Moves, turns, scales or shears the instances from where they are.
    pub fn transform(
        &mut self,
        instances: impl Instances,
        by: DAffine3,
        space: Space,
        scope: Scope,
    ) -> Result<(), SceneError> {
        let done = self.each_item(instances, scope, |edit, parent, link| {
            let old = edit.link(link)?.transform;
            let transform = match space {
                Space::Local => old * by,
                Space::Parent => by * old,
                Space::World => edit.world_motion_in(&parent, &by)? * old,
            };
            edit.set_transform(link, transform)
        });
        done.map(drop)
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
    let (inverse, bend) = (inverse_of(frame, node)?, motion.matrix3 - DMat3::IDENTITY);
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

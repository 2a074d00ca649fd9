use pleach_geometry::glam::DAffine3;

use crate::{MaterialId, NodeId};

/// One placement of a child node in a group. Its parent and child never change.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub(crate) parent: NodeId,
    pub(crate) child: NodeId,
    pub(crate) transform: DAffine3,
    pub(crate) name: String,
    pub(crate) visible: bool,
    pub(crate) material: Option<MaterialId>,
}

impl Link {
    /// The group that holds the link.
    pub fn parent(&self) -> NodeId {
        self.parent
    }

    /// The node that it places.
    pub fn child(&self) -> NodeId {
        self.child
    }

    /// From the child's space to the parent's. It may shear, mirror or flatten.
    pub fn transform(&self) -> DAffine3 {
        self.transform
    }

    /// The name of this use of the child. If it is empty, the child's own name stands in.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the child is shown. What is hidden is still counted, but not drawn, picked or in any bounds.
    pub fn is_visible(&self) -> bool {
        self.visible
    }

    /// The material assigned to everything below, except where a deeper link assigns another.
    pub fn material(&self) -> Option<MaterialId> {
        self.material
    }
}

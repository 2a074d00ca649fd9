use pleach_geometry::glam::DAffine3;

use crate::{Look, NodeId};

/// One placement of a child node in a group. Its parent and child never change.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub(crate) parent: NodeId,
    pub(crate) child: NodeId,
    pub(crate) transform: DAffine3,
    pub(crate) name: LinkName,
    pub(crate) look: Look,
    pub(crate) layers: u64,
    pub(crate) role: Role,
}

/// Most links of a large scene have none, so it takes one word instead of three.
#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) struct LinkName(Option<Box<Box<str>>>);

impl<T: Into<Box<str>>> From<T> for LinkName {
    fn from(name: T) -> Self {
        Self(Some(name.into()).filter(|name| !name.is_empty()).map(Box::new))
    }
}

/// What a link's child is there for. A [`Subset`](crate::Subset) filters on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Role {
    /// It is part of the product.
    #[default]
    Model,
    /// It helps to build the product, as a datum plane or a sketch does.
    Construction,
    /// It describes the product, as a dimension or a note does.
    Annotation,
}

impl Link {
    /// The layer mask of a new link, which every [`Subset`](crate::Subset) of layers lets through.
    pub const ALL_LAYERS: u64 = u64::MAX;

    pub(crate) fn new(parent: NodeId, child: NodeId, transform: DAffine3) -> Self {
        let (name, look, role) = Default::default();
        Self { parent, child, transform, name, look, layers: Self::ALL_LAYERS, role }
    }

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
        self.name.0.as_deref().map_or("", |name| name)
    }

    /// What the link itself says about how its child appears.
    pub fn look(&self) -> Look {
        self.look
    }

    /// The layers that it is on, one bit for each.
    pub fn layers(&self) -> u64 {
        self.layers
    }

    /// What its child is there for.
    pub fn role(&self) -> Role {
        self.role
    }
}

use pleach_geometry::glam::DAffine3;

use super::ids::NodeId;
use super::look::Look;

/// A component: one placement of a child node in a group, with a transform. A link's parent and child never change.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub(crate) parent: NodeId,
    pub(crate) child: NodeId,
    pub(crate) transform: DAffine3,
    pub(crate) look: Look,
    /// `None` for the defaults, which most links of a large scene have.
    pub(crate) properties: Option<Box<LinkProperties>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct LinkProperties {
    pub(crate) name: String,
    pub(crate) layers: u64,
    pub(crate) role: Role,
}

static DEFAULT_PROPERTIES: LinkProperties =
    LinkProperties { name: String::new(), layers: Link::ALL_LAYERS, role: Role::Model };

/// The purpose of a link's child: model, construction geometry or annotation. A [`Subset`](crate::Subset) filters by
/// role.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Role {
    /// Part of the product.
    #[default]
    Model,
    /// Construction geometry, such as a datum plane or a sketch.
    Construction,
    /// An annotation of the product (PMI), such as a dimension or a note.
    Annotation,
}

impl Link {
    /// The layer mask of a new link.
    pub const ALL_LAYERS: u64 = u64::MAX;

    pub(crate) fn new(parent: NodeId, child: NodeId, transform: DAffine3) -> Self {
        Self { parent, child, transform, look: Look::default(), properties: None }
    }

    pub(crate) fn change_properties(&mut self, change: impl FnOnce(&mut LinkProperties)) {
        let mut properties =
            self.properties.take().map_or_else(|| DEFAULT_PROPERTIES.clone(), |properties| *properties);
        change(&mut properties);
        self.properties = (properties != DEFAULT_PROPERTIES).then(|| Box::new(properties));
    }

    #[inline]
    fn properties(&self) -> &LinkProperties {
        self.properties.as_deref().unwrap_or(&DEFAULT_PROPERTIES)
    }

    /// The group that holds the link.
    pub fn parent(&self) -> NodeId {
        self.parent
    }

    /// The node that the link places.
    pub fn child(&self) -> NodeId {
        self.child
    }

    /// The transform from the child's space to the parent's. It may shear, mirror or flatten.
    pub fn transform(&self) -> DAffine3 {
        self.transform
    }

    /// The name of this use of the child. If the name is empty, paths and descriptions use the child's own name.
    pub fn name(&self) -> &str {
        &self.properties().name
    }

    /// The display attributes that are set on this link, without any that are inherited.
    pub fn look(&self) -> Look {
        self.look
    }

    /// The mask of the layers that the link is on, with one bit for each layer.
    pub fn layers(&self) -> u64 {
        self.properties().layers
    }

    /// The purpose of the link's child.
    pub fn role(&self) -> Role {
        self.properties().role
    }
}

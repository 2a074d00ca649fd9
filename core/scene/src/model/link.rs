use pleach_geometry::glam::DAffine3;

use super::ids::NodeId;
use super::look::Look;

/// One placement of a child node in a group. Its parent and child never change.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub(crate) parent: NodeId,
    pub(crate) child: NodeId,
    pub(crate) transform: DAffine3,
    pub(crate) look: Look,
    /// `None` for the defaults, which most links of a large scene have.
    pub(crate) labels: Option<Box<Labels>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Labels {
    pub(crate) name: String,
    pub(crate) layers: u64,
    pub(crate) role: Role,
}

static PLAIN: Labels = Labels { name: String::new(), layers: Link::ALL_LAYERS, role: Role::Model };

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
    /// The layer mask of a new link.
    pub const ALL_LAYERS: u64 = u64::MAX;

    pub(crate) fn new(parent: NodeId, child: NodeId, transform: DAffine3) -> Self {
        Self { parent, child, transform, look: Look::default(), labels: None }
    }

    pub(crate) fn relabel(&mut self, change: impl FnOnce(&mut Labels)) {
        let mut labels = self.labels.take().map_or_else(|| PLAIN.clone(), |labels| *labels);
        change(&mut labels);
        self.labels = (labels != PLAIN).then(|| Box::new(labels));
    }

    #[inline]
    fn labels(&self) -> &Labels {
        self.labels.as_deref().unwrap_or(&PLAIN)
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
        &self.labels().name
    }

    /// What the link itself says about how its child appears.
    pub fn look(&self) -> Look {
        self.look
    }

    /// The layers that it is on, one bit for each.
    pub fn layers(&self) -> u64 {
        self.labels().layers
    }

    /// What its child is there for.
    pub fn role(&self) -> Role {
        self.labels().role
    }
}

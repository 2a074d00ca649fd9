use super::link::{Link, Role};

/// A filter by layer and role. A query enters only the links that pass, and leaves out all that lies below the others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Subset {
    layers: u64,
    roles: u8,
}

impl Subset {
    /// Every link.
    pub const ALL: Self = Self { layers: Link::ALL_LAYERS, roles: u8::MAX };

    /// The links with [`Role::Model`], on any layer: the product itself. Totals, fitting and exports count only these
    /// links.
    pub const MODEL: Self = Self { roles: 1 << Role::Model as u8, ..Self::ALL };

    /// Only links that are on at least one of the layers of this mask.
    #[must_use]
    pub fn with_layers(self, layers: u64) -> Self {
        Self { layers, ..self }
    }

    /// Only links with one of these roles. Groups are usually [`Role::Model`], whatever their children are.
    #[must_use]
    pub fn with_roles(self, roles: impl IntoIterator<Item = Role>) -> Self {
        Self { roles: roles.into_iter().fold(0, |bits, role| bits | 1 << role as u8), ..self }
    }

    /// The mask of the layers that pass.
    pub fn layers(self) -> u64 {
        self.layers
    }

    /// Whether links with this role can pass.
    #[inline]
    pub fn has_role(self, role: Role) -> bool {
        self.roles & 1 << role as u8 != 0
    }

    /// Whether the link passes the filter.
    #[inline]
    pub fn contains(self, link: &Link) -> bool {
        (self.layers == Link::ALL_LAYERS || self.layers & link.layers() != 0) && self.has_role(link.role())
    }
}

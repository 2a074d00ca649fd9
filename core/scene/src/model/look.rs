use super::ids::MaterialId;

/// Display attributes: visibility, pickability and material. A look is set on a node or a link, and
/// [`Scene::look`](crate::Scene::look) gives the effective look of an instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Look {
    /// Whether the object is shown. A hidden object is still counted and measured, but is not drawn or picked.
    pub visible: bool,
    /// Whether the object can be picked. If not, rays pass through to what lies behind.
    pub pickable: bool,
    /// The material that replaces those of the bodies.
    pub material: Option<MaterialId>,
}

/// Display attributes for one instance of a shared node, which adjust its [`Look`]. A field that is `None` has no
/// effect.
///
/// An override cannot show what a link or a node hides. It can only show what the override of a group further in hides.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Override {
    /// Whether the instance is shown.
    pub visible: Option<bool>,
    /// Whether the instance can be picked.
    pub pickable: Option<bool>,
    /// The instance's material.
    pub material: Option<MaterialId>,
}

impl Default for Look {
    /// Visible and pickable, with no material assigned.
    fn default() -> Self {
        Self { visible: true, pickable: true, material: None }
    }
}

impl Look {
    /// The effective look of an object with this look, below an ancestor whose effective look is `outer`.
    #[inline]
    pub(crate) fn inside(self, outer: Self) -> Self {
        Self {
            visible: self.visible && outer.visible,
            pickable: self.pickable && outer.pickable,
            material: self.material.or(outer.material),
        }
    }
}

impl Override {
    /// This override, with its unset fields taken from `weaker`.
    pub(crate) fn or(self, weaker: Self) -> Self {
        Self {
            visible: self.visible.or(weaker.visible),
            pickable: self.pickable.or(weaker.pickable),
            material: self.material.or(weaker.material),
        }
    }

    pub(crate) fn look(self) -> Look {
        let [visible, pickable] = [self.visible, self.pickable].map(|flag| flag.unwrap_or(true));
        Look { visible, pickable, material: self.material }
    }
}

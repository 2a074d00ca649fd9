use super::ids::MaterialId;

/// How something appears: as set on a node or a link, or as it [comes out](crate::Scene::look) for an instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Look {
    /// Whether it is shown. What is hidden is still counted and measured, but not drawn or picked.
    pub visible: bool,
    /// Whether it takes picks. If not, rays pass through to what lies behind.
    pub pickable: bool,
    /// The material that replaces those of the bodies.
    pub material: Option<MaterialId>,
}

/// What one instance says about its own [`Look`]. `None` leaves the matter to others.
///
/// It cannot show what a link or a node hides, only what the override of a group further in does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub struct Override {
    /// Whether it is shown.
    pub visible: Option<bool>,
    /// Whether it takes picks.
    pub pickable: Option<bool>,
    /// Its material.
    pub material: Option<MaterialId>,
}

impl Default for Look {
    /// Visible and pickable, with no material assigned.
    fn default() -> Self {
        Self { visible: true, pickable: true, material: None }
    }
}

impl Look {
    /// The look of something that lies inside `outer`.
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
    /// This, and `weaker` wherever this says nothing.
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

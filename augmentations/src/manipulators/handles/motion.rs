use pleach_geometry::glam::{DAffine3, DMat3, DVec3};

/// What a drag does, measured from its start.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Motion {
    /// It moves by a vector of the world.
    Translation(DVec3),
    /// It turns about the pivot.
    Rotation {
        /// A direction in the world, of any length but zero.
        axis: DVec3,
        /// In radians, by the right-hand rule. It may exceed a full turn.
        angle: f64,
    },
    /// It scales from the pivot, by a factor along each axis of the handles.
    Scale(DVec3),
}

/// Where handles are.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Stand {
    pub(crate) pivot: DVec3,
    /// Of length one. Under a shear they are not at right angles, and under a mirror they are left-handed.
    pub(crate) axes: DMat3,
}

impl Motion {
    /// One of the same kind that does nothing.
    pub(crate) fn at_rest(self) -> Self {
        match self {
            Self::Translation(_) => Self::Translation(DVec3::ZERO),
            Self::Rotation { axis, .. } => Self::Rotation { axis, angle: 0.0 },
            Self::Scale(_) => Self::Scale(DVec3::ONE),
        }
    }
}

impl Stand {
    /// The transform of the world that a motion comes to.
    pub(crate) fn transform(&self, motion: Motion) -> DAffine3 {
        // Only the difference from the identity is worked out, so that no motion is exactly the identity.
        let bend = match motion {
            Motion::Translation(shift) => return DAffine3::from_translation(shift),
            Motion::Rotation { angle: 0.0, .. } => DMat3::ZERO,
            Motion::Rotation { axis, angle } => rotation(axis.normalize(), angle) - DMat3::IDENTITY,
            Motion::Scale(factors) if factors == DVec3::splat(factors.x) => {
                DMat3::IDENTITY * (factors.x - 1.0)
            }
            Motion::Scale(factors) => self.axes * DMat3::from_diagonal(factors - 1.0) * self.axes.inverse(),
        };
        DAffine3 { matrix3: DMat3::IDENTITY + bend, translation: -(bend * self.pivot) }
    }

    /// The two axes besides one.
    pub(super) fn others(&self, axis: usize) -> [DVec3; 2] {
        [1, 2].map(|step| self.axes.col((axis + step) % 3))
    }
}

/// A right angle about an axis of the world is exact.
fn rotation(axis: DVec3, angle: f64) -> DMat3 {
    let tidy = |entry: f64| if (entry - entry.round()).abs() < 1e-15 { entry.round() } else { entry };
    DMat3::from_cols_array(&DMat3::from_axis_angle(axis, angle).to_cols_array().map(tidy))
}

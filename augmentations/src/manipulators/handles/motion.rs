use pleach_geometry::glam::{DAffine3, DMat3, DVec3};

/// The translation, rotation or scaling of a drag, measured from its start.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Motion {
    /// A translation by a vector in world coordinates.
    Translation(DVec3),
    /// A rotation about the pivot.
    Rotation {
        /// The direction of the axis in world coordinates. It may have any length but zero.
        axis: DVec3,
        /// The angle in radians, by the right-hand rule. It may exceed a full turn.
        angle: f64,
    },
    /// A scaling about the pivot, with one factor for each axis of the handles.
    Scale(DVec3),
}

/// The origin and the axes of a set of handles, in world coordinates.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct CoordinateSystem {
    pub(crate) pivot: DVec3,
    /// Unit vectors. They are not orthogonal under a shear, and they are left-handed under a mirror.
    pub(crate) axes: DMat3,
}

impl Motion {
    /// A motion of the same kind that changes nothing.
    pub(crate) fn to_identity(self) -> Self {
        match self {
            Self::Translation(_) => Self::Translation(DVec3::ZERO),
            Self::Rotation { axis, .. } => Self::Rotation { axis, angle: 0.0 },
            Self::Scale(_) => Self::Scale(DVec3::ONE),
        }
    }
}

impl CoordinateSystem {
    /// A motion as a transform in world coordinates.
    pub(crate) fn transform(&self, motion: Motion) -> DAffine3 {
        // Only the difference from the identity is computed, so that a zero motion gives exactly the identity.
        let delta = match motion {
            Motion::Translation(shift) => return DAffine3::from_translation(shift),
            Motion::Rotation { angle: 0.0, .. } => DMat3::ZERO,
            Motion::Rotation { axis, angle } => rotation(axis.normalize(), angle) - DMat3::IDENTITY,
            Motion::Scale(factors) if factors == DVec3::splat(factors.x) => {
                DMat3::IDENTITY * (factors.x - 1.0)
            }
            Motion::Scale(factors) => self.axes * DMat3::from_diagonal(factors - 1.0) * self.axes.inverse(),
        };
        DAffine3 { matrix3: DMat3::IDENTITY + delta, translation: -(delta * self.pivot) }
    }

    /// The two axes other than this one.
    pub(super) fn other_axes(&self, axis: usize) -> [DVec3; 2] {
        [1, 2].map(|step| self.axes.col((axis + step) % 3))
    }
}

/// A rotation matrix that is exact for right angles about the world's axes.
fn rotation(axis: DVec3, angle: f64) -> DMat3 {
    let snap_to_integer =
        |element: f64| if (element - element.round()).abs() < 1e-15 { element.round() } else { element };
    DMat3::from_cols_array(&DMat3::from_axis_angle(axis, angle).to_cols_array().map(snap_to_integer))
}

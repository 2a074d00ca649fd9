//! Compares two parts, in a space that depends only on how they lie to each other.

mod near_patches;
pub(crate) mod nearest;
pub(crate) mod overlap;

use pleach_geometry::affine;
use pleach_geometry::glam::{DAffine3, DMat3, DVec3};

/// The first part's own space, at the scale of the world. Coordinates in it are small, and that part's boxes are tight.
pub(crate) struct PairSpace {
    pub(crate) to_world: DAffine3,
    /// From each part's space.
    pub(crate) placements: [DAffine3; 2],
}

impl PairSpace {
    /// Takes the transforms of the two parts into the world.
    pub(crate) fn new([first, second]: [&DAffine3; 2]) -> Self {
        let (axes, own) = match affine::uniform_scale(&first.matrix3).filter(|scale| scale.is_normal()) {
            Some(scale) => (first.matrix3 / scale, DMat3::IDENTITY * scale),
            None => (DMat3::IDENTITY, first.matrix3),
        };
        let inverse = axes.inverse();
        let other = DAffine3 {
            matrix3: inverse * second.matrix3,
            translation: inverse * (second.translation - first.translation),
        };
        Self {
            to_world: DAffine3 { matrix3: axes, translation: first.translation },
            placements: [DAffine3 { matrix3: own, translation: DVec3::ZERO }, other],
        }
    }
}

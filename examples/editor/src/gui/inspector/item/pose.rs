//! Decomposes a transform into position, rotation and scale. Changing one keeps the others, and any shear.

use pleach::glam::{DAffine3, DMat3, DVec3, EulerRot};

/// Extrinsic Euler angles: about the fixed x axis, then y, then z.
const ORDER: EulerRot = EulerRot::XYZEx;

pub(super) struct Pose {
    pub(super) transform: DAffine3,
    rotation: DMat3,
    /// The scale and the shear, which apply before the rotation. A mirror is a negative scale along x.
    stretch: DMat3,
}

impl Pose {
    pub(super) fn new(transform: DAffine3) -> Self {
        let matrix = transform.matrix3;
        let x = matrix.x_axis.normalize_or(DVec3::X) * if matrix.determinant() < 0.0 { -1.0 } else { 1.0 };
        let y = matrix.y_axis.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
        let rotation = DMat3::from_cols(x, y, x.cross(y));
        Self { transform, rotation, stretch: without_noise(rotation.transpose() * matrix) }
    }

    pub(super) fn degrees(&self) -> DVec3 {
        DVec3::from(self.rotation.to_euler(ORDER)).map(f64::to_degrees)
    }

    pub(super) fn scale(&self) -> DVec3 {
        DVec3::from(
            [0, 1, 2].map(|axis| self.stretch.col(axis).length().copysign(self.stretch.col(axis)[axis])),
        )
    }

    pub(super) fn has_shear(&self) -> bool {
        !self.stretch.abs_diff_eq(DMat3::from_diagonal(self.scale()), self.scale().abs().max_element() * 1e-6)
    }

    pub(super) fn with_degrees(&self, degrees: DVec3) -> DAffine3 {
        DAffine3 { matrix3: rotation(degrees) * self.stretch, ..self.transform }
    }

    pub(super) fn with_scale(&self, axis: usize, scale: f64) -> DAffine3 {
        let mut transform = self.transform;
        let current = self.scale()[axis];
        *transform.matrix3.col_mut(axis) =
            if current == 0.0 { self.rotation.col(axis) } else { transform.matrix3.col(axis) / current }
                * scale;
        transform
    }
}

/// The rotation for Euler angles in degrees. Quarter turns are exact.
pub(super) fn rotation(degrees: DVec3) -> DMat3 {
    let [x, y, z] = degrees.to_array().map(|angle| (angle % 360.0).to_radians());
    without_noise(DMat3::from_euler(ORDER, x, y, z))
}

fn without_noise(matrix: DMat3) -> DMat3 {
    let [x, y, z] = [0, 1, 2]
        .map(|axis| matrix.col(axis))
        .map(|column| column.map(|entry| if entry.abs() < column.length() * 1e-15 { 0.0 } else { entry }));
    DMat3::from_cols(x, y, z)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_part_of_a_pose_changes_and_the_others_stay() {
        let degrees = DVec3::new(10.0, -20.0, 130.0);
        let scale = DVec3::new(-2.0, 3.0, 0.5);
        let shear = DMat3::from_cols(DVec3::X, DVec3::new(0.6, 0.8, 0.0), DVec3::Z);
        for (shear, has_shear) in [(DMat3::IDENTITY, false), (shear, true)] {
            let pose = Pose::new(DAffine3::from_mat3_translation(
                rotation(degrees) * shear * DMat3::from_diagonal(scale),
                DVec3::ONE,
            ));
            let turned = Pose::new(pose.with_degrees(DVec3::Z * 90.0));
            let scaled = Pose::new(pose.with_scale(1, 7.0));
            for (pose, degrees, scale) in [
                (pose, degrees, scale),
                (turned, DVec3::Z * 90.0, scale),
                (scaled, degrees, scale.with_y(7.0)),
            ] {
                assert!(pose.degrees().abs_diff_eq(degrees, 1e-9) && pose.scale().abs_diff_eq(scale, 1e-12));
                assert_eq!((pose.has_shear(), pose.transform.translation), (has_shear, DVec3::ONE));
            }
        }
        assert_eq!(rotation(DVec3::Z * 90.0), DMat3::from_cols(DVec3::Y, DVec3::NEG_X, DVec3::Z));
        assert!(Pose::new(DAffine3::ZERO).with_scale(0, 1.0).is_finite());
    }
}

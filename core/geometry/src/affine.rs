//! What Pleach needs to know about a linear map that may shear, mirror or flatten.

use glam::{DAffine3, DMat3, DVec3};

/// The matrix that carries cross products: `cofactor(m) * a.cross(b) == (m * a).cross(m * b)`.
///
/// Unlike the inverse transpose it exists for a map that flattens.
#[inline]
pub fn cofactor(m: &DMat3) -> DMat3 {
    DMat3::from_cols(m.y_axis.cross(m.z_axis), m.z_axis.cross(m.x_axis), m.x_axis.cross(m.y_axis))
}

/// Whether the map turns right-handed into left-handed.
#[inline]
pub fn mirrors(m: &DMat3) -> bool {
    m.determinant() < 0.0
}

/// The largest magnitude among the entries.
#[inline]
pub fn largest_entry(m: &DMat3) -> f64 {
    m.x_axis.abs().max(m.y_axis.abs()).max(m.z_axis.abs()).max_element()
}

/// An upper bound on how much the map lengthens any vector; exact unless it shears.
#[inline]
pub fn largest_stretch(m: &DMat3) -> f64 {
    // Gershgorin's bound on the largest eigenvalue of the Gram matrix.
    ((m.transpose() * *m).abs() * DVec3::ONE).max_element().sqrt()
}

/// The factor by which the map scales every area, if it scales all of them alike.
pub fn uniform_area_scale(m: &DMat3) -> Option<f64> {
    let gram = m.transpose() * *m;
    let scale = gram.x_axis.x;
    gram.abs_diff_eq(DMat3::IDENTITY * scale, scale * 1e-12).then_some(scale)
}

/// The map itself, or for one that flattens space onto a plane, a close one that can be inverted.
///
/// A flattened part is still drawn, so rays must be able to reach it. A map onto a line or a point leaves
/// no surface and gives `None`.
#[inline]
pub fn invertible(transform: &DAffine3) -> Option<DAffine3> {
    const THICKNESS: f64 = 1e-9;
    let m = &transform.matrix3;
    // For a map of rank two this takes the lost direction to the normal of the plane.
    let across = cofactor(m);
    let (size, area) = (largest_entry(m), largest_entry(&across));
    let determinant = m.z_axis.dot(across.z_axis);
    if determinant.abs() > size * area * THICKNESS * 1e-3 {
        return Some(*transform);
    }
    let thickened = *m + across * (size * THICKNESS / area);
    thickened.is_finite().then(|| DAffine3::from_mat3_translation(thickened, transform.translation))
}

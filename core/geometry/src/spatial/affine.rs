//! Functions of linear and affine maps that may shear, mirror or be singular.

use glam::{DAffine3, DMat3, DQuat, DVec3, DVec4};

/// The thickness that [`invertible`] gives to a singular map, relative to the map's size.
const SINGULAR_THICKNESS: f64 = 1e-9;

/// The cofactor matrix, which transforms normals: `cofactor(m) * a.cross(b) == (m * a).cross(m * b)`.
///
/// Unlike the inverse transpose, it exists for a singular map.
#[inline]
pub fn cofactor(m: &DMat3) -> DMat3 {
    DMat3::from_cols(m.y_axis.cross(m.z_axis), m.z_axis.cross(m.x_axis), m.x_axis.cross(m.y_axis))
}

/// Transforms a plane's equation into the local space of `placement`.
#[inline]
pub fn plane_inside(plane: DVec4, placement: &DAffine3) -> DVec4 {
    placement
        .matrix3
        .transpose_mul_vec3(plane.truncate())
        .extend(plane.dot(placement.translation.extend(1.0)))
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

/// The cofactor matrix, the determinant, and whether the determinant is large enough to divide by.
#[inline(always)]
pub(crate) fn adjugate(m: &DMat3) -> (DMat3, f64, bool) {
    let cofactors = cofactor(m);
    let determinant = m.z_axis.dot(cofactors.z_axis);
    let sum = |m: &DMat3| (m.x_axis.abs() + m.y_axis.abs() + m.z_axis.abs()).element_sum();
    (cofactors, determinant, determinant.abs() > sum(m) * sum(&cofactors) * SINGULAR_THICKNESS * 1e-4)
}

/// The factor by which the map scales every length, if there is one. A rotation gives exactly one, even if it was
/// rounded to f32.
pub fn uniform_scale(m: &DMat3) -> Option<f64> {
    let gram = m.transpose() * *m;
    let square = gram.x_axis.x;
    let scale = if (square - 1.0).abs() < 1e-6 { 1.0 } else { square.sqrt() };
    gram.abs_diff_eq(DMat3::IDENTITY * square, square * 1e-6).then_some(scale)
}

/// The transform itself, or an invertible approximation if it flattens space onto a plane.
///
/// A flattened part is still drawn, so rays must be able to reach it. A map onto a line or a point leaves
/// no surface and gives `None`.
#[inline]
pub fn invertible(transform: &DAffine3) -> Option<DAffine3> {
    let m = &transform.matrix3;
    // For a map of rank two the cofactors take the lost direction to the normal of the plane.
    let (cofactors, _, false) = adjugate(m) else { return Some(*transform) };
    let thickened = *m + cofactors * (largest_entry(m) * SINGULAR_THICKNESS / largest_entry(&cofactors));
    thickened.is_finite().then(|| DAffine3::from_mat3_translation(thickened, transform.translation))
}

/// The singular value decomposition of any map: a rotation, a scale and a rotation, which act from the last to the
/// first. The last is `None` unless the map shears by more than a millionth.
pub fn factor(m: &DMat3) -> (DQuat, DVec3, Option<DQuat>) {
    const PAIRS: [[usize; 2]; 3] = [[0, 1], [0, 2], [1, 2]];
    let size = largest_entry(m).max(f64::MIN_POSITIVE);
    let mut columns = *m / size;
    let mut inner = DMat3::IDENTITY;
    let is_oblique = |m: &DMat3, [a, b]: [usize; 2], tolerance: f64| {
        m.col(a).dot(m.col(b)).abs() > tolerance * m.col(a).length() * m.col(b).length()
    };
    let shears = PAIRS.iter().any(|&pair| is_oblique(&columns, pair, 1e-6));
    // One-sided Jacobi: each step rotates two columns until they are orthogonal.
    for [a, b] in PAIRS.into_iter().cycle().take(if shears { 36 } else { 0 }) {
        if is_oblique(&columns, [a, b], 1e-16) {
            let first = columns.col(a);
            let second = columns.col(b);
            let slope = 2.0 * first.dot(second) / (first.length_squared() - second.length_squared());
            let step = DMat3::from_axis_angle(DVec3::AXES[a].cross(DVec3::AXES[b]), slope.atan() / 2.0);
            columns *= step;
            inner *= step;
        }
    }

    // The directions of short columns are unreliable, so the basis starts from the longest.
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| columns.col(b).length_squared().total_cmp(&columns.col(a).length_squared()));
    let [long, middle, short] = order;
    let mut basis = DMat3::IDENTITY;
    let first = columns.col(long).normalize_or(DVec3::AXES[long]);
    let second = first.cross(columns.col(middle)).cross(first);
    let second = second.try_normalize().filter(|second| second.dot(first).abs() < 1e-9);
    *basis.col_mut(long) = first;
    *basis.col_mut(middle) = second.unwrap_or(first.any_orthonormal_vector());
    *basis.col_mut(short) = basis.col((short + 1) % 3).cross(basis.col((short + 2) % 3));

    let scale = DVec3::from([0, 1, 2].map(|axis| basis.col(axis).dot(columns.col(axis)) * size));
    let rotation = |m: &DMat3| DQuat::from_mat3(m).normalize();
    (rotation(&basis), scale, shears.then(|| rotation(&inner.transpose())))
}

/// The transform a fraction of the way from one to another. A rigid motion goes along its screw, so a hinge stays where it
/// is. Any other goes entry by entry.
pub fn interpolate(from: &DAffine3, to: &DAffine3, fraction: f64) -> DAffine3 {
    let is_rigid =
        |m: &DMat3| !mirrors(m) && uniform_scale(m).is_some_and(|scale| (scale - 1.0).abs() < 1e-6);
    let motion = invertible(from).map(|from| *to * from.inverse()).filter(|motion| is_rigid(&motion.matrix3));
    let turn = motion.map(|motion| DQuat::from_mat3(&motion.matrix3).normalize());
    let turn =
        turn.map(|turn| if turn.w < 0.0 { -turn } else { turn }).filter(|turn| turn.xyz().length() > 1e-6);
    let Some((motion, turn)) = motion.zip(turn) else {
        let matrix3 = from.matrix3 + (to.matrix3 - from.matrix3) * fraction;
        return DAffine3 { matrix3, translation: from.translation.lerp(to.translation, fraction) };
    };
    let (axis, angle) = turn.to_axis_angle();
    let across = motion.translation.reject_from_normalized(axis);
    let pivot = (across + axis.cross(across) / (angle * 0.5).tan()) * 0.5;
    let part = DQuat::from_axis_angle(axis, angle * fraction);
    DAffine3::from_rotation_translation(part, pivot - part * pivot + (motion.translation - across) * fraction)
        * *from
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_factors_of_any_map_make_it_again() {
        let mut random = fastrand::Rng::with_seed(3);
        for round in 0..3000 {
            // Few values, so that many maps flatten or have columns of one length.
            let entries =
                [0; 9].map(|_| if round % 2 == 0 { random.f64() - 0.5 } else { random.i8(-1..=1).into() });
            let size = 10_f64.powi(random.i32(-90..90));
            let map = DMat3::from_cols_array(&entries) * size;
            let (outer, scale, inner) = factor(&map);
            let [outer, inner] = [outer, inner.unwrap_or_default()].map(DMat3::from_quat);
            assert!((outer * DMat3::from_diagonal(scale) * inner).abs_diff_eq(map, size * 1e-13), "{map}");
        }
        assert_eq!(
            factor(&(DMat3::from_rotation_x(1.0) * DMat3::from_diagonal(DVec3::new(2.0, -1.0, 0.0)))).2,
            None
        );
    }
}

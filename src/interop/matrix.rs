use pleach_geometry::glam::{DAffine3, DMat4, DVec4};

use super::error::{Error, Result};

/// What inverting a matrix may leave in its last row.
const ROUNDING: f64 = 1e-9;

/// The transform of a 4×4 matrix. A matrix that is not affine is refused, since it is most likely transposed.
pub fn affine_of(matrix: DMat4) -> Result<DAffine3> {
    if !matrix.is_finite() {
        return Err(Error::invalid("a transform is not finite"));
    }
    if !matrix.row(3).abs_diff_eq(DVec4::W, ROUNDING) {
        return Err(Error::invalid(
            "the last row of a transform must be 0, 0, 0, 1, with the translation in the last column",
        ));
    }
    Ok(DAffine3::from_mat4(matrix))
}

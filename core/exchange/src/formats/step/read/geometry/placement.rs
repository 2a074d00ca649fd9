//! Points, directions, axis placements and transformation operators.

use pleach_geometry::glam::{DAffine3, DMat3, DVec3};

use super::units::Scale;
use crate::formats::step::read::syntax::{Entity, Value};
use crate::reader::ReadError;

impl Scale {
    pub(crate) fn point(self, point: Entity<'_>) -> Result<DVec3, ReadError> {
        if !point.is("CARTESIAN_POINT") {
            return Err(point.unsupported_as("a point"));
        }
        Ok(point.attributes_of("CARTESIAN_POINT", 1).get(0).vector()? * self.length)
    }

    pub(crate) fn vector(self, vector: Entity<'_>) -> Result<DVec3, ReadError> {
        Ok(direction(vector.entity(1)?)? * vector.get(2).real()? * self.length)
    }

    pub(crate) fn placement(self, placement: Entity<'_>) -> Result<DAffine3, ReadError> {
        let (z, towards_x) = match placement.type_name() {
            "AXIS2_PLACEMENT_3D" | "AXIS1_PLACEMENT" => {
                (optional(placement.get(2))?, optional(placement.get(3))?)
            }
            "AXIS2_PLACEMENT_2D" => (None, optional(placement.get(2))?),
            _ => return Err(placement.unsupported_as("a placement")),
        };
        Ok(DAffine3::from_mat3_translation(axes(z, towards_x), self.point(placement.entity(1)?)?))
    }

    /// An axis placement, or a Cartesian transformation operator, which can also scale and mirror.
    pub(crate) fn transformation(self, item: Entity<'_>) -> Result<DAffine3, ReadError> {
        if item.type_name() != "CARTESIAN_TRANSFORMATION_OPERATOR_3D" {
            return self.placement(item);
        }
        // Writers differ in how many names and descriptions they put first.
        let first = (1..=3)
            .rev()
            .find(|&first| item.get(first + 2).entity().is_ok_and(|origin| origin.is("CARTESIAN_POINT")));
        let get = |index: usize| item.get(first.unwrap_or(3) + index);
        let mut matrix = axes(optional(get(4))?, optional(get(0))?);
        if optional(get(1))?.is_some_and(|y| y.dot(matrix.y_axis) < 0.0) {
            matrix.y_axis *= -1.0;
        }
        let size = if get(3).is_set() { get(3).real()? } else { 1.0 };
        Ok(DAffine3::from_mat3_translation(matrix * size, self.point(get(2).entity()?)?))
    }
}

fn direction(direction: Entity<'_>) -> Result<DVec3, ReadError> {
    direction.get(1).vector()?.try_normalize().ok_or_else(|| direction.error("is a direction of no length"))
}

fn optional(value: Value<'_>) -> Result<Option<DVec3>, ReadError> {
    if value.is_set() { direction(value.entity()?).map(Some) } else { Ok(None) }
}

/// Orthonormal axes. x is the reference direction, made perpendicular to z.
pub(crate) fn axes(z: Option<DVec3>, towards_x: Option<DVec3>) -> DMat3 {
    let z = z.unwrap_or(DVec3::Z);
    let mut across = towards_x.into_iter().chain([DVec3::X, DVec3::Y]).map(|x| x.reject_from_normalized(z));
    let x = across.find(|x| x.length() > 1e-6).unwrap_or(DVec3::X).normalize();
    DMat3::from_cols(x, z.cross(x), z)
}

//! Turns curves, axes and points into bodies of lines and points.

use std::collections::BTreeMap;

use pleach_geometry::glam::DVec3;
use pleach_geometry::{MeshBuilder, Topology};
use pleach_nurbs::Tolerance;
use pleach_scene::{Body, MaterialId};

use crate::formats::step::read::model::{Construction, ConstructionShape};
use crate::reader::ReadError;

/// The axes of a coordinate system are this fraction of the model's size long.
const AXES_LENGTH: f64 = 0.05;

/// One body for each name, apart for lines and points and for what is hidden. `size` is that of the part, and gives an
/// endless axis its length.
pub(super) fn bodies(
    elements: &[Construction],
    size: f64,
    tolerance: Tolerance,
    material: MaterialId,
) -> Result<Vec<Body>, ReadError> {
    let mut groups = BTreeMap::<_, Vec<DVec3>>::new();
    for Construction { name, is_hidden, shape } in elements {
        let is_point = matches!(shape, ConstructionShape::Point(_));
        let corners = groups.entry((name, is_point, is_hidden)).or_default();
        match *shape {
            ConstructionShape::Point(point) => corners.push(point),
            ConstructionShape::Axis(origin, direction) => {
                corners.extend([-0.5, 0.5].map(|end| origin + direction.normalize_or_zero() * size * end));
            }
            ConstructionShape::Axes(frame) => {
                let ends = DVec3::AXES.map(|axis| [DVec3::ZERO, axis * size * AXES_LENGTH]);
                corners.extend(ends.as_flattened().iter().map(|&end| frame.transform_point3(end)));
            }
            ConstructionShape::Curve(ref curve) => {
                corners.extend(curve.discretize(tolerance).array_windows::<2>().flatten());
            }
        }
    }
    let mut bodies = Vec::new();
    for ((name, is_point, is_hidden), corners) in
        groups.into_iter().filter(|(_, corners)| !corners.is_empty())
    {
        let mesh = MeshBuilder::from_f64(if is_point { Topology::Points } else { Topology::Lines }, &corners)
            .build()?;
        bodies.push(Body::new(mesh, material).with_name(name).with_visible(!is_hidden));
    }
    Ok(bodies)
}

//! The curves, axes and points of a definition.

use rustc_hash::FxHashSet;

use super::ProductReader;
use crate::formats::step::read::geometry::GeometryReader;
use crate::formats::step::read::model::{Construction, ConstructionShape};
use crate::formats::step::read::syntax::{Entity, unless_placeholder};
use crate::reader::ReadError;

impl<'a> ProductReader<'a> {
    pub(super) fn add_construction(&mut self, at: usize, shapes: &[Entity<'a>]) -> Result<(), ReadError> {
        let mut seen = FxHashSet::default();
        let supplements =
            shapes.iter().flat_map(|&shape| self.index.supplements(shape)).map(|&shape| (shape, true));
        for (shape, is_supplement) in
            Vec::from_iter(shapes.iter().map(|&shape| (shape, false)).chain(supplements))
        {
            for item in shape.attributes_of("REPRESENTATION", 0).get(1).entities() {
                for element in elements_of(item, is_supplement) {
                    if !seen.insert(element.id()) {
                        continue;
                    }
                    let is_hidden =
                        [shape, item, element].into_iter().any(|each| self.styles.is_hidden(each));
                    let added =
                        self.geometry_in(shape).and_then(|reader| read_shape(reader, element)).map(|shape| {
                            let name =
                                unless_placeholder(element.attributes_of("REPRESENTATION_ITEM", 0).text(0))
                                    .to_owned();
                            let construction = &mut self.model.definitions[at].construction;
                            construction.extend(shape.map(|shape| Construction { name, is_hidden, shape }));
                        });
                    self.warn_on_error(at, element, added)?;
                }
            }
        }
        Ok(())
    }
}

/// The placements among a shape's own items only place its components. Those in a supplement are datums.
fn elements_of(item: Entity<'_>, is_supplement: bool) -> Vec<Entity<'_>> {
    match item.type_name() {
        "GEOMETRIC_SET" | "GEOMETRIC_CURVE_SET" => item.get(1).entities().collect(),
        "EDGE_BASED_WIREFRAME_MODEL" => {
            item.get(1).entities().flat_map(|set| set.get(1).entities()).collect()
        }
        _ if is_supplement || is_curve(item) => vec![item],
        _ => Vec::new(),
    }
}

fn is_curve(item: Entity<'_>) -> bool {
    let is_curve = |kind: &str| {
        kind.ends_with("_CURVE")
            || kind.ends_with("_CURVE_WITH_KNOTS")
            || matches!(kind, "LINE" | "POLYLINE" | "CIRCLE" | "ELLIPSE")
    };
    // Leaders and dimension lines have such names too.
    item.types().any(is_curve)
        && !item.types().any(|kind| kind.starts_with("ANNOTATION_") || kind == "STYLED_ITEM")
}

/// `None` for a surface or anything else that is no curve, axis or point.
fn read_shape(
    reader: &mut GeometryReader,
    element: Entity<'_>,
) -> Result<Option<ConstructionShape>, ReadError> {
    let scale = reader.scale;
    Ok(Some(match element.type_name() {
        "CARTESIAN_POINT" => ConstructionShape::Point(scale.point(element)?),
        "AXIS2_PLACEMENT_3D" => ConstructionShape::Axes(scale.placement(element)?),
        "AXIS1_PLACEMENT" => {
            scale.placement(element).map(|frame| ConstructionShape::Axis(frame.translation, frame.z_axis))?
        }
        "LINE" => {
            ConstructionShape::Axis(scale.point(element.entity(1)?)?, scale.vector(element.entity(2)?)?)
        }
        "EDGE_CURVE" => ConstructionShape::Curve(reader.edge(element)?),
        _ if is_curve(element) => ConstructionShape::Curve(reader.curve(element)?),
        _ => return Ok(None),
    }))
}

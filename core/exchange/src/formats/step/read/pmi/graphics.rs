//! The graphics of a callout: polylines, tessellated curves and triangles, or text with a leader.

use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_nurbs::Tolerance;

use crate::formats::step::read::geometry::GeometryReader;
use crate::formats::step::read::syntax::{Entity, Value};
use crate::formats::step::read::topology::{is_triangulated, triangle_corners};
use crate::reader::ReadError;

/// Sets hold sets, and in a faulty file themselves.
const MAX_DEPTH: usize = 8;

/// What the occurrences of one callout draw.
#[derive(Default)]
pub(super) struct Drawing {
    /// Two points for each line.
    pub(super) lines: Vec<DVec3>,
    /// Three points for each triangle.
    pub(super) triangles: Vec<DVec3>,
    /// The lines of a text that is to be set in a font.
    pub(super) text: Vec<String>,
    /// Where that text goes.
    pub(super) text_place: Option<DVec3>,
}

impl Drawing {
    pub(super) fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.triangles.is_empty() && self.text.is_empty()
    }

    pub(super) fn add(
        &mut self,
        reader: &mut GeometryReader,
        occurrence: Entity<'_>,
    ) -> Result<(), ReadError> {
        let item = occurrence.attributes_of("STYLED_ITEM", 1).entity(1)?;
        // A view gives a leader its own arrowhead.
        if is_placeholder(occurrence) || occurrence.is("LEADER_TERMINATOR") {
            return Ok(());
        }
        self.add_item(reader, item, DAffine3::IDENTITY, 0)
    }

    fn add_item(
        &mut self,
        reader: &mut GeometryReader,
        item: Entity<'_>,
        mut placement: DAffine3,
        depth: usize,
    ) -> Result<(), ReadError> {
        let scale = reader.scale;
        if depth == MAX_DEPTH {
            return Err(item.error("is made of itself, or nested too deeply"));
        }
        if item.is("REPOSITIONED_TESSELLATED_ITEM") {
            placement *=
                scale.placement(item.attributes_of("REPOSITIONED_TESSELLATED_ITEM", 1).entity(0)?)?;
        }
        let placed = |point: DVec3| {
            Some(placement.transform_point3(point))
                .filter(|own| own.length() < 1e30)
                .ok_or_else(|| item.error("lies too far away"))
        };
        let sets = [
            "TESSELLATED_GEOMETRIC_SET",
            "GEOMETRIC_SET",
            "GEOMETRIC_CURVE_SET",
            "ANNOTATION_FILL_AREA",
            "COMPOSITE_TEXT",
        ];
        let strips = if let Some(kind) = sets.into_iter().find(|kind| item.is(kind)) {
            let members = item.attributes_of(kind, 1).get(0).map(Value::entity)?;
            return members
                .into_iter()
                .try_for_each(|member| self.add_item(reader, member, placement, depth + 1));
        } else if item.types().any(|kind| kind.starts_with("TEXT_LITERAL")) {
            let own = item.attributes_of("TEXT_LITERAL", 1);
            self.text.push(own.text(0).to_owned());
            self.text_place = self.text_place.or(Some(placed(scale.placement(own.entity(1)?)?.translation)?));
            return Ok(());
        } else if is_triangulated(item) {
            let corners = triangle_corners(item, scale, &mut reader.coordinates)?;
            self.triangles.extend(corners.into_iter().map(placed).collect::<Result<Vec<_>, _>>()?);
            return Ok(());
        } else if item.is("TESSELLATED_CURVE_SET") {
            let points = item.entity(1)?.get(2).map(Value::vector)?;
            let point = |number: Value<'_>| {
                let listed = points.get(number.count()?.wrapping_sub(1));
                Ok(listed.ok_or_else(|| item.error("names a point that it lacks"))? * scale.length)
            };
            item.get(2).map(|strip| strip.map(point))?
        } else if item.is("POLYLINE") {
            vec![item.get(1).map(|point| scale.point(point.entity()?))?]
        } else {
            let points = reader.curve(item)?.discretize(Tolerance::default());
            item.file().charge(points.len())?;
            vec![points]
        };
        let ends = strips.iter().flat_map(|strip| strip.array_windows::<2>().flatten());
        self.lines.extend(ends.map(|&point| placed(point)).collect::<Result<Vec<_>, _>>()?);
        Ok(())
    }
}

/// Whether the occurrence only marks the place of an annotation.
pub(super) fn is_placeholder(occurrence: Entity<'_>) -> bool {
    occurrence.types().any(|kind| kind.starts_with("ANNOTATION_PLACEHOLDER"))
}

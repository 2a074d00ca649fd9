//! The point on a part that a pixel snaps to.

use pleach_geometry::glam::{DVec2, DVec3};
use pleach_geometry::{FaceShape, PickElementKind};
use pleach_scene::Hit;

use super::picker::{COINCIDENT_PIXELS, Picker};
use crate::error::ViewError;

/// A kind of snap point on a part. Where several are within the tolerance, the kind that is listed first wins, unless
/// a centre or the foot of a perpendicular is nearer to the pointer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SnapKind {
    /// A vertex.
    Vertex,
    /// The point halfway along an edge.
    Midpoint,
    /// The centre of a round edge.
    Center,
    /// The foot of a perpendicular on an edge, a flat face or an axis. It takes [`Snapping::find_from`](crate::Snapping::find_from).
    Perpendicular,
    /// The nearest point of an edge.
    Edge,
    /// The nearest point on the axis of the cylinder or the cone that is under the pointer.
    Axis,
    /// The point of a face that is under the pointer.
    Face,
}

/// A point that the pointer has snapped to.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Snap {
    /// The kind of point.
    pub kind: SnapKind,
    /// The point, with its instance and its subshape.
    pub hit: Hit,
}

impl Picker<'_> {
    /// `from` is the point that the user has chosen before, if there is one.
    pub(crate) fn snap(
        &self,
        pixel: DVec2,
        targets: &[SnapKind],
        from: Option<DVec3>,
    ) -> Result<Option<Snap>, ViewError> {
        let surface = self.surface(pixel)?;
        let find = |kind| {
            let near = |elements| self.near_any(pixel, elements, surface.as_ref());
            let hit = match kind {
                _ if !targets.contains(&kind) => None,
                SnapKind::Vertex => near(PickElementKind::Vertices)?,
                SnapKind::Midpoint => near(PickElementKind::Midpoints)?,
                SnapKind::Center => near(PickElementKind::Centers)?,
                SnapKind::Perpendicular => {
                    from.map_or(Ok(None), |from| self.foot(pixel, from, surface.as_ref()))?
                }
                SnapKind::Edge => near(PickElementKind::Edges)?,
                SnapKind::Axis => surface.as_ref().and_then(|surface| self.on_axis(pixel, surface, None)),
                SnapKind::Face => surface.clone(),
            };
            // Otherwise the earlier point would attract a click on the other side of a narrow gap.
            let is_new = |hit: &Hit| from.is_none_or(|from| !self.coincide(from, hit.point));
            Ok::<_, ViewError>(hit.filter(is_new).map(|hit| Snap { kind, hit }))
        };
        let first_of = |kinds: &[SnapKind]| kinds.iter().find_map(|&kind| find(kind).transpose()).transpose();
        let points = [
            first_of(&[SnapKind::Vertex, SnapKind::Midpoint])?,
            find(SnapKind::Center)?,
            find(SnapKind::Perpendicular)?,
        ];
        match points.into_iter().flatten().min_by_key(|snap| self.pixels_to(pixel, snap.hit.point) as u32) {
            None => first_of(&[SnapKind::Edge, SnapKind::Axis, SnapKind::Face]),
            nearest => Ok(nearest),
        }
    }

    /// The foot of a perpendicular on an edge near the pixel, or else on the axis or the plane of the surface there.
    fn foot(&self, pixel: DVec2, from: DVec3, surface: Option<&Hit>) -> Result<Option<Hit>, ViewError> {
        let perpendicular = Picker {
            perpendicular_from: Some(from),
            rays: self.rays.clone(),
            filter: self.filter.clone(),
            ..*self
        };
        let on_edge = perpendicular.near_any(pixel, PickElementKind::Edges, surface)?;
        let Some(surface) = surface.filter(|_| on_edge.is_none()) else { return Ok(on_edge) };
        let foot = from - (from - surface.point).project_onto_normalized(surface.normal);
        let there = (self.pixels_to(pixel, foot) <= self.options.tolerance)
            .then(|| self.surface(self.lens.pixel_of(self.lens.to_view(foot))));
        // The plane reaches beyond its face, and the face may be curved.
        let on_face = there.transpose()?.flatten().filter(|hit| self.coincide(hit.point, foot));
        Ok(on_face.or_else(|| self.on_axis(pixel, surface, Some(from))))
    }

    /// The point of the surface's axis that is nearest to `from`, or else to the pixel's ray.
    fn on_axis(&self, pixel: DVec2, surface: &Hit, from: Option<DVec3>) -> Option<Hit> {
        let shape = self.scene.face_geometry(&surface.instance, surface.subshape?).ok()?.shape;
        let (origin, axis) = shape.axis().filter(|_| !matches!(shape, FaceShape::Torus { .. }))?;
        let along = match from {
            Some(from) => (from - origin).dot(axis),
            None => {
                let across = axis.reject_from_normalized(self.lens.sight(surface.point));
                (surface.point - origin).dot(across) / across.length_squared()
            }
        };
        let point = origin + axis * along;
        (self.pixels_to(pixel, point) <= self.options.tolerance).then(|| {
            let mut hit = surface.clone();
            hit.point = point;
            hit
        })
    }

    fn coincide(&self, a: DVec3, b: DVec3) -> bool {
        a.distance(b) < COINCIDENT_PIXELS * self.lens.pixel_size(self.lens.depth_of(a))
    }
}

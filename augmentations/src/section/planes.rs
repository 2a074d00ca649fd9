//! Planes for sections, from the model's own geometry.

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Aabb, EdgeShape, FaceShape, GeometryError, Plane, SubshapeKind};
use pleach_scene::{Instance, Scene, SceneError, Subshape};
use pleach_view::Lens;

use super::Section;

/// # Planes
impl Section {
    /// The plane on a flat face, or through the axis of a round face or edge, where the view shows the part. It cuts away
    /// the side of the camera. Of the planes through an axis, it is the one along the part's own axes that best faces the
    /// camera. Other shapes give `None`.
    pub fn plane_at(
        scene: &Scene,
        lens: &Lens,
        part: &Instance,
        subshape: Subshape,
    ) -> Result<Option<Plane>, SceneError> {
        let scene = &*lens.shown(scene);
        let world = scene.world_transform(part)?;
        let through = |(point, axis): (DVec3, DVec3)| {
            let normals = [world.x_axis, world.y_axis, world.z_axis]
                .map(|own| own.normalize_or_zero().reject_from_normalized(axis));
            let facing = |normal: &DVec3| normal.normalize().dot(lens.sight(point)).abs();
            Some((
                point,
                normals
                    .into_iter()
                    .filter(|own| own.length() > 0.5)
                    .max_by(|a, b| facing(a).total_cmp(&facing(b)))?,
            ))
        };
        let found = match subshape.kind {
            SubshapeKind::Face => match scene.face_geometry(part, subshape)?.shape {
                FaceShape::Plane { origin, normal } => Some((origin, normal)),
                other => other.axis().and_then(through),
            },
            SubshapeKind::Edge => match scene.edge_geometry(part, subshape)?.shape {
                EdgeShape::Circle { center, axis, .. } => through((center, axis)),
                _ => None,
            },
            _ => None,
        };
        Ok(found
            .map(|(point, normal)| Plane::new(point, normal * normal.dot(lens.sight(point)).signum()))
            .transpose()?)
    }

    /// The six planes that keep the inside of a box, for six sections in one view.
    #[doc(alias = "section box")]
    pub fn box_planes(aabb: &Aabb) -> Result<Vec<Plane>, GeometryError> {
        DVec3::AXES
            .into_iter()
            .flat_map(|axis| [Plane::new(aabb.min, axis), Plane::new(aabb.max, -axis)])
            .collect()
    }
}

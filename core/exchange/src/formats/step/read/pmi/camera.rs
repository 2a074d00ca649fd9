use pleach_geometry::glam::DVec3;
use pleach_geometry::{Camera, Projection};

use crate::formats::step::read::geometry::Scale;
use crate::formats::step::read::syntax::Entity;
use crate::reader::ReadError;

/// The camera of a saved view. Its reference system looks along z, with y upward.
pub(super) fn read(camera: Entity<'_>, scale: Scale) -> Result<Camera, ReadError> {
    let own = camera.attributes_of("CAMERA_MODEL_D3", 1);
    let system = scale.placement(own.entity(0)?)?;
    let volume = own.entity(1)?;
    let window = volume.entity(8)?;
    let size = DVec3::new(window.get(1).real()?, window.get(2).real()?, 0.0) * scale.length;
    let center = scale.placement(window.entity(3)?)?.transform_point3(size / 2.0);
    let target = system.transform_point3(center.with_z(volume.get(2).real()? * scale.length));
    let camera = if volume.text(0).eq_ignore_ascii_case("CENTRAL") {
        let eye = system.transform_point3(scale.point(volume.entity(1)?)?);
        let field_of_view = 2.0 * (size.y / 2.0).atan2(eye.distance(target));
        Camera::default().with_field_of_view(field_of_view)?.looking_at(eye, target, system.y_axis)?
    } else {
        let parallel = Camera::default().with_projection(Projection::Orthographic);
        parallel.looking_at(target - system.z_axis * size.y, target, system.y_axis)?
    };
    Ok(camera.with_height(size.y)?)
}

//! Cameras and lights.

use std::f64::consts::FRAC_PI_4;

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Camera, Color, Projection};
use pleach_scene::{Edit, Light, LightKind, NodeId};

use super::json;
use crate::reader::ReadError;

pub(super) fn add_camera(edit: &mut Edit<'_>, from: &json::Camera) -> Result<NodeId, ReadError> {
    let (camera, near, far) = match (&from.perspective, &from.orthographic) {
        (Some(projection), _) => {
            (Camera::default().with_field_of_view(projection.yfov)?, projection.znear, projection.zfar)
        }
        (None, Some(projection)) => {
            let sized = Camera::default()
                .with_projection(Projection::Orthographic)
                .with_height(2.0 * projection.ymag.abs())?;
            (
                sized.looking_at(DVec3::ZERO, DVec3::NEG_Z * sized.distance(), DVec3::Y)?,
                projection.znear,
                projection.zfar,
            )
        }
        (None, None) => return Err(ReadError::malformed("it has no projection")),
    };
    // Clipping planes at the eye or at infinity clip nothing, so they become automatically fitted planes.
    let camera = camera.with_depth_range(near.filter(|&near| near > 0.0).zip(far))?;
    Ok(edit.add_camera(from.name.clone().unwrap_or_default(), camera)?)
}

pub(super) fn add_light(edit: &mut Edit<'_>, from: &json::Light) -> Result<NodeId, ReadError> {
    let mut light = Light::new(match from.kind.as_str() {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot {
            inner: from.spot.inner_cone_angle.unwrap_or(0.0),
            outer: from.spot.outer_cone_angle.unwrap_or(FRAC_PI_4),
        },
        other => return Err(ReadError::malformed(format!("there is no type {other:?}"))),
    });
    let [r, g, b] = from.color.unwrap_or([1.0; 3]);
    light.color = Color::linear(r, g, b);
    light.intensity = from.intensity.unwrap_or(1.0);
    light.range = from.range;
    Ok(edit.add_light(from.name.clone().unwrap_or_default(), light)?)
}

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Bounds, Camera};
use pleach_scene::{Instance, Scene, SceneError, Subset};

/// For more instances than this, their cached bounds are fitted in place of their vertices.
const MAX_EXACT_INSTANCES: usize = 1000;

/// The camera, moved without turning until what is visible in the instances, with the points, fills a picture of this aspect.
///
/// The vertices themselves are fitted, or the cached bounds where there are too many to look at. Construction geometry
/// and annotations inside the instances count only if there is nothing else.
pub(crate) fn zoom_to_fit<'a>(
    camera: Camera,
    aspect: f64,
    scene: &Scene,
    instances: impl Iterator<Item = &'a Instance>,
    points: &[DVec3],
) -> Result<Camera, SceneError> {
    let bounded = |instance| Ok((instance, scene.world_bounds(instance)?));
    let all: Vec<(&Instance, Bounds)> = instances.map(bounded).collect::<Result<_, SceneError>>()?;
    let mut is_affordable = all.len() <= MAX_EXACT_INSTANCES;
    let shows_model =
        |(instance, _): &(&Instance, Bounds)| scene.extent_along(instance, DVec3::Z) != Ok(f64::NEG_INFINITY);
    let subset = if !is_affordable || all.iter().any(shows_model) { Subset::MODEL } else { Subset::ALL };
    let extent_along = |direction: DVec3| {
        let extents = all.iter().map(|(instance, bounds)| {
            let exact =
                if is_affordable { scene.extent_along_in(instance, direction, subset).ok() } else { None };
            is_affordable = exact.is_some();
            exact.unwrap_or_else(|| bounds.extent_along(direction))
        });
        extents.chain(points.iter().map(|point| point.dot(direction))).fold(f64::NEG_INFINITY, f64::max)
    };
    Ok(camera.fitted_to_shape(extent_along, aspect))
}

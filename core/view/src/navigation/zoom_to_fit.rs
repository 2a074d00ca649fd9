use pleach_geometry::glam::{DMat3, DVec3};
use pleach_geometry::{Aabb, Bounds, Camera, Plane};
use pleach_scene::{Instance, Scene, SceneError, Subset};

/// For more instances than this, their cached bounds are fitted in place of their vertices.
const MAX_EXACT_INSTANCES: usize = 1000;

/// The camera, moved without turning until what is visible in the instances, with the points, fills a picture of this aspect.
///
/// The vertices themselves are fitted, or the cached bounds where there are too many to look at. Construction geometry
/// and annotations inside the instances count only if there is nothing else. What the planes cut away counts as little as
/// the instances' box can tell.
pub(crate) fn zoom_to_fit<'a>(
    camera: Camera,
    aspect: f64,
    scene: &Scene,
    instances: impl Iterator<Item = &'a Instance>,
    points: &[DVec3],
    clip_planes: &[Plane],
) -> Result<Camera, SceneError> {
    let bounded = |instance| Ok((instance, scene.world_bounds(instance)?));
    let all: Vec<(&Instance, Bounds)> = instances.map(bounded).collect::<Result<_, SceneError>>()?;
    let mut is_affordable = all.len() <= MAX_EXACT_INSTANCES;
    let shows_model =
        |(instance, _): &(&Instance, Bounds)| scene.extent_along(instance, DVec3::Z) != Ok(f64::NEG_INFINITY);
    let subset = if !is_affordable || all.iter().any(shows_model) { Subset::MODEL } else { Subset::ALL };
    let kept = (!clip_planes.is_empty()).then(|| {
        clipped_corners(all.iter().map(|(_, own)| own.aabb()).fold(Aabb::EMPTY, Aabb::union), clip_planes)
    });
    let extent_along = |direction: DVec3| {
        let extents = all.iter().map(|(instance, bounds)| {
            let exact =
                if is_affordable { scene.extent_along_in(instance, direction, subset).ok() } else { None };
            is_affordable = exact.is_some();
            exact.unwrap_or_else(|| bounds.extent_along(direction))
        });
        let extent_of = |points: &[DVec3]| {
            points.iter().map(|point| point.dot(direction)).fold(f64::NEG_INFINITY, f64::max)
        };
        let limit = kept.as_deref().map_or(f64::INFINITY, extent_of);
        extents.fold(f64::NEG_INFINITY, f64::max).min(limit).max(extent_of(points))
    };
    Ok(camera.fitted_to_shape(extent_along, aspect))
}

/// The corners of what the planes keep of a box.
fn clipped_corners(aabb: Aabb, clip_planes: &[Plane]) -> Vec<DVec3> {
    let sides =
        DVec3::AXES.into_iter().flat_map(|axis| [Plane::new(aabb.min, axis), Plane::new(aabb.max, -axis)]);
    let planes = Vec::from_iter(sides.flatten().chain(clip_planes.iter().copied()));
    let triples = (0..planes.len()).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| [a, b, c])));
    let corners = triples.map(|indices| {
        let three = indices.map(|index| planes[index]);
        let normals = DMat3::from_cols_array_2d(&three.map(|plane| plane.normal().to_array())).transpose();
        aabb.center() - normals.inverse() * DVec3::from(three.map(|plane| plane.distance_to(aabb.center())))
    });
    let tolerance = aabb.size().length() * 1e-9;
    corners
        .filter(|&corner| {
            corner.is_finite() && planes.iter().all(|plane| plane.distance_to(corner) >= -tolerance)
        })
        .collect()
}

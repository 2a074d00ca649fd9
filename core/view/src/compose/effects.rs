//! The screen-space effects of a frame: ambient occlusion with the contact shadow, and outlines. Each is limited to the
//! pixels around its parts, since a software rasteriser pays for every pixel.

use pleach_frame::{AmbientOcclusion, Effect, Outline, Pass, Rect};
use pleach_geometry::glam::{DAffine3, DVec2};
use pleach_geometry::{Aabb, Plane};
use pleach_scene::{Instance, Scene, SceneError, Subset};

use crate::augmentation::Echo;
use crate::camera::{Lens, ViewProjection};
use crate::display::DisplayStyle;

/// As a fraction of the diagonal of what is shown.
const OCCLUSION_RADIUS: f64 = 0.045;
/// With more instances, finding their pixels would take longer than an effect on all pixels.
const MAX_BOUNDED_INSTANCES: usize = 256;
/// A larger scene stands on its cached bounds, which may lie a little lower than its lowest point.
const MAX_MEASURED_TRIANGLES: u64 = 1 << 19;

/// Makes an empty pass outline an echo.
pub(super) fn outline_pass(
    pass: Pass,
    (outline, echo): (Outline, &Echo),
    scene: &Scene,
    projection: &ViewProjection<'_>,
) -> Option<Pass> {
    let aabb = aabb_of(scene, echo.instances());
    with_effect(pass, Effect::Outline(outline), aabb, &projection.world_to_view)
}

/// Makes an empty pass shade the corners of the scene.
pub(super) fn occlusion_pass(
    pass: Pass,
    display: &DisplayStyle,
    scene: &Scene,
    lens: &Lens,
    projection: &ViewProjection<'_>,
) -> Result<Option<Pass>, SceneError> {
    let mut shown = lens.fit_all_instances(scene);
    let aabb = aabb_of(scene, shown.iter());
    if aabb.is_none() {
        shown = vec![scene.root_instance().clone()];
    }
    let Some(whole) = aabb.or_else(|| aabb_of(scene, shown.iter())) else { return Ok(None) };
    let radius = whole.size().length() * OCCLUSION_RADIUS / lens.camera().distance();
    let mut occlusion = AmbientOcclusion::new(radius.clamp(1e-12, 1e12), display.ambient_occlusion);
    let up = scene.up_axis().up();
    let mut height = whole.min.dot(up);
    if scene.counts_in(scene.root(), Subset::ALL)?.triangles <= MAX_MEASURED_TRIANGLES {
        // A mesh that cannot be read is left out of the frame too.
        let lowest = shown.iter().filter_map(|each| scene.extent_along(each, -up).ok().map(|extent| -extent));
        height =
            Some(lowest.fold(f64::INFINITY, f64::min)).filter(|lowest| lowest.is_finite()).unwrap_or(height);
    }
    occlusion.ground = Plane::new(up * height, up)?.equation_after(&projection.world_to_view);
    occlusion.ground_opacity = display.contact_shadow;
    Ok(with_effect(pass, Effect::AmbientOcclusion(occlusion), aabb, &projection.world_to_view))
}

/// `None` if there are many instances, or if one has no bounds, as a light that is shown by its shape.
fn aabb_of<'a>(scene: &Scene, instances: impl Iterator<Item = &'a Instance>) -> Option<Aabb> {
    instances
        .enumerate()
        .try_fold(Aabb::EMPTY, |all, (index, instance)| {
            let aabb = scene.world_bounds(instance).ok()?.aabb();
            (index < MAX_BOUNDED_INSTANCES && !aabb.is_empty()).then(|| all.union(aabb))
        })
        .filter(|all| !all.is_empty())
}

/// `None` if the effect touches no pixel.
fn with_effect(mut pass: Pass, effect: Effect, aabb: Option<Aabb>, to_view: &DAffine3) -> Option<Pass> {
    let Rect { origin, size } = pass.viewport;
    let pixel_of = |corner| {
        let clip = pass.projection * to_view.transform_point3(corner).extend(1.0);
        (clip.w > 0.0).then(|| (DVec2::new(clip.x, -clip.y) / clip.w + 1.0) * 0.5 * size.as_dvec2())
    };
    if let Some(pixels) =
        aabb.and_then(|aabb| aabb.corners().into_iter().map(pixel_of).collect::<Option<Vec<_>>>())
    {
        // A point impostor is a few pixels larger than its part.
        let margin = f64::from((effect.reach() + 8.0) * pass.pixel_ratio);
        let start = (pixels.iter().copied().fold(DVec2::INFINITY, DVec2::min) - margin).as_uvec2();
        let end =
            (pixels.iter().copied().fold(DVec2::NEG_INFINITY, DVec2::max) + margin).as_uvec2().min(size);
        start.cmplt(end).all().then_some(())?;
        pass.scissor = Rect { origin: origin + start, size: end - start };
    }
    pass.effect = Some(effect);
    Some(pass)
}

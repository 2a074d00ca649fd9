//! Decides whether a frame uses occlusion culling, and draws its occluders.

use pleach_geometry::Fetcher;
use pleach_scene::batching::{Occlusion, OcclusionBuffer, OcclusionView, Reach, has_strokes};
use pleach_scene::materials::widest_radius;
use pleach_scene::{Scene, SceneError, Subset};

use super::appearance::Styles;
use crate::camera::{DepthRange, Lens};
use crate::display::{DisplayMode, DisplayStyle};

/// A scene with fewer parts is drawn in less time than its occluders take.
const MIN_PARTS: u64 = 512;

/// Whether the scene is worth culling, and its opaque bodies are all drawn, and drawn opaque.
pub(super) fn may_cull(scene: &Scene, styles: &Styles, display: &DisplayStyle) -> bool {
    scene.counts_in(scene.root(), Subset::ALL).is_ok_and(|counts| counts.placed_parts > MIN_PARTS)
        && !matches!(display.mode, DisplayMode::Wireframe | DisplayMode::XRay)
        && styles.filter.is_none()
        && styles.colors.iter().flat_map(|colors| &colors.palette).all(|tint| tint.is_opaque())
}

pub(super) fn draw_occluders<'a>(
    buffer: &'a mut OcclusionBuffer,
    scene: &Scene,
    lens: &Lens,
    display: &DisplayStyle,
    fetcher: &Fetcher,
    is_fine: bool,
) -> Result<Occlusion<'a>, SceneError> {
    let near = DepthRange::limits(lens, scene).near;
    let view = OcclusionView {
        camera: lens.camera(),
        size: lens.picture_size(),
        near,
        clip_planes: lens.clip_planes(),
    };
    buffer.draw_occluders(scene, view, fetcher)?;
    let has_strokes = has_strokes(scene);
    let of_strokes = if has_strokes { widest_radius(scene) * std::f64::consts::SQRT_2 } else { 0.0 };
    let of_edges = if display.mode == DisplayMode::Shaded { 0.0 } else { reach_of_line(display.edge_width) };
    Ok(Occlusion { buffer, reach: Reach { pixels: of_strokes.max(of_edges), has_strokes }, is_fine })
}

/// On a silhouette up to all of a line's width lies on one side, and its antialiased border adds to that.
pub(super) fn reach_of_line(width: f32) -> f64 {
    f64::from(width) + 0.5
}

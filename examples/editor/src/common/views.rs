use pleach::metadata::SHOWN_ANNOTATIONS;
use pleach::{AnnotationId, Scene, StandardView, Target, View};

/// Turns a view to where a model is first seen from. Imported PMI can be read from one side only, which its saved views know.
pub(crate) fn look_from_home(view: &mut View, scene: &Scene) {
    view.look_from(StandardView::Isometric, scene.up_axis());
    let has_graphics = |&id: &AnnotationId| scene.annotation(id).is_ok_and(|own| own.graphics.is_some());
    let shown_by =
        |id| SHOWN_ANNOTATIONS.get(scene, Target::SavedView(id)).ok().flatten().unwrap_or_default();
    let annotated = scene.saved_views().find(|&(id, _)| shown_by(id).iter().any(has_graphics));
    let camera = view.camera();
    let turned = annotated.and_then(|(_, saved)| {
        camera.with_pose(camera.target(), saved.camera.rotation(), camera.distance()).ok()
    });
    view.set_camera(turned.unwrap_or(camera));
}

use pleach_scene::{AnnotationId, Scene, SceneError, Unit};

use super::measurement::Measurement;

/// The [caption](pleach_scene::Annotation::caption) of an annotation in its first use. A dimension is measured for it, and
/// [formatted](crate::Reading::format) in the unit `shown`.
pub fn annotation_text(
    scene: &Scene,
    id: AnnotationId,
    shown: Option<Unit>,
    digits: usize,
) -> Result<String, SceneError> {
    let annotation = scene.annotation(id)?;
    let owner = annotation.uses(scene, id.owner())?.into_iter().next();
    let measured = owner
        .as_ref()
        .and_then(|owner| Measurement::of_annotation(scene, &annotation, owner)?.measure(scene));
    let value = measured.map(|measured| measured.format(scene.unit(), shown, digits));
    Ok(annotation.caption(value, owner.is_none_or(|owner| annotation.is_broken(scene, &owner))))
}

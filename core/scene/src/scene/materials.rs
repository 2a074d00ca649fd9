//! Material lookups for views. Applications do not need this.

use std::sync::{Arc, LazyLock};

use pleach_geometry::{Material, Stamp};

use super::Scene;
use crate::error::SceneError;
use crate::model::MaterialId;

static DEFAULT_MATERIAL: LazyLock<Arc<Material>> = LazyLock::new(Arc::default);

/// The material with this id, or the default material for bodies that have none.
pub fn material_or_default(scene: &Scene, id: Option<MaterialId>) -> &Arc<Material> {
    id.and_then(|id| scene.material(id).ok()).unwrap_or(&DEFAULT_MATERIAL)
}

/// Half the largest line width or point size of any material, in pixels.
pub fn widest_radius(scene: &Scene) -> f64 {
    let widest = scene.graph.widest_stroke.get_or_init(|| {
        let materials = scene.materials().map(|(_, material)| material).chain([&*DEFAULT_MATERIAL]);
        materials.map(|material| material.line_width.max(material.point_size)).fold(0.0, f32::max)
    });
    f64::from(*widest) * 0.5
}

/// Changes whenever one of the scene's materials does, and differs between scenes.
pub fn materials_version(scene: &Scene) -> Stamp {
    scene.graph.materials_version
}

/// Fails if the material's texture could not be read from the document's file.
pub fn check_texture(scene: &Scene, id: MaterialId) -> Result<(), SceneError> {
    let material = scene.material(id)?;
    match material.texture.as_ref().and_then(|texture| texture.failure()) {
        Some(cause) => Err(SceneError::UnreadableTexture {
            material: id,
            name: material.name.clone(),
            cause: cause.clone(),
        }),
        None => Ok(()),
    }
}

//! Material lookups for views. Applications do not need this.

use std::sync::{Arc, LazyLock};

use pleach_geometry::Material;

use super::Scene;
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

mod cast;
mod hit;
mod options;

use pleach_geometry::Ray;

use crate::error::SceneError;
use crate::scene::Scene;

use cast::{RayCast, Wanted};
pub use hit::Hit;
pub use options::RayOptions;

/// # Picking
///
/// Rays meet the triangles and colliders of what is visible and pickable. Lines and points are as wide as a view
/// draws them, so only a view can pick them.
///
/// The cost follows what lies near the ray, not the size of the scene. A ray that passes through the bounds of a
/// million more instances than the scene has links is refused.
impl Scene {
    /// The nearest hit, from either side.
    #[doc(alias("raycast", "SoRayPickAction"))]
    pub fn pick(&self, ray: &Ray) -> Result<Option<Hit>, SceneError> {
        self.pick_with(ray, &RayOptions::default())
    }

    /// The nearest hit that the options allow.
    pub fn pick_with(&self, ray: &Ray, options: &RayOptions) -> Result<Option<Hit>, SceneError> {
        Ok(RayCast::run(self, ray, options, Wanted::Nearest)?.pop())
    }

    /// Every hit that the options allow, nearest first. A ray through a closed mesh has one on the way in and one on
    /// the way out, and a collider gives only the first. More than about a million are refused.
    pub fn pick_all(&self, ray: &Ray, options: &RayOptions) -> Result<Vec<Hit>, SceneError> {
        let mut hits = RayCast::run(self, ray, options, Wanted::All)?.into_vec();
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        Ok(hits)
    }
}

//! Ray picking.

mod cast;
mod hit;
mod options;

use pleach_geometry::{Ray, threads};

use crate::error::SceneError;
use crate::scene::Scene;

use cast::{HitMode, RayCast};
pub use hit::Hit;
pub use options::RayOptions;

const RAYS_PER_JOB: usize = 256;

/// # Picking
///
/// Rays hit the triangles and colliders of visible, pickable instances. Lines and points have a width in pixels, so
/// only a view can pick them.
///
/// The cost depends on the geometry near the ray, not on the size of the scene. A ray that passes through the bounds of
/// a million more instances than the scene has links is refused.
impl Scene {
    /// The nearest hit, on the front or the back of a surface.
    #[doc(alias("raycast", "SoRayPickAction"))]
    pub fn pick(&self, ray: &Ray) -> Result<Option<Hit>, SceneError> {
        self.pick_with(ray, &RayOptions::default())
    }

    /// The nearest hit of each ray, found on all threads.
    pub fn pick_many(&self, rays: &[Ray]) -> Result<Vec<Option<Hit>>, SceneError> {
        let (mut hits, options) = (vec![None; rays.len()], RayOptions::default());
        threads::try_map(rays.chunks(RAYS_PER_JOB).zip(hits.chunks_mut(RAYS_PER_JOB)), |(rays, hits)| {
            rays.iter()
                .zip(hits)
                .try_for_each(|(ray, hit)| self.pick_with(ray, &options).map(|found| *hit = found))
        })?;
        Ok(hits)
    }

    /// The nearest hit that the options allow.
    pub fn pick_with(&self, ray: &Ray, options: &RayOptions) -> Result<Option<Hit>, SceneError> {
        Ok(RayCast::run(self, ray, options, HitMode::Nearest)?.pop())
    }

    /// Every hit that the options allow, nearest first. A ray through a closed mesh has one hit where it enters and one
    /// where it leaves. A collider gives only the first. More than about a million hits give an error.
    pub fn pick_all(&self, ray: &Ray, options: &RayOptions) -> Result<Vec<Hit>, SceneError> {
        let mut hits = RayCast::run(self, ray, options, HitMode::All)?.into_vec();
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        Ok(hits)
    }
}

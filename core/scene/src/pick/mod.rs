mod options;
mod search;
mod within;

use pleach_geometry::Ray;
use pleach_geometry::glam::DVec3;

use crate::{Instance, Scene, SceneError, Subshape};

pub use options::RayOptions;
use search::{Search, Wanted};
pub(crate) use within::Way;

/// Where a pick meets a part.
///
/// ```
/// use pleach::{Ray, glam::DVec3};
///
/// let car = pleach::sample::car();
/// let hit = car.pick(&Ray::new(DVec3::Z * 9000.0, DVec3::NEG_Z)?)?.ok_or("a miss")?;
/// assert!(hit.normal.z > 0.9 && car.path(&hit.instance)?.starts_with('/'));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The use of the part that was hit.
    pub instance: Instance,
    /// The point, in the world.
    pub point: DVec3,
    /// The surface's unit normal in the world, on the side from which the ray came. On a line, a point, an edge or
    /// a vertex, it points back along the ray.
    pub normal: DVec3,
    /// Whether that side is the surface's back: the inside of a solid.
    pub back_face: bool,
    /// The distance from the ray's origin.
    pub distance: f64,
    /// The index of the body in the part.
    pub body: usize,
    /// The index of the triangle, line or point in the body's mesh. A collider, an edge and a vertex have none.
    pub element: Option<u32>,
    /// The id of the triangle's face, if the mesh was given faces.
    pub listed_face: Option<u64>,
    /// The face, edge or vertex, if a pick by pixel asked for its kind.
    pub subshape: Option<Subshape>,
}

/// # Picking
///
/// Rays meet the triangles and colliders of what is visible and pickable. Lines and points are as wide as a view
/// draws them, so only a view can pick them.
///
/// The cost follows what lies near the ray, not the size of the scene. A ray that passes through the bounds of a
/// million more instances than the scene has links is refused.
impl Scene {
    /// The nearest hit, from either side.
    pub fn pick(&self, ray: &Ray) -> Result<Option<Hit>, SceneError> {
        self.pick_with(ray, &RayOptions::default())
    }

    /// The nearest hit that the options allow.
    pub fn pick_with(&self, ray: &Ray, options: &RayOptions) -> Result<Option<Hit>, SceneError> {
        Ok(Search::run(self, ray, options, Wanted::Nearest)?.pop())
    }

    /// Every hit that the options allow, nearest first. A ray through a closed mesh has one on the way in and one on
    /// the way out, and a collider gives only the first. More than about a million are refused.
    pub fn pick_all(&self, ray: &Ray, options: &RayOptions) -> Result<Vec<Hit>, SceneError> {
        let mut hits = Search::run(self, ray, options, Wanted::All)?.into_vec();
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        Ok(hits)
    }
}

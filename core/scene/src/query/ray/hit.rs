use pleach_geometry::SubshapeKind;
use pleach_geometry::glam::DVec3;

use crate::instance::Instance;
use crate::model::{Node, Subshape};

/// The intersection of a pick with a part.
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
    /// The instance of the part that was hit.
    pub instance: Instance,
    /// The point of intersection, in world space.
    pub point: DVec3,
    /// The surface's unit normal in world space, on the side from which the ray came. On a line, a point, an edge or a
    /// vertex, it points back along the ray.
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
    /// The face, edge or vertex, if a pick in a view asked for that kind of subshape.
    pub subshape: Option<Subshape>,
}

impl Hit {
    /// The listed or traced face that was hit. `part` is the node of the hit's instance.
    pub fn face(&self, part: &Node) -> Option<Subshape> {
        let body = part.bodies().get(self.body)?;
        let id = self.listed_face.or_else(|| body.mesh.load().ok()?.subshapes().face_of(self.element?))?;
        Some(Subshape { body: body.id, kind: SubshapeKind::Face, id })
    }
}

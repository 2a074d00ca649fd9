use pleach_geometry::glam::{DVec2, DVec3};
use pleach_scene::UpAxis;

use crate::camera::Lens;

/// The sine of about 3°. Closer to the line of sight than that, an axis or a plane is seen edge-on.
const EDGE_ON_SINE: f64 = 0.05;
/// Toward the horizon, a point goes no farther than this many times its first depth.
const MAX_DEPTH_FACTOR: f64 = 100.0;

/// A drag constraint: where a dragged point may go. Directions are in the world, and may have any length. A zero vector
/// allows no motion.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub enum Constraint {
    /// Parallel to the picture.
    #[default]
    ViewPlane,
    /// Along a direction. Where the axis is seen end-on, dragging upward pushes the point away.
    Axis(DVec3),
    /// In the plane with this normal. Where the plane is seen edge-on, the point moves along the line that the plane
    /// appears as.
    Plane(DVec3),
}

impl Constraint {
    /// Parallel to the ground.
    pub fn ground(up_axis: UpAxis) -> Self {
        Self::Plane(up_axis.up())
    }

    /// How far a point moves when it is dragged by `pixels`. The point stays under the pointer where it can, and the
    /// motion is finite from every angle.
    pub fn motion(self, lens: &Lens, grabbed: DVec3, pixels: DVec2) -> DVec3 {
        let depth = lens.depth_of(grabbed);
        let sideways = lens.pan_offset(pixels, depth);
        // The step along the grabbed point's ray for one unit of depth, and how fast rays diverge with depth.
        let view_ray =
            if lens.is_perspective() { (grabbed - lens.camera().eye()) / depth } else { lens.forward() };
        let spread = if lens.is_perspective() { depth.recip() } else { 0.0 };
        let along = |axis: DVec3| {
            let away = axis.dot(lens.forward());
            let across = axis - view_ray * away;
            if across.length() < EDGE_ON_SINE {
                return axis * away.signum() * -pixels.y * lens.pixel_size(depth);
            }
            let flat = sideways.dot(across) / across.length_squared();
            axis * flat / (1.0 - flat * away * spread).max(MAX_DEPTH_FACTOR.recip())
        };
        let motion = match self {
            Self::ViewPlane => sideways,
            Self::Axis(axis) => along(axis.normalize()),
            Self::Plane(normal) if normal.normalize().dot(view_ray.normalize()).abs() < EDGE_ON_SINE => {
                along(normal.cross(view_ray).normalize())
            }
            Self::Plane(normal) => {
                let deeper = -normal.dot(sideways) / normal.dot(view_ray);
                (sideways + view_ray * deeper) / (1.0 - deeper * spread).max(MAX_DEPTH_FACTOR.recip())
            }
        };
        if motion.is_finite() && lens.pixel_size(depth) > 0.0 { self.restrict(motion) } else { DVec3::ZERO }
    }

    /// The nearest motion that an axis or a plane allows. The view plane only steers the pointer, and allows any
    /// motion.
    pub fn restrict(self, motion: DVec3) -> DVec3 {
        match self {
            Self::ViewPlane => motion,
            Self::Axis(axis) => motion.project_onto_normalized(axis.normalize_or_zero()),
            Self::Plane(normal) => {
                normal.try_normalize().map_or(DVec3::ZERO, |normal| motion.reject_from_normalized(normal))
            }
        }
    }
}

//! Orbit, look and zoom as functions from one camera to the next.

use pleach_geometry::glam::{DMat3, DQuat, DVec2, DVec3};
use pleach_geometry::{Camera, Projection};
use pleach_scene::UpAxis;

use super::Navigation;
use crate::camera::Lens;

/// The range of distances from which frames can be drawn.
const MIN_DISTANCE: f64 = 1e-30;
const MAX_DISTANCE: f64 = 1e30;
/// Nearer than this fraction of the largest coordinate, f64 cannot tell pixels apart.
const MIN_RELATIVE_DISTANCE: f64 = 1e-12;

/// The smallest depth of the point that is zoomed to, as a fraction of the target's depth. The near plane can be at a
/// fifth of that.
const MIN_ANCHOR_DEPTH: f64 = 0.05;

/// Moves a camera within the navigation's limits. A move that would give an invalid camera does nothing.
#[derive(Clone, Copy)]
pub(crate) struct CameraRig<'a> {
    pub(crate) settings: &'a Navigation,
    pub(crate) up_axis: UpAxis,
}

impl CameraRig<'_> {
    /// The nearest camera within the limits.
    pub(crate) fn limited(self, camera: Camera) -> Camera {
        let pitches = &self.settings.pitch_limits;
        let distances = &self.settings.distance_limits;
        let pitch = self.yaw_pitch(camera).y;
        let is_level_enough = (pitch - pitch.clamp(*pitches.start(), *pitches.end())).abs() < 1e-9;
        let camera =
            if is_level_enough { camera } else { self.turntable(camera, camera.target(), DVec2::ZERO) };
        posed(
            camera,
            camera.target(),
            camera.rotation(),
            camera.distance().clamp(*distances.start(), *distances.end()),
        )
    }

    /// Orbits the eye about the pivot, to the right and upward by `by` radians, and removes any roll.
    pub(super) fn turntable(self, camera: Camera, pivot: DVec3, by: DVec2) -> Camera {
        let yaw_pitch = self.yaw_pitch(camera) + by;
        let limits = &self.settings.pitch_limits;
        let pitch = yaw_pitch.y.clamp(*limits.start(), *limits.end());
        rotated_about(
            camera,
            pivot,
            self.basis() * DQuat::from_rotation_y(yaw_pitch.x) * DQuat::from_rotation_x(-pitch),
        )
    }

    /// Looks to the right and upward by `by` radians.
    pub(super) fn look(self, camera: Camera, by: DVec2) -> Camera {
        self.turntable(camera, camera.eye(), -by)
    }

    /// Clamps a zoom factor to the distance limits. A camera that is beyond a limit may stay there.
    pub(super) fn allowed_zoom(self, camera: Camera, anchor: DVec3, factor: f64) -> f64 {
        let limits = &self.settings.distance_limits;
        let distance = camera.distance();
        let min = limits
            .start()
            .max(MIN_DISTANCE)
            .max(anchor.abs().max_element().max(distance) * MIN_RELATIVE_DISTANCE);
        factor.clamp((distance / limits.end().min(MAX_DISTANCE)).min(1.0), (distance / min).max(1.0))
    }

    /// Zooms in by a factor, while the anchor stays where it is in the picture.
    pub(super) fn zoom(self, camera: Camera, anchor: DVec3, factor: f64) -> Camera {
        let factor = self.allowed_zoom(camera, anchor, factor);
        let camera = if factor > 1.0 { self.refocused(camera, anchor) } else { camera };
        let target = camera.target() + (anchor - camera.target()) * (1.0 - factor.recip());
        posed(camera, target, camera.rotation(), camera.distance() / factor)
    }

    /// The same picture with the target nearer, if the anchor would otherwise come to lie before the near plane.
    fn refocused(self, camera: Camera, anchor: DVec3) -> Camera {
        let back = camera.rotation() * DVec3::Z;
        let distance = ((camera.eye() - anchor).dot(back) / MIN_ANCHOR_DEPTH)
            .max(*self.settings.distance_limits.start());
        let is_needed = camera.projection() == Projection::Perspective && distance < camera.distance();
        if is_needed {
            posed(camera, camera.eye() - back * distance, camera.rotation(), distance)
        } else {
            camera
        }
    }

    /// The rotation to the world from a coordinate system in which y is up and the model's front faces along z.
    fn basis(self) -> DQuat {
        DQuat::from_mat3(&DMat3::from_cols(DVec3::X, self.up_axis.up(), self.up_axis.front()))
    }

    fn yaw_pitch(self, camera: Camera) -> DVec2 {
        let DMat3 { x_axis: right, z_axis: back, .. } =
            DMat3::from_quat(self.basis().inverse() * camera.rotation());
        let level = back.x.hypot(back.z);
        // From above or below, only the picture's own axes tell the yaw.
        DVec2::new(
            if level > 1e-3 { back.x.atan2(back.z) } else { (-right.z).atan2(right.x) },
            back.y.atan2(level),
        )
    }
}

/// Orbits as a virtual trackball does that is dragged from one pixel to another.
pub(super) fn arcball(lens: &Lens, pivot: DVec3, pixels: [DVec2; 2]) -> Camera {
    let [from, to] = pixels.map(|pixel| {
        let flat =
            (pixel - lens.center()) * DVec2::new(1.0, -1.0) / (0.45 * lens.picture_size().min_element());
        flat.extend((1.0 - flat.length_squared()).max(0.0).sqrt()).normalize()
    });
    // Unlike `from_rotation_arc`, this does not round the small turns of a slow drag to nothing.
    let axis = to.cross(from);
    let turn = DQuat::from_axis_angle(axis.normalize_or(DVec3::Z), axis.length().atan2(to.dot(from)));
    rotated_about(lens.camera(), pivot, lens.camera().rotation() * turn)
}

/// Gives the camera another rotation, while the pivot stays where it is in the picture.
pub(super) fn rotated_about(camera: Camera, pivot: DVec3, rotation: DQuat) -> Camera {
    let rotation = rotation.normalize();
    let target = pivot + rotation * (camera.rotation().inverse() * (camera.target() - pivot));
    posed(camera, target, rotation, camera.distance())
}

pub(super) fn translated(camera: Camera, by: DVec3) -> Camera {
    posed(camera, camera.target() + by, camera.rotation(), camera.distance())
}

pub(super) fn posed(camera: Camera, target: DVec3, rotation: DQuat, distance: f64) -> Camera {
    camera.with_pose(target, rotation, distance).unwrap_or(camera)
}

//! The camera, its frustum for culling, and the screen-space error that selects levels of detail.

mod frustum;
mod screen_space_error;

use std::f64::consts::PI;

use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::error::{GeometryError, require, require_finite, require_positive};
use crate::spatial::{Bounds, Ray};

pub use frustum::Frustum;
pub use screen_space_error::ScreenSpaceError;

/// Perspective or orthographic projection.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum Projection {
    /// Farther objects appear smaller.
    #[default]
    Perspective,
    /// Parallel lines stay parallel, and objects behind the eye are visible too.
    Orthographic,
}

/// A camera, given by a target point, an orientation and a distance from the target.
///
/// In view space the camera looks along −z, with +y up and +x to the right. Both projections show the same
/// [`height`](Self::height) at the target, so switching between them keeps the apparent size.
///
/// ```
/// use pleach::{Camera, Projection, glam::DVec3};
///
/// let camera = Camera::default().looking_at(DVec3::new(0.0, -4.0, 3.0), DVec3::ZERO, DVec3::Z)?;
/// assert_eq!(camera.distance(), 5.0);
/// pleach::View::new([800, 600]).set_camera(camera.with_projection(Projection::Orthographic));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedCamera")]
pub struct Camera {
    target: DVec3,
    rotation: DQuat,
    distance: f64,
    field_of_view: f64,
    projection: Projection,
    depth_range: Option<(f64, f64)>,
}

#[derive(Deserialize)]
struct UncheckedCamera {
    target: DVec3,
    rotation: DQuat,
    distance: f64,
    field_of_view: f64,
    projection: Projection,
    depth_range: Option<(f64, f64)>,
}

impl TryFrom<UncheckedCamera> for Camera {
    type Error = GeometryError;

    fn try_from(read: UncheckedCamera) -> Result<Self, GeometryError> {
        let posed = Self::default().with_pose(read.target, read.rotation, read.distance)?;
        posed
            .with_projection(read.projection)
            .with_field_of_view(read.field_of_view)?
            .with_depth_range(read.depth_range)
    }
}

impl Default for Camera {
    /// A perspective camera at the origin that looks along −z, with a field of view of 30°.
    fn default() -> Self {
        Self {
            target: DVec3::NEG_Z,
            rotation: DQuat::IDENTITY,
            distance: 1.0,
            field_of_view: PI / 6.0,
            projection: Projection::Perspective,
            depth_range: None,
        }
    }
}

impl Camera {
    /// Moves the camera to `eye` and turns it to `target`, with `up` as nearly upward as it can be.
    #[doc(alias = "lookAt")]
    pub fn looking_at(self, eye: DVec3, target: DVec3, up: DVec3) -> Result<Self, GeometryError> {
        require_finite(eye.is_finite() && target.is_finite() && up.is_finite(), "a camera's pose")?;
        let distance = eye.distance(target);
        require_positive(distance, "the distance from a camera to its target")?;
        Self { target, distance, ..self }.looking_along(target - eye, up)
    }

    /// Turns the camera about its target to look in a direction, with `up` as nearly upward as it can be.
    pub fn looking_along(self, direction: DVec3, up: DVec3) -> Result<Self, GeometryError> {
        require_finite(direction.is_finite() && up.is_finite(), "a camera's pose")?;
        require_positive(direction.length(), "the length of a camera's direction")?;
        let back = -direction.normalize();
        let right = up.normalize_or_zero().cross(back);
        require(right.length() > 1e-9, "a camera's up direction", "across the line of sight")?;
        let right = right.normalize();
        let rotation = DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)).normalize();
        Ok(Self { rotation, ..self })
    }

    /// Sets the [`target`](Self::target), [`rotation`](Self::rotation) and [`distance`](Self::distance).
    pub fn with_pose(self, target: DVec3, rotation: DQuat, distance: f64) -> Result<Self, GeometryError> {
        require_finite(target.is_finite(), "a camera's pose")?;
        require((rotation.length() - 1.0).abs() < 1e-6, "a camera's rotation", "a unit quaternion")?;
        require_positive(distance, "the distance from a camera to its target")?;
        Ok(Self { target, rotation, distance, ..self })
    }

    /// Switches the projection.
    #[must_use]
    pub fn with_projection(self, projection: Projection) -> Self {
        Self { projection, ..self }
    }

    /// Sets the vertical field of view, in radians.
    pub fn with_field_of_view(self, radians: f64) -> Result<Self, GeometryError> {
        require(radians > 0.0 && radians < PI, "a field of view", "between 0 and π radians")?;
        Ok(Self { field_of_view: radians, ..self })
    }

    /// Moves the eye along the line of sight until the picture is `height` high at the target.
    pub fn with_height(self, height: f64) -> Result<Self, GeometryError> {
        let distance = height * 0.5 / self.tan_half_fov();
        require_positive(distance, "the height that a camera shows")?;
        Ok(Self { distance, ..self })
    }

    /// Fixes the near and far clipping planes, as distances in front of the eye. `None`, the default, fits them to
    /// the contents of each frame.
    pub fn with_depth_range(self, range: Option<(f64, f64)>) -> Result<Self, GeometryError> {
        if let Some((near, far)) = range {
            require(0.0 < near && near < far && far.is_finite(), "a depth range", "0 < near < far < ∞")?;
        }
        Ok(Self { depth_range: range, ..self })
    }

    /// Zooms to fit: keeps the orientation and moves the camera so that `bounds` fill the picture, with a small
    /// margin. `aspect` is the picture's width divided by its height. Empty bounds change nothing, and a single
    /// point is only centred.
    #[doc(alias("zoom to fit", "FitAll", "viewAll"))]
    #[must_use]
    pub fn fitted(self, bounds: &Bounds, aspect: f64) -> Self {
        self.fitted_to_shape(|direction| bounds.extent_along(direction), aspect)
    }

    /// [`fitted`](Self::fitted) for any shape, given by its support function: the greatest `direction.dot(point)`
    /// among its points. The function is called for six directions.
    #[doc(hidden)]
    #[must_use]
    pub fn fitted_to_shape(self, mut extent_along: impl FnMut(DVec3) -> f64, aspect: f64) -> Self {
        const FILL: f64 = 0.9;
        let slope = DVec2::new(aspect, 1.0) * self.tan_half_fov() * FILL;
        let is_perspective = self.projection == Projection::Perspective;
        // The midpoint between two opposite planes that touch the shape, and half the distance between them.
        let mut fit_axis = |axis: DVec3, tilt: f64| {
            let tilt = DVec3::Z * if is_perspective { tilt } else { 0.0 };
            let [above, below] = [axis, -axis].map(|side| extent_along(self.rotation * (side + tilt)));
            ((above - below) * 0.5, (above + below) * 0.5)
        };
        let [(x, half_width), (y, half_height), (z, half_depth)] =
            [fit_axis(DVec3::X, slope.x), fit_axis(DVec3::Y, slope.y), fit_axis(DVec3::Z, 0.0)];
        let target = self.rotation * DVec3::new(x, y, z);
        if !(target.is_finite() && aspect > 0.0) {
            return self;
        }
        let needed = (DVec2::new(half_width, half_height) / slope).max_element();
        let distance = if is_perspective { (needed - z).max(half_depth / FILL) } else { needed };
        // Rounding gives a single point a tiny size.
        let has_size = distance > target.length() * 1e-13 && distance.is_normal();
        Self { target, distance: if has_size { distance } else { self.distance }, ..self }
    }

    /// The camera's position.
    pub fn eye(&self) -> DVec3 {
        self.target + self.rotation * DVec3::Z * self.distance
    }

    /// The point in the middle of the picture that the camera looks at.
    pub fn target(&self) -> DVec3 {
        self.target
    }

    /// The rotation from view space to the world.
    pub fn rotation(&self) -> DQuat {
        self.rotation
    }

    /// The distance from the eye to the target.
    pub fn distance(&self) -> f64 {
        self.distance
    }

    /// The vertical field of view, in radians.
    pub fn field_of_view(&self) -> f64 {
        self.field_of_view
    }

    /// The projection.
    pub fn projection(&self) -> Projection {
        self.projection
    }

    /// The near and far planes, if they are fixed.
    pub fn depth_range(&self) -> Option<(f64, f64)> {
        self.depth_range
    }

    /// The height of the picture at the target, in world units.
    pub fn height(&self) -> f64 {
        2.0 * self.distance * self.tan_half_fov()
    }

    /// The transform from the world to view space.
    pub fn world_to_view(&self) -> DAffine3 {
        let rotation = DMat3::from_quat(self.rotation.inverse());
        DAffine3::from_mat3_translation(rotation, -(rotation * self.target) - DVec3::Z * self.distance)
    }

    /// The ray through a point of the picture, starting in the plane of the eye. An orthographic view also shows
    /// objects behind that plane.
    ///
    /// The picture's middle is (0, 0), its top edge is y = 1 and its right edge is x = width / height.
    pub fn ray_through(&self, point: DVec2) -> Result<Ray, GeometryError> {
        let sideways = self.rotation * (point * self.height() * 0.5).extend(0.0);
        let forward = self.rotation * DVec3::NEG_Z * self.distance;
        match self.projection {
            Projection::Perspective => Ray::new(self.eye(), forward + sideways),
            Projection::Orthographic => Ray::new(self.eye() + sideways, forward),
        }
    }

    fn tan_half_fov(&self) -> f64 {
        (self.field_of_view * 0.5).tan()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Aabb;

    fn project(camera: &Camera, point: DVec3) -> DVec2 {
        let in_view = camera.world_to_view().transform_point3(point);
        let shrink =
            if camera.projection == Projection::Perspective { camera.distance / -in_view.z } else { 1.0 };
        in_view.truncate() * shrink / (camera.height() * 0.5)
    }

    fn oblique(projection: Projection) -> Camera {
        let camera = Camera::default().with_projection(projection);
        camera.looking_at(DVec3::new(3.0, -4.0, 2.0), DVec3::ZERO, DVec3::Z).unwrap()
    }

    #[test]
    fn a_fitted_box_fills_the_picture_without_leaving_it() {
        let aabb = Aabb { min: DVec3::new(100.0, 0.0, 0.0), max: DVec3::new(140.0, 5.0, 9.0) };
        for projection in [Projection::Perspective, Projection::Orthographic] {
            for aspect in [0.4, 1.0, 2.5] {
                let camera = oblique(projection).fitted(&aabb.into(), aspect);
                let edge = |corner| (project(&camera, corner).abs() / DVec2::new(aspect, 1.0)).max_element();
                let outermost = aabb.corners().map(edge).into_iter().fold(0.0, f64::max);
                assert!((outermost - 0.9).abs() < 1e-9, "{projection:?} {aspect}: {outermost}");
            }
        }
    }

    #[test]
    fn fitting_nothing_or_a_point_keeps_the_distance() {
        let camera = oblique(Projection::Perspective);
        assert_eq!(camera.fitted(&Bounds::EMPTY, 1.0), camera);
        let centred = camera.fitted(&Aabb::around([DVec3::X]).into(), 1.0);
        assert!(centred.target().abs_diff_eq(DVec3::X, 1e-14));
        assert_eq!(centred.distance(), camera.distance());
    }

    #[test]
    fn a_ray_passes_through_its_point_of_the_picture() {
        for projection in [Projection::Perspective, Projection::Orthographic] {
            let camera = oblique(projection);
            let point = DVec2::new(0.7, -0.3);
            let ray = camera.ray_through(point).unwrap();
            assert!(project(&camera, ray.at(9.0)).abs_diff_eq(point, 1e-12));
        }
    }

    #[test]
    fn impossible_poses_are_refused() {
        let camera = Camera::default();
        assert!(camera.looking_at(DVec3::X, DVec3::X, DVec3::Z).is_err());
        assert!(camera.looking_at(DVec3::Z, DVec3::ZERO, DVec3::Z).is_err());
        assert!(camera.looking_at(DVec3::NAN, DVec3::ZERO, DVec3::Z).is_err());
        assert!(camera.with_field_of_view(40.0).is_err());
        assert!(camera.with_depth_range(Some((2.0, 1.0))).is_err());
    }
}

use pleach_geometry::Camera;
use pleach_geometry::glam::DVec3;
use pleach_scene::UpAxis;

/// A standard view orientation: a side from which to look at a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum StandardView {
    /// From the front, the right and above in equal measure.
    #[default]
    Isometric,
    /// From −y where z is up, and from +z where y is up.
    Front,
    /// Opposite the front.
    Back,
    /// From −x.
    Left,
    /// From +x.
    Right,
    /// From above, with +x to the right.
    Top,
    /// From below, with +x to the right.
    Bottom,
}

impl StandardView {
    /// The camera, turned about its target to look from this side.
    #[must_use]
    pub fn turn(self, camera: Camera, up_axis: UpAxis) -> Camera {
        let up = up_axis.up();
        let front = up_axis.front();
        let (toward_eye, upward) = match self {
            Self::Isometric => (front + DVec3::X + up, up),
            Self::Front => (front, up),
            Self::Back => (-front, up),
            Self::Left => (DVec3::NEG_X, up),
            Self::Right => (DVec3::X, up),
            Self::Top => (up, -front),
            Self::Bottom => (-up, front),
        };
        camera.looking_along(-toward_eye, upward).expect("each side's up lies across its line of sight")
    }
}

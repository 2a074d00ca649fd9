//! The home button and the four turn arrows around the view cube.

use std::f64::consts::FRAC_PI_2;

use pleach_geometry::glam::{DQuat, DVec2, DVec3};
use pleach_geometry::{Camera, Color, GeometryError};
use pleach_scene::UpAxis;
use pleach_view::{Inset, Lens, Painter, StandardView};

/// How near its middle a click hits a button, in pixels.
const RADIUS: f64 = 10.0;
const HOUSE: [[f64; 2]; 7] =
    [[0.0, -7.0], [8.0, 0.0], [5.0, 0.0], [5.0, 7.0], [-5.0, 7.0], [-5.0, 0.0], [-8.0, 0.0]];

/// A button beside the [`ViewCube`](crate::ViewCube).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CubeButton {
    /// Flies to where the whole model is seen from the home side.
    Home,
    /// Takes the camera a quarter turn to the left, about the up axis.
    Left,
    /// Likewise to the right.
    Right,
    /// Takes the camera a quarter turn up, at most to the top.
    Up,
    /// Likewise down.
    Down,
}

impl CubeButton {
    pub(super) const ALL: [Self; 5] = [Self::Home, Self::Left, Self::Right, Self::Up, Self::Down];

    /// The pixel at the button's middle.
    pub fn position(self, inset: &Inset, lens: &Lens) -> DVec2 {
        let radius = f64::from(inset.side) * 0.5;
        inset.project(lens, DVec3::ZERO)
            + self.direction() * (radius + if self == Self::Home { -4.0 } else { 7.0 })
    }

    pub(super) fn at(pixel: DVec2, inset: &Inset, lens: &Lens) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|button| inset.fits(lens) && button.position(inset, lens).distance(pixel) <= RADIUS)
    }

    pub(super) fn draw(
        self,
        painter: &mut Painter<'_>,
        inset: &Inset,
        lens: &Lens,
        [fill, outline]: [Color; 2],
    ) {
        let out = self.direction();
        let offsets = match self {
            Self::Home => HOUSE.map(DVec2::from).to_vec(),
            _ => vec![out * 4.0, out.perp() * 7.0 - out * 3.5, out.perp() * -7.0 - out * 3.5],
        };
        let corners = Vec::from_iter(offsets.into_iter().map(|offset| self.position(inset, lens) + offset));
        painter.fill(&corners, fill);
        painter.outline(&corners, outline, 1.0);
    }

    pub(super) fn turned(
        self,
        camera: Camera,
        home: Option<DQuat>,
        up_axis: UpAxis,
    ) -> Result<Camera, GeometryError> {
        let rotation = camera.rotation();
        let from_top = (rotation * DVec3::Z).angle_between(up_axis.up());
        let tilted = |angle: f64| rotation * DQuat::from_rotation_x(angle);
        let turned = match self {
            Self::Home => home.unwrap_or(StandardView::Isometric.turn(camera, up_axis).rotation()),
            Self::Left | Self::Right => {
                DQuat::from_axis_angle(up_axis.up(), self.direction().x * FRAC_PI_2) * rotation
            }
            Self::Up => tilted(-from_top.min(FRAC_PI_2)),
            Self::Down => tilted((2.0 * FRAC_PI_2 - from_top).min(FRAC_PI_2)),
        };
        camera.with_pose(camera.target(), turned.normalize(), camera.distance())
    }

    /// From the cube's middle, with y downward.
    fn direction(self) -> DVec2 {
        match self {
            Self::Home => DVec2::NEG_ONE,
            Self::Left => DVec2::NEG_X,
            Self::Right => DVec2::X,
            Self::Up => DVec2::NEG_Y,
            Self::Down => DVec2::Y,
        }
    }
}

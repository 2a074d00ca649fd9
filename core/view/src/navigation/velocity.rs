//! Navigation by held keys and axes.

use std::f64::consts::FRAC_PI_2;
use std::time::Duration;

use pleach_geometry::glam::{DQuat, DVec2, DVec3};
use pleach_geometry::{Camera, Projection};

use super::Orbit;
use super::rig::{CameraRig, rotated_about, translated};
use crate::input::{Input, actions};

const RADIANS_PER_SECOND: f64 = FRAC_PI_2;
const PICTURE_HEIGHTS_PER_SECOND: f64 = 0.75;
const ZOOM_STEPS_PER_SECOND: f64 = 8.0;
/// Turning while flying makes a curve. Steps of this length follow the same curve at any frame rate.
const TIME_STEP: Duration = Duration::from_millis(1);

/// The values of the actions that move the camera for as long as they are held.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(crate) struct CameraVelocity {
    orbit: DVec2,
    look: DVec2,
    pan: DVec2,
    roll: f64,
    zoom: f64,
    /// To the right, upward and forward.
    fly: DVec3,
}

impl CameraVelocity {
    /// `None` at rest.
    pub(crate) fn of(input: &Input) -> Option<Self> {
        // The navigator pans and orbits by the wheel's steps itself.
        let pair = |right, up| DVec2::new(input.held_value(right), input.held_value(up));
        let fly = DVec3::from(
            [actions::FLY_RIGHT, actions::FLY_UP, actions::FLY_FORWARD].map(|action| input.value(action)),
        );
        let result = Self {
            orbit: pair(actions::ORBIT_RIGHT, actions::ORBIT_UP),
            look: DVec2::new(input.value(actions::LOOK_RIGHT), input.value(actions::LOOK_UP)),
            pan: pair(actions::PAN_RIGHT, actions::PAN_UP),
            roll: input.value(actions::ROLL_RIGHT),
            zoom: input.value(actions::ZOOM_IN),
            // Two keys are no faster than one.
            fly: fly.normalize_or_zero() * fly.abs().max_element(),
        };
        (result != Self::default()).then_some(result)
    }

    pub(crate) fn apply(self, rig: CameraRig<'_>, camera: Camera, time: Duration) -> Camera {
        let steps = time.div_duration_f64(TIME_STEP).ceil();
        (0..steps as u32).fold(camera, |camera, _| self.step(rig, camera, time.as_secs_f64() / steps))
    }

    fn step(mut self, rig: CameraRig<'_>, mut camera: Camera, seconds: f64) -> Camera {
        let angle = RADIANS_PER_SECOND * seconds;
        if rig.settings.orbit == Orbit::Arcball {
            let turn = DQuat::from_scaled_axis(DVec3::new(-self.orbit.y, self.orbit.x, self.roll) * angle);
            camera = rotated_about(camera, camera.target(), camera.rotation() * turn);
        } else if self.orbit != DVec2::ZERO {
            camera = rig.turntable(camera, camera.target(), self.orbit * angle);
        }
        if self.look != DVec2::ZERO {
            camera = rig.look(camera, self.look * angle);
        }
        if camera.projection() == Projection::Orthographic {
            self.zoom += std::mem::take(&mut self.fly.z);
        }
        let flown =
            camera.rotation() * DVec3::new(self.fly.x, 0.0, -self.fly.z) + rig.up_axis.up() * self.fly.y;
        let velocity = flown * rig.settings.fly_speed * camera.distance()
            + camera.rotation() * self.pan.extend(0.0) * PICTURE_HEIGHTS_PER_SECOND * camera.height();
        camera = translated(camera, velocity * seconds);
        rig.zoom(
            camera,
            camera.target(),
            rig.settings.zoom_step.powf(self.zoom * ZOOM_STEPS_PER_SECOND * seconds),
        )
    }
}

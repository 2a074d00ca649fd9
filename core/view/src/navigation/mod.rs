//! Camera navigation: orbit, pan, zoom, fly, standard views and zoom to fit.

mod flight;
mod navigator;
mod rig;
mod standard_view;
mod velocity;
mod zoom_to_fit;

use std::f64::consts::FRAC_PI_2;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::error::{ViewError, require, require_positive};

pub(crate) use flight::Flight;
pub(crate) use navigator::Navigator;
pub(crate) use rig::CameraRig;
pub use standard_view::StandardView;
pub(crate) use velocity::CameraVelocity;
pub(crate) use zoom_to_fit::zoom_to_fit;

/// The camera controls: how input orbits, pans, zooms and flies a view's camera. The view's
/// [`Bindings`](crate::Bindings) say which input.
///
/// ```
/// use pleach::{Navigation, Orbit, Pivot, View};
///
/// View::new([800, 600]).set_navigation(Navigation::default().with_orbit(Orbit::Arcball).with_pivot(Pivot::Pointer))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Navigation {
    /// Whether input moves the camera at all.
    pub is_enabled: bool,
    /// How a drag orbits.
    pub orbit: Orbit,
    /// What a drag orbits about.
    pub pivot: Pivot,
    /// The radians for each pixel of a turntable's drag: 0.4° by default.
    pub orbit_speed: f64,
    /// The zoom factor for one notch of the wheel: 1.12 by default.
    pub zoom_step: f64,
    /// The flying speed, in distances to the target per second: 1 by default.
    pub fly_speed: f64,
    /// How long the camera takes to reach a standard view, a fit or another camera: 0.3 s by default.
    pub flight_time: Duration,
    /// The eye's height above the target's horizon, in radians. By default, from straight below to straight above.
    pub pitch_limits: RangeInclusive<f64>,
    /// The eye's distance from the target. By default, any.
    pub distance_limits: RangeInclusive<f64>,
}

/// How a drag orbits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Orbit {
    /// About the scene's up axis and over the top, with no roll.
    #[default]
    Turntable,
    /// A virtual trackball, as if the model lay in a ball that fills the picture. Outside its rim, a drag rolls.
    Arcball,
}

/// What a drag orbits about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
#[non_exhaustive]
pub enum Pivot {
    /// The camera's target.
    #[default]
    Target,
    /// The point under the pointer when the drag began, or the target if there was none.
    Pointer,
}

impl Navigation {
    /// Sets [`orbit`](Self::orbit).
    #[must_use]
    pub fn with_orbit(self, orbit: Orbit) -> Self {
        Self { orbit, ..self }
    }

    /// Sets [`pivot`](Self::pivot).
    #[must_use]
    pub fn with_pivot(self, pivot: Pivot) -> Self {
        Self { pivot, ..self }
    }

    /// Sets [`pitch_limits`](Self::pitch_limits).
    #[must_use]
    pub fn with_pitch_limits(self, pitch_limits: RangeInclusive<f64>) -> Self {
        Self { pitch_limits, ..self }
    }

    /// Sets [`distance_limits`](Self::distance_limits).
    #[must_use]
    pub fn with_distance_limits(self, distance_limits: RangeInclusive<f64>) -> Self {
        Self { distance_limits, ..self }
    }

    pub(crate) fn validate(&self) -> Result<(), ViewError> {
        require_positive(self.orbit_speed, "the speed of orbiting")?;
        require_positive(self.fly_speed, "the speed of flying")?;
        require(self.zoom_step > 1.0 && self.zoom_step.is_finite(), "a zoom step", "above 1 and finite")?;
        let (lowest, highest) = self.pitch_limits.clone().into_inner();
        let (min, max) = self.distance_limits.clone().into_inner();
        let is_upright = -FRAC_PI_2 <= lowest && lowest <= highest && highest <= FRAC_PI_2;
        require(is_upright, "the limits of pitch", "from −π/2 to π/2 radians, the lesser first")?;
        let is_distance = 0.0 <= min && min <= max && min.is_finite() && max > 0.0;
        require(is_distance, "the limits of distance", "zero or more, the lesser first")
    }
}

impl Default for Navigation {
    fn default() -> Self {
        Self {
            is_enabled: true,
            orbit: Orbit::default(),
            pivot: Pivot::default(),
            orbit_speed: 0.4f64.to_radians(),
            zoom_step: 1.12,
            fly_speed: 1.0,
            flight_time: Duration::from_millis(300),
            pitch_limits: -FRAC_PI_2..=FRAC_PI_2,
            distance_limits: 0.0..=f64::INFINITY,
        }
    }
}

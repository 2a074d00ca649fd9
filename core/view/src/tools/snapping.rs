use pleach_geometry::SubshapeKind;
use pleach_geometry::glam::{DVec2, DVec3};
use pleach_scene::Scene;

use super::constraint::Constraint;
use crate::camera::Lens;
use crate::error::ViewError;
use crate::picking::{PickOptions, Picker, Snap, SnapKind};

/// What a drag snaps to. By default, nothing. A step that is not positive and finite is ignored.
///
/// ```
/// let snapping = pleach::Snapping::default().with_grid(5.0).with_scale(0.25);
/// assert_eq!((snapping.snap_length(13.0), snapping.snap_scale(1.3)), (15.0, 1.25));
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Snapping {
    /// The spacing of the grid, in world units.
    pub grid: Option<f64>,
    /// The step of angles, in radians.
    pub angle: Option<f64>,
    /// The step of scale factors.
    pub scale: Option<f64>,
    /// The kinds of point on a part that attract the pointer.
    pub targets: Vec<SnapKind>,
    /// From how many pixels away the targets attract the pointer: 10 by default, and at most 100.
    pub tolerance: f64,
}

impl Snapping {
    /// Sets [`grid`](Self::grid).
    #[must_use]
    pub fn with_grid(self, spacing: f64) -> Self {
        Self { grid: Some(spacing), ..self }
    }

    /// Sets [`angle`](Self::angle).
    #[must_use]
    pub fn with_angle(self, step: f64) -> Self {
        Self { angle: Some(step), ..self }
    }

    /// Sets [`scale`](Self::scale).
    #[must_use]
    pub fn with_scale(self, step: f64) -> Self {
        Self { scale: Some(step), ..self }
    }

    /// Sets [`targets`](Self::targets).
    #[must_use]
    pub fn with_targets(self, targets: impl IntoIterator<Item = SnapKind>) -> Self {
        Self { targets: targets.into_iter().collect(), ..self }
    }

    /// Rounds a length to a whole number of grid steps.
    pub fn snap_length(&self, length: f64) -> f64 {
        round(length, self.grid)
    }

    /// The nearest point of the grid.
    pub fn snap_point(&self, point: DVec3) -> DVec3 {
        point.map(|coordinate| self.snap_length(coordinate))
    }

    /// Rounds a motion to whole grid steps. The steps are counted along the constraint's axis if it has one, and
    /// otherwise along the world's axes.
    pub fn snap_motion(&self, motion: DVec3, constraint: Constraint) -> DVec3 {
        match constraint {
            Constraint::Axis(axis) => {
                axis.normalize_or_zero() * self.snap_length(motion.dot(axis.normalize_or_zero()))
            }
            _ => constraint.restrict(self.snap_point(motion)),
        }
    }

    /// Rounds an angle to a whole number of steps.
    pub fn snap_angle(&self, radians: f64) -> f64 {
        round(radians, self.angle)
    }

    /// The nearest factor that is a whole number of steps from 1. The factor is never rounded to zero or across it.
    pub fn snap_scale(&self, factor: f64) -> f64 {
        let Some(step) = self.scale.filter(|&step| is_step(step)) else { return factor };
        let min = 1.0 - ((1.0 - 1e-9) / step).floor() * step;
        (1.0 + round(factor.abs() - 1.0, self.scale)).max(min).copysign(factor)
    }

    /// The point on a part that a pixel snaps to, among the geometry that the options include.
    pub fn find(
        &self,
        lens: &Lens,
        scene: &Scene,
        pixel: impl Into<DVec2>,
        options: &PickOptions,
    ) -> Result<Option<Snap>, ViewError> {
        self.find_from(None, lens, scene, pixel, options)
    }

    /// As [`find`](Self::find), for the point that follows another. That point attracts nothing, and the feet of its
    /// perpendiculars do.
    pub fn find_from(
        &self,
        from: impl Into<Option<DVec3>>,
        lens: &Lens,
        scene: &Scene,
        pixel: impl Into<DVec2>,
        options: &PickOptions,
    ) -> Result<Option<Snap>, ViewError> {
        if self.targets.is_empty() {
            return Ok(None);
        }
        let needs_face =
            |kind: &SnapKind| matches!(kind, SnapKind::Face | SnapKind::Axis | SnapKind::Perpendicular);
        let kind = if self.targets.iter().any(needs_face) { SubshapeKind::Face } else { SubshapeKind::Edge };
        let options = options.clone().with_tolerance(self.tolerance).with_subshapes([kind]);
        Picker::new(lens, &lens.shown(scene), &options)?.snap(pixel.into(), &self.targets, from.into())
    }
}

impl Default for Snapping {
    fn default() -> Self {
        Self { grid: None, angle: None, scale: None, targets: Vec::new(), tolerance: 10.0 }
    }
}

fn is_step(step: f64) -> bool {
    step > 0.0 && step.is_normal()
}

fn round(value: f64, step: Option<f64>) -> f64 {
    step.filter(|&step| is_step(step)).map_or(value, |step| (value / step).round() * step)
}

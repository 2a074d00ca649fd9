//! The held handle, which converts a drag or a typed value to a motion.

use std::f64::consts::TAU;

use pleach_geometry::glam::{DVec2, DVec3};
use pleach_view::{Constraint, Context, Drag, Lens, Press, Snap, Snapping, ViewError, actions};

use super::layout::{RING_RADIUS, screen_direction};
use super::numeric_input::NumericInput;
use super::{CoordinateSystem, Handle, HandleSet, Motion};

/// A ring is edge-on if the cosine between its axis and the view direction is below this. It is then rolled like a
/// wheel, since intersecting its plane would give unstable angles.
const EDGE_ON_COSINE: f64 = 0.3;
/// The smallest scale factor that a drag can give.
const MIN_SCALE_FACTOR: f64 = 1e-3;

#[derive(Debug)]
pub(super) struct ActiveHandle {
    pub(super) handle: Handle,
    pub(super) system: CoordinateSystem,
    pub(super) drag: Drag,
    pub(super) typed_input: NumericInput,
    pub(super) snap: Option<Snap>,
    pub(super) accepted: Option<Motion>,
    /// The point of the handle's axis or plane that was pressed.
    pub(super) grabbed: DVec3,
    /// The offset in pixels from `grabbed` to the press.
    grab_offset: DVec2,
    /// The axis of a ring.
    pub(super) axis: DVec3,
    is_edge_on: bool,
    /// The last angle, from which the number of full turns follows.
    last_angle: f64,
    size: f64,
}

impl ActiveHandle {
    pub(super) fn new(
        handle: Handle,
        system: CoordinateSystem,
        size: f64,
        press: &Press,
        context: &Context<'_>,
    ) -> Option<Self> {
        let lens = context.lens;
        let drag = Drag::new(press, context.input)?;
        let view_direction = lens.sight(system.pivot);
        let axis = handle.axis().map_or(-view_direction, |axis| system.axes.col(axis));
        let is_edge_on = axis.dot(view_direction).abs() < EDGE_ON_COSINE;
        let from_pivot = drag.origin() - lens.project(system.pivot)?.pixel;
        let mut grabbed =
            system.pivot + constraint(handle, &system, axis).motion(lens, system.pivot, from_pivot);
        if is_edge_on && matches!(handle, Handle::Ring(_)) {
            let radius = size * RING_RADIUS * lens.pixel_size(lens.depth_of(system.pivot));
            grabbed = system.pivot - view_direction.reject_from_normalized(axis).normalize() * radius;
        }
        Some(Self {
            grab_offset: drag.origin() - lens.project(grabbed)?.pixel,
            typed_input: NumericInput::new(handle.value_axes().len()),
            snap: None,
            accepted: None,
            last_angle: 0.0,
            handle,
            system,
            drag,
            grabbed,
            axis,
            is_edge_on,
            size,
        })
    }

    pub(super) fn is_engaged(&self) -> bool {
        self.handle.takes_clicks() || self.drag.is_dragging()
    }

    pub(super) fn motion(&mut self, set: &HandleSet<'_>, context: &Context<'_>) -> Result<Motion, ViewError> {
        self.snap = None;
        if !self.typed_input.is_empty() || !self.drag.is_dragging() {
            return Ok(self.typed());
        }
        let lens = context.lens;
        let snapping = self.snapping(set.snapping, context);
        Ok(match self.handle {
            Handle::Arrow(_) | Handle::Plane(_) | Handle::ViewPlane => {
                if !snapping.targets.is_empty() {
                    let mut options = context.picking.clone();
                    (set.exclude_from_snapping)(context.document.scene(), &mut options);
                    self.snap =
                        snapping.find(lens, context.document.scene(), self.drag.position(), &options)?;
                }
                self.translation(lens, &snapping)
            }
            Handle::Ring(_) | Handle::ViewRing => {
                self.last_angle = self.angle(lens).unwrap_or(self.last_angle);
                Motion::Rotation { axis: self.axis, angle: snapping.snap_angle(self.last_angle) }
            }
            Handle::Trackball => {
                let offset = self.drag.offset();
                let axis =
                    lens.camera().rotation() * DVec3::new(offset.y, offset.x, 0.0).normalize_or(DVec3::X);
                Motion::Rotation {
                    axis,
                    angle: snapping.snap_angle(offset.length() / (self.size * RING_RADIUS)),
                }
            }
            Handle::Stretch(_) | Handle::Uniform => {
                self.scale(snapping.snap_scale(self.factor(lens).unwrap_or(1.0).max(MIN_SCALE_FACTOR)))
            }
        })
    }

    fn typed(&self) -> Motion {
        match self.handle {
            Handle::Ring(_) | Handle::ViewRing => Motion::Rotation {
                axis: self.axis,
                angle: self.typed_input.value(0).unwrap_or(0.0).to_radians(),
            },
            // Typing 0.5 passes through 0, which would flatten the part.
            Handle::Stretch(_) | Handle::Uniform => {
                self.scale(self.typed_input.value(0).filter(|&factor| factor != 0.0).unwrap_or(1.0))
            }
            _ => {
                let along =
                    |(field, axis)| self.system.axes.col(axis) * self.typed_input.value(field).unwrap_or(0.0);
                Motion::Translation(
                    self.handle.value_axes().into_iter().flatten().enumerate().map(along).sum(),
                )
            }
        }
    }

    /// While the switch-snapping action is held, increments are turned off if they are set, and turned on if they are
    /// not.
    fn snapping(&self, given: &Snapping, context: &Context<'_>) -> Snapping {
        if !context.input.actions().is_held(actions::SWITCH_SNAPPING) {
            return given.clone();
        }
        let mut switched = Snapping::default();
        let pixel = context.lens.pixel_size(context.lens.depth_of(self.system.pivot));
        switched.grid = (given.grid.is_none() && given.targets.is_empty())
            .then(|| 10_f64.powf((pixel * 5.0).log10().ceil()));
        switched.angle = given.angle.is_none().then_some(15_f64.to_radians());
        switched.scale = given.scale.is_none().then_some(0.1);
        switched
    }

    fn translation(&self, lens: &Lens, snapping: &Snapping) -> Motion {
        let constraint = constraint(self.handle, &self.system, self.axis);
        let axes = self.system.axes;
        let components = match &self.snap {
            Some(snap) => axes.inverse() * constraint.restrict(snap.hit.point - self.system.pivot),
            None => {
                // The camera may have moved since the press.
                let pixels =
                    lens.project(self.grabbed).map(|at| self.drag.position() - self.grab_offset - at.pixel);
                snapping.snap_point(
                    axes.inverse() * constraint.motion(lens, self.grabbed, pixels.unwrap_or_default()),
                )
            }
        };
        Motion::Translation(
            self.handle
                .value_axes()
                .into_iter()
                .flatten()
                .map(|axis| axes.col(axis) * components[axis])
                .sum(),
        )
    }

    fn angle(&self, lens: &Lens) -> Option<f64> {
        let pivot = self.system.pivot;
        if self.is_edge_on {
            let rolling = screen_direction(lens, pivot, lens.sight(pivot).cross(self.axis))?;
            return Some(self.drag.offset().dot(rolling) / (self.size * RING_RADIUS));
        }
        let from = self.grabbed - pivot;
        let to = Constraint::Plane(self.axis).motion(
            lens,
            pivot,
            self.drag.position() - lens.project(pivot)?.pixel,
        );
        let angle = from.cross(to.try_normalize()?).dot(self.axis).atan2(from.dot(to.normalize()));
        Some(angle + ((self.last_angle - angle) / TAU).round() * TAU)
    }

    /// The scale factor depends only on pixels, so the size of the part does not matter.
    fn factor(&self, lens: &Lens) -> Option<f64> {
        let center = lens.project(self.system.pivot)?.pixel;
        Some(match self.handle {
            Handle::Uniform => {
                self.drag.position().distance(center) / self.drag.origin().distance(center).max(1.0)
            }
            _ => {
                1.0 + self.drag.offset().dot(screen_direction(lens, self.system.pivot, self.axis)?)
                    / self.size
            }
        })
    }

    fn scale(&self, factor: f64) -> Motion {
        let is_scaled = |axis| self.handle.axis().is_none_or(|own| own == axis);
        Motion::Scale([0, 1, 2].map(|axis| if is_scaled(axis) { factor } else { 1.0 }).into())
    }
}

fn constraint(handle: Handle, system: &CoordinateSystem, axis: DVec3) -> Constraint {
    match handle {
        Handle::Arrow(_) | Handle::Stretch(_) => Constraint::Axis(axis),
        Handle::Plane(across) => {
            let [first, second] = system.other_axes(across);
            Constraint::Plane(first.cross(second))
        }
        Handle::Ring(_) | Handle::ViewRing => Constraint::Plane(axis),
        _ => Constraint::ViewPlane,
    }
}

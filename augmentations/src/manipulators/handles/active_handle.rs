//! From a drag or a typed value to a motion.

use std::f64::consts::TAU;

use pleach_geometry::glam::{DVec2, DVec3};
use pleach_view::{Constraint, Context, Drag, Lens, Press, Snap, Snapping, ViewError, actions};

use super::layout::{RING, heading};
use super::numeric_input::Entry;
use super::{Handle, Motion, Offer, Stand};

/// A ring that faces the eye less than this is rolled like a wheel. Its plane would give wild angles.
const EDGE_ON: f64 = 0.3;
/// Dragging scales no further down.
const MIN_FACTOR: f64 = 1e-3;

#[derive(Debug)]
pub(super) struct Grip {
    pub(super) handle: Handle,
    pub(super) stand: Stand,
    pub(super) drag: Drag,
    pub(super) entry: Entry,
    pub(super) snap: Option<Snap>,
    pub(super) accepted: Option<Motion>,
    /// The point of the handle's axis or plane that was pressed.
    pub(super) grabbed: DVec3,
    /// The pixels by which the press missed that.
    slack: DVec2,
    /// The axis of a ring.
    pub(super) axis: DVec3,
    is_edge_on: bool,
    /// The last angle, which tells how many turns there have been.
    turned: f64,
    size: f64,
}

impl Grip {
    pub(super) fn new(
        handle: Handle,
        stand: Stand,
        size: f64,
        press: &Press,
        context: &Context<'_>,
    ) -> Option<Self> {
        let lens = context.lens;
        let drag = Drag::new(press, context.input)?;
        let sight = lens.sight(stand.pivot);
        let axis = handle.axis().map_or(-sight, |axis| stand.axes.col(axis));
        let is_edge_on = axis.dot(sight).abs() < EDGE_ON;
        let from_pivot = drag.origin() - lens.project(stand.pivot)?.pixel;
        let mut grabbed =
            stand.pivot + constraint(handle, &stand, axis).motion(lens, stand.pivot, from_pivot);
        if is_edge_on && matches!(handle, Handle::Ring(_)) {
            let radius = size * RING * lens.pixel_size(lens.depth_of(stand.pivot));
            grabbed = stand.pivot - sight.reject_from_normalized(axis).normalize() * radius;
        }
        Some(Self {
            slack: drag.origin() - lens.project(grabbed)?.pixel,
            entry: Entry::new(handle.figures().len()),
            snap: None,
            accepted: None,
            turned: 0.0,
            handle,
            stand,
            drag,
            grabbed,
            axis,
            is_edge_on,
            size,
        })
    }

    pub(super) fn is_shown(&self) -> bool {
        self.handle.takes_clicks() || self.drag.is_dragging()
    }

    pub(super) fn motion(&mut self, offer: &Offer<'_>, context: &Context<'_>) -> Result<Motion, ViewError> {
        self.snap = None;
        if !self.entry.is_empty() || !self.drag.is_dragging() {
            return Ok(self.typed());
        }
        let lens = context.lens;
        let snapping = self.snapping(offer.snapping, context);
        Ok(match self.handle {
            Handle::Arrow(_) | Handle::Plane(_) | Handle::ViewPlane => {
                if !snapping.targets.is_empty() {
                    let mut options = context.picking.clone();
                    (offer.leave_out)(context.document.scene(), &mut options);
                    self.snap =
                        snapping.find(lens, context.document.scene(), self.drag.position(), &options)?;
                }
                self.translation(lens, &snapping)
            }
            Handle::Ring(_) | Handle::ViewRing => {
                self.turned = self.angle(lens).unwrap_or(self.turned);
                Motion::Rotation { axis: self.axis, angle: snapping.snap_angle(self.turned) }
            }
            Handle::Trackball => {
                let offset = self.drag.offset();
                let axis =
                    lens.camera().rotation() * DVec3::new(offset.y, offset.x, 0.0).normalize_or(DVec3::X);
                Motion::Rotation { axis, angle: snapping.snap_angle(offset.length() / (self.size * RING)) }
            }
            Handle::Stretch(_) | Handle::Uniform => {
                self.scale(snapping.snap_scale(self.factor(lens).unwrap_or(1.0).max(MIN_FACTOR)))
            }
        })
    }

    fn typed(&self) -> Motion {
        match self.handle {
            Handle::Ring(_) | Handle::ViewRing => {
                Motion::Rotation { axis: self.axis, angle: self.entry.value(0).unwrap_or(0.0).to_radians() }
            }
            // Zero comes on the way to 0.5, and would flatten the part.
            Handle::Stretch(_) | Handle::Uniform => {
                self.scale(self.entry.value(0).filter(|&factor| factor != 0.0).unwrap_or(1.0))
            }
            _ => {
                let along =
                    |(field, axis)| self.stand.axes.col(axis) * self.entry.value(field).unwrap_or(0.0);
                Motion::Translation(self.handle.figures().into_iter().flatten().enumerate().map(along).sum())
            }
        }
    }

    /// While the action is held, steps are turned off if there are any, and turned on if not.
    fn snapping(&self, given: &Snapping, context: &Context<'_>) -> Snapping {
        if !context.input.actions().is_held(actions::SWITCH_SNAPPING) {
            return given.clone();
        }
        let mut switched = Snapping::default();
        let pixel = context.lens.pixel_size(context.lens.depth_of(self.stand.pivot));
        switched.grid = (given.grid.is_none() && given.targets.is_empty())
            .then(|| 10_f64.powf((pixel * 5.0).log10().ceil()));
        switched.angle = given.angle.is_none().then_some(15_f64.to_radians());
        switched.scale = given.scale.is_none().then_some(0.1);
        switched
    }

    fn translation(&self, lens: &Lens, snapping: &Snapping) -> Motion {
        let constraint = constraint(self.handle, &self.stand, self.axis);
        let axes = self.stand.axes;
        let parts = match &self.snap {
            Some(snap) => axes.inverse() * constraint.restrict(snap.hit.point - self.stand.pivot),
            None => {
                // The camera may have moved since the press.
                let pixels =
                    lens.project(self.grabbed).map(|at| self.drag.position() - self.slack - at.pixel);
                snapping.snap_point(
                    axes.inverse() * constraint.motion(lens, self.grabbed, pixels.unwrap_or_default()),
                )
            }
        };
        Motion::Translation(
            self.handle.figures().into_iter().flatten().map(|axis| axes.col(axis) * parts[axis]).sum(),
        )
    }

    fn angle(&self, lens: &Lens) -> Option<f64> {
        let pivot = self.stand.pivot;
        if self.is_edge_on {
            let rolling = heading(lens, pivot, lens.sight(pivot).cross(self.axis))?;
            return Some(self.drag.offset().dot(rolling) / (self.size * RING));
        }
        let from = self.grabbed - pivot;
        let to = Constraint::Plane(self.axis).motion(
            lens,
            pivot,
            self.drag.position() - lens.project(pivot)?.pixel,
        );
        let angle = from.cross(to.try_normalize()?).dot(self.axis).atan2(from.dot(to.normalize()));
        Some(angle + ((self.turned - angle) / TAU).round() * TAU)
    }

    /// It goes by pixels alone, so the size of the part does not matter.
    fn factor(&self, lens: &Lens) -> Option<f64> {
        let center = lens.project(self.stand.pivot)?.pixel;
        Some(match self.handle {
            Handle::Uniform => {
                self.drag.position().distance(center) / self.drag.origin().distance(center).max(1.0)
            }
            _ => 1.0 + self.drag.offset().dot(heading(lens, self.stand.pivot, self.axis)?) / self.size,
        })
    }

    fn scale(&self, factor: f64) -> Motion {
        let is_scaled = |axis| self.handle.axis().is_none_or(|own| own == axis);
        Motion::Scale([0, 1, 2].map(|axis| if is_scaled(axis) { factor } else { 1.0 }).into())
    }
}

fn constraint(handle: Handle, stand: &Stand, axis: DVec3) -> Constraint {
    match handle {
        Handle::Arrow(_) | Handle::Stretch(_) => Constraint::Axis(axis),
        Handle::Plane(across) => {
            let [first, second] = stand.others(across);
            Constraint::Plane(first.cross(second))
        }
        Handle::Ring(_) | Handle::ViewRing => Constraint::Plane(axis),
        _ => Constraint::ViewPlane,
    }
}

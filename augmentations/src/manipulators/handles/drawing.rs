//! Draws handles, the guides of a drag and its readout.

use std::f64::consts::TAU;

use pleach_geometry::Color;
use pleach_geometry::glam::{DVec2, DVec3};
use pleach_scene::{Unit, format_number};
use pleach_view::{Drag, Lens, Painter, Segment, Update, ViewError};

use super::active_handle::ActiveHandle;
use super::layout::{HandleProjector, HandleShape, RING_RADIUS, handle_shapes, screen_direction};
use super::numeric_input::NumericInput;
use super::{CoordinateSystem, Handle, HandleSet, HandleState, HandleStyle, Motion};
use crate::common::number_format::{degrees, with_unit};
use crate::common::style::{AXIS_NAMES, SHADOW};

/// Everything that the drawing of the handles depends on.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct RedrawKey {
    shown: Option<(CoordinateSystem, Vec<Handle>, HandleStyle, Lens)>,
    hovered: Option<Handle>,
    held: Option<(Handle, Option<Motion>, NumericInput, Drag)>,
}

impl HandleState {
    pub(crate) fn redraw_key(&self, set: &HandleSet<'_>, lens: &Lens) -> RedrawKey {
        let active = self.active.as_ref().filter(|active| active.is_engaged());
        let system = active.map(|active| active.system).or(set.system);
        RedrawKey {
            shown: system.map(|system| (system, set.handles.to_vec(), *set.style, lens.clone())),
            hovered: self.hovered(set, lens),
            held: active.map(|active| {
                (active.handle, active.accepted, active.typed_input.clone(), active.drag.clone())
            }),
        }
    }

    /// Each part of the segment has the `Debug` name of its handle, such as "Arrow(0)".
    pub(crate) fn draw(&self, set: &HandleSet<'_>, update: &Update<'_>) -> Result<Segment, ViewError> {
        let mut painter = Painter::new(update);
        let hovered = self.hovered(set, update.lens);
        match self.active.as_ref().filter(|active| active.is_engaged()) {
            Some(active) => draw_held(&mut painter, active, set.style, update),
            None => {
                for shape in &handle_shapes(set, update.lens) {
                    draw_shape(&mut painter, shape, set.style, hovered == Some(shape.handle));
                }
            }
        }
        painter.finish()
    }
}

fn color_of(handle: Handle, style: &HandleStyle) -> Color {
    handle.axis().map_or(style.neutral, |axis| style.axis_colors[axis])
}

fn draw_shape(
    painter: &mut Painter<'_>,
    HandleShape { handle, line, area }: &HandleShape,
    style: &HandleStyle,
    is_highlighted: bool,
) {
    let (lighter, bolder) = if is_highlighted { (0.14, 1.4) } else { (0.0, 0.0) };
    let color = color_of(*handle, style).mixed(Color::WHITE, lighter);
    let (width, fill_opacity) = match handle {
        Handle::Arrow(_) | Handle::Stretch(_) | Handle::Ring(_) => (2.6, 1.0),
        Handle::Plane(_) => (1.4, if is_highlighted { 0.85 } else { 0.45 }),
        _ => (1.6, if is_highlighted { 0.06 } else { 0.0 }),
    };
    let rim = if fill_opacity == 1.0 { &area[..] } else { &[] };
    painter.set_name("Shadow");
    painter.line(line.iter().copied(), SHADOW.with_alpha(0.45), width + bolder + 2.0);
    painter.outline(rim, SHADOW.with_alpha(0.45), 3.0 + bolder);
    painter.set_name(format!("{handle:?}"));
    painter.line(line.iter().copied(), color, width + bolder);
    if fill_opacity > 0.0 {
        painter.fill(area, color.with_alpha(fill_opacity));
    }
    painter.outline(rim, color, 1.0 + bolder);
}

fn draw_held(painter: &mut Painter<'_>, active: &ActiveHandle, style: &HandleStyle, update: &Update<'_>) {
    let lens = update.lens;
    let [min, max] = update.lens.picture();
    let mut system = active.system;
    if let Some(Motion::Translation(shift)) = active.accepted {
        system.pivot += shift;
    }
    if let Some(projector) = HandleProjector::new(lens, system, style.size) {
        painter.set_name("Guide");
        let guides =
            active.handle.value_axes().into_iter().flatten().filter(|_| active.handle != Handle::ViewPlane);
        for (axis, along) in guides
            .filter_map(|axis| Some((axis, screen_direction(lens, system.pivot, system.axes.col(axis))?)))
        {
            let half_line = along * (min.distance(max) + style.size * 2.0);
            painter.line(
                [projector.center - half_line, projector.center + half_line],
                style.axis_colors[axis].with_alpha(0.8),
                1.2,
            );
        }
        match active.accepted {
            Some(Motion::Rotation { axis, angle }) if active.handle != Handle::Trackball => {
                draw_sector(
                    painter,
                    &projector,
                    active,
                    angle * axis.dot(active.axis).signum(),
                    color_of(active.handle, style),
                );
            }
            Some(Motion::Scale(_)) if active.drag.is_dragging() => {
                painter.line([projector.center, active.drag.position()], style.neutral.with_alpha(0.6), 1.0);
            }
            _ => {}
        }
        if let Some(shape) = projector.shape(active.handle, true) {
            draw_shape(painter, &shape, style, true);
        }
        painter.disc(projector.center, 3.0, style.neutral);
    }
    let text_position = active.drag.position() + DVec2::new(18.0, 20.0);
    painter.text_with(&readout(active, update.scene.unit()), &style.text, |size| {
        text_position.min(max - size).max(min)
    });
}

/// Draws the sector of the rotation so far.
fn draw_sector(
    painter: &mut Painter<'_>,
    projector: &HandleProjector<'_>,
    active: &ActiveHandle,
    angle: f64,
    color: Color,
) {
    let start = (active.grabbed - active.system.pivot).normalize_or_zero() * RING_RADIUS;
    if let Some(arc) = projector.arc(active.axis, start, 0.0..angle % TAU, DVec3::ZERO) {
        painter.line([arc[0], projector.center, arc[arc.len() - 1]], color, 1.2);
        painter.fill(&[&[projector.center], &arc[..]].concat(), color.with_alpha(0.25));
    }
}

fn readout(active: &ActiveHandle, unit: Option<Unit>) -> String {
    let is_typing = !active.typed_input.is_empty() || active.drag.is_over();
    let field_text = |field: usize, axis: Option<usize>| {
        let cursor = if active.typed_input.focused == field { "▏" } else { "" };
        let typed = is_typing.then(|| format!("{}{cursor}", active.typed_input.fields[field]));
        let value = match (active.handle, active.accepted) {
            (Handle::Ring(_) | Handle::ViewRing | Handle::Trackball, accepted) => {
                let angle = if let Some(Motion::Rotation { angle, .. }) = accepted { angle } else { 0.0 };
                typed.map_or_else(|| degrees(angle), |typed| format!("{typed}°"))
            }
            (Handle::Stretch(_) | Handle::Uniform, accepted) => {
                let factor = if let Some(Motion::Scale(factors)) = accepted {
                    factors[axis.unwrap_or(0)]
                } else {
                    1.0
                };
                format!("×{}", typed.unwrap_or_else(|| format_number(factor, 4)))
            }
            (_, accepted) => {
                let shift = if let Some(Motion::Translation(shift)) = accepted { shift } else { DVec3::ZERO };
                let components = active.system.axes.inverse() * shift;
                let component = Some(components[axis.unwrap_or(0)])
                    .filter(|component| component.abs() > shift.length() * 1e-9);
                with_unit(typed.unwrap_or_else(|| format_number(component.unwrap_or(0.0), 5)), unit)
            }
        };
        axis.map_or(value.clone(), |axis| format!("{} {value}", AXIS_NAMES[axis]))
    };
    let axes = if active.handle == Handle::Trackball { vec![None] } else { active.handle.value_axes() };
    axes.into_iter().enumerate().map(|(field, axis)| field_text(field, axis)).collect::<Vec<_>>().join("   ")
}

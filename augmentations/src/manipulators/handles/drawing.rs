use std::f64::consts::TAU;

use pleach_geometry::Color;
use pleach_geometry::glam::{DVec2, DVec3};
use pleach_scene::{Unit, format_number};
use pleach_view::{Drag, Lens, Painter, Segment, Update, ViewError};

use super::active_handle::Grip;
use super::layout::{Around, Figure, RING, figures, heading};
use super::numeric_input::Entry;
use super::{Handle, HandleStyle, Handles, Motion, Offer, Stand};
use crate::common::number_format::{degrees, with_unit};
use crate::common::style::{AXIS_NAMES, SHADOW};

/// All that the picture of some handles depends on.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Seen {
    offered: Option<(Stand, Vec<Handle>, HandleStyle, Lens)>,
    hovered: Option<Handle>,
    held: Option<(Handle, Option<Motion>, Entry, Drag)>,
}

impl Handles {
    pub(crate) fn seen(&self, offer: &Offer<'_>, lens: &Lens) -> Seen {
        let grip = self.grip.as_ref().filter(|grip| grip.is_shown());
        let stand = grip.map(|grip| grip.stand).or(offer.stand);
        Seen {
            offered: stand.map(|stand| (stand, offer.handles.to_vec(), *offer.style, lens.clone())),
            hovered: self.hovered(offer, lens),
            held: grip.map(|grip| (grip.handle, grip.accepted, grip.entry.clone(), grip.drag.clone())),
        }
    }

    /// Each part is named as its handle is in Rust, such as "Arrow(0)".
    pub(crate) fn draw(&self, offer: &Offer<'_>, update: &Update<'_>) -> Result<Segment, ViewError> {
        let mut painter = Painter::new(update);
        let hovered = self.hovered(offer, update.lens);
        match self.grip.as_ref().filter(|grip| grip.is_shown()) {
            Some(grip) => draw_held(&mut painter, grip, offer.style, update),
            None => figures(offer, update.lens).iter().for_each(|figure| {
                draw_figure(&mut painter, figure, offer.style, hovered == Some(figure.handle));
            }),
        }
        painter.finish()
    }
}

fn color_of(handle: Handle, style: &HandleStyle) -> Color {
    handle.axis().map_or(style.neutral, |axis| style.axis_colors[axis])
}

fn draw_figure(
    painter: &mut Painter<'_>,
    Figure { handle, line, area }: &Figure,
    style: &HandleStyle,
    is_lit: bool,
) {
    let (lighter, bolder) = if is_lit { (0.14, 1.4) } else { (0.0, 0.0) };
    let color = color_of(*handle, style).mixed(Color::WHITE, lighter);
    let (width, filled) = match handle {
        Handle::Arrow(_) | Handle::Stretch(_) | Handle::Ring(_) => (2.6, 1.0),
        Handle::Plane(_) => (1.4, if is_lit { 0.85 } else { 0.45 }),
        _ => (1.6, if is_lit { 0.06 } else { 0.0 }),
    };
    let rim = if filled == 1.0 { &area[..] } else { &[] };
    painter.set_name("Shadow");
    painter.line(line.iter().copied(), SHADOW.with_alpha(0.45), width + bolder + 2.0);
    painter.outline(rim, SHADOW.with_alpha(0.45), 3.0 + bolder);
    painter.set_name(format!("{handle:?}"));
    painter.line(line.iter().copied(), color, width + bolder);
    if filled > 0.0 {
        painter.fill(area, color.with_alpha(filled));
    }
    painter.outline(rim, color, 1.0 + bolder);
}

fn draw_held(painter: &mut Painter<'_>, grip: &Grip, style: &HandleStyle, update: &Update<'_>) {
    let lens = update.lens;
    let [min, max] = update.lens.picture();
    let mut stand = grip.stand;
    if let Some(Motion::Translation(shift)) = grip.accepted {
        stand.pivot += shift;
    }
    if let Some(around) = Around::new(lens, stand, style.size) {
        painter.set_name("Guide");
        let guides = grip.handle.figures().into_iter().flatten().filter(|_| grip.handle != Handle::ViewPlane);
        for (axis, along) in
            guides.filter_map(|axis| Some((axis, heading(lens, stand.pivot, stand.axes.col(axis))?)))
        {
            let reach = along * (min.distance(max) + style.size * 2.0);
            painter.line(
                [around.center - reach, around.center + reach],
                style.axis_colors[axis].with_alpha(0.8),
                1.2,
            );
        }
        match grip.accepted {
            Some(Motion::Rotation { axis, angle }) if grip.handle != Handle::Trackball => {
                draw_sweep(
                    painter,
                    &around,
                    grip,
                    angle * axis.dot(grip.axis).signum(),
                    color_of(grip.handle, style),
                );
            }
            Some(Motion::Scale(_)) if grip.drag.is_dragging() => {
                painter.line([around.center, grip.drag.position()], style.neutral.with_alpha(0.6), 1.0);
            }
            _ => {}
        }
        around.figure(grip.handle, true).inspect(|figure| draw_figure(painter, figure, style, true));
        painter.disc(around.center, 3.0, style.neutral);
    }
    let beside = grip.drag.position() + DVec2::new(18.0, 20.0);
    painter
        .text_with(&readout(grip, update.scene.unit()), &style.text, |size| beside.min(max - size).max(min));
}

/// The sector through which it has turned.
fn draw_sweep(painter: &mut Painter<'_>, around: &Around<'_>, grip: &Grip, angle: f64, color: Color) {
    let start = (grip.grabbed - grip.stand.pivot).normalize_or_zero() * RING;
    if let Some(arc) = around.arc(grip.axis, start, 0.0..angle % TAU, DVec3::ZERO) {
        painter.line([arc[0], around.center, arc[arc.len() - 1]], color, 1.2);
        painter.fill(&[&[around.center], &arc[..]].concat(), color.with_alpha(0.25));
    }
}

fn readout(grip: &Grip, unit: Option<Unit>) -> String {
    let is_typing = !grip.entry.is_empty() || grip.drag.is_over();
    let figure = |field: usize, axis: Option<usize>| {
        let cursor = if grip.entry.active == field { "▏" } else { "" };
        let typed = is_typing.then(|| format!("{}{cursor}", grip.entry.fields[field]));
        let value = match (grip.handle, grip.accepted) {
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
                let parts = grip.stand.axes.inverse() * shift;
                let part = Some(parts[axis.unwrap_or(0)]).filter(|part| part.abs() > shift.length() * 1e-9);
                with_unit(typed.unwrap_or_else(|| format_number(part.unwrap_or(0.0), 5)), unit)
            }
        };
        axis.map_or(value.clone(), |axis| format!("{} {value}", AXIS_NAMES[axis]))
    };
    let axes = if grip.handle == Handle::Trackball { vec![None] } else { grip.handle.figures() };
    axes.into_iter().enumerate().map(|(field, axis)| figure(field, axis)).collect::<Vec<_>>().join("   ")
}

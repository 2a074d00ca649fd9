//! Navigation by drag, wheel, pinch and key presses.

use pleach_geometry::glam::{DVec2, DVec3};
use pleach_geometry::{Camera, Projection};

use super::rig::{CameraRig, arcball, translated};
use super::standard_view::StandardView;
use super::zoom_to_fit::zoom_to_fit;
use super::{Navigation, Orbit, Pivot};
use crate::augmentation::{CameraRequest, Context, Response};
use crate::error::ViewError;
use crate::input::{Drag, DragStep, Press, Signal, Wheel, actions};

/// How many pixels an upward drag goes for one step of zoom.
const PIXELS_PER_ZOOM_STEP: f64 = 20.0;

const DRAG_MODES: [(&str, DragMode); 4] = [
    (actions::ORBIT, DragMode::Orbit),
    (actions::PAN, DragMode::Pan),
    (actions::ZOOM, DragMode::Zoom),
    (actions::LOOK, DragMode::Look),
];

const STANDARD_VIEWS: [(&str, StandardView); 7] = [
    (actions::VIEW_FRONT, StandardView::Front),
    (actions::VIEW_BACK, StandardView::Back),
    (actions::VIEW_LEFT, StandardView::Left),
    (actions::VIEW_RIGHT, StandardView::Right),
    (actions::VIEW_TOP, StandardView::Top),
    (actions::VIEW_BOTTOM, StandardView::Bottom),
    (actions::VIEW_ISOMETRIC, StandardView::Isometric),
];

/// Turns signals into camera moves.
#[derive(Debug, Default)]
pub(crate) struct Navigator {
    active: Option<NavigationDrag>,
    zoom: Option<WheelZoom>,
    /// The point between the fingers when they began to pinch.
    pinch_anchor: Option<DVec3>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum DragMode {
    Orbit,
    Pan,
    Zoom,
    Look,
}

#[derive(Debug)]
struct NavigationDrag {
    mode: DragMode,
    drag: Drag,
    /// The pointer's position up to which the drag has been applied to the camera.
    applied_position: DVec2,
    anchor: DVec3,
    /// The camera that a cancel restores, once the drag has moved it.
    first: Option<Camera>,
}

/// Consecutive turns of the wheel. Each camera is computed from the first, so that turning back restores the first
/// camera bit for bit.
#[derive(Debug)]
struct WheelZoom {
    pixel: DVec2,
    anchor: DVec3,
    first: Camera,
    last: Camera,
    steps: f64,
}

impl Navigator {
    pub(crate) fn handle(
        &mut self,
        settings: &Navigation,
        signal: &Signal,
        context: &mut Context<'_>,
    ) -> Result<Response, ViewError> {
        if !settings.is_enabled {
            self.active = None;
            return Ok(Response::Pass);
        }
        let rig = CameraRig { settings, up_axis: context.document.scene().up_axis() };
        let lens = context.lens;
        let step = self.active.as_mut().and_then(|active| active.drag.track(signal, context.input));
        let ended = self.active.take_if(|active| active.drag.is_over());
        if *signal == Signal::Cancel {
            self.pinch_anchor = None;
            if let Some(first) = ended.as_ref().and_then(|active| active.first) {
                context.set_camera(first);
            }
            return Ok(Response::claim_if(ended.is_some()));
        }
        match (signal, &mut self.active) {
            (_, Some(active)) if matches!(step, Some(DragStep::Start | DragStep::Move)) => {
                active.update(rig, step == Some(DragStep::Start), context)?;
                return Ok(Response::Claim);
            }
            (Signal::Press(press), _) => self.press(rig, press, context)?,
            (&Signal::Move { delta, .. }, None) if context.input.is_pointer_locked() => {
                context.set_camera(
                    rig.look(lens.camera(), delta * DVec2::new(1.0, -1.0) * settings.orbit_speed),
                );
            }
            (&Signal::Pinch { center, pan, scale }, _) => {
                let pinch_anchor = self.pinch_anchor.map_or_else(|| point_at(center - pan, context), Ok)?;
                let depth = lens.depth_of(*self.pinch_anchor.insert(pinch_anchor));
                let panned = translated(lens.camera(), -lens.pan_offset(pan, depth));
                context.set_camera(rig.zoom(panned, lens.unproject(center - pan, depth), scale));
            }
            _ => {}
        }
        Ok(Response::Pass)
    }

    fn press(
        &mut self,
        rig: CameraRig<'_>,
        press: &Press,
        context: &mut Context<'_>,
    ) -> Result<(), ViewError> {
        if let Some((_, mode)) = DRAG_MODES.into_iter().find(|(action, _)| press.starts(action))
            && self.active.is_none()
            && let Some(drag) = Drag::new(press, context.input)
        {
            self.active = Some(NavigationDrag {
                mode,
                applied_position: drag.origin(),
                drag,
                anchor: DVec3::ZERO,
                first: None,
            });
        }
        if let Some(steps) = press.value_of(actions::ZOOM_STEP) {
            self.zoom_by_steps(rig, steps, press.position.unwrap_or(context.lens.center()), context)?;
        }
        let scrolled = |right, up| {
            let [right, up] =
                [right, up].map(|action| press.value_of(action).filter(|_| press.source.is_scroll()));
            right.or(up).map(|_| DVec2::new(right.unwrap_or(0.0), up.unwrap_or(0.0)) * Wheel::PIXELS_PER_LINE)
        };
        let (lens, camera) = (context.lens, context.lens.camera());
        if let Some(pixels) = scrolled(actions::PAN_RIGHT, actions::PAN_UP) {
            context.set_camera(translated(
                camera,
                lens.pan_offset(pixels * DVec2::new(1.0, -1.0), camera.distance()),
            ));
        }
        if let Some(pixels) = scrolled(actions::ORBIT_RIGHT, actions::ORBIT_UP) {
            context.set_camera(rig.turntable(camera, camera.target(), pixels * rig.settings.orbit_speed));
        }
        let aspect = context.lens.aspect();
        let camera = context.destination;
        if let Some((_, side)) = STANDARD_VIEWS.into_iter().find(|(action, _)| press.starts(action)) {
            context.fly_to(side.turn(camera, rig.up_axis));
        } else if press.starts(actions::SWITCH_PROJECTION) {
            let is_orthographic = camera.projection() == Projection::Orthographic;
            let switched = camera.with_projection(if is_orthographic {
                Projection::Perspective
            } else {
                Projection::Orthographic
            });
            if camera == context.lens.camera() {
                context.set_camera(switched)
            } else {
                context.fly_to(switched)
            }
        } else if press.starts(actions::FIT_SELECTION) && !context.document.scene().selection().is_empty() {
            let scene = context.lens.shown(context.document.scene());
            let fitted = zoom_to_fit(camera, aspect, &scene, scene.selection().iter(), &[], &[])?;
            context.fly_to(fitted);
        } else if press.starts(actions::FIT_ALL) || press.starts(actions::FIT_SELECTION) {
            context.requests.camera = Some(CameraRequest::FlyToAll(None));
        }
        Ok(())
    }

    fn zoom_by_steps(
        &mut self,
        rig: CameraRig<'_>,
        steps: f64,
        pixel: DVec2,
        context: &mut Context<'_>,
    ) -> Result<(), ViewError> {
        let camera = context.lens.camera();
        let destination = context.destination;
        // Stopping on the way to a standard view would leave an angle that nobody wants.
        if destination.rotation() != camera.rotation() {
            context.fly_to(rig.zoom(destination, destination.target(), rig.settings.zoom_step.powf(steps)));
            return Ok(());
        }
        self.zoom.take_if(|zoom| (zoom.pixel, zoom.last) != (pixel, camera));
        let zoom = match &mut self.zoom {
            Some(zoom) => zoom,
            none => none.insert(WheelZoom {
                pixel,
                anchor: point_at(pixel, context)?,
                first: camera,
                last: camera,
                steps: 0.0,
            }),
        };
        zoom.steps += steps;
        let wanted = rig.settings.zoom_step.powf(zoom.steps);
        let factor = rig.allowed_zoom(zoom.first, zoom.anchor, wanted);
        if factor != wanted {
            // Steps beyond a limit are forgotten, so that turning back works at once.
            zoom.steps = factor.log(rig.settings.zoom_step);
        }
        zoom.last = rig.limited(rig.zoom(zoom.first, zoom.anchor, factor));
        context.set_camera(zoom.last);
        Ok(())
    }
}

impl NavigationDrag {
    fn update(
        &mut self,
        rig: CameraRig<'_>,
        is_first: bool,
        context: &mut Context<'_>,
    ) -> Result<(), ViewError> {
        let lens = context.lens;
        let camera = context.lens.camera();
        let settings = rig.settings;
        if is_first {
            // A second finger also cancels the drag, but the pinch must go on from the present camera.
            self.first = (!context.input.is_finger()).then_some(camera);
            self.anchor = match (self.mode, settings.pivot) {
                (DragMode::Look, _) | (DragMode::Orbit, Pivot::Target) => camera.target(),
                (DragMode::Orbit, Pivot::Pointer) => {
                    context.pick(self.applied_position)?.map_or(camera.target(), |hit| hit.point)
                }
                (DragMode::Pan | DragMode::Zoom, _) => point_at(self.applied_position, context)?,
            };
        }
        let from = std::mem::replace(&mut self.applied_position, self.drag.position());
        let to = self.drag.position();
        let angles = (to - from) * DVec2::new(1.0, -1.0) * settings.orbit_speed;
        context.set_camera(match (self.mode, settings.orbit) {
            (DragMode::Orbit, Orbit::Turntable) => rig.turntable(camera, self.anchor, -angles),
            (DragMode::Orbit, Orbit::Arcball) => arcball(lens, self.anchor, [from, to]),
            (DragMode::Pan, _) => translated(camera, -lens.pan_offset(to - from, lens.depth_of(self.anchor))),
            (DragMode::Zoom, _) => {
                rig.zoom(camera, self.anchor, settings.zoom_step.powf((from.y - to.y) / PIXELS_PER_ZOOM_STEP))
            }
            (DragMode::Look, _) => rig.look(camera, angles),
        });
        Ok(())
    }
}

/// The point at a pixel, at the depth of the part that shows there, or else at the target's depth.
fn point_at(pixel: DVec2, context: &mut Context<'_>) -> Result<DVec3, ViewError> {
    let lens = context.lens;
    let depth = context.pick(pixel)?.map_or(lens.camera().distance(), |hit| lens.depth_of(hit.point));
    Ok(lens.unproject(pixel, depth))
}

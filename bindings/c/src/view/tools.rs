//! Tools that are written in C.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::Arc;

use pleach::interop::{Canvas, ErrorCode, Result, Tool, ToolContext};
use pleach::{Response, Signal, Source};

use super::input::PleachModifiers;
use super::{PleachRay, project, ray, with};
use crate::callback::{PleachDestroy, User};
use crate::document::{PleachChanges, with_changes};
use crate::handles::{Handled, PleachMesh, PleachView, get, take};
use crate::status::{PleachStatus, c_text, call};
use crate::values::choices::{PleachButton, choice_of};
use crate::values::ids::{PleachHit, PleachInstance, PleachInstances};
use crate::values::numbers::{
    self, PleachColor, PleachMaterial, PleachMatrix, PleachVec2, PleachVec3, points,
};
use crate::values::pointers::{PleachText, array, give, required, result};

const EXPIRED: (ErrorCode, &str) =
    (ErrorCode::Expired, "can be used only until the callback returns that was given it");

/// What a tool draws on. It is not the caller's, and gives PLEACH_STATUS_EXPIRED after its callback.
pub struct PleachCanvas(Canvas);

/// What a tool knows of its view while it handles a signal. It is not the caller's, and gives PLEACH_STATUS_EXPIRED after its callback.
pub struct PleachContext(ToolContext);

impl Handled for PleachCanvas {
    const NOUN: &str = "the canvas";
    const GONE: (ErrorCode, &str) = EXPIRED;
}

impl Handled for PleachContext {
    const NOUN: &str = "the context";
    const GONE: (ErrorCode, &str) = EXPIRED;
}

/// What a signal says.
#[repr(C)]
pub enum PleachSignalKind {
    Move,
    /// The pointer has left the view.
    Leave,
    Press,
    Release,
    KeyPress,
    KeyRelease,
    Wheel,
    /// Any drag must be undone, and no release will follow.
    Cancel,
}

/// Input, once mouse, pen and touch are one pointer.
#[repr(C)]
pub struct PleachSignal {
    pub kind: PleachSignalKind,
    /// Where the pointer is, if `has_pixel`.
    pub pixel: PleachVec2,
    pub has_pixel: bool,
    /// The button that is pressed or released.
    pub button: MaybeUninit<PleachButton>,
    /// The name of the key that is pressed or released, or empty.
    pub key: PleachText,
    /// The notches of the wheel.
    pub value: f64,
    pub modifiers: PleachModifiers,
}

/// An augmentation of the caller's own. Either callback may be null. Any status but PLEACH_STATUS_OK makes the call that caused the
/// callback return PLEACH_STATUS_CALLBACK.
#[repr(C)]
pub struct PleachTool {
    /// Draws the overlay anew for each frame. It may read the document.
    pub draw: Option<
        extern "C" fn(
            user: *mut c_void,
            canvas: *mut PleachCanvas,
            changes: &PleachChanges,
        ) -> MaybeUninit<PleachStatus>,
    >,
    /// Gets each signal before the built-in augmentations, navigation and selection, and may claim it. Claiming a press captures the
    /// pointer. It may edit the document, in a transaction that can stay open until the release. A failure rolls that back.
    pub handle: Option<
        extern "C" fn(
            user: *mut c_void,
            signal: &PleachSignal,
            context: *mut PleachContext,
            is_claimed: &mut bool,
        ) -> MaybeUninit<PleachStatus>,
    >,
    pub user: *mut c_void,
    pub destroy: PleachDestroy,
}

type DrawCallback =
    extern "C" fn(*mut c_void, *mut PleachCanvas, &PleachChanges) -> MaybeUninit<PleachStatus>;
type HandleCallback =
    extern "C" fn(*mut c_void, &PleachSignal, *mut PleachContext, &mut bool) -> MaybeUninit<PleachStatus>;

struct CTool {
    draw: Option<DrawCallback>,
    handle: Option<HandleCallback>,
    user: User,
}

/// Gives a callback a handle that ends when it returns.
fn lend<T: Handled>(lent: T, callback: impl FnOnce(*mut T) -> Result<()>) -> Result<()> {
    let handle = lent.into_handle();
    callback(handle).and(take(handle).map(drop))
}

impl Tool for CTool {
    fn draw(&mut self, canvas: &Canvas) -> Result<()> {
        let Some(draw) = self.draw else { return Ok(()) };
        with_changes(&canvas.changes()?, |changes| {
            lend(PleachCanvas(canvas.clone()), |canvas| self.user.call(|user| draw(user, canvas, changes)))
        })
    }

    fn handle(&mut self, signal: &Signal, context: &ToolContext) -> Result<Response> {
        let Some(handle) = self.handle else { return Ok(Response::Pass) };
        let (source, value) = match signal {
            Signal::Press(press) => (Some(press.source), press.value),
            Signal::Release(source) => (Some(*source), 0.0),
            _ => (None, 0.0),
        };
        let kind = match (signal, source) {
            (Signal::Move { .. }, _) => PleachSignalKind::Move,
            (Signal::Leave, _) => PleachSignalKind::Leave,
            (Signal::Cancel, _) => PleachSignalKind::Cancel,
            (Signal::Press(_), Some(Source::Button(_))) => PleachSignalKind::Press,
            (Signal::Press(_), Some(Source::Key(_))) => PleachSignalKind::KeyPress,
            (Signal::Press(_), Some(Source::Wheel)) => PleachSignalKind::Wheel,
            (_, Some(Source::Button(_))) => PleachSignalKind::Release,
            (_, Some(Source::Key(_))) => PleachSignalKind::KeyRelease,
            _ => return Ok(Response::Pass),
        };
        let key = c_text(if let Some(Source::Key(key)) = source { key.code() } else { "" });
        let button = choice_of(if let Some(Source::Button(button)) = source {
            button
        } else {
            pleach::Button::Primary
        });
        let (pointer, modifiers) = (context.pointer()?, context.modifiers()?.into());
        let (pixel, has_pixel) = (pointer.unwrap_or_default().into(), pointer.is_some());
        let signal =
            PleachSignal { kind, pixel, has_pixel, button, key: PleachText::of(&key), value, modifiers };
        let mut is_claimed = false;
        lend(PleachContext(context.clone()), |context| {
            self.user.call(|user| handle(user, &signal, context, &mut is_claimed))
        })?;
        Ok(Response::claim_if(is_claimed))
    }
}

fn paint(canvas: *const PleachCanvas, paint: impl FnOnce(&Canvas) -> Result<()>) -> PleachStatus {
    call(|| paint(&get(canvas)?.0))
}

fn pixels(all: &[PleachVec2]) -> Result<Vec<pleach::glam::DVec2>> {
    all.iter().map(|pixel| pixel.get()).collect()
}

/// Adds a tool, which draws over the built-in augmentations. `id` may be null, or gets the number that pleach_view_remove_tool() takes.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_add_tool(
    view: *mut PleachView,
    tool: Option<&PleachTool>,
    id: Option<&mut MaybeUninit<u64>>,
) -> PleachStatus {
    call(|| {
        let &PleachTool { draw, handle, user, destroy } = required(tool, "the tool")?;
        let tool = CTool { draw, handle, user: User::new(user, destroy) };
        get(view)?.0.add_tool(tool).and_then(|own| give(id, || Ok(own)))
    })
}

/// Cancels any drag, and removes a tool.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_remove_tool(view: *mut PleachView, id: u64) -> PleachStatus {
    with(view, |own| own.remove_tool(id))
}

/// Asks for a frame, because a tool would now draw something else.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_request_frame(view: *mut PleachView) -> PleachStatus {
    with(view, |own| own.request_frame())
}

/// The pixel of a point. One behind the camera gives PLEACH_STATUS_NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_canvas_project(
    canvas: *const PleachCanvas,
    point: PleachVec3,
    pixel: Option<&mut MaybeUninit<PleachVec2>>,
) -> PleachStatus {
    paint(canvas, |own| result(pixel)?(project(&*own.lens()?, point)?))
}

/// Where the view shows an instance, which it may have exploded.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_canvas_world_transform(
    canvas: *const PleachCanvas,
    instance: PleachInstance,
    transform: Option<&mut MaybeUninit<PleachMatrix>>,
) -> PleachStatus {
    paint(canvas, |own| result(transform)?(own.world_transform(&own.document().instance(instance)?)?.into()))
}

/// What is under the pointer.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_canvas_hover(
    canvas: *const PleachCanvas,
    hit: Option<&mut MaybeUninit<PleachHit>>,
) -> PleachStatus {
    paint(canvas, |own| result(hit)?(PleachHit::of(own.document(), own.hover()?)?))
}

/// Draws a line through `count` pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pleach_canvas_line(
    canvas: *mut PleachCanvas,
    through: *const PleachVec2,
    count: usize,
    color: PleachColor,
    width: f32,
) -> PleachStatus {
    paint(canvas, |own| {
        // SAFETY: the caller has `count` pixels.
        own.line(pixels(unsafe { array(through, count, "the array of pixels") }?)?, color.get()?, width)
    })
}

/// Fills a convex polygon of `count` pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pleach_canvas_polygon(
    canvas: *mut PleachCanvas,
    corners: *const PleachVec2,
    count: usize,
    color: PleachColor,
) -> PleachStatus {
    paint(canvas, |own| {
        // SAFETY: the caller has `count` pixels.
        own.polygon(pixels(unsafe { array(corners, count, "the array of pixels") }?)?, color.get()?)
    })
}

/// Draws a circle around a pixel, or fills it if `width` is 0.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_canvas_circle(
    canvas: *mut PleachCanvas,
    center: PleachVec2,
    radius: f64,
    color: PleachColor,
    width: f32,
) -> PleachStatus {
    paint(canvas, |own| own.circle(center.get()?, radius, color.get()?, (width != 0.0).then_some(width)))
}

/// Writes text. `align` is its point that lies at the pixel, from (0, 0) at its top left to (1, 1). If `color` is null, the text lies
/// on a plate that suits any background.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_canvas_text(
    canvas: *mut PleachCanvas,
    text: PleachText,
    pixel: PleachVec2,
    align: PleachVec2,
    color: Option<&PleachColor>,
) -> PleachStatus {
    paint(canvas, |own| {
        own.text(
            text.get("the text")?.into(),
            pixel.get()?,
            align.get()?,
            color.map(|own| own.get()).transpose()?,
            None,
        )
    })
}

/// Draws a line through `count` points, in the scene or on top of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pleach_canvas_polyline(
    canvas: *mut PleachCanvas,
    through: *const PleachVec3,
    count: usize,
    color: PleachColor,
    width: f32,
    is_on_top: bool,
) -> PleachStatus {
    paint(canvas, |own| {
        // SAFETY: the caller has `count` points.
        let through = unsafe { array(through, count, "the array of points") }?;
        own.polyline(&points(through)?, color.get()?, width, is_on_top)
    })
}

/// Draws a mesh, in the scene or on top of it.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_canvas_mesh(
    canvas: *mut PleachCanvas,
    mesh: *const PleachMesh,
    material: Option<&PleachMaterial>,
    transform: Option<&PleachMatrix>,
    is_on_top: bool,
) -> PleachStatus {
    paint(canvas, |own| {
        own.mesh(
            Arc::clone(&get(mesh)?.0),
            required(material, "the material")?.get()?,
            numbers::transform(transform)?,
            is_on_top,
        )
    })
}

/// Outlines instances, as the highlight does.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_canvas_outline(
    canvas: *mut PleachCanvas,
    instances: PleachInstances,
    color: PleachColor,
) -> PleachStatus {
    paint(canvas, |own| own.outline(&instances.get(own.document())?, color.get()?))
}

/// What a click at a pixel would hit.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_context_pick(
    context: *const PleachContext,
    pixel: PleachVec2,
    hit: Option<&mut MaybeUninit<PleachHit>>,
) -> PleachStatus {
    call(|| {
        get(context).and_then(|own| result(hit)?(PleachHit::of(own.0.document(), own.0.pick(pixel.get()?)?)?))
    })
}

/// The ray through a pixel.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_context_ray(
    context: *const PleachContext,
    pixel: PleachVec2,
    through: Option<&mut MaybeUninit<PleachRay>>,
) -> PleachStatus {
    call(|| result(through)?(ray(&*get(context)?.0.lens()?, pixel)?))
}

/// Asks for a frame, because the tool would now draw something else. Claiming a signal does so too.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_context_request_frame(context: *mut PleachContext) -> PleachStatus {
    call(|| get(context)?.0.request_frame())
}

//! Views. This file has their size, their camera and their picks.

mod appearance;
mod input;
mod tools;

use std::mem::MaybeUninit;

use pleach::glam::DVec3;
use pleach::interop::{Error, ErrorCode, Result, SharedView};
use pleach::{Camera, Lens, Projection};

use crate::handles::{Handled, PleachDocument, PleachView, free, get};
use crate::status::{PleachStatus, call};
use crate::values::choices::{PleachSide, chosen};
use crate::values::ids::{PleachHit, PleachInstances};
use crate::values::numbers::{PleachVec2, PleachVec3};
use crate::values::pointers::{required, result};

/// A camera.
#[repr(C)]
pub struct PleachCamera {
    pub eye: PleachVec3,
    pub target: PleachVec3,
    pub up: PleachVec3,
    /// From the bottom to the top. An orthographic camera shows the same height at its target.
    pub field_of_view: f64,
    pub is_orthographic: bool,
}

/// A ray.
#[repr(C)]
pub struct PleachRay {
    pub origin: PleachVec3,
    pub direction: PleachVec3,
}

fn with(view: *const PleachView, body: impl FnOnce(&SharedView) -> Result<()>) -> PleachStatus {
    call(|| body(&get(view)?.0))
}

fn project(lens: &Lens, point: PleachVec3) -> Result<PleachVec2> {
    Ok(lens
        .project(point.get()?)
        .ok_or_else(|| Error::new(ErrorCode::NotFound, "the point is behind the camera"))?
        .pixel
        .into())
}

fn ray(lens: &Lens, pixel: PleachVec2) -> Result<PleachRay> {
    let ray = lens.ray(pixel.get()?)?;
    Ok(PleachRay { origin: ray.origin().into(), direction: ray.direction().into() })
}

/// Makes a view that shows the whole model. Its size is in device pixels.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_new(
    document: *mut PleachDocument,
    width: u32,
    height: u32,
    view: Option<&mut MaybeUninit<*mut PleachView>>,
) -> PleachStatus {
    call(|| {
        result(view)?(
            PleachView(SharedView::new(&get(document)?.shared, [width, height].into())?).into_handle(),
        )
    })
}

/// Ends a view, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_free(view: *mut PleachView) -> PleachStatus {
    call(|| free(view))
}

/// Sets the size in device pixels, and how many of those make a logical pixel.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_resize(
    view: *mut PleachView,
    width: u32,
    height: u32,
    scale_factor: f64,
) -> PleachStatus {
    with(view, |own| own.resize([width, height].into(), scale_factor))
}

/// Tells the camera.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_camera(
    view: *const PleachView,
    camera: Option<&mut MaybeUninit<PleachCamera>>,
) -> PleachStatus {
    with(view, |view| {
        let own = view.read(|view, _| Ok(view.camera()))?;
        result(camera)?(PleachCamera {
            eye: own.eye().into(),
            target: own.target().into(),
            up: (own.rotation() * DVec3::Y).into(),
            field_of_view: own.field_of_view(),
            is_orthographic: own.projection() == Projection::Orthographic,
        })
    })
}

/// Replaces the camera.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_set_camera(
    view: *mut PleachView,
    camera: Option<&PleachCamera>,
) -> PleachStatus {
    with(view, |view| {
        let own = required(camera, "the camera")?;
        let camera = Camera::default().with_field_of_view(own.field_of_view)?.looking_at(
            own.eye.get()?,
            own.target.get()?,
            own.up.get()?,
        )?;
        view.with(|view, _| {
            view.set_camera(camera.with_projection(if own.is_orthographic {
                Projection::Orthographic
            } else {
                Projection::Perspective
            }));
            Ok(())
        })
    })
}

/// Looks from a side, and fits the whole model. Only the isometric view is in perspective.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_look_from(
    view: *mut PleachView,
    side: MaybeUninit<PleachSide>,
) -> PleachStatus {
    with(view, |own| own.look_from(chosen(side)?))
}

/// Fits instances into the picture without turning the camera. An empty list fits the whole model.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_fit(view: *mut PleachView, instances: PleachInstances) -> PleachStatus {
    with(view, |own| own.fit(&instances.get(own.document())?))
}

/// The pixel of a point. One behind the camera gives PLEACH_STATUS_NOT_FOUND.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_project(
    view: *const PleachView,
    point: PleachVec3,
    pixel: Option<&mut MaybeUninit<PleachVec2>>,
) -> PleachStatus {
    with(view, |own| result(pixel)?(own.read(|view, _| project(view.lens(), point))?))
}

/// The ray through a pixel.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_ray(
    view: *const PleachView,
    pixel: PleachVec2,
    through: Option<&mut MaybeUninit<PleachRay>>,
) -> PleachStatus {
    with(view, |own| result(through)?(own.read(|view, _| ray(view.lens(), pixel))?))
}

/// What a click at a pixel would hit.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_pick(
    view: *const PleachView,
    pixel: PleachVec2,
    hit: Option<&mut MaybeUninit<PleachHit>>,
) -> PleachStatus {
    with(view, |own| {
        let found =
            own.read(|view, scene| Ok(view.lens().pick(scene, pixel.get()?, &view.selector().picking)?))?;
        result(hit)?(PleachHit::of(own.document(), found)?)
    })
}

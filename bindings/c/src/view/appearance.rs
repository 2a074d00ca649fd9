//! How a view shows its document, and its built-in augmentations. None of this changes the document.

use std::mem::MaybeUninit;

use pleach::interop::Result;
use pleach::{Anchor, Gizmo, GizmoOrientation, Label, Plane};

use super::with;
use crate::document::PleachReading;
use crate::handles::{PleachView, give_list};
use crate::status::PleachStatus;
use crate::values::choices::{
    PleachDisplayMode, PleachGizmo, PleachMeasureKind, PleachOverlay, PleachScope, chosen,
};
use crate::values::ids::{PleachElement, PleachInstances};
use crate::values::numbers::{PleachColor, PleachVec3};
use crate::values::pointers::{PleachText, array, result};

/// How a gizmo moves things. All zeros are the defaults.
#[repr(C)]
pub struct PleachGizmoOptions {
    pub scope: MaybeUninit<PleachScope>,
    /// Whether its axes are those of the active instance, and not of the world.
    pub is_local: bool,
    /// The steps to snap to.
    pub grid: f64,
    pub angle: f64,
}

/// A section plane. It keeps the side to which its normal points.
#[repr(C)]
pub struct PleachPlane {
    pub point: PleachVec3,
    pub normal: PleachVec3,
}

/// Text with a leader.
#[repr(C)]
pub struct PleachLabel {
    pub on: PleachElement,
    pub text: PleachText,
}

/// A list of readings. pleach_free() frees its `items`.
#[repr(C)]
pub struct PleachReadings {
    items: *const PleachReading,
    count: usize,
}

/// Sets how parts are drawn.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_set_mode(
    view: *mut PleachView,
    mode: MaybeUninit<PleachDisplayMode>,
) -> PleachStatus {
    with(view, |own| chosen(mode).and_then(|mode| own.change_display(|display| display.mode = mode)))
}

/// Sets the background. Through a translucent one, what the host has drawn shows.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_set_background(view: *mut PleachView, color: PleachColor) -> PleachStatus {
    with(view, |own| own.with(|view, _| Ok(view.set_background(color.get()?)?)))
}

/// Shows or hides an overlay.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_show_overlay(
    view: *mut PleachView,
    overlay: MaybeUninit<PleachOverlay>,
    is_shown: bool,
) -> PleachStatus {
    with(view, |own| own.show_overlay(chosen(overlay)?, is_shown))
}

/// Gives the selection a gizmo, or takes it away. Each drag is one undo step. `options` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_set_gizmo(
    view: *mut PleachView,
    kind: MaybeUninit<PleachGizmo>,
    options: Option<&PleachGizmoOptions>,
) -> PleachStatus {
    with(view, |own| {
        let mut gizmo = chosen(kind)?.map(|kind| Gizmo::new(kind, pleach::Scope::ThisInstance));
        if let Some((gizmo, options)) = gizmo.as_mut().zip(options) {
            gizmo.scope = chosen(options.scope)?;
            gizmo.orientation =
                if options.is_local { GizmoOrientation::Local } else { GizmoOrientation::World };
            [gizmo.snapping.grid, gizmo.snapping.angle] =
                [options.grid, options.angle].map(|step| (step != 0.0).then_some(step));
        }
        own.set_gizmo(gizmo)
    })
}

/// Lets the user mate two parts by two clicks, or ends that.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_set_mating(
    view: *mut PleachView,
    is_on: bool,
    scope: MaybeUninit<PleachScope>,
) -> PleachStatus {
    with(view, |own| own.set_mating(Some(chosen(scope)?).filter(|_| is_on)))
}

/// Lets the user measure by clicks. PLEACH_MEASURE_KIND_NONE ends that, and removes the measurements.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_set_measuring(
    view: *mut PleachView,
    kind: MaybeUninit<PleachMeasureKind>,
) -> PleachStatus {
    with(view, |own| own.set_measuring(chosen(kind)?))
}

/// The measurements that the user has taken.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_measurements(
    view: *const PleachView,
    readings: Option<&mut MaybeUninit<PleachReadings>>,
) -> PleachStatus {
    with(view, |own| {
        let (give, all) =
            (result(readings)?, Vec::from_iter(own.measurements()?.iter().map(PleachReading::from)));
        give(PleachReadings { count: all.len(), items: give_list(all) })
    })
}

/// Cuts the model with up to six planes, in place of any others. With `has_handles`, the user can drag them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pleach_view_set_sections(
    view: *mut PleachView,
    planes: *const PleachPlane,
    count: usize,
    has_handles: bool,
) -> PleachStatus {
    with(view, |own| {
        // SAFETY: the caller has `count` planes.
        let planes = unsafe { array(planes, count, "the array of planes") }?.iter();
        own.set_sections(
            &planes
                .map(|own| Ok(Plane::new(own.point.get()?, own.normal.get()?)?))
                .collect::<Result<Vec<_>>>()?,
            has_handles,
        )
    })
}

/// Shows `count` labels, in place of any others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pleach_view_set_labels(
    view: *mut PleachView,
    labels: *const PleachLabel,
    count: usize,
) -> PleachStatus {
    with(view, |own| {
        let label = |label: &PleachLabel| {
            let on = label.on.get(own.document())?;
            Ok(Label::new(
                own.document().read(|own| Ok(Anchor::in_middle(own.scene(), on.instance, on.subshape)?))?,
                label.text.get("the text")?,
            ))
        };
        // SAFETY: the caller has `count` labels.
        own.set_labels(
            unsafe { array(labels, count, "the array of labels") }?
                .iter()
                .map(label)
                .collect::<Result<_>>()?,
        )
    })
}

/// Marks the clashes of the whole model as they are now, or with `is_on` false removes the marks.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_mark_clashes(
    view: *mut PleachView,
    is_on: bool,
    clearance: f64,
) -> PleachStatus {
    with(view, |own| {
        let options = pleach::ClashOptions::default().with_clearance(clearance);
        let check = |own: &pleach::Document| {
            Ok(pleach::ClashCheck::among(own.scene(), [own.scene().root_instance()], &options)?)
        };
        own.mark_clashes(if is_on {
            own.document().read(check)?.run()?.clashes().to_vec()
        } else {
            Vec::new()
        })
    })
}

/// Hides instances in this view, in place of any others.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_hide(view: *mut PleachView, instances: PleachInstances) -> PleachStatus {
    with(view, |own| {
        instances
            .get(own.document())
            .and_then(|all| own.change_appearance(|appearance, _| Ok(appearance.hiding(all))))
    })
}

/// Shows only these instances, or with `ghosts_rest` draws the others faintly. An empty list ends that.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_isolate(
    view: *mut PleachView,
    instances: PleachInstances,
    ghosts_rest: bool,
) -> PleachStatus {
    with(view, |own| {
        own.isolate(Some(&instances.get(own.document())?[..]).filter(|all| !all.is_empty()), ghosts_rest)
    })
}

/// Takes the assembly apart, from 0, assembled, to 1, fully apart.
#[unsafe(no_mangle)]
pub extern "C" fn pleach_view_explode(view: *mut PleachView, amount: f64) -> PleachStatus {
    with(view, |own| own.explode(amount))
}

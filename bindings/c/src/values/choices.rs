//! The enums that C passes. C may pass any number, so each arrives as a `MaybeUninit`, which cbindgen writes as the enum itself.

use std::mem::MaybeUninit;

use pleach::interop::{Error, Overlay, Recover, Result};
use pleach::{
    Backend, Bindings, Button, DisplayMode, GizmoKind, MeasureKind, Scope, Space, StandardView, SubshapeKind,
    Unit, UpAxis,
};

/// An enum of 32 bits.
pub(crate) trait Choice: Sized + 'static {
    type Value: Copy;
    const NOUN: &str;
    /// Each number with its meaning.
    const ALL: &[(u32, Self::Value)];
}

pub(crate) fn number_of<T>(given: MaybeUninit<T>) -> u32 {
    const { assert!(size_of::<T>() == size_of::<u32>()) };
    // SAFETY: the sizes are equal, and C has passed some number.
    unsafe { std::mem::transmute_copy(&given) }
}

pub(crate) fn chosen<T: Choice>(given: MaybeUninit<T>) -> Result<T::Value> {
    let number = number_of(given);
    let found = T::ALL.iter().find(|(own, _)| *own == number);
    found
        .map(|(_, value)| *value)
        .ok_or_else(|| Error::invalid(format!("{number} is no value for {}", T::NOUN)))
}

/// The number that stands for a value of the library.
pub(crate) fn choice_of<T: Choice<Value: PartialEq>>(value: T::Value) -> MaybeUninit<T> {
    const { assert!(size_of::<T>() == size_of::<u32>()) };
    let number = T::ALL.iter().find(|(_, own)| *own == value).map_or(0, |(number, _)| *number);
    // SAFETY: the sizes are equal, and a `MaybeUninit` may hold anything.
    unsafe { std::mem::transmute_copy(&number) }
}

macro_rules! choices {
    ($choice:ident: $value:ty, $noun:literal, $($variant:ident => $meaning:expr),* $(,)?) => {
        impl $crate::values::choices::Choice for $choice {
            type Value = $value;
            const NOUN: &str = $noun;
            const ALL: &[(u32, $value)] = &[$((Self::$variant as u32, $meaning)),*];
        }
    };
    ($choice:ident, $noun:literal, $($variant:ident),*) => {
        choices!($choice: $choice, $noun, $($variant => Self::$variant),*);
    };
}
pub(crate) use choices;

/// Which instances an edit changes, if the edited one lies in a shared node.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachScope {
    /// Only this one. The shared nodes on its path are copied first.
    ThisInstance,
    /// It changes in every use of the shared node.
    AllUses,
}
choices! {
    PleachScope: Scope, "the scope",
    ThisInstance => Scope::ThisInstance, AllUses => Scope::AllUses,
}

/// The coordinates in which a transform is given.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachSpace {
    World,
    Parent,
    Local,
}
choices! {
    PleachSpace: Space, "the space",
    World => Space::World, Parent => Space::Parent, Local => Space::Local,
}

/// A unit of length.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachUnit {
    /// No unit, or the default.
    None,
    Micrometer,
    Millimeter,
    Centimeter,
    Meter,
    Inch,
    Foot,
}
choices! {
    PleachUnit: Option<Unit>, "the unit",
    None => None, Micrometer => Some(Unit::Micrometer), Millimeter => Some(Unit::Millimeter),
    Centimeter => Some(Unit::Centimeter), Meter => Some(Unit::Meter), Inch => Some(Unit::Inch),
    Foot => Some(Unit::Foot),
}

/// The axis that points up.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachUpAxis {
    /// That of the file or the format, and otherwise z.
    Default,
    Y,
    Z,
}
choices! {
    PleachUpAxis: Option<UpAxis>, "the up axis",
    Default => None, Y => Some(UpAxis::Y), Z => Some(UpAxis::Z),
}

/// What to do with the unsaved work that a crash has left.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachRecover {
    /// Fail with PLEACH_STATUS_UNSAVED_WORK, and change nothing.
    Ask,
    /// Open the work.
    Yes,
    /// Give up the work, and open the file.
    No,
}
choices! {
    PleachRecover: Recover, "the choice of recovery",
    Ask => Recover::Ask, Yes => Recover::Yes, No => Recover::No,
}

/// What is meant of an instance.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachSubshapeKind {
    /// The whole instance.
    None,
    Face,
    Edge,
    Vertex,
}
choices! {
    PleachSubshapeKind: Option<SubshapeKind>, "the kind of subshape",
    None => None, Face => Some(SubshapeKind::Face), Edge => Some(SubshapeKind::Edge),
    Vertex => Some(SubshapeKind::Vertex),
}

/// A side to look from.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachSide {
    Isometric,
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
}
choices! {
    PleachSide: StandardView, "the side",
    Isometric => StandardView::Isometric, Front => StandardView::Front, Back => StandardView::Back,
    Left => StandardView::Left, Right => StandardView::Right, Top => StandardView::Top,
    Bottom => StandardView::Bottom,
}

/// How a view draws parts.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachDisplayMode {
    ShadedWithEdges,
    Shaded,
    Wireframe,
    HiddenLine,
    XRay,
}
choices! {
    PleachDisplayMode: DisplayMode, "the display mode",
    ShadedWithEdges => DisplayMode::ShadedWithEdges, Shaded => DisplayMode::Shaded,
    Wireframe => DisplayMode::Wireframe, HiddenLine => DisplayMode::HiddenLine, XRay => DisplayMode::XRay,
}

/// A built-in augmentation that is shown or not. A new view shows all but the node shapes, the balloons and the statistics.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachOverlay {
    Grid,
    NodeShapes,
    Trails,
    Highlight,
    Balloons,
    Annotations,
    Axes,
    Statistics,
    ViewCube,
}
choices! {
    PleachOverlay: Overlay, "the overlay",
    Grid => Overlay::Grid, NodeShapes => Overlay::NodeShapes, Trails => Overlay::Trails,
    Highlight => Overlay::Highlight, Balloons => Overlay::Balloons, Annotations => Overlay::Annotations,
    Axes => Overlay::Axes, Statistics => Overlay::Statistics, ViewCube => Overlay::ViewCube,
}

/// A manipulator for the selection.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachGizmo {
    None,
    Translate,
    Rotate,
    Scale,
}
choices! {
    PleachGizmo: Option<GizmoKind>, "the gizmo",
    None => None, Translate => Some(GizmoKind::Translate), Rotate => Some(GizmoKind::Rotate),
    Scale => Some(GizmoKind::Scale),
}

/// What the user measures by clicks.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachMeasureKind {
    None,
    Distance,
    LeastDistance,
    Angle,
    Diameter,
    Radius,
    Length,
    Thickness,
}
choices! {
    PleachMeasureKind: Option<MeasureKind>, "the kind of measurement",
    None => None, Distance => Some(MeasureKind::Distance), LeastDistance => Some(MeasureKind::LeastDistance),
    Angle => Some(MeasureKind::Angle), Diameter => Some(MeasureKind::Diameter), Radius => Some(MeasureKind::Radius),
    Length => Some(MeasureKind::Length), Thickness => Some(MeasureKind::Thickness),
}

/// A button of the mouse. A finger and a pen are the left one.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachButton {
    Left,
    Middle,
    Right,
}
choices! {
    PleachButton: Button, "the button",
    Left => Button::Primary, Middle => Button::Middle, Right => Button::Secondary,
}

/// How the mouse navigates.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachMouse {
    /// The right button orbits, and the middle one pans.
    Default,
    Blender,
    Fusion,
    Onshape,
    Solidworks,
}
choices! {
    PleachMouse: fn() -> Bindings, "the preset",
    Default => Bindings::two_buttons, Blender => Bindings::blender, Fusion => Bindings::fusion,
    Onshape => Bindings::onshape, Solidworks => Bindings::solidworks,
}

/// A graphics API.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum PleachBackend {
    Best,
    Vulkan,
    Opengl,
}
choices! {
    PleachBackend: Option<Backend>, "the backend",
    Best => None, Vulkan => Some(Backend::Vulkan), Opengl => Some(Backend::OpenGl),
}

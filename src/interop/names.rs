//! The strings that stand for the library's enums in languages that have none.

use pleach_analysis::{ClashKind, Reading, ReadingKind};
use pleach_augmentations::{GizmoKind, GizmoOrientation};
use pleach_frame::Backend;
use pleach_geometry::{Projection, SubshapeKind};
use pleach_scene::{ChangeKind, MeasureKind, Role, Scope, Space, Unit, UpAxis};
use pleach_view::{Bindings, Button, DisplayMode, Modifiers, StandardView};

use super::builtins::Overlay;
use super::error::{Error, Result};

/// An enum whose values have names, such as `"this_instance"`.
pub trait Named: Copy + PartialEq + 'static {
    /// What an error calls the enum.
    const NOUN: &str;
    /// Each value with its name.
    const NAMES: &[(&str, Self)];

    /// The value's name.
    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, value)| *value == self).map_or("other", |(name, _)| name)
    }

    /// The value that has this name.
    fn named(name: &str) -> Result<Self> {
        choice(Self::NOUN, Self::NAMES, name)
    }
}

/// The value that has this name, or an error that lists all names.
pub fn choice<T: Copy>(noun: &str, names: &[(&str, T)], name: &str) -> Result<T> {
    names.iter().find(|(own, _)| *own == name).map(|(_, value)| *value).ok_or_else(|| {
        let all = Vec::from_iter(names.iter().map(|(own, _)| format!("{own:?}")));
        Error::invalid(format!("{noun} must be one of {}, not {name:?}", all.join(", ")))
    })
}

/// The bindings that navigate as in the program of this name.
pub fn mouse_preset(name: &str) -> Result<Bindings> {
    let presets: [(_, fn() -> Bindings); 5] = [
        ("default", Bindings::two_buttons),
        ("blender", Bindings::blender),
        ("fusion", Bindings::fusion),
        ("onshape", Bindings::onshape),
        ("solidworks", Bindings::solidworks),
    ];
    choice("the preset", &presets, name).map(|make| make())
}

/// The name of a reading as a key, such as `diameter` or `size_x`.
pub fn reading_name(reading: &Reading) -> String {
    use ReadingKind::*;
    let along = |name: &str, axis: usize| format!("{name}_{}", ["x", "y", "z"][axis]);
    match reading.kind {
        Size(axis) => along("size", axis),
        Position(axis) => along("position", axis),
        CenterOfGravity(axis) => along("center_of_gravity", axis),
        Component(axis) => along("distance", axis),
        Separation => "distance".into(),
        Distance => "least_distance".into(),
        CenterDistance => "center_distance".into(),
        AxisDistance => "axis_distance".into(),
        other => format!("{other:?}").to_lowercase(),
    }
}

macro_rules! names {
    ($($kind:ident $noun:literal { $($name:literal => $value:ident),* })*) => {$(
        impl Named for $kind {
            const NOUN: &str = $noun;
            const NAMES: &[(&str, Self)] = &[$(($name, Self::$value)),*];
        }
    )*};
}

names! {
    Backend "the backend" { "vulkan" => Vulkan, "opengl" => OpenGl, "wgpu" => Wgpu }
    Button "the button" { "left" => Primary, "middle" => Middle, "right" => Secondary }
    ChangeKind "the kind of change" {
        "structure" => Structure, "transform" => Transform, "appearance" => Appearance, "attribute" => Attribute,
        "selection" => Selection, "saved_view" => SavedView
    }
    ClashKind "the kind of clash" { "interference" => Interference, "contact" => Contact, "clearance" => Clearance }
    DisplayMode "the mode" {
        "shaded" => Shaded, "shaded_with_edges" => ShadedWithEdges, "wireframe" => Wireframe, "hidden_line" => HiddenLine,
        "x_ray" => XRay
    }
    GizmoKind "the gizmo" { "translate" => Translate, "rotate" => Rotate, "scale" => Scale }
    GizmoOrientation "the orientation" { "world" => World, "local" => Local }
    MeasureKind "the kind of measurement" {
        "distance" => Distance, "least_distance" => LeastDistance, "angle" => Angle, "diameter" => Diameter,
        "radius" => Radius, "length" => Length, "thickness" => Thickness
    }
    Modifiers "a modifier" { "shift" => SHIFT, "ctrl" => CTRL, "alt" => ALT, "meta" => META }
    Overlay "an overlay" {
        "annotations" => Annotations, "axes" => Axes, "balloons" => Balloons, "grid" => Grid, "highlight" => Highlight,
        "node_shapes" => NodeShapes, "statistics" => Statistics, "trails" => Trails, "view_cube" => ViewCube
    }
    Projection "the projection" { "perspective" => Perspective, "orthographic" => Orthographic }
    Role "the role" { "model" => Model, "construction" => Construction, "annotation" => Annotation }
    Scope "the scope" { "this_instance" => ThisInstance, "all_uses" => AllUses }
    Space "the space" { "world" => World, "parent" => Parent, "local" => Local }
    StandardView "the side" {
        "iso" => Isometric, "front" => Front, "back" => Back, "left" => Left, "right" => Right, "top" => Top, "bottom" => Bottom
    }
    SubshapeKind "the kind of subshape" { "face" => Face, "edge" => Edge, "vertex" => Vertex }
    Unit "the unit" { "um" => Micrometer, "mm" => Millimeter, "cm" => Centimeter, "m" => Meter, "in" => Inch, "ft" => Foot }
    UpAxis "the up axis" { "y" => Y, "z" => Z }
}

//! The strings that stand for the library's enums.

use pleach::interop::Overlay;
use pleach::{
    Backend, Button, ClashKind, DisplayMode, GizmoKind, GizmoOrientation, MeasureKind, Modifiers, Projection,
    Role, Scope, Space, StandardView, SubshapeKind, Unit, UpAxis,
};
use pyo3::prelude::*;

use crate::error::invalid;

pub(crate) trait Named: Copy + PartialEq + 'static {
    const NOUN: &str;
    const NAMES: &[(&str, Self)];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, value)| *value == self).map_or("other", |(name, _)| name)
    }
}

pub(crate) fn named<T: Named>(name: &str) -> PyResult<T> {
    choice(T::NOUN, T::NAMES, name)
}

pub(crate) fn optional<T: Named>(name: Option<&str>) -> PyResult<Option<T>> {
    name.map(named).transpose()
}

/// One name, or any number of them.
pub(crate) fn all_named<T: Named>(names: &Bound<'_, PyAny>) -> PyResult<Vec<T>> {
    match names.extract::<&str>() {
        Ok(name) => Ok(vec![named(name)?]),
        Err(_) => names.try_iter()?.map(|name| named(name?.extract()?)).collect(),
    }
}

pub(crate) fn choice<T: Copy>(noun: &str, names: &[(&str, T)], name: &str) -> PyResult<T> {
    names.iter().find(|(own, _)| *own == name).map(|(_, value)| *value).ok_or_else(|| {
        let all = Vec::from_iter(names.iter().map(|(own, _)| format!("{own:?}")));
        invalid(format!("{noun} must be one of {}, not {name:?}", all.join(", ")))
    })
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

//! Colours and names that all overlays agree on.

use pleach_geometry::{Color, Material, SubshapeKind};
use pleach_scene::{Instance, Scene, Subshape};
use pleach_view::Echo;

pub(crate) const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];

/// Drawn under light lines and marks, so that they show on a light part too.
pub(crate) const SHADOW: Color = Color::linear(0.004, 0.005, 0.007).with_alpha(0.75);

/// Drawn under a line or a mark of this colour, so that it shows on any part.
pub(crate) fn halo_of(color: Color) -> Color {
    if color.is_light() { SHADOW } else { Color::WHITE.with_alpha(SHADOW.a) }
}

/// The default colours of the x, y and z axes.
pub(crate) fn axis_colors() -> [Color; 3] {
    [0xf5425a, 0x7fd41e, 0x3492fa].map(Color::hex)
}

/// The colour of a measurement or an annotation that has lost what it was attached to.
pub(crate) fn broken_color() -> Color {
    Color::hex(0xff5c5c)
}

/// An outline and a tint for faces, which also draws edges and vertices boldly.
pub(crate) fn marked_subshapes(
    scene: &Scene,
    subshapes: Vec<(Instance, Subshape)>,
    color: Color,
) -> [Echo; 2] {
    let (faces, others): (Vec<_>, _) =
        subshapes.into_iter().partition(|(_, each)| each.kind == SubshapeKind::Face);
    let mut bold = Material::unlit(color);
    [bold.line_width, bold.point_size] = [3.5, 8.5];
    let mut thin = Material::unlit(color);
    thin.line_width = 2.0;
    [Echo::subshapes(scene, faces, thin).outlined(0.5), Echo::subshapes(scene, others, bold)]
}

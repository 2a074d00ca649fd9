//! Colours and names that all overlays agree on.

use pleach_geometry::Color;

pub(crate) const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];

/// Drawn under light lines and marks, so that they show on a light part too.
pub(crate) const SHADOW: Color = Color::linear(0.004, 0.005, 0.007).with_alpha(0.75);

/// The default colours of the x, y and z axes.
pub(crate) fn axis_colors() -> [Color; 3] {
    [0xf5425a, 0x7fd41e, 0x3492fa].map(Color::hex)
}

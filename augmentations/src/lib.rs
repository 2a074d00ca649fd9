//! The augmentations that come with Pleach. They use nothing that an application's own could not.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod anchor;
mod axes;
mod figures;
mod gizmo;
mod grid;
mod handles;
mod highlight;
mod labels;
mod measure;
mod node_shapes;
mod polygons;
mod rubber_band;
mod section;
mod snap_marker;
mod statistics;
mod tooltips;
mod view_cube;

pub use anchor::Anchor;
pub use axes::Axes;
pub use gizmo::{Gizmo, GizmoKind, GizmoOrientation, GizmoPivot, Proposal};
pub use grid::Grid;
pub use handles::{Handle, HandleStyle, Motion};
pub use highlight::{Highlight, HighlightShape, HighlightStyle};
pub use labels::{Label, Labels};
pub use measure::{Measure, MeasureKind, Measurement};
pub use node_shapes::NodeShapes;
pub use rubber_band::RubberBand;
pub use section::Section;
pub use snap_marker::SnapMarker;
pub use statistics::Statistics;
pub use tooltips::Tooltips;
pub use view_cube::ViewCube;

use pleach_geometry::Color;

/// Of x, y and z, wherever they appear.
fn axis_colors() -> [Color; 3] {
    [0xf5425a, 0x7fd41e, 0x3492fa].map(Color::hex)
}

const AXIS_NAMES: [&str; 3] = ["X", "Y", "Z"];

/// Goes under light lines and marks, so that they show on a light part too.
const SHADOW: Color = Color::linear(0.004, 0.005, 0.007).with_alpha(0.75);

//! The augmentations that come with Pleach. They use nothing that an application's own could not.
//!
//! This is an inner crate of Pleach. Applications use the `pleach` crate, and only what that re-exports is
//! stable.

#![forbid(unsafe_code)]

mod annotation;
mod common;
mod labels;
mod manipulators;
mod measuring;
mod node_shapes;
mod orientation;
mod section;
mod selection;
mod snap_marker;
mod statistics;
mod trails;

pub use annotation::annotations::Annotations;
pub use annotation::tooltips::Tooltips;
pub use labels::{Balloons, Label, Labels, PlacedLabel};
pub use manipulators::explode::ExplodeTool;
pub use manipulators::gizmo::{Gizmo, GizmoKind, GizmoOrientation, GizmoPivot, Proposal};
pub use manipulators::handles::{Handle, HandleStyle, Motion};
pub use manipulators::mate::MateTool;
pub use measuring::clash_markers::ClashMarkers;
pub use measuring::measure::Measure;
pub use node_shapes::NodeShapes;
pub use orientation::axes::Axes;
pub use orientation::cube_buttons::CubeButton;
pub use orientation::grid::Grid;
pub use orientation::view_cube::ViewCube;
pub use section::Section;
pub use selection::highlight::{Highlight, HighlightShape, HighlightStyle};
pub use selection::rubber_band::RubberBand;
pub use snap_marker::SnapMarker;
pub use statistics::Statistics;
pub use trails::Trails;

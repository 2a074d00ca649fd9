//! Overlays and tools: highlight, gizmos, sections, measuring and labels, and the pieces for writing others.
//!
//! An [`Augmentation`] owns [`Segment`]s, which a view draws with the scene. It can also handle input.

pub use pleach_augmentations::{
    ExplodeTool, GizmoKind, GizmoOrientation, GizmoPivot, HandleStyle, HighlightShape, HighlightStyle, Label,
    Motion, PlacedLabel, Proposal, Trails,
};
pub use pleach_view::{
    AugmentationError, AugmentationId, Augmentations, Constraint, Context, Corner, Drag, DragStep, EditDrag,
    Hatch, Response, Snap, SnapKind, TextStyle, Update,
};

#[doc(alias("PMI", "GD&T", "markup", "PrsDim_Dimension"))]
pub use pleach_augmentations::Annotations;
#[doc(alias("trihedron", "triad", "axis cross", "V3d_Trihedron", "AIS_Trihedron", "AxesHelper"))]
pub use pleach_augmentations::Axes;
#[doc(alias("item number", "callout"))]
pub use pleach_augmentations::Balloons;
#[doc(alias("interference", "collision"))]
pub use pleach_augmentations::ClashMarkers;
#[doc(alias("home button", "turn arrows"))]
pub use pleach_augmentations::CubeButton;
#[doc(alias("manipulator", "dragger", "TransformControls", "AIS_Manipulator", "SoTransformManip"))]
pub use pleach_augmentations::Gizmo;
#[doc(alias("ground plane", "V3d_RectangularGrid", "GridHelper"))]
pub use pleach_augmentations::Grid;
#[doc(alias("grip", "AIS_ManipulatorMode"))]
pub use pleach_augmentations::Handle;
#[doc(alias("selection highlight", "preselection", "hover", "SoLocateHighlight", "OutlinePass"))]
pub use pleach_augmentations::Highlight;
#[doc(alias("annotation", "callout", "AIS_TextLabel", "SoText2", "CSS2DObject"))]
pub use pleach_augmentations::Labels;
#[doc(alias = "align")]
pub use pleach_augmentations::MateTool;
#[doc(alias("dimension", "ruler", "distance", "PrsDim_LengthDimension", "PrsDim_AngleDimension"))]
pub use pleach_augmentations::Measure;
#[doc(alias("CameraHelper", "PointLightHelper", "AIS_CameraFrustum", "AIS_LightSource"))]
pub use pleach_augmentations::NodeShapes;
#[doc(alias(
    "box selection",
    "lasso",
    "marquee",
    "AIS_RubberBand",
    "SoExtSelection",
    "SelectionHelper"
))]
pub use pleach_augmentations::RubberBand;
#[doc(alias(
    "clipping plane",
    "cross-section",
    "cutting plane",
    "capping",
    "Graphic3d_ClipPlane",
    "SoClipPlane"
))]
pub use pleach_augmentations::Section;
#[doc(alias("object snap", "osnap"))]
pub use pleach_augmentations::SnapMarker;
#[doc(alias("FPS", "frame rate", "HUD", "Graphic3d_FrameStats"))]
pub use pleach_augmentations::Statistics;
#[doc(alias("hover text", "hint"))]
pub use pleach_augmentations::Tooltips;
#[doc(alias("navigation cube", "NaviCube", "AIS_ViewCube", "ViewHelper"))]
pub use pleach_augmentations::ViewCube;
#[doc(alias("overlay", "tool", "AIS_InteractiveObject"))]
pub use pleach_view::Augmentation;
#[doc(alias("rubber band", "marquee"))]
pub use pleach_view::Band;
#[doc(alias("highlight", "outline", "Prs3d_Drawer"))]
pub use pleach_view::Echo;
#[doc(alias = "corner viewport")]
pub use pleach_view::Inset;
#[doc(alias = "DragControls")]
pub use pleach_view::Mover;
#[doc(alias("HUD", "2D overlay"))]
pub use pleach_view::Painter;
#[doc(alias("Graphic3d_ZLayerId", "SoAnnotation"))]
pub use pleach_view::Placement;
#[doc(alias("overlay", "overlay geometry", "Prs3d_Presentation"))]
pub use pleach_view::Segment;
#[doc(alias("box selection", "lasso selection", "SoExtSelection", "SelectionBox"))]
pub use pleach_view::Selector;
#[doc(alias = "object snap")]
pub use pleach_view::Snapping;
#[doc(alias("proxy", "proxy geometry", "section cap"))]
pub use pleach_view::StandIn;
#[doc(alias = "proxy geometry")]
pub use pleach_view::StandIns;
#[doc(alias = "change detector")]
pub use pleach_view::Watch;

//! Viewports: the camera and its navigation, display modes, level of detail, and picking.
//!
//! A [`View`] turns a scene into a [`Frame`](crate::Frame). Its [`Lens`] projects and picks.

pub use pleach_analysis::explode;
pub use pleach_scene::{ExplodeMove, ExplodeStep, Trail};
pub use pleach_view::{
    DisplayStyle, DrawingOptions, Drawn, Exposure, FontFile, Fonts, IdHits, Occlusion, PendingIdPick, Pivot,
    Projected, Shown, ViewError, ViewId, distance_to_line,
};

#[doc(alias = "exploded view")]
pub use pleach_scene::Explosion;
#[doc(alias("animation", "keyframe", "AIS_Animation", "AnimationClip"))]
pub use pleach_scene::Timeline;
#[doc(alias("isolation", "isolate", "ghosting"))]
pub use pleach_view::Appearance;
#[doc(alias("colormap", "color by attribute"))]
pub use pleach_view::Coloring;
#[doc(alias("crossing selection", "window selection"))]
pub use pleach_view::Containment;
#[doc(alias("lod", "level of detail", "frame budget", "screen-space error"))]
pub use pleach_view::Detail;
#[doc(alias("draw style", "SoDrawStyle", "AIS_DisplayMode"))]
pub use pleach_view::DisplayMode;
#[doc(alias("SVG", "PDF", "hidden line removal", "HLRBRep_Algo"))]
pub use pleach_view::Drawing;
#[doc(alias("stereo", "VR"))]
pub use pleach_view::Eye;
#[doc(alias = "fixed timestep")]
pub use pleach_view::FixedStep;
#[doc(alias("ID buffer", "GPU picking"))]
pub use pleach_view::IdPick;
#[doc(alias("viewport", "picker", "raycaster", "SoRayPickAction", "SelectMgr_ViewerSelector"))]
pub use pleach_view::Lens;
#[doc(alias("OrbitControls", "camera controls", "AIS_ViewController"))]
pub use pleach_view::Navigation;
#[doc(alias("trackball", "TrackballControls", "ArcballControls"))]
pub use pleach_view::Orbit;
#[doc(alias("selection filter", "pick filter"))]
pub use pleach_view::PickOptions;
#[doc(alias("lasso", "marquee"))]
pub use pleach_view::Region;
#[doc(alias("view orientation", "V3d_TypeOfOrientation"))]
pub use pleach_view::StandardView;
#[doc(alias("dark mode", "color scheme"))]
pub use pleach_view::Theme;
#[doc(alias("viewer", "viewport", "V3d_View"))]
pub use pleach_view::View;
#[doc(alias("viewports", "split view"))]
pub use pleach_view::ViewStack;
#[doc(alias("named view", "viewpoint", "capture"))]
pub use pleach_view::ViewState;

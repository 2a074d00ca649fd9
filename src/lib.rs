//! The scene and document core for CAD-style applications.
//!
//! Every name of these chapters is also at the crate's root, so `pleach::Scene` is `pleach::scene::Scene`.
//!
//! | Chapter | Start at |
//! |---|---|
//! | [`geometry`] | [`MeshBuilder`] makes a [`Mesh`], and a [`Material`] says how the mesh looks |
//! | [`scene`] | A [`Scene`] is a graph of shared [`Node`]s, which [`Link`]s place in groups. An [`Instance`] names one use of a node |
//! | [`document`] | A [`Document`] is a scene with undo. It is [saved](Document::save_as) with its history, and [recovered](Document::open) after a crash |
//! | [`view`] | A [`View`] navigates, picks and selects, and turns a scene into a [`Frame`] |
//! | [`input`] | A view takes [`Event`]s, and [`Bindings`] say what the events do |
//! | [`tools`] | An [`Augmentation`] is an overlay or a tool, such as the [`Highlight`] or a [`Gizmo`] |
//! | [`io`] | [`import()`] and [`export()`] read and write the files of other programs |
//! | [`render`] | A [`Renderer`] draws frames. [`headless_renderer`] makes a renderer, and so does a window or a host |
//!
//! ```
//! use pleach::glam::DVec3;
//! use pleach::{Document, Ray, Scope};
//!
//! let mut document = Document::new(pleach::sample::car());
//! let car = document.scene();
//!
//! // A ray at one bolt finds that instance, of the twenty that share its node.
//! let bolt = car.find("/Front axle/Right wheel/Bolt[2]")?;
//! let middle = car.world_transform(&bolt)?.translation;
//! let hit = car.pick(&Ray::new(middle - DVec3::Y * 500.0, DVec3::Y)?)?;
//! assert_eq!(hit.map(|hit| hit.instance).as_ref(), Some(&bolt));
//!
//! // Its link lies in the shared wheel, so an edit must say whether it means this wheel or all four.
//! document.transaction("Remove bolt", |edit| edit.delete([&bolt], Scope::AllUses))?;
//! assert_eq!(document.scene().instances_of(bolt.node())?.len(), 16);
//!
//! document.undo();
//! assert!(document.scene().is_alive(&bolt));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! All are on by default. Without them, nothing depends on a graphics crate or on C++.
//!
//! | Feature | Adds |
//! |---|---|
//! | `vulkan` | The Vulkan backend |
//! | `opengl` | The OpenGL backend |
//! | `window` | Windows, with winit |
//! | `gltf`, `3mf`, `stl`, `obj`, `ply` | That [`Format`] to [`import()`] and [`export()`] |
//! | `step` | STEP to [`import()`] |
//! | `nurbs` | The module of that name, which `step` needs |
//! | `draco`, `meshopt` | Reading glTF that is compressed in that way. `meshopt` compiles C++ |
//! | `png` | Saving an [`Image`] as PNG |

#![forbid(unsafe_code)]

mod backend;
#[cfg(doctest)]
mod manual;
pub mod sample;

#[doc(no_inline)]
pub use {document::*, geometry::*, input::*, io::*, render::*, scene::*, tools::*, view::*};

pub use pleach_geometry::{glam, primitives};
pub use pleach_view::actions;
#[cfg(feature = "vulkan")]
pub use pleach_vulkan::ash;
pub use serde;

/// Meshes, materials, textures, cameras, bounds and rays.
///
/// All are plain values or immutable, and belong to no scene. [`MeshBuilder`] takes a modelling kernel's triangles
/// together with its ids of faces, edges and vertices.
pub mod geometry {
    pub use pleach_geometry::{
        Aabb, AlphaMode, Bounds, Camera, Collider, Color, Edge, Face, Filter, GeometryError, Material, Mesh,
        MeshBuilder, Plane, Projection, Ray, Sampler, Sphere, SubshapeKind, Subshapes, Texture, Topology,
        Vertex, Wrap,
    };
}

/// The scene graph: nodes, links, instances, the selection, queries and edits.
///
/// A [`Scene`] is read through `&Scene`, and changed through an [`Edit`]. A [`Listener`] reads the changes.
pub mod scene {
    pub use pleach_scene::{
        Attribute, Blob, Body, Change, ChangeKind, Changes, Content, Counts, Cursor, Duplicate, Edit, Hit,
        Holder, Instance, Instances, Light, LightKind, Link, LinkId, LinkPath, Listener, Look, MaterialId,
        Node, NodeId, Override, PlacedPart, RayOptions, Redirect, Ref, Revision, Role, SavedView,
        SavedViewId, Scene, SceneError, Scope, Selection, SelectionIter, SelectionMut, Space, Subset,
        Subshape, Target, Unit, UpAxis, Value, format_length, format_number,
    };
}

/// Undo history, saving, crash recovery and replicas.
///
/// A [`Document`] owns a scene. Each [transaction](Document::transaction) on the document is one undo [`Step`].
pub mod document {
    pub use pleach_scene::{
        Deleted, Document, DocumentId, Feed, FileError, FileErrorKind, Gesture, HistoryLimit, Opening,
        Recovery, Refinement, Save, Snapshot, Step, StepId,
    };
}

/// Viewports: the camera and its navigation, display modes, level of detail, and picking.
///
/// A [`View`] turns a scene into a [`Frame`]. Its [`Lens`] projects and picks.
pub mod view {
    pub use pleach_view::{
        Appearance, Coloring, Containment, Detail, DisplayMode, DisplayStyle, Drawn, Exposure, FixedStep,
        Fonts, IdHits, IdPick, Lens, Navigation, Occlusion, Orbit, PendingIdPick, PickOptions, Pivot,
        Projected, Region, StandardView, View, ViewError, ViewId, ViewStack, distance_to_line,
    };
}

/// Mouse, pen, touch and keys: raw events, bindings, and pointer events on instances.
///
/// A view turns each [`Event`] into [`Signal`]s, and offers those to its handlers. [`actions`] has the
/// names for [`Bindings`].
pub mod input {
    pub use pleach_view::{
        Binding, Bindings, Button, Cause, Event, Input, Interaction, Key, Modifiers, MultiTouch, Pointer,
        PointerEvent, PointerEventKind, PointerId, Press, Signal, Source, Switches, Trigger, Wheel,
    };
}

/// Overlays and tools: highlight, gizmos, sections, measuring and labels, and the pieces for writing others.
///
/// An [`Augmentation`] owns [`Segment`]s, which a view draws with the scene. It can also handle input.
pub mod tools {
    pub use pleach_augmentations::{
        Anchor, Axes, Gizmo, GizmoKind, GizmoOrientation, GizmoPivot, Grid, Handle, HandleStyle, Highlight,
        HighlightShape, HighlightStyle, Label, Labels, Measure, MeasureKind, Measurement, Motion, NodeShapes,
        Proposal, RubberBand, Section, SnapMarker, Statistics, Tooltips, ViewCube,
    };
    pub use pleach_view::{
        Augmentation, AugmentationError, AugmentationId, Augmentations, Band, Constraint, Context, Corner,
        Drag, DragStep, Echo, EditDrag, Inset, Mover, Painter, Placement, Response, Segment, Selector, Snap,
        SnapKind, Snapping, StandIn, StandIns, TextStyle, Update, Watch,
    };
}

/// Import and export of STEP, glTF, 3MF, STL, OBJ and PLY.
///
/// [`import()`] reads a file into a scene, and [`export()`] writes a scene. Each [`Format`] is a feature.
pub mod io {
    pub use pleach_exchange::{
        ExportError, ExportErrorKind, ExportOptions, Exported, Format, ImportError, ImportErrorKind,
        ImportOptions, Imported, export, export_with, import, import_bytes, import_with,
    };
}

/// Renderers, and the frames that they draw.
///
/// A [`Renderer`] draws a [`Frame`], and knows nothing of scenes. [`frame`] has the insides of a frame.
pub mod render {
    pub use crate::backend::headless_renderer;
    pub use pleach_frame::{
        Backend, Beam, DirectionalLight, DrawStats, Frame, Image, Lamp, Lighting, RenderError, Renderer,
        RendererInfo, RendererOptions, ResourceCounts, Samples, ValidationLog,
    };
    #[cfg(feature = "opengl")]
    pub use pleach_opengl::OpenGlRenderer;
    #[cfg(feature = "vulkan")]
    pub use pleach_vulkan::{HostImage, VulkanRenderer};
}

/// The attributes that importers set and exporters write, so that they outlast a conversion.
pub mod metadata {
    pub use pleach_scene::metadata::{AUTHOR, COPYRIGHT, LICENSE, PART_NUMBER};
}

/// Curves and surfaces, and meshes of the solids that they bound.
#[cfg(feature = "nurbs")]
pub mod nurbs {
    pub use pleach_nurbs::{
        Brep, Curve, Defect, EdgeUse, Knots, NurbsError, Surface, Tessellation, Tolerance,
    };
}

/// Views in windows, through [`winit`](window::winit).
#[cfg(feature = "window")]
pub mod window {
    pub use pleach_window::{Tick, TickError, Viewer, Window, WindowError, winit};
}

/// What a [`Frame`] is made of, for those who write a [`Renderer`] or build frames without a [`View`].
pub mod frame {
    pub use pleach_frame::{Blending, DepthPolicy, Draw, Pass, Rect};
    pub use pleach_geometry::{Block, Stamp, TextureLevel};
}

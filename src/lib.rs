//! The scene and document core for CAD-style applications.

#![forbid(unsafe_code)]

mod backend;
pub mod sample;

pub use backend::{Backend, headless_renderer};
pub use pleach_augmentations::{Highlight, HighlightShape, HighlightStyle};
pub use pleach_exchange::{ImportError, ImportErrorKind, Imported, import};
pub use pleach_frame::{
    DirectionalLight, DrawStats, Frame, Image, Lighting, RenderError, Renderer, RendererInfo,
    RendererOptions, ResourceCounts, Samples, ValidationLog,
};
pub use pleach_geometry::{
    Aabb, AlphaMode, Bounds, Camera, Color, Face, Filter, GeometryError, Material, Mesh, MeshBuilder,
    Projection, Ray, Sampler, Sphere, Texture, Topology, Wrap, glam, primitives,
};
#[cfg(feature = "opengl")]
pub use pleach_opengl::OpenGlRenderer;
pub use pleach_scene::{
    Body, Change, ChangeKind, Changes, Content, Counts, Cursor, Document, Edit, Hit, Instance, Light,
    LightKind, Link, LinkId, Listener, MaterialId, Node, NodeId, Scene, SceneError, Selection, SelectionMut,
    Step, Unit, UpAxis,
};
pub use pleach_view::{
    Augmentation, AugmentationError, AugmentationId, Augmentations, Placement, Reference, Segment,
    StandardView, Update, View, ViewError,
};
#[cfg(feature = "vulkan")]
pub use pleach_vulkan::VulkanRenderer;

/// What a [`Frame`] is made of, for those who write a [`Renderer`] or build frames without a [`View`].
pub mod frame {
    pub use pleach_frame::{DepthPolicy, Draw, Pass, Rect};
    pub use pleach_geometry::{Block, Stamp, TextureLevel};
}

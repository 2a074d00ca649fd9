//! What a [`Frame`](crate::Frame) is made of, for those who write a [`Renderer`](crate::Renderer) or build frames
//! without a [`View`](crate::View).

pub use pleach_frame::{DrawItem, Draws, PlacedBundle, Progression, Rect};
pub use pleach_geometry::TextureLevel;

#[doc(alias("SSAO", "SSAOPass", "contact shadow"))]
pub use pleach_frame::AmbientOcclusion;
#[doc(alias("transparency", "Graphic3d_RenderTransparentMethod", "SoTransparencyType"))]
pub use pleach_frame::Blending;
#[doc(alias("BatchedMesh", "display list", "render bundle"))]
pub use pleach_frame::Bundle;
#[doc(alias("depth test", "depthTest", "SoDepthBuffer"))]
pub use pleach_frame::DepthPolicy;
#[doc(alias("draw call", "InstancedMesh"))]
pub use pleach_frame::Draw;
#[doc(alias("post-processing", "EffectComposer"))]
pub use pleach_frame::Effect;
#[doc(alias = "OutlinePass")]
pub use pleach_frame::Outline;
#[doc(alias("render pass", "Graphic3d_ZLayerSettings"))]
pub use pleach_frame::Pass;
#[doc(alias("instance buffer", "InstancedMesh"))]
pub use pleach_geometry::Block;
#[doc(alias = "cache key")]
pub use pleach_geometry::Stamp;

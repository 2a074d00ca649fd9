//! Runs the manual's examples as tests.

#[doc = include_str!("../README.md")]
struct ReadmeExamples;

#[doc = include_str!("../docs/concepts.md")]
struct ConceptExamples;

#[doc = include_str!("../docs/scenes.md")]
struct SceneExamples;

#[doc = include_str!("../docs/documents.md")]
struct DocumentExamples;

#[doc = include_str!("../docs/views.md")]
struct ViewExamples;

#[doc = include_str!("../docs/picking.md")]
struct PickingExamples;

#[doc = include_str!("../docs/augmentations.md")]
struct AugmentationExamples;

#[cfg(all(feature = "opengl", feature = "png", feature = "vulkan", feature = "window"))]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingExamples;

#[cfg(feature = "stl")]
#[doc = include_str!("../docs/formats.md")]
struct FormatExamples;

#[cfg(feature = "step")]
#[doc = include_str!("../docs/solids.md")]
struct SolidExamples;

#[cfg(feature = "step")]
#[doc = include_str!("../docs/analysis.md")]
struct AnalysisExamples;

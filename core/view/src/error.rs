use pleach_geometry::glam::UVec2;
use pleach_scene::SceneError;

use crate::AugmentationError;

/// Why a view could not make a frame.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ViewError {
    /// The view has no width or no height.
    #[error("a view of {} by {} pixels has no picture", .0.x, .0.y)]
    NoPixels(UVec2),
    /// The scene or a segment cannot be drawn, as when too much of it is in sight.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// An augmentation's update failed.
    #[error("the augmentation {name} failed")]
    #[non_exhaustive]
    Augmentation {
        /// The name of its type.
        name: &'static str,
        /// What it returned.
        source: AugmentationError,
    },
}

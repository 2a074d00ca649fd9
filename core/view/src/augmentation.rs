use std::any::Any;

use pleach_geometry::Camera;
use pleach_geometry::glam::UVec2;
use pleach_scene::{Changes, Scene};

use crate::Segment;

/// Whatever error an [`Augmentation`] has to report.
pub type AugmentationError = Box<dyn std::error::Error + Send + Sync>;

/// Something that a view shows besides its scene, such as the selection highlight.
///
/// It has no drawing code. It owns [`Segment`]s, and edits them when something that it listens to has changed.
pub trait Augmentation: Any + Send {
    /// Brings the segments up to date. The view calls it before each frame in which the augmentation is visible.
    ///
    /// An error fails that frame, and the next update is told to resynchronise.
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError>;

    /// What to draw, in order.
    fn segments(&self) -> &[Segment];

    /// Whether to update and draw it. No changes are kept for a hidden augmentation, which is told to
    /// resynchronise when it is shown again.
    fn is_visible(&self) -> bool {
        true
    }
}

/// What an [`Augmentation`] is handed before a frame.
#[derive(Debug)]
#[non_exhaustive]
pub struct Update<'a> {
    /// The scene that the frame will show.
    pub scene: &'a Scene,
    /// What has changed in it since this augmentation's last update.
    pub changes: &'a Changes,
    /// The view's camera.
    pub camera: &'a Camera,
    /// The view's width and height in pixels.
    pub size: UVec2,
}

use pleach_frame::RenderError;
use pleach_geometry::GeometryError;
use pleach_geometry::glam::UVec2;
use pleach_scene::SceneError;

/// Any error that an [`Augmentation`](crate::Augmentation) has to report.
pub type AugmentationError = Box<dyn std::error::Error + Send + Sync>;

/// Why a view refused a setting or an event, or could not pick or make a frame.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ViewError {
    /// The view has no width or no height.
    #[error("a view of {} by {} pixels has no picture", .0.x, .0.y)]
    NoPixels(UVec2),
    /// A number in a setting or an event is not finite, or is out of its range.
    #[error(transparent)]
    Invalid(#[from] GeometryError),
    /// The scene refused an edit or a query, as when a frame would draw too much of it.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// The renderer could not draw or read an ID buffer.
    #[error(transparent)]
    Render(#[from] RenderError),
    /// The bytes are not those of a TrueType or OpenType font.
    #[error("the file is not a TrueType or OpenType font")]
    NotAFont,
    /// A drawing could not be written as PDF, as when one of its fonts is damaged.
    #[error("the PDF cannot be written: {0}")]
    Pdf(String),
    /// An augmentation failed to update, or to handle input.
    #[error("the augmentation {name} failed")]
    #[non_exhaustive]
    Augmentation {
        /// The name of the augmentation's type.
        name: &'static str,
        /// The error that the augmentation returned.
        source: AugmentationError,
    },
}

pub(crate) fn require(holds: bool, what: &'static str, expected: &'static str) -> Result<(), ViewError> {
    Ok(pleach_geometry::require(holds, what, expected)?)
}

pub(crate) fn require_positive(value: f64, what: &'static str) -> Result<(), ViewError> {
    Ok(pleach_geometry::require_positive(value, what)?)
}

pub(crate) fn require_scale_factor(value: f64, what: &'static str) -> Result<(), ViewError> {
    require((0.01..=100.0).contains(&value), what, "from 0.01 to 100")
}

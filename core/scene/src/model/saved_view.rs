use pleach_geometry::Camera;

/// A named camera that is saved in the document.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SavedView {
    /// The display name.
    pub name: String,
    /// The camera, in world space.
    pub camera: Camera,
}

impl SavedView {
    /// A camera with a name.
    pub fn new(name: impl Into<String>, camera: Camera) -> Self {
        Self { name: name.into(), camera }
    }
}

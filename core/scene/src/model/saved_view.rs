use pleach_geometry::Camera;

/// A named point of view that is kept in the document.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SavedView {
    /// A name for people.
    pub name: String,
    /// The camera, in the world.
    pub camera: Camera,
}

impl SavedView {
    /// A camera with a name.
    pub fn new(name: impl Into<String>, camera: Camera) -> Self {
        Self { name: name.into(), camera }
    }
}

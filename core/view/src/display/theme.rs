use pleach_geometry::Color;

/// A background for a light or a dark interface. Edges, text and the built-in augmentations choose their colours to suit
/// the background, so [`View::set_background`](crate::View::set_background) is all that a theme takes.
///
/// ```
/// pleach::View::new([800, 600]).set_background(pleach::Theme::Light.background())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Theme {
    /// Slate, on which black parts still show.
    #[default]
    Dark,
    /// Pale grey, on which white parts still show.
    Light,
}

impl Theme {
    /// The background of a view.
    pub fn background(self) -> Color {
        Color::hex(match self {
            Self::Dark => 0x4b5563,
            Self::Light => 0xe9ecf1,
        })
    }
}

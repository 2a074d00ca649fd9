use pleach_geometry::{Color, Material};

use crate::error::{ViewError, require, require_positive};

/// How a view draws its scene: the display mode, edges and lights. The style changes neither the document nor what is
/// picked.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct DisplayStyle {
    /// What is drawn of each part.
    pub mode: DisplayMode,
    /// The colour of edges. By default they are dark on shaded parts, and otherwise stand out from the background.
    pub edge_color: Option<Color>,
    /// The width of edges in pixels.
    pub edge_width: f32,
    /// The opacity of the shade in corners and gaps, from 0 for none to 1. A view adds it in the shaded modes, while nothing
    /// moves. Lines, points and unlit surfaces neither cast nor take any.
    #[doc(alias("SSAO", "AO"))]
    pub ambient_occlusion: f32,
    /// Likewise, the opacity of the soft shadow on the ground under the lowest part.
    pub contact_shadow: f32,
    /// The opacity of each surface in [`DisplayMode::XRay`].
    pub xray_opacity: f32,
    /// The colour and opacity of the parts that an [`Appearance`](crate::Appearance) ghosts.
    pub ghost_color: Color,
    /// If set, and if any of the scene's light nodes is visible, those nodes replace the view's own lights.
    pub scene_lights: Option<Exposure>,
}

/// What a view draws of each part. Lines and points are drawn in all modes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum DisplayMode {
    /// Shaded surfaces.
    Shaded,
    /// Shaded surfaces, their silhouettes and their edges: the mesh's own edges, or else its creases and borders.
    #[default]
    ShadedWithEdges,
    /// Edges, and the silhouettes of curved faces.
    Wireframe,
    /// Edges and silhouettes, with hidden lines removed.
    HiddenLine,
    /// Translucent surfaces, and all edges.
    XRay,
}

/// How bright a scene's own lights appear.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub enum Exposure {
    /// Together the lights illuminate the centre of the scene well, whatever their units.
    #[default]
    Automatic,
    /// This illuminance shows a matt surface in its own colour. A scene without a unit is taken to be in metres.
    Lux(f64),
}

impl DisplayStyle {
    /// Sets [`scene_lights`](Self::scene_lights).
    #[must_use]
    pub fn with_scene_lights(self, exposure: impl Into<Option<Exposure>>) -> Self {
        Self { scene_lights: exposure.into(), ..self }
    }

    /// The same style with no [`ambient_occlusion`](Self::ambient_occlusion) and no
    /// [`contact_shadow`](Self::contact_shadow).
    #[must_use]
    pub fn without_shadows(self) -> Self {
        Self { ambient_occlusion: 0.0, contact_shadow: 0.0, ..self }
    }

    pub(crate) fn has_shadows(&self) -> bool {
        matches!(self.mode, DisplayMode::Shaded | DisplayMode::ShadedWithEdges)
            && self.ambient_occlusion.max(self.contact_shadow) > 0.0
    }

    pub(crate) fn validate(&self) -> Result<(), ViewError> {
        let mut edges = Material::new(self.edge_color.unwrap_or(Color::BLACK));
        edges.line_width = self.edge_width;
        edges.validate()?;
        Material::new(self.ghost_color).validate()?;
        require((0.0..=1.0).contains(&self.xray_opacity), "an x-ray's opacity", "from 0 to 1")?;
        let shadows = [self.ambient_occlusion, self.contact_shadow];
        require(shadows.iter().all(|each| (0.0..=1.0).contains(each)), "a shadow's opacity", "from 0 to 1")?;
        match self.scene_lights {
            Some(Exposure::Lux(lux)) => require_positive(lux, "an exposure"),
            _ => Ok(()),
        }
    }
}

impl DisplayMode {
    /// Whether the mode shows only lines.
    pub(crate) fn is_line_drawing(self) -> bool {
        matches!(self, Self::Wireframe | Self::HiddenLine)
    }
}

impl Default for DisplayStyle {
    fn default() -> Self {
        Self {
            mode: DisplayMode::default(),
            edge_color: None,
            edge_width: 1.5,
            ambient_occlusion: 0.75,
            contact_shadow: 0.7,
            xray_opacity: 0.25,
            ghost_color: Color::hex(0x9aa3b0).with_alpha(0.16),
            scene_lights: None,
        }
    }
}

impl From<DisplayMode> for DisplayStyle {
    fn from(mode: DisplayMode) -> Self {
        Self { mode, ..Self::default() }
    }
}

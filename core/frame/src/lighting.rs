use pleach_geometry::glam::Vec3;
use pleach_geometry::{Color, GeometryError, require};

/// The lights of a pass, given in view space so that they move with the camera.
///
/// Colours are scaled so that white light, falling squarely on a matt surface, shows that surface's own colour.
///
/// ```
/// use pleach::{Color, DirectionalLight, Lighting, View, glam::Vec3};
///
/// let mut headlight = Lighting::default();
/// headlight.lights = vec![DirectionalLight::new(Vec3::Z, Color::WHITE)];
/// View::new([800, 600]).set_lighting(headlight)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The directional lights. Together with the lamps, there are at most [`MAX_LIGHTS`](Self::MAX_LIGHTS).
    pub lights: Vec<DirectionalLight>,
    /// The point and spot lights. In the view space of a view, the camera's target is at a distance of 1.
    pub lamps: Vec<Lamp>,
    /// The ambient (hemisphere) light from +y. Surfaces are lit by the hemisphere and reflect it.
    #[doc(alias("ambient", "HemisphereLight"))]
    pub sky: Color,
    /// The ambient (hemisphere) light from −y.
    pub ground: Color,
}

/// A directional light, which is infinitely far away.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct DirectionalLight {
    /// The direction toward the light, of any length but zero.
    pub toward: Vec3,
    /// The colour and intensity.
    pub color: Color,
}

/// A point light, or with a [`Beam`] a spot light. Its intensity falls with the square of the distance.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Lamp {
    /// The position, in view space.
    pub position: Vec3,
    /// The colour and intensity, at a distance of 1.
    pub color: Color,
    /// The distance at which the light has faded to nothing.
    pub range: Option<f32>,
    /// The cone of a spot light. A lamp without a beam shines equally in all directions.
    pub beam: Option<Beam>,
}

/// The cone of a spot light.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Beam {
    /// The direction in which the light shines, of any length but zero.
    pub axis: Vec3,
    /// The angle from the axis at which the light starts to fade, in radians.
    pub inner: f32,
    /// The angle from the axis at which the light has faded to nothing, in radians.
    pub outer: f32,
}

impl Lighting {
    /// The most lights that a pass can have.
    pub const MAX_LIGHTS: usize = 8;

    /// Checks the number of lights and their values. Views and renderers call this on the lighting that they are given.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), GeometryError> {
        let Self { lights, lamps, sky, ground } = self;
        require(lights.len() + lamps.len() <= Self::MAX_LIGHTS, "the number of lights", "at most 8")?;
        let beams = || lamps.iter().filter_map(|lamp| lamp.beam);
        let mut directions = lights.iter().map(|light| light.toward).chain(beams().map(|beam| beam.axis));
        let is_direction = |direction: Vec3| direction.try_normalize().is_some();
        require(directions.all(is_direction), "a light's direction", "finite and not zero")?;
        require(beams().all(|beam| (beam.inner + beam.outer).is_finite()), "a beam's angles", "finite")?;
        require(lamps.iter().all(|lamp| lamp.position.is_finite()), "a lamp's position", "finite")?;
        let mut ranges = lamps.iter().filter_map(|lamp| lamp.range);
        require(ranges.all(|range| range > 0.0), "a lamp's range", "positive")?;
        let lamp_colors = lamps.iter().map(|lamp| &lamp.color);
        let mut colors = lights.iter().map(|light| &light.color).chain(lamp_colors).chain([sky, ground]);
        require(colors.all(|color| color.is_finite()), "a light's colour", "finite")
    }
}

impl DirectionalLight {
    /// A light that shines from this direction.
    pub fn new(toward: Vec3, color: Color) -> Self {
        Self { toward, color }
    }
}

impl Lamp {
    /// A point light with no limit to its range.
    pub fn new(position: Vec3, color: Color) -> Self {
        Self { position, color, range: None, beam: None }
    }
}

impl Beam {
    /// A cone that fades between two angles from its axis.
    pub fn new(axis: Vec3, inner: f32, outer: f32) -> Self {
        Self { axis, inner, outer }
    }
}

impl Default for Lighting {
    /// A studio: a warm key light from the upper left, a cool fill from the right and a rim light from behind.
    /// No visible side is dark, and the sides of a box differ from any direction.
    fn default() -> Self {
        let light = |x, y, z, color| DirectionalLight { toward: Vec3::new(x, y, z), color };
        Self {
            lights: vec![
                light(-0.52, 0.57, 0.64, Color::linear(0.76, 0.745, 0.72)),
                light(0.6, -0.1, 0.79, Color::linear(0.13, 0.14, 0.165)),
                light(0.6, 0.55, -0.58, Color::linear(0.3, 0.31, 0.33)),
            ],
            lamps: Vec::new(),
            sky: Color::linear(0.3, 0.31, 0.33),
            ground: Color::linear(0.1, 0.095, 0.09),
        }
    }
}

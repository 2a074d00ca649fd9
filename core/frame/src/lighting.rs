use pleach_geometry::Color;
use pleach_geometry::glam::Vec3;

/// The light in a pass, given in view space so that it moves with the camera.
///
/// Colours are scaled so that white light, falling squarely on a matt surface, shows that surface's own colour.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// These and the lamps are at most [`MAX_LIGHTS`](Self::MAX_LIGHTS).
    pub lights: Vec<DirectionalLight>,
    /// Lights that have a place. In the view space of a view, the camera's target is 1 away.
    pub lamps: Vec<Lamp>,
    /// The surroundings toward +y. Surfaces are lit by them and reflect them.
    pub sky: Color,
    /// The surroundings toward −y.
    pub ground: Color,
}

/// A light infinitely far away.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DirectionalLight {
    /// The direction in which the light lies, of any length but zero.
    pub toward: Vec3,
    /// Its colour and strength.
    pub color: Color,
}

/// A light at a point, which weakens with the square of the distance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lamp {
    /// Where it is.
    pub position: Vec3,
    /// Its colour and strength, at a distance of 1.
    pub color: Color,
    /// The distance by which it has faded out.
    pub range: Option<f32>,
    /// Without one, it shines equally in all directions.
    pub beam: Option<Beam>,
}

/// The cone of a spot light.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Beam {
    /// The direction in which it shines, of any length but zero.
    pub axis: Vec3,
    /// The angle from the axis at which it starts to fade, in radians.
    pub inner: f32,
    /// The angle from the axis at which it ends.
    pub outer: f32,
}

impl Lighting {
    /// The most lights that a pass can have.
    pub const MAX_LIGHTS: usize = 8;
}

impl Default for Lighting {
    /// A studio: a warm key light from the upper left, a cool fill from the right and a rim light from behind.
    /// No visible side is dark, and the sides of a box differ from any direction.
    fn default() -> Self {
        let light = |x, y, z, color| DirectionalLight { toward: Vec3::new(x, y, z), color };
        Self {
            lights: vec![
                light(-0.45, 0.6, 0.66, Color::linear(0.66, 0.64, 0.61)),
                light(0.75, -0.15, 0.64, Color::linear(0.16, 0.17, 0.19)),
                light(0.45, 0.65, -0.6, Color::linear(0.2, 0.2, 0.21)),
            ],
            lamps: Vec::new(),
            sky: Color::linear(0.3, 0.31, 0.33),
            ground: Color::linear(0.1, 0.095, 0.09),
        }
    }
}

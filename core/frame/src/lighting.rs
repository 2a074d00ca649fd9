use pleach_geometry::Color;
use pleach_geometry::glam::Vec3;

/// The light in a pass, given in view space so that it moves with the camera.
///
/// Colours are scaled so that white light, falling squarely on a matt surface, shows that surface's own colour.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// At most [`MAX_LIGHTS`](Self::MAX_LIGHTS).
    pub lights: Vec<DirectionalLight>,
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

impl Lighting {
    /// The most lights that a pass can have.
    pub const MAX_LIGHTS: usize = 4;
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
            sky: Color::linear(0.3, 0.31, 0.33),
            ground: Color::linear(0.1, 0.095, 0.09),
        }
    }
}

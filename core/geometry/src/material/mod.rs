//! Materials, colours and textures.

mod color;
mod texture;

use std::sync::Arc;

use crate::error::{GeometryError, require, require_finite};

pub use color::Color;
pub use texture::{Filter, Sampler, Texture, TextureLevel, Wrap};

/// What the opacity of a surface does.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub enum AlphaMode {
    /// It is ignored.
    #[default]
    Opaque,
    /// The surface is opaque where its opacity reaches this value, and absent elsewhere.
    Cutoff(f32),
    /// What lies behind shows through. If nothing makes the surface translucent, it is drawn as an opaque one.
    Blend,
}

/// How a mesh looks, in the metallic-roughness model.
///
/// ```
/// use pleach::{Color, Material};
///
/// let mut brass = Material::metal(Color::hex(0xb5a642));
/// brass.roughness = 0.4;
/// let mut car = pleach::sample::car();
/// let bolt = car.find("/Front axle/Right wheel/Bolt[2]")?;
/// car.edit(|edit| edit.add_material(brass).and_then(|brass| edit.assign_material([bolt.node()], brass)))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// A name for people.
    pub name: String,
    /// The base colour. The texture and the mesh's vertex colours multiply it.
    pub color: Color,
    /// The base-colour texture, for meshes with texture coordinates.
    pub texture: Option<Arc<Texture>>,
    /// From 0 for paint and plastic to 1 for bare metal.
    pub metallic: f32,
    /// From 0 for polished to 1 for matt.
    pub roughness: f32,
    /// Light that the surface gives off.
    pub emissive: Color,
    /// What opacity does.
    pub alpha_mode: AlphaMode,
    /// Whether triangles are drawn from behind too.
    pub two_sided: bool,
    /// Whether the colour is shown as it is, whatever the lights. Lines and points always are.
    pub unlit: bool,
    /// The width of lines, in logical pixels.
    pub line_width: f32,
    /// The side of the square that shows a point, in logical pixels.
    pub point_size: f32,
}

impl Default for Material {
    /// A light, slightly blue grey.
    fn default() -> Self {
        Self::new(Color::hex(0xb8_bd_c6))
    }
}

impl Material {
    /// The most that [`line_width`](Self::line_width) and [`point_size`](Self::point_size) can be.
    pub const MAX_STROKE_WIDTH: f32 = 32.0;

    /// Satin paint of this colour, translucent if the colour is.
    pub fn new(color: Color) -> Self {
        Self {
            name: String::new(),
            color,
            texture: None,
            metallic: 0.0,
            roughness: 0.5,
            emissive: Color::BLACK,
            alpha_mode: if color.a < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
            two_sided: false,
            unlit: false,
            line_width: 1.5,
            point_size: 4.0,
        }
    }

    /// A colour that is shown as it is, whatever the lights.
    pub fn unlit(color: Color) -> Self {
        Self { unlit: true, ..Self::new(color) }
    }

    /// Bare metal of this colour.
    pub fn metal(color: Color) -> Self {
        Self { metallic: 1.0, roughness: 0.35, ..Self::new(color) }
    }

    /// Checks that every number is finite, and in its range if it has one. A scene does this when it is given a material.
    pub fn validate(&self) -> Result<(), GeometryError> {
        let fraction = |value: f32, what| require((0.0..=1.0).contains(&value), what, "from 0 to 1");
        let stroke = |pixels: f32, what| {
            require(pixels > 0.0 && pixels <= Self::MAX_STROKE_WIDTH, what, "above 0 and at most 32 pixels")
        };
        require_finite(self.color.is_finite() && self.emissive.is_finite(), "a material's colour")?;
        if let AlphaMode::Cutoff(cutoff) = self.alpha_mode {
            require_finite(cutoff.is_finite(), "a material's alpha cut-off")?;
        }
        fraction(self.color.a, "a material's opacity")?;
        fraction(self.metallic, "a material's metalness")?;
        fraction(self.roughness, "a material's roughness")?;
        stroke(self.line_width, "a line width")?;
        stroke(self.point_size, "a point size")
    }
}

//! Materials, colours and textures.

mod color;
mod texture;

use std::sync::Arc;

use crate::error::{GeometryError, require, require_finite};

pub use color::Color;
pub use texture::{Filter, Sampler, Texture, TextureLevel, Wrap};

/// How a material uses its alpha (opacity).
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// Alpha test: the surface is opaque where its alpha reaches this value, and absent elsewhere.
    #[doc(alias("alpha test", "alphaTest", "mask"))]
    Cutoff(f32),
    /// Alpha blending: objects behind the surface show through. If nothing makes the surface translucent, it is
    /// drawn as an opaque surface.
    Blend,
}

/// A physically based (PBR) material, in the metallic-roughness model.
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
    /// The name that is shown to users.
    pub name: String,
    /// The base colour. The texture and the mesh's vertex colours multiply it.
    pub color: Color,
    /// The base-colour texture, for meshes with texture coordinates.
    pub texture: Option<Arc<Texture>>,
    /// From 0 for paint and plastic to 1 for bare metal.
    pub metallic: f32,
    /// From 0 for polished to 1 for matt.
    pub roughness: f32,
    /// The light that the surface emits.
    pub emissive: Color,
    /// How alpha is used.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn too.
    #[doc(alias("double-sided", "DoubleSide", "back-face culling"))]
    pub two_sided: bool,
    /// Whether the colour is shown without lighting. Lines and points are always unlit.
    pub unlit: bool,
    /// The width of lines, in logical pixels.
    pub line_width: f32,
    /// The side of the square that is drawn for a point, in logical pixels.
    pub point_size: f32,
}

impl Default for Material {
    /// A light, slightly blue grey.
    fn default() -> Self {
        Self::new(Color::hex(0xb8_bd_c6))
    }
}

impl Material {
    /// The upper limit of [`line_width`](Self::line_width) and [`point_size`](Self::point_size).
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

    /// A material that shows this colour without lighting.
    #[doc(alias = "MeshBasicMaterial")]
    pub fn unlit(color: Color) -> Self {
        Self { unlit: true, ..Self::new(color) }
    }

    /// Bare metal of this colour.
    pub fn metal(color: Color) -> Self {
        Self { metallic: 1.0, roughness: 0.35, ..Self::new(color) }
    }

    /// Checks that every number is finite and within its range. A scene does this when it is given a material.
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

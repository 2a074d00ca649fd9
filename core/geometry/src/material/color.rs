use std::sync::LazyLock;

/// A colour in linear light with sRGB primaries, and straight (not premultiplied) alpha.
///
/// ```
/// let orange = pleach::Color::hex(0xff8000).with_alpha(0.5);
/// assert_eq!(orange.to_srgb8(), [255, 128, 0, 128]);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Color {
    /// Red, from 0 to 1.
    pub r: f32,
    /// Green, from 0 to 1.
    pub g: f32,
    /// Blue, from 0 to 1.
    pub b: f32,
    /// Opacity, from 0 to 1.
    pub a: f32,
}

impl Color {
    /// Opaque black.
    pub const BLACK: Self = Self::linear(0.0, 0.0, 0.0);
    /// Opaque white.
    pub const WHITE: Self = Self::linear(1.0, 1.0, 1.0);

    /// An opaque colour from linear components.
    pub const fn linear(r: f32, g: f32, b: f32) -> Self {
        Self { r, g, b, a: 1.0 }
    }

    /// An opaque colour as CSS and colour pickers write it: `0xRRGGBB` in sRGB.
    pub fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::from_srgb8([r, g, b, u8::MAX])
    }

    /// A colour from the red, green, blue and alpha bytes of an sRGB image.
    pub fn from_srgb8([r, g, b, a]: [u8; 4]) -> Self {
        static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
            std::array::from_fn(|byte| match byte as f32 / 255.0 {
                low @ ..=0.04045 => low / 12.92,
                high => ((high + 0.055) / 1.055).powf(2.4),
            })
        });
        let decode = |byte: u8| LINEAR[usize::from(byte)];
        Self { r: decode(r), g: decode(g), b: decode(b), a: f32::from(a) / 255.0 }
    }

    /// The red, green, blue and alpha bytes of an sRGB image.
    pub fn to_srgb8(self) -> [u8; 4] {
        let encode = |linear: f32| match linear {
            ..=0.003_130_8 => linear * 12.92,
            _ => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
        };
        [encode(self.r), encode(self.g), encode(self.b), self.a].map(|value| (value * 255.0).round() as u8)
    }

    /// The same colour with another opacity.
    #[must_use]
    pub const fn with_alpha(self, a: f32) -> Self {
        Self { a, ..self }
    }

    /// Interpolates towards `other` in linear light. A `share` of 0 gives this colour, and 1 gives `other`.
    #[doc(alias = "lerp")]
    #[must_use]
    pub fn mixed(self, other: Self, share: f32) -> Self {
        let [r, g, b, a] = glam::Vec4::from(self.to_array()).lerp(other.to_array().into(), share).into();
        Self { r, g, b, a }
    }

    /// Multiplies by another colour, component by component, as a vertex colour multiplies a material's.
    #[doc(hidden)]
    #[must_use]
    pub fn tinted(self, by: Self) -> Self {
        Self { r: self.r * by.r, g: self.g * by.g, b: self.b * by.b, a: self.a * by.a }
    }

    /// Whether black has more contrast against this colour than white has.
    pub fn is_light(self) -> bool {
        0.2126 * self.r + 0.7152 * self.g + 0.0722 * self.b > 0.18
    }

    /// Linear red, green, blue and alpha.
    pub const fn to_array(self) -> [f32; 4] {
        [self.r, self.g, self.b, self.a]
    }

    /// Whether no component is infinite or NaN.
    pub fn is_finite(self) -> bool {
        self.to_array().iter().all(|component| component.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_srgb_byte_survives_the_round_trip() {
        for byte in 0..=u8::MAX {
            assert_eq!(Color::from_srgb8([byte; 4]).to_srgb8(), [byte; 4]);
        }
        assert_eq!(Color::linear(0.5, 0.0, 1.0).to_srgb8(), [188, 0, 255, 255]);
    }
}

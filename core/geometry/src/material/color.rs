use std::str::FromStr;
use std::sync::LazyLock;

use crate::error::GeometryError;

const NAMES: [(&str, u32); 9] = [
    ("white", 0xffffff),
    ("black", 0x000000),
    ("grey", 0x808080),
    ("gray", 0x808080),
    ("silver", 0xc0c0c0),
    ("red", 0xff0000),
    ("green", 0x008000),
    ("blue", 0x0000ff),
    ("yellow", 0xffff00),
];

/// A colour in linear light with sRGB primaries, and straight (not premultiplied) alpha.
///
/// ```
/// let orange = pleach::Color::hex(0xff8000).with_alpha(0.5);
/// assert_eq!(orange.to_srgb8(), [255, 128, 0, 128]);
/// assert_eq!("#ff8000".parse(), Ok(orange.with_alpha(1.0)));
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
    /// No colour. Where something must show all the same, as inside the parts of a hidden-line picture, it is white.
    pub const TRANSPARENT: Self = Self::WHITE.with_alpha(0.0);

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
        static LINEAR: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|byte| decode(byte as f32 / 255.0)));
        let linear = |byte: u8| LINEAR[usize::from(byte)];
        Self { r: linear(r), g: linear(g), b: linear(b), a: f32::from(a) / 255.0 }
    }

    /// The red, green, blue and alpha bytes of an sRGB image.
    pub fn to_srgb8(self) -> [u8; 4] {
        self.to_srgb().map(|value| (value * 255.0).round() as u8)
    }

    /// A colour from sRGB components and an alpha, each from 0 to 1.
    pub fn from_srgb([r, g, b, a]: [f32; 4]) -> Self {
        Self { r: decode(r), g: decode(g), b: decode(b), a }
    }

    /// The sRGB components and the alpha, each from 0 to 1.
    pub fn to_srgb(self) -> [f32; 4] {
        [encode(self.r), encode(self.g), encode(self.b), self.a]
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

/// Reads `#rgb`, `#rrggbb`, `#rrggbbaa`, `transparent`, and a few of the names of CSS.
impl FromStr for Color {
    type Err = GeometryError;

    fn from_str(text: &str) -> Result<Self, GeometryError> {
        let text = text.trim().to_ascii_lowercase();
        if let Some(&(_, rgb)) = NAMES.iter().find(|(name, _)| *name == text) {
            return Ok(Self::hex(rgb));
        }
        let digits = text.strip_prefix('#').unwrap_or(&text).chars();
        let digits: Option<Vec<_>> =
            digits.map(|digit| digit.to_digit(16).map(|value| value as u8)).collect();
        let byte = |digits: &[u8], at: usize| {
            digits.get(2 * at).map_or(u8::MAX, |high| high * 16 + digits[2 * at + 1])
        };
        match digits.as_deref() {
            Some(&[r, g, b]) => Ok(Self::from_srgb8([r * 17, g * 17, b * 17, u8::MAX])),
            Some(digits) if [6, 8].contains(&digits.len()) => {
                Ok(Self::from_srgb8([0, 1, 2, 3].map(|at| byte(digits, at))))
            }
            _ if text == "transparent" => Ok(Self::TRANSPARENT),
            _ => Err(GeometryError::OutOfRange {
                what: "a colour",
                expected: "as in #1e90ff, transparent, or one of white, black, grey, silver, red, green, blue and yellow",
            }),
        }
    }
}

fn decode(srgb: f32) -> f32 {
    match srgb {
        ..=0.04045 => srgb / 12.92,
        _ => ((srgb + 0.055) / 1.055).powf(2.4),
    }
}

fn encode(linear: f32) -> f32 {
    match linear {
        ..=0.003_130_8 => linear * 12.92,
        // Rounding would give just under 1.
        1.0 => 1.0,
        _ => 1.055 * linear.powf(1.0 / 2.4) - 0.055,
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

    #[test]
    fn text_gives_a_colour_or_an_error() {
        let bytes = |text: &str| text.parse().map(Color::to_srgb8).ok();
        assert_eq!(bytes(" #1E90ff"), Some([0x1e, 0x90, 0xff, 255]));
        assert_eq!(bytes("#1e90ff80"), Some([0x1e, 0x90, 0xff, 0x80]));
        assert_eq!(bytes("f80"), Some([255, 0x88, 0, 255]));
        assert_eq!(bytes("Green"), Some([0, 128, 0, 255]));
        assert_eq!(bytes("transparent"), Some([255, 255, 255, 0]));
        assert!(["", "#12345", "#+12345", "#ééé", "mauve"].into_iter().all(|text| bytes(text).is_none()));
    }
}

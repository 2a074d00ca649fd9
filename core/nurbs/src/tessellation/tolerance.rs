use crate::error::{NurbsError, require, require_positive};

/// A mesh's f32 positions cannot hold much less than this share of its size.
const FINEST: f64 = 1e-6;

/// How closely triangles follow curves and surfaces. The default is a thousandth of each solid's size, and 15°.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tolerance {
    chord: f64,
    is_relative: bool,
    angle: f64,
}

/// A tolerance for something of a known size.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) chord: f64,
    pub(crate) angle: f64,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { chord: 1e-3, is_relative: true, angle: 15f64.to_radians() }
    }
}

impl Tolerance {
    /// Triangles stay within this distance of the surface. Less than a millionth of a solid's size counts as that.
    pub fn absolute(chord: f64) -> Result<Self, NurbsError> {
        require_positive(chord, "a tolerance")?;
        Ok(Self { chord, is_relative: false, ..Self::default() })
    }

    /// The same, as a share of the diagonal of each solid's box.
    pub fn relative(share: f64) -> Result<Self, NurbsError> {
        Ok(Self { is_relative: true, ..Self::absolute(share)? })
    }

    /// How far a curve or a surface may turn from one point to the next, in radians, from 0.5° to 90°. This is what
    /// keeps small holes round.
    pub fn with_angle(self, angle: f64) -> Result<Self, NurbsError> {
        let allowed = 0.5f64.to_radians()..=90f64.to_radians();
        require(allowed.contains(&angle), "an angle tolerance", "from 0.5° to 90°")?;
        Ok(Self { angle, ..self })
    }

    /// The same tolerance for coordinates that are this many times as large.
    pub fn scaled(self, factor: f64) -> Result<Self, NurbsError> {
        let chord = if self.is_relative { self.chord } else { self.chord * factor };
        require_positive(chord, "a tolerance")?;
        Ok(Self { chord, ..self })
    }

    pub(crate) fn limits(self, size: f64) -> Limits {
        let chord = if self.is_relative { self.chord * size } else { self.chord };
        Limits { chord: chord.max(size * FINEST).max(1e-100), angle: self.angle }
    }
}

impl Limits {
    /// For edges and the lines of a grid. A triangle between them strays by as much as two together.
    pub(crate) fn for_lines(self) -> Self {
        Self { chord: self.chord * 0.48, ..self }
    }
}

/// Whether a point is so far from the curve or surface that it should lie on that the two cannot belong together.
/// `size` is that of the edge or face.
pub(crate) fn is_far(miss: f64, slack: f64, size: f64) -> bool {
    miss.is_nan() || miss > (5.0 * slack).max(size / 10.0)
}

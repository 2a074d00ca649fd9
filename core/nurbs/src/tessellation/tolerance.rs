use crate::error::{NurbsError, require, require_positive};

/// A mesh's f32 positions cannot resolve much less than this fraction of its size.
const MIN_RELATIVE_CHORD: f64 = 1e-6;

/// The tessellation tolerance: the largest chordal deviation (linear deflection) and angular deviation of the
/// triangles from curves and surfaces. The default is a thousandth of each solid's size, and 15°.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tolerance {
    chord: f64,
    is_relative: bool,
    angle: f64,
    /// An absolute bound on the chordal deviation, for a face that needs more than the tolerance.
    max_chord: f64,
}

/// A tolerance in absolute terms, for a solid of known size.
#[derive(Debug, Clone, Copy)]
pub(crate) struct DeviationLimits {
    pub(crate) chordal: f64,
    pub(crate) angular: f64,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self { chord: 1e-3, is_relative: true, angle: 15f64.to_radians(), max_chord: f64::INFINITY }
    }
}

impl Tolerance {
    /// An absolute chordal deviation: triangles stay within this distance of the surface. A value below a millionth
    /// of a solid's size is raised to that.
    pub fn absolute(chord: f64) -> Result<Self, NurbsError> {
        require_positive(chord, "a tolerance")?;
        Ok(Self { chord, is_relative: false, ..Self::default() })
    }

    /// A chordal deviation relative to the diagonal of each solid's bounding box.
    pub fn relative(share: f64) -> Result<Self, NurbsError> {
        Ok(Self { is_relative: true, ..Self::absolute(share)? })
    }

    /// Sets the angular deviation: how far a curve or a surface may turn from one point to the next, in radians,
    /// from 0.5° to 90°. It keeps small holes round.
    #[doc(alias = "angular deflection")]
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

    pub(crate) fn at_most(self, chord: f64) -> Self {
        Self { max_chord: self.max_chord.min(chord), ..self }
    }

    /// The fraction by which a mesh's volume may be off: just under 2%, and more at a tolerance coarser than the default.
    pub(crate) fn max_volume_error(self, size: f64) -> f64 {
        let [own, default] = [self, Self::default()].map(|tolerance| tolerance.limits(size));
        0.019 * (own.chordal / default.chordal).max((own.angular / default.angular).powi(2)).max(1.0)
    }

    pub(crate) fn limits(self, size: f64) -> DeviationLimits {
        let chord = if self.is_relative { self.chord * size } else { self.chord };
        DeviationLimits {
            chordal: chord.min(self.max_chord).max(size * MIN_RELATIVE_CHORD).max(1e-100),
            angular: self.angle,
        }
    }
}

impl DeviationLimits {
    /// The limits for edges and grid lines. A triangle between two such lines deviates by as much as both together.
    pub(crate) fn for_lines(self) -> Self {
        Self { chordal: self.chordal * 0.48, ..self }
    }
}

/// Whether a point is so far from its curve or surface that the two cannot belong together. `size` is the size of
/// the edge or face.
pub(crate) fn is_detached(gap: f64, max_gap: f64, size: f64) -> bool {
    gap.is_nan() || gap > (5.0 * max_gap).max(size / 10.0)
}

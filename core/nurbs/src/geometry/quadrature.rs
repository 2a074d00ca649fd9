//! Gaussian quadrature, and the length of a curve.

use super::curve::Curve;

/// The nodes and weights of the four-point Gauss-Legendre rule from 0 to 1. It is exact up to degree 7.
const GAUSS: [(f64, f64); 4] = [
    (0.069_431_844_202_973_71, 0.173_927_422_568_726_93),
    (0.330_009_478_207_571_87, 0.326_072_577_431_273_07),
    (0.669_990_521_792_428_1, 0.326_072_577_431_273_07),
    (0.930_568_155_797_026_3, 0.173_927_422_568_726_93),
];

/// The parameters and weights that integrate a smooth function from one end to the other.
pub(crate) fn gauss_nodes([from, to]: [f64; 2]) -> [(f64, f64); 4] {
    GAUSS.map(|(share, weight)| (from + (to - from) * share, (to - from) * weight))
}

impl Curve {
    pub(crate) fn length_between(&self, [from, to]: [f64; 2]) -> f64 {
        let samples = self.samples([from.min(to), from.max(to)]);
        let nodes = samples.array_windows().flat_map(|&ends| gauss_nodes(ends));
        nodes.map(|(at, weight)| self.tangent(at).length() * weight).sum()
    }
}

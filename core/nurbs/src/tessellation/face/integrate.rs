//! Integrates area and moments over a trimmed face.
//!
//! By Green's theorem, an integral over the face is one along its loops in parameter space. The integrand there is the
//! integral across the surface, from a fixed base line to the loop. Between two vertices a loop follows the projection
//! of its edge's curve, so the result does not depend on the tolerance of the mesh.

use pleach_geometry::Moments;
use pleach_geometry::glam::{DVec2, DVec3};

use super::FaceMesher;
use super::uv_loop::{UvLoop, UvVertex, bounds};
use crate::error::Defect;
use crate::geometry::{Surface, SurfaceKind, gauss_nodes, uv_by_axis};

/// The nodes of the five-point Gauss-Lobatto rule from 0 to 1. The ends and the middle are those of Simpson's rule.
const NODES: [f64; 5] = [0.0, 0.172_673_164_646_011_43, 0.5, 0.827_326_835_353_988_5, 1.0];
const WEIGHTS: [f64; 5] = [0.05, 49.0 / 180.0, 16.0 / 45.0, 49.0 / 180.0, 0.05];
/// A piece of a loop is halved while the two rules differ by more than this fraction of the face. The error of the
/// better rule is far smaller.
const MAX_DISAGREEMENT: f64 = 2e-6;
/// An interval of the inner integral is halved while that changes the integral by more than this fraction of the face.
const MAX_INNER_ERROR: f64 = 5e-8;
const MAX_BISECTIONS: u32 = 6;

/// The integrals over a face, or over a part of it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Integrals {
    pub(crate) area: f64,
    /// Those of the cone from the solid's centre to the face.
    pub(crate) moments: Moments,
}

struct Integrator<'a> {
    mesher: &'a FaceMesher<'a>,
    basis: Surface,
    /// The parameter along which the inner integral runs.
    axis: usize,
    /// The values of that parameter between which the surface is smooth. The first is the base line.
    breakpoints: Vec<f64>,
    /// For u and for v, the values within the face at which a spline is not smooth.
    kinks: [Vec<f64>; 2],
    /// A smaller change of the other parameter is rounding.
    min_rise: f64,
    rough_area: f64,
    evaluations: usize,
}

impl FaceMesher<'_> {
    /// The integrals for the unreversed surface. `rough_area` sets their accuracy.
    pub(super) fn integrate(&self, uv_loops: &[UvLoop], rough_area: f64) -> Result<Integrals, Defect> {
        let surface = &self.domain.surface;
        let [min, max] = bounds(uv_loops);
        let [along_u, along_v] = [0, 1].map(|axis| surface.breakpoints(axis, [min[axis], max[axis]]));
        let (axis, breakpoints) = if along_u.len() < along_v.len() { (0, along_u) } else { (1, along_v) };
        let mut integrator = Integrator {
            mesher: self,
            basis: surface.without_offset(),
            axis,
            breakpoints,
            kinks: [0, 1].map(|axis| match surface.kind() {
                SurfaceKind::Spline { knots, .. } => {
                    let all = self.domain.intervals[axis]
                        .samples_within(&knots[axis].kinks(), [min[axis], max[axis]]);
                    all[1..all.len() - 1].to_vec()
                }
                _ => Vec::new(),
            }),
            min_rise: (max - min)[1 - axis] * 1e-13,
            rough_area,
            evaluations: 0,
        };
        if !matches!(
            surface.kind(),
            SurfaceKind::Plane(_) | SurfaceKind::Revolution { elementary: Some(_), .. }
        ) {
            integrator.refine_breakpoints([min[1 - axis], max[1 - axis]]);
        }
        let mut sum = Integrals::ZERO;
        for uv_loop in uv_loops {
            for index in 0..uv_loop.vertices.len() {
                let ends = [index, index + 1].map(|at| uv_loop.vertex(at));
                integrator.add_piece(&ends, [0.0, 1.0], ends.map(|end| end.uv), 0, &mut sum);
                self.progress.spend(std::mem::take(&mut integrator.evaluations) / 128)?;
            }
        }
        Ok(sum)
    }
}

impl Integrator<'_> {
    /// Halves intervals until one Gauss rule suffices on each, as judged on a few lines across the face.
    fn refine_breakpoints(&mut self, [low, high]: [f64; 2]) {
        let levels = [0.1, 0.5, 0.9].map(|share| low + (high - low) * share);
        let mut pending = Vec::from_iter(self.breakpoints.drain(1..).rev().map(|end| (end, 0)));
        while let Some((to, bisections)) = pending.pop() {
            let from = self.breakpoints[self.breakpoints.len() - 1];
            let middle = from.midpoint(to);
            let is_rough = |level: f64| {
                let mut change = self.between([from, to], level);
                for half in [[from, middle], [middle, to]] {
                    change.add(&self.between(half, level), -1.0);
                }
                change.magnitude(self.mesher.solid.reach) * (high - low) > self.rough_area * MAX_INNER_ERROR
            };
            if bisections < MAX_BISECTIONS / 2 && levels.into_iter().any(is_rough) {
                pending.extend([(to, bisections + 1), (middle, bisections + 1)]);
            } else {
                self.breakpoints.push(to);
            }
            self.evaluations += 36;
        }
    }

    /// Adds the integral along a piece of the segment between two vertices. The piece is the polynomial through five
    /// of its points, so the pieces join exactly even where an edge strays from the surface.
    fn add_piece(
        &mut self,
        segment: &[UvVertex; 2],
        shares: [f64; 2],
        ends: [DVec2; 2],
        bisections: u32,
        sum: &mut Integrals,
    ) {
        let share = |node: f64| shares[0] + (shares[1] - shares[0]) * node;
        if let Some(node) = self.kink_between(ends).filter(|_| bisections < MAX_BISECTIONS) {
            let kink = self.on_segment(segment, share(node), ends[0].lerp(ends[1], node));
            self.add_piece(segment, [shares[0], share(node)], [ends[0], kink], bisections + 1, sum);
            return self.add_piece(segment, [share(node), shares[1]], [kink, ends[1]], bisections + 1, sum);
        }
        let path = NODES.map(|node| match node {
            0.0 => ends[0],
            1.0 => ends[1],
            _ => self.on_segment(segment, share(node), ends[0].lerp(ends[1], node)),
        });
        // Anticlockwise, the loop adds the inner integral times dv, or takes away the inner integral times du.
        let rises = path.map(|uv| (uv - path[0]).dot(uv_by_axis(self.axis, 1.0, 0.0).perp()));
        if rises.iter().all(|rise| rise.abs() <= self.min_rise) {
            return;
        }
        let across = path.map(|uv| self.across(uv));
        let mut lobatto = Integrals::ZERO;
        for (index, strip) in across.iter().enumerate() {
            lobatto.add(strip, WEIGHTS[index] * slope_at(index, &rises));
        }
        let mut disagreement = lobatto;
        let [_, _, half, _, whole] = rises;
        for (index, weight) in [(0, 4.0 * half - whole), (2, 4.0 * whole), (4, 3.0 * whole - 4.0 * half)] {
            disagreement.add(&across[index], -weight / 6.0);
        }
        if bisections < MAX_BISECTIONS
            && disagreement.magnitude(self.mesher.solid.reach) > self.rough_area * MAX_DISAGREEMENT
        {
            self.add_piece(segment, [shares[0], share(0.5)], [path[0], path[2]], bisections + 1, sum);
            self.add_piece(segment, [share(0.5), shares[1]], [path[2], path[4]], bisections + 1, sum);
        } else {
            sum.add(&lobatto, 1.0);
        }
    }

    /// Roughly where a piece crosses a kink, as a fraction of the piece. Both rules would converge slowly across one.
    fn kink_between(&self, [from, to]: [DVec2; 2]) -> Option<f64> {
        (0..2).find_map(|axis| {
            let [a, b] = [1e-3, 1.0 - 1e-3].map(|node| from.lerp(to, node)[axis]);
            let [first, last] =
                [a.min(b), a.max(b)].map(|at| self.kinks[axis].partition_point(|&kink| kink < at));
            (first < last).then(|| (self.kinks[axis][first.midpoint(last)] - from[axis]) / (to - from)[axis])
        })
    }

    /// The parameters at a share of a segment. A seam or a pole's line is straight, and so passes through `straight`.
    fn on_segment(&self, [from, to]: &[UvVertex; 2], share: f64, straight: DVec2) -> DVec2 {
        let Some(chord) = from.chord.filter(|_| from.pole.is_none() || to.pole.is_none()) else {
            return straight;
        };
        let share = if chord.coedge.is_forward { share } else { 1.0 - share };
        let point = self.mesher.edges[chord.coedge.edge].point_on_chord(chord.index, share);
        let domain = self.mesher.domain;
        let uv = domain.nearest_equivalent(domain.gauss_newton(&self.basis, point, straight), straight);
        if uv.is_finite() { uv } else { straight }
    }

    /// The integrals along the isoparametric line from the base line to `uv`.
    fn across(&mut self, uv: DVec2) -> Integrals {
        let end = uv[self.axis];
        let passed = self.breakpoints.partition_point(|&at| at < end).max(1);
        let starts = &self.breakpoints[..passed];
        let mut sum = Integrals::ZERO;
        for (&from, &to) in
            starts.iter().zip(starts[1..].iter().chain([&end])).filter(|(from, to)| from != to)
        {
            sum.add(&self.between([from, to], uv[1 - self.axis]), 1.0);
        }
        self.evaluations += 4 * passed;
        sum
    }

    /// The integrals along a smooth piece of the isoparametric line at `level`.
    fn between(&self, ends: [f64; 2], level: f64) -> Integrals {
        let mut sum = Integrals::ZERO;
        for (at, weight) in gauss_nodes(ends) {
            let here = self.mesher.domain.surface.evaluate(uv_by_axis(self.axis, at, level));
            let normal: DVec3 = here.derivatives[0].cross(here.derivatives[1]);
            sum.area += normal.length() * weight;
            sum.moments += Moments::of_cone(here.point - self.mesher.solid.center, normal * weight);
        }
        sum
    }
}

/// The derivative, at one of the nodes, of the polynomial that has these values at the nodes.
fn slope_at(index: usize, values: &[f64; 5]) -> f64 {
    // The Legendre polynomial of degree 4 at each node.
    const LEGENDRE: [f64; 5] = [1.0, -3.0 / 7.0, 3.0 / 8.0, -3.0 / 7.0, 1.0];
    let term = |other: usize| {
        (values[other] - values[index]) * LEGENDRE[index] / (LEGENDRE[other] * (NODES[index] - NODES[other]))
    };
    (0..5).filter(|&other| other != index).map(term).sum()
}

impl Integrals {
    const ZERO: Self = Self { area: 0.0, moments: Moments::ZERO };

    fn add(&mut self, other: &Self, weight: f64) {
        self.area += other.area * weight;
        self.moments += other.moments * weight;
    }

    /// The largest of the integrals as an area, for points at a distance of about `reach` from the centre.
    fn magnitude(&self, reach: f64) -> f64 {
        let second = pleach_geometry::affine::largest_entry(&self.moments.second);
        let moments = (second / reach).max(self.moments.first.abs().max_element()) / reach;
        self.area.abs().max(moments.max(self.moments.zeroth.abs()) / reach)
    }
}

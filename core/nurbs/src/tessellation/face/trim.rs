//! Decides which piece of the surface the loops mean, and lays it out as one outline with holes.

use pleach_geometry::glam::{DVec2, DVec3};

use super::Job;
use super::seam::{Band, Pen};
use super::uv_loop::{Node, Ring, bounds};
use crate::error::Defect;
use crate::vectors::steps;

impl Job<'_> {
    /// `None` if the rings enclose nothing when they run this way.
    pub(super) fn arrange(&self, rings: Vec<Ring>, has_seam: bool) -> Result<Option<Vec<Ring>>, Defect> {
        let (winding, mut holes): (Vec<_>, Vec<_>) = rings.into_iter().partition(Ring::winds);
        let largest =
            (0..holes.len()).max_by(|&a, &b| holes[a].area().abs().total_cmp(&holes[b].area().abs()));
        let outline = match largest.filter(|_| winding.is_empty()) {
            Some(index) if holes[index].area() >= 0.0 => holes.swap_remove(index),
            Some(0) if holes.len() == 1 && !has_seam && self.is_sliver(&holes[0]) => {
                holes[0].reverse();
                holes.swap_remove(0)
            }
            Some(_) if !self.chart.is_closed_all_round() => return Ok(None),
            _ => match self.outline(winding, &mut holes)? {
                Some(outline) => outline,
                None => return Ok(None),
            },
        };
        let within = bounds(std::slice::from_ref(&outline));
        for hole in holes.iter_mut().filter(|hole| !self.chart.is_plane() || hole.area() > 0.0) {
            if self.move_into(&outline, within, hole) && hole.area() > 0.0 {
                hole.reverse();
            }
        }
        holes.insert(0, outline);
        Ok(Some(holes))
    }

    /// Which way a loop runs is chance if its sides are closer than the edges are exact.
    fn is_sliver(&self, ring: &Ring) -> bool {
        let points = |index: usize| [index, index + 1].map(|at| ring.node(at).point);
        let length: f64 = (0..ring.nodes.len()).map(points).map(|[from, to]| from.distance(to)).sum();
        let scale = |uv: DVec2| {
            let [du, dv] = self.chart.surface.evaluate(uv).slopes;
            du.cross(dv).length()
        };
        let area = ring.area().abs() * ring.witnesses().map(scale).into_iter().fold(0.0, f64::max);
        area / length < (self.tolerance.limits(self.size).chord / 2.0).min(length / 200.0)
    }

    /// The outline of a face that reaches round the surface or to its ends. Holes that it touches become part of it.
    fn outline(&self, winding: Vec<Ring>, holes: &mut Vec<Ring>) -> Result<Option<Ring>, Defect> {
        let spans = self.chart.spans;
        let reached = if spans.iter().all(|span| span.is_bounded()) && winding.len() < 2 {
            [0, 1].map(|end| DVec2::from(spans.map(|span| span.ends[end])))
        } else {
            bounds(&winding)
        };
        if !reached[0].is_finite() {
            return Ok(None);
        }
        let pen =
            Pen { chart: self.chart, limits: self.limits_within(reached).for_lines(), meter: self.meter };
        let band = |axis: usize| Band { pen: &pen, axis };
        let Some(first) = winding.first() else {
            let mut closed = (0..2).filter(|&axis| spans[axis].is_closed).peekable();
            if closed.peek().is_none() {
                return pen.rectangle().map(Some);
            }
            return closed
                .find_map(|axis| band(axis).whole(holes).transpose())
                .unwrap_or(Err(Defect::Unbounded))
                .map(Some);
        };
        let axis = usize::from(first.winding.x == 0.0);
        let winds_once = |ring: &Ring| {
            ring.winding[1 - axis] == 0.0 && ring.winding[axis].abs() < spans[axis].length() * 1.5
        };
        if winding.len() > 2 || !winding.iter().all(winds_once) {
            return Ok(None);
        }
        band(axis).between(winding, holes)
    }

    /// Shifts a hole by whole periods until it lies inside, and says whether it does.
    fn move_into(&self, outline: &Ring, [min, max]: [DVec2; 2], hole: &mut Ring) -> bool {
        let witnesses = hole.witnesses();
        let shifts = |axis: usize| {
            let span = self.chart.spans[axis];
            let [low, high] = [min, max].map(|end| span.shift_towards(witnesses[0][axis], end[axis]));
            steps([low, high], span.period().map_or(0, |period| ((high - low) / period).round() as usize))
        };
        let score = |shift: &DVec2| witnesses.iter().filter(|&&uv| outline.encloses(uv + *shift)).count();
        let all = shifts(0).flat_map(|u| shifts(1).map(move |v| DVec2::new(u, v)));
        let nearest = self.chart.nearest_copy(witnesses[0], min.midpoint(max)) - witnesses[0];
        let best = all.chain([nearest]).map(|shift| (score(&shift), shift)).max_by_key(|best| best.0);
        hole.shift(best.map_or(DVec2::ZERO, |best| best.1));
        best.is_some_and(|best| best.0 >= 2)
    }
}

impl Pen<'_> {
    /// The border of a whole open surface.
    fn rectangle(&self) -> Result<Ring, Defect> {
        let [u, v] = self.chart.spans.map(|span| span.ends);
        let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(right, top)| {
            let uv = DVec2::new(u[right], v[top]);
            let pole = self.chart.pole_at(0, right == 1).or(self.chart.pole_at(1, top == 1));
            let point: DVec3 = pole.map_or(self.chart.surface.point(uv), |pole| pole.point);
            Node { uv, point, pole, chord: None }
        });
        let mut nodes = Vec::new();
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            nodes.push(*from);
            nodes.extend(self.between(from, to)?);
        }
        Ok(Ring { nodes, winding: DVec2::ZERO })
    }
}

//! Decides which region of the surface the trimming loops enclose, and arranges it as one outer loop with holes.

use pleach_geometry::glam::{DVec2, DVec3};

use super::FaceMesher;
use super::seam::{SeamCutter, UvLineSampler};
use super::uv_loop::{UvLoop, UvVertex, bounds};
use crate::brep::Coedge;
use crate::error::Defect;
use crate::vectors::linspace;

impl FaceMesher<'_> {
    /// The outer loop and then the holes, and whether the loops were run backwards for that.
    ///
    /// The loops may have been given in reverse. They then enclose nothing, unless the surface has no boundary. On such
    /// a surface only a seam can tell, since it lies within its face.
    pub(super) fn enclose(
        &self,
        loops: &[Vec<UvVertex>],
        seams: &[Coedge],
    ) -> Result<(Vec<UvLoop>, bool), Defect> {
        let polylines = || seams.iter().map(|seam| &self.edges[seam.edge]).filter(|edge| !edge.is_point());
        let seam_ends = Vec::from_iter(seams.iter().flat_map(|seam| self.edges[seam.edge].ends()));
        let is_reversed = self.domain.is_reversed;
        let mut arrangements = [is_reversed, !is_reversed].into_iter().filter_map(|backwards| {
            let unroll = |vertices: &Vec<UvVertex>| UvLoop::unroll(self.domain, vertices.clone(), backwards);
            let arranged = self.arrange(loops.iter().map(unroll).collect(), &seam_ends).transpose()?;
            Some(arranged.map(|uv_loops| (uv_loops, backwards)))
        });
        let first = arrangements.next().ok_or(Defect::Unbounded)??;
        let holds_a_seam = |(uv_loops, _): &(Vec<UvLoop>, bool)| {
            polylines()
                .any(|seam| self.reaches(uv_loops, seam.point_on_chord((seam.points.len() - 1) / 2, 0.5)))
        };
        if !self.domain.has_no_boundary() || polylines().next().is_none() || holds_a_seam(&first) {
            return Ok(first);
        }
        Ok(arrangements.flatten().find(holds_a_seam).unwrap_or(first))
    }

    /// Whether a point of the surface lies in the region that the loops enclose, or close to its boundary.
    fn reaches(&self, uv_loops: &[UvLoop], point: DVec3) -> bool {
        let [min, max] = bounds(uv_loops);
        let uv = self.domain.project(point, &self.domain.seeds()).uv;
        let margin = DVec2::from(self.domain.intervals.map(|interval| interval.length() * 1e-3));
        [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].into_iter().any(|corner| {
            [min, min.midpoint(max), max].into_iter().any(|near| {
                let uv = self.domain.nearest_equivalent(uv + margin * DVec2::from(corner), near);
                uv_loops.iter().filter(|uv_loop| uv_loop.encloses(uv)).count() % 2 == 1
            })
        })
    }

    /// The outer loop and then the holes. `None` if the loops enclose nothing in their present direction.
    fn arrange(&self, uv_loops: Vec<UvLoop>, seam_ends: &[DVec3]) -> Result<Option<Vec<UvLoop>>, Defect> {
        let (winding, mut holes): (Vec<_>, Vec<_>) = uv_loops.into_iter().partition(UvLoop::winds);
        let largest =
            (0..holes.len()).max_by(|&a, &b| holes[a].area().abs().total_cmp(&holes[b].area().abs()));
        let outer = match largest.filter(|_| winding.is_empty()) {
            Some(index) if holes[index].area() >= 0.0 => holes.swap_remove(index),
            Some(0) if holes.len() == 1 && seam_ends.is_empty() && self.is_sliver(&holes[0]) => {
                holes[0].reverse();
                holes.swap_remove(0)
            }
            Some(_) if !self.domain.has_no_boundary() => return Ok(None),
            _ => match self.build_outer_loop(winding, &mut holes, seam_ends)? {
                Some(outer) => outer,
                None => return Ok(None),
            },
        };
        let within = bounds(std::slice::from_ref(&outer));
        for hole in holes.iter_mut().filter(|hole| !self.domain.is_plane() || hole.area() > 0.0) {
            if self.move_into(&outer, within, hole) && hole.area() > 0.0 {
                hole.reverse();
            }
        }
        holes.insert(0, outer);
        Ok(Some(holes))
    }

    /// A loop's direction is arbitrary if the loop is thinner than the error of its edges.
    fn is_sliver(&self, uv_loop: &UvLoop) -> bool {
        let points = |index: usize| [index, index + 1].map(|at| uv_loop.vertex(at).point);
        let length: f64 = (0..uv_loop.vertices.len()).map(points).map(|[from, to]| from.distance(to)).sum();
        let scale = |uv: DVec2| {
            let [du, dv] = self.domain.surface.evaluate(uv).derivatives;
            du.cross(dv).length()
        };
        let area = uv_loop.area().abs() * uv_loop.test_points().map(scale).into_iter().fold(0.0, f64::max);
        area / length < (self.tolerance.limits(self.solid.size).chordal / 2.0).min(length / 200.0)
    }

    /// The outer loop of a face that wraps round the surface or reaches its natural boundary. Holes that the seam
    /// touches become part of the outer loop.
    fn build_outer_loop(
        &self,
        winding: Vec<UvLoop>,
        holes: &mut Vec<UvLoop>,
        seam_ends: &[DVec3],
    ) -> Result<Option<UvLoop>, Defect> {
        let intervals = self.domain.intervals;
        let uv_bounds = if intervals.iter().all(|interval| interval.is_bounded()) && winding.len() < 2 {
            [0, 1].map(|end| DVec2::from(intervals.map(|interval| interval.ends[end])))
        } else {
            bounds(&winding)
        };
        if !uv_bounds[0].is_finite() {
            return Ok(None);
        }
        let sampler = UvLineSampler {
            domain: self.domain,
            limits: self.limits_within(uv_bounds).for_lines(),
            progress: self.progress,
        };
        let cutter = |axis: usize| SeamCutter { sampler: &sampler, axis };
        let Some(first) = winding.first() else {
            let mut closed = (0..2).filter(|&axis| intervals[axis].is_closed).peekable();
            if closed.peek().is_none() {
                return sampler.natural_boundary().map(Some);
            }
            return closed
                .find_map(|axis| cutter(axis).outer_loop_of_surface(holes).transpose())
                .unwrap_or(Err(Defect::Unbounded))
                .map(Some);
        };
        let axis = usize::from(first.winding.x == 0.0);
        let winds_once = |uv_loop: &UvLoop| {
            uv_loop.winding[1 - axis] == 0.0 && uv_loop.winding[axis].abs() < intervals[axis].length() * 1.5
        };
        if winding.len() > 2 || !winding.iter().all(winds_once) {
            return Ok(None);
        }
        cutter(axis).outer_loop_between(winding, holes, seam_ends)
    }

    /// Shifts a hole by whole periods until it lies inside the outer loop. Returns whether that succeeded.
    fn move_into(&self, outer: &UvLoop, [min, max]: [DVec2; 2], hole: &mut UvLoop) -> bool {
        let test_points = hole.test_points();
        let shifts = |axis: usize| {
            let interval = self.domain.intervals[axis];
            let [low, high] = [min, max].map(|end| interval.shift_towards(test_points[0][axis], end[axis]));
            linspace(
                [low, high],
                interval.period().map_or(0, |period| ((high - low) / period).round() as usize),
            )
        };
        let score = |shift: &DVec2| test_points.iter().filter(|&&uv| outer.encloses(uv + *shift)).count();
        let all = shifts(0).flat_map(|u| shifts(1).map(move |v| DVec2::new(u, v)));
        let nearest = self.domain.nearest_equivalent(test_points[0], min.midpoint(max)) - test_points[0];
        let best = all.chain([nearest]).map(|shift| (score(&shift), shift)).max_by_key(|best| best.0);
        hole.shift(best.map_or(DVec2::ZERO, |best| best.1));
        best.is_some_and(|best| best.0 >= 2)
    }
}

impl UvLineSampler<'_> {
    /// The natural boundary of an open surface.
    fn natural_boundary(&self) -> Result<UvLoop, Defect> {
        let [u, v] = self.domain.intervals.map(|interval| interval.ends);
        let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(right, top)| {
            let uv = DVec2::new(u[right], v[top]);
            let pole = self.domain.pole_at(0, right == 1).or(self.domain.pole_at(1, top == 1));
            let point: DVec3 = pole.map_or(self.domain.surface.point(uv), |pole| pole.point);
            UvVertex { uv, point, pole, chord: None }
        });
        let mut vertices = Vec::new();
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            vertices.push(*from);
            vertices.extend(self.inner_vertices(from, to)?);
        }
        Ok(UvLoop { vertices, winding: DVec2::ZERO })
    }
}

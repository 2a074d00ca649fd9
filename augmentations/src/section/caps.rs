//! Cuts the meshes of one part, in its own space.

use std::sync::Arc;

use lyon_tessellation::FillRule;
use pleach_geometry::glam::{DVec2, DVec3, DVec4};
use pleach_geometry::{Aabb, Mesh, MeshBuilder, Topology};

use super::polylines::{Chain, joined};
use crate::common::polygons::{signed_area, triangulate};

/// In sizes of the part: a vertex this near the plane is cut away.
const IN_PLANE: f64 = 1e-6;
/// Ends are joined across each of these gaps in turn. The last is wide, since a crack that nearly lies in the plane
/// parts the cut by many times its own width.
const GAPS: [f64; 5] = [1e-9, 1e-6, 2e-5, 5e-4, 2e-2];

/// What a plane leaves of one solid.
#[derive(Debug)]
pub(super) struct Cap {
    pub(super) body: usize,
    /// An open surface has none.
    pub(super) surface: Option<Arc<Mesh>>,
    pub(super) outline: Option<Arc<Mesh>>,
}

/// Coordinates in the plane. Seen from the side that is cut away, x turns counter-clockwise into y.
struct Chart {
    plane: DVec4,
    origin: DVec3,
    axes: [DVec3; 2],
    size: f64,
}

/// Where the plane passes through one body.
struct Cut {
    body: usize,
    /// A vertex beside the cut, whose colour and texel the cap takes.
    vertex: usize,
    chains: Vec<Chain>,
}

/// Planes keep what gives a positive dot product with them, and have normals of length one.
pub(super) fn caps(meshes: &[&Arc<Mesh>], plane: DVec4, others: &[DVec4]) -> Vec<Cap> {
    let aabb = meshes.iter().map(|mesh| mesh.bounds().aabb()).fold(Aabb::EMPTY, Aabb::union);
    let normal = plane.truncate();
    let size = aabb.size().length();
    let origin = aabb.center() - normal * plane.dot(aabb.center().extend(1.0));
    let (y, x) = normal.any_orthonormal_pair();
    let chart = Chart { plane, origin, axes: [x, y], size };

    let cuts = meshes.iter().enumerate().filter_map(|(body, mesh)| chart.cut(body, mesh));
    let is_solid = |cut: &Cut| cut.chains.iter().all(|chain| chain.is_closed) && cut.area() > 0.0;
    // Files often split one solid into a body for each colour.
    let (mut solids, patches): (Vec<_>, Vec<_>) = cuts.partition(is_solid);
    if let Some(mut patched) = Cut::merged(patches) {
        patched.chains = GAPS.iter().fold(patched.chains, |chains, gap| joined(chains, gap * size));
        let has_holes_of_others = patched.area() < 0.0;
        solids.push(patched);
        if has_holes_of_others {
            solids = Vec::from_iter(Cut::merged(solids));
        }
    }
    solids.iter().map(|cut| chart.cap(cut, meshes[cut.body], others)).collect()
}

impl Cut {
    /// It is that of the body with the longest outline.
    fn merged(mut cuts: Vec<Self>) -> Option<Self> {
        let length = |cut: &Self| cut.chains.iter().map(|chain| chain.lean).sum::<f64>();
        cuts.sort_by(|a, b| length(b).total_cmp(&length(a)));
        cuts.into_iter().reduce(|mut longest, mut other| {
            longest.chains.append(&mut other.chains);
            longest
        })
    }

    fn area(&self) -> f64 {
        self.chains.iter().filter(|chain| chain.is_closed).map(|chain| signed_area(&chain.points)).sum()
    }
}

impl Chart {
    fn cut(&self, body: usize, mesh: &Mesh) -> Option<Cut> {
        let normal = self.plane.truncate();
        let from_origin = mesh.origin() - self.origin;
        let place = |index: u32| from_origin + mesh.offsets()[index as usize].as_dvec3();
        let is_kept: Vec<_> = (0..mesh.offsets().len() as u32)
            .map(|index| normal.dot(place(index)) > self.size * IN_PLANE)
            .collect();
        // Always from the kept end, so that the triangles on both sides of an edge agree to the bit.
        let crossing = |kept: u32, gone: u32| {
            let kept = place(kept);
            let gone = place(gone);
            let point = kept.lerp(gone, (normal.dot(kept) / normal.dot(kept - gone)).min(1.0));
            DVec2::from(self.axes.map(|axis| axis.dot(point)))
        };
        let mut pieces = Vec::new();
        let mut vertex = None;
        for &[a, b, c] in &mesh.indices().as_chunks().0[..mesh.triangle_count()] {
            let side = |from_kept: bool| {
                [[a, b], [b, c], [c, a]].into_iter().find(|&[from, to]| {
                    is_kept[from as usize] == from_kept && is_kept[to as usize] != from_kept
                })
            };
            if let Some(([kept, gone], [from, into])) = side(true).zip(side(false)) {
                pieces.push(Chain::new(crossing(into, from), crossing(kept, gone)));
                vertex.get_or_insert(kept as usize);
            }
        }
        pieces.retain(|piece| piece.lean > 0.0);
        let mut chains = joined(pieces, self.size * GAPS[0]);
        chains.retain(|chain| !chain.is_closed || chain.points.len() > 3);
        vertex.filter(|_| !chains.is_empty()).map(|vertex| Cut { body, vertex, chains })
    }

    fn cap(&self, cut: &Cut, mesh: &Mesh, others: &[DVec4]) -> Cap {
        let mut chains = cut.chains.clone();
        // A side that is lost in the rounding of a mesh would be taken for two corners.
        chains.iter_mut().for_each(|chain| {
            chain.points.dedup_by(|next, last| next.distance(*last) < self.size * IN_PLANE * 4.0)
        });
        let closed: Vec<_> =
            chains.iter().filter(|chain| chain.is_closed).map(|chain| &chain.points[..]).collect();
        let mut pieces: Vec<Vec<_>> =
            triangulate(&closed, FillRule::NonZero).into_iter().map(Vec::from).collect();
        let mut lines: Vec<_> =
            chains.iter().flat_map(|chain| chain.points.array_windows().copied()).collect();
        for other in others {
            let slope = DVec2::from(self.axes.map(|axis| axis.dot(other.truncate())));
            let level = other.dot(self.origin.extend(1.0));
            let height = |point: DVec2| slope.dot(point) + level;
            lines = lines.into_iter().filter_map(|line| kept_of_line(line, height)).collect();
            pieces = pieces.iter().map(|piece| kept_of_polygon(piece, height, &mut lines)).collect();
        }

        let lifted = |point: DVec2| self.origin + self.axes[0] * point.x + self.axes[1] * point.y;
        let fans = pieces.iter().flat_map(|piece| {
            (2..piece.len()).flat_map(|corner| [piece[0], piece[corner - 1], piece[corner]])
        });
        let corners = Vec::from_iter(fans.map(lifted));
        let ends = Vec::from_iter(lines.into_iter().flatten().map(lifted));
        let mut surface = MeshBuilder::from_f64(Topology::Triangles, &corners).normals(vec![
            -self
                .plane
                .truncate()
                .as_vec3();
            corners.len()
        ]);
        if let Some(colors) = mesh.colors() {
            surface = surface.colors(vec![colors[cut.vertex]; corners.len()]);
        }
        if let Some(uvs) = mesh.uvs() {
            surface = surface.uvs(vec![uvs[cut.vertex]; corners.len()]);
        }
        Cap {
            body: cut.body,
            surface: surface.build().ok(),
            outline: MeshBuilder::from_f64(Topology::Lines, &ends).build().ok(),
        }
    }
}

fn kept_of_line([start, end]: [DVec2; 2], height: impl Fn(DVec2) -> f64) -> Option<[DVec2; 2]> {
    let crossing = |kept: DVec2, gone: DVec2| kept.lerp(gone, height(kept) / (height(kept) - height(gone)));
    match [start, end].map(|point| height(point) > 0.0) {
        [true, true] => Some([start, end]),
        [true, false] => Some([start, crossing(start, end)]),
        [false, true] => Some([crossing(end, start), end]),
        [false, false] => None,
    }
}

/// For a convex polygon. Its new side is added to the lines.
fn kept_of_polygon(
    corners: &[DVec2],
    height: impl Fn(DVec2) -> f64,
    lines: &mut Vec<[DVec2; 2]>,
) -> Vec<DVec2> {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let kept: Vec<_> = sides.filter_map(|(&start, &end)| kept_of_line([start, end], &height)).collect();
    let gaps = kept.iter().zip(kept.iter().cycle().skip(1)).map(|(side, next)| [side[1], next[0]]);
    lines.extend(gaps.filter(|[start, end]| start != end));
    let mut corners = kept.concat();
    corners.dedup();
    corners.pop_if(|last| *last == kept[0][0]);
    corners
}

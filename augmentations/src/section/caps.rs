//! Computes the caps and outlines of one part's meshes, in the part's local coordinates.

use std::sync::Arc;

use lyon_tessellation::FillRule;
use pleach_geometry::glam::{DVec2, DVec3, DVec4};
use pleach_geometry::{Aabb, Mesh, MeshBuilder, Topology};

use super::flipped_loops::reverse_flipped;
use super::polylines::{Polyline, join_polylines};
use crate::common::polygons::{signed_area, triangulate};

/// A vertex this close to the plane counts as clipped. The distance is relative to the size of the part.
const PLANE_TOLERANCE: f64 = 1e-6;
/// Polyline ends are joined across each of these relative gaps in turn. The last gap is wide, since a crack that nearly
/// lies in the plane opens the outline by many times its own width.
const JOIN_GAPS: [f64; 5] = [1e-9, 1e-6, 2e-5, 5e-4, 2e-2];

/// The cross-section of one solid.
#[derive(Debug)]
pub(super) struct Cap {
    pub(super) body: usize,
    /// `None` for a mesh that is not closed.
    pub(super) surface: Option<Arc<Mesh>>,
    pub(super) outline: Option<Arc<Mesh>>,
}

/// A plane with 2D coordinates. Seen from the clipped side, x turns counter-clockwise into y.
struct CutPlane {
    plane: DVec4,
    origin: DVec3,
    axes: [DVec3; 2],
    size: f64,
}

/// The intersection of the plane with one body.
struct Cut {
    body: usize,
    /// A vertex beside the cut, whose colour and texel the cap takes.
    vertex: usize,
    polylines: Vec<Polyline>,
}

/// A plane keeps the points whose dot product with it is positive. Its normal has unit length.
pub(super) fn caps(meshes: &[&Arc<Mesh>], plane: DVec4, others: &[DVec4]) -> Vec<Cap> {
    let aabb = meshes.iter().map(|mesh| mesh.bounds().aabb()).fold(Aabb::EMPTY, Aabb::union);
    let normal = plane.truncate();
    let size = aabb.size().length();
    let origin = aabb.center() - normal * plane.dot(aabb.center().extend(1.0));
    let (y, x) = normal.any_orthonormal_pair();
    let cut_plane = CutPlane { plane, origin, axes: [x, y], size };

    let cuts = meshes.iter().enumerate().filter_map(|(body, mesh)| cut_plane.cut(body, mesh));
    let is_solid = |cut: &Cut| cut.polylines.iter().all(|polyline| polyline.is_closed) && cut.area() > 0.0;
    // Files often split one solid into a body for each colour.
    let (mut solids, patches): (Vec<_>, Vec<_>) = cuts.partition(is_solid);
    if let Some(mut patched) = Cut::merged(patches) {
        patched.polylines =
            JOIN_GAPS.iter().fold(patched.polylines, |polylines, gap| join_polylines(polylines, gap * size));
        let has_holes_of_others = patched.area() < 0.0;
        solids.push(patched);
        if has_holes_of_others {
            solids = Vec::from_iter(Cut::merged(solids));
        }
    }
    solids.iter().map(|cut| cut_plane.cap(cut, meshes[cut.body], others)).collect()
}

impl Cut {
    /// Merges cuts into one, which belongs to the body with the longest outline.
    fn merged(mut cuts: Vec<Self>) -> Option<Self> {
        let length = |cut: &Self| cut.polylines.iter().map(|polyline| polyline.signed_length).sum::<f64>();
        cuts.sort_by(|a, b| length(b).total_cmp(&length(a)));
        cuts.into_iter().reduce(|mut longest, mut other| {
            longest.polylines.append(&mut other.polylines);
            longest
        })
    }

    fn area(&self) -> f64 {
        self.polylines
            .iter()
            .filter(|polyline| polyline.is_closed)
            .map(|polyline| signed_area(&polyline.points))
            .sum()
    }
}

impl CutPlane {
    fn cut(&self, body: usize, mesh: &Mesh) -> Option<Cut> {
        let normal = self.plane.truncate();
        let from_origin = mesh.origin() - self.origin;
        let position = |index: u32| from_origin + mesh.offsets()[index as usize].as_dvec3();
        let is_kept: Vec<_> = (0..mesh.offsets().len() as u32)
            .map(|index| normal.dot(position(index)) > self.size * PLANE_TOLERANCE)
            .collect();
        // Interpolating from the kept end makes the triangles on both sides of an edge agree to the bit.
        let crossing = |kept: u32, clipped: u32| {
            let kept = position(kept);
            let clipped = position(clipped);
            let point = kept.lerp(clipped, (normal.dot(kept) / normal.dot(kept - clipped)).min(1.0));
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
            if let Some(([kept, clipped], [from, into])) = side(true).zip(side(false)) {
                pieces.push(Polyline::new(crossing(into, from), crossing(kept, clipped), kept));
                vertex.get_or_insert(kept as usize);
            }
        }
        pieces.retain(|piece| piece.signed_length > 0.0);
        let mut polylines = join_polylines(pieces, self.size * JOIN_GAPS[0]);
        polylines.retain(|polyline| !polyline.is_closed || polyline.points.len() > 3);
        reverse_flipped(&mut polylines, mesh);
        vertex.filter(|_| !polylines.is_empty()).map(|vertex| Cut { body, vertex, polylines })
    }

    fn cap(&self, cut: &Cut, mesh: &Mesh, others: &[DVec4]) -> Cap {
        let mut polylines = cut.polylines.clone();
        // A side that is shorter than the mesh's rounding error would be taken for two corners.
        for polyline in &mut polylines {
            polyline.points.dedup_by(|next, last| next.distance(*last) < self.size * PLANE_TOLERANCE * 4.0);
        }
        let closed: Vec<_> = polylines
            .iter()
            .filter(|polyline| polyline.is_closed)
            .map(|polyline| &polyline.points[..])
            .collect();
        let mut pieces: Vec<Vec<_>> =
            triangulate(&closed, FillRule::NonZero).into_iter().map(Vec::from).collect();
        let mut lines: Vec<_> =
            polylines.iter().flat_map(|polyline| polyline.points.array_windows().copied()).collect();
        for other in others {
            let slope = DVec2::from(self.axes.map(|axis| axis.dot(other.truncate())));
            let level = other.dot(self.origin.extend(1.0));
            let distance_to_plane = |point: DVec2| slope.dot(point) + level;
            lines = lines.into_iter().filter_map(|line| clip_line(line, distance_to_plane)).collect();
            pieces = pieces.iter().map(|piece| clip_polygon(piece, distance_to_plane, &mut lines)).collect();
        }

        let to_3d = |point: DVec2| self.origin + self.axes[0] * point.x + self.axes[1] * point.y;
        let fans = pieces.iter().flat_map(|piece| {
            (2..piece.len()).flat_map(|corner| [piece[0], piece[corner - 1], piece[corner]])
        });
        let corners = Vec::from_iter(fans.map(to_3d));
        let ends = Vec::from_iter(lines.into_iter().flatten().map(to_3d));
        let normals = vec![-self.plane.truncate().as_vec3(); corners.len()];
        let mut surface = MeshBuilder::from_f64(Topology::Triangles, &corners).normals(normals);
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

fn clip_line([start, end]: [DVec2; 2], distance_to_plane: impl Fn(DVec2) -> f64) -> Option<[DVec2; 2]> {
    let crossing = |kept: DVec2, clipped: DVec2| {
        kept.lerp(clipped, distance_to_plane(kept) / (distance_to_plane(kept) - distance_to_plane(clipped)))
    };
    match [start, end].map(|point| distance_to_plane(point) > 0.0) {
        [true, true] => Some([start, end]),
        [true, false] => Some([start, crossing(start, end)]),
        [false, true] => Some([crossing(end, start), end]),
        [false, false] => None,
    }
}

/// Clips a convex polygon, and adds the side that this creates to `lines`.
fn clip_polygon(
    corners: &[DVec2],
    distance_to_plane: impl Fn(DVec2) -> f64,
    lines: &mut Vec<[DVec2; 2]>,
) -> Vec<DVec2> {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let kept: Vec<_> =
        sides.filter_map(|(&start, &end)| clip_line([start, end], &distance_to_plane)).collect();
    let gaps = kept.iter().zip(kept.iter().cycle().skip(1)).map(|(side, next)| [side[1], next[0]]);
    lines.extend(gaps.filter(|[start, end]| start != end));
    let mut corners = kept.concat();
    corners.dedup();
    corners.pop_if(|last| *last == kept[0][0]);
    corners
}

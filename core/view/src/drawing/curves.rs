//! The curves of one placed mesh, on the page: its edges, its silhouettes, its own lines and its hatching.

use std::collections::BTreeMap;

use pleach_geometry::glam::{DAffine3, DMat2, DVec3};
use pleach_geometry::{Continuity, EdgeShape, Mesh, Topology};

use super::clipping::{Area, clip_polygon};
use super::page::{Ellipse, Pen};
use super::silhouettes::silhouettes;
use crate::appearance::Hatch;

/// In millimetres. An edge is not hidden by its own faces, as far as facets can stand in front of it.
const EDGE_REACH: f64 = 1.0;
/// A flatter ellipse is a line.
const MIN_RADIUS: f64 = 0.03;
/// The spacing of hatch lines, in millimetres.
const HATCH_SPACINGS: [f64; 2] = [0.7, 3.5];

pub(super) struct Curve {
    /// On the page, with the depth as z.
    pub(super) points: Vec<DVec3>,
    /// What the points lie on, if the geometry is exact.
    pub(super) ellipse: Option<Ellipse>,
    /// The pen for the pieces that show.
    pub(super) pen: Pen,
    /// The faces that it lies in, and up to what depth they cannot hide it.
    pub(super) faces: [Option<u64>; 2],
    pub(super) reach: f64,
}

impl Curve {
    fn free(points: Vec<DVec3>, pen: Pen) -> Self {
        Self { points, ellipse: None, pen, faces: [None; 2], reach: 0.0 }
    }
}

pub(super) fn curves_of(mesh: &Mesh, to_page: &DAffine3) -> Vec<Curve> {
    if mesh.topology() != Topology::Triangles {
        return lines_of(mesh, to_page, Pen::Visible);
    }
    let edges = mesh.subshapes().edges().iter().filter_map(|edge| {
        let (faces, continuity) = mesh
            .joint(edge.id)
            .map_or(([None; 2], Continuity::Sharp), |joint| (joint.faces, joint.continuity));
        let pen = match continuity {
            Continuity::Seam => return None,
            Continuity::Tangent => Pen::Tangent,
            Continuity::Sharp => Pen::Visible,
        };
        let points = edge
            .indices
            .iter()
            .filter_map(|&index| mesh.position(index))
            .map(|point| to_page.transform_point3(point));
        Some(Curve {
            points: points.collect(),
            ellipse: ellipse_of(mesh, edge.id, to_page),
            pen,
            faces,
            reach: EDGE_REACH,
        })
    });
    let silhouettes = silhouettes(mesh, to_page).into_iter().map(|own| Curve {
        faces: [own.face, None],
        reach: EDGE_REACH + 2.0 * own.facet_depth,
        ..Curve::free(own.points, Pen::Visible)
    });
    edges.chain(silhouettes).collect()
}

/// The lines of a mesh of lines, joined where one starts at the end of the last.
pub(super) fn lines_of(mesh: &Mesh, to_page: &DAffine3, pen: Pen) -> Vec<Curve> {
    let mut curves = Vec::<Curve>::new();
    let corners = Vec::from_iter(
        mesh.corners()
            .filter(|_| mesh.topology() == Topology::Lines)
            .map(|end| to_page.transform_point3(end)),
    );
    for &[start, end] in corners.as_chunks().0 {
        match curves.last_mut() {
            Some(last) if last.points.last() == Some(&start) => last.points.push(end),
            _ => curves.push(Curve::free(vec![start, end], pen)),
        }
    }
    curves
}

pub(super) fn hatch_of(mesh: &Mesh, hatch: Hatch, to_page: &DAffine3, area: Area) -> Vec<Curve> {
    let unit = to_page.transform_vector3(hatch.across.normalize_or_zero()).length();
    let spacing = unit / hatch.across.length();
    if mesh.topology() != Topology::Triangles || !spacing.is_normal() {
        return Vec::new();
    }
    let across = hatch.across * spacing / spacing.clamp(HATCH_SPACINGS[0], HATCH_SPACINGS[1]);
    let mut lines = BTreeMap::<i64, Vec<[(f64, DVec3); 2]>>::new();
    let mut along = None;
    let (corners, to_mesh) =
        (Vec::from_iter(mesh.corners().map(|corner| to_page.transform_point3(corner))), to_page.inverse());
    let polygons = corners.chunks_exact(3).map(|triangle| clip_polygon(triangle, area));
    for triangle in
        polygons.flat_map(|own| (2..own.len()).map(move |last| [own[0], own[last - 1], own[last]]))
    {
        let triangle = triangle.map(|corner| to_mesh.transform_point3(corner));
        let along = *along.get_or_insert_with(|| {
            across.cross(mesh.normals().map_or(DVec3::Z, |normals| normals[0].as_dvec3()))
        });
        let mut corners = triangle.map(|corner| (across.dot(corner), corner));
        corners.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [low, middle, high] = corners;
        // A cap that is seen almost edge on may run far into the page.
        for line in (low.0.ceil() as i64..high.0.ceil() as i64).take(1 << 14) {
            let crossing = |(from, start): (f64, DVec3), (to, end): (f64, DVec3)| {
                start.lerp(end, (line as f64 - from) / (to - from))
            };
            let other = if (line as f64) < middle.0 { crossing(low, middle) } else { crossing(middle, high) };
            let [a, b] = [crossing(low, high), other].map(|end| (along.normalize().dot(end) * unit, end));
            lines.entry(line).or_default().push(if a.0 < b.0 { [a, b] } else { [b, a] });
        }
    }
    let joined = lines.into_values().flat_map(|mut pieces| {
        pieces.sort_by(|a, b| a[0].0.total_cmp(&b[0].0));
        pieces.dedup_by(|next, last| {
            let touches = next[0].0 < last[1].0 + 0.01;
            if touches && next[1].0 > last[1].0 {
                last[1] = next[1];
            }
            touches
        });
        pieces
    });
    joined
        .map(|ends| Curve::free(ends.map(|(_, end)| to_page.transform_point3(end)).into(), Pen::Hatch))
        .collect()
}

fn ellipse_of(mesh: &Mesh, edge: u64, to_page: &DAffine3) -> Option<Ellipse> {
    mesh.exact()?;
    let EdgeShape::Circle { center, axis, radius } = mesh.edge_geometry(edge)?.shape else { return None };
    let [u, v] = <[DVec3; 2]>::from(axis.any_orthonormal_pair())
        .map(|own| to_page.transform_vector3(own * radius).truncate());
    Some(Ellipse::new(to_page.transform_point3(center).truncate(), DMat2::from_cols(u, v)))
        .filter(|own| own.radii.y > MIN_RADIUS)
}

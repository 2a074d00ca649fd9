//! Convex hulls, areas and triangulation of 2D polygons.

use lyon_tessellation::math::point;
use lyon_tessellation::path::Path;
use lyon_tessellation::{BuffersBuilder, FillOptions, FillRule, FillTessellator, FillVertex, VertexBuffers};
use pleach_geometry::glam::DVec2;

/// The corners of the convex hull of some points.
pub(crate) fn convex_hull(points: impl IntoIterator<Item = DVec2>) -> Vec<DVec2> {
    let mut points: Vec<_> = points.into_iter().collect();
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut corners = Vec::<DVec2>::new();
    for _ in 0..2 {
        let start = corners.len();
        for &point in &points {
            while let [.., a, b] = corners[start..]
                && (b - a).perp_dot(point - a) <= 0.0
            {
                corners.pop();
            }
            corners.push(point);
        }
        corners.pop();
        points.reverse();
    }
    corners
}

/// The area is positive if the corners run counter-clockwise, from x toward y.
pub(crate) fn signed_area(corners: &[DVec2]) -> f64 {
    corners.array_windows().map(|&[a, b]| (a - corners[0]).perp_dot(b - corners[0])).sum::<f64>() * 0.5
}

/// Triangulates the area that some loops enclose. Every triangle has a positive area. The loops may cross themselves
/// and each other.
pub(crate) fn triangulate(loops: &[&[DVec2]], rule: FillRule) -> Vec<[DVec2; 3]> {
    let extent = loops
        .iter()
        .copied()
        .flatten()
        .fold(0.0_f64, |extent, corner| extent.max(corner.abs().max_element()));
    // The tessellator's tolerances suit coordinates of about a thousand. Scaling by a power of two is exact.
    let scale = (10.0 - extent.log2().ceil()).exp2();
    let mut path = Path::builder();
    for corners in loops.iter().filter(|corners| corners.len() > 2 && scale.is_normal()) {
        let mut points = corners.iter().map(|&corner| (corner * scale).as_vec2()).map(|at| point(at.x, at.y));
        if let Some(first) = points.next() {
            path.begin(first);
        }
        for next in points {
            path.line_to(next);
        }
        path.close();
    }
    let mut mesh = VertexBuffers::<DVec2, u32>::new();
    let unscaled = |vertex: FillVertex<'_>| DVec2::from(vertex.position().to_array().map(f64::from)) / scale;
    let options = FillOptions::tolerance(1e-4).with_fill_rule(rule);
    if FillTessellator::new()
        .tessellate_path(&path.build(), &options, &mut BuffersBuilder::new(&mut mesh, unscaled))
        .is_err()
    {
        return Vec::new();
    }
    let triangles = mesh
        .indices
        .as_chunks()
        .0
        .iter()
        .map(|indices: &[u32; 3]| indices.map(|index| mesh.vertices[index as usize]));
    triangles.map(|[a, b, c]| if signed_area(&[a, b, c]) < 0.0 { [a, c, b] } else { [a, b, c] }).collect()
}

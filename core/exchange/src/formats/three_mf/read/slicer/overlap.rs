//! Tests whether a negative volume overlaps a printed volume.

use pleach_geometry::bvh::RayStack;
use pleach_geometry::glam::{DAffine3, DVec3};
use pleach_geometry::{LocalRay, Mesh, affine, intersect_mesh};
use pleach_scene::{Body, Link, Scene};

/// Bounding boxes that overlap by less than this fraction of the smaller box only touch.
const MIN_OVERLAP: f64 = 1e-5;
/// The direction of the inside test's ray. It is unlikely to be parallel to an edge of a model.
const RAY_DIRECTION: DVec3 = DVec3::new(0.5377, 0.3188, 0.7806);

/// Whether the solids of two links in one group overlap. A group is approximated by its bounds.
pub(crate) fn overlaps(scene: &Scene, negative: &Link, printed: &Link) -> bool {
    let [a, b] = [negative, printed]
        .map(|link| scene.bounds(link.child()).map(|bounds| bounds.aabb().transformed(&link.transform())));
    let (Ok(a), Ok(b)) = (a, b) else { return false };
    let overlap = a.max.min(b.max) - a.min.max(b.min);
    if a.is_empty()
        || b.is_empty()
        || overlap.min_element() <= a.size().length().min(b.size().length()) * MIN_OVERLAP
    {
        return false;
    }
    let [own, other] = [negative, printed].map(|link| {
        let bodies = scene.node(link.child()).into_iter().flat_map(|node| node.bodies());
        Vec::from_iter(bodies.filter_map(Body::mesh).map(|mesh| &**mesh))
    });
    let Some(into_other) = affine::invertible(&(printed.transform().inverse() * negative.transform())) else {
        return false;
    };
    own.is_empty()
        || other.is_empty()
        || enters(&own, into_other, &other)
        || enters(&other, into_other.inverse(), &own)
}

/// Whether an edge of a triangle of `meshes` passes through `solid`, or a vertex lies inside `solid`.
fn enters(meshes: &[&Mesh], placement: DAffine3, solid: &[&Mesh]) -> bool {
    let mut stack = RayStack::default();
    let mut nearest = |origin, direction, limit| {
        let ray = LocalRay { origin, direction };
        let hits = solid.iter().filter_map(|mesh| intersect_mesh(mesh, &ray, limit, &mut stack, |_| true));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    };
    meshes.iter().any(|mesh| {
        let corners = Vec::from_iter(mesh.corners().map(|corner| placement.transform_point3(corner)));
        corners.as_chunks().0.iter().any(|&[a, b, c]| {
            [(a, b), (b, c), (c, a)].into_iter().any(|(from, to)| nearest(from, to - from, 1.0).is_some())
                || nearest(a, RAY_DIRECTION, f64::INFINITY).is_some_and(|hit| hit.is_back)
        })
    })
}

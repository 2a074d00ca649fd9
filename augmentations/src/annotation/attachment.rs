//! Where a point lies on a vertex, an edge or a face, in terms that still apply after the subshape has changed its size.

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Aabb, Mesh, SubshapeKind};
use pleach_scene::Subshape;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Attachment {
    Vertex,
    /// The fraction of the edge's length from its start.
    Edge(f64),
    /// The fraction of each side of the box around the face.
    Face(DVec3),
}

impl Attachment {
    pub(super) fn new(mesh: &Mesh, Subshape { kind, id, .. }: Subshape, point: DVec3) -> Option<Self> {
        Some(match kind {
            SubshapeKind::Vertex => Self::Vertex,
            SubshapeKind::Edge => {
                let mut length = 0.0;
                let places = segments_of(mesh, id).map(|ends @ [start, end]| {
                    let on_edge = nearest_on_segment(point, ends);
                    let along = length + start.distance(on_edge);
                    length += start.distance(end);
                    (on_edge.distance(point), along)
                });
                let (_, along) = places.min_by(|a, b| a.0.total_cmp(&b.0))?;
                Self::Edge(along / length.max(f64::MIN_POSITIVE))
            }
            SubshapeKind::Face => {
                let aabb = Aabb::around(triangles_of(mesh, Some(id)).flatten());
                let is_flat = aabb.size().cmple(DVec3::splat(aabb.size().max_element() * 1e-6));
                Self::Face(DVec3::select(is_flat, DVec3::splat(0.5), (point - aabb.min) / aabb.size()))
            }
        })
    }

    /// The point on the subshape with this id, unless the mesh has none.
    pub(super) fn point_on(self, mesh: &Mesh, id: u64) -> Option<DVec3> {
        match self {
            Self::Vertex => mesh.position(mesh.subshapes().vertex(id)?.index),
            Self::Edge(fraction) => {
                let mut rest =
                    fraction * segments_of(mesh, id).map(|[start, end]| start.distance(end)).sum::<f64>();
                let mut point = None;
                for [start, end] in segments_of(mesh, id) {
                    point = Some(start.move_towards(end, rest));
                    rest -= start.distance(end);
                    if rest <= 0.0 {
                        break;
                    }
                }
                point
            }
            Self::Face(fractions) => {
                let aabb = Aabb::around(triangles_of(mesh, Some(id)).flatten());
                let target = aabb.min + aabb.size() * fractions;
                nearest(
                    target,
                    triangles_of(mesh, Some(id)).map(|corners| nearest_on_triangle(target, corners)),
                )
            }
        }
    }

    /// Whether the point lies on any subshape of this kind.
    pub(super) fn is_on_any(self, mesh: &Mesh, point: DVec3) -> bool {
        let all = mesh.subshapes();
        let found = match self {
            Self::Vertex => {
                nearest(point, all.vertices().iter().filter_map(|vertex| mesh.position(vertex.index)))
            }
            Self::Edge(_) => {
                let segments = all.edges().iter().flat_map(|edge| segments_of(mesh, edge.id));
                nearest(point, segments.map(|ends| nearest_on_segment(point, ends)))
            }
            Self::Face(_) => {
                nearest(point, triangles_of(mesh, None).map(|corners| nearest_on_triangle(point, corners)))
            }
        };
        found.is_some_and(|found| found.distance(point) <= mesh.bounds().sphere().radius * 1e-6)
    }
}

fn segments_of(mesh: &Mesh, edge: u64) -> impl Iterator<Item = [DVec3; 2]> {
    let indices = mesh.subshapes().edge(edge).map_or(&[][..], |edge| &edge.indices);
    indices.array_windows().map(|ends| ends.map(|index| mesh.position(index).unwrap_or_default()))
}

/// The triangles of one face, or of all.
fn triangles_of(mesh: &Mesh, face: Option<u64>) -> impl Iterator<Item = [DVec3; 3]> {
    let all = (0..mesh.triangle_count() as u32).zip(mesh.indices().as_chunks().0);
    let own = all.filter(move |&(triangle, _)| face.is_none() || mesh.subshapes().face_of(triangle) == face);
    own.map(|(_, corners)| corners.map(|index| mesh.position(index).unwrap_or_default()))
}

fn nearest(point: DVec3, candidates: impl IntoIterator<Item = DVec3>) -> Option<DVec3> {
    candidates.into_iter().min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
}

fn nearest_on_segment(point: DVec3, [start, end]: [DVec3; 2]) -> DVec3 {
    let fraction = (point - start).dot(end - start) / start.distance_squared(end).max(f64::MIN_POSITIVE);
    start.lerp(end, fraction.clamp(0.0, 1.0))
}

fn nearest_on_triangle(point: DVec3, [a, b, c]: [DVec3; 3]) -> DVec3 {
    let sides = [[a, b], [b, c], [c, a]];
    let normal = (b - a).cross(c - a);
    if sides.iter().all(|&[start, end]| (end - start).cross(point - start).dot(normal) > 0.0) {
        return a + (point - a).reject_from(normal);
    }
    nearest(point, sides.map(|ends| nearest_on_segment(point, ends))).unwrap_or(a)
}

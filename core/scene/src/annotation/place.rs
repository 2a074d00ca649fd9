//! Where a point lies on a vertex, an edge or a face, in terms that still apply after the subshape has changed its size.

use pleach_geometry::glam::DVec3;
use pleach_geometry::{Aabb, EdgeShape, FaceShape, Mesh, SubshapeKind};
use serde::{Deserialize, Serialize};

use crate::query::features::triangles_of_face;

/// A point lies on a subshape if it is nearer than this fraction of the mesh's radius.
const MAX_GAP: f64 = 1e-6;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Place {
    Vertex,
    /// The fraction of the edge's length from its start.
    Edge(f64),
    /// The fraction of each side of the box around the face.
    Face(DVec3),
    /// The centre of a round edge.
    Center,
    /// On the axis of a round face: the fraction of the face's length along it.
    Axis(f64),
}

impl Place {
    /// The place of the subshape that is nearest to the point.
    pub(super) fn near(mesh: &Mesh, kind: SubshapeKind, id: u64, point: DVec3) -> Option<Self> {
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
                let aabb = Aabb::around(triangles_of_face(mesh, id).flatten());
                let is_flat = aabb.size().cmple(DVec3::splat(aabb.size().max_element() * 1e-6));
                Self::Face(DVec3::select(is_flat, DVec3::splat(0.5), (point - aabb.min) / aabb.size()))
            }
        })
    }

    /// As [`near`](Self::near), for a point that a snap may have put on the subshape's centre or axis.
    pub(super) fn at(mesh: &Mesh, kind: SubshapeKind, id: u64, point: DVec3) -> Option<Self> {
        let is_at = |place: &Self| place.point_on(mesh, id).is_some_and(|own| coincide(mesh, own, point));
        let on_surface = Self::near(mesh, kind, id, point)?;
        if is_at(&on_surface) {
            return Some(on_surface);
        }
        let inside = match kind {
            SubshapeKind::Face => axis_of(mesh, id).map(|[start, end]| {
                Self::Axis((point - start).dot(end - start) / start.distance_squared(end))
            }),
            _ => Some(Self::Center),
        };
        inside.filter(is_at).or(Some(on_surface))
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
                let aabb = Aabb::around(triangles_of_face(mesh, id).flatten());
                let target = aabb.min + aabb.size() * fractions;
                let points = triangles_of_face(mesh, id).map(|corners| nearest_on_triangle(target, corners));
                nearest(target, points)
            }
            Self::Center => match mesh.edge_geometry(id)?.shape {
                EdgeShape::Circle { center, .. } => Some(center),
                _ => None,
            },
            Self::Axis(fraction) => axis_of(mesh, id).map(|[start, end]| start.lerp(end, fraction)),
        }
    }

    /// Whether the point lies on the true shape, however coarse the mesh is.
    pub(super) fn is_exact(self, mesh: &Mesh, id: u64) -> bool {
        mesh.exact().is_some()
            && match self {
                Self::Vertex | Self::Center | Self::Axis(_) => true,
                Self::Edge(_) => {
                    mesh.edge_geometry(id).is_some_and(|edge| matches!(edge.shape, EdgeShape::Line { .. }))
                }
                Self::Face(_) => {
                    mesh.face_geometry(id).is_some_and(|face| matches!(face.shape, FaceShape::Plane { .. }))
                }
            }
    }
}

/// The id of a subshape of this kind that the point lies on.
pub(super) fn subshape_at(mesh: &Mesh, kind: SubshapeKind, point: DVec3) -> Option<u64> {
    let all = mesh.subshapes();
    let is_at = |other| coincide(mesh, other, point);
    match kind {
        SubshapeKind::Vertex => all
            .vertices()
            .iter()
            .find(|vertex| mesh.position(vertex.index).is_some_and(is_at))
            .map(|each| each.id),
        SubshapeKind::Edge => (all.edges().iter().map(|edge| edge.id))
            .find(|&id| segments_of(mesh, id).any(|ends| is_at(nearest_on_segment(point, ends)))),
        SubshapeKind::Face => {
            let corners = |indices: &[u32; 3]| indices.map(|index| mesh.position(index).unwrap_or_default());
            let mut triangles = mesh.indices().as_chunks().0.iter().take(mesh.triangle_count()).map(corners);
            all.face_of(triangles.position(|corners| is_at(nearest_on_triangle(point, corners)))? as u32)
        }
    }
}

fn coincide(mesh: &Mesh, a: DVec3, b: DVec3) -> bool {
    a.distance(b) <= mesh.bounds().sphere().radius * MAX_GAP
}

/// The piece of a round face's axis that the face surrounds.
fn axis_of(mesh: &Mesh, face: u64) -> Option<[DVec3; 2]> {
    let (origin, axis) = mesh.face_geometry(face)?.shape.axis()?;
    let heights = || triangles_of_face(mesh, face).flatten().map(|corner| (corner - origin).dot(axis));
    Some([heights().reduce(f64::min)?, heights().reduce(f64::max)?].map(|height| origin + axis * height))
}

fn segments_of(mesh: &Mesh, edge: u64) -> impl Iterator<Item = [DVec3; 2]> {
    let indices = mesh.subshapes().edge(edge).map_or(&[][..], |edge| &edge.indices);
    indices.array_windows().map(|ends| ends.map(|index| mesh.position(index).unwrap_or_default()))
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

//! The triangle fan around one vertex, and the error of collapsing that vertex into a neighbour.

use glam::{Mat3A, Vec3A};

/// A vertex with more triangles is not collapsed until its neighbours' collapses have removed some.
pub(super) const MAX_VALENCE: usize = 24;

#[derive(Default)]
pub(super) struct Fan {
    pub(super) triangles: Vec<FanTriangle>,
}

/// One triangle, relative to the fan's centre.
#[derive(Clone, Copy)]
pub(super) struct FanTriangle {
    pub(super) index: u32,
    /// The other two vertices, anticlockwise.
    pub(super) neighbours: [u32; 2],
    /// The vectors from the centre to those vertices.
    pub(super) spokes: [Vec3A; 2],
    /// The length is twice the triangle's area.
    pub(super) normal: Vec3A,
}

/// How the triangles around a vertex are connected.
pub(super) enum Neighbourhood {
    Interior,
    /// The vertex lies on a border, between these two neighbours, each given with its spoke.
    Border([(u32, Vec3A); 2]),
    /// Several sheets meet at the vertex.
    NonManifold,
}

impl Fan {
    pub(super) fn neighbourhood(&self) -> Neighbourhood {
        // In a closed fan each neighbour starts one triangle and ends another, so the hashes cancel. Two cones that
        // touch count as closed, which does no harm.
        let balance = |sum: u64, triangle: &FanTriangle| {
            let [from, to] = triangle.neighbours.map(|neighbour| {
                u64::from(neighbour).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_pow(2)
            });
            sum.wrapping_add(from).wrapping_sub(to)
        };
        if self.triangles.iter().fold(0, balance) == 0 {
            return Neighbourhood::Interior;
        }
        let mut ends = [None; 2];
        let mut is_non_manifold = false;
        for triangle in &self.triangles {
            for (side, end) in ends.iter_mut().enumerate() {
                let neighbour = triangle.neighbours[side];
                match self.triangles.iter().filter(|other| other.neighbours[1 - side] == neighbour).count() {
                    0 => is_non_manifold |= end.replace((neighbour, triangle.spokes[side])).is_some(),
                    count => is_non_manifold |= count > 1,
                }
            }
        }
        match ends {
            [Some(first), Some(last)] if !is_non_manifold => Neighbourhood::Border([first, last]),
            _ => Neighbourhood::NonManifold,
        }
    }

    /// The two neighbours with the least quadric error: the squared distance from the fan's planes. Ties go to the
    /// neighbour nearer to the centre.
    pub(super) fn best_targets(&self) -> [(u32, Vec3A); 2] {
        let outer_product = |FanTriangle { normal, .. }: &FanTriangle| {
            Mat3A::from_cols(normal * normal.x, normal * normal.y, normal * normal.z)
        };
        let planes: Mat3A = self.triangles.iter().map(outer_product).sum();
        let quadric = planes + Mat3A::IDENTITY * (planes.x_axis.x + planes.y_axis.y + planes.z_axis.z) * 1e-5;
        let mut best = [(f32::INFINITY, &self.triangles[0]); 2];
        for triangle in &self.triangles {
            let cost = triangle.spokes[0].dot(quadric * triangle.spokes[0]);
            if cost < best[0].0 {
                best = [(cost, triangle), best[0]];
            } else if cost < best[1].0 {
                best[1] = (cost, triangle);
            }
        }
        best.map(|(_, triangle)| (triangle.neighbours[0], triangle.spokes[0]))
    }

    /// The distance between the surfaces before and after the centre moves along `spoke` to `target`. It is
    /// infinite if a triangle would flip.
    pub(super) fn collapse_error(&self, target: u32, spoke: Vec3A) -> f32 {
        let mut max_thickness_squared = 0f32;
        let mut to_face_squared = f32::INFINITY;
        let kept = || self.triangles.iter().filter(|triangle| !triangle.neighbours.contains(&target));
        for &FanTriangle { spokes: [a, b], normal, .. } in kept() {
            let new_normal = (a - spoke).cross(b - spoke);
            let [before, after] = [normal, new_normal].map(Vec3A::length_squared);
            if after <= before * 1e-8
                || (before > 0.0 && normal.dot(new_normal).max(0.0).powi(2) <= before * after * 0.01)
            {
                return f32::INFINITY;
            }
            // The two triangles are faces of a flat tetrahedron, and the surface moves by its thickness.
            let volume = normal.dot(spoke).powi(2);
            max_thickness_squared = max_thickness_squared
                .max(volume / before.max(after).max(spoke.cross(b - a).length_squared()));
            if to_face_squared > max_thickness_squared
                && spoke.cross(a).dot(new_normal) >= 0.0
                && b.cross(spoke).dot(new_normal) >= 0.0
            {
                to_face_squared = to_face_squared.min(volume / after);
            }
        }
        // The thickness underestimates the error where the centre is the tip of a spike.
        let to_edges = || {
            self.triangles
                .iter()
                .flat_map(|triangle| triangle.spokes)
                .map(|end| closest_on_segment(spoke, end).length())
                .fold(f32::INFINITY, f32::min)
        };
        let from_centre = if to_face_squared.is_finite() { to_face_squared.sqrt() } else { to_edges() };
        max_thickness_squared.sqrt().max(from_centre)
    }
}

/// The segment's closest point to the origin.
pub(super) fn closest_on_segment(start: Vec3A, end: Vec3A) -> Vec3A {
    let along = end - start;
    start + along * (-start.dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

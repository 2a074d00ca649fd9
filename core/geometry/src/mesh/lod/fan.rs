//! The triangles around one place, and how far the surface moves if that place goes to a neighbour.

use glam::{Mat3A, Vec3A};

/// With more triangles around it, a place waits until its neighbours have thinned out.
pub(super) const WIDEST: usize = 24;

#[derive(Default)]
pub(super) struct Fan {
    pub(super) blades: Vec<Blade>,
}

/// One triangle, seen from the fan's middle.
#[derive(Clone, Copy)]
pub(super) struct Blade {
    pub(super) triangle: u32,
    /// The other two places, anticlockwise.
    pub(super) places: [u32; 2],
    /// From the middle to each.
    pub(super) arms: [Vec3A; 2],
    /// As long as twice its area.
    pub(super) normal: Vec3A,
}

/// How the triangles around a place hang together.
pub(super) enum Rim {
    Closed,
    /// The place lies on a border, between these two.
    Open([(u32, Vec3A); 2]),
    /// Sheets meet here.
    Tangled,
}

impl Fan {
    pub(super) fn rim(&self) -> Rim {
        // Each neighbour then comes once on either side. Two cones that touch count as closed, which does no harm.
        let balance = |sum: u64, blade: &Blade| {
            let [from, to] = blade.places.map(|place| {
                u64::from(place).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_pow(2)
            });
            sum.wrapping_add(from).wrapping_sub(to)
        };
        if self.blades.iter().fold(0, balance) == 0 {
            return Rim::Closed;
        }
        let mut ends = [None; 2];
        let mut is_tangled = false;
        for blade in &self.blades {
            for (side, end) in ends.iter_mut().enumerate() {
                let place = blade.places[side];
                match self.blades.iter().filter(|other| other.places[1 - side] == place).count() {
                    0 => is_tangled |= end.replace((place, blade.arms[side])).is_some(),
                    count => is_tangled |= count > 1,
                }
            }
        }
        match ends {
            [Some(first), Some(last)] if !is_tangled => Rim::Open([first, last]),
            _ => Rim::Tangled,
        }
    }

    /// The two neighbours that lie nearest to all planes of the fan, and where those tie, to its middle.
    pub(super) fn likeliest(&self) -> [(u32, Vec3A); 2] {
        let square = |Blade { normal, .. }: &Blade| {
            Mat3A::from_cols(normal * normal.x, normal * normal.y, normal * normal.z)
        };
        let planes: Mat3A = self.blades.iter().map(square).sum();
        let quadric = planes + Mat3A::IDENTITY * (planes.x_axis.x + planes.y_axis.y + planes.z_axis.z) * 1e-5;
        let mut best = [(f32::INFINITY, &self.blades[0]); 2];
        for blade in &self.blades {
            let cost = blade.arms[0].dot(quadric * blade.arms[0]);
            if cost < best[0].0 {
                best = [(cost, blade), best[0]];
            } else if cost < best[1].0 {
                best[1] = (cost, blade);
            }
        }
        best.map(|(_, blade)| (blade.places[0], blade.arms[0]))
    }

    /// How far apart the surfaces before and after are, if the middle goes along `arm` to `target`. It is infinite
    /// if a triangle would turn over.
    pub(super) fn shift(&self, target: u32, arm: Vec3A) -> f32 {
        let mut thickest = 0f32;
        let mut over_a_face = f32::INFINITY;
        let kept = || self.blades.iter().filter(|blade| !blade.places.contains(&target));
        for &Blade { arms: [a, b], normal, .. } in kept() {
            let turned = (a - arm).cross(b - arm);
            let [before, after] = [normal, turned].map(Vec3A::length_squared);
            if after <= before * 1e-8
                || (before > 0.0 && normal.dot(turned).max(0.0).powi(2) <= before * after * 0.01)
            {
                return f32::INFINITY;
            }
            // The two triangles are faces of a flat tetrahedron, and the surface moves by its thickness.
            let volume = normal.dot(arm).powi(2);
            thickest = thickest.max(volume / before.max(after).max(arm.cross(b - a).length_squared()));
            if over_a_face > thickest && arm.cross(a).dot(turned) >= 0.0 && b.cross(arm).dot(turned) >= 0.0 {
                over_a_face = over_a_face.min(volume / after);
            }
        }
        // That says too little where the middle is the tip of a spike.
        let beside = || {
            self.blades
                .iter()
                .flat_map(|blade| blade.arms)
                .map(|end| nearest_on_line(arm, end).length())
                .fold(f32::INFINITY, f32::min)
        };
        thickest.sqrt().max(if over_a_face.is_finite() { over_a_face.sqrt() } else { beside() })
    }
}

/// The point between two ends that is nearest to the origin.
pub(super) fn nearest_on_line(start: Vec3A, end: Vec3A) -> Vec3A {
    let along = end - start;
    start + along * (-start.dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

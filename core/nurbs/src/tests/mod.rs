//! Checks meshes against closed forms, at random placements and tolerances.

mod exact;
mod faults;
mod geometry;
mod sheets;
mod solids;

use std::f64::consts::TAU;

use fastrand::Rng;
use pleach_geometry::glam::{DAffine3, DQuat, DVec3};
use pleach_geometry::{Mesh, enclosed_volume};

use crate::vectors::triangle_width;
use crate::{Brep, Curve, EdgeUse, Surface, Tessellation, Tolerance, remesh};

/// A point's signed distance from a surface, computed without the code under test.
type SignedDistance = Box<dyn Fn(DVec3) -> f64>;

/// A B-rep of a size near ten, whose faces are numbered from zero. Tests give coordinates relative to its
/// placement.
struct Fixture {
    seed: u64,
    random: Rng,
    placement: DAffine3,
    brep: Brep,
    distances: Vec<SignedDistance>,
    last_id: u64,
}

fn fixtures() -> impl Iterator<Item = Fixture> {
    let rounds = std::env::var("PLEACH_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    (0..8 * rounds).map(Fixture::new)
}

fn at_height(z: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::Z * z)
}

fn axis_distance(point: DVec3) -> f64 {
    point.truncate().length()
}

fn ring_distance(point: DVec3, ring_radius: f64) -> f64 {
    (axis_distance(point) - ring_radius).hypot(point.z)
}

impl Fixture {
    /// Seed zero stands at the origin, where seams and poles meet the axes exactly.
    fn new(seed: u64) -> Self {
        let mut fixture = Self {
            seed,
            random: Rng::with_seed(seed),
            placement: DAffine3::IDENTITY,
            brep: Brep::new(),
            distances: Vec::new(),
            last_id: 0,
        };
        fixture.placement = fixture.random_rotation();
        fixture.placement.translation = DVec3::new(1.0, -0.7, 0.3) * [0.0, 30.0, 5e6][seed as usize % 3];
        fixture
    }

    fn random_between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.random.f64()
    }

    fn random_rotation(&mut self) -> DAffine3 {
        let axis = DVec3::from([0; 3].map(|_| self.random_between(-3.0, 3.0))) * self.seed.min(1) as f64;
        DAffine3::from_quat(DQuat::from_scaled_axis(axis))
    }

    /// The placement, rotated about its z axis.
    fn placement_with_random_seam(&mut self) -> DAffine3 {
        self.placement * DAffine3::from_rotation_z(self.random_between(0.0, TAU) * self.seed.min(1) as f64)
    }

    fn to_world(&self, point: [f64; 3]) -> DVec3 {
        self.placement.transform_point3(point.into())
    }

    fn vertex(&mut self, point: [f64; 3]) -> u64 {
        self.last_id += 1;
        self.brep.add_vertex(self.last_id, self.to_world(point)).unwrap();
        self.last_id
    }

    fn edge(&mut self, curve: &Curve, ends: [u64; 2]) -> EdgeUse {
        self.last_id += 1;
        self.brep.add_edge(self.last_id, curve, ends).unwrap();
        EdgeUse::forward(self.last_id)
    }

    fn closed_edge(&mut self, curve: &Curve) -> EdgeUse {
        self.last_id += 1;
        self.brep.add_closed_edge(self.last_id, curve).unwrap();
        EdgeUse::forward(self.last_id)
    }

    /// Anticlockwise about the z axis.
    fn circle_edge(&mut self, radius: f64, z: f64) -> EdgeUse {
        let circle = Curve::circle(self.placement_with_random_seam() * at_height(z), radius).unwrap();
        self.closed_edge(&circle)
    }

    /// An anticlockwise rectangle in a surface's parameters.
    fn uv_rectangle(&mut self, surface: &Surface, [u0, u1]: [f64; 2], [v0, v1]: [f64; 2]) -> EdgeUse {
        let corners = [[u0, v0], [u1, v0], [u1, v1], [u0, v1], [u0, v0]].map(|[u, v]| DVec3::new(u, v, 0.0));
        self.closed_edge(&Curve::on_surface(surface, &Curve::polyline(&corners).unwrap()).unwrap())
    }

    fn face(&mut self, surface: &Surface, loops: &[&[EdgeUse]], distance: impl Fn(DVec3) -> f64 + 'static) {
        let loops = loops.iter().map(|uses| uses.iter().copied());
        self.brep.add_face(self.distances.len() as u64, surface, loops).unwrap();
        self.distances.push(Box::new(distance));
    }

    /// A face at a height, whose front is up or down by the sign of `up`.
    fn horizontal_face(&mut self, z: f64, up: f64, loops: &[&[EdgeUse]]) {
        let plane = Surface::plane(self.placement_with_random_seam() * at_height(z)).unwrap();
        self.face(&if up > 0.0 { plane } else { plane.reversed() }, loops, move |point| (point.z - z) * up);
    }

    /// If `volume` is `None`, the mesh must be open.
    #[track_caller]
    fn assert_measures(mut self, area: f64, volume: Option<f64>) -> Tessellation {
        let seed = self.seed;
        let chord = 10f64.powf(self.random_between(-2.7, -1.3));
        let tessellation = self.brep.tessellate(Tolerance::absolute(chord).unwrap()).unwrap();
        assert_eq!((tessellation.defects(), tessellation.is_closed()), (&[][..], volume.is_some()), "{seed}");
        let mesh = tessellation.mesh().unwrap();
        assert!(mesh.listed_faces().iter().map(|face| face.id).eq(0..self.distances.len() as u64), "{seed}");
        self.assert_within_tolerance(mesh, chord);

        // Chords of 15° lose 1.2% of a circle's area, and the tolerance may be the stricter bound.
        assert!(
            (mesh.area() / area - 1.0).abs() < (2.0 * chord).min(0.015),
            "{seed}: {} is not {area}",
            mesh.area()
        );
        let found = enclosed_volume(&[mesh]);
        assert!(
            found.zip(volume).is_none_or(|(found, volume)| (found - volume).abs() < area * chord),
            "{seed}: {found:?} is not {volume:?}"
        );

        let exact = mesh.exact().unwrap();
        let found = exact.volume_properties().map(|solid| solid.mass());
        assert!((exact.area() / area - 1.0).abs() < 1e-6, "{seed}: the exact area is {}", exact.area());
        assert_eq!(
            found.map(|found| (found / volume.unwrap() - 1.0).abs() < 1e-6),
            volume.map(|_| true),
            "{seed}: {found:?}"
        );
        let finer = remesh(mesh, Tolerance::absolute(chord / 2.0).unwrap()).unwrap().unwrap();
        self.assert_within_tolerance(&finer, chord / 2.0);
        assert!(
            finer.exact().is_some() && enclosed_volume(&[&finer]).is_some() == volume.is_some(),
            "{seed}"
        );
        tessellation
    }

    #[track_caller]
    fn assert_within_tolerance(&self, mesh: &Mesh, chord: f64) {
        let seed = self.seed;
        let back = self.placement.inverse();
        for (number, triangle) in (0..).zip(mesh.indices().as_chunks::<3>().0) {
            let distance = &self.distances[mesh.listed_face_of(number).unwrap().id as usize];
            let front = |at: DVec3| {
                DVec3::from(DVec3::AXES.map(|axis| distance(at + axis * 1e-6) - distance(at - axis * 1e-6)))
                    .normalize()
            };
            let corners @ [a, b, c] =
                triangle.map(|index| back.transform_point3(mesh.position(index).unwrap()));
            let middle = (a + b + c) / 3.0;
            for [i, j] in
                (0..=4).flat_map(|i| (0..=4 - i).map(move |j| [i, j].map(|step| f64::from(step) / 4.0)))
            {
                let deviation = distance(a + (b - a) * i + (c - a) * j).abs();
                assert!(deviation <= chord, "{seed}: {deviation} is more than {chord} at {middle}");
            }
            // A sliver between a pole and two points of one meridian stands on edge, so its normal is meaningless.
            let facing = (b - a).cross(c - a).normalize().dot(front(middle));
            assert!(
                facing > 0.0 || (facing > -0.5 && triangle_width(corners) < chord),
                "{seed}: {corners:?} is flipped"
            );
            for (corner, &index) in corners.into_iter().zip(triangle) {
                let normal = back.transform_vector3(mesh.normals().unwrap()[index as usize].as_dvec3());
                // The tip of a cone has a normal for each side.
                let least = if axis_distance(corner) < 1e-4 { 0.95 } else { 0.9999 };
                assert!(distance(corner).abs() < 1e-4, "{seed}: {corner} is off the surface");
                assert!(
                    normal.dot(front(corner.lerp(middle, 1e-3))) > least,
                    "{seed}: the normal at {corner} is {normal}"
                );
            }
        }
    }
}

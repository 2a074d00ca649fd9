use std::f64::consts::TAU;

use glam::{DVec3, Vec3A};

use super::fit::closest_on_triangle;
use super::*;
use crate::{Color, Fetcher, MeshBuilder, Sphere, Topology, Waiting, enclosed_volume, primitives};

fn simplified(mesh: &Arc<Mesh>, error: f64) -> &Arc<Mesh> {
    Fetcher::new(Waiting::Always).simplified(mesh, error, Usage::Many)
}

/// A surface over the unit square of its parameters.
fn grid([wide, high]: [u32; 2], at: impl Fn(f64, f64) -> DVec3) -> MeshBuilder {
    let parameters = (0..=wide).flat_map(|i| {
        (0..=high).map(move |j| [f64::from(i) / f64::from(wide), f64::from(j) / f64::from(high)])
    });
    let corners = (0..wide).flat_map(|i| (0..high).map(move |j| i * (high + 1) + j));
    let indices = corners.flat_map(|a| [a, a + high + 1, a + high + 2, a, a + high + 2, a + 1]);
    MeshBuilder::from_f64(Topology::Triangles, &Vec::from_iter(parameters.map(|[u, v]| at(u, v))))
        .indices(indices.collect())
}

fn torus(steps: [u32; 2], tube: f64, ripple: f64) -> Arc<Mesh> {
    let at = |u: f64, v: f64| {
        let [u, v] = [u, v].map(|share| share.fract() * TAU);
        let tube = tube * (1.0 + ripple * (7.0 * u).sin() * (3.0 * v).cos());
        DVec3::new(u.cos(), u.sin(), 0.0) * (1.0 + tube * v.cos()) + DVec3::Z * tube * v.sin()
    };
    grid(steps, at).build().unwrap()
}

/// From some random points of one mesh to all of another.
fn sampled_distance(from: &Mesh, to: &Mesh) -> f64 {
    let Sphere { center, radius } = from.bounds.sphere();
    let triangles =
        |mesh: &Mesh| Vec::from_iter(mesh.corners().map(|corner| ((corner - center) / radius).as_vec3a()));
    let from = triangles(from);
    let to = triangles(to);
    let mut random = fastrand::Rng::with_seed(1);
    let distance = |_| {
        let [a, b, c] = random.choice(from.as_chunks::<3>().0).unwrap();
        let point = a.lerp(*b, random.f32()).lerp(*c, random.f32().powi(2));
        let gaps = to
            .as_chunks::<3>()
            .0
            .iter()
            .map(|triangle| closest_on_triangle(triangle.map(|corner: Vec3A| corner - point)).length());
        gaps.fold(f32::INFINITY, f32::min)
    };
    f64::from((0..300).map(distance).fold(0.0, f32::max)) * radius
}

fn assert_within_their_errors(name: &str, mesh: &Mesh, levels: &[LodMesh]) {
    let rounding = mesh.bounds.sphere().radius * 1e-5;
    assert!(
        levels.is_sorted_by(|a, b| a.mesh.triangle_count() > b.mesh.triangle_count() && a.error < b.error),
        "{name}"
    );
    for LodMesh { mesh: level, error } in levels {
        let found = sampled_distance(level, mesh).max(sampled_distance(mesh, level));
        let count = level.triangle_count();
        assert!(found <= error + rounding, "{name} with {count}: {found} is more than {error}");
        assert_eq!(enclosed_volume(&[level]).is_some(), enclosed_volume(&[mesh]).is_some(), "{name}");
    }
}

#[test]
fn errors_hold_from_discs_to_needles() {
    for segments in [8, 16, 24, 32, 64] {
        for height in [0.02, 1.0, 12.0, 40.0, 150.0] {
            let shapes = [
                ("cylinder", primitives::cylinder(1.0, height, segments).unwrap()),
                ("cone", primitives::cone(1.0, height, segments).unwrap()),
                ("ring", torus([segments, 12], 1.0 / (height + 1.5), 0.2)),
            ];
            for (shape, mesh) in shapes {
                for effort in [Effort::Quick, Effort::Thorough] {
                    let name = format!("a {shape} of {segments} segments and the size {height}");
                    assert_within_their_errors(&name, &mesh, &levels::build(&mesh, 0.0, effort));
                }
            }
        }
    }
}

#[test]
fn each_level_is_within_its_error_and_keeps_a_solid_closed() {
    let far = DVec3::splat(5e6);
    let hills = grid([30, 30], |u, v| {
        far + DVec3::new(u, v * (1.0 + u * u), 0.1 * (9.0 * u).sin() * (5.0 * v).cos())
    });
    let meshes = [
        ("ring", torus([10, 5], 0.6, 0.0), 30),
        ("rippled", torus([56, 24], 0.4, 0.2), 40),
        ("wire", torus([100, 8], 0.002, 0.0), 400),
        ("ball", primitives::sphere(1e-9, 40).unwrap(), 24),
        ("rod", primitives::cylinder(1e7, 4e8, 64).unwrap(), 24),
        ("spike", primitives::cone(0.01, 1.0, 24).unwrap(), 24),
        ("hills", hills.build().unwrap(), 24),
    ];
    let chains = meshes.iter().flat_map(|(name, mesh, max_triangles)| {
        let stored = mesh.stored_levels(true).map(|bytes| bytes.unpack(None).unwrap()).unwrap_or_default();
        let stored = CoarseLevels::unpack(&stored, mesh.origin).unwrap().0;
        let [quick, thorough] =
            [Effort::Quick, Effort::Thorough].map(|effort| levels::build(mesh, 0.0, effort));
        [(quick, 3 * max_triangles), (thorough, *max_triangles), (stored, 5 * max_triangles)]
            .map(|(levels, max_triangles)| (name, mesh, levels, max_triangles))
    });
    for (name, mesh, levels, max_triangles) in chains {
        assert_within_their_errors(name, mesh, &levels);
        let coarsest = levels.last().map_or(mesh, |level| &level.mesh).triangle_count();
        assert!(coarsest <= max_triangles, "{name} has {coarsest} triangles, and not {max_triangles}");
    }
}

#[test]
fn a_flat_grid_loses_its_inner_points_for_nothing_unless_they_have_colours() {
    let flat = grid([20, 20], |u, v| DVec3::new(u, v, 0.0));
    let plain = flat.clone().build().unwrap();
    assert!(simplified(&plain, 1e-4).triangle_count() <= 8);
    assert!((simplified(&plain, 1e-4).area() - 1.0).abs() < 1e-4);

    let chequered =
        flat.colors((0..441).map(|index| [Color::BLACK, Color::WHITE][index % 2]).collect()).build().unwrap();
    assert_eq!(simplified(&chequered, 0.01).triangle_count(), 800);
}

#[test]
fn the_patches_of_a_large_mesh_close_up_at_any_mix_of_levels() {
    let mesh = torus([200, 90], 0.4, 0.1);
    let all = mesh.patches();
    assert!(
        all.len() > 2
            && all.iter().map(|patch| patch.triangle_count()).sum::<usize>() == mesh.triangle_count()
    );
    let mixed = Vec::from_iter(
        all.iter().zip([0.0, 0.004, 0.05].iter().cycle()).map(|(patch, &error)| &**simplified(patch, error)),
    );
    assert!(mixed.iter().map(|patch| patch.triangle_count()).sum::<usize>() < mesh.triangle_count() * 2 / 3);
    assert!((enclosed_volume(&mixed).unwrap() / enclosed_volume(&[&mesh]).unwrap() - 1.0).abs() < 0.05);

    let whole = simplified(&mesh, 0.1);
    assert!(whole.triangle_count() < 600 && sampled_distance(&mesh, whole) <= 0.1, "{whole:?}");
}

#[test]
fn a_deferred_mesh_is_drawn_as_it_is_until_another_thread_has_simplified_it() {
    let mesh = torus([40, 20], 0.4, 0.0);
    let deferred = |error| Fetcher::new(Waiting::Never).simplified(&mesh, error, Usage::Few);
    assert_eq!(deferred(0.0).stamp(), mesh.stamp());
    mesh.lod.levels.wait();
    assert!(deferred(0.1).triangle_count() < 400);
}

#[test]
fn no_tangle_of_triangles_causes_a_panic() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = [1.0, 1e-38, 1e37, 0.0][seed as usize % 4];
        let points = Vec::from_iter(
            (0..random.usize(1..30)).map(|_| DVec3::from([0; 3].map(|_| f64::from(random.i8(-3..3)) * size))),
        );
        let indices =
            Vec::from_iter((0..3 * random.usize(17..60)).map(|_| random.u32(..points.len() as u32)));
        let mesh = MeshBuilder::from_f64(Topology::Triangles, &points).indices(indices).build().unwrap();
        assert!(simplified(&mesh, size).triangle_count() <= mesh.triangle_count());
        assert_eq!(mesh.impostor().1.element_count(), 1);
    }
}

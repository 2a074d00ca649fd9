//! Import and export of one large mesh, and the meshing of surfaces. `cargo bench --bench exchange` runs it, and needs 2 GB of disk.

use std::path::Path;
use std::sync::Arc;

use divan::{AllocProfiler, Bencher};
use pleach::glam::{DAffine3, DVec3};
use pleach::nurbs::{Brep, Curve, EdgeUse, NurbsError, Surface, Tolerance};
use pleach::{Body, ExportOptions, Mesh, Scene, primitives};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

fn main() {
    divan::main();
}

#[divan::bench(consts = [1, 3, 10], args = ["a.stl", "text.stl", "a.obj", "a.ply", "a.3mf", "a.glb"], sample_count = 3, sample_size = 1)]
fn import_millions<const MILLIONS: u32>(bencher: Bencher, name: &str) {
    let folder = tempfile::tempdir().unwrap();
    let sphere = sphere(MILLIONS);
    let path = folder.path().join(name);
    export(&scene(sphere), &path);
    bencher.bench_local(|| pleach::import(&path).unwrap());
}

#[divan::bench(args = ["a.stl", "text.stl", "a.obj", "a.ply", "a.3mf", "a.glb"], sample_count = 3, sample_size = 1)]
fn export_a_million(bencher: Bencher, name: &str) {
    let folder = tempfile::tempdir().unwrap();
    let scene = scene(sphere(1));
    bencher.bench_local(|| export(&scene, &folder.path().join(name)));
}

#[divan::bench(args = [100, 1_000, 10_000], sample_count = 3, sample_size = 1)]
fn mesh_a_disc_with_holes(bencher: Bencher, holes: u64) {
    let disc = drilled_disc(holes).unwrap();
    bencher.bench_local(|| assert!(disc.tessellate(Tolerance::default()).unwrap().is_closed()));
}

/// The holes lie like the seeds of a sunflower. The first circle is the rim.
fn drilled_disc(holes: u64) -> Result<Brep, NurbsError> {
    let mut brep = Brep::new();
    let mut loops = [Vec::new(), Vec::new()];
    for circle in 0..=holes {
        let radius = if circle == 0 { (holes as f64).sqrt() + 1.0 } else { 0.5 };
        let is_rim = circle == 0;
        let centre = DAffine3::from_rotation_z(2.4 * circle as f64)
            .transform_point3(DVec3::X * (circle as f64).sqrt());
        let placements = [centre, centre + DVec3::Z].map(DAffine3::from_translation);
        let uses = [EdgeUse::forward(2 * circle), EdgeUse::backward(2 * circle + 1)]
            .map(|each| if is_rim { each } else { each.reversed() });
        for end in 0..2 {
            brep.add_closed_edge(2 * circle + end as u64, &Curve::circle(placements[end], radius)?)?;
            loops[end].push([uses[end].reversed()]);
        }
        let wall = Surface::cylinder(placements[0], radius)?;
        brep.add_face(circle, &if is_rim { wall } else { wall.reversed() }, uses.map(|each| [each]))?;
    }
    let [bottom, top] = loops;
    brep.add_face(holes + 1, &Surface::plane(DAffine3::IDENTITY)?.reversed(), bottom)?;
    brep.add_face(holes + 2, &Surface::plane(DAffine3::from_translation(DVec3::Z))?, top)?;
    Ok(brep)
}

fn sphere(millions: u32) -> Arc<Mesh> {
    let sphere = primitives::sphere(100.0, (1004.0 * f64::from(millions).sqrt()) as u32).unwrap();
    assert_eq!(sphere.triangle_count() / 1_000_000, millions as usize);
    sphere
}

fn scene(mesh: Arc<Mesh>) -> Scene {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let part = edit.add_part("Ball", [Body::new(mesh, None)])?;
        edit.add_child(edit.root(), part, DAffine3::IDENTITY)
    });
    built.unwrap();
    scene
}

fn export(scene: &Scene, path: &Path) {
    pleach::export_with(scene, path, &ExportOptions::default().with_text(path.ends_with("text.stl")))
        .unwrap();
}

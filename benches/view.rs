//! What input and displacements cost in a crowded view. `cargo bench --bench view` runs it.

use std::time::Instant;

use divan::Bencher;
use pleach::glam::{DAffine3, DVec2, DVec3};
use pleach::{
    Appearance, Body, Document, Event, MeshBuilder, Occlusion, PickOptions, Pointer, Region, Scene, Selector,
    StandardView, SubshapeKind, Topology, View, primitives, sample,
};

fn main() {
    divan::main();
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Hovered {
    Cubes,
    Lines,
    Edges,
}

/// 100 moves and the tick that handles them, with 100,000 instances in 10 pixels.
#[divan::bench(args = [Hovered::Cubes, Hovered::Lines, Hovered::Edges], sample_count = 1000)]
fn hover_over_a_dense_cluster(bencher: Bencher, hovered: Hovered) {
    let mut document = Document::new(lattice(hovered));
    let mut view = fitted_view(document.scene());
    view.set_camera(view.camera().with_height(view.camera().height() * 72.0).unwrap());
    let picking =
        PickOptions::default().with_subshapes((hovered == Hovered::Edges).then_some(SubshapeKind::Edge));
    view.set_selector(Selector::default().with_picking(picking)).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let center = view.lens().center();
    let mut hover = || {
        for _ in 0..100 {
            let position = center + (DVec2::new(rng.f64(), rng.f64()) - 0.5) * 6.0;
            view.push(Event::PointerMoved(Pointer::mouse(position))).unwrap();
        }
        view.tick(&mut document, Instant::now()).unwrap()
    };
    hover();
    bencher.bench_local(hover);
}

#[divan::bench(args = [Occlusion::Through, Occlusion::VisibleOnly], sample_count = 5)]
fn box_select_100_000_cubes(bencher: Bencher, occlusion: Occlusion) {
    select(
        bencher,
        &lattice(Hovered::Cubes),
        &Region::rectangle([0.0; 2], [1280.0, 800.0]).unwrap(),
        occlusion,
    );
}

#[divan::bench(args = [Occlusion::Through, Occlusion::VisibleOnly], sample_count = 5)]
fn box_select_the_car(bencher: Bencher, occlusion: Occlusion) {
    select(bencher, &sample::car(), &Region::rectangle([0.0; 2], [1280.0, 800.0]).unwrap(), occlusion);
}

#[divan::bench(sample_count = 5)]
fn lasso_of_1000_corners_through_100_000_cubes(bencher: Bencher) {
    let corner = |index: u32| {
        let angle = f64::from(index) * std::f64::consts::TAU / 1000.0;
        DVec2::new(640.0, 400.0) + DVec2::from_angle(angle) * (250.0 + 60.0 * (angle * 7.0).sin())
    };
    select(
        bencher,
        &lattice(Hovered::Cubes),
        &Region::polygon((0..1000).map(corner)).unwrap(),
        Occlusion::Through,
    );
}

/// A new displacement for each of 10,000 parts, and the frame that shows it. They are all of a lattice, the first of
/// 100,000, or every tenth of those.
#[divan::bench(args = [(10_000, 1), (100_000, 1), (100_000, 10)], sample_count = 50)]
fn displace_10_000_cubes(bencher: Bencher, (count, step): (u32, usize)) {
    let scene = lattice_of(count, Hovered::Cubes);
    let parts =
        Vec::from_iter(scene.child_instances(scene.root_instance()).unwrap().step_by(step).take(10_000));
    let (mut view, mut time) = (fitted_view(&scene), 0.0_f64);
    view.set_moving(true);
    let mut frame = || {
        time += 0.1;
        let lift = DAffine3::from_translation(DVec3::Z * (time.sin() - 1.5));
        view.set_appearance(Appearance::default().displacing(parts.iter().map(|part| (part.clone(), lift))));
        view.frame(&scene).unwrap()
    };
    frame();
    bencher.bench_local(frame);
}

fn select(bencher: Bencher, scene: &Scene, region: &Region, occlusion: Occlusion) {
    let view = fitted_view(scene);
    let options = PickOptions::default().with_occlusion(occlusion);
    bencher.bench_local(|| view.lens().instances_in(scene, region, &options).unwrap());
}

fn fitted_view(scene: &Scene) -> View {
    let mut view = View::new([1280, 800]);
    view.look_from(StandardView::Isometric, scene.up_axis());
    view.fit_all(scene).unwrap();
    view
}

/// 50 by 50 by 40 in one group.
fn lattice(hovered: Hovered) -> Scene {
    lattice_of(100_000, hovered)
}

fn lattice_of(count: u32, hovered: Hovered) -> Scene {
    let mesh = match hovered {
        Hovered::Lines => MeshBuilder::from_f64(Topology::Lines, &[DVec3::ZERO, DVec3::X]).build(),
        _ => primitives::cuboid(DVec3::ONE),
    };
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let part = edit.add_part("Part", [Body::new(mesh?, None)])?;
        for index in 0..count {
            let place = DVec3::from([index % 50, index / 50 % 50, index / 2500].map(f64::from)) * 1.5;
            edit.add_child(edit.root(), part, DAffine3::from_translation(place))?;
        }
        Ok(())
    });
    built.unwrap();
    scene
}

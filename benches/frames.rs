//! Whole frames on each backend, and what augmentations cost. `cargo bench --bench frames` runs it.

use std::sync::Arc;
use std::time::Instant;

use divan::Bencher;
use pleach::glam::{DAffine3, DVec3};
use pleach::{
    Anchor, Axes, Backend, Body, Button, DisplayMode, Document, Event, Gizmo, GizmoKind, Grid, Highlight,
    Label, Labels, Mesh, Plane, Pointer, RendererOptions, Scene, Scope, Section, StandardView, Statistics,
    View, ViewCube, primitives, sample,
};

const MODES: [DisplayMode; 5] = [
    DisplayMode::Shaded,
    DisplayMode::ShadedWithEdges,
    DisplayMode::Wireframe,
    DisplayMode::HiddenLine,
    DisplayMode::XRay,
];

fn main() {
    for backend in [Backend::Vulkan, Backend::OpenGl, Backend::Wgpu] {
        println!("{}", renderer(backend).info());
    }
    divan::main();
}

macro_rules! on_each_backend {
    ($($module:ident: $backend:expr),*) => {$(
        mod $module {
            use super::*;

            #[divan::bench(args = MODES, sample_count = 15, sample_size = 1)]
            fn car(bencher: Bencher, mode: DisplayMode) {
                draw(bencher, $backend, &sample::car(), |view| view.set_display(mode).unwrap());
            }

            #[divan::bench(sample_count = 15, sample_size = 1)]
            fn car_with_augmentations(bencher: Bencher) {
                draw(bencher, $backend, &car_with_a_wheel_selected(), add_augmentations);
            }

            #[divan::bench(args = MODES[..2].to_vec(), sample_count = 5, sample_size = 1)]
            fn cubes_100_000(bencher: Bencher, mode: DisplayMode) {
                draw(bencher, $backend, &lattice(cube(), [50, 50, 40]), |view| view.set_display(mode).unwrap());
            }
        }
    )*};
}

on_each_backend!(vulkan: Backend::Vulkan, opengl: Backend::OpenGl, wgpu: Backend::Wgpu);

fn renderer(backend: Backend) -> Box<dyn pleach::Renderer> {
    pleach::headless_renderer(&RendererOptions::default().with_backend(backend)).unwrap()
}

/// One step of an orbit, from building the frame to holding its pixels.
fn draw(bencher: Bencher, backend: Backend, scene: &Scene, prepare: impl FnOnce(&mut View)) {
    let mut view = fitted_view(scene);
    let mut renderer = renderer(backend);
    prepare(&mut view);
    let mut step = || {
        orbit(&mut view);
        renderer.render(&view.frame(scene).unwrap()).unwrap()
    };
    step();
    bencher.bench_local(step);
}

#[divan::bench(args = [false, true])]
fn build_a_frame_with_augmentations_while_orbiting(bencher: Bencher, is_orbiting: bool) {
    let scene = car_with_a_wheel_selected();
    let mut view = fitted_view(&scene);
    add_augmentations(&mut view);
    view.frame(&scene).unwrap();
    bencher.bench_local(|| {
        if is_orbiting {
            orbit(&mut view);
        }
        view.frame(&scene).unwrap()
    });
}

#[divan::bench(sample_count = 20)]
fn orbit_1000_labels(bencher: Bencher) {
    let scene = lattice(cube(), [10; 3]);
    let mut view = fitted_view(&scene);
    let parts = scene.child_instances(scene.root_instance()).unwrap();
    let labels = parts
        .enumerate()
        .map(|(index, part)| Label::new(Anchor::new(part, DVec3::ZERO), format!("Part {index}")));
    view.augmentations_mut().add(Labels::new(labels));
    view.frame(&scene).unwrap();
    bencher.bench_local(|| {
        orbit(&mut view);
        view.frame(&scene).unwrap()
    });
}

/// A move of the pointer, its tick and the frame.
#[divan::bench(sample_count = 50)]
fn drag_one_of_100_000_by_its_gizmo(bencher: Bencher) {
    let mut document = Document::new(lattice(cube(), [50, 50, 40]));
    let mut view = fitted_view(document.scene());
    let part = document.scene().find("/Part[50000]").unwrap();
    let mut pixel =
        view.lens().project(document.scene().world_transform(&part).unwrap().translation).unwrap().pixel;
    document.selection_mut().set([part]).unwrap();
    view.augmentations_mut().add(Highlight::default());
    view.augmentations_mut().add(Gizmo::new(GizmoKind::Translate, Scope::AllUses));
    view.push(Event::PointerDown(Pointer::mouse(pixel), Button::Primary)).unwrap();
    bencher.bench_local(|| {
        pixel.x -= 5.0;
        view.push(Event::PointerMoved(Pointer::mouse(pixel))).unwrap();
        view.tick(&mut document, Instant::now()).unwrap();
        assert!(document.has_gesture());
        view.frame(document.scene()).unwrap()
    });
}

#[divan::bench(args = ["car", "100,000 cubes", "a million triangles"], sample_count = 15, sample_size = 1)]
fn move_a_section(bencher: Bencher, model: &str) {
    let scene = match model {
        "car" => sample::car(),
        "100,000 cubes" => lattice(cube(), [50, 50, 40]),
        _ => lattice(sphere(), [1; 3]),
    };
    let mut view = fitted_view(&scene);
    let normal = DVec3::new(0.1, 1.0, 0.2);
    let mut point = scene.bounds(scene.root()).unwrap().aabb().center();
    let id = view.augmentations_mut().add(Section::new(Plane::new(point, normal).unwrap()));
    view.frame(&scene).unwrap();
    bencher.bench_local(|| {
        point.y += 0.001;
        view.augmentations_mut().get_mut(id).unwrap().plane = Plane::new(point, normal).unwrap();
        view.frame(&scene).unwrap()
    });
}

#[divan::bench(sample_count = 3, sample_size = 1)]
fn first_frame_with_the_edges_of_a_million_triangles(bencher: Bencher) {
    let input = || {
        let scene = lattice(sphere(), [1; 3]);
        (fitted_view(&scene), scene)
    };
    bencher.with_inputs(input).bench_local_refs(|(view, scene)| view.frame(scene).unwrap());
}

fn add_augmentations(view: &mut View) {
    let augmentations = view.augmentations_mut();
    augmentations.add(Highlight::default());
    augmentations.add(Grid::default());
    augmentations.add(Axes::default());
    augmentations.add(ViewCube::default());
    augmentations.add(Statistics::default());
    augmentations.add(Gizmo::new(GizmoKind::Translate, Scope::AllUses));
}

fn car_with_a_wheel_selected() -> Scene {
    let mut car = sample::car();
    let wheel = car.find("/Front axle/Right wheel").unwrap();
    car.selection_mut().set([wheel]).unwrap();
    car
}

fn orbit(view: &mut View) {
    let camera = view.camera();
    let turn = pleach::glam::DQuat::from_rotation_z(0.002);
    view.set_camera(camera.with_pose(camera.target(), turn * camera.rotation(), camera.distance()).unwrap());
}

fn fitted_view(scene: &Scene) -> View {
    let mut view = View::new([1280, 800]);
    view.look_from(StandardView::Isometric, scene.up_axis());
    view.fit_all(scene).unwrap();
    view
}

fn cube() -> Arc<Mesh> {
    primitives::cuboid(DVec3::ONE).unwrap()
}

fn sphere() -> Arc<Mesh> {
    let sphere = primitives::sphere(1.0, 1004).unwrap();
    assert_eq!(sphere.triangle_count() / 100_000, 10);
    sphere
}

fn lattice(mesh: Arc<Mesh>, [wide, deep, high]: [u32; 3]) -> Scene {
    let mut scene = Scene::new();
    let built = scene.edit(|edit| {
        let part = edit.add_part("Part", [Body::new(mesh, None)])?;
        for index in 0..wide * deep * high {
            let place =
                DVec3::from([index % wide, index / wide % deep, index / wide / deep].map(f64::from)) * 1.5;
            edit.add_child(edit.root(), part, DAffine3::from_translation(place))?;
        }
        Ok(())
    });
    built.unwrap();
    scene
}

//! Time and memory for what must not grow with the number of instances. `cargo bench` runs it.

use divan::{AllocProfiler, Bencher};
use pleach::glam::{DAffine3, DVec3};
use pleach::{Body, Document, Highlight, Instance, LinkId, Ray, Scene, SceneError, View, primitives};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

fn main() {
    divan::main();
}

/// 30 levels with 2 uses each, which is a cube of 1,024 cubes a side.
#[divan::bench]
fn build_bound_and_pick_a_billion_instances() -> Result<Scene, SceneError> {
    let mut scene = Scene::new();
    scene.edit(|edit| {
        let mut node = edit.add_part("Cube", [Body::new(primitives::cuboid(DVec3::ONE)?, None)])?;
        for level in 0..30 {
            let group = edit.add_group("Pair")?;
            let step = DVec3::AXES[level % 3] * f64::from(2 << (level / 3));
            edit.add_child(group, node, DAffine3::IDENTITY)?;
            edit.add_child(group, node, DAffine3::from_translation(step))?;
            node = group;
        }
        edit.add_child(edit.root(), node, DAffine3::IDENTITY)
    })?;
    assert_eq!(scene.bounds(scene.root())?.aabb().max, DVec3::splat(2046.5));
    let hit = scene.pick(&Ray::new(DVec3::new(1000.0, 600.0, 5000.0), DVec3::NEG_Z)?)?;
    assert_eq!(hit.map(|hit| hit.point.z), Some(2046.5));
    Ok(scene)
}

/// From an empty selection to the frame that shows the new one.
#[divan::bench(sample_count = 30, sample_size = 1)]
fn select_100_000_and_build_the_frame(bencher: Bencher) {
    bencher.with_inputs(|| grid().unwrap()).bench_local_refs(|(scene, view, instances)| {
        scene.selection_mut().set(instances.drain(..)).unwrap();
        view.frame(scene).unwrap()
    });
}

#[divan::bench]
fn build_a_frame_of_100_000_all_selected(bencher: Bencher) {
    let (mut scene, mut view, instances) = grid().unwrap();
    scene.selection_mut().set(instances).unwrap();
    view.frame(&scene).unwrap();
    bencher.bench_local(|| view.frame(&scene).unwrap());
}

/// `benches/peers/python` does this and the next from Python.
#[divan::bench(sample_count = 15, sample_size = 1)]
fn place_100_000(bencher: Bencher) {
    let places = Vec::from_iter(places());
    bencher.with_inputs(Document::default).bench_local_refs(|document| place(document, &places).unwrap());
}

#[divan::bench(sample_count = 15, sample_size = 1)]
fn cast_100_000_rays(bencher: Bencher) {
    let mut document = Document::default();
    place(&mut document, &Vec::from_iter(places())).unwrap();
    let ray =
        |place: DAffine3| Ray::new(place.translation + DVec3::new(0.25, 0.125, 9.0), DVec3::NEG_Z).unwrap();
    let rays = Vec::from_iter(places().map(ray));
    // The hits are dropped within the time, as Python's are.
    bencher.bench_local(|| assert!(document.scene().pick_many(&rays).unwrap().iter().all(Option::is_some)));
}

fn places() -> impl Iterator<Item = DAffine3> {
    (0..100_000).map(|index| {
        DAffine3::from_translation(DVec3::new((index % 400).into(), (index / 400).into(), 0.0) * 2.0)
    })
}

fn place(document: &mut Document, places: &[DAffine3]) -> Result<Vec<LinkId>, SceneError> {
    document.transaction("Place", |edit| {
        let cube = edit.add_part("Cube", [Body::new(primitives::cuboid(DVec3::ONE)?, None)])?;
        places.iter().map(|place| edit.add_child(edit.root(), cube, *place)).collect()
    })
}

/// 100,000 cubes in one group, and a view that has shown them all once.
fn grid() -> Result<(Scene, View, Vec<Instance>), Box<dyn std::error::Error>> {
    let mut scene = Scene::new();
    scene.edit(|edit| {
        let cube = edit.add_part("Cube", [Body::new(primitives::cuboid(DVec3::ONE)?, None)])?;
        places().try_for_each(|place| edit.add_child(edit.root(), cube, place).map(drop))
    })?;
    let mut view = View::new([1280, 800]);
    view.augmentations_mut().add(Highlight::default());
    view.fit_all(&scene)?;
    view.frame(&scene)?;
    let instances = scene.child_instances(scene.root_instance())?.collect();
    Ok((scene, view, instances))
}

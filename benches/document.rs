//! Edits of many instances at once, saving, opening and the journal. `cargo bench` runs it.

use divan::{AllocProfiler, Bencher};
use pleach::glam::{DAffine3, DVec3};
use pleach::{
    Body, Document, Duplicate, Edit, Instance, Ref, Scene, SceneError, Scope, Space, Target, Value, View,
    primitives,
};

#[global_allocator]
static ALLOCATOR: AllocProfiler = AllocProfiler::system();

const SIZES: [u32; 2] = [10_000, 100_000];

fn main() {
    divan::main();
}

/// Cubes in one group. All are selected and referred to, and every tenth is unpickable.
fn grid(count: u32) -> (Document, Vec<Instance>) {
    let mut scene = Scene::new();
    let cubes = scene.edit(|edit| {
        let cube = edit.add_part("Cube", [Body::new(primitives::cuboid(DVec3::ONE)?, None)])?;
        for index in 0..count {
            let place = DVec3::new((index % 400).into(), (index / 400).into(), 0.0) * 2.0;
            edit.add_child(edit.root(), cube, DAffine3::from_translation(place))?;
        }
        let cubes = edit.instances_of(cube)?;
        edit.set_pickable(cubes.iter().step_by(10), false)?;
        edit.set_attribute(
            Target::Document,
            "bench:all",
            cubes.iter().map(Ref::instance).collect::<Value>(),
        )?;
        edit.selection_mut().set(&cubes).map(|()| cubes)
    });
    (Document::new(scene), cubes.unwrap())
}

fn edit_and_undo<T>(
    bencher: Bencher,
    count: u32,
    edit: fn(&mut Edit<'_>, &[Instance]) -> Result<T, SceneError>,
) {
    bencher.with_inputs(|| grid(count)).bench_local_refs(|(document, cubes)| {
        document.transaction("Edit", |transaction| edit(transaction, cubes)).unwrap();
        assert!(document.undo().is_some());
    });
}

#[divan::bench(args = SIZES, sample_count = 5, sample_size = 1)]
fn move_all_and_undo(bencher: Bencher, count: u32) {
    edit_and_undo(bencher, count, |edit, cubes| {
        edit.transform(cubes, DAffine3::from_translation(DVec3::Z), Space::World, Scope::ThisInstance)
    });
}

#[divan::bench(args = SIZES, sample_count = 5, sample_size = 1)]
fn delete_all_and_undo(bencher: Bencher, count: u32) {
    edit_and_undo(bencher, count, |edit, cubes| edit.delete(cubes, Scope::ThisInstance));
}

#[divan::bench(args = SIZES, sample_count = 5, sample_size = 1)]
fn delete_one_by_one_and_undo(bencher: Bencher, count: u32) {
    edit_and_undo(bencher, count, |edit, cubes| {
        for cube in cubes {
            edit.delete([cube], Scope::AllUses)?;
        }
        Ok(())
    });
}

#[divan::bench(args = SIZES, sample_count = 5, sample_size = 1)]
fn duplicate_all_and_undo(bencher: Bencher, count: u32) {
    edit_and_undo(bencher, count, |edit, cubes| {
        edit.duplicate(cubes, Duplicate::NewUse, Scope::ThisInstance)
    });
}

#[divan::bench(args = SIZES, sample_count = 5, sample_size = 1)]
fn group_all_and_undo(bencher: Bencher, count: u32) {
    edit_and_undo(bencher, count, |edit, cubes| edit.group(cubes, "All", Scope::ThisInstance));
}

#[divan::bench(args = SIZES, sample_count = 20, sample_size = 1)]
fn build_a_frame_with_a_tenth_hidden(bencher: Bencher, count: u32) {
    let (mut document, cubes) = grid(count);
    let mut view = View::new([1280, 800]);
    document.transaction("Hide", |edit| edit.set_visible(cubes.iter().step_by(10), false)).unwrap();
    view.fit_all(document.scene()).unwrap();
    bencher.bench_local(|| view.frame(document.scene()).unwrap());
}

#[divan::bench(args = SIZES, sample_count = 5, sample_size = 1)]
fn amend_once_for_each(bencher: Bencher, count: u32) {
    bencher.with_inputs(|| grid(count)).bench_local_refs(|(document, cubes)| {
        document.transaction("Rename", |edit| edit.rename_node(edit.root(), "Grid")).unwrap();
        for link in cubes.iter().filter_map(Instance::link) {
            document.amend(|edit| edit.rename_link(link, "Regenerated")).unwrap();
        }
    });
}

/// The snapshot is the only part of a background save that holds up editing.
#[divan::bench(args = SIZES, sample_count = 10, sample_size = 1)]
fn take_a_snapshot(bencher: Bencher, count: u32) {
    let (document, _) = grid(count);
    bencher.bench_local(|| document.snapshot());
}

/// With one step for every tenth cube.
fn grid_with_history(count: u32) -> Document {
    let (mut document, cubes) = grid(count);
    for link in cubes.iter().step_by(10).filter_map(Instance::link) {
        document
            .transaction("Move", |edit| edit.set_transform(link, DAffine3::from_translation(DVec3::Z)))
            .unwrap();
    }
    document
}

#[divan::bench(args = SIZES, sample_count = 10, sample_size = 1)]
fn write_to_memory(bencher: Bencher, count: u32) {
    let document = grid_with_history(count);
    bencher.bench_local(|| document.snapshot().to_bytes());
}

#[divan::bench(args = SIZES, sample_count = 10, sample_size = 1)]
fn read_from_memory(bencher: Bencher, count: u32) {
    let bytes = grid_with_history(count).snapshot().to_bytes();
    bencher.bench_local(|| Document::read(&bytes[..]).unwrap());
}

#[divan::bench(args = SIZES)]
fn move_one_with_a_journal(bencher: Bencher, count: u32) {
    let (mut document, cubes) = grid(count);
    let folder = tempfile::tempdir().unwrap();
    document.start_journal(&folder).unwrap();
    bencher.bench_local(|| {
        let up = DAffine3::from_translation(DVec3::Z);
        document
            .transaction("Move", |edit| edit.transform(&cubes[..1], up, Space::World, Scope::AllUses))
            .unwrap();
    });
}

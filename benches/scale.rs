//! How operations scale from 10⁴ to 10⁶ parts. `cargo bench --bench scale` runs it, in about 3 GB.

use std::time::Instant;

use divan::Bencher;
use pleach::glam::{DAffine3, DVec3};
use pleach::{
    Body, Button, Detail, Document, Edit, Event, Gizmo, GizmoKind, Highlight, Instance, Pointer, Ray,
    RendererOptions, Scene, SceneError, Scope, Space, View, primitives,
};

const SIZES: [u32; 3] = [10_000, 100_000, 1_000_000];

fn main() {
    divan::main();
}

struct Grid {
    document: Document,
    cubes: Vec<Instance>,
    view: View,
}

impl Grid {
    /// Cubes in one group, a thousand to a row, with a view that has shown them all.
    fn new(count: u32) -> Self {
        Self::with(count, false, |index| DVec3::new((index % 1000).into(), (index / 1000).into(), 0.0) * 2.0)
    }

    fn with(count: u32, are_distinct: bool, place: impl Fn(u32) -> DVec3) -> Self {
        let mut scene = Scene::new();
        let built = scene.edit(|edit| {
            let mut part = None;
            for index in 0..count {
                let cube = match part.filter(|_| !are_distinct) {
                    Some(cube) => cube,
                    None => edit.add_part(
                        "Cube",
                        [Body::new(primitives::cuboid(DVec3::splat(1.0 + f64::from(index) * 1e-7))?, None)],
                    )?,
                };
                edit.add_child(edit.root(), *part.insert(cube), DAffine3::from_translation(place(index)))?;
            }
            Ok(())
        });
        built.unwrap();
        let cubes = scene.child_instances(scene.root_instance()).unwrap().collect();
        let mut view = View::new([1280, 800]);
        view.augmentations_mut().add(Highlight::default());
        view.fit_all(&scene).unwrap();
        view.frame(&scene).unwrap();
        Self { document: Document::new(scene), cubes, view }
    }

    fn edit<T>(&mut self, edit: impl FnOnce(&mut Edit<'_>, &[Instance]) -> Result<T, SceneError>) -> T {
        self.document.transaction("Edit", |transaction| edit(transaction, &self.cubes)).unwrap()
    }

    fn frame(&mut self) -> pleach::Frame {
        self.view.frame(self.document.scene()).unwrap()
    }

    fn pick(&self, x: f64, y: f64) -> Instance {
        self.document
            .scene()
            .pick(&Ray::new(DVec3::new(x, y, 50.0), DVec3::NEG_Z).unwrap())
            .unwrap()
            .unwrap()
            .instance
    }
}

fn bench_on_fresh_grids<T>(bencher: Bencher, grid: impl Fn() -> Grid, job: impl Fn(&mut Grid) -> T) {
    bencher.with_inputs(grid).bench_local_refs(job);
}

#[divan::bench(args = SIZES, sample_count = 3, sample_size = 1)]
fn select_all(bencher: Bencher, count: u32) {
    bench_on_fresh_grids(
        bencher,
        || Grid::new(count),
        |grid| grid.document.selection_mut().set(&grid.cubes).unwrap(),
    );
}

#[divan::bench(args = SIZES, sample_count = 3, sample_size = 1)]
fn highlight_all(bencher: Bencher, count: u32) {
    bench_on_fresh_grids(bencher, || selected(count), Grid::frame);
}

fn selected(count: u32) -> Grid {
    let mut grid = Grid::new(count);
    grid.document.selection_mut().set(&grid.cubes).unwrap();
    grid
}

fn move_up(edit: &mut Edit<'_>, cubes: &[Instance]) -> Result<(), SceneError> {
    edit.transform(cubes, DAffine3::from_translation(DVec3::Z), Space::World, Scope::ThisInstance).map(drop)
}

#[divan::bench(args = SIZES, sample_count = 3, sample_size = 1)]
fn move_all_and_pick(bencher: Bencher, count: u32) {
    bench_on_fresh_grids(bencher, || selected(count), |grid| (grid.edit(move_up), grid.pick(2.0, 2.0)));
}

#[divan::bench(args = SIZES, sample_count = 3, sample_size = 1)]
fn delete_all(bencher: Bencher, count: u32) {
    bench_on_fresh_grids(
        bencher,
        || selected(count),
        |grid| grid.edit(|edit, cubes| edit.delete(cubes, Scope::ThisInstance)),
    );
}

#[divan::bench(args = SIZES, sample_count = 3, sample_size = 1)]
fn undo_deleting_all_and_pick(bencher: Bencher, count: u32) {
    let deleted = || {
        let mut grid = selected(count);
        grid.edit(|edit, cubes| edit.delete(cubes, Scope::ThisInstance));
        grid
    };
    bench_on_fresh_grids(bencher, deleted, |grid| (grid.document.undo().is_some(), grid.pick(2.0, 2.0)));
}

/// A move of the pointer, its tick, the frame, and handing that to the device with its uploads. The device's own
/// work is waited for between the samples.
#[divan::bench(args = SIZES, sample_count = 30, sample_size = 1)]
fn drag_one_by_its_gizmo(bencher: Bencher, count: u32) {
    let mut grid = Grid::new(count);
    let mut renderer = pleach::headless_renderer(&RendererOptions::default()).unwrap();
    let cube = grid.pick(1000.0, 10.0);
    grid.document.selection_mut().set([cube]).unwrap();
    grid.view.augmentations_mut().add(Gizmo::new(GizmoKind::Translate, Scope::AllUses));
    grid.view.set_detail(Detail::default().with_frame_time(std::time::Duration::from_millis(30))).unwrap();
    let mut pixel = grid.view.lens().project(DVec3::new(1000.0, 10.0, 0.0)).unwrap().pixel;
    grid.view.push(Event::PointerDown(Pointer::mouse(pixel), Button::Primary)).unwrap();
    let renderer = std::cell::RefCell::new(&mut renderer);
    bencher.with_inputs(|| renderer.borrow_mut().wait().unwrap()).bench_local_values(|()| {
        pixel.x -= 5.0;
        grid.view.push(Event::PointerMoved(Pointer::mouse(pixel))).unwrap();
        grid.view.tick(&mut grid.document, Instant::now()).unwrap();
        assert!(grid.document.has_gesture());
        renderer.borrow_mut().draw(&grid.frame()).unwrap()
    });
}

/// The mean includes the rebuilds that come now and then.
#[divan::bench(args = SIZES, sample_count = 5000, sample_size = 1)]
fn add_one_child_and_pick(bencher: Bencher, count: u32) {
    let mut grid = Grid::new(count);
    let mut x = 0.0;
    bencher.bench_local(|| {
        x += 0.3;
        grid.edit(|edit, cubes| {
            edit.add_child(edit.root(), cubes[0].node(), DAffine3::from_translation(DVec3::new(x, -5.0, 0.0)))
        });
        grid.pick(x, -5.0)
    });
}

/// A hundredth of the cubes are hidden one by one.
#[divan::bench(args = SIZES, sample_count = 3, sample_size = 1)]
fn override_a_hundredth_and_build_the_frame(bencher: Bencher, count: u32) {
    bench_on_fresh_grids(
        bencher,
        || Grid::new(count),
        |grid| {
            grid.edit(|edit, cubes| {
                for cube in cubes.iter().step_by(100) {
                    edit.set_visible([cube], false)?;
                }
                Ok(())
            });
            grid.frame()
        },
    );
}

#[divan::bench(args = SIZES, sample_count = 3, sample_size = 1)]
fn save_and_load_10_000_steps(bencher: Bencher, count: u32) {
    let mut grid = Grid::new(count);
    for step in 0..10_000 {
        grid.edit(|edit, cubes| move_up(edit, &cubes[step..=step]));
    }
    bencher.bench_local(|| {
        let loaded = Document::read(&grid.document.snapshot().to_bytes()[..]).unwrap();
        assert_eq!(loaded.undo_steps().len(), 10_000);
        loaded
    });
}

/// From nothing to the first frame and the first pick.
#[divan::bench(args = SIZES, sample_count = 1, sample_size = 1)]
fn distinct_meshes(count: u32) -> (Instance, Grid) {
    let grid =
        Grid::with(count, true, |index| DVec3::new((index % 1000).into(), (index / 1000).into(), 0.0) * 2.0);
    (grid.pick(2.0, 2.0), grid)
}

#[divan::bench(args = SIZES, sample_count = 3, sample_size = 1)]
fn pick_among_coincident_parts(bencher: Bencher, count: u32) {
    let grid = Grid::with(count, false, |_| DVec3::ZERO);
    bencher.bench_local(|| grid.pick(0.1, 0.2));
}

#[divan::bench(args = SIZES, sample_count = 1, sample_size = 1)]
fn build_and_frame_coincident_parts(count: u32) -> Grid {
    Grid::with(count, false, |_| DVec3::ZERO)
}

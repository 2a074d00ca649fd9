//! Drawing and selecting, from the isometric view that fits the model.

use std::borrow::Borrow;
use std::hint::black_box;
use std::time::{Duration, Instant};

use pleach::glam::{DQuat, DVec2, DVec3, UVec2};
use pleach::{
    Appearance, Backend, Coloring, Detail, Document, DrawStats, Highlight, Occlusion, PickOptions, Plane,
    Region, Renderer, RendererOptions, Scene, Section, StandardView, View,
};
use serde_json::{Value, json};

use super::{Files, nudge, parts};
use crate::measure::{Outcome, Repeat, Stopwatch, mebibytes, milliseconds, report, thread_cpu_time};

const SIZE: [u32; 2] = [1280, 720];
const FRAMES_PER_TURN: usize = 180;
const TURN: Repeat = Repeat { min: 3, max: FRAMES_PER_TURN, seconds: 8.0 };
const FRAME_TIME: Duration = Duration::from_millis(30);

/// A document in a view, as a host's loop runs them. The model has y up.
struct Host {
    document: Document,
    view: View,
    renderer: Box<dyn Renderer>,
    last: DrawStats,
}

impl Host {
    fn new(files: &Files<'_>, backend: Backend) -> Outcome<Self> {
        let document = files.open()?;
        let renderer = pleach::headless_renderer(&RendererOptions::default().with_backend(backend))?;
        Ok(Self { view: fitted_view(document.scene())?, document, renderer, last: DrawStats::default() })
    }

    fn draw(&mut self) -> Outcome {
        let start = Instant::now();
        self.view.tick(&mut self.document, start)?;
        self.last = self.renderer.draw(&self.view.frame(self.document.scene())?)?;
        self.renderer.wait()?;
        self.view.note_drawn(self.last, start.elapsed());
        Ok(())
    }

    fn orbit(&mut self) -> Outcome {
        let camera = self.view.camera();
        let step = DQuat::from_rotation_y(std::f64::consts::TAU / FRAMES_PER_TURN as f64);
        self.view.set_camera(camera.with_pose(
            camera.target(),
            step * camera.rotation(),
            camera.distance(),
        )?);
        self.draw()
    }

    /// Draws until the view has all that it wants. Returns the longest time of a frame.
    fn settle(&mut self) -> Outcome<Duration> {
        let mut longest = Duration::ZERO;
        while self.view.needs_frame(self.document.scene()) || self.view.needs_tick(self.document.scene()) {
            let start = Instant::now();
            if self.view.needs_frame(self.document.scene()) {
                self.draw()?;
                longest = longest.max(start.elapsed());
            } else {
                std::thread::sleep(Duration::from_millis(5));
                self.view.tick(&mut self.document, Instant::now())?;
            }
        }
        Ok(longest)
    }

    /// The mean CPU time of this thread for a step, in a turn that follows another.
    fn time(&mut self, mut step: impl FnMut(&mut Self, usize) -> Outcome) -> Outcome<Value> {
        let mut draws = 0;
        let mut times = [0.0; 2];
        for time in &mut times {
            self.view.set_camera(fitted_view(self.document.scene())?.camera());
            draws = 0;
            let start = thread_cpu_time()?;
            let timing = TURN.run(|number| {
                step(self, number)?;
                draws = draws.max(self.last.draws);
                Ok(())
            })?;
            *time = milliseconds(thread_cpu_time()? - start) / timing.samples as f64;
        }
        Ok(json!({ "ms": times[1], "first_turn_ms": times[0], "draws": draws }))
    }
}

fn fitted_view(scene: &Scene) -> Outcome<View> {
    let mut view = View::new(SIZE);
    view.look_from(StandardView::Isometric, scene.up_axis());
    view.fit_all(scene)?;
    Ok(view)
}

/// The calls of `pleach render`. The figures are those of the whole process.
pub(super) fn render(files: &Files<'_>, scene: impl Borrow<Scene>, operation: &str) -> Outcome {
    let frame = fitted_view(scene.borrow())?.frame(scene.borrow())?;
    let image = pleach::headless_renderer(&RendererOptions::default())?.render(&frame)?;
    image.save_png(files.folder.join(format!("{operation}.png")))?;
    let cpu_ms = milliseconds(crate::measure::cpu_time()?);
    let instances: usize = frame.passes[0].draws.iter().map(|draw| draw.slots.len()).sum();
    report(operation, json!({ "cpu_ms": cpu_ms, "mib": mebibytes("VmHWM:")?, "instances": instances }));
    Ok(())
}

/// From before opening to the first frame with any of the model in it, and to the last frame at rest.
pub(super) fn first_picture(files: &Files<'_>) -> Outcome {
    let stopwatch = Stopwatch::start()?;
    let mut host = Host::new(files, Backend::OpenGl)?;
    host.view.set_detail(Detail::default().with_frame_time(FRAME_TIME))?;
    while host.last.triangles == 0 {
        host.draw()?;
    }
    let ms = stopwatch.wall_ms();
    host.renderer.read_image()?.save_png(files.folder.join("first-picture.png"))?;
    let longest = milliseconds(host.settle()?);
    report("first-picture", json!({ "ms": ms, "rest_ms": stopwatch.wall_ms(), "longest_ms": longest }));
    Ok(host.renderer.read_image()?.save_png(files.folder.join("at-rest.png"))?)
}

/// Meant for the null driver, which leaves the CPU's share of a frame.
pub(super) fn submit(files: &Files<'_>) -> Outcome {
    let mut host = Host::new(files, Backend::OpenGl)?;
    host.view.set_moving(true);
    let mut plain = host.time(|host, _| host.orbit())?;
    plain["mib"] = mebibytes("VmHWM:")?.into();
    plain["device"] = host.renderer.info().device.clone().into();
    report("orbit", plain);

    let all = parts(host.document.scene())?;
    let half = Vec::from_iter(all.iter().step_by(2).cloned());
    let moved = all.last().ok_or("the model has no part")?;
    let result =
        host.time(|host, step| nudge(&mut host.document, moved, step).and_then(|()| host.orbit()))?;
    report("orbit-moved", result);

    host.view.augmentations_mut().add(Highlight::default());
    host.document.selection_mut().set(half.iter().cloned())?;
    report("orbit-selected", host.time(|host, _| host.orbit())?);
    host.document.selection_mut().clear();

    host.document.transaction("Mark", |edit| {
        half.iter().try_for_each(|part| edit.set_attribute(part, "bench:mark", pleach::Value::from(true)))
    })?;
    host.view.set_appearance(Appearance::default().colored(Coloring::by("bench:mark")));
    report("orbit-colored", host.time(|host, _| host.orbit())?);
    host.view.set_appearance(Appearance::default());
    host.document.undo();

    // The plane goes down through the top deck.
    let top = host.document.scene().bounds(host.document.scene().root())?.aabb().max.y;
    let plane = |step: usize| Plane::new(DVec3::Y * (top - 0.5 - step as f64 / 60.0), DVec3::NEG_Y);
    let section = host.view.augmentations_mut().add(Section::new(plane(0)?));
    let result = host.time(|host, step| {
        host.view.augmentations_mut().get_mut(section).ok_or("the section is gone")?.plane = plane(step)?;
        host.draw()
    })?;
    report("section", result);
    host.document.discard();
    Ok(())
}

/// The CPU time of an orbiting frame on wgpu and on Vulkan: of this thread, and of the process with the rasteriser.
pub(super) fn compare_backends(files: &Files<'_>) -> Outcome {
    for (name, backend) in [("cpu-vulkan", Backend::Vulkan), ("cpu-wgpu", Backend::Wgpu)] {
        let mut host = Host::new(files, backend)?;
        host.settle()?;
        host.view.set_moving(true);
        let (mut frames, stopwatch) = (0, Stopwatch::start()?);
        let mut result = host.time(|host, _| host.orbit().map(|()| frames += 1))?;
        result["all_ms"] = (stopwatch.cpu_ms()? / f64::from(frames)).into();
        report(name, result);
    }
    Ok(())
}

/// Orbits within a frame time of 30 ms, after a turn in which the view learns what the device can draw.
pub(super) fn navigate(files: &Files<'_>, backend: Backend, operation: &str) -> Outcome {
    let mut host = Host::new(files, backend)?;
    host.view.set_detail(Detail::default().with_frame_time(FRAME_TIME))?;
    host.view.set_moving(true);
    let fitted = host.view.camera();
    // On the top deck of the first area, at the height of the eyes.
    let aabb = host.document.scene().bounds(host.document.scene().root())?.aabb();
    let target = DVec3::new(aabb.min.x + 15.0, aabb.max.y - 2.4, aabb.min.z + 15.0);
    let inside = fitted.with_pose(target, DQuat::from_rotation_y(0.6), 6.0)?;
    for (name, camera) in [(operation.to_owned(), fitted), (format!("{operation}-inside"), inside)] {
        let mut errors = Vec::new();
        let mut ms = 0.0;
        for _ in 0..2 {
            host.view.set_camera(camera);
            errors.clear();
            ms = TURN.run(|_| host.orbit().map(|()| errors.push(host.view.drawn_error())))?.mean_ms;
        }
        errors.sort_by(f64::total_cmp);
        let [median, largest] = [errors[errors.len() / 2], errors[errors.len() - 1]];
        report(
            &name,
            json!({ "ms": ms, "pixels": median, "max_pixels": largest, "mib": mebibytes("VmHWM:")? }),
        );
        host.renderer.read_image()?.save_png(files.folder.join(format!("{name}.png")))?;
    }
    Ok(())
}

/// The box covers the middle sixteenth of the picture, and the rays lie on a grid in it.
pub(super) fn select(files: &Files<'_>) -> Outcome {
    let document = files.open()?;
    let scene = document.scene();
    let view = fitted_view(scene)?;
    let size: DVec2 = UVec2::from(SIZE).into();
    let region = Region::rectangle(size * 0.375, size * 0.625)?;
    for (name, occlusion) in [("select", Occlusion::Through), ("select-visible", Occlusion::VisibleOnly)] {
        let options = PickOptions::default().with_occlusion(occlusion);
        let select = || view.lens().instances_in(scene, &region, &options);
        let selected = select()?.len();
        let timing = Repeat { min: 1, max: 64, seconds: 0.5 }.run(|_| Ok(black_box(select()).map(drop)?))?;
        report(name, json!({ "ms": timing.mean_ms, "selected": selected }));
    }

    let pixels =
        (0..4096).map(|index| DVec2::new(f64::from(index % 64), f64::from(index / 64)) / 256.0 + 0.375);
    let rays = pixels.map(|fraction| view.lens().ray(fraction * size)).collect::<Result<Vec<_>, _>>()?;
    let cast = |_| rays.iter().try_for_each(|ray| Ok(black_box(scene.pick(ray)).map(drop)?));
    cast(0)?;
    let timing = Repeat { min: 1, max: 64, seconds: 0.5 }.run(cast)?;
    report("pick", json!({ "us": timing.mean_ms * 1e3 / rays.len() as f64 }));
    Ok(())
}

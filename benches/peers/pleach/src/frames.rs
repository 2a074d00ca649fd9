//! The operations that draw. Each returns the fields of its result.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use pleach::glam::Vec3;
use pleach::{
    Backend, Camera, Color, Detail, DirectionalLight, DisplayMode, DisplayStyle, DrawStats, Frame, Mesh,
    Renderer, RendererOptions, Samples, Scene, Topology, View,
};
use serde_json::{Value, json};

use crate::measure::{Outcome, Repeat, Stopwatch, milliseconds};
use crate::workload::{Model, SIZE, Workload};

/// Holds one renderer for all operations, so that meshes are uploaded once, as they are for the peers.
#[derive(Default)]
pub(crate) struct Screen {
    renderer: Option<Box<dyn Renderer>>,
    /// The CPU time that the LOD meshes took, once they are made.
    lod_meshes_ms: Option<f64>,
}

impl Screen {
    /// Times frames in the plain style that all peers can draw. The operation's name says which frames.
    pub(crate) fn frames(
        &mut self,
        model: &Model,
        workload: &Workload,
        operation: &str,
        stem: &str,
    ) -> Outcome<Value> {
        let scene = model.document.scene();
        let has_lod = operation.contains("-lod-");
        let has_edges = operation.contains("-edges-");
        let is_closeup = operation.ends_with("-closeup");
        let mut view = plain_view(has_edges)?;
        if has_lod {
            view.set_moving(true);
            if self.lod_meshes_ms.is_none() {
                self.lod_meshes_ms = Some(make_lod_meshes(&model.meshes)?);
            }
        }
        let lod_meshes_ms = self.lod_meshes_ms;
        let renderer = self.renderer()?;
        let mut last = DrawStats::default();
        let mut step = |number: usize| {
            last = draw(renderer, &mut view, scene, workload.camera(is_closeup, number % 2)?)?;
            Ok(())
        };
        // A first frame is culled more finely, so it takes three to upload what both cameras need.
        Repeat { min: 3, max: 10, seconds: 0.4 }.run(&mut step)?;
        let timing = Repeat { min: 2, max: 100, seconds: 0.6 }.run(|number| step(number + 1))?;
        if !has_lod && view.drawn_error() != 0.0 {
            return Err("the frame is not exact".into());
        }
        let mut result = json!({
            "value": timing.mean_ms,
            "unit": "ms",
            "samples": timing.samples,
            "renderer": renderer.info().device,
            "draws": last.draws,
        });
        if has_lod {
            result["lod_meshes"] = lod_meshes_ms.into();
        }
        if operation.starts_with("frame-") {
            if timing.samples % 2 == 1 {
                draw(renderer, &mut view, scene, workload.camera(is_closeup, 0)?)?;
            }
            result["covered"] = capture(renderer, &format!("{stem}-{operation}.ppm"))?.into();
        }
        if has_edges {
            view.set_camera(workload.camera(is_closeup, 0)?);
            let drawn = line_count(&view.frame(scene)?);
            view.set_moving(false);
            result["edge_share"] = (drawn as f64 / edge_line_count(&view.frame(scene)?) as f64).into();
        }
        Ok(result)
    }

    /// Orbits with a view's defaults and a frame time of 30 ms. The frame budget gets two seconds to settle.
    pub(crate) fn navigate(
        &mut self,
        scene: &Scene,
        workload: &Workload,
        operation: &str,
        stem: &str,
    ) -> Outcome<Value> {
        let is_closeup = operation.ends_with("-closeup");
        let mut view = View::new(SIZE);
        view.set_moving(true);
        view.set_detail(Detail::default().with_frame_time(Duration::from_millis(30)))?;
        let renderer = self.renderer()?;
        let mut times = Vec::new();
        let mut step = |_| {
            let start = Instant::now();
            draw(renderer, &mut view, scene, workload.camera(is_closeup, times.len())?)?;
            times.push(milliseconds(start.elapsed()));
            Ok(())
        };
        let settling = Repeat { min: 1, max: usize::MAX, seconds: 2.0 }.run(&mut step)?;
        let timing = Repeat { min: 20, max: 120, seconds: 10.0 }.run(&mut step)?;
        capture(renderer, &format!("{stem}-{operation}.ppm"))?;
        let times = &mut times[settling.samples..];
        times.sort_by(f64::total_cmp);
        Ok(json!({
            "value": timing.mean_ms,
            "unit": "ms",
            "samples": timing.samples,
            "renderer": renderer.info().device,
            "settling": settling.mean_ms,
            "p95": times[times.len() * 95 / 100],
            "pixel_error": view.drawn_error(),
        }))
    }

    fn renderer(&mut self) -> Outcome<&mut dyn Renderer> {
        let renderer = match self.renderer.take() {
            Some(renderer) => renderer,
            None => {
                let is_vulkan = std::env::var("PLEACH_BACKEND").is_ok_and(|name| name == "vulkan");
                let backend = if is_vulkan { Backend::Vulkan } else { Backend::OpenGl };
                pleach::headless_renderer(&RendererOptions::default().with_backend(backend))?
            }
        };
        Ok(self.renderer.insert(renderer).as_mut())
    }
}

/// A view would have these made on other threads while its frames are timed. Returns the CPU time that they take.
fn make_lod_meshes(meshes: &[Arc<Mesh>]) -> Outcome<f64> {
    let stopwatch = Stopwatch::start()?;
    let share = meshes.len().div_ceil(thread::available_parallelism()?.get());
    thread::scope(|scope| {
        for meshes in meshes.chunks(share) {
            scope.spawn(move || {
                for mesh in meshes {
                    mesh.prepare_detail();
                }
            });
        }
    });
    stopwatch.cpu_ms()
}

/// One headlight, a black background, no shadows and no multisampling.
fn plain_view(has_edges: bool) -> Outcome<View> {
    let mut view = View::new(SIZE);
    let mut lighting = view.lighting().clone();
    lighting.lights = vec![DirectionalLight::new(Vec3::Z, Color::linear(0.7, 0.7, 0.7))];
    view.set_lighting(lighting)?;
    view.set_background(Color::BLACK)?;
    view.set_samples(Samples::One);
    let mode = if has_edges { DisplayMode::ShadedWithEdges } else { DisplayMode::Shaded };
    view.set_display(DisplayStyle::from(mode).without_shadows())?;
    Ok(view)
}

fn draw(renderer: &mut dyn Renderer, view: &mut View, scene: &Scene, camera: Camera) -> Outcome<DrawStats> {
    let start = Instant::now();
    view.set_camera(camera);
    let stats = renderer.draw(&view.frame(scene)?)?;
    renderer.wait()?;
    view.note_drawn(stats, start.elapsed());
    Ok(stats)
}

/// How many lines of edges a frame draws.
fn line_count(frame: &Frame) -> usize {
    let draws = frame.passes.iter().flat_map(|pass| &pass.draws);
    let lines = draws.filter(|draw| draw.mesh.topology() == Topology::Lines && !draw.mesh.is_contours());
    lines.map(|draw| draw.mesh.element_count() * draw.slots.len()).sum()
}

/// How many lines an exact frame would draw if it did not leave out the edges of tiny parts.
fn edge_line_count(frame: &Frame) -> usize {
    let mut count = 0;
    for draw in frame.passes.iter().flat_map(|pass| &pass.draws) {
        if draw.mesh.topology() == Topology::Triangles {
            let lines: usize = draw.mesh.subshapes().edges().iter().map(|edge| edge.indices.len() - 1).sum();
            count += lines * draw.slots.len();
        }
    }
    count
}

/// Writes the last picture as PPM, and counts its pixels that are not black.
fn capture(renderer: &mut dyn Renderer, path: &str) -> Outcome<usize> {
    let image = renderer.read_image()?;
    let colors: Vec<_> = image.pixels().iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
    let header = format!("P6\n{} {}\n255\n", SIZE[0], SIZE[1]);
    std::fs::write(path, [header.as_bytes(), colors.as_flattened()].concat())?;
    Ok(colors.iter().filter(|color| **color != [0; 3]).count())
}

//! One suite for Vulkan and OpenGL, each as a GPU uses it and held to its baseline, and for OpenGL ES and wgpu. Each test
//! says what its picture must show. The harness adds that all agree, that a frame looks the same with its draws bundled, and that no
//! validation message appears. A missing driver fails.

mod augmentations;
mod display;
mod effects;
mod hosts;
mod id_buffer;
mod large_models;
mod level_of_detail;
mod lines_and_points;
mod overrides;
mod passes;
mod resources;
mod scenes;
mod surfaces;
mod view_layout;

use std::sync::Arc;

use pleach::frame::{Bundle, DepthPolicy, Draw};
use pleach::glam::{DAffine3, UVec2};
use pleach::{Backend, Color, DrawStats, Frame, Image, Renderer, RendererOptions, Scene, ValidationLog};

use crate::scenes::{SIDE, flat_view};

struct Backends {
    renderers: Vec<Box<dyn Renderer>>,
    /// One renderer for each way of merging. They draw the bundled frames, so that the others count only their own.
    for_bundles: Vec<Box<dyn Renderer>>,
    log: ValidationLog,
}

/// One frame, as each backend has drawn it.
struct Pictures {
    images: Vec<(String, Image)>,
    stats: DrawStats,
}

/// The ways to draw that this system has, or those that `PLEACH_BACKENDS` names. The first is the one that the others are compared with.
fn variants() -> Vec<RendererOptions> {
    let variant = |backend, baseline: bool| {
        let mut options = RendererOptions::default().with_backend(backend).with_baseline(baseline);
        options.gpu_paths = !baseline;
        options
    };
    let mut all =
        vec![variant(Backend::Wgpu, false), variant(Backend::OpenGl, false), variant(Backend::OpenGl, true)];
    if !cfg!(target_os = "macos") {
        all.insert(0, variant(Backend::Vulkan, false));
        all.push(variant(Backend::Vulkan, true));
    }
    all.extend(cfg!(target_os = "linux").then(|| variant(Backend::OpenGl, true).with_opengl_es(true)));
    if let Ok(names) = std::env::var("PLEACH_BACKENDS") {
        all.retain(|own| {
            own.backend
                .is_some_and(|backend| names.to_lowercase().contains(&backend.to_string().to_lowercase()))
        });
        assert!(!all.is_empty(), "PLEACH_BACKENDS names no backend");
    }
    all
}

impl Backends {
    fn new() -> Self {
        Self::with(&RendererOptions::default())
    }

    fn with(options: &RendererOptions) -> Self {
        let log = ValidationLog::default();
        let start = |variant: &RendererOptions| {
            let mut options = options
                .clone()
                .with_backend(variant.backend)
                .with_opengl_es(variant.opengl_es)
                .with_baseline(variant.baseline);
            options.gpu_paths = variant.gpu_paths;
            // Wine lists no Vulkan layer, and a plain Windows or macOS machine has none.
            options.validation =
                (cfg!(target_os = "linux") || variant.backend == Some(Backend::Wgpu)).then(|| log.clone());
            pleach::headless_renderer(&options).unwrap_or_else(|error| panic!("{error}"))
        };
        let all = variants();
        let draws_bundles = |own: &&RendererOptions| (own.backend == Some(Backend::OpenGl)) == own.baseline;
        let for_bundles = all.iter().filter(draws_bundles).map(start).collect();
        Self { renderers: all.iter().map(start).collect(), for_bundles, log }
    }

    #[track_caller]
    fn draw(&mut self, frame: &Frame) -> Pictures {
        let mut images = Vec::new();
        let mut stats = Vec::new();
        for renderer in &mut self.renderers {
            stats.push(renderer.draw(frame).unwrap());
            images.push((renderer.info().to_string(), renderer.read_image().unwrap()));
            assert_eq!(self.log.take(), [""; 0], "{}", renderer.info());
        }
        let bundled = bundled(frame);
        let mut of_bundles = Vec::new();
        for renderer in &mut self.for_bundles {
            of_bundles
                .push((format!("{} with bundles", renderer.info()), renderer.render(&bundled).unwrap()));
            assert_eq!(self.log.take(), [""; 0], "{}", renderer.info());
        }
        for (name, image) in images.iter().chain(&of_bundles) {
            assert_eq!(image.size(), frame.size);
            let differing = differing_pixels(image, &images[0].1);
            assert!(
                differing * 200 <= image.pixels().len(),
                "{name} differs from {} in {differing} pixels",
                images[0].0
            );
        }
        // Bytes are left out, since devices pad uniforms differently and merge in different ways.
        let counts = |stats: &DrawStats| {
            let held = [stats.uploaded, stats.resident]
                .map(|all| (all.meshes, all.blocks, all.textures, all.bytes > 0));
            (stats.draws, stats.instances, stats.triangles, held)
        };
        stats.iter().for_each(|each| assert_eq!(counts(each), counts(&stats[0])));
        Pictures { images, stats: stats[0] }
    }
}

/// The frame with each stretch of draws whose order cannot matter in a bundle. Each draw is cut in two, so that the
/// instances of one draw get merged too.
fn bundled(frame: &Frame) -> Frame {
    let mut bundled = frame.clone();
    for pass in bundled.passes.iter_mut().filter(|pass| pass.depth != DepthPolicy::Off) {
        let draws = std::mem::take(&mut pass.draws);
        let is_free = |draw: &Draw| draw.occludes && !draw.is_translucent() && pass.opacity == 1.0;
        let may_swap = |a: &Draw, b: &Draw| {
            (is_free(a) && is_free(b) && Arc::ptr_eq(&a.block, &b.block)) || a.material == b.material
        };
        for stretch in draws.chunk_by(may_swap) {
            let halves = stretch.iter().flat_map(|draw| {
                let middle = draw.slots.start.midpoint(draw.slots.end);
                [draw.slots.start..middle, middle..draw.slots.end].map(|slots| {
                    let mut half = draw.clone();
                    half.slots = slots;
                    half
                })
            });
            pass.draws.push_bundle(Bundle::new(Vec::from_iter(halves)), DAffine3::IDENTITY);
        }
    }
    bundled
}

impl Drop for Backends {
    fn drop(&mut self) {
        self.renderers.clear();
        self.for_bundles.clear();
        if !std::thread::panicking() {
            assert_eq!(self.log.take(), [""; 0], "while shutting down");
        }
    }
}

impl Pictures {
    /// The scene in the flat view.
    #[track_caller]
    fn of(scene: &Scene) -> Self {
        Backends::new().draw(&flat_view().frame(scene).unwrap())
    }

    #[track_caller]
    fn assert_each(&self, claim: &str, holds: impl Fn(&Image) -> bool) {
        self.images.iter().for_each(|(name, image)| assert!(holds(image), "{name}: {claim}"));
    }

    /// At a point of the flat view.
    #[track_caller]
    fn assert_shows(&self, point: [i32; 2], color: Color) {
        for (name, image) in &self.images {
            let found = pixel(image, point);
            let expected = color.to_srgb8();
            assert!(difference(found, expected) <= 2, "{name} has {found:?} at {point:?}, not {expected:?}");
        }
    }

    #[track_caller]
    fn assert_area(&self, color: Color, expected: usize) {
        self.images.iter().for_each(|(name, image)| assert_eq!(area(image, color), expected, "{name}"));
    }
}

/// The pixel up and to the right of a point of the flat view.
fn pixel(image: &Image, [x, y]: [i32; 2]) -> [u8; 4] {
    let middle = SIDE as i32 / 2;
    image.pixel(UVec2::new((middle + x) as u32, (middle - 1 - y) as u32)).unwrap()
}

fn area(image: &Image, color: Color) -> usize {
    image.pixels().iter().filter(|&&pixel| difference(pixel, color.to_srgb8()) <= 2).count()
}

pub(crate) fn differing_pixels(a: &Image, b: &Image) -> usize {
    a.pixels().iter().zip(b.pixels()).filter(|&(&a, &b)| difference(a, b) > 3).count()
}

fn difference(a: [u8; 4], b: [u8; 4]) -> u8 {
    a.into_iter().zip(b).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

use std::time::{Duration, Instant};

use pleach::glam::Vec3;
use pleach::{
    Backend, Camera, Color, Detail, DirectionalLight, DisplayMode, DrawStats, Renderer, RendererOptions,
    Samples, Scene, View,
};
use serde_json::json;

use crate::scenes::{SIZE, Stage};
use crate::{Outcome, milliseconds, repeat, report};

struct Rig<'a> {
    scene: &'a Scene,
    view: View,
    renderer: Box<dyn Renderer>,
}

/// In the plain style that all peers can draw.
pub(crate) fn compare(scene: &Scene, stage: &Stage, operation: &str, stem: &str) -> Outcome {
    let mut rig = Rig::new(scene)?;
    let is_close = operation.ends_with("closeup");
    let mut lighting = rig.view.lighting().clone();
    lighting.lights = vec![DirectionalLight::new(Vec3::Z, Color::linear(0.7, 0.7, 0.7))];
    rig.view.set_lighting(lighting)?;
    rig.view.set_background(Color::BLACK)?;
    rig.view.set_samples(Samples::One);
    rig.view.set_display(DisplayMode::Shaded)?;

    repeat(5, 3.0, |number| rig.draw(stage.camera(is_close, -1 - number as i32)?).map(drop))?;
    let mut total = Duration::ZERO;
    let mut more = json!({ "renderer": rig.renderer.info().device });
    let (samples, _) = repeat(30, 1.5, |number| {
        let (time, stats) = rig.draw(stage.camera(is_close, number as i32)?)?;
        total += time;
        more["draws"] = stats.draws.into();
        more["triangles"] = stats.triangles.into();
        if number == 0 && operation.starts_with("frame") {
            more["covered"] = rig.capture(stem)?.into();
        }
        Ok(())
    })?;
    more["samples"] = samples.into();
    report(operation, milliseconds(total) / samples as f64, "ms", more);
    Ok(())
}

/// With a view's defaults. The first two seconds, in which the budget settles, are reported apart.
pub(crate) fn navigate(scene: &Scene, stage: &Stage, stem: &str) -> Outcome {
    for (operation, is_close) in [("navigate-overview", false), ("navigate-closeup", true)] {
        let mut rig = Rig::new(scene)?;
        let mut times = Vec::new();
        rig.view.set_detail(Detail::default().with_frame_time(Duration::from_millis(30)))?;
        let (early, time) =
            repeat(usize::MAX, 2.0, |number| rig.draw(stage.camera(is_close, number as i32)?).map(drop))?;
        repeat(120, f64::INFINITY, |number| {
            times.push(milliseconds(rig.draw(stage.camera(is_close, (early + number) as i32)?)?.0));
            Ok(())
        })?;
        rig.capture(&format!("{stem}-{operation}"))?;
        times.sort_by(f64::total_cmp);
        let early = milliseconds(time) / early as f64;
        let p95 = times[times.len() * 95 / 100];
        let more = json!({ "early": early, "p95": p95, "error": rig.view.drawn_error() });
        report(operation, times.iter().sum::<f64>() / times.len() as f64, "ms", more);
    }
    Ok(())
}

impl<'a> Rig<'a> {
    fn new(scene: &'a Scene) -> Outcome<Self> {
        let backend = if std::env::var("PLEACH_BACKEND").is_ok_and(|name| name == "vulkan") {
            Backend::Vulkan
        } else {
            Backend::OpenGl
        };
        let mut view = View::new(SIZE);
        view.set_moving(true);
        Ok(Self {
            scene,
            view,
            renderer: pleach::headless_renderer(&RendererOptions::default().with_backend(backend))?,
        })
    }

    fn draw(&mut self, camera: Camera) -> Outcome<(Duration, DrawStats)> {
        let start = Instant::now();
        self.view.set_camera(camera);
        let stats = self.renderer.draw(&self.view.frame(self.scene)?)?;
        self.renderer.wait()?;
        self.view.note_drawn(stats, start.elapsed());
        Ok((start.elapsed(), stats))
    }

    /// Writes the last picture as PPM, and counts its pixels that are not black.
    fn capture(&mut self, stem: &str) -> Outcome<usize> {
        let colors = Vec::from_iter(
            self.renderer.read_image()?.pixels().iter().map(|&[red, green, blue, _]| [red, green, blue]),
        );
        let header = format!("P6\n{} {}\n255\n", SIZE[0], SIZE[1]);
        std::fs::write(format!("{stem}.ppm"), [header.as_bytes(), colors.as_flattened()].concat())?;
        Ok(colors.iter().filter(|color| **color != [0; 3]).count())
    }
}

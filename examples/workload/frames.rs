use std::time::{Duration, Instant};

use pleach::glam::Vec3;
use pleach::{
    Backend, Camera, Color, Detail, DirectionalLight, DisplayMode, DrawStats, Renderer, RendererOptions,
    Samples, Scene, View,
};
use serde_json::json;

use crate::scenes::{SIZE, Stage};
use crate::{Outcome, milliseconds, repeat, report};

struct Painter<'a> {
    scene: &'a Scene,
    view: View,
    renderer: Box<dyn Renderer>,
}

/// In the plain style that all peers can draw.
pub(crate) fn compare(scene: &Scene, stage: &Stage, operation: &str, stem: &str) -> Outcome {
    let (mut painter, is_close) = (Painter::new(scene)?, operation.ends_with("closeup"));
    let mut lighting = painter.view.lighting().clone();
    lighting.lights = vec![DirectionalLight { toward: Vec3::Z, color: Color::linear(0.7, 0.7, 0.7) }];
    painter.view.set_lighting(lighting);
    painter.view.set_background(Color::BLACK);
    painter.view.set_samples(Samples::One);
    painter.view.set_display(DisplayMode::Shaded)?;

    repeat(5, 3.0, |number| painter.draw(stage.camera(is_close, -1 - number as i32)?).map(drop))?;
    let (mut total, mut more) = (Duration::ZERO, json!({ "renderer": painter.renderer.info().device }));
    let (samples, _) = repeat(30, 1.5, |number| {
        let (time, stats) = painter.draw(stage.camera(is_close, number as i32)?)?;
        (total, more["draws"], more["triangles"]) =
            (total + time, stats.draws.into(), stats.triangles.into());
        if number == 0 && operation.starts_with("frame") {
            more["covered"] = painter.capture(stem)?.into();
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
        let (mut painter, mut times) = (Painter::new(scene)?, Vec::new());
        painter.view.set_detail(Detail::default().with_frame_time(Duration::from_millis(30)))?;
        let (early, time) =
            repeat(usize::MAX, 2.0, |number| painter.draw(stage.camera(is_close, number as i32)?).map(drop))?;
        repeat(120, f64::INFINITY, |number| {
            times.push(milliseconds(painter.draw(stage.camera(is_close, (early + number) as i32)?)?.0));
            Ok(())
        })?;
        painter.capture(&format!("{stem}-{operation}"))?;
        times.sort_by(f64::total_cmp);
        let (early, p95) = (milliseconds(time) / early as f64, times[times.len() * 95 / 100]);
        let more = json!({ "early": early, "p95": p95, "error": painter.view.drawn_error() });
        report(operation, times.iter().sum::<f64>() / times.len() as f64, "ms", more);
    }
    Ok(())
}

impl<'a> Painter<'a> {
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

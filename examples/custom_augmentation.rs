//! A custom augmentation: an overlay that shows the height of the active item, and that H turns on and off.

use pleach::glam::DVec2;
use pleach::{
    Augmentation, AugmentationError, ChangeKind, Color, Context, Highlight, Key, Lens, Painter,
    RendererOptions, Response, Segment, Signal, StandardView, TextStyle, Update, View, Watch, format_length,
};

#[derive(Default)]
struct HeightGauge {
    is_off: bool,
    watch: Watch<(Lens, bool)>,
    segments: [Segment; 1],
}

impl Augmentation for HeightGauge {
    fn update(&mut self, update: &Update<'_>) -> Result<(), AugmentationError> {
        let scene = update.scene;
        let lens = update.lens;
        let changes = update.changes;
        let is_edited = changes.affect_geometry() || changes.includes(ChangeKind::Selection);
        if !self.watch.has_changed(update, (lens.clone(), self.is_off)) && !is_edited {
            return Ok(());
        }
        let mut painter = Painter::new(update);
        if let Some(item) = scene.selection().active().filter(|item| !self.is_off && lens.shows(scene, item))
        {
            let aabb = scene.tight_bounds(item)?;
            let up = scene.up_axis().up();
            let height = aabb.size().dot(up);
            if let [Some(foot), Some(top)] =
                [-0.5, 0.5].map(|end| lens.project(aabb.center() + up * height * end))
            {
                painter.line([foot.pixel, top.pixel], Color::WHITE, 2.0);
                let text = format_length(height, scene.unit());
                painter.text(&text, top.pixel - DVec2::Y * 4.0, [0.5, 1.0], &TextStyle::default());
            }
        }
        self.segments = [painter.finish()?];
        Ok(())
    }

    fn segments(&self) -> &[Segment] {
        &self.segments
    }

    fn handle(&mut self, signal: &Signal, context: &mut Context<'_>) -> Result<Response, AugmentationError> {
        let is_switch = matches!(signal, Signal::Press(press) if press.starts("app:gauge"));
        if is_switch {
            self.is_off = !self.is_off;
            context.request_frame();
        }
        Ok(Response::claim_if(is_switch))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut car = pleach::sample::car();
    let mut view = View::new([960, 600]);
    let wheel = car.find("/Front axle/Right wheel")?;
    car.selection_mut().set([wheel])?;
    view.bindings_mut().bind("app:gauge", Key::KeyH);
    view.augmentations_mut().add(Highlight::default());
    view.augmentations_mut().add(HeightGauge::default());
    view.look_from(StandardView::Isometric, car.up_axis());
    view.fit_all(&car)?;

    let path = std::env::temp_dir().join("height-gauge.png");
    pleach::headless_renderer(&RendererOptions::default())?.render(&view.frame(&car)?)?.save_png(&path)?;
    println!("{}", path.display());
    Ok(())
}

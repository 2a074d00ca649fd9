//! Pictures and drawings of the active view.

use anyhow::Result;
use pleach::{Color, Drawing, DrawingOptions, Frame, Scene};

use super::Viewport;

pub(crate) struct ReportSettings {
    /// In pixels. The height follows from the view's shape.
    pub(crate) width: u32,
    pub(crate) background: Color,
    pub(crate) drawing: DrawingOptions,
}

impl Default for ReportSettings {
    fn default() -> Self {
        Self { width: 3000, background: Color::WHITE, drawing: DrawingOptions::default() }
    }
}

impl Viewport {
    pub(crate) fn picture(&mut self, scene: &Scene) -> Result<Frame> {
        let ReportSettings { width, background, .. } = self.report;
        let view = self.active_view();
        let height = f64::from(width) * f64::from(view.size().y) / f64::from(view.size().x.max(1));
        Ok(view.picture(scene, [width, (height.round() as u32).max(1)], background)?)
    }

    /// With balloons, it has the parts list.
    pub(crate) fn drawing(&mut self, scene: &Scene, title: &str) -> Result<Drawing> {
        let options =
            self.report.drawing.clone().with_title(title).with_parts_list(self.settings.shows_balloons);
        Ok(self.active_view().drawing(scene, &options)?)
    }
}

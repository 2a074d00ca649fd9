//! Pictures and drawings for a report, for which the view takes another size for a moment.

use pleach_frame::Frame;
use pleach_geometry::glam::{DVec2, UVec2};
use pleach_geometry::{Color, Projection};
use pleach_scene::Scene;

use super::View;
use crate::augmentation::Output;
use crate::camera::Viewport;
use crate::drawing::{Drawing, DrawingOptions, Sheet};
use crate::error::ViewError;

/// # Pictures and drawings
///
/// Both leave out widgets, such as the grid, gizmos and the highlight. They keep what
/// [belongs in a report](crate::Augmentation::report_segments), and leave the view as it was.
impl View {
    /// A [complete frame](Self::complete_frame) of another size, on another background. It shows the same height of the
    /// scene, and lines and text grow with it. [`Renderer::render`](pleach_frame::Renderer::render) draws any size.
    #[doc(alias("screenshot", "poster", "tiled rendering"))]
    pub fn picture(
        &mut self,
        scene: &Scene,
        size: impl Into<UVec2>,
        background: Color,
    ) -> Result<Frame, ViewError> {
        let (size, own) = (size.into(), self.lens.viewport());
        let scale_factor = if own.is_empty() { 1.0 } else { f64::from(size.y) / self.lens.picture_size().y };
        let viewport = Viewport { scale_factor: scale_factor.clamp(0.01, 100.0), ..Viewport::new(size) };
        self.for_output(Output::Picture, viewport, background, |view| view.complete_frame(scene))
    }

    /// A vector drawing of all that the view shows, in parallel projection along its line of sight, at a stated scale.
    /// More than 50,000 parts are refused.
    #[doc(alias("SVG", "PDF", "hidden line removal", "HLR"))]
    pub fn drawing(&mut self, scene: &Scene, options: &DrawingOptions) -> Result<Drawing, ViewError> {
        self.lens.appearance().validate()?;
        let sheet = Sheet::new(scene, options)?;
        self.for_output(Output::Drawing, sheet.viewport(), Color::WHITE, |view| {
            view.lens.shift = DVec2::ZERO;
            view.sync_lens();
            let parallel = view.camera().with_projection(Projection::Orthographic).with_depth_range(None)?;
            let (camera, scale) = sheet
                .camera_and_scale(parallel, view.fitted_within(view.lens.clip_planes(), parallel, scene)?)?;
            view.lens.set_camera(camera);
            let shown = view.lens.shown(scene);
            view.update_augmentations(scene, &shown, 0.0)?;
            let segments = Vec::from_iter(view.augmentations.segments_for(Output::Drawing));
            sheet.draw(scale, &shown, &view.lens, &segments, &view.fonts)
        })
    }

    fn for_output<T>(
        &mut self,
        output: Output,
        viewport: Viewport,
        background: Color,
        make: impl FnOnce(&mut Self) -> Result<T, ViewError>,
    ) -> Result<T, ViewError> {
        let before = (
            self.lens.viewport(),
            self.camera(),
            self.lens.shift,
            self.background,
            self.frames.drawn.clone(),
        );
        self.set_background(background)?;
        self.lens.set_viewport(viewport);
        self.frames.output = output;
        self.augmentations_mut().force_resync();
        let made = make(self);
        self.lens.set_viewport(before.0);
        self.lens.set_camera(before.1);
        (_, _, self.lens.shift, self.background, self.frames.drawn) = before;
        self.frames.output = Output::Screen;
        self.augmentations_mut().force_resync();
        made
    }
}

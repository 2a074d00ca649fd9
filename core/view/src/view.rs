use pleach_frame::{Frame, Lighting, Pass, Rect, Samples};
use pleach_geometry::glam::UVec2;
use pleach_geometry::{Bounds, Camera, Color};
use pleach_scene::{Scene, UpAxis};

use crate::compose::{Composition, Layer, compose};
use crate::lens::Lens;
use crate::{Augmentations, StandardView, ViewError};

/// One way of looking at a scene: a camera, a picture size and augmentations.
///
/// It borrows the scene for each call, so any number of views can show one scene.
#[derive(Debug)]
pub struct View {
    size: UVec2,
    camera: Camera,
    background: Color,
    lighting: Lighting,
    samples: Samples,
    augmentations: Augmentations,
}

impl View {
    /// A view of this many pixels, with the default camera, a slate background and no augmentations.
    pub fn new(size: impl Into<UVec2>) -> Self {
        Self {
            size: size.into(),
            camera: Camera::default(),
            background: Color::hex(0x4b5563),
            lighting: Lighting::default(),
            samples: Samples::default(),
            augmentations: Augmentations::default(),
        }
    }

    /// Updates the augmentations, and describes the picture for a renderer.
    ///
    /// It costs what the blocks in sight cost, not their instances. It refuses a picture of more than about a
    /// billion triangles, 16 million instances or a million draws.
    pub fn frame(&mut self, scene: &Scene) -> Result<Frame, ViewError> {
        if self.size.min_element() == 0 {
            return Err(ViewError::NoPixels(self.size));
        }
        self.augmentations.update(scene, &self.camera, self.size)?;
        let lens = Lens::new(self.camera, self.size);
        let Composition { projection, layers } =
            compose(&lens, scene, self.augmentations.visible_segments())?;

        let mut frame = Frame::new(self.size, self.background);
        frame.samples = self.samples;
        for Layer { depth, opacity, draws } in layers {
            let pass = frame.passes.push_mut(Pass::new(Rect::of_size(self.size), projection));
            (pass.lighting, pass.depth, pass.opacity, pass.draws) =
                (self.lighting.clone(), depth, opacity, draws);
        }
        Ok(frame)
    }

    /// Turns the camera about its target, to look from one side.
    pub fn look_from(&mut self, side: StandardView, up_axis: UpAxis) {
        self.camera = side.turn(self.camera, up_axis);
    }

    /// Moves the camera, without turning it, until these world bounds fill the picture.
    pub fn fit(&mut self, bounds: impl Into<Bounds>) {
        self.camera = self.camera.fitted(&bounds.into(), self.aspect());
    }

    /// Moves the camera, without turning it, until all that is visible in the scene fills the picture.
    ///
    /// It fits the vertices themselves, or the cached bounds where there are too many to look at.
    pub fn fit_all(&mut self, scene: &Scene) -> Result<(), ViewError> {
        let (bounds, mut is_affordable) = (scene.bounds(scene.root())?, true);
        let extent_along = |direction| {
            let exact =
                is_affordable.then(|| scene.extent_along(scene.root_instance(), direction).ok()).flatten();
            is_affordable = exact.is_some();
            exact.unwrap_or_else(|| bounds.extent_along(direction))
        };
        self.camera = self.camera.fitted_to_shape(extent_along, self.aspect());
        Ok(())
    }

    /// The augmentations.
    pub fn augmentations(&self) -> &Augmentations {
        &self.augmentations
    }

    /// The augmentations, to add, change or remove one.
    pub fn augmentations_mut(&mut self) -> &mut Augmentations {
        &mut self.augmentations
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Resizes the picture. The camera keeps its height, so a wider picture shows more.
    pub fn set_size(&mut self, size: impl Into<UVec2>) {
        self.size = size.into();
    }

    /// The camera.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Replaces the camera.
    pub fn set_camera(&mut self, camera: Camera) {
        self.camera = camera;
    }

    /// What shows where nothing is drawn.
    pub fn background(&self) -> Color {
        self.background
    }

    /// Sets the background, which may be translucent.
    pub fn set_background(&mut self, background: Color) {
        self.background = background;
    }

    /// The lights, which move with the camera. A scene's own light nodes are data, and light nothing.
    pub fn lighting(&self) -> &Lighting {
        &self.lighting
    }

    /// Replaces the lights.
    pub fn set_lighting(&mut self, lighting: Lighting) {
        self.lighting = lighting;
    }

    /// How edges are smoothed.
    pub fn samples(&self) -> Samples {
        self.samples
    }

    /// Sets how edges are smoothed.
    pub fn set_samples(&mut self, samples: Samples) {
        self.samples = samples;
    }

    fn aspect(&self) -> f64 {
        f64::from(self.size.x) / f64::from(self.size.y)
    }
}

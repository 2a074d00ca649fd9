use std::time::Duration;

use pleach_geometry::glam::DVec2;
use pleach_geometry::{Bounds, Camera, Plane};
use pleach_scene::{AnnotationId, SHOWN_ANNOTATIONS, Scene, Target, UpAxis};

use super::View;
use crate::error::{ViewError, require};
use crate::navigation::{CameraRig, CameraVelocity, Flight, StandardView, zoom_to_fit};

pub(super) const MAX_SHIFT: f64 = 100.0;

/// # The camera
impl View {
    /// The camera.
    pub fn camera(&self) -> Camera {
        self.lens.camera()
    }

    /// Replaces the camera, and ends any flight.
    pub fn set_camera(&mut self, camera: Camera) {
        self.flight = None;
        self.lens.set_camera(camera);
    }

    /// Sets the lens shift, which makes the frustum asymmetric: the picture moves to the right and upward by these
    /// fractions of its size, and the camera stays. Fitting centres the model on the line of sight, wherever that appears.
    #[doc(alias("asymmetric frustum", "off-axis", "setViewOffset"))]
    pub fn set_lens_shift(&mut self, shift: impl Into<DVec2>) -> Result<(), ViewError> {
        let shift = shift.into();
        require(shift.abs().cmple(DVec2::splat(MAX_SHIFT)).all(), "a lens shift", "from −100 to 100")?;
        self.lens.shift = shift;
        Ok(())
    }

    /// Turns the camera about its target, to look from one side.
    pub fn look_from(&mut self, side: StandardView, up_axis: UpAxis) {
        self.set_camera(side.turn(self.camera(), up_axis));
    }

    /// Turns the camera to where a model is first seen from. That is the isometric view, unless the model has imported PMI,
    /// which can be read from one side only.
    pub fn look_from_home(&mut self, scene: &Scene) {
        self.look_from(StandardView::Isometric, scene.up_axis());
        let has_graphics = |&id: &AnnotationId| scene.annotation(id).is_ok_and(|own| own.graphics.is_some());
        let shown_by =
            |id| SHOWN_ANNOTATIONS.get(scene, Target::SavedView(id)).ok().flatten().unwrap_or_default();
        let annotated = scene.saved_views().find(|&(id, _)| shown_by(id).iter().any(has_graphics));
        let camera = self.camera();
        let turned = annotated.and_then(|(_, saved)| {
            camera.with_pose(camera.target(), saved.camera.rotation(), camera.distance()).ok()
        });
        self.set_camera(turned.unwrap_or(camera));
    }

    /// Moves the camera, without turning it, until these world bounds fill the picture.
    pub fn fit(&mut self, bounds: impl Into<Bounds>) {
        self.set_camera(self.camera().fitted(&bounds.into(), self.lens.aspect()));
    }

    /// Zooms to fit: moves the camera, without turning it, until all that is visible in the scene fills the picture.
    ///
    /// The vertices themselves are fitted, or the cached bounds where there are too many to look at.
    #[doc(alias("zoom to fit", "FitAll", "viewAll"))]
    pub fn fit_all(&mut self, scene: &Scene) -> Result<(), ViewError> {
        self.set_camera(self.fitted_to_all(self.camera(), scene)?);
        Ok(())
    }

    /// Starts a flight: an animated transition to another camera, which the next ticks carry out. Navigating ends the
    /// flight where it is.
    pub fn fly_to(&mut self, camera: Camera) {
        self.flight =
            (camera != self.camera()).then_some(Flight { from: self.camera(), to: camera, elapsed: None });
    }

    /// Starts a flight to where [`fit_all`](Self::fit_all) would jump.
    pub fn fly_to_all(&mut self, scene: &Scene) -> Result<(), ViewError> {
        self.fly_to(self.fitted_to_all(self.destination(), scene)?);
        Ok(())
    }

    /// Starts a flight that turns the camera to look from a side.
    pub fn fly_to_side(&mut self, side: StandardView, up_axis: UpAxis) {
        self.fly_to(side.turn(self.destination(), up_axis));
    }

    /// Starts a flight, without turning, to where the selection fills the picture. Without a selection, nothing
    /// happens.
    pub fn fly_to_selection(&mut self, scene: &Scene) -> Result<(), ViewError> {
        self.fly_to(zoom_to_fit(
            self.destination(),
            self.lens.aspect(),
            &self.lens.shown(scene),
            scene.selection().iter(),
            &[],
            &[],
        )?);
        Ok(())
    }

    /// Starts a flight during a tick, so that the time until the next tick counts.
    pub(super) fn fly_from_now(&mut self, camera: Camera) {
        self.fly_to(camera);
        if let Some(flight) = &mut self.flight {
            flight.elapsed = Some(Duration::ZERO);
        }
    }

    /// It ignores the clip planes, which the user is likely to move next.
    pub(super) fn fitted_to_all(&self, camera: Camera, scene: &Scene) -> Result<Camera, ViewError> {
        self.fitted_within(&[], camera, scene)
    }

    pub(super) fn fitted_within(
        &self,
        clip_planes: &[Plane],
        camera: Camera,
        scene: &Scene,
    ) -> Result<Camera, ViewError> {
        let scene = &*self.lens.shown(scene);
        let points = Vec::from_iter(
            self.augmentations.visible().flat_map(|each| each.points_to_fit(scene, &self.lens)),
        );
        Ok(zoom_to_fit(
            camera,
            self.lens.aspect(),
            scene,
            self.lens.fit_all_instances(scene).iter(),
            &points,
            clip_planes,
        )?)
    }

    /// The camera at the end of the present flight, or else the camera itself.
    pub fn destination(&self) -> Camera {
        self.flight.map_or(self.camera(), |flight| flight.to)
    }

    pub(super) fn is_moving(&self) -> bool {
        self.flight.is_some() || self.transition.is_some() || self.velocity().is_some()
    }

    pub(super) fn rig(&self, scene: &Scene) -> CameraRig<'_> {
        CameraRig { settings: &self.navigation, up_axis: scene.up_axis() }
    }

    pub(super) fn velocity(&self) -> Option<CameraVelocity> {
        if self.navigation.is_enabled && self.input.actions().held().len() > 0 {
            CameraVelocity::of(&self.input)
        } else {
            None
        }
    }
}

use std::time::Duration;

use pleach_frame::Pass;
use pleach_scene::Scene;

use super::View;
use crate::appearance::{Appearance, Transition};
use crate::display::DisplayStyle;
use crate::error::{ViewError, require};
use crate::state::ViewState;

/// # Appearance and state
impl View {
    /// The view's own layer over the scene. During a transition this is its end, and the [lens](crate::Lens::appearance)
    /// has the present one.
    pub fn appearance(&self) -> &Appearance {
        self.transition.as_ref().map_or(self.lens.appearance(), |own| &own.to)
    }

    /// Replaces the appearance, and ends any transition. A number that is out of its range fails the next frame.
    pub fn set_appearance(&mut self, appearance: Appearance) {
        self.transition = None;
        self.lens.set_appearance(appearance);
    }

    /// Starts a transition to another appearance, which the next ticks carry out. Instances travel to their new places,
    /// through the steps of an explosion if both ends have the same. Everything else changes at once.
    #[doc(alias = "play")]
    pub fn animate_to(&mut self, appearance: Appearance, duration: Duration) {
        self.transition = Transition::new(self.lens.appearance(), &appearance, duration);
        self.lens.set_appearance(self.transition.as_ref().map_or(appearance, |own| own.at(0.0)));
    }

    /// All that the view shows, with what its augmentations [add](crate::Augmentation::save_state). During a flight or a
    /// transition, it is the state at the end.
    pub fn state(&self, scene: &Scene) -> ViewState {
        let mut state = ViewState::default();
        (state.camera, state.lens_shift, state.mode) =
            (self.destination(), self.lens.shift(), Some(self.display.mode));
        state.set_appearance(scene, self.appearance());
        self.augmentations.all().for_each(|each| each.save_state(scene, &mut state));
        state.sections.extend(&self.clip_planes);
        state
    }

    /// Shows a state at once. Each section [takes](crate::Augmentation::restore_state) one of its planes, and any that are
    /// left become the view's own clip planes.
    pub fn set_state(&mut self, scene: &Scene, state: &ViewState) -> Result<(), ViewError> {
        self.restore(scene, state, Duration::ZERO).map(|()| self.set_camera(state.camera))
    }

    /// As [`set_state`](Self::set_state), with a flight of the camera and a [transition](Self::animate_to) of the same length.
    pub fn fly_to_state(&mut self, scene: &Scene, state: &ViewState) -> Result<(), ViewError> {
        self.restore(scene, state, self.navigation.flight_time).map(|()| self.fly_to(state.camera))
    }

    fn restore(&mut self, scene: &Scene, state: &ViewState, duration: Duration) -> Result<(), ViewError> {
        let appearance = state.appearance(scene);
        appearance.validate()?;
        require(state.sections.len() <= Pass::MAX_CLIP_PLANES, "the number of clip planes", "at most six")?;
        self.set_lens_shift(state.lens_shift)?;
        self.set_display(DisplayStyle { mode: state.mode.unwrap_or(self.display.mode), ..self.display })?;
        self.animate_to(appearance, duration);
        let mut rest = state.clone();
        self.augmentations_mut().all_mut().for_each(|each| each.restore_state(&mut rest));
        self.set_clip_planes(rest.sections)
    }

    pub(super) fn advance_transition(&mut self, time: Duration) {
        let Some(transition) = &mut self.transition else { return };
        match transition.advance(time) {
            Some(appearance) => self.lens.set_appearance(appearance),
            None => self.set_appearance(self.appearance().clone()),
        }
    }
}

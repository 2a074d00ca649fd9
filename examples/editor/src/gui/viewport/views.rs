//! Exploded views and saved views.

use std::time::Duration;

use anyhow::{Result, ensure};
use pleach::{AnnotationId, Annotations, Explosion, SavedViewId, Scene, SceneError, View, ViewState};

use super::Viewport;
use crate::gui::workspace::Workspace;

const STEP_TIME: Duration = Duration::from_millis(700);
const MAX_PLAYING_TIME: Duration = Duration::from_secs(12);

impl Viewport {
    /// The steps of the exploded view. They are found on first use.
    pub(crate) fn explosion(&self, scene: &Scene) -> Result<Explosion> {
        let known = self.settings.appearance.explosion().map(|(own, _)| Ok(own.clone()));
        let explosion = known.unwrap_or_else(|| pleach::explode(scene, scene.root_instance()))?;
        ensure!(!explosion.steps().is_empty(), "The model has no parts that could be taken apart.");
        Ok(explosion)
    }

    /// How far the active view has got, which differs from the settings while the steps play.
    pub(crate) fn shown_amount(&mut self) -> f64 {
        self.active_view().lens().appearance().explosion().map_or(0.0, |(_, amount)| amount)
    }

    /// Plays the steps up to an amount. The cameras move out for the parts that will be apart, and back for the assembly.
    pub(crate) fn play_to(&mut self, scene: &Scene, amount: f64) -> Result<()> {
        let explosion = self.explosion(scene)?;
        let steps = (amount - self.shown_amount()).abs() * explosion.steps().len() as f64;
        let appearance = self.settings.appearance.clone().exploded(&explosion, amount);
        for pane in &self.panes {
            let view = pane.view(&mut self.stack);
            let mut at_end = View::new(view.size());
            at_end.set_camera(view.camera());
            at_end.set_appearance(appearance.clone());
            at_end.fit_all(scene)?;
            view.fly_to(at_end.camera());
        }
        self.settings.animate_to(appearance, STEP_TIME.mul_f64(steps).min(MAX_PLAYING_TIME));
        Ok(())
    }

    pub(crate) fn toggle_explosion(&mut self, scene: &Scene) -> Result<()> {
        self.play_to(scene, if self.is_exploded() { 0.0 } else { 1.0 })
    }

    pub(crate) fn is_exploded(&self) -> bool {
        self.settings.appearance.explosion().is_some_and(|(_, amount)| amount > 0.0)
    }

    /// Saves all that the active view shows, as one undo step. The measurements become dimensions of the document.
    pub(crate) fn keep_view(&mut self, workspace: &mut Workspace) -> Result<()> {
        self.apply(workspace.scene())?;
        let mut state = self.active_view().state(workspace.scene());
        let names = Vec::from_iter(workspace.scene().saved_views().map(|(_, view)| view.name.clone()));
        let name = (names.len() + 1..)
            .map(|number| format!("View {number}"))
            .find(|name| !names.contains(name))
            .unwrap_or_default();
        let dimensions = workspace.edit("Keep a view", |edit, _| {
            let added = self
                .settings
                .measurements
                .iter()
                .map(|own| edit.add_annotation(edit.root(), &own.clone().into()));
            let dimensions = added.collect::<Result<Vec<_>, SceneError>>()?;
            state.annotations.get_or_insert_default().extend(&dimensions);
            state.save(edit, name).map(|_| dimensions)
        })?;
        self.settings.measurements.clear();
        self.settings.shows_annotations |= !dimensions.is_empty();
        self.settings.only_annotations.iter_mut().for_each(|only| only.extend(&dimensions));
        Ok(())
    }

    /// As [`fly_to_saved`](Self::fly_to_saved), and fits its annotations in. A file's camera seldom suits this window.
    pub(crate) fn fly_to_annotations_of(&mut self, scene: &Scene, id: SavedViewId) -> Result<()> {
        self.fly_to_saved(scene, id)?;
        self.apply(scene)?;
        Ok(self.active_view().fly_to_all(scene)?)
    }

    pub(crate) fn fly_to_annotation(&mut self, scene: &Scene, id: AnnotationId) {
        Annotations::fly_to(id, self.active_view(), scene);
    }

    /// Flies the active view to a saved view. All views take the rest of its state.
    pub(crate) fn fly_to_saved(&mut self, scene: &Scene, id: SavedViewId) -> Result<()> {
        let state = ViewState::of_saved(scene, id)?;
        let view = self.active_view();
        view.fly_to(state.camera);
        let time = view.navigation().flight_time;
        let settings = &mut self.settings;
        let mut appearance = state.appearance(scene);
        // Steps that were edited by hand must not be lost to a view that has none.
        if let (None, Some((steps, _))) = (appearance.explosion(), settings.appearance.explosion()) {
            appearance = appearance.exploded(steps, 0.0);
        }
        settings.animate_to(appearance, time);
        settings.mode = state.mode.unwrap_or(settings.mode);
        (settings.sections, settings.active_section) = (state.sections, 0);
        settings.shows_annotations |= state.annotations.as_ref().is_some_and(|shown| !shown.is_empty());
        settings.only_annotations = state.annotations.map(FromIterator::from_iter);
        Ok(())
    }
}

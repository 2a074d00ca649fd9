//! Adds and removes the section planes.

use anyhow::{Context, Result, ensure};
use pleach::frame::Pass;
use pleach::glam::DVec3;
use pleach::{Aabb, Plane, Scene, Section};

use super::Viewport;

impl Viewport {
    /// Turns all sections off, or else adds one.
    pub(crate) fn toggle_section(&mut self, scene: &Scene) -> Result<()> {
        if std::mem::take(&mut self.settings.sections).is_empty() { self.add_section(scene) } else { Ok(()) }
    }

    /// Adds a plane through the centre of the active item. It faces the camera, across an axis that has no plane yet.
    pub(crate) fn add_section(&mut self, scene: &Scene) -> Result<()> {
        let view_direction = self.active_view().camera().rotation() * DVec3::NEG_Z;
        let taken = self.settings.sections.iter().map(|plane| plane.normal().abs()).sum::<DVec3>();
        // Vertical cuts show more, so they win a tie.
        let axis = (view_direction.abs() * (1.0 - 0.2 * scene.up_axis().up()) - 2.0 * taken).max_position();
        let center = self.active_center(scene)?;
        self.push_section(Plane::new(center, DVec3::AXES[axis] * view_direction[axis].signum())?)
    }

    /// Adds a plane on the selected face, or through the axis of the selected hole.
    pub(crate) fn add_section_at_selection(&mut self, scene: &Scene) -> Result<()> {
        let part = scene.selection().active();
        let selected = part.and_then(|part| Some((part, scene.selection().subshapes(part).next_back()?)));
        let lens = self.active_view().lens();
        let plane =
            selected.map(|(part, subshape)| Section::plane_at(scene, lens, part, subshape)).transpose()?;
        self.push_section(
            plane
                .flatten()
                .context("Select a flat face, or a round face or edge. P makes a click select faces.")?,
        )
    }

    /// Replaces the sections by a box a little around the active item, or else a little inside the model.
    pub(crate) fn set_section_box(&mut self, scene: &Scene) -> Result<()> {
        let Aabb { min, max } = self.active_box(scene)?.context("There is nothing to cut.")?;
        let margin = (max - min) * if scene.selection().is_empty() { -0.1 } else { 0.1 };
        self.settings.sections = Section::box_planes(&Aabb { min: min - margin, max: max + margin })?;
        self.settings.active_section = 0;
        Ok(())
    }

    /// The centre of the active item's box, or else of the model's.
    pub(crate) fn active_center(&mut self, scene: &Scene) -> Result<DVec3> {
        Ok(self.active_box(scene)?.as_ref().map_or(DVec3::ZERO, Aabb::center))
    }

    fn active_box(&mut self, scene: &Scene) -> Result<Option<Aabb>> {
        let scene = self.active_view().lens().shown(scene);
        let instance = scene.selection().active().unwrap_or(scene.root_instance());
        let aabb = scene
            .tight_bounds(instance)
            .or_else(|_| scene.world_bounds(instance).map(|bounds| bounds.aabb()))?;
        Ok(Some(aabb).filter(|aabb| !aabb.is_empty()))
    }

    fn push_section(&mut self, plane: Plane) -> Result<()> {
        ensure!(
            self.settings.sections.len() < Pass::MAX_CLIP_PLANES,
            "There can be at most six section planes."
        );
        self.settings.active_section = self.settings.sections.len();
        self.settings.sections.push(plane);
        Ok(())
    }
}

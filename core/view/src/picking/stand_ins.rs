//! Stand-ins lie in small scenes of their own. Each gets a picker, and what that finds is credited to their instances.

use pleach_geometry::PickElementKind;
use pleach_geometry::glam::DVec2;
use pleach_scene::{Hit, Instance, RayOptions};

use super::box_selection::HAIR;
use super::picker::Picker;
use super::proximity::Nearby;
use crate::error::ViewError;

impl<'a> Picker<'a> {
    /// The picker of the view's scene.
    pub(super) fn main(&self) -> &Self {
        self.among.map_or(self, |(_, main)| main)
    }

    pub(super) fn of_stand_ins(&'a self) -> impl Iterator<Item = Self> {
        self.lens.stand_ins.iter().filter(|_| self.options.stand_ins).map(move |all| Self {
            scene: all.scene(),
            rays: RayOptions::default().only_drawn(),
            among: Some((all, self)),
            layers: None,
            ..*self
        })
    }

    /// What a part that this picker has found counts as, if it takes part.
    pub(super) fn owner<'b>(&'b self, part: &'b Instance) -> Option<&'b Instance> {
        let Some((all, main)) = self.among else { return Some(part) };
        let owner = &all.at(part)?.instance;
        let goes_through = |id| {
            !main.options.left_out.contains(&id)
                && main.scene.link(id).is_ok_and(|link| main.options.subset.contains(link))
        };
        let takes_part = main.scene.look(owner).is_ok_and(|look| look.visible && look.pickable)
            && main.layers.as_ref().is_none_or(|layers| layers.lets_picks_meet(owner))
            && owner.ancestors().filter_map(Instance::link).all(goes_through);
        takes_part.then_some(owner)
    }

    /// The stand-ins that the ray through a pixel meets, but only the last of those in one place.
    pub(super) fn stand_ins_at(&self, pixel: DVec2, far: f64) -> Result<Vec<Hit>, ViewError> {
        let mut hits = Vec::new();
        for picker in self.of_stand_ins() {
            let (ray, options) = picker.ray(pixel, far)?;
            let mut found = picker.scene.pick_all(&ray, &options)?;
            found.retain(|hit| picker.owner(&hit.instance).is_some());
            let coincide = |near: &Hit, far: &Hit| {
                far.distance - near.distance < HAIR * self.lens.pixel_size(self.lens.depth_of(far.point))
            };
            let seen = found
                .chunk_by(coincide)
                .filter_map(|alike| alike.iter().max_by_key(|hit| hit.instance.link()));
            hits.extend(seen.filter_map(|hit| picker.credited(hit.clone())));
        }
        Ok(hits)
    }

    /// The best piece of each set of stand-ins near a pixel, given the surface there.
    pub(super) fn stand_ins_near(
        &self,
        pixel: DVec2,
        kind: PickElementKind,
        surface: Option<&Hit>,
    ) -> Result<Vec<Hit>, ViewError> {
        let mut hits = Vec::new();
        for picker in self.of_stand_ins() {
            hits.extend(
                Nearby::new(&picker, pixel, kind).best(surface)?.and_then(|hit| picker.credited(hit)),
            );
        }
        Ok(hits)
    }

    fn credited(&self, mut hit: Hit) -> Option<Hit> {
        let instance = self.owner(&hit.instance)?.clone();
        let body = self.among?.0.at(&hit.instance)?.body;
        hit.instance = instance;
        hit.body = body;
        hit.element = None;
        hit.listed_face = None;
        hit.subshape = None;
        Some(hit)
    }
}

//! Picks at one pixel, in the scene and among its proxy geometry.

use pleach_geometry::PickElementKind;
use pleach_geometry::glam::{DVec2, DVec3};
use pleach_scene::Hit;

use super::picker::Picker;
use super::proximity::ProximitySearch;
use crate::error::ViewError;

impl Picker<'_> {
    /// The nearest surface at a pixel. Subshapes belong to meshes, so colliders are ignored when the options ask for
    /// subshapes.
    pub(crate) fn surface(&self, pixel: DVec2) -> Result<Option<Hit>, ViewError> {
        if !self.lens.contains(pixel) {
            return Ok(None);
        }
        if !self.options.subshapes.is_empty() {
            return Ok(self.drawn_at(pixel, f64::INFINITY)?.map(|hit| self.with_face(hit)));
        }
        self.nearest(pixel, f64::INFINITY, |options| options)
    }

    /// The best line, point, edge or vertex of the scene near a pixel, given the surface there.
    pub(crate) fn near(
        &self,
        pixel: DVec2,
        kind: PickElementKind,
        surface: Option<&Hit>,
    ) -> Result<Option<Hit>, ViewError> {
        if !self.lens.contains(pixel) {
            return Ok(None);
        }
        ProximitySearch::new(self, pixel, kind).best(surface)
    }

    /// As [`near`](Self::near), among the stand-ins too.
    pub(super) fn near_any(
        &self,
        pixel: DVec2,
        kind: PickElementKind,
        surface: Option<&Hit>,
    ) -> Result<Option<Hit>, ViewError> {
        Ok(self.closest(pixel, self.near_all(pixel, kind, surface)?))
    }

    /// The best hit of the scene, and of each set of stand-ins.
    pub(super) fn near_all(
        &self,
        pixel: DVec2,
        kind: PickElementKind,
        surface: Option<&Hit>,
    ) -> Result<impl Iterator<Item = Hit> + use<>, ViewError> {
        let stand_ins =
            if self.lens.contains(pixel) { self.stand_ins_near(pixel, kind, surface)? } else { Vec::new() };
        Ok(self.near(pixel, kind, surface)?.into_iter().chain(stand_ins))
    }

    pub(super) fn closest(&self, pixel: DVec2, hits: impl Iterator<Item = Hit>) -> Option<Hit> {
        hits.min_by_key(|hit| self.pixels_to(pixel, hit.point) as u32)
    }

    pub(super) fn pixels_to(&self, pixel: DVec2, point: DVec3) -> f64 {
        self.lens.pixel_of(self.lens.to_view(point)).distance(pixel)
    }

    /// The best hit of each set of stand-ins near a pixel, given the surface there.
    pub(super) fn stand_ins_near(
        &self,
        pixel: DVec2,
        kind: PickElementKind,
        surface: Option<&Hit>,
    ) -> Result<Vec<Hit>, ViewError> {
        let mut hits = Vec::new();
        for picker in self.stand_in_pickers() {
            hits.extend(
                ProximitySearch::new(&picker, pixel, kind)
                    .best(surface)?
                    .and_then(|hit| picker.to_owner_hit(hit)),
            );
        }
        Ok(hits)
    }
}

//! Pick rays and occlusion tests, which all kinds of pick share.

use std::sync::Arc;

use pleach_geometry::glam::{DVec2, DVec3};
use pleach_geometry::{Plane, Ray, SubshapeKind};
use pleach_scene::{Hit, Instance, RayOptions, Scene};

use super::options::PickOptions;
use super::region::Region;
use crate::appearance::{InstanceFilter, StandIns};
use crate::camera::{DepthRange, Lens};
use crate::error::ViewError;

/// An edge or a vertex shows through a surface that is nearer by less than this many pixels.
pub(super) const EDGE_BIAS_PIXELS: f64 = 0.25;
/// Surfaces that are fewer pixels apart than this coincide.
pub(super) const COINCIDENT_PIXELS: f64 = 1e-3;

/// The state that all kinds of pick share. Its rays hit only what the picture shows.
pub(crate) struct Picker<'a> {
    pub(super) lens: &'a Lens,
    pub(super) scene: &'a Scene,
    pub(super) options: &'a PickOptions,
    pub(super) depths: DepthRange,
    pub(super) rays: RayOptions,
    pub(super) filter: Option<Arc<InstanceFilter>>,
    /// If `scene` is that of a set of stand-ins: the set, and the picker of the view's scene.
    pub(super) stand_in_set: Option<(&'a StandIns, &'a Picker<'a>)>,
    /// If set, an edge counts only at the foot of the perpendicular from this point.
    pub(super) perpendicular_from: Option<DVec3>,
}

impl<'a> Picker<'a> {
    /// `scene` must be the one that the lens [shows](Lens::shown).
    pub(crate) fn new(lens: &'a Lens, scene: &'a Scene, options: &'a PickOptions) -> Result<Self, ViewError> {
        options.validate()?;
        let asked = DepthRange { near: *options.depths.start(), far: *options.depths.end() };
        let filter = lens.instance_filter(scene);
        Ok(Self {
            lens,
            scene,
            options,
            depths: DepthRange::limits(lens, scene).intersection(asked),
            rays: options.for_rays(filter.as_ref().map(|filter| filter.rays.clone()).unwrap_or_default()),
            filter,
            stand_in_set: None,
            perpendicular_from: None,
        })
    }

    pub(super) fn asks_for(&self, kind: SubshapeKind) -> bool {
        self.options.subshapes.contains(&kind)
    }

    pub(super) fn clip_planes(&self) -> &'a [Plane] {
        if self.stand_in_set.is_some() { &[] } else { self.lens.clip_planes() }
    }

    /// A region's bounding rectangle, clamped to the picture.
    pub(super) fn clamped_bounds(&self, region: &Region) -> [DVec2; 2] {
        let [min, max] = region.bounds();
        let [first, last] = self.lens.picture();
        // A triangle that is clipped to the exact bounds of a lasso could touch it without crossing it.
        let room = if region.is_rectangle() { 0.0 } else { 1.0 };
        [(min - room).max(first), (max + room).min(last)]
    }

    /// The ray through a pixel, with options for the range of the ray that is not clipped and not deeper than `far`.
    pub(super) fn ray(&self, pixel: DVec2, far: f64) -> Result<(Ray, RayOptions), ViewError> {
        let ray = self.lens.ray(pixel)?;
        let depths = DepthRange { far: self.depths.far.min(far), ..self.depths };
        let DepthRange { mut near, mut far } =
            depths.scaled(ray.direction().dot(self.lens.forward()).recip());
        for plane in self.clip_planes() {
            let signed_distance = plane.distance_to(ray.origin());
            let approach = plane.normal().dot(ray.direction());
            if approach > 0.0 {
                near = near.max(-signed_distance / approach);
            } else if approach < 0.0 {
                far = far.min(-signed_distance / approach);
            } else if signed_distance < 0.0 {
                near = f64::INFINITY;
            }
        }
        Ok((ray, self.rays.clone().with_range(near..=far)))
    }

    /// The nearest triangle at a pixel, ignoring colliders.
    pub(crate) fn drawn_at(&self, pixel: DVec2, far: f64) -> Result<Option<Hit>, ViewError> {
        self.main().nearest(pixel, far, RayOptions::without_colliders)
    }

    /// The nearest hit in the scene or on a stand-in.
    pub(super) fn nearest(
        &self,
        pixel: DVec2,
        far: f64,
        adjust: impl FnOnce(RayOptions) -> RayOptions,
    ) -> Result<Option<Hit>, ViewError> {
        let (ray, options) = self.ray(pixel, far)?;
        let hits =
            self.scene.pick_with(&ray, &adjust(options))?.into_iter().chain(self.stand_ins_at(pixel, far)?);
        Ok(hits.min_by(|a, b| a.distance.total_cmp(&b.distance)))
    }

    /// Whether no surface is nearer than a point in view space by more than `pixels`.
    pub(super) fn is_unoccluded(&self, view_point: DVec3, pixels: f64) -> Result<bool, ViewError> {
        let pixel = self.lens.pixel_of(view_point);
        let depth = -view_point.z;
        // A ray at a far edge can graze the near edge that covers it exactly. One of four rays around it hits the near
        // surface.
        let nudge = DVec2::new(0.8e-3, 0.6e-3);
        for nudge in [nudge, -nudge, nudge.perp(), -nudge.perp()] {
            if self.drawn_at(pixel + nudge, depth - pixels * self.lens.pixel_size(depth))?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Adds the face that was hit, if the options ask for faces.
    pub(super) fn with_face(&self, mut hit: Hit) -> Hit {
        let face = || hit.face(self.scene.node(hit.instance.node()).ok()?);
        hit.subshape = if self.asks_for(SubshapeKind::Face) { face() } else { None };
        hit
    }
}

/// Each set of stand-ins lies in a small scene of its own and gets a picker, whose hits count as the owning instances.
impl<'a> Picker<'a> {
    /// The picker of the view's scene.
    pub(super) fn main(&self) -> &Self {
        self.stand_in_set.map_or(self, |(_, main)| main)
    }

    pub(super) fn stand_in_pickers(&'a self) -> impl Iterator<Item = Self> {
        let sets = if self.options.stand_ins { &self.lens.stand_ins[..] } else { &[] };
        sets.iter().map(move |all| Self {
            scene: all.scene(),
            rays: RayOptions::default().only_drawn(),
            stand_in_set: Some((all, self)),
            filter: None,
            ..*self
        })
    }

    /// The instance of the view's scene that a part found by this picker counts as, or `None` if the options exclude
    /// it.
    pub(super) fn owner<'b>(&'b self, part: &'b Instance) -> Option<&'b Instance> {
        let Some((all, main)) = self.stand_in_set else { return Some(part) };
        let owner = &all.at(part)?.instance;
        let is_link_allowed = |id| {
            !main.options.left_out.contains(&id)
                && main.scene.link(id).is_ok_and(|link| main.options.subset.contains(link))
        };
        let is_pickable = main
            .scene
            .look(owner)
            .is_ok_and(|look| look.visible && (look.pickable || main.options.includes_unpickable))
            && main.filter.as_ref().is_none_or(|filter| filter.shows_unghosted(owner))
            && owner.ancestors().filter_map(Instance::link).all(is_link_allowed);
        is_pickable.then_some(owner)
    }

    /// The stand-ins that the ray through a pixel hits. Of coincident ones, only the last counts.
    pub(super) fn stand_ins_at(&self, pixel: DVec2, far: f64) -> Result<Vec<Hit>, ViewError> {
        let mut hits = Vec::new();
        for picker in self.stand_in_pickers() {
            let (ray, options) = picker.ray(pixel, far)?;
            let mut found = picker.scene.pick_all(&ray, &options)?;
            found.retain(|hit| picker.owner(&hit.instance).is_some());
            let coincide = |near: &Hit, far: &Hit| {
                far.distance - near.distance
                    < COINCIDENT_PIXELS * self.lens.pixel_size(self.lens.depth_of(far.point))
            };
            let topmost = found
                .chunk_by(coincide)
                .filter_map(|alike| alike.iter().max_by_key(|hit| hit.instance.link()));
            hits.extend(topmost.filter_map(|hit| picker.to_owner_hit(hit.clone())));
        }
        Ok(hits)
    }

    pub(super) fn to_owner_hit(&self, mut hit: Hit) -> Option<Hit> {
        let instance = self.owner(&hit.instance)?.clone();
        let body = self.stand_in_set?.0.at(&hit.instance)?.body;
        hit.instance = instance;
        hit.body = body;
        hit.element = None;
        hit.listed_face = None;
        hit.subshape = None;
        Some(hit)
    }
}

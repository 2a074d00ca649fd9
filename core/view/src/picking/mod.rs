//! Picking by pixel, and box and lasso selection. Picks find what the picture shows. Only ID-buffer picks need a
//! renderer.

mod body;
mod box_selection;
mod cache;
mod frustum;
mod id_buffer;
mod options;
mod picker;
mod point;
mod polygon;
mod proximity;
mod region;
mod snap;

use pleach_geometry::glam::{DVec2, DVec3};
use pleach_geometry::{PickElementKind, SubshapeKind};
use pleach_scene::{Hit, Instance, Node, Scene, Subshape};
use rustc_hash::FxHashSet;

use crate::camera::Lens;
use crate::error::ViewError;

pub(crate) use body::stroke_radius;
use box_selection::AreaPick;
pub(crate) use cache::PickCache;
pub use id_buffer::{IdHits, IdPick, PendingIdPick};
pub use options::{Containment, Occlusion, PickOptions};
use picker::EDGE_BIAS_PIXELS;
pub(crate) use picker::Picker;
pub use polygon::distance_to_line;
pub(crate) use polygon::{is_inside, sides_of};
use proximity::ProximitySearch;
pub use region::Region;
pub use snap::{Snap, SnapKind};

/// # Picking
///
/// [`StandIn`](crate::StandIn)s count as their instances. Picks do not hit geometry that is hidden, ghosted, unpickable
/// or clipped, or that back-face culling or the alpha test removes. Edges and vertices count whichever way their faces
/// turn. A pixel outside the picture hits nothing.
impl Lens {
    /// Picks at a pixel, as for a click.
    ///
    /// The hit is the first of these: a vertex or else an edge within the tolerance, if the options ask for its kind; a
    /// line or a point within the tolerance; the nearest surface. If the options ask for faces, a surface comes before
    /// lines.
    #[doc(alias = "raycast")]
    pub fn pick(
        &self,
        scene: &Scene,
        pixel: impl Into<DVec2>,
        options: &PickOptions,
    ) -> Result<Option<Hit>, ViewError> {
        let scene = &*self.shown(scene);
        let picker = Picker::new(self, scene, options)?;
        let pixel = pixel.into();
        let surface = picker.surface(pixel)?;
        for kind in [SubshapeKind::Vertex, SubshapeKind::Edge] {
            if picker.asks_for(kind)
                && let Some(hit) = picker.near(pixel, kind.into(), surface.as_ref())?
            {
                return Ok(Some(hit));
            }
        }
        if picker.asks_for(SubshapeKind::Face) && surface.is_some() {
            return Ok(surface);
        }
        let strokes = picker.near_all(pixel, PickElementKind::Elements, surface.as_ref())?;
        // The outline of a section must not take clicks from the thin cap beside it.
        let is_cut_outline = |hit: &Hit| {
            surface.is_some()
                && hit.element.is_none()
                && scene.node(hit.instance.node()).is_ok_and(Node::is_part)
        };
        Ok(picker.closest(pixel, strokes.filter(|hit| !is_cut_outline(hit))).or(surface))
    }

    /// Every surface at a pixel, and each body of lines or points within the tolerance, nearest first.
    pub fn pick_all(
        &self,
        scene: &Scene,
        pixel: impl Into<DVec2>,
        options: &PickOptions,
    ) -> Result<Vec<Hit>, ViewError> {
        let scene = &*self.shown(scene);
        let picker = Picker::new(self, scene, options)?;
        let pixel = pixel.into();
        if !self.contains(pixel) {
            return Ok(Vec::new());
        }
        let (ray, rays) = picker.ray(pixel, f64::INFINITY)?;
        let mut hits: Vec<_> =
            scene.pick_all(&ray, &rays)?.into_iter().map(|hit| picker.with_face(hit)).collect();
        hits.extend(picker.stand_ins_at(pixel, f64::INFINITY)?);
        hits.extend(picker.stand_ins_near(pixel, PickElementKind::Elements, None)?);
        let mut strokes = ProximitySearch::new(&picker, pixel, PickElementKind::Elements);
        let mut found = FxHashSet::default();
        while let Some(candidate) = strokes.next()? {
            let hit = strokes.hit(&candidate)?;
            if found.insert((hit.instance.clone(), hit.body)) {
                hits.push(hit);
            }
        }
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        Ok(hits)
    }

    /// Box or lasso selection: the instances of parts in a region. The pick fails if it would test over a million more
    /// instances than the scene has links.
    #[doc(alias("box selection", "lasso selection"))]
    pub fn instances_in(
        &self,
        scene: &Scene,
        region: &Region,
        options: &PickOptions,
    ) -> Result<Vec<Instance>, ViewError> {
        let scene = &*self.shown(scene);
        let picker = Picker::new(self, scene, options)?;
        let stand_in_pickers: Vec<_> = picker.stand_in_pickers().collect();
        AreaPick::new(&picker, region)?.instances(&stand_in_pickers)
    }

    /// The subshapes in a region, of the kinds that the options ask for. The pick has the limit of
    /// [`instances_in`](Self::instances_in).
    pub fn subshapes_in(
        &self,
        scene: &Scene,
        region: &Region,
        options: &PickOptions,
    ) -> Result<Vec<(Instance, Subshape)>, ViewError> {
        AreaPick::new(&Picker::new(self, &self.shown(scene), options)?, region)?.subshapes()
    }

    /// Whether a point is in the picture, not clipped, and not occluded by anything that can be picked.
    pub fn sees(&self, scene: &Scene, point: DVec3) -> Result<bool, ViewError> {
        let options = PickOptions::default();
        let scene = &*self.shown(scene);
        let picker = Picker::new(self, scene, &options)?;
        Ok(self
            .project(point)
            .is_some_and(|projected| projected.is_visible && projected.depth >= picker.depths.near)
            && picker.is_unoccluded(self.to_view(point), EDGE_BIAS_PIXELS)?)
    }
}

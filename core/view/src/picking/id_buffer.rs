use std::sync::Arc;

use hashlink::{LinkedHashMap, LinkedHashSet};
use pleach_frame::{Draw, Frame, Rect, RenderError, Renderer};
use pleach_geometry::glam::{DAffine3, DVec2, DVec3, UVec2};
use pleach_geometry::{Block, Color, Material, Mesh, Stamp};
use pleach_scene::materials::widest_radius;
use pleach_scene::pick_tree::PickTree;
use pleach_scene::{Instance, Scene};

use super::body::ViewBody;
use super::frustum::{OrientedBox, PickFrustum};
use super::options::PickOptions;
use super::picker::Picker;
use super::polygon::Overlap;
use super::region::Region;
use crate::camera::{DepthRange, Lens, ViewProjection};
use crate::error::ViewError;

/// An ID-buffer pick, which a renderer makes by drawing ids in place of colours. It is exact to the frame's pixels.
///
/// The pick holds all that it needs, so it can go to the thread that draws, and the scene may change meanwhile.
#[derive(Debug)]
#[must_use = "nothing is picked until it is started"]
pub struct IdPick {
    /// `None` if there is nothing to draw.
    frame: Option<Frame>,
    hits: IdHits,
}

/// An [`IdPick`] that a renderer is working on.
#[derive(Debug)]
#[must_use = "its hits are only had by asking"]
pub struct PendingIdPick {
    ticket: Option<Stamp>,
    hits: IdHits,
}

/// What an [`IdPick`] found. Its instances are those of the scene as it was when the pick was made.
#[derive(Debug, Clone)]
pub struct IdHits {
    /// In the frame's pixels.
    area: Rect,
    frame_scale: DVec2,
    /// `None` for a single pixel.
    region: Option<Region>,
    /// The instance of each id. Ids start at 1.
    table: Arc<[Instance]>,
    ids: Vec<u32>,
}

/// The bodies that one draw takes.
struct Batch<'a> {
    mesh: Arc<Mesh>,
    material: &'a Arc<Material>,
    is_mirrored: bool,
    is_clipped: bool,
    placed: Vec<(Instance, DAffine3)>,
}

/// # ID-buffer picking
///
/// ID-buffer picks use only these options: `subset`, `left_out`, `depths` and `stand_ins`. Colliders play no part. The
/// cost of making a pick grows with the instances in its rectangle, within the limit of
/// [`instances_in`](Self::instances_in).
impl Lens {
    /// An ID-buffer pick of what is drawn at one pixel.
    pub fn id_pick_at(
        &self,
        scene: &Scene,
        pixel: impl Into<DVec2>,
        options: &PickOptions,
    ) -> Result<IdPick, ViewError> {
        IdPick::new(&Picker::new(self, &self.shown(scene), options)?, [pixel.into(); 2], None)
    }

    /// An ID-buffer pick of what is drawn in a region.
    pub fn id_pick_in(
        &self,
        scene: &Scene,
        region: &Region,
        options: &PickOptions,
    ) -> Result<IdPick, ViewError> {
        IdPick::new(&Picker::new(self, &self.shown(scene), options)?, region.bounds(), Some(region.clone()))
    }
}

impl IdPick {
    fn new(picker: &Picker<'_>, [min, max]: [DVec2; 2], region: Option<Region>) -> Result<Self, ViewError> {
        let viewport = picker.lens.viewport();
        let projection = ViewProjection::new(picker.lens, picker.depths);
        let picture = viewport.picture();
        let frame_scale = viewport.frame_scale();
        let origin = (min * frame_scale).as_uvec2().max(picture.origin);
        let end = ((max * frame_scale).floor() + 1.0).as_uvec2().min(picture.origin + picture.size);
        let area = Rect { origin, size: end.saturating_sub(origin) };
        let mut hits = IdHits { area, frame_scale, region, table: Arc::default(), ids: Vec::new() };
        if area.size.min_element() == 0 || viewport.is_empty() || picker.depths.near >= picker.depths.far {
            return Ok(Self { frame: None, hits });
        }

        let margin = widest_radius(picker.scene) * 2.0;
        let area_with_margin =
            [origin.as_dvec2() / frame_scale - margin, end.as_dvec2() / frame_scale + margin];
        let stand_in_pickers = Vec::from_iter(picker.stand_in_pickers());
        let mut depth_range = DepthRange::EMPTY;
        let all = [picker]
            .into_iter()
            .chain(&stand_in_pickers)
            .map(|each| batches(each, area_with_margin, &mut depth_range));
        let batches: Vec<_> = all.collect::<Result<_, _>>()?;
        let mut pass = projection.pass(Rect::of_size(area.size), depth_range);
        let mut table = Vec::new();
        pass.projection = picture.crop_to(area) * pass.projection;
        for Batch { mesh, material, is_mirrored, is_clipped, placed } in batches.into_iter().flatten() {
            let block = Block::new(placed.iter().map(|(_, to_view)| *to_view));
            let draw = pass.draws.push_mut(Draw::new(mesh, material.clone(), block, DAffine3::IDENTITY));
            draw.mirrored = is_mirrored;
            draw.clipped = is_clipped;
            table.extend(placed.into_iter().map(|(instance, _)| instance));
        }
        let mut frame = Frame::new(area.size, Color::BLACK);
        frame.passes.push(pass);
        hits.table = table.into();
        Ok(Self { frame: (!hits.table.is_empty()).then_some(frame), hits })
    }

    /// Submits the pick to a renderer without waiting. A renderer works on one pick at a time, and this one replaces
    /// any other.
    pub fn start(self, renderer: &mut dyn Renderer) -> Result<PendingIdPick, RenderError> {
        let ticket = self.frame.map(|frame| renderer.draw_ids(&frame)).transpose()?;
        Ok(PendingIdPick { ticket, hits: self.hits })
    }

    /// Submits the pick to a renderer, and waits for the hits.
    pub fn run(self, renderer: &mut dyn Renderer) -> Result<IdHits, RenderError> {
        self.start(renderer)?.wait(renderer)
    }
}

impl PendingIdPick {
    /// The hits if they are ready. This never waits.
    pub fn poll(&self, renderer: &mut dyn Renderer) -> Result<Option<IdHits>, RenderError> {
        let is_ready = self.ticket.map_or(Ok(true), |ticket| renderer.ids_are_ready(ticket))?;
        is_ready.then(|| self.wait(renderer)).transpose()
    }

    /// Waits for the hits.
    pub fn wait(&self, renderer: &mut dyn Renderer) -> Result<IdHits, RenderError> {
        let ids = self.ticket.map(|ticket| renderer.read_ids(ticket)).transpose()?;
        Ok(IdHits { ids: ids.unwrap_or_default(), ..self.hits.clone() })
    }
}

impl IdHits {
    /// The instance that is drawn at a pixel that the pick covered.
    pub fn at(&self, pixel: impl Into<DVec2>) -> Option<&Instance> {
        let inside = (pixel.into() * self.frame_scale).floor() - self.area.origin.as_dvec2();
        let is_covered = inside.cmpge(DVec2::ZERO).all() && inside.cmplt(self.area.size.as_dvec2()).all();
        let index = is_covered.then(|| inside.y as usize * self.area.size.x as usize + inside.x as usize)?;
        self.instance(*self.ids.get(index)?)
    }

    /// Each instance that is drawn at the pixel or in the region, once, in the order of their first pixels, row by row.
    pub fn instances(&self) -> Vec<Instance> {
        let is_in_region = |index: u32| {
            let pixel = self.area.origin + UVec2::new(index % self.area.size.x, index / self.area.size.x);
            self.region
                .as_ref()
                .is_none_or(|region| region.contains((pixel.as_dvec2() + 0.5) / self.frame_scale))
        };
        let mut found = LinkedHashSet::new();
        for (index, instance) in
            (0..).zip(&self.ids).filter_map(|(index, &id)| Some((index, self.instance(id)?)))
        {
            if found.back() != Some(&instance) && is_in_region(index) {
                found.replace(instance);
            }
        }
        found.into_iter().cloned().collect()
    }

    fn instance(&self, id: u32) -> Option<&Instance> {
        self.table.get(id.checked_sub(1)? as usize)
    }
}

/// The bodies that may show in an area, in the frame's view space. Their depths are added to `depth_range`.
fn batches<'a>(
    picker: &'a Picker<'a>,
    area: [DVec2; 2],
    depth_range: &mut DepthRange,
) -> Result<Vec<Batch<'a>>, ViewError> {
    let camera = picker.lens.camera();
    let mut tree = PickTree::new(picker.scene, &picker.rays);
    let scale = DAffine3::from_scale(DVec3::splat(camera.distance().recip()));
    let mut batches = LinkedHashMap::new();
    let frustum = PickFrustum::new(picker, area);
    let mut pending = Vec::from_iter(tree.root(camera.world_to_view()));
    while let Some(cell) = pending.pop() {
        if frustum.overlap(&OrientedBox::new(cell.aabb(), cell.transform())) <= Some(Overlap::Outside) {
            continue;
        }
        let Some(instance) = cell.part() else {
            tree.open(&cell, |child| pending.push(child))?;
            continue;
        };
        let Some(instance) = picker.owner(instance) else { continue };
        *depth_range = depth_range.union(DepthRange::of(cell.aabb(), &(scale * *cell.transform())));
        for ViewBody { mesh, material, to_view, is_mirrored, .. } in ViewBody::all(&tree, &cell) {
            tree.spend(mesh.element_count())?;
            let key = (mesh.stamp(), Arc::as_ptr(material), is_mirrored);
            let batch = batches.entry(key).or_insert_with(|| Batch {
                mesh: mesh.into_owned(),
                material,
                is_mirrored,
                is_clipped: picker.stand_in_set.is_none(),
                placed: Vec::new(),
            });
            batch.placed.push((instance.clone(), scale * to_view));
        }
    }
    Ok(batches.into_iter().map(|(_, batch)| batch).collect())
}

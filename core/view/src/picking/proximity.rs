//! Finds lines, points, edges and vertices near a pixel, the best first.
//!
//! Candidates are ranked by whole pixels of distance and then by depth. Bounding boxes wait in the same queue with the
//! best rank that anything in them could have, so the boxes behind the winner are never opened.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;
use std::rc::Rc;

use pleach_geometry::bvh::Branch;
use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_geometry::{Aabb, PickElement, PickElementKind, PickElements, SubshapeKind};
use pleach_scene::materials::widest_radius;
use pleach_scene::pick_tree::{Cell, PickTree, hit_at};
use pleach_scene::{Hit, Instance, Subshape};
use smallvec::SmallVec;

use super::body::ViewBody;
use super::frustum::{OrientedBox, PickFrustum};
use super::options::Occlusion;
use super::picker::{COINCIDENT_PIXELS, EDGE_BIAS_PIXELS, Picker};
use super::polygon::{Overlap, nearest_on_segment};
use crate::error::ViewError;

/// A line or point with at most this radius in pixels is ranked by its centre. A wider one has a core that covers what
/// lies behind.
const MAX_THIN_RADIUS: f64 = 2.0;
/// After this many occluded candidates, a pick ignores all that lies well behind the surface at its pixel.
const MAX_OCCLUDED_BEFORE_CLIP: usize = 16;
/// After this many occluded candidates, a pick finds nothing.
const MAX_OCCLUDED_CANDIDATES: usize = 256;

pub(super) struct ProximitySearch<'a> {
    picker: &'a Picker<'a>,
    tree: PickTree<'a>,
    frustum: PickFrustum,
    pixel: DVec2,
    kind: PickElementKind,
    /// The largest radius of a line or point in the scene, in pixels.
    widest: f64,
    queue: BinaryHeap<Ranked<'a>>,
}

pub(super) struct Candidate<'a> {
    body: Rc<CandidateBody<'a>>,
    number: u64,
    view_point: DVec3,
}

struct CandidateBody<'a> {
    instance: Instance,
    placed: ViewBody<'a>,
    radius: f64,
}

impl CandidateBody<'_> {
    fn elements(&self, kind: PickElementKind) -> PickElements<'_> {
        PickElements::of(&self.placed.mesh, kind).expect("a body without such elements is no candidate")
    }
}

struct Ranked<'a> {
    pixels: u32,
    depth: f64,
    item: Item<'a>,
}

enum Item<'a> {
    Cell(Cell),
    PickElements(Rc<CandidateBody<'a>>, Branch),
    Candidate(Candidate<'a>),
}

impl<'a> ProximitySearch<'a> {
    /// [`PickElementKind::Elements`] searches only lines and points.
    pub(super) fn new(picker: &'a Picker<'a>, pixel: DVec2, kind: PickElementKind) -> Self {
        let mut tree = PickTree::new(picker.scene, &picker.rays);
        let widest = widest_radius(picker.scene);
        if kind == PickElementKind::Elements {
            tree = tree.only_strokes();
        }
        let search_radius = picker.options.tolerance.max(widest * SQRT_2);
        let frustum = PickFrustum::new(picker, [pixel - search_radius, pixel + search_radius]);
        let root = tree.root(picker.lens.camera().world_to_view());
        let mut search = Self { picker, tree, frustum, pixel, kind, widest, queue: BinaryHeap::new() };
        if let Some(root) = root {
            search.push_cell(root);
        }
        search
    }

    /// The best candidate that counts, given the surface at the pixel.
    pub(super) fn best(mut self, surface: Option<&Hit>) -> Result<Option<Hit>, ViewError> {
        for occluded in 0..MAX_OCCLUDED_CANDIDATES {
            if occluded == MAX_OCCLUDED_BEFORE_CLIP
                && let Some(surface) = surface
            {
                let far = self.depth_behind(surface);
                self.frustum.clip_beyond(far);
                self.queue.retain(|ranked| ranked.depth <= far);
            }
            let Some(candidate) = self.next()? else { break };
            if self.picker.options.occlusion == Occlusion::Through
                || self
                    .picker
                    .is_unoccluded(candidate.view_point, candidate.body.radius.max(EDGE_BIAS_PIXELS))?
            {
                return self.hit(&candidate).map(Some);
            }
        }
        Ok(None)
    }

    /// The next candidate, occluded or not.
    pub(super) fn next(&mut self) -> Result<Option<Candidate<'a>>, ViewError> {
        while let Some(Ranked { item, .. }) = self.queue.pop() {
            match item {
                Item::Candidate(candidate) => return Ok(Some(candidate)),
                Item::Cell(cell) => self.open_cell(&cell)?,
                Item::PickElements(body, branch) if branch.is_leaf() => {
                    self.tree.spend(branch.ranks.len())?;
                    for rank in branch.ranks {
                        self.push_element(&body, &body.elements(self.kind).get(rank));
                    }
                }
                Item::PickElements(body, branch) => {
                    for inner in body.elements(self.kind).bvh().open(&branch) {
                        self.push_branch(&body, inner);
                    }
                }
            }
        }
        Ok(None)
    }

    pub(super) fn hit(
        &self,
        Candidate { body, number, view_point }: &Candidate<'_>,
    ) -> Result<Hit, ViewError> {
        let lens = self.picker.lens;
        let mut hit = hit_at(
            body.instance.clone(),
            body.placed.index,
            lens.to_world(*view_point),
            &lens.ray(self.pixel)?,
        );
        let subshape = |kind| Some(Subshape { body: body.placed.id, kind, id: *number });
        match self.kind {
            PickElementKind::Elements => hit.element = Some(*number as u32),
            PickElementKind::Edges | PickElementKind::Midpoints | PickElementKind::Centers => {
                hit.subshape = subshape(SubshapeKind::Edge)
            }
            PickElementKind::Vertices => hit.subshape = subshape(SubshapeKind::Vertex),
        }
        Ok(hit)
    }

    /// The depth beyond which geometry lies behind a surface. It allows for a slanted surface being deeper to one side
    /// of the pixel.
    fn depth_behind(&self, surface: &Hit) -> f64 {
        let lens = self.picker.lens;
        let depth = self.picker.lens.depth_of(surface.point);
        let view_ray = (surface.point - lens.unproject(self.pixel, 0.0)).normalize_or(lens.forward());
        let facing = surface.normal.dot(view_ray).abs().max(0.02);
        depth + lens.pixel_size(depth) * (2.0 * self.picker.options.tolerance / facing + self.widest + 1.0)
    }

    fn open_cell(&mut self, cell: &Cell) -> Result<(), ViewError> {
        let picker = self.picker;
        let Some(instance) = cell.part() else {
            let mut children = SmallVec::<[Cell; 4]>::new();
            self.tree.open(cell, |child| children.push(child))?;
            for child in children {
                self.push_cell(child);
            }
            return Ok(());
        };
        if picker.owner(instance).is_none() {
            return Ok(());
        }
        for placed in ViewBody::all(&self.tree, cell) {
            let radius = placed.stroke_radius();
            let is_sought =
                self.kind != PickElementKind::Elements || (radius.is_some() && !placed.has_collider);
            if is_sought
                && let Some(root) = PickElements::of(&placed.mesh, self.kind).map(|all| all.bvh().root())
            {
                let body =
                    CandidateBody { instance: instance.clone(), placed, radius: radius.unwrap_or(0.0) };
                self.push_branch(&Rc::new(body), root);
            }
        }
        Ok(())
    }

    fn push_cell(&mut self, cell: Cell) {
        if let Some((pixels, depth)) = self.rank(cell.aabb(), cell.transform(), self.widest) {
            self.queue.push(Ranked { pixels, depth, item: Item::Cell(cell) });
        }
    }

    fn push_branch(&mut self, body: &Rc<CandidateBody<'a>>, branch: Branch) {
        if let Some((pixels, depth)) = self.rank(&branch.aabb, &body.placed.to_view, body.radius) {
            self.queue.push(Ranked { pixels, depth, item: Item::PickElements(Rc::clone(body), branch) });
        }
    }

    fn rank(&self, aabb: &Aabb, to_view: &DAffine3, radius: f64) -> Option<(u32, f64)> {
        let bounds = OrientedBox::new(aabb, to_view);
        if self.frustum.overlap(&bounds)? == Overlap::Outside {
            return None;
        }
        let away = |[min, max]: [DVec2; 2]| self.pixel.distance(self.pixel.max(min).min(max));
        Some((
            self.pixels(bounds.pixels(self.picker.lens).map_or(0.0, away), radius)?,
            bounds.nearest_depth(),
        ))
    }

    fn push_element(&mut self, body: &Rc<CandidateBody<'a>>, element: &PickElement) {
        if self.kind == PickElementKind::Elements && !body.placed.passes_alpha_test_at(element.number) {
            return;
        }
        let lens = self.picker.lens;
        let ends = self.frustum.clipped(&element.corners, &body.placed.to_view);
        let Some((&start, &end)) = ends.first().zip(ends.last()) else { return };
        let view_point = match self.picker.perpendicular_from.map(|from| lens.to_view(from)) {
            Some(from) => {
                let along = (from - start).dot(end - start) / start.distance_squared(end);
                let foot = start.lerp(end, along);
                if !(0.0..=1.0).contains(&along)
                    || foot.distance(from) < COINCIDENT_PIXELS * lens.pixel_size(-foot.z)
                {
                    return;
                }
                foot
            }
            None => {
                let along = nearest_on_segment(self.pixel, lens.pixel_of(start), lens.pixel_of(end));
                lens.lerp_on_screen(start, end, along)
            }
        };
        if let Some(pixels) = self.pixels(lens.pixel_of(view_point).distance(self.pixel), body.radius) {
            let candidate = Candidate { body: Rc::clone(body), number: element.number, view_point };
            self.queue.push(Ranked { pixels, depth: -view_point.z, item: Item::Candidate(candidate) });
        }
    }

    /// The distance in whole pixels to the core of a line or point, if that is within the tolerance. Line ends and
    /// points are square.
    fn pixels(&self, from_middle: f64, radius: f64) -> Option<u32> {
        (from_middle <= self.picker.options.tolerance.max(radius * SQRT_2))
            .then_some((from_middle - (radius - MAX_THIN_RADIUS).max(0.0)) as u32)
    }
}

/// The best rank is the greatest, since the heap is a max-heap.
impl Ord for Ranked<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.pixels.cmp(&self.pixels).then(other.depth.total_cmp(&self.depth))
    }
}

impl PartialOrd for Ranked<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ranked<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Ranked<'_> {}

//! A software depth and ID buffer for a rectangle of the picture. A ray for each pixel takes over ten times as long.

use std::ops::Range;

use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_geometry::{
    Aabb, AlphaMode, PickElement, PickElementKind, PickElements, SubshapeKind, passes_alpha_test,
};
use pleach_scene::pick_tree::{Cell, PickTree};
use pleach_scene::{Instance, Subshape};

use crate::camera::Lens;
use crate::error::ViewError;
use crate::picking::body::ViewBody;
use crate::picking::frustum::{OrientedBox, PickFrustum, Polygon};
use crate::picking::picker::Picker;
use crate::picking::polygon::{Overlap, bounds_of, sides_of};

/// A larger rectangle is sampled at every second pixel, or every third, and so on.
const MAX_SAMPLES: f64 = (1 << 22) as f64;

pub(super) struct DepthBuffer<'a> {
    lens: &'a Lens,
    /// The pixel of the first sample.
    origin: DVec2,
    spacing: f64,
    size: [usize; 2],
    /// The nearness of each sample, row by row. Unlike depth in perspective, nearness is linear across a triangle's
    /// pixels.
    nearness: Vec<f64>,
    owner_of: Vec<u32>,
    /// The instances that `owner_of` refers to, each with its face if the options ask for faces.
    owners: Vec<(Instance, Option<Subshape>)>,
}

impl<'a> DepthBuffer<'a> {
    /// Rasterises the nearer parts first, and skips the parts that those hide.
    pub(super) fn new(picker: &'a Picker<'a>, [min, max]: [DVec2; 2]) -> Result<Self, ViewError> {
        let extent = (max.ceil() - min.floor()).max(DVec2::ONE);
        let spacing = (extent.element_product() / MAX_SAMPLES).sqrt().ceil();
        let size = (extent / spacing).ceil().to_array().map(|side| side as usize);
        let mut depth_buffer = Self {
            lens: picker.lens,
            origin: min.floor() + spacing * 0.5,
            spacing,
            size,
            nearness: vec![f64::NEG_INFINITY; size[0] * size[1]],
            owner_of: vec![u32::MAX; size[0] * size[1]],
            owners: Vec::new(),
        };
        let area = [min.floor(), min.floor() + extent + spacing];
        for picker in picker.stand_in_pickers() {
            depth_buffer.draw(&picker, area)?;
        }
        depth_buffer.draw(picker, area)?;
        Ok(depth_buffer)
    }

    fn draw(&mut self, picker: &Picker<'_>, area: [DVec2; 2]) -> Result<(), ViewError> {
        let frustum = PickFrustum::new(picker, area);
        let mut tree = PickTree::new(picker.scene, &picker.rays);
        let wants_faces = picker.asks_for(SubshapeKind::Face) && picker.stand_in_set.is_none();
        let mut pending = Vec::from_iter(tree.root(picker.lens.camera().world_to_view()));
        while let Some(cell) = pending.pop() {
            if !self.may_draw(&frustum, cell.aabb(), cell.transform()) {
                continue;
            }
            if let Some(instance) = cell.part().and_then(|part| picker.owner(part)) {
                for body in ViewBody::all(&tree, &cell).filter(|body| body.stroke_radius().is_none()) {
                    tree.spend(self.draw_body(&frustum, &body, instance, wants_faces))?;
                }
            }
            let first_child = pending.len();
            tree.open(&cell, |child| pending.push(child))?;
            // By the nearest corner, so that a roof comes before all that lies under it.
            let depth = |cell: &Cell| OrientedBox::new(cell.aabb(), cell.transform()).nearest_depth();
            pending[first_child..].sort_unstable_by(|a, b| depth(b).total_cmp(&depth(a)));
        }
        Ok(())
    }

    /// The owners of the pixels that `is_wanted` accepts. An owner may come more than once.
    pub(super) fn shown(
        &self,
        is_wanted: impl Fn(DVec2) -> bool,
    ) -> impl Iterator<Item = &(Instance, Option<Subshape>)> {
        let mut is_shown = vec![false; self.owners.len()];
        for (index, &owner) in self.owner_of.iter().enumerate() {
            if let Some(is_shown @ false) = is_shown.get_mut(owner as usize) {
                *is_shown = is_wanted(self.pixel(index % self.size[0], index / self.size[0]));
            }
        }
        self.owners.iter().zip(is_shown).filter_map(|(owner, is_shown)| is_shown.then_some(owner))
    }

    /// Whether every sample in and around a rectangle is nearer than `depth` by more than `pixels`.
    pub(super) fn hides(&self, [min, max]: [DVec2; 2], depth: f64, pixels: f64) -> bool {
        // In a groove, all the samples around a point are a little nearer than the point.
        let depth = depth - (pixels + 4.0 * self.spacing) * self.lens.pixel_size(depth);
        let [columns, rows] = self.samples_in([min - self.spacing, max + self.spacing]);
        self.lens.pixel_size(depth) > 0.0
            && !rows.is_empty()
            && !columns.is_empty()
            && self.is_nearer(columns, rows, depth)
    }

    fn may_draw(&self, frustum: &PickFrustum, aabb: &Aabb, to_view: &DAffine3) -> bool {
        let bounds = OrientedBox::new(aabb, to_view);
        frustum.overlap(&bounds) > Some(Overlap::Outside)
            && bounds.pixels(self.lens).is_none_or(|pixels| {
                let [columns, rows] = self.samples_in(pixels);
                !self.is_nearer(columns, rows, bounds.nearest_depth())
            })
    }

    /// Returns the number of triangles that were tested.
    fn draw_body(
        &mut self,
        frustum: &PickFrustum,
        body: &ViewBody<'_>,
        instance: &Instance,
        wants_faces: bool,
    ) -> usize {
        let Some(elements) = PickElements::of(&body.mesh, PickElementKind::Elements) else { return 0 };
        let mut pending = vec![elements.bvh().root()];
        let mut count = 0;
        while let Some(branch) = pending.pop() {
            // For a few triangles, rasterising is cheaper than the occlusion test.
            if branch.ranks.len() > 24 && !branch.is_leaf() {
                pending.extend(
                    elements
                        .bvh()
                        .open(&branch)
                        .filter(|inner| self.may_draw(frustum, &inner.aabb, &body.to_view)),
                );
                continue;
            }
            count += branch.ranks.len();
            for element in branch
                .ranks
                .map(|rank| elements.get(rank))
                .filter(|element| body.survives_backface_culling(self.lens, element))
            {
                let id =
                    if wants_faces { body.mesh.subshapes().face_of(element.number as u32) } else { None };
                let face = id.map(|id| Subshape { body: body.id, kind: SubshapeKind::Face, id });
                let is_new = self.owners.last().is_none_or(|last| (&last.0, last.1) != (instance, face));
                let owner = self.owners.len() - usize::from(!is_new);
                if self.draw_triangle(frustum, body, &element, owner as u32) && is_new {
                    self.owners.push((instance.clone(), face));
                }
            }
        }
        count
    }

    /// Returns whether any sample passed the depth test.
    fn draw_triangle(
        &mut self,
        frustum: &PickFrustum,
        body: &ViewBody<'_>,
        element: &PickElement,
        owner: u32,
    ) -> bool {
        let (polygon, _) = frustum.inside(frustum.clipped(&element.corners, &body.to_view));
        let corners: Polygon<DVec3> = polygon
            .iter()
            .map(|&view_point| self.lens.pixel_of(view_point).extend(self.nearness_at(-view_point.z)))
            .collect();
        let [_, rows] = self.samples_in(bounds_of(corners.iter().map(|corner| corner.truncate())));
        let has_holes = matches!(body.material.alpha_mode, AlphaMode::Cutoff(_));
        let mut is_drawn = false;
        for row in rows {
            let y = self.pixel(0, row).y;
            // Sides always run downward, so that adjacent triangles agree bit for bit on the side that they share.
            let downward = sides_of(&corners).map(|[a, b]| if a.y < b.y { [a, b] } else { [b, a] });
            let mut crossings = downward
                .filter(|[a, b]| a.y <= y && y < b.y)
                .map(|[a, b]| a + (b - a) * ((y - a.y) / (b.y - a.y)));
            let Some((a, b)) = crossings.next().zip(crossings.next()) else { continue };
            let slope = (b.z - a.z) / (b.x - a.x);
            let [columns, _] = self.samples_in(bounds_of([a.truncate(), b.truncate()]));
            for column in columns {
                let pixel = self.pixel(column, row);
                let index = row * self.size[0] + column;
                let nearness = a.z + (pixel.x - a.x) * slope;
                if nearness > self.nearness[index]
                    && (!has_holes || self.is_solid_at(body, element, pixel, nearness))
                {
                    self.nearness[index] = nearness;
                    self.owner_of[index] = owner;
                    is_drawn = true;
                }
            }
        }
        is_drawn
    }

    fn is_solid_at(&self, body: &ViewBody<'_>, element: &PickElement, pixel: DVec2, nearness: f64) -> bool {
        // The conversion between depth and nearness is its own inverse.
        let point = self.lens.view_point_at(pixel, self.nearness_at(nearness));
        let [a, b, c] =
            [0, 1, 2].map(|corner| body.to_view.transform_point3(element.corners[corner]) - point);
        let areas = DVec3::new(b.cross(c).length(), c.cross(a).length(), a.cross(b).length());
        passes_alpha_test(&body.mesh, body.material, element.number as u32, areas / areas.element_sum())
    }

    fn is_nearer(&self, columns: Range<usize>, mut rows: Range<usize>, depth: f64) -> bool {
        let nearness = self.nearness_at(depth);
        rows.all(|row| {
            self.nearness[row * self.size[0]..][columns.clone()].iter().all(|&drawn| drawn > nearness)
        })
    }

    fn nearness_at(&self, depth: f64) -> f64 {
        if self.lens.is_perspective() { depth.recip() } else { -depth }
    }

    fn pixel(&self, column: usize, row: usize) -> DVec2 {
        self.origin + DVec2::new(column as f64, row as f64) * self.spacing
    }

    /// The columns and rows from the first corner up to, but not including, the second.
    fn samples_in(&self, corners: [DVec2; 2]) -> [Range<usize>; 2] {
        let [first, end] = corners.map(|corner| ((corner - self.origin) / self.spacing).ceil());
        [0, 1].map(|axis| {
            let end = (end[axis] as usize).min(self.size[axis]);
            (first[axis] as usize).min(end)..end
        })
    }
}

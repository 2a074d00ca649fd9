//! What shows at each pixel of a rectangle, drawn without a renderer. A ray for each takes over ten times as long.

use std::ops::Range;

use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_geometry::{
    Aabb, AlphaMode, PickElement, PickElementKind, PickElements, SubshapeKind, passes_alpha_test,
};
use pleach_scene::pick_tree::{Cell, PickTree};
use pleach_scene::{Instance, Subshape};

use crate::camera::Lens;
use crate::error::ViewError;
use crate::picking::body::Placed;
use crate::picking::frustum::{Polygon, SeenBox, Window};
use crate::picking::picker::Picker;
use crate::picking::polygon::{Overlap, bounds_of, sides_of};

/// A larger rectangle is sampled at every second pixel, or every third, and so on.
const MAX_SAMPLES: f64 = (1 << 22) as f64;

pub(super) struct Raster<'a> {
    lens: &'a Lens,
    /// The pixel of the first sample.
    origin: DVec2,
    spacing: f64,
    size: [usize; 2],
    /// Of each sample, row by row. It runs evenly across a triangle's pixels, as depth in perspective does not.
    nearness: Vec<f64>,
    owner_of: Vec<u32>,
    /// Each with its face, if the options ask for faces.
    owners: Vec<(Instance, Option<Subshape>)>,
}

impl<'a> Raster<'a> {
    /// Draws the nearer parts first, and skips what those hide.
    pub(super) fn new(picker: &'a Picker<'a>, [min, max]: [DVec2; 2]) -> Result<Self, ViewError> {
        let extent = (max.ceil() - min.floor()).max(DVec2::ONE);
        let spacing = (extent.element_product() / MAX_SAMPLES).sqrt().ceil();
        let size = (extent / spacing).ceil().to_array().map(|side| side as usize);
        let mut raster = Self {
            lens: picker.lens,
            origin: min.floor() + spacing * 0.5,
            spacing,
            size,
            nearness: vec![f64::NEG_INFINITY; size[0] * size[1]],
            owner_of: vec![u32::MAX; size[0] * size[1]],
            owners: Vec::new(),
        };
        let area = [min.floor(), min.floor() + extent + spacing];
        picker.of_stand_ins().try_for_each(|picker| raster.draw(&picker, area))?;
        raster.draw(picker, area)?;
        Ok(raster)
    }

    fn draw(&mut self, picker: &Picker<'_>, area: [DVec2; 2]) -> Result<(), ViewError> {
        let window = Window::new(picker, area);
        let mut tree = PickTree::new(picker.scene, &picker.rays);
        let wants_faces = picker.asks_for(SubshapeKind::Face) && picker.among.is_none();
        let mut pending = Vec::from_iter(tree.root(picker.lens.camera().world_to_view()));
        while let Some(cell) = pending.pop() {
            if !self.may_draw(&window, cell.aabb(), cell.transform()) {
                continue;
            }
            if let Some(instance) = cell.part().and_then(|part| picker.owner(part)) {
                for body in Placed::all(&tree, &cell).filter(|body| body.stroke_radius().is_none()) {
                    tree.spend(self.draw_body(&window, &body, instance, wants_faces))?;
                }
            }
            let mut inner = tree.open(&cell)?;
            let depth = |cell: &Cell| -cell.transform().transform_point3(cell.aabb().center()).z;
            inner.sort_unstable_by(|a, b| depth(b).total_cmp(&depth(a)));
            pending.extend(inner);
        }
        Ok(())
    }

    /// What shows at the pixels that `is_wanted` accepts, perhaps more than once.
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

    /// Whether every sample in and around a rectangle is nearer than a depth by more than so many pixels.
    pub(super) fn hides(&self, [min, max]: [DVec2; 2], depth: f64, pixels: f64) -> bool {
        // In a groove, all the samples around a point are a little nearer than it is.
        let depth = depth - (pixels + 4.0 * self.spacing) * self.lens.pixel_size(depth);
        let [columns, rows] = self.samples_in([min - self.spacing, max + self.spacing]);
        self.lens.pixel_size(depth) > 0.0
            && !rows.is_empty()
            && !columns.is_empty()
            && self.is_nearer(columns, rows, depth)
    }

    fn may_draw(&self, window: &Window, aabb: &Aabb, to_view: &DAffine3) -> bool {
        let seen = SeenBox::new(aabb, to_view);
        window.overlap(&seen) > Some(Overlap::Outside)
            && seen.pixels(self.lens).is_none_or(|pixels| {
                let [columns, rows] = self.samples_in(pixels);
                !self.is_nearer(columns, rows, seen.nearest_depth())
            })
    }

    /// Returns the number of triangles that it looked at.
    fn draw_body(
        &mut self,
        window: &Window,
        body: &Placed<'_>,
        instance: &Instance,
        wants_faces: bool,
    ) -> usize {
        let Some(pieces) = PickElements::of(body.mesh, PickElementKind::Elements) else { return 0 };
        let mut pending = vec![pieces.bvh().root()];
        let mut count = 0;
        while let Some(branch) = pending.pop() {
            // For a few triangles, drawing is cheaper than asking.
            if branch.ranks.len() > 24 && !branch.is_leaf() {
                pending.extend(
                    pieces
                        .bvh()
                        .open(&branch)
                        .filter(|inner| self.may_draw(window, &inner.aabb, &body.to_view)),
                );
                continue;
            }
            count += branch.ranks.len();
            for piece in
                branch.ranks.map(|rank| pieces.get(rank)).filter(|piece| body.faces_the_eye(self.lens, piece))
            {
                let id = wants_faces.then(|| body.mesh.subshapes().face_of(piece.number as u32)).flatten();
                let face = id.map(|id| Subshape { body: body.index, kind: SubshapeKind::Face, id });
                let is_new = self.owners.last().is_none_or(|last| (&last.0, last.1) != (instance, face));
                let owner = self.owners.len() - usize::from(!is_new);
                if self.draw_triangle(window, body, &piece, owner as u32) && is_new {
                    self.owners.push((instance.clone(), face));
                }
            }
        }
        count
    }

    /// Returns whether it took any sample.
    fn draw_triangle(&mut self, window: &Window, body: &Placed<'_>, piece: &PickElement, owner: u32) -> bool {
        let (polygon, _) = window.inside(window.uncut(&piece.corners, &body.to_view));
        let corners: Polygon<DVec3> =
            polygon.iter().map(|&seen| self.lens.pixel_of(seen).extend(self.nearness_at(-seen.z))).collect();
        let [_, rows] = self.samples_in(bounds_of(corners.iter().map(|corner| corner.truncate())));
        let has_holes = matches!(body.material.alpha_mode, AlphaMode::Cutoff(_));
        let mut is_drawn = false;
        for row in rows {
            let y = self.pixel(0, row).y;
            // Always from the top, so that neighbours agree to the bit on the side that they share.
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
                    && (!has_holes || self.is_solid_at(body, piece, pixel, nearness))
                {
                    self.nearness[index] = nearness;
                    self.owner_of[index] = owner;
                    is_drawn = true;
                }
            }
        }
        is_drawn
    }

    fn is_solid_at(&self, body: &Placed<'_>, piece: &PickElement, pixel: DVec2, nearness: f64) -> bool {
        // Nearness is its own inverse.
        let point = self.lens.seen_at(pixel, self.nearness_at(nearness));
        let [a, b, c] = [0, 1, 2].map(|corner| body.to_view.transform_point3(piece.corners[corner]) - point);
        let areas = DVec3::new(b.cross(c).length(), c.cross(a).length(), a.cross(b).length());
        passes_alpha_test(body.mesh, body.material, piece.number as u32, areas / areas.element_sum())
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

    /// The columns and the rows from the one corner up to, but without, the other.
    fn samples_in(&self, corners: [DVec2; 2]) -> [Range<usize>; 2] {
        let [first, end] = corners.map(|corner| ((corner - self.origin) / self.spacing).ceil());
        [0, 1].map(|axis| {
            let end = (end[axis] as usize).min(self.size[axis]);
            (first[axis] as usize).min(end)..end
        })
    }
}

//! Merged impostors: a chunk and its nested children, drawn as point impostors. Impostors in the same cell of a grid
//! merge.
//!
//! The grid's *level* says how many cells lie along the chunk's longest side: the number doubles every two levels.

use pleach_geometry::glam::{DAffine3, DVec3, IVec3, Vec4};
use pleach_geometry::{Block, Impostor, affine, impostor_mesh};
use rustc_hash::{FxHashMap, FxHashSet};

use super::chunks::ChunkedGroup;
use super::flatten::list_leaves;
use crate::graph::{LinkEntry, MAX_NESTED_LEVEL, MergedImpostors, Splat, UNMERGED_LEVEL};
use crate::model::MaterialId;

impl<'a> ChunkedGroup<'a> {
    /// The chunk as merged impostors, unless their geometric error would exceed `error`, or a body's radius
    /// `max_radius`.
    pub(super) fn merged_impostors(
        self,
        chunk: usize,
        error: f64,
        max_radius: f64,
    ) -> Option<&'a MergedImpostors> {
        let bounds = self.bounds(chunk);
        let level = self.level(chunk, error);
        let is_ruled_out = if bounds.has_nested { level > MAX_NESTED_LEVEL } else { self.has_strokes(chunk) };
        if bounds.largest_body > max_radius || is_ruled_out {
            return None;
        }
        Some(self.impostors(chunk).merged[level].get_or_init(|| {
            self.prepare_nested(chunk, level);
            self.build_merged(chunk, level)
        }))
    }

    fn level(self, chunk: usize, spacing: f64) -> usize {
        (((self.spacing(chunk, 0) / spacing).log2() * 2.0).ceil() as usize).min(UNMERGED_LEVEL)
    }

    fn spacing(self, chunk: usize, level: usize) -> f64 {
        self.bounds(chunk).aabb.size().max_element() / cells_per_side(level)
    }

    /// Each chunk of each nested child, with the level that makes its grid as fine as this one.
    fn nested_chunks(
        self,
        chunk: usize,
        level: usize,
    ) -> impl Iterator<Item = (&'a LinkEntry, Self, usize, usize)> {
        let spacing = self.spacing(chunk, level);
        self.children(chunk, true)
            .filter_map(move |link| Some((link, Self::of(self.graph, link.child)?)))
            .flat_map(move |(link, group)| {
                let spacing = spacing / affine::largest_stretch(&link.link.transform.matrix3);
                (0..group.chunk_count())
                    .map(move |chunk| (link, group, chunk, group.level(chunk, spacing).min(MAX_NESTED_LEVEL)))
            })
    }

    /// Computes the splats of all nested chunks, deepest first.
    fn prepare_nested(self, chunk: usize, level: usize) {
        let below = |group: Self, chunk, level| {
            group.nested_chunks(chunk, level).map(|(_, group, chunk, level)| (group, chunk, level, false))
        };
        let mut pending = Vec::from_iter(below(self, chunk, level));
        while let Some((group, chunk, level, is_prepared)) = pending.pop() {
            let splats = &group.impostors(chunk).splats[level];
            if is_prepared {
                splats.get_or_init(|| group.splats(chunk, level));
            } else if splats.get().is_none() {
                pending.push((group, chunk, level, true));
                pending.extend(below(group, chunk, level));
            }
        }
    }

    fn splats(self, chunk: usize, level: usize) -> Vec<Splat> {
        let own = list_leaves(self.graph, self.children(chunk, false)).into_iter().map(|leaf| {
            let impostor = leaf.mesh.impostor();
            Splat {
                impostor,
                area: impostor.side * impostor.side,
                materials: [leaf.key.assigned, leaf.key.own],
            }
            .placed(&leaf.placement, mean_stretch(&leaf.placement), None)
        });
        let nested = self.nested_chunks(chunk, level).flat_map(|(link, group, chunk, level)| {
            let splats = group.impostors(chunk).splats[level].get().into_iter().flatten();
            let placement = &link.link.transform;
            let stretch = mean_stretch(placement);
            let assigned = link.look(self.graph).material;
            splats.map(move |splat| splat.placed(placement, stretch, assigned))
        });
        if level == UNMERGED_LEVEL {
            return own.collect();
        }
        let corner = self.bounds(chunk).aabb.min;
        let spacing = self.spacing(chunk, level);
        let last = IVec3::splat(cells_per_side(level) as i32 - 1);
        let mut splats = Vec::<Splat>::new();
        let mut in_cell = FxHashMap::default();
        for splat in own.chain(nested) {
            let cell = ((splat.impostor.position - corner) / spacing).as_ivec3().min(last);
            let index = *in_cell.entry(cell).or_insert(splats.len());
            match splats.get_mut(index) {
                Some(earlier) => earlier.merge(&splat),
                None => splats.push(splat),
            }
        }
        splats.shrink_to_fit();
        splats
    }

    fn build_merged(self, chunk: usize, level: usize) -> MergedImpostors {
        let mut splats = self.splats(chunk, level);
        let spacing = self.spacing(chunk, level);
        // Mark one impostor in each cell of twice the spacing. Small parts then do not vanish, and a dense cluster
        // still covers no more pixels than its meshes would.
        let corner = self.bounds(chunk).aabb.min;
        let mut marked = FxHashSet::default();
        if level < UNMERGED_LEVEL {
            for Splat { impostor, .. } in &mut splats {
                impostor.is_marked =
                    marked.insert(((impostor.position - corner) / (2.0 * spacing)).as_ivec3());
            }
        }
        splats.sort_by_key(|splat| splat.materials);
        let mesh = |alike: &[Splat]| {
            let impostors = Vec::from_iter(alike.iter().map(|splat| splat.drawn_impostor(spacing)));
            (alike[0].materials, impostor_mesh(self.bounds(chunk).aabb.center(), &impostors).into())
        };
        let children = self.children(chunk, false).chain(self.children(chunk, true));
        MergedImpostors {
            block: Block::new([DAffine3::IDENTITY]),
            meshes: splats.chunk_by(|a, b| a.materials == b.materials).map(mesh).collect(),
            parts: children
                .map(|link| self.graph.derived(link.child).counts.placed_parts)
                .fold(0, u64::saturating_add),
        }
    }
}

fn cells_per_side(level: usize) -> f64 {
    (level as f64 / 2.0).exp2().ceil()
}

/// The approximate factor by which the placement scales the side of a projected outline.
fn mean_stretch(placement: &DAffine3) -> f64 {
    let [x, y, z] = [placement.x_axis, placement.y_axis, placement.z_axis].map(DVec3::length);
    ((x * y + y * z + z * x) / 3.0).sqrt()
}

impl Splat {
    fn placed(&self, placement: &DAffine3, stretch: f64, assigned: Option<MaterialId>) -> Self {
        let impostor = Impostor {
            position: placement.transform_point3(self.impostor.position),
            side: self.impostor.side * stretch,
            ..self.impostor
        };
        Self {
            impostor,
            area: self.area * stretch * stretch,
            materials: [self.materials[0].or(assigned), self.materials[1]],
        }
    }

    fn merge(&mut self, other: &Self) {
        // Coincident uses at every level can add up to more than an f64 holds.
        self.area = (self.area + other.area).min(1e250);
        let weight = (other.area / self.area.max(f64::MIN_POSITIVE)).min(1.0);
        self.impostor.position = self.impostor.position.lerp(other.impostor.position, weight);
        self.impostor.color += (other.impostor.color - self.impostor.color) * Vec4::splat(weight as f32);
        if other.impostor.side > self.impostor.side {
            self.impostor.side = other.impostor.side;
            self.materials = other.materials;
        }
    }

    /// The impostor to draw. Its size assumes that the bodies are scattered at random over their cell, and so partly
    /// hide each other.
    fn drawn_impostor(&self, spacing: f64) -> Impostor {
        let cell = (1.25 * spacing + self.impostor.side).powi(2);
        Impostor {
            side: (cell * -(-self.area / cell).exp_m1()).sqrt().max(self.impostor.side),
            ..self.impostor
        }
    }
}

//! A chunk, with all that is nested in it, as specks. Those that share a cell of a grid are one.
//!
//! The grid's *level* says how many cells lie along the chunk's longest side: twice as many for every two levels.

use std::sync::{Arc, OnceLock};

use pleach_geometry::glam::{DAffine3, DVec3, IVec3, Vec4};
use pleach_geometry::{Block, Impostor, Mesh, affine, impostor, impostor_mesh};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flatten::list_leaves;
use super::layout::Group;
use crate::MaterialId;
use crate::graph::LinkEntry;

/// What is nested can expand to anything, so its grid has at most 16 cells a side. For a finer one, its children are
/// drawn instead.
const MAX_NESTED: usize = 8;
/// At this level, there is no grid.
const UNMERGED: usize = 14;

/// By level.
#[derive(Default)]
pub(super) struct Clouds {
    grains: [OnceLock<Vec<Grain>>; MAX_NESTED + 1],
    drawn: [OnceLock<Cloud>; UNMERGED + 1],
}

pub(super) struct Cloud {
    /// Of one slot, which leaves a mesh's offsets as they are. Its stamp tells the cloud from all others.
    pub(super) block: Arc<Block>,
    /// They have the middle of the chunk as their origin.
    pub(super) meshes: Vec<(Materials, Arc<Mesh>)>,
    pub(super) parts: u64,
}

/// The one that is assigned inside the chunk, and the body's own.
pub(super) type Materials = [Option<MaterialId>; 2];

/// Some bodies, in the chunk's space.
#[derive(Clone, Copy)]
struct Grain {
    /// Their mean position and colour, and the side of the largest.
    speck: Impostor,
    /// The sum of the squares of their sides.
    area: f64,
    /// Those of the largest.
    materials: Materials,
}

impl<'a> Group<'a> {
    /// The chunk as specks, unless that would be off by more than `error`.
    pub(super) fn cloud(self, chunk: usize, error: f64) -> Option<&'a Cloud> {
        let extent = self.extent(chunk);
        let level = self.level(chunk, error);
        let is_ruled_out = if extent.has_nested { level > MAX_NESTED } else { self.has_strokes(chunk) };
        if extent.largest_body > error || is_ruled_out {
            return None;
        }
        Some(self.clouds(chunk).drawn[level].get_or_init(|| {
            self.prepare_nested(chunk, level);
            self.draw(chunk, level)
        }))
    }

    fn level(self, chunk: usize, spacing: f64) -> usize {
        (((self.spacing(chunk, 0) / spacing).log2() * 2.0).ceil() as usize).min(UNMERGED)
    }

    fn spacing(self, chunk: usize, level: usize) -> f64 {
        self.extent(chunk).aabb.size().max_element() / cells(level)
    }

    /// Each chunk of each nested child, with the level that makes its grid as fine as this one.
    fn inner(self, chunk: usize, level: usize) -> impl Iterator<Item = (&'a LinkEntry, Self, usize, usize)> {
        let spacing = self.spacing(chunk, level);
        self.children(chunk, true)
            .filter_map(move |link| Some((link, Self::of(self.graph, link.child)?)))
            .flat_map(move |(link, group)| {
                let spacing = spacing / affine::largest_stretch(&link.link.transform.matrix3);
                (0..group.chunk_count())
                    .map(move |chunk| (link, group, chunk, group.level(chunk, spacing).min(MAX_NESTED)))
            })
    }

    /// Makes the grains of all that is below, deepest first.
    fn prepare_nested(self, chunk: usize, level: usize) {
        let below = |group: Self, chunk, level| {
            group.inner(chunk, level).map(|(_, group, chunk, level)| (group, chunk, level, false))
        };
        let mut pending = Vec::from_iter(below(self, chunk, level));
        while let Some((group, chunk, level, is_prepared)) = pending.pop() {
            let grains = &group.clouds(chunk).grains[level];
            if is_prepared {
                grains.get_or_init(|| group.grains(chunk, level));
            } else if grains.get().is_none() {
                pending.push((group, chunk, level, true));
                pending.extend(below(group, chunk, level));
            }
        }
    }

    fn grains(self, chunk: usize, level: usize) -> Vec<Grain> {
        let own = list_leaves(self.graph, self.children(chunk, false)).into_iter().map(|leaf| {
            let speck = impostor(leaf.mesh).0;
            Grain { speck, area: speck.side * speck.side, materials: [leaf.key.assigned, leaf.key.own] }
                .placed(&leaf.placement, stretch(&leaf.placement), None)
        });
        let nested = self.inner(chunk, level).flat_map(|(link, group, chunk, level)| {
            let grains = group.clouds(chunk).grains[level].get().into_iter().flatten();
            let placement = &link.link.transform;
            let stretch = stretch(placement);
            let assigned = link.look(self.graph).material;
            grains.map(move |grain| grain.placed(placement, stretch, assigned))
        });
        if level == UNMERGED {
            return own.collect();
        }
        let corner = self.extent(chunk).aabb.min;
        let spacing = self.spacing(chunk, level);
        let last = IVec3::splat(cells(level) as i32 - 1);
        let mut grains = Vec::<Grain>::new();
        let mut in_cell = FxHashMap::default();
        for grain in own.chain(nested) {
            let cell = ((grain.speck.position - corner) / spacing).as_ivec3().min(last);
            let index = *in_cell.entry(cell).or_insert(grains.len());
            match grains.get_mut(index) {
                Some(earlier) => earlier.absorb(&grain),
                None => grains.push(grain),
            }
        }
        grains.shrink_to_fit();
        grains
    }

    fn draw(self, chunk: usize, level: usize) -> Cloud {
        let mut grains = self.grains(chunk, level);
        let spacing = self.spacing(chunk, level);
        // Nothing may vanish for being small, and yet a crowd must not cover more than it would.
        let corner = self.extent(chunk).aabb.min;
        let mut marked = FxHashSet::default();
        for Grain { speck, .. } in grains.iter_mut().filter(|_| level < UNMERGED) {
            speck.is_marked = marked.insert(((speck.position - corner) / (2.0 * spacing)).as_ivec3());
        }
        grains.sort_by_key(|grain| grain.materials);
        let mesh = |alike: &[Grain]| {
            let specks = Vec::from_iter(alike.iter().map(|grain| grain.seen(spacing)));
            (alike[0].materials, impostor_mesh(self.extent(chunk).aabb.center(), &specks))
        };
        let children = self.children(chunk, false).chain(self.children(chunk, true));
        Cloud {
            block: Block::new([DAffine3::IDENTITY]),
            meshes: grains.chunk_by(|a, b| a.materials == b.materials).map(mesh).collect(),
            parts: children
                .map(|link| self.graph.derived(link.child).counts.placed_parts)
                .fold(0, u64::saturating_add),
        }
    }
}

fn cells(level: usize) -> f64 {
    (level as f64 / 2.0).exp2().ceil()
}

/// About what it does to the side of a shadow.
fn stretch(placement: &DAffine3) -> f64 {
    let [x, y, z] = [placement.x_axis, placement.y_axis, placement.z_axis].map(DVec3::length);
    ((x * y + y * z + z * x) / 3.0).sqrt()
}

impl Grain {
    fn placed(&self, placement: &DAffine3, stretch: f64, assigned: Option<MaterialId>) -> Self {
        let speck = Impostor {
            position: placement.transform_point3(self.speck.position),
            side: self.speck.side * stretch,
            ..self.speck
        };
        Self {
            speck,
            area: self.area * stretch * stretch,
            materials: [self.materials[0].or(assigned), self.materials[1]],
        }
    }

    fn absorb(&mut self, other: &Self) {
        // Coincident uses at every level can add up to more than an f64 holds.
        self.area = (self.area + other.area).min(1e250);
        let share = (other.area / self.area.max(f64::MIN_POSITIVE)).min(1.0);
        self.speck.position = self.speck.position.lerp(other.speck.position, share);
        self.speck.color += (other.speck.color - self.speck.color) * Vec4::splat(share as f32);
        if other.speck.side > self.speck.side {
            self.speck.side = other.speck.side;
            self.materials = other.materials;
        }
    }

    /// The bodies hide each other as if they were strewn over their cell.
    fn seen(&self, spacing: f64) -> Impostor {
        let cell = (1.25 * spacing + self.speck.side).powi(2);
        Impostor { side: (cell * -(-self.area / cell).exp_m1()).sqrt().max(self.speck.side), ..self.speck }
    }
}

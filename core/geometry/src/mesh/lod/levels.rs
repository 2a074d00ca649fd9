use super::Level;
use super::collapse::Collapser;
use super::fit::fitted;
use crate::mesh::{Mesh, MeshBuilder};

/// The first error that is tried, as a share of the radius. A mesh's f32 holds little less.
const FINEST: f32 = 1.0 / 65_536.0;
/// Below this many triangles, levels cost little and serve many instances, so they lie closer together.
const SMALL: usize = 1024;

/// A smaller share of the radius is below what a fit can measure.
const MIN_FITTED: f64 = 0.05;
/// A fit compares every triangle with every other.
const MAX_PAIRS: usize = 1 << 16;

/// Ever coarser forms of a mesh that is already off by `inherited`.
pub(super) fn of(mesh: &Mesh, inherited: f64) -> Vec<Level> {
    let radius = mesh.bounds.sphere().radius;
    let mut collapser = Collapser::new(mesh);
    let mut gatherer = Gatherer::new(mesh);
    let mut levels = Vec::new();
    let mut last = mesh.triangle_count();
    let mut limit = FINEST.max((inherited / radius) as f32 / 2.0);
    // From an error of its radius on, a mesh is a speck.
    while limit < 1.0 && radius.is_normal() {
        collapser.collapse_within(limit);
        let (growth, shrinkage) = if collapser.len() < SMALL { (1.12, 0.88) } else { (2.0, 0.7) };
        if (1..=(last as f64 * shrinkage) as usize).contains(&collapser.len()) {
            let mesh = gatherer
                .gather(collapser.corners())
                .build_with(|level| level.proxies.is_patch = mesh.proxies.is_patch);
            levels.push(Level { mesh, error: inherited + f64::from(collapser.error()) * radius });
            last = collapser.len();
        }
        limit *= growth;
    }
    if !mesh.proxies.is_patch {
        refit(&mut levels, (mesh, inherited));
    }
    // One that is no better than a coarser one is of no use.
    levels.reverse();
    levels.dedup_by(|finer, coarser| finer.error >= coarser.error);
    levels.reverse();
    levels
}

/// Fits each of the coarsest levels to one that is several times as fine.
fn refit(levels: &mut [Level], whole: (&Mesh, f64)) {
    // Colours and textures are part of the error, which a fit does not measure.
    let is_plain = whole.0.colors.is_none() && whole.0.uvs.is_none();
    for index in (0..levels.len()).rev().filter(|_| is_plain) {
        let count = levels[index].mesh.triangle_count();
        let mut finer = levels[..index].iter().rev().map(|level| (&*level.mesh, level.error));
        let (fine, inherited) = finer.find(|(mesh, _)| mesh.triangle_count() >= 8 * count).unwrap_or(whole);
        if count * fine.triangle_count() <= MAX_PAIRS
            && levels[index].error > whole.0.bounds.sphere().radius * MIN_FITTED
        {
            let Level { mesh, error } = fitted(&levels[index].mesh, fine);
            levels[index] = Level { mesh, error: inherited + error };
        }
    }
}

/// Makes meshes of some of another's vertices.
pub(super) struct Gatherer<'a> {
    source: &'a Mesh,
    /// The new index of each vertex. Between two uses, none has one.
    indices: Vec<u32>,
}

impl<'a> Gatherer<'a> {
    const NONE: u32 = u32::MAX;

    pub(super) fn new(source: &'a Mesh) -> Self {
        Self { source, indices: vec![Self::NONE; source.offsets.len()] }
    }

    pub(super) fn gather(&mut self, corners: impl Iterator<Item = u32>) -> MeshBuilder {
        fn some_of<T: Copy>(all: &[T], used: &[u32]) -> Vec<T> {
            used.iter().map(|&vertex| all[vertex as usize]).collect()
        }
        let mut used = Vec::new();
        let indices = Vec::from_iter(corners.map(|vertex| {
            let index = &mut self.indices[vertex as usize];
            if *index == Self::NONE {
                *index = used.len() as u32;
                used.push(vertex);
            }
            *index
        }));
        used.iter().for_each(|&vertex| self.indices[vertex as usize] = Self::NONE);
        let Mesh { topology, origin, offsets, normals, colors, uvs, .. } = self.source;
        MeshBuilder::from_offsets(*topology, *origin, some_of(offsets, &used)).indices(indices).attributes(
            normals.as_ref().map(|all| some_of(all, &used)),
            colors.as_ref().map(|all| some_of(all, &used)),
            uvs.as_ref().map(|all| some_of(all, &used)),
        )
    }
}

//! Meshes all the solids of a scene again.

use std::collections::HashMap;

use pleach_geometry::affine;
use pleach_nurbs::{NurbsError, Tolerance, remesh};
use pleach_scene::{Refinement, Scene};

/// Why the solids of a scene could not be meshed again.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("the part {part:?}: {cause}")]
#[non_exhaustive]
pub struct RemeshError {
    /// The name of the part.
    pub part: String,
    /// What went wrong in it.
    pub cause: NurbsError,
}

/// New meshes for all placed bodies that have a B-rep, for [`Document::refine`](pleach_scene::Document::refine). An
/// absolute tolerance is in the scene's unit, and holds in the largest use of each part.
pub fn refinements(scene: &Scene, tolerance: Tolerance) -> Result<Vec<Refinement>, RemeshError> {
    refinements_with_progress(scene, tolerance, |_, _| Ok(()))
}

/// `report` gets how many nodes are done, and how many there are.
pub(crate) fn refinements_with_progress<E: From<RemeshError>>(
    scene: &Scene,
    tolerance: Tolerance,
    report: impl Fn(usize, usize) -> Result<(), E>,
) -> Result<Vec<Refinement>, E> {
    let nodes = Vec::from_iter(scene.nodes_below(scene.root()).into_iter().flatten());
    let mut stretches = HashMap::from([(scene.root(), 1.0)]);
    let mut made = HashMap::new();
    let mut refinements = Vec::new();
    for (done, &(id, node)) in nodes.iter().rev().enumerate() {
        report(done, nodes.len())?;
        let stretch: f64 = stretches[&id];
        for (_, link) in scene.children(id).into_iter().flatten() {
            let matrix = link.transform().matrix3;
            let own = affine::uniform_scale(&matrix).unwrap_or_else(|| affine::largest_stretch(&matrix));
            let largest = stretches.entry(link.child()).or_default();
            *largest = largest.max(stretch * own);
        }
        // A mesh that cannot be read stays as it is, and fails where it is needed.
        let solids = node.bodies().iter().map(|body| body.handle()).filter(|mesh| mesh.exact().is_some());
        for coarse in solids.filter_map(|mesh| mesh.load().ok()) {
            let coarse = &*coarse;
            let make = || remesh(coarse, tolerance.scaled(stretch.recip()).unwrap_or(tolerance));
            let fine = made.entry((coarse.stamp(), stretch.to_bits())).or_insert_with(make).clone();
            let fine = fine.map_err(|cause| RemeshError { part: node.name().to_owned(), cause })?;
            refinements.extend(fine.map(|fine| Refinement::new(id, coarse.clone(), fine)));
        }
    }
    Ok(refinements)
}

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Mesh, SubshapeKind};
use pleach_scene::{Edit, Instance, Scene, SceneError, Scope, Space, Subshape};
use pleach_view::Lens;
use rustc_hash::FxHashSet;

/// What a drag moves, as it was at the start.
pub(super) struct Load {
    pub(super) items: Vec<Instance>,
    scope: Scope,
    /// Each with the transform of its link.
    wholes: Vec<(Instance, DAffine3)>,
    bodies: Vec<Bent>,
}

/// A body of which some vertices move.
struct Bent {
    part: Instance,
    body: usize,
    mesh: Arc<Mesh>,
    indices: Vec<u32>,
}

impl Load {
    pub(super) fn of(scene: &Scene, lens: &Lens, scope: Scope) -> Self {
        let items = Vec::from_iter(movable(scene, lens).cloned());
        let selection = scene.selection();
        let (narrowed, whole): (Vec<_>, Vec<_>) =
            items.iter().partition(|item| selection.subshapes(item).next().is_some());
        let placed = |item: &&Instance| Some(((*item).clone(), scene.link(item.link()?).ok()?.transform()));
        let mut bodies = Vec::new();
        let mut taken = FxHashSet::default();
        for part in narrowed.into_iter().filter(|part| {
            !part.ancestors().skip(1).any(|above| selection.contains(above) && above.link().is_some())
        }) {
            for (body, mesh, indices) in corners_of(scene, part, selection.subshapes(part)) {
                // A vertex that is selected in two uses of a part moves once.
                let place = |index: u32| {
                    (part.node(), body, mesh.offsets()[index as usize].to_array().map(f32::to_bits))
                };
                let indices = indices
                    .into_iter()
                    .filter(|&index| scope == Scope::ThisInstance || taken.insert(place(index)));
                bodies.push(Bent {
                    part: part.clone(),
                    body,
                    indices: indices.collect(),
                    mesh: mesh.clone(),
                });
            }
        }
        Self { wholes: whole.iter().filter_map(placed).collect(), items, scope, bodies }
    }

    /// Puts everything back, and then transforms it in the world.
    pub(super) fn carry(&self, edit: &mut Edit<'_>, by: DAffine3) -> Result<(), SceneError> {
        for (item, first) in &self.wholes {
            edit.set_pose([item], *first, Space::Parent, self.scope)?;
        }
        for Bent { part, body, mesh, .. } in &self.bodies {
            edit.replace_mesh(part, *body, mesh.clone(), self.scope)?;
        }
        for Bent { part, body, indices, .. } in self.bodies.iter().filter(|bent| !bent.indices.is_empty()) {
            edit.move_vertices(part, *body, indices.iter().copied(), by, Space::World, self.scope)?;
        }
        edit.transform(self.wholes.iter().map(|(item, _)| item), by, Space::World, self.scope)
    }
}

/// The selected items that the view shows. The root has no place to change.
pub(super) fn movable<'a>(scene: &'a Scene, lens: &Lens) -> impl Iterator<Item = &'a Instance> {
    scene.selection().iter().filter(move |item| item.link().is_some() && lens.shows(scene, item))
}

/// For each body of a part that has any of these subshapes: its index, its mesh, and the indices of their points.
pub(super) fn corners_of<'a>(
    scene: &'a Scene,
    part: &Instance,
    subshapes: impl Iterator<Item = Subshape>,
) -> Vec<(usize, &'a Arc<Mesh>, BTreeSet<u32>)> {
    let mut of_body = BTreeMap::<_, BTreeSet<_>>::new();
    subshapes.for_each(|Subshape { body, kind, id }| _ = of_body.entry(body).or_default().insert((kind, id)));
    let corners = |(body, wanted): (usize, BTreeSet<(SubshapeKind, u64)>)| {
        let mesh = scene.node(part.node()).ok()?.bodies().get(body)?.mesh()?;
        let all = mesh.subshapes();
        let mut indices = BTreeSet::new();
        for &(kind, id) in &wanted {
            match kind {
                SubshapeKind::Vertex => indices.extend(all.vertex(id).map(|vertex| vertex.index)),
                SubshapeKind::Edge => indices.extend(all.edge(id).into_iter().flat_map(|edge| &edge.indices)),
                SubshapeKind::Face => {}
            }
        }
        if wanted.iter().any(|&(kind, _)| kind == SubshapeKind::Face) {
            let is_wanted =
                |triangle| all.face_of(triangle).is_some_and(|id| wanted.contains(&(SubshapeKind::Face, id)));
            let triangles = (0..).zip(mesh.indices().chunks(3)).filter(|&(triangle, _)| is_wanted(triangle));
            indices.extend(triangles.flat_map(|(_, corners)| corners));
        }
        Some((body, mesh, indices))
    };
    of_body.into_iter().filter_map(corners).collect()
}

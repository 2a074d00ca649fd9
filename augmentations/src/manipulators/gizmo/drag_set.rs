//! The instances and vertices that a gizmo drag moves.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Mesh, SubshapeKind};
use pleach_scene::{BodyId, Edit, Instance, Scene, SceneError, Scope, Space, Subshape};
use pleach_view::Lens;
use rustc_hash::FxHashSet;

/// Everything that a drag moves, in its state at the start of the drag.
pub(super) struct DragSet {
    pub(super) items: Vec<Instance>,
    scope: Scope,
    /// How the view has displaced the last item.
    displacement: DAffine3,
    /// The instances that move as a whole, each with the initial transform of its link.
    instances: Vec<(Instance, DAffine3)>,
    bodies: Vec<DeformedBody>,
}

/// A body of which some vertices move.
struct DeformedBody {
    part: Instance,
    body: usize,
    mesh: Arc<Mesh>,
    indices: Vec<u32>,
}

impl DragSet {
    pub(super) fn new(scene: &Scene, lens: &Lens, scope: Scope, deforms: bool) -> Self {
        let items = Vec::from_iter(movable_items(scene, lens).cloned());
        let selection = scene.selection();
        let (with_subshapes, without_subshapes): (Vec<_>, Vec<_>) =
            items.iter().partition(|item| deforms && selection.subshapes(item).next().is_some());
        let with_transform =
            |item: &&Instance| Some(((*item).clone(), scene.link(item.link()?).ok()?.transform()));
        let mut bodies = Vec::new();
        let mut moved_vertices = FxHashSet::default();
        for part in with_subshapes.into_iter().filter(|part| {
            !part
                .ancestors()
                .skip(1)
                .any(|ancestor| selection.contains(ancestor) && ancestor.link().is_some())
        }) {
            for (body, mesh, indices) in subshape_vertices(scene, part, selection.subshapes(part)) {
                // A vertex that is selected in two uses of a part moves once.
                let vertex_key = |index: u32| {
                    (part.node(), body, mesh.offsets()[index as usize].to_array().map(f32::to_bits))
                };
                let indices = indices.into_iter().filter(|&index| {
                    scope == Scope::ThisInstance || moved_vertices.insert(vertex_key(index))
                });
                bodies.push(DeformedBody {
                    part: part.clone(),
                    body,
                    indices: indices.collect(),
                    mesh: mesh.clone(),
                });
            }
        }
        Self {
            instances: without_subshapes.iter().filter_map(with_transform).collect(),
            displacement: items
                .last()
                .and_then(|item| lens.displacement(scene, item).ok())
                .unwrap_or_default(),
            items,
            scope,
            bodies,
        }
    }

    /// Restores the initial state, and then applies a transform in the coordinates of the world as the view shows it.
    pub(super) fn apply(&self, edit: &mut Edit<'_>, mut transform: DAffine3) -> Result<(), SceneError> {
        if self.displacement != DAffine3::IDENTITY {
            transform = self.displacement.inverse() * transform * self.displacement;
        }
        for (item, initial) in &self.instances {
            edit.set_pose([item], *initial, Space::Parent, self.scope)?;
        }
        for DeformedBody { part, body, mesh, .. } in &self.bodies {
            edit.replace_mesh(part, *body, mesh.clone(), self.scope)?;
        }
        for DeformedBody { part, body, indices, .. } in
            self.bodies.iter().filter(|deformed| !deformed.indices.is_empty())
        {
            edit.move_vertices(part, *body, indices.iter().copied(), transform, Space::World, self.scope)?;
        }
        edit.transform(self.instances.iter().map(|(item, _)| item), transform, Space::World, self.scope)
    }
}

/// The selected items that the view shows. The root is left out, since it has no link whose transform could change.
pub(super) fn movable_items<'a>(scene: &'a Scene, lens: &Lens) -> impl Iterator<Item = &'a Instance> {
    scene.selection().iter().filter(move |item| item.link().is_some() && lens.shows(scene, item))
}

/// For each body of a part that has any of these subshapes: the body's index, its mesh, and the indices of the
/// subshapes' vertices.
pub(super) fn subshape_vertices<'a>(
    scene: &'a Scene,
    part: &Instance,
    subshapes: impl Iterator<Item = Subshape>,
) -> Vec<(usize, &'a Arc<Mesh>, BTreeSet<u32>)> {
    let mut by_body = BTreeMap::<_, BTreeSet<_>>::new();
    for Subshape { body, kind, id } in subshapes {
        by_body.entry(body).or_default().insert((kind, id));
    }
    let vertices_of = |(body, wanted): (BodyId, BTreeSet<(SubshapeKind, u64)>)| {
        let node = scene.node(part.node()).ok()?;
        let body = node.body_index(body)?;
        let mesh = node.bodies()[body].mesh()?;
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
    by_body.into_iter().filter_map(vertices_of).collect()
}

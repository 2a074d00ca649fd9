//! Attaches the annotations to the faces and edges of the finished parts, and adds the saved views.

use pleach_geometry::SubshapeKind;
use pleach_scene::{Anchor, Attachment, Edit, NodeId, SHOWN_ANNOTATIONS, SavedView, Subshape, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use super::meshes::MeshedBody;
use crate::formats::step::read::model::{StepAnnotation, StepModel};
use crate::reader::{ImportJob, ReadError};

/// The nodes of one definition.
#[derive(Clone, Copy)]
pub(super) struct Nodes {
    pub(super) part: Option<NodeId>,
    /// The node that owns its annotations: its part, unless it is an assembly.
    pub(super) owner: NodeId,
}

type SubshapeIndex = FxHashMap<(SubshapeKind, u64), Vec<(NodeId, Subshape)>>;

pub(super) fn add(
    model: &StepModel,
    meshed: &[MeshedBody],
    nodes: &FxHashMap<usize, Nodes>,
    job: &mut ImportJob,
    edit: &mut Edit<'_>,
) -> Result<(), ReadError> {
    let index = subshape_index(model, meshed, nodes);
    let mut ids = Vec::new();
    for StepAnnotation { definition, annotation, subshapes } in &model.annotations {
        job.progress.report(1, 1)?;
        let Some(&Nodes { owner, .. }) = nodes.get(definition) else {
            job.warnings.add("the annotations of products without a shape are left out");
            ids.push(None);
            continue;
        };
        let mut annotation = annotation.clone();
        for key in subshapes {
            match attachment(edit, owner, index.get(key).map_or(&[], Vec::as_slice))? {
                Some(attachment) => annotation.attachments.push(attachment),
                None => job.warnings.add(
                    "the links from annotations to faces and edges that are not meshed, or lie in a repeated component, are left out",
                ),
            }
        }
        // A view draws its text, which needs a point.
        if annotation.graphics.is_none() && annotation.attachments.is_empty() {
            let bounds = edit.bounds(owner)?;
            annotation.attachments.push(Attachment::at(if bounds.is_empty() {
                Default::default()
            } else {
                bounds.aabb().max
            }));
        }
        ids.push(Some(edit.add_annotation(owner, &annotation)?));
    }
    for view in &model.views {
        if model.roots.contains(&view.definition) {
            let id = edit.add_saved_view(SavedView::new(&view.name, view.camera))?;
            let shown = view.annotations.iter().filter_map(|&at| ids[at]).collect();
            SHOWN_ANNOTATIONS.set(edit, Target::SavedView(id), &shown)?;
        } else {
            job.warnings.add("the saved views of components are left out");
        }
    }
    Ok(())
}

/// Where the subshapes are that any annotation names. Several files may use the same id.
fn subshape_index(
    model: &StepModel,
    meshed: &[MeshedBody],
    nodes: &FxHashMap<usize, Nodes>,
) -> SubshapeIndex {
    let wanted = FxHashSet::from_iter(model.annotations.iter().flat_map(|each| &each.subshapes));
    let mut index = SubshapeIndex::default();
    for (&at, part) in
        nodes.iter().filter_map(|(at, own)| Some((at, own.part.filter(|_| !wanted.is_empty())?)))
    {
        let meshes = model.definitions[at].bodies.iter().flat_map(|&body| &meshed[body].meshes);
        for (body, mesh) in (0..).zip(meshes) {
            let all = mesh.subshapes();
            let ids = (all.face_ids().iter().map(|&id| (SubshapeKind::Face, id)))
                .chain(all.edges().iter().map(|edge| (SubshapeKind::Edge, edge.id)))
                .chain(all.vertices().iter().map(|vertex| (SubshapeKind::Vertex, vertex.id)));
            for (kind, id) in ids.filter(|key| mesh.lists(key.0) && wanted.contains(key)) {
                index.entry((kind, id)).or_default().push((part, Subshape { body, kind, id }));
            }
        }
    }
    index
}

/// On the owner if that has the subshape, or else on the one instance of another part that has it.
fn attachment(
    edit: &Edit<'_>,
    owner: NodeId,
    places: &[(NodeId, Subshape)],
) -> Result<Option<Attachment>, ReadError> {
    if let Some(&(_, subshape)) = places.iter().find(|&&(part, _)| part == owner) {
        return Ok(Attachment::on(edit, owner, subshape).ok());
    }
    let &[(part, subshape)] = places else { return Ok(None) };
    let instance = if edit.instance_count(part)? == 1 { edit.instances_of(part)?.pop() } else { None };
    Ok(instance.and_then(|instance| Anchor::in_middle(edit, instance, Some(subshape)).ok()).map(Into::into))
}

use rustc_hash::FxHashMap;

use super::Edit;
use crate::annotation::{Annotation, SHOWN_ANNOTATIONS};
use crate::attribute::Value;
use crate::error::SceneError;
use crate::instance::Target;
use crate::model::{AnnotationId, Link, LinkId, NodeId};

/// # Annotations
impl Edit<'_> {
    /// Gives a node an annotation. One that is attached to single instances usually belongs to the root.
    pub fn add_annotation(
        &mut self,
        owner: NodeId,
        annotation: &Annotation,
    ) -> Result<AnnotationId, SceneError> {
        let id = self.new_annotation_id(owner)?;
        self.put_annotation(id, annotation).map(|()| id)
    }

    /// Changes an annotation, in all uses of its owner.
    pub fn change_annotation(
        &mut self,
        id: AnnotationId,
        change: impl FnOnce(&mut Annotation),
    ) -> Result<(), SceneError> {
        let mut annotation = self.annotation(id)?;
        change(&mut annotation);
        self.put_annotation(id, &annotation)
    }

    /// Removes an annotation.
    pub fn remove_annotation(&mut self, id: AnnotationId) -> Result<(), SceneError> {
        self.attribute(id.owner, &id.key())?.ok_or(SceneError::UnknownAnnotation(id))?;
        self.remove_attribute(id.owner, &id.key())
    }

    /// Copies the annotations that show through a link to the link's parent, before the link is ungrouped.
    pub(super) fn pass_on_annotations(&mut self, link: LinkId) -> Result<(), SceneError> {
        let Link { parent, child, transform, .. } = *self.link(link)?;
        let is_only_use = self.uses(child)?.len() == 1;
        let mut copies = FxHashMap::default();
        for id in self.annotations_of(child) {
            let annotation = self.annotation(id)?;
            let is_elsewhere =
                annotation.paths().next().is_some() && annotation.paths().all(|path| !path.contains(&link));
            if is_only_use || !is_elsewhere {
                copies.insert(id, self.add_annotation(parent, &annotation.transformed(&transform))?);
            }
        }
        self.show_copies(&copies)
    }

    /// Lets each saved view that shows an annotation show its copy too.
    pub(super) fn show_copies(
        &mut self,
        copies: &FxHashMap<AnnotationId, AnnotationId>,
    ) -> Result<(), SceneError> {
        if copies.is_empty() {
            return Ok(());
        }
        for view in Vec::from_iter(self.saved_views().map(|(id, _)| Target::SavedView(id))) {
            let Ok(Some(shown)) = SHOWN_ANNOTATIONS.get(self, view.clone()) else { continue };
            let added = shown.iter().filter_map(|id| copies.get(id));
            SHOWN_ANNOTATIONS.set(self, view, &shown.iter().chain(added).copied().collect())?;
        }
        Ok(())
    }

    pub(super) fn new_annotation_id(&mut self, owner: NodeId) -> Result<AnnotationId, SceneError> {
        loop {
            // A node that was pasted from another document brings its own numbers.
            let id = AnnotationId { owner, number: self.new_id().get() };
            if self.attribute(owner, &id.key())?.is_none() {
                return Ok(id);
            }
        }
    }

    fn put_annotation(&mut self, id: AnnotationId, annotation: &Annotation) -> Result<(), SceneError> {
        annotation.validate()?;
        self.set_attribute(id.owner, &id.key(), Value::serialized(annotation)?)
    }
}

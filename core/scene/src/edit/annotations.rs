use super::Edit;
use crate::annotation::Annotation;
use crate::attribute::Value;
use crate::error::SceneError;
use crate::model::{AnnotationId, Link, LinkId, NodeId};

/// # Annotations
impl Edit<'_> {
    /// Gives a node an annotation. One that is attached to single instances usually belongs to the root.
    pub fn add_annotation(
        &mut self,
        owner: NodeId,
        annotation: &Annotation,
    ) -> Result<AnnotationId, SceneError> {
        loop {
            // A node that was pasted from another document brings its own numbers.
            let id = AnnotationId { owner, number: self.new_id().get() };
            if self.attribute(owner, &id.key())?.is_none() {
                return self.put_annotation(id, annotation).map(|()| id);
            }
        }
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
        for id in self.annotations_of(child) {
            let annotation = self.annotation(id)?;
            let is_elsewhere =
                annotation.paths().next().is_some() && annotation.paths().all(|path| !path.contains(&link));
            if is_only_use || !is_elsewhere {
                self.add_annotation(parent, &annotation.transformed(&transform))?;
            }
        }
        Ok(())
    }

    fn put_annotation(&mut self, id: AnnotationId, annotation: &Annotation) -> Result<(), SceneError> {
        annotation.validate()?;
        self.set_attribute(id.owner, &id.key(), Value::serialized(annotation)?)
    }
}

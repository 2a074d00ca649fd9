//! An annotation is an attribute of its owner, so it is saved, undone, copied and made unique with that node.

use super::data::Annotation;
use crate::attribute::Attribute;
use crate::error::SceneError;
use crate::instance::{Holder, Instance};
use crate::model::{AnnotationId, NodeId, Subshape};
use crate::scene::Scene;

/// The annotations that a saved view shows, whether or not they are switched off. It is set on the saved view.
pub const SHOWN_ANNOTATIONS: Attribute<Vec<AnnotationId>> = Attribute::new("pleach:shown_annotations");

/// # Annotations
impl Scene {
    /// The annotations of all nodes that are in use, by owner and then from the oldest.
    #[doc(alias("PMI", "GD&T"))]
    pub fn annotations(&self) -> Vec<AnnotationId> {
        let mut all = Vec::from_iter(self.all_attributes().filter_map(|(holder, key, _)| match holder {
            Holder::Node(owner) => AnnotationId::of_attribute(*owner, key),
            _ => None,
        }));
        all.sort_unstable();
        let is_in_use =
            |own: &&[AnnotationId]| self.instance_count(own[0].owner).is_ok_and(|count| count > 0);
        all.chunk_by(|a, b| a.owner == b.owner).filter(is_in_use).flatten().copied().collect()
    }

    /// A copy of one annotation.
    pub fn annotation(&self, id: AnnotationId) -> Result<Annotation, SceneError> {
        let value = self.graph.side_tables.attribute(&Holder::Node(id.owner), &id.key());
        let annotation: Annotation = value.ok_or(SceneError::UnknownAnnotation(id))?.deserialized()?;
        annotation.validate().map(|()| annotation)
    }

    /// The annotations that are attached to a face, an edge or a vertex of an instance.
    pub fn annotations_on(
        &self,
        part: &Instance,
        subshape: Subshape,
    ) -> Result<Vec<AnnotationId>, SceneError> {
        let mut found = Vec::new();
        for owner in part.ancestors() {
            for id in self.annotations_of(owner.node()) {
                let annotation = self.annotation(id)?;
                let mut anchors = annotation.anchors(self, owner);
                if anchors.any(|anchor| anchor.instance() == part && anchor.subshape(self) == Some(subshape))
                {
                    found.push(id);
                }
            }
        }
        Ok(found)
    }

    /// From the oldest.
    pub(crate) fn annotations_of(&self, owner: NodeId) -> Vec<AnnotationId> {
        let attributes = self.graph.side_tables.attributes_of(&Holder::Node(owner));
        let mut all =
            Vec::from_iter(attributes.filter_map(|(key, _)| AnnotationId::of_attribute(owner, key)));
        all.sort_unstable();
        all
    }
}

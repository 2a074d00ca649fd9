//! What an annotation holds.

use pleach_geometry::glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use super::anchor::Anchor;
use super::graphics::Graphics;
use super::requirement::Requirement;
use super::spot::{Spot, Support};
use crate::attribute::Ref;
use crate::error::SceneError;
use crate::instance::{Instance, LinkPath};
use crate::model::{AnnotationId, NodeId, Subshape};
use crate::scene::Scene;

/// A dimension, a note or a piece of product and manufacturing information (PMI), which a node of the document owns.
///
/// ```
/// use pleach::{Anchor, Annotation, Document};
///
/// let mut document = Document::new(pleach::sample::car());
/// let shaft = Anchor::in_middle(document.scene(), document.scene().find("/Front axle/Shaft")?, None)?;
/// let id = document.transaction("Add a note", |edit| edit.add_annotation(edit.root(), &Annotation::note("Harden", shaft)))?;
/// assert_eq!(document.scene().annotation(id)?.text, "Harden");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Annotation {
    /// The name that an imported file gives it.
    pub name: String,
    /// The text of a note, or a remark on the rest.
    pub text: String,
    /// The quantity that it measures between its attachments. The value is never stored, so it cannot go stale.
    pub measures: Option<MeasureKind>,
    /// What it demands of its attachments. A composite frame has several requirements.
    pub requirements: Vec<Requirement>,
    /// What it applies to.
    pub attachments: Vec<Attachment>,
    /// The offset of its text from what it applies to, in the coordinates of the first attachment's instance. With `None`,
    /// each view chooses one.
    pub offset: Option<DVec3>,
    /// If it has graphics, they are drawn in place of any text.
    pub graphics: Option<Graphics>,
    /// Whether it is switched off.
    pub is_hidden: bool,
}

/// An [`Anchor`] in the form that is saved. One that is made from an anchor names a single instance. The others lie on
/// the annotation's owner, and apply to each of its uses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    instance: Option<Ref>,
    spot: Spot,
}

/// A quantity that is measured between [`Anchor`]s. The first four go by the anchors' points. The others go by their
/// faces, edges and vertices, and by the whole instance for an anchor on none.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MeasureKind {
    /// The distance of two points.
    Distance,
    /// The angle at the second of three points.
    Angle,
    /// The distance from a point to the plane, straight edge or axis of the second anchor.
    Perpendicular,
    /// The thickness of the wall at one point.
    Thickness,
    /// The gap of two parallel faces, or the distance of two centres or axes. For other things, their least distance.
    Spacing,
    /// The least distance of two things.
    LeastDistance,
    /// The angle between two flat faces, straight edges or axes.
    Inclination,
    /// The diameter of a round face or edge.
    Diameter,
    /// The radius of a round face or edge.
    Radius,
    /// The length of an edge or a pin, or the depth of a hole.
    Length,
}

impl MeasureKind {
    /// How many anchors it takes.
    pub fn anchor_count(self) -> usize {
        match self {
            Self::Thickness | Self::Diameter | Self::Radius | Self::Length => 1,
            Self::Distance
            | Self::Perpendicular
            | Self::Spacing
            | Self::LeastDistance
            | Self::Inclination => 2,
            Self::Angle => 3,
        }
    }
}

impl Annotation {
    /// A text with a leader to an anchor.
    pub fn note(text: impl Into<String>, anchor: Anchor) -> Self {
        Self { text: text.into(), attachments: vec![anchor.into()], ..Self::default() }
    }

    /// A dimension that measures between anchors.
    pub fn dimension(kind: MeasureKind, anchors: impl IntoIterator<Item = Anchor>) -> Self {
        Self {
            measures: Some(kind),
            attachments: anchors.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// Whether this is the key of an attribute that holds an annotation. A list of a node's attributes can leave those out.
    pub fn is_key(key: &str) -> bool {
        AnnotationId::of_attribute(NodeId::ROOT, key).is_some()
    }

    /// The anchors of its attachments in one [use](Self::uses), but for those whose instance is gone.
    pub fn anchors(&self, scene: &Scene, owner: &Instance) -> impl Iterator<Item = Anchor> {
        self.attachments.iter().filter_map(|attachment| attachment.anchor(scene, owner))
    }

    /// Whether, in one use, an attachment has lost its instance or its subshape.
    pub fn is_broken(&self, scene: &Scene, owner: &Instance) -> bool {
        self.anchors(scene, owner).filter(|anchor| !anchor.is_broken(scene)).count() < self.attachments.len()
    }

    /// The instances of its owner in which it appears. That is all of them, unless it is attached to single instances.
    pub fn uses(&self, scene: &Scene, owner: NodeId) -> Result<Vec<Instance>, SceneError> {
        let all = scene.instances_of(owner)?;
        if self.paths().next().is_none() {
            return Ok(all);
        }
        let holder = all.iter().find(|each| self.paths().any(|path| path.starts_with(&each.links())));
        Ok(Vec::from_iter(
            holder.or(all.first().filter(|_| !self.has_twin_above_anchors(scene, owner))).cloned(),
        ))
    }

    /// Making a group unique copies its annotations. Only the copy that holds the instances then appears.
    fn has_twin_above_anchors(&self, scene: &Scene, owner: NodeId) -> bool {
        let links = self.paths().flat_map(|path| path.iter().filter_map(|&link| scene.link(link).ok()));
        let mut others =
            links.filter(|link| link.child != owner).flat_map(|link| scene.annotations_of(link.child));
        others.any(|id| scene.annotation(id).is_ok_and(|other| other.attachments == self.attachments))
    }

    /// What it says: a line for the value of a dimension, one for each requirement, and then its text. A dimension without a
    /// value, and whatever else [is broken](Self::is_broken), starts with the word "broken".
    pub fn caption(&self, value: Option<String>, is_broken: bool) -> String {
        let is_broken = is_broken || (self.measures.is_some() && value.is_none());
        let mut lines =
            Vec::from_iter(value.into_iter().chain(self.requirements.iter().map(ToString::to_string)));
        let name = if lines.is_empty() && self.measures.is_none() { &self.name } else { "" };
        lines.extend([self.text.trim(), name].into_iter().find(|text| !text.is_empty()).map(str::to_owned));
        match (is_broken, lines.join("\n")) {
            (false, caption) => caption,
            (true, caption) if caption.is_empty() => "broken".into(),
            (true, caption) => format!("broken: {caption}"),
        }
    }

    /// The paths of the single instances that it is attached to.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &LinkPath> {
        self.attachments.iter().filter_map(|each| each.instance.as_ref()?.path())
    }

    /// Whether it depends on single instances alone, and so means the same with any owner.
    pub(crate) fn is_on_instances(&self) -> bool {
        self.graphics.is_none()
            && !self.attachments.is_empty()
            && self.paths().count() == self.attachments.len()
    }

    pub(crate) fn validate(&self) -> Result<(), SceneError> {
        let cause = if self.measures.is_some_and(|kind| kind.anchor_count() != self.attachments.len()) {
            "a dimension has more or fewer attachments than it measures between"
        } else if self.graphics.iter().flat_map(Graphics::points).any(|point| !point.is_finite()) {
            "a point of an annotation's graphics is not finite"
        } else {
            return Ok(());
        };
        Err(SceneError::InvalidValue(cause.into()))
    }

    /// The same annotation for an owner with other coordinates.
    pub(crate) fn transformed(mut self, transform: &DAffine3) -> Self {
        if self.attachments.first().is_none_or(|first| first.instance.is_none()) {
            self.offset = self.offset.map(|offset| transform.transform_vector3(offset));
        }
        for Attachment { spot, .. } in self.attachments.iter_mut().filter(|each| each.instance.is_none()) {
            spot.point = transform.transform_point3(spot.point);
        }
        self.graphics = self.graphics.map(|graphics| {
            let points = Vec::from_iter(graphics.points().map(|point| transform.transform_point3(point)));
            let (lines, triangles) = points.split_at(graphics.lines().count() * 2);
            Graphics::new(lines, triangles)
        });
        self
    }
}

impl Attachment {
    /// A point in the owner's coordinates.
    pub fn at(point: DVec3) -> Self {
        Self { instance: None, spot: Spot { point, support: Support::Given } }
    }

    /// A face, an edge or a vertex of the part that will own the annotation.
    pub fn on(scene: &Scene, part: NodeId, subshape: Subshape) -> Result<Self, SceneError> {
        let spot = Spot::near(scene.node(part)?, subshape, scene.middle_of(part, Some(subshape))?);
        Ok(Self { instance: None, spot: spot.ok_or(SceneError::UnknownSubshape { part, subshape })? })
    }

    fn anchor(&self, scene: &Scene, owner: &Instance) -> Option<Anchor> {
        let instance = match &self.instance {
            Some(own) => scene.instance(&**own.path()?).ok()?,
            None => owner.clone(),
        };
        Some(Anchor { instance, spot: self.spot.clone() })
    }
}

impl From<Anchor> for Attachment {
    fn from(Anchor { instance, spot }: Anchor) -> Self {
        Self { instance: Some(Ref::instance(&instance)), spot }
    }
}

//! A quantity between anchors, which is measured anew whenever it is asked for.

use pleach_geometry::SubshapeKind;
use pleach_scene::{Anchor, Annotation, Instance, MeasureKind, Scene, SceneError};

use super::dimension::{Measured, measured};
use super::one::measure;
use super::reading::ReadingKind;
use super::two::between_features;
use crate::distance::Element;

/// A quantity between [`Anchor`]s. It holds no value, so it follows moves and regeneration.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Measurement {
    /// The distance between two points.
    Distance([Anchor; 2]),
    /// The angle at the second of three points.
    Angle([Anchor; 3]),
    /// Any other quantity.
    Other(MeasureKind, Vec<Anchor>),
}

impl Measurement {
    /// `None` if the kind takes more or fewer anchors.
    pub fn new(kind: MeasureKind, anchors: impl IntoIterator<Item = Anchor>) -> Option<Self> {
        let anchors = Vec::from_iter(anchors);
        match kind {
            MeasureKind::Distance => anchors.try_into().ok().map(Self::Distance),
            MeasureKind::Angle => anchors.try_into().ok().map(Self::Angle),
            _ => (anchors.len() == kind.anchor_count()).then_some(Self::Other(kind, anchors)),
        }
    }

    /// The dimension that an engineer would draw for one, two or three elements: a hole's diameter, the gap or the angle of
    /// two faces, or the angle at the second of three vertices. `None` if there is none.
    pub fn of(scene: &Scene, elements: &[Element]) -> Result<Option<Self>, SceneError> {
        let is_vertex = |each: &Element| each.subshape.is_some_and(|own| own.kind == SubshapeKind::Vertex);
        let kind = match elements {
            [one] if one.subshape.is_some() => {
                match measure(scene, one.clone())?.first().map(|chief| chief.kind) {
                    Some(ReadingKind::Diameter) => MeasureKind::Diameter,
                    Some(ReadingKind::Radius) => MeasureKind::Radius,
                    Some(ReadingKind::Length) => MeasureKind::Length,
                    _ => return Ok(None),
                }
            }
            [_, _] if elements.iter().all(is_vertex) => MeasureKind::Distance,
            [a, b] => match between_features(scene, &[a.clone(), b.clone()])?.first() {
                Some(chief) if chief.kind == ReadingKind::Angle => MeasureKind::Inclination,
                _ => MeasureKind::Spacing,
            },
            [_, _, _] if elements.iter().all(is_vertex) => MeasureKind::Angle,
            _ => return Ok(None),
        };
        let anchors =
            elements.iter().map(|each| Anchor::in_middle(scene, each.instance.clone(), each.subshape));
        Ok(Self::new(kind, anchors.collect::<Result<Vec<_>, _>>()?))
    }

    /// What a saved dimension measures in one use of its owner. `None` for another annotation, and if an instance is gone.
    pub fn of_annotation(scene: &Scene, annotation: &Annotation, owner: &Instance) -> Option<Self> {
        Self::new(annotation.measures?, annotation.anchors(scene, owner))
    }

    /// The quantity.
    pub fn kind(&self) -> MeasureKind {
        match self {
            Self::Distance(_) => MeasureKind::Distance,
            Self::Angle(_) => MeasureKind::Angle,
            Self::Other(kind, _) => *kind,
        }
    }

    /// What it measures between.
    pub fn anchors(&self) -> &[Anchor] {
        match self {
            Self::Distance(anchors) => anchors,
            Self::Angle(anchors) => anchors,
            Self::Other(_, anchors) => anchors,
        }
    }

    /// The reading, and where to draw it. `None` while an instance is deleted, an anchor is broken, or the quantity does not
    /// apply, as the diameter of a face that is no longer round.
    pub fn measure(&self, scene: &Scene) -> Option<Measured> {
        measured(scene, self.kind(), self.anchors())
    }

    /// The length in the scene's unit, or the angle in radians, if it can be [measured](Self::measure).
    pub fn value(&self, scene: &Scene) -> Option<f64> {
        self.measure(scene).map(|measured| measured.reading.value)
    }

    /// Whether its instances are there, but it has no value. It is then drawn with the word "broken".
    pub fn is_broken(&self, scene: &Scene) -> bool {
        self.anchors().iter().all(|anchor| anchor.last_position(scene).is_some())
            && self.measure(scene).is_none()
    }
}

/// A dimension that can be saved in the document.
impl From<Measurement> for Annotation {
    fn from(measurement: Measurement) -> Self {
        Self::dimension(measurement.kind(), measurement.anchors().to_vec())
    }
}

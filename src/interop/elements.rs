//! What the bindings tell of elements, and the annotations and saved views that they make.

use pleach_analysis::{Element, Measurement};
use pleach_geometry::glam::DVec3;
use pleach_geometry::{EdgeShape, FaceShape, SubshapeKind};
use pleach_scene::{Anchor, Annotation, AnnotationId, Edit, Instance, SavedViewId, Scene, Subshape};
use pleach_view::ViewState;

use super::error::{Error, ErrorCode, Result};

/// The significant digits of the texts that the bindings give for readings and annotations.
pub const DIGITS: usize = 6;

/// What faces, edges and vertices can tell, in the world. Each lacks some of it.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct SubshapeFacts {
    /// Such as `plane`, `cylinder`, `circle` or `point`.
    pub shape: &'static str,
    /// The area of a face.
    pub area: Option<f64>,
    /// The length of an edge.
    pub length: Option<f64>,
    /// The radius of something round.
    pub radius: Option<f64>,
    /// The centre, a point of the axis or of the plane, the start of a line, or the place of a vertex.
    pub origin: Option<DVec3>,
    /// The direction of the axis or of a line, or the outward normal of a plane.
    pub direction: Option<DVec3>,
    /// Whether a round face is hollow, as a hole is.
    pub is_concave: bool,
    /// Whether the geometry was fitted to a mesh.
    pub is_approximate: bool,
}

impl SubshapeFacts {
    /// The facts of a subshape in one use of its part.
    pub fn of(scene: &Scene, part: &Instance, subshape: Subshape) -> Result<Self> {
        Ok(match subshape.kind {
            SubshapeKind::Face => {
                let face = scene.face_geometry(part, subshape)?;
                let (origin, direction) = match face.shape {
                    FaceShape::Plane { origin, normal } => (Some(origin), Some(normal)),
                    FaceShape::Sphere { center, .. } => (Some(center), None),
                    ref other => other.axis().unzip(),
                };
                Self {
                    shape: face.shape.name(),
                    area: Some(face.area),
                    length: None,
                    radius: face.shape.radius(),
                    origin,
                    direction,
                    is_concave: face.is_concave,
                    is_approximate: face.is_approximate,
                }
            }
            SubshapeKind::Edge => {
                let edge = scene.edge_geometry(part, subshape)?;
                let (origin, direction) = match edge.shape {
                    EdgeShape::Line { start, end } => (Some(start), (end - start).try_normalize()),
                    EdgeShape::Circle { center, axis, .. } => (Some(center), Some(axis)),
                    _ => (None, None),
                };
                Self {
                    shape: edge.shape.name(),
                    length: Some(edge.length),
                    radius: edge.shape.radius(),
                    origin,
                    direction,
                    is_approximate: edge.is_approximate,
                    ..Self::default()
                }
            }
            SubshapeKind::Vertex => {
                let anchor = Anchor::in_middle(scene, part.clone(), Some(subshape))?;
                Self {
                    shape: "point",
                    origin: anchor.position(scene),
                    is_approximate: anchor.is_approximate(scene),
                    ..Self::default()
                }
            }
        })
    }
}

/// The size of an instance along its own axes, which turning it does not change. `None` if it shows nothing.
pub fn own_size(scene: &Scene, instance: &Instance) -> Option<[f64; 3]> {
    let axes = scene.world_transform(instance).ok()?.matrix3;
    let length = |axis: usize| {
        let along = axes.col(axis).normalize_or_zero();
        Some(scene.extent_along(instance, along).ok()? + scene.extent_along(instance, -along).ok()?)
            .filter(|own| own.is_finite())
    };
    Some([length(0)?, length(1)?, length(2)?])
}

/// The dimension that an engineer would draw for one element, or between two.
pub fn dimension_of(scene: &Scene, elements: &[Element]) -> Result<Annotation> {
    let follow =
        |own: &Element| Ok(Element { instance: scene.follow(&own.instance)?, subshape: own.subshape });
    let measurement = Measurement::of(scene, &elements.iter().map(follow).collect::<Result<Vec<_>>>()?)?;
    Ok(measurement.ok_or_else(|| Error::new(ErrorCode::Refused, "no dimension applies to that"))?.into())
}

/// A note with a leader to the middle of an element, or to a point of it in the world.
pub fn note_on(scene: &Scene, text: &str, on: &Element, at: Option<DVec3>) -> Result<Annotation> {
    let instance = scene.follow(&on.instance)?;
    let anchor = match (on.subshape, at) {
        (subshape, None) => Anchor::in_middle(scene, instance, subshape)?,
        (Some(subshape), Some(at)) => Anchor::on(scene, instance, subshape, at)?,
        (None, Some(at)) => {
            Anchor::new(instance.clone(), scene.world_transform(&instance)?.inverse().transform_point3(at))
        }
    };
    Ok(Annotation::note(text, anchor))
}

/// What an annotation is attached to, in the first use of its owner.
pub fn attached_elements(scene: &Scene, id: AnnotationId) -> Result<Vec<Element>> {
    let annotation = scene.annotation(id)?;
    let uses = annotation.uses(scene, id.owner())?;
    let anchors = uses.iter().take(1).flat_map(|owner| annotation.anchors(scene, owner));
    Ok(anchors
        .map(|own| Element { subshape: own.subshape(scene), instance: own.instance().clone() })
        .collect())
}

/// The first saved view that has this name.
pub fn saved_view_named(scene: &Scene, name: &str) -> Result<SavedViewId> {
    let found = scene.saved_views().find(|(_, view)| view.name == name).map(|(id, _)| id);
    found.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("there is no saved view {name:?}")))
}

/// Saves the state of a view, in place of any saved view of this name.
pub fn save_view(edit: &mut Edit<'_>, name: &str, state: &ViewState) -> Result<()> {
    saved_view_named(edit, name).map_or(Ok(()), |old| edit.remove_saved_view(old))?;
    Ok(state.save(edit, name).map(drop)?)
}

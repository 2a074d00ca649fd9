use pleach_geometry::SubshapeKind;
use pleach_geometry::glam::DVec3;
use pleach_scene::{Hit, Instance, Scene, SceneError, Subshape};

/// A point attached to one instance. The anchor follows the instance when it moves, also through reparenting and undo.
#[derive(Debug, Clone, PartialEq)]
pub struct Anchor {
    instance: Instance,
    point: DVec3,
    /// The anchor stays on this vertex for as long as the part has it.
    vertex: Option<Subshape>,
}

impl Anchor {
    /// An anchor at a point in the local coordinates of the instance's node.
    pub fn new(instance: Instance, point: DVec3) -> Self {
        Self { instance, point, vertex: None }
    }

    /// An anchor at the point of a hit. If the hit is a vertex, the anchor follows that vertex too.
    pub fn at(scene: &Scene, hit: &Hit) -> Result<Self, SceneError> {
        let world = scene.world_transform(&hit.instance)?;
        let point = world.matrix3.inverse() * (hit.point - world.translation);
        let vertex = hit.subshape.filter(|subshape| subshape.kind == SubshapeKind::Vertex);
        let anchor = Self { instance: hit.instance.clone(), point, vertex };
        point.is_finite().then_some(anchor).ok_or(SceneError::Flattened(hit.instance.node()))
    }

    /// The instance that the anchor was created with.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// The position in world coordinates, or `None` if the instance has been deleted.
    pub fn position(&self, scene: &Scene) -> Option<DVec3> {
        let instance = scene.follow(&self.instance).ok()?;
        let vertex_position = |Subshape { body, id, .. }| {
            let mesh = scene.node(instance.node()).ok()?.bodies().get(body)?.mesh()?;
            let subshapes = mesh.subshapes();
            let is_here = |point: DVec3| point.distance(self.point) <= mesh.bounds().sphere().radius * 1e-6;
            let point = mesh.position(subshapes.vertex(id)?.index)?;
            // The id of a traced vertex is only an index, so another mesh of the same shape may give it to another
            // corner.
            let is_renumbered =
                || subshapes.vertices().iter().filter_map(|vertex| mesh.position(vertex.index)).any(is_here);
            (is_here(point) || !mesh.listed_vertices().is_empty() || !is_renumbered()).then_some(point)
        };
        let point = self.vertex.and_then(vertex_position).unwrap_or(self.point);
        Some(scene.world_transform(&instance).ok()?.transform_point3(point)).filter(|point| point.is_finite())
    }

    /// The position, or `None` if the view hides the instance.
    pub(crate) fn visible_position(&self, update: &pleach_view::Update<'_>) -> Option<DVec3> {
        let instance = update.scene.follow(&self.instance).ok()?;
        self.position(update.scene).filter(|_| update.lens.shows(update.scene, &instance))
    }
}

use pleach_geometry::SubshapeKind;
use pleach_geometry::glam::DVec3;
use pleach_scene::{Hit, Instance, Scene, SceneError, Subshape};

/// A point of one instance. It goes wherever that goes, also through reparenting and undo.
#[derive(Debug, Clone, PartialEq)]
pub struct Anchor {
    instance: Instance,
    point: DVec3,
    /// While its part has this vertex, the anchor is there.
    vertex: Option<Subshape>,
}

impl Anchor {
    /// A point in the coordinates of the instance's own node.
    pub fn new(instance: Instance, point: DVec3) -> Self {
        Self { instance, point, vertex: None }
    }

    /// The point of a hit. If that is a vertex, it follows the vertex too.
    pub fn at(scene: &Scene, hit: &Hit) -> Result<Self, SceneError> {
        let world = scene.world_transform(&hit.instance)?;
        let point = world.matrix3.inverse() * (hit.point - world.translation);
        let vertex = hit.subshape.filter(|subshape| subshape.kind == SubshapeKind::Vertex);
        let anchor = Self { instance: hit.instance.clone(), point, vertex };
        point.is_finite().then_some(anchor).ok_or(SceneError::Flattened(hit.instance.node()))
    }

    /// The instance that it was given.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// Where it is in the world, unless its instance has been deleted.
    pub fn position(&self, scene: &Scene) -> Option<DVec3> {
        let instance = scene.follow(&self.instance).ok()?;
        let of_vertex = |Subshape { body, id, .. }| {
            let mesh = scene.node(instance.node()).ok()?.bodies().get(body)?.mesh()?;
            let all = mesh.subshapes();
            let is_here = |point: DVec3| point.distance(self.point) <= mesh.bounds().sphere().radius * 1e-6;
            let point = mesh.position(all.vertex(id)?.index)?;
            // A traced id is only an index, which another mesh of the same shape gives to another corner.
            let is_renumbered =
                || all.vertices().iter().filter_map(|vertex| mesh.position(vertex.index)).any(is_here);
            (is_here(point) || !mesh.listed_vertices().is_empty() || !is_renumbered()).then_some(point)
        };
        let point = self.vertex.and_then(of_vertex).unwrap_or(self.point);
        Some(scene.world_transform(&instance).ok()?.transform_point3(point)).filter(|point| point.is_finite())
    }

    /// The same, unless the view hides its instance.
    pub(crate) fn shown(&self, update: &pleach_view::Update<'_>) -> Option<DVec3> {
        let instance = update.scene.follow(&self.instance).ok()?;
        self.position(update.scene).filter(|_| update.lens.shows(update.scene, &instance))
    }
}

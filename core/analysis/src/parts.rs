//! Lists the placed parts inside instances, with their meshes still unread. The list borrows nothing from the scene.

use std::sync::{Arc, OnceLock};

use pleach_geometry::glam::DAffine3;
use pleach_geometry::{MeshHandle, Stamp};
use pleach_scene::{Instance, NodeId, Role, Scene, SceneError, Unit};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::shape::part::PartShape;

/// The most instances of parts and groups that one list may visit.
const MAX_INSTANCES: usize = 1 << 22;
const DEFAULT_TOLERANCE_MM: f64 = 0.001;

#[derive(Default)]
pub(crate) struct Parts {
    pub(crate) placed: Vec<PlacedPart>,
    /// One for each distinct list of meshes.
    pub(crate) sources: Vec<ShapeSource>,
    source_of_node: FxHashMap<NodeId, Option<usize>>,
    source_of_stamps: FxHashMap<MeshStamps, usize>,
    visited: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct PlacedPart {
    pub(crate) instance: Instance,
    pub(crate) world: DAffine3,
    pub(crate) source: usize,
}

pub(crate) type MeshStamps = SmallVec<[Stamp; 2]>;

pub(crate) struct ShapeSource {
    pub(crate) stamps: MeshStamps,
    /// A part that has these meshes, with a name for an error.
    part: (NodeId, String),
    meshes: Vec<MeshHandle>,
    shape: OnceLock<Result<PartShape, SceneError>>,
}

impl Parts {
    /// Adds the parts that have triangles, hidden ones too, through links with [`Role::Model`].
    pub(crate) fn add_inside(&mut self, scene: &Scene, top: &Instance) -> Result<(), SceneError> {
        let mut cursor = scene.walk(top)?;
        let mut is_top = true;
        while cursor.advance() {
            self.visited += 1;
            if self.visited > MAX_INSTANCES {
                return Err(SceneError::OverBudget { what: "comparing its parts" });
            }
            let link = if std::mem::take(&mut is_top) { None } else { cursor.link_id() };
            if link.map(|link| scene.link(link)).transpose()?.is_some_and(|link| link.role() != Role::Model) {
                cursor.skip_children();
            } else if cursor.node().is_part()
                && let Some(source) = self.source_of(scene, cursor.node_id())?
            {
                let world = Some(cursor.world_transform()).filter(|world| world.is_finite());
                self.placed.push(PlacedPart {
                    instance: cursor.instance(),
                    world: world.ok_or(SceneError::Overflow)?,
                    source,
                });
            }
        }
        Ok(())
    }

    fn source_of(&mut self, scene: &Scene, part: NodeId) -> Result<Option<usize>, SceneError> {
        if let Some(&known) = self.source_of_node.get(&part) {
            return Ok(known);
        }
        let node = scene.node(part)?;
        let handles = node.bodies().iter().map(|body| body.handle()).filter(|mesh| mesh.triangle_count() > 0);
        let stamps = MeshStamps::from_iter(handles.clone().map(MeshHandle::stamp));
        let mut names = [node.name()].into_iter().chain(scene.uses(part)?.map(|(_, link)| link.name()));
        let source = (!stamps.is_empty()).then(|| {
            *self.source_of_stamps.entry(stamps.clone()).or_insert_with(|| {
                let part = (part, names.find(|name| !name.is_empty()).unwrap_or_default().to_owned());
                self.sources.push(ShapeSource {
                    stamps,
                    part,
                    meshes: handles.cloned().collect(),
                    shape: OnceLock::new(),
                });
                self.sources.len() - 1
            })
        });
        self.source_of_node.insert(part, source);
        Ok(source)
    }
}

impl ShapeSource {
    /// The first call reads the meshes.
    pub(crate) fn shape(&self) -> Result<&PartShape, SceneError> {
        let load = |mesh: &MeshHandle| {
            let (part, name) = &self.part;
            let unreadable = |cause| SceneError::UnreadableMesh { part: *part, name: name.clone(), cause };
            mesh.load().map(|mesh| Arc::clone(&mesh)).map_err(unreadable)
        };
        let shape = self
            .shape
            .get_or_init(|| self.meshes.iter().map(load).collect::<Result<_, _>>().map(PartShape::new));
        shape.as_ref().map_err(Clone::clone)
    }
}

/// A scene without a unit is taken to be in millimetres.
pub(crate) fn default_tolerance(scene: &Scene) -> f64 {
    DEFAULT_TOLERANCE_MM * scene.unit().map_or(1.0, |unit| Unit::Millimeter.length_in(unit))
}

/// Searches are this much finer than their tolerance.
pub(crate) fn accuracy_for(tolerance: f64) -> f64 {
    tolerance / 4.0
}

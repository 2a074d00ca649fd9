//! Volume, mass, centroid and inertia.

use pleach_geometry::{BareSolids, MassProperties};
use rustc_hash::FxHashMap;

use super::measure::{finite, model_links};
use crate::attribute::metadata::DENSITY;
use crate::error::SceneError;
use crate::graph::{Graph, InheritedLook};
use crate::instance::{Holder, Instance};
use crate::model::{Body, MaterialId, NodeId, NodeKey, Unit};
use crate::scene::{Budget, Scene};

/// # Volume and mass
///
/// These measures are in world coordinates. They count the solids inside the instance, hidden ones included, through
/// links with [`Role::Model`](crate::Role::Model). A body with [exact geometry](pleach_geometry::Mesh::exact) is measured by its
/// surfaces, and a sheet has no volume. Any other body is a solid if its triangles are closed, alone or together with
/// other bodies of its part.
impl Scene {
    /// The volume of the solids.
    pub fn volume(&self, instance: &Instance) -> Result<f64, SceneError> {
        let volume = self.unchecked_volume_properties(instance)?.mass();
        finite(volume.is_finite(), volume)
    }

    /// The volume, centroid and inertia of the solids, all at a density of one.
    #[doc(alias("BRepGProp", "VolumeProperties"))]
    pub fn volume_properties(&self, instance: &Instance) -> Result<MassProperties, SceneError> {
        checked(self.unchecked_volume_properties(instance)?)
    }

    /// The mass of the solids in kilograms, their centre of mass, and their inertia in kilograms times the square of
    /// the scene's unit.
    ///
    /// A solid's density is the first [`DENSITY`] on its body, its part, the material of its instance, or its body's
    /// material. A solid without one is an error, and so is a scene without a unit.
    #[doc(alias("weight", "centre of gravity"))]
    pub fn mass_properties(&self, instance: &Instance) -> Result<MassProperties, SceneError> {
        let cubic_metres = self.unit().ok_or(SceneError::NoUnit)?.length_in(Unit::Meter).powi(3);
        let mut masses = Masses { scene: self, known: FxHashMap::default(), budget: Budget::new("its mass") };
        let own = masses.of(self.node_of(instance)?, &self.inherited_look_of(instance)?)?;
        checked(own.transformed(&self.world_transform(instance)?) * cubic_metres)
    }

    /// The [`mass_properties`](Self::mass_properties), or `None` for lack of a density or a unit.
    #[doc(hidden)]
    pub fn known_mass_properties(&self, instance: &Instance) -> Result<Option<MassProperties>, SceneError> {
        match self.mass_properties(instance) {
            Err(SceneError::NoDensity { .. } | SceneError::NoUnit) => Ok(None),
            other => other.map(Some),
        }
    }

    fn unchecked_volume_properties(&self, instance: &Instance) -> Result<MassProperties, SceneError> {
        let graph = &self.graph;
        let start = self.node_of(instance)?;
        let mut volumes = FxHashMap::<NodeKey, MassProperties>::default();
        for node in graph.nodes_below(start) {
            let own = solids(graph, node)?.into_iter().map(|(_, volume)| volume);
            let placed =
                model_links(graph, node).map(|link| volumes[&link.child].transformed(&link.link.transform));
            volumes.insert(node, own.chain(placed).sum());
        }
        Ok(volumes[&start].transformed(&self.world_transform(instance)?))
    }
}

fn checked(properties: MassProperties) -> Result<MassProperties, SceneError> {
    let is_finite = properties.centroid().is_none_or(|centroid| centroid.is_finite());
    finite(is_finite && properties.mass().is_finite() && properties.inertia().is_finite(), properties)
}

/// The solids of a part, each with its body or the first of its bodies.
fn solids(graph: &Graph, part: NodeKey) -> Result<Vec<(&Body, MassProperties)>, SceneError> {
    let bodies = graph.nodes[part].node.bodies().iter().map(|body| Ok((body, graph.load_mesh(part, body)?)));
    let bodies = bodies.collect::<Result<Vec<_>, SceneError>>()?;
    let bare = BareSolids::among(bodies.iter().map(|(_, mesh)| &***mesh)).solids;
    let mut solids = Vec::from_iter(bare.into_iter().map(|(set, volume)| (bodies[set[0]].0, volume)));
    solids.extend(bodies.iter().filter_map(|(body, mesh)| Some((*body, mesh.exact()?.volume_properties()?))));
    Ok(solids)
}

/// All that may say what a body is made of, strongest first.
pub(super) fn holders_of(
    part: NodeId,
    body: &Body,
    assigned: Option<MaterialId>,
) -> impl Iterator<Item = Holder> {
    let materials = assigned.into_iter().chain(body.material).map(Holder::Material);
    [Holder::Body(part, body.id), Holder::Node(part)].into_iter().chain(materials)
}

pub(super) fn density_of(
    graph: &Graph,
    part: NodeId,
    body: &Body,
    assigned: Option<MaterialId>,
) -> Option<f64> {
    let density = holders_of(part, body, assigned)
        .find_map(|holder| graph.side_tables.attribute(&holder, DENSITY.key()));
    density?.as_f64().filter(|&density| density >= 0.0)
}

/// Masses in kilograms per cubic metre times the scene's unit of volume.
struct Masses<'a> {
    scene: &'a Scene,
    /// The mass of a node that no override reaches into, under the material that is assigned to it.
    known: FxHashMap<(NodeKey, Option<MaterialId>), MassProperties>,
    budget: Budget,
}

impl Masses<'_> {
    /// Recurses once for each level of the graph, whose depth is limited.
    fn of(&mut self, node: NodeKey, inherited: &InheritedLook) -> Result<MassProperties, SceneError> {
        let graph = &self.scene.graph;
        let key = (node, inherited.look.material);
        let is_shared = inherited.is_uniform_below() || graph.nodes[node].first_child.is_none();
        if let Some(&known) = self.known.get(&key).filter(|_| is_shared) {
            return Ok(known);
        }
        let mut mass = self.of_bodies(node, inherited.look.material)?;
        for link in model_links(graph, node) {
            self.budget.spend(1, Budget::INSTANCE)?;
            mass = mass
                + self.of(link.child, &inherited.through(graph, link))?.transformed(&link.link.transform);
        }
        if is_shared {
            self.known.insert(key, mass);
        }
        Ok(mass)
    }

    fn of_bodies(&self, node: NodeKey, assigned: Option<MaterialId>) -> Result<MassProperties, SceneError> {
        let graph = &self.scene.graph;
        let part = graph.nodes[node].id;
        let mass_of = |(body, volume): (&Body, MassProperties)| {
            let density = density_of(graph, part, body, assigned);
            let name = || graph.nodes[node].node.name.clone();
            Ok(volume * density.ok_or_else(|| SceneError::NoDensity { part, name: name() })?)
        };
        solids(graph, node)?.into_iter().map(mass_of).sum()
    }
}

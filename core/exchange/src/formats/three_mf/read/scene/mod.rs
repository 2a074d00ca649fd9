//! Builds the scene from the objects that the build reaches.

mod labels;
mod meshes;
mod metadata;
mod nodes;
mod volumes;

use std::collections::HashMap;

use petgraph::graph::NodeIndex;
use pleach_scene::{Edit, MaterialId, NodeId, Scene, UpAxis};

use super::object_graph::ObjectGraph;
use super::slicer::{Settings, VolumeType};
use crate::reader::{ImportJob, MaterialTable, ReadError, WithLocation, build_scene};
use labels::{Label, labels, volumes_of};

/// The scene node that an object became, and what each link to that node must carry.
#[derive(Clone, Copy)]
struct BuiltObject<'a> {
    node: NodeId,
    /// The label of a wrapper object, which holds only one other object and collapses into a link.
    link_label: Option<&'a Label>,
    link_material: Option<MaterialId>,
    /// Whether the node is a part without any colour.
    is_uncolored: bool,
    /// The filament of the object's unpainted triangles.
    filament: u8,
}

struct Builder<'a, 'b> {
    edit: &'a mut Edit<'b>,
    job: &'a mut ImportJob,
    material_table: MaterialTable,
    /// The material index of each filament.
    filaments: Vec<Option<usize>>,
    /// The material index of each type of volume that is not printed.
    volume_materials: HashMap<VolumeType, usize>,
    built: HashMap<NodeIndex, BuiltObject<'a>>,
    triangles: usize,
    done: usize,
}

pub(super) fn build(
    objects: ObjectGraph<'_>,
    settings: &Settings,
    filament_colors: &[Option<[u8; 4]>],
    job: &mut ImportJob,
) -> Result<Scene, ReadError> {
    let ObjectGraph { materials, models, mut graph, .. } = objects;
    let mut material_table = materials.material_table;
    let filaments = volumes::add_filaments(filament_colors, &mut material_table);
    let order = petgraph::algo::toposort(&graph, None).map_err(|cycle| {
        ReadError::malformed(format!("the components form a cycle at object {}", graph[cycle.node_id()].id))
    })?;
    let labels = labels(&graph, settings);

    let root_model = &models[0].1;
    let triangles = graph.node_weights().map(|each| each.object.triangles.len()).sum();
    build_scene(Scene::new().with_unit(root_model.unit).with_up_axis(UpAxis::Z), |edit| {
        metadata::add_metadata(root_model, job, edit)?;
        let mut builder = Builder {
            edit,
            job,
            material_table,
            filaments,
            volume_materials: HashMap::new(),
            built: HashMap::new(),
            triangles,
            done: 0,
        };
        for &index in order[1..].iter().rev() {
            let reached = &mut graph[index];
            let volumes = volumes_of(reached, settings);
            let properties = &models[reached.model].1.properties;
            let built = builder.add(reached, &labels[index.index()], volumes, properties);
            builder.built.insert(index, built.at("object", reached.id)?);
        }
        let root = builder.edit.root();
        for item in &graph[order[0]].children {
            builder.link(root, item, builder.built[&item.object], None)?;
        }
        Ok(())
    })
}

impl Builder<'_, '_> {
    fn filament_material(&self, filament: u8) -> Option<usize> {
        *self.filaments.get(usize::from(filament).checked_sub(1)?)?
    }
}

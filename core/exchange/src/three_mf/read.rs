//! Makes a node of each object that the build reaches.

use std::collections::HashMap;

use petgraph::graph::NodeIndex;
use pleach_geometry::glam::DAffine3;
use pleach_scene::{Edit, MaterialId, NodeId, Scene, Target, UpAxis};

use super::finder::{Finder, Reached};
use super::model::{Model, Object};
use super::package::Package;
use super::properties::Properties;
use super::slicer;
use crate::import::text::quoted;
use crate::import::{Corner, Fault, Job, Locate, PARSED, Palette, Parts, Place, filled};

/// Each use holds a copy, so a longer name stays with a group.
const LONGEST_LINK_NAME: usize = 256;

/// What a component that refers to an object places.
#[derive(Clone, Copy)]
struct Made<'a> {
    node: NodeId,
    link_name: Option<&'a str>,
    link_material: Option<MaterialId>,
    /// Whether it is a part without any colour.
    is_bare: bool,
}

struct Builder<'a, 'b> {
    edit: &'a mut Edit<'b>,
    job: &'a mut Job,
    palette: Palette,
    made: HashMap<NodeIndex, Made<'a>>,
    triangles: usize,
    done: usize,
}

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Scene, Fault> {
    let Finder { mut package, paints, models, mut graph, .. } = Finder::run(Package::open(bytes)?, job)?;
    let slicer_names = slicer::names(&mut package, job);
    if let unused @ 1.. = models.iter().map(|(_, model)| model.objects.len()).sum::<usize>() {
        job.warnings.add(format!("objects that the build does not use are left out: {unused}"));
    }
    let order = petgraph::algo::toposort(&graph, None).map_err(|cycle| {
        Fault::malformed(format!("the components form a cycle at object {}", graph[cycle.node_id()].id))
    })?;
    let name = |each: &Reached| {
        let given = slicer_names.get(&each.id).filter(|_| each.object.name.is_empty());
        given.unwrap_or(&each.object.name).clone()
    };
    let names: Vec<_> = graph.node_weights().map(name).collect();

    let (start, triangles) =
        (&models[0].1, graph.node_weights().map(|each| each.object.triangles.len()).sum());
    filled(Scene::new().with_unit(start.unit).with_up_axis(UpAxis::Z), |edit| {
        add_metadata(start, job, edit)?;
        let mut builder =
            Builder { edit, job, palette: paints.palette, made: HashMap::new(), triangles, done: 0 };
        for &index in order[1..].iter().rev() {
            let reached = &mut graph[index];
            let made = builder.add(reached, &names[index.index()], &models[reached.model].1.properties);
            builder.made.insert(index, made.at("object", reached.id)?);
        }
        builder.link_all(builder.edit.root(), &graph[order[0]].children, None)
    })
}

impl<'a> Builder<'a, '_> {
    fn add(
        &mut self,
        Reached { object, children, .. }: &mut Reached,
        name: &'a str,
        properties: &Properties,
    ) -> Result<Made<'a>, Fault> {
        let of = |node, is_bare| Made { node, link_name: None, link_material: None, is_bare };
        let is_bare = object.triangles.iter().all(|triangle| triangle.properties.is_none());
        let part = self.add_part(object, name, properties)?;
        if let (Some(part), []) = (part, &children[..]) {
            return Ok(of(part, is_bare));
        }
        // The format forbids it, but SolidWorks colours the object that holds a mesh.
        let property = object.property.filter(|_| children.iter().any(|(child, _)| self.made[child].is_bare));
        let property = property.map(|[group, index]| properties.get(group, index, &mut self.job.warnings));
        let material = property.map(|own| self.palette.plain(own.paint, own.color, self.edit)).transpose()?;

        // Components have no names, so an object that only holds another stands for a named use of that.
        if let (None, &[(child, transform)]) = (part, &children[..])
            && transform == DAffine3::IDENTITY
            && let inner @ Made { link_name: None, link_material: None, .. } = self.made[&child]
            && name.len() <= LONGEST_LINK_NAME
        {
            return Ok(Made {
                link_name: Some(name),
                link_material: material,
                is_bare: inner.is_bare && material.is_none(),
                ..inner
            });
        }
        let group = self.edit.add_group(name)?;
        part.map(|part| self.edit.add_child(group, part, DAffine3::IDENTITY)).transpose()?;
        self.link_all(group, children, material)?;
        Ok(of(group, false))
    }

    /// Bare parts get the material.
    fn link_all(
        &mut self,
        group: NodeId,
        children: &[(NodeIndex, DAffine3)],
        material: Option<MaterialId>,
    ) -> Result<(), Fault> {
        for (child, transform) in children {
            let Made { node, link_name, link_material, is_bare } = self.made[child];
            let link = self.edit.add_child(group, node, *transform)?;
            if let Some(name) = link_name {
                self.edit.rename_link(link, name)?;
            }
            if let Some(material) = link_material.or(material.filter(|_| is_bare)) {
                self.edit.assign_material([link], material)?;
            }
        }
        Ok(())
    }

    fn add_part(
        &mut self,
        object: &mut Object,
        name: &str,
        properties: &Properties,
    ) -> Result<Option<NodeId>, Fault> {
        let at = |done: usize| PARSED + (1.0 - PARSED) * done as f64 / self.triangles.max(1) as f64;
        let stage = at(self.done)..at(self.done + object.triangles.len());
        self.done += object.triangles.len();

        let mut parts = Parts::default();
        parts.positions = std::mem::take(&mut object.positions);
        for triangle in std::mem::take(&mut object.triangles) {
            let own = triangle
                .properties
                .map(|(group, all)| all.map(|index| properties.get(group, index, &mut self.job.warnings)));
            let own = own.unwrap_or_default();
            let corners = [0, 1, 2].map(|at| Corner {
                color: own[at].color,
                uv: own[at].uv,
                ..Corner::at(triangle.vertices[at])
            });
            parts.add_polygon(Place { part: 0, paint: own[0].paint }, &corners)?;
        }
        let bodies = parts.finish(1, stage, &mut self.palette, self.job, self.edit)?.remove(0);
        Ok((!bodies.is_empty()).then(|| self.edit.add_part(name, bodies)).transpose()?)
    }
}

fn add_metadata(model: &Model, job: &mut Job, edit: &mut Edit<'_>) -> Result<(), Fault> {
    for (name, value) in model.metadata.iter().filter(|(_, value)| !value.is_empty()) {
        if name == "Title" {
            edit.rename_node(edit.root(), value)?;
        } else if edit.set_attribute(Target::Document, &format!("3mf:{name}"), value.as_str()).is_err() {
            job.warnings.add(format!("the metadata {} is left out", quoted(name.as_bytes())));
        }
    }
    Ok(())
}

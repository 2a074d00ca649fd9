//! Makes a node of each definition.

use petgraph::graph::DiGraph;
use petgraph::visit::{DfsPostOrder, Walker};
use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Color, Material};
use pleach_nurbs::Tolerance;
use pleach_scene::{Edit, LinkId, MaterialId, NodeId, Role, Target};
use rustc_hash::FxHashMap;

use super::annotations::{self, Nodes};
use super::bodies::{Materials, add_part};
use super::construction;
use super::meshes::MeshedBody;
use crate::formats::header_comment;
use crate::formats::step::read::model::{Definition, OccurrenceStyle, StepModel};
use crate::product_data::ProductData;
use crate::reader::{ImportJob, ReadError};
use crate::warnings::Warnings;

/// How many faces one warning names.
const MAX_FACES_PER_WARNING: usize = 10;
const CONSTRUCTION_COLOR: u32 = 0xc08a3e;

struct Builder<'a, 'b> {
    edit: &'a mut Edit<'b>,
    meshed: &'a [MeshedBody],
    materials: Materials,
    construction_material: Option<MaterialId>,
    tolerance: Tolerance,
    /// The size of the largest body.
    model_size: f64,
    /// The node of each definition, and the link of each of its components.
    built: FxHashMap<usize, (NodeId, Vec<LinkId>)>,
    nodes: FxHashMap<usize, Nodes>,
    /// One link to each node, for finding an instance of it.
    parent_link: FxHashMap<NodeId, (NodeId, LinkId)>,
}

pub(crate) fn build(
    model: &StepModel,
    meshed: &[MeshedBody],
    tolerance: Tolerance,
    job: &mut ImportJob,
    edit: &mut Edit<'_>,
) -> Result<(), ReadError> {
    // Products without any shape represent raw stock or documents.
    let roots =
        Vec::from_iter(model.roots.iter().copied().filter(|&root| !model.definitions[root].is_empty()));
    let order = children_first(model, &roots)?;
    warn_of_defects(order.iter().map(|&at| &model.definitions[at]), meshed, &mut job.warnings);

    header_comment::read_notices(model.description.iter().map(String::as_str), edit)?;
    let root = edit.root();
    let mut builder = Builder {
        edit,
        meshed,
        materials: Materials::default(),
        construction_material: None,
        tolerance,
        model_size: largest_size(meshed.iter()).unwrap_or(1.0),
        built: FxHashMap::default(),
        nodes: FxHashMap::default(),
        parent_link: FxHashMap::default(),
    };
    for (done, &at) in order.iter().enumerate() {
        job.progress.report(done, order.len())?;
        let definition = &model.definitions[at];
        let name =
            if definition.name.is_empty() && roots.contains(&at) { &job.stem } else { &definition.name };
        // The group of a single top-level product is the scene's root.
        let part = add_part(builder.edit, &mut builder.materials, definition, name, meshed)?;
        let built = builder.add(definition, name, part, (roots == [at]).then_some(root))?;
        let owner = part.filter(|_| definition.components.is_empty()).unwrap_or(built.0);
        builder.nodes.insert(at, Nodes { part, owner });
        builder.built.insert(at, built);
    }
    for node in Vec::from_iter(roots.iter().map(|at| builder.built[at].0).filter(|&node| node != root)) {
        builder.link(root, node, DAffine3::IDENTITY)?;
    }
    for occurrence in &model.occurrence_styles {
        builder.apply_style(occurrence)?;
    }
    annotations::add(model, meshed, &builder.nodes, job, builder.edit)
}

fn largest_size<'a>(bodies: impl Iterator<Item = &'a MeshedBody>) -> Option<f64> {
    bodies.flat_map(|body| &body.meshes).map(|mesh| mesh.bounds().aabb().size().length()).reduce(f64::max)
}

/// The definitions that the roots reach, children before their parents.
fn children_first(model: &StepModel, roots: &[usize]) -> Result<Vec<usize>, ReadError> {
    let top = model.definitions.len() as u32;
    let components = (0..).zip(&model.definitions).flat_map(|(at, definition)| {
        definition.components.iter().map(move |each| (at, each.definition as u32))
    });
    let mut graph = DiGraph::<(), ()>::with_capacity(0, 0);
    for _ in 0..=top {
        graph.add_node(());
    }
    graph.extend_with_edges(components.chain(roots.iter().map(|&root| (top, root as u32))));
    petgraph::algo::toposort(&graph, None).map_err(|cycle| {
        let name = model.definitions[cycle.node_id().index()].label();
        ReadError::malformed(format!("the assembly {name} holds itself"))
    })?;
    let reached = DfsPostOrder::new(&graph, top.into()).iter(&graph).map(|node| node.index());
    Ok(reached.filter(|&at| at < top as usize).collect())
}

/// The totals come first, since the number of warnings is limited.
fn warn_of_defects<'a>(
    definitions: impl Iterator<Item = &'a Definition>,
    meshed: &[MeshedBody],
    warnings: &mut Warnings,
) {
    let failed_faces: usize = meshed.iter().map(|body| body.failed_faces.len()).sum();
    let open_solids = meshed.iter().filter(|body| body.is_open_solid).count();
    if failed_faces > 0 {
        warnings.add_first(format!("faces that could not be meshed are left out: {failed_faces}"));
    }
    if open_solids > 0 {
        warnings.add_first(format!("solids that are not closed add no volume: {open_solids}"));
    }
    let listed = |names: Vec<String>| {
        let more = names.len().saturating_sub(MAX_FACES_PER_WARNING);
        names[..names.len() - more].join(", ")
            + &if more > 0 { format!(" and {more} more") } else { String::new() }
    };
    for definition in definitions {
        let name = definition.label();
        for MeshedBody { body, is_open_solid, failed_faces, rough_faces, .. } in
            definition.bodies.iter().map(|&body| &meshed[body])
        {
            if !failed_faces.is_empty() {
                let faces =
                    listed(failed_faces.iter().map(|(face, cause)| format!("#{face} ({cause})")).collect());
                warnings.add(format!("{name}: these faces could not be meshed: {faces}"));
            }
            if !rough_faces.is_empty() {
                let faces = listed(rough_faces.iter().map(|face| format!("#{face}")).collect());
                warnings.add(format!("{name}: these faces are not within the tolerance: {faces}"));
            }
            if *is_open_solid {
                warnings.add(format!("{name}: the solid #{} is not closed", body.id));
            }
        }
    }
}

impl Builder<'_, '_> {
    fn add(
        &mut self,
        definition: &Definition,
        name: &str,
        part: Option<NodeId>,
        group: Option<NodeId>,
    ) -> Result<(NodeId, Vec<LinkId>), ReadError> {
        let construction = self.add_construction(definition)?;
        let is_assembly = !definition.components.is_empty();
        if let Some(part) = part {
            let ProductData { material, density, .. } = definition.data.clone();
            let of_solids = ProductData { material, density, ..ProductData::default() };
            if is_assembly { &of_solids } else { &definition.data }.set_on(self.edit, part)?;
            if !is_assembly && construction.is_none() {
                return Ok((part, Vec::new()));
            }
        }
        let group = match group {
            Some(root) => self.edit.rename_node(root, name).map(|()| root)?,
            None => self.edit.add_group(name)?,
        };
        if let Some(part) = part {
            self.link(group, part, DAffine3::IDENTITY)?;
        }
        if is_assembly || part.is_none() {
            definition.data.set_on(self.edit, group)?;
        }
        let mut links = Vec::new();
        for each in &definition.components {
            let link = self.link(group, self.built[&each.definition].0, each.transform)?;
            if !each.name.is_empty() {
                self.edit.rename_link(link, &each.name)?;
            }
            if let Some(data) = &each.data {
                data.set_on(self.edit, link)?;
            }
            links.push(link);
        }
        if let Some(construction) = construction {
            let link = self.link(group, construction, DAffine3::IDENTITY)?;
            self.edit.set_role([link], Role::Construction)?;
        }
        Ok((group, links))
    }

    /// The part that holds a definition's curves, axes and points, if it has any.
    fn add_construction(&mut self, definition: &Definition) -> Result<Option<NodeId>, ReadError> {
        if definition.construction.is_empty() {
            return Ok(None);
        }
        let own = largest_size(definition.bodies.iter().map(|&body| &self.meshed[body]));
        let material = match self.construction_material {
            Some(known) => known,
            None => *self
                .construction_material
                .insert(self.edit.add_material(Material::unlit(Color::hex(CONSTRUCTION_COLOR)))?),
        };
        let bodies = construction::bodies(
            &definition.construction,
            own.unwrap_or(self.model_size),
            self.tolerance,
            material,
        )?;
        let part =
            (!bodies.is_empty()).then(|| self.edit.add_part("Construction geometry", bodies)).transpose()?;
        self.edit.set_visible(part.filter(|_| definition.is_hidden), false)?;
        Ok(part)
    }

    fn link(&mut self, group: NodeId, child: NodeId, transform: DAffine3) -> Result<LinkId, ReadError> {
        let link = self.edit.add_child(group, child, transform)?;
        self.parent_link.insert(child, (group, link));
        Ok(link)
    }

    fn apply_style(
        &mut self,
        OccurrenceStyle { path, color, is_hidden }: &OccurrenceStyle,
    ) -> Result<(), ReadError> {
        let Some(&(owner, _)) = self.built.get(&path[0].0) else { return Ok(()) };
        let within = Vec::from_iter(path.iter().map(|(definition, at)| self.built[definition].1[*at]));
        let target = match within[..] {
            [link] => Target::Link(link),
            _ => {
                let above = std::iter::successors(self.parent_link.get(&owner), |(group, _)| {
                    self.parent_link.get(group)
                });
                let above = Vec::from_iter(above.map(|&(_, link)| link));
                Target::Within(owner, self.edit.instance(above.iter().rev().chain(&within))?)
            }
        };
        if color.is_some() {
            let material = self.materials.get(self.edit, *color, true)?;
            self.edit.assign_material([target.clone()], material)?;
        }
        Ok(self.edit.set_visible(is_hidden.then_some(target), false)?)
    }
}

//! Makes a node of each definition.

use petgraph::graph::DiGraph;
use petgraph::visit::{DfsPostOrder, Walker};
use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Color, Material};
use pleach_scene::metadata::PART_NUMBER;
use pleach_scene::{Body, Edit, LinkId, MaterialId, NodeId, Target};
use rustc_hash::FxHashMap;

use super::meshes::MeshedBody;
use crate::formats::step::read::model::{Definition, OccurrenceStyle, Rgba, StepModel};
use crate::reader::{ImportJob, ReadError};
use crate::warnings::Warnings;

/// How many faces one warning names.
const MAX_FACES_PER_WARNING: usize = 10;

struct Builder<'a, 'b> {
    edit: &'a mut Edit<'b>,
    meshed: &'a [MeshedBody],
    /// Keyed by the colour, and whether the material is two-sided.
    materials: FxHashMap<(Option<Rgba>, bool), MaterialId>,
    /// The node of each definition, and the link of each of its components.
    built: FxHashMap<usize, (NodeId, Vec<LinkId>)>,
    /// One link to each node, for finding an instance of it.
    parent_link: FxHashMap<NodeId, (NodeId, LinkId)>,
}

pub(crate) fn build(
    model: &StepModel,
    meshed: &[MeshedBody],
    job: &mut ImportJob,
    edit: &mut Edit<'_>,
) -> Result<(), ReadError> {
    // Products without any shape represent raw stock or documents.
    let roots =
        Vec::from_iter(model.roots.iter().copied().filter(|&root| !model.definitions[root].is_empty()));
    let order = children_first(model, &roots)?;
    warn_of_defects(order.iter().map(|&at| &model.definitions[at]), meshed, &mut job.warnings);

    let root = edit.root();
    let mut builder = Builder {
        edit,
        meshed,
        materials: FxHashMap::default(),
        built: FxHashMap::default(),
        parent_link: FxHashMap::default(),
    };
    for (done, &at) in order.iter().enumerate() {
        job.progress.report(done, order.len())?;
        let definition = &model.definitions[at];
        let name =
            if definition.name.is_empty() && roots.contains(&at) { &job.stem } else { &definition.name };
        // A single top-level assembly becomes the scene's root.
        let built = builder.add(
            definition,
            name,
            (roots == [at] && !definition.components.is_empty()).then_some(root),
        )?;
        if !definition.part_number.is_empty() {
            builder.edit.set_attribute(built.0, PART_NUMBER.key(), definition.part_number.as_str())?;
        }
        builder.built.insert(at, built);
    }
    for node in Vec::from_iter(roots.iter().map(|at| builder.built[at].0).filter(|&node| node != root)) {
        builder.link(root, node, DAffine3::IDENTITY)?;
    }
    for occurrence in &model.occurrence_styles {
        builder.apply_style(occurrence)?;
    }
    Ok(())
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
        for MeshedBody { id, is_open_solid, failed_faces, rough_faces, .. } in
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
                warnings.add(format!("{name}: the solid #{id} is not closed"));
            }
        }
    }
}

impl Builder<'_, '_> {
    fn add(
        &mut self,
        definition: &Definition,
        name: &str,
        group: Option<NodeId>,
    ) -> Result<(NodeId, Vec<LinkId>), ReadError> {
        let mut bodies = Vec::new();
        for body in definition.bodies.iter().map(|&body| &self.meshed[body]) {
            for (color, mesh) in &body.meshes {
                bodies.push(Body::new(mesh.clone(), self.material(*color, !body.is_closed)?));
            }
        }
        let part = if bodies.is_empty() { None } else { Some(self.edit.add_part(name, bodies)?) };
        self.edit.set_visible(part.filter(|_| definition.is_hidden), false)?;
        if let (Some(part), []) = (part, &definition.components[..]) {
            return Ok((part, Vec::new()));
        }
        let group = match group {
            Some(root) => self.edit.rename_node(root, name).map(|()| root)?,
            None => self.edit.add_group(name)?,
        };
        if let Some(part) = part {
            self.link(group, part, DAffine3::IDENTITY)?;
        }
        let mut links = Vec::new();
        for each in &definition.components {
            let link = self.link(group, self.built[&each.definition].0, each.transform)?;
            if !each.name.is_empty() {
                self.edit.rename_link(link, &each.name)?;
            }
            links.push(link);
        }
        Ok((group, links))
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
            let material = self.material(*color, true)?;
            self.edit.assign_material([target.clone()], material)?;
        }
        Ok(self.edit.set_visible(is_hidden.then_some(target), false)?)
    }

    fn material(&mut self, color: Option<Rgba>, is_two_sided: bool) -> Result<MaterialId, ReadError> {
        if let Some(&known) = self.materials.get(&(color, is_two_sided)) {
            return Ok(known);
        }
        let mut material =
            color.map_or_else(Material::default, |color| Material::new(Color::from_srgb8(color)));
        material.two_sided = is_two_sided;
        let id = self.edit.add_material(material)?;
        self.materials.insert((color, is_two_sided), id);
        Ok(id)
    }
}

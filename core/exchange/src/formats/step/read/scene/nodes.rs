//! Makes a node of each definition.

use petgraph::graph::DiGraph;
use petgraph::visit::{DfsPostOrder, Walker};
use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Color, Material};
use pleach_scene::metadata::PART_NUMBER;
use pleach_scene::{Body, Edit, LinkId, MaterialId, NodeId, Target};
use rustc_hash::FxHashMap;

use super::meshes::Meshed;
use crate::formats::step::read::model::{Definition, Model, Occurrence, Paint};
use crate::reader::{Fault, Job};
use crate::warnings::Warnings;

/// How many faces one warning names.
const MAX_NAMED: usize = 10;

struct Builder<'a, 'b> {
    edit: &'a mut Edit<'b>,
    meshed: &'a [Meshed],
    /// By the paint, and whether the back is seen.
    materials: FxHashMap<(Option<Paint>, bool), MaterialId>,
    /// The node of each definition, and the link of each of its uses.
    made: FxHashMap<usize, (NodeId, Vec<LinkId>)>,
    /// One link to each node, for finding an instance of it.
    placed_by: FxHashMap<NodeId, (NodeId, LinkId)>,
}

pub(crate) fn build(
    model: &Model,
    meshed: &[Meshed],
    job: &mut Job,
    edit: &mut Edit<'_>,
) -> Result<(), Fault> {
    // Products without any shape stand for stock and documents.
    let roots =
        Vec::from_iter(model.roots.iter().copied().filter(|&root| !model.definitions[root].is_empty()));
    let order = children_first(model, &roots)?;
    report(order.iter().map(|&at| &model.definitions[at]), meshed, &mut job.warnings);

    let root = edit.root();
    let mut builder = Builder {
        edit,
        meshed,
        materials: FxHashMap::default(),
        made: FxHashMap::default(),
        placed_by: FxHashMap::default(),
    };
    for (done, &at) in order.iter().enumerate() {
        job.progress.step(done, order.len())?;
        let definition = &model.definitions[at];
        let name =
            if definition.name.is_empty() && roots.contains(&at) { &job.stem } else { &definition.name };
        // An assembly that is all there is becomes the root itself.
        let made =
            builder.add(definition, name, (roots == [at] && !definition.uses.is_empty()).then_some(root))?;
        if !definition.number.is_empty() {
            builder.edit.set_attribute(made.0, PART_NUMBER.key(), definition.number.as_str())?;
        }
        builder.made.insert(at, made);
    }
    for node in Vec::from_iter(roots.iter().map(|at| builder.made[at].0).filter(|&node| node != root)) {
        builder.link(root, node, DAffine3::IDENTITY)?;
    }
    model.occurrences.iter().try_for_each(|occurrence| builder.style(occurrence))
}

/// What the roots reach.
fn children_first(model: &Model, roots: &[usize]) -> Result<Vec<usize>, Fault> {
    let top = model.definitions.len() as u32;
    let uses = (0..)
        .zip(&model.definitions)
        .flat_map(|(at, definition)| definition.uses.iter().map(move |each| (at, each.definition as u32)));
    let mut graph = DiGraph::<(), ()>::with_capacity(0, 0);
    (0..=top).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(uses.chain(roots.iter().map(|&root| (top, root as u32))));
    petgraph::algo::toposort(&graph, None).map_err(|cycle| {
        let name = model.definitions[cycle.node_id().index()].label();
        Fault::malformed(format!("the assembly {name} holds itself"))
    })?;
    let reached = DfsPostOrder::new(&graph, top.into()).iter(&graph).map(|node| node.index());
    Ok(reached.filter(|&at| at < top as usize).collect())
}

/// The total comes first, since the list of warnings has an end.
fn report<'a>(definitions: impl Iterator<Item = &'a Definition>, meshed: &[Meshed], warnings: &mut Warnings) {
    let (lost, leaks) =
        meshed.iter().fold((0, 0), |sum, body| (sum.0 + body.lost.len(), sum.1 + usize::from(body.leaks)));
    if lost > 0 {
        warnings.add_first(format!("faces that could not be meshed are left out: {lost}"));
    }
    if leaks > 0 {
        warnings.add_first(format!("solids that are not closed add no volume: {leaks}"));
    }
    let listed = |names: Vec<String>| {
        let more = names.len().saturating_sub(MAX_NAMED);
        names[..names.len() - more].join(", ")
            + &if more > 0 { format!(" and {more} more") } else { String::new() }
    };
    for definition in definitions {
        let name = definition.label();
        for Meshed { id, leaks, lost, rough, .. } in definition.bodies.iter().map(|&body| &meshed[body]) {
            if !lost.is_empty() {
                let faces = listed(lost.iter().map(|(face, cause)| format!("#{face} ({cause})")).collect());
                warnings.add(format!("{name}: these faces could not be meshed: {faces}"));
            }
            if !rough.is_empty() {
                let faces = listed(rough.iter().map(|face| format!("#{face}")).collect());
                warnings.add(format!("{name}: these faces are not within the tolerance: {faces}"));
            }
            if *leaks {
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
    ) -> Result<(NodeId, Vec<LinkId>), Fault> {
        let mut bodies = Vec::new();
        for body in definition.bodies.iter().map(|&body| &self.meshed[body]) {
            for (paint, mesh) in &body.meshes {
                bodies.push(Body::new(mesh.clone(), self.material(*paint, !body.is_closed)?));
            }
        }
        let part = (!bodies.is_empty()).then(|| self.edit.add_part(name, bodies)).transpose()?;
        self.edit.set_visible(part.filter(|_| definition.is_hidden), false)?;
        if let (Some(part), []) = (part, &definition.uses[..]) {
            return Ok((part, Vec::new()));
        }
        let group = match group {
            Some(root) => self.edit.rename_node(root, name).map(|()| root)?,
            None => self.edit.add_group(name)?,
        };
        part.map(|part| self.link(group, part, DAffine3::IDENTITY)).transpose()?;
        let mut links = Vec::new();
        for each in &definition.uses {
            let link = self.link(group, self.made[&each.definition].0, each.transform)?;
            if !each.name.is_empty() {
                self.edit.rename_link(link, &each.name)?;
            }
            links.push(link);
        }
        Ok((group, links))
    }

    fn link(&mut self, group: NodeId, child: NodeId, transform: DAffine3) -> Result<LinkId, Fault> {
        let link = self.edit.add_child(group, child, transform)?;
        self.placed_by.insert(child, (group, link));
        Ok(link)
    }

    fn style(&mut self, Occurrence { path, paint, is_hidden }: &Occurrence) -> Result<(), Fault> {
        let Some(&(owner, _)) = self.made.get(&path[0].0) else { return Ok(()) };
        let within = Vec::from_iter(path.iter().map(|(definition, at)| self.made[definition].1[*at]));
        let target = match within[..] {
            [link] => Target::Link(link),
            _ => {
                let above =
                    std::iter::successors(self.placed_by.get(&owner), |(group, _)| self.placed_by.get(group));
                let above = Vec::from_iter(above.map(|&(_, link)| link));
                Target::Within(owner, self.edit.instance(above.iter().rev().chain(&within))?)
            }
        };
        if paint.is_some() {
            let material = self.material(*paint, true)?;
            self.edit.assign_material([target.clone()], material)?;
        }
        Ok(self.edit.set_visible(is_hidden.then_some(target), false)?)
    }

    fn material(&mut self, paint: Option<Paint>, shows_back: bool) -> Result<MaterialId, Fault> {
        if let Some(&known) = self.materials.get(&(paint, shows_back)) {
            return Ok(known);
        }
        let mut material =
            paint.map_or_else(Material::default, |paint| Material::new(Color::from_srgb8(paint)));
        material.two_sided = shows_back;
        let id = self.edit.add_material(material)?;
        self.materials.insert((paint, shows_back), id);
        Ok(id)
    }
}

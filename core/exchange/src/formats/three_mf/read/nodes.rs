//! Makes a node of each object that the build reaches.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use petgraph::graph::{DiGraph, NodeIndex};
use pleach_geometry::glam::DAffine3;
use pleach_geometry::{Color, Material};
use pleach_scene::metadata::{LICENSE, PART_NUMBER};
use pleach_scene::{Body, Edit, LinkId, MaterialId, NodeId, Role, Scene, Target, UpAxis};

use super::materials::Properties;
use super::model::{Model, Object};
use super::object_graph::{Component, Finder, Reached};
use super::package::Package;
use super::slicer::{self, Purpose, Settings, Volume};
use crate::formats::three_mf::{APPLICATION, NOTICES, ROOT_NUMBER};
use crate::reader::text::quoted;
use crate::reader::{Corner, Fault, Job, Locate, PARSED, Palette, Parts, Place, filled};

/// Each use holds a copy, so a longer name stays with a group.
const LONGEST_LINK_NAME: usize = 256;

/// What a component that refers to an object places.
#[derive(Clone, Copy)]
struct Made<'a> {
    node: NodeId,
    /// What an object says that only holds another, and has become a link to that.
    link_label: Option<&'a Label>,
    link_material: Option<MaterialId>,
    /// Whether it is a part without any colour.
    is_bare: bool,
    /// The filament that it has where it is not painted.
    filament: u8,
}

/// What the model and the slicer say about an object.
#[derive(Default)]
struct Label {
    name: String,
    part_number: String,
    /// From 1, or 0 for none.
    filament: u8,
}

struct Builder<'a, 'b> {
    edit: &'a mut Edit<'b>,
    job: &'a mut Job,
    palette: Palette,
    /// The paint of each filament.
    filaments: Vec<Option<usize>>,
    /// The paint of each kind of volume that is not printed.
    helpers: HashMap<Purpose, usize>,
    made: HashMap<NodeIndex, Made<'a>>,
    triangles: usize,
    done: usize,
}

pub(crate) fn read(bytes: &[u8], job: &mut Job) -> Result<Scene, Fault> {
    let Finder { mut package, paints, models, mut graph, .. } = Finder::run(Package::open(bytes)?, job)?;
    let settings = Settings::read(&mut package, job)?;
    let mut palette = paints.palette;
    let filaments = (1..).zip(slicer::filament_colors(&mut package, job)).map(|(number, color)| {
        color.map(|[red, green, blue, _]| {
            palette.add(named(&format!("Filament {number}"), [red, green, blue, u8::MAX]))
        })
    });
    let filaments = filaments.collect();
    if let unused @ 1.. = models.iter().map(|(_, model)| model.objects.len()).sum::<usize>() {
        job.warnings.add(format!("objects that the build does not use are left out: {unused}"));
    }
    let order = petgraph::algo::toposort(&graph, None).map_err(|cycle| {
        Fault::malformed(format!("the components form a cycle at object {}", graph[cycle.node_id()].id))
    })?;
    let labels = labels(&graph, &settings);

    let start = &models[0].1;
    let triangles = graph.node_weights().map(|each| each.object.triangles.len()).sum();
    let is_own = start.metadata.iter().any(|(name, value)| name == "Application" && value == APPLICATION);
    job.has_read_all = is_own && package.is_plain();
    filled(Scene::new().with_unit(start.unit).with_up_axis(UpAxis::Z), |edit| {
        add_metadata(start, job, edit)?;
        let (helpers, made) = Default::default();
        let mut builder = Builder { edit, job, palette, filaments, helpers, made, triangles, done: 0 };
        for &index in order[1..].iter().rev() {
            let reached = &mut graph[index];
            let volumes = volumes_of(reached, &settings);
            let properties = &models[reached.model].1.properties;
            let made = builder.add(reached, &labels[index.index()], volumes, properties);
            builder.made.insert(index, made.at("object", reached.id)?);
        }
        let root = builder.edit.root();
        graph[order[0]]
            .children
            .iter()
            .try_for_each(|item| builder.link(root, item, builder.made[&item.object], None).map(drop))
    })
}

/// Only the objects of the first model have any.
fn volumes_of<'a>(reached: &Reached, settings: &'a Settings) -> &'a [Volume] {
    if reached.model == 0 { settings.volumes(reached.id) } else { &[] }
}

/// The volume that each component is, if the slicer lists it. An object may use another several times.
fn matched<'a>(components: &[Component], volumes: &'a [Volume]) -> Vec<Option<&'a Volume>> {
    let mut by_id = HashMap::<_, VecDeque<_>>::new();
    volumes.iter().for_each(|volume| by_id.entry(volume.id).or_default().push_back(volume));
    components.iter().map(|component| by_id.get_mut(&Some(component.id))?.pop_front()).collect()
}

/// For each object. One that is a volume of others takes after the first of those.
fn labels(graph: &DiGraph<Reached, ()>, settings: &Settings) -> Vec<Label> {
    let mut listed = Vec::from_iter(graph.node_weights().map(|each| settings.object(each.id)));
    for parent in graph.node_weights().skip(1).collect::<Vec<_>>().into_iter().rev() {
        for (component, volume) in
            parent.children.iter().zip(matched(&parent.children, volumes_of(parent, settings)))
        {
            listed[component.object.index()] = volume.or(listed[component.object.index()]);
        }
    }
    let label = |(Reached { object, .. }, listed): (&Reached, Option<&Volume>)| {
        let names =
            [&object.name].into_iter().chain(listed.map(|listed| &listed.name)).chain([&object.part_number]);
        Label {
            name: names.into_iter().find(|name| !name.is_empty()).cloned().unwrap_or_default(),
            part_number: object.part_number.clone(),
            // A slicer prints with its first filament unless it is told otherwise.
            filament: listed.map_or(0, |listed| listed.filament.max(1)),
        }
    };
    graph.node_weights().zip(listed).map(label).collect()
}

impl<'a> Builder<'a, '_> {
    fn add(
        &mut self,
        Reached { object, children, .. }: &mut Reached,
        label: &'a Label,
        volumes: &[Volume],
        properties: &Properties,
    ) -> Result<Made<'a>, Fault> {
        let made = |node, is_bare| Made {
            node,
            link_label: None,
            link_material: None,
            is_bare,
            filament: label.filament,
        };
        let is_bare =
            label.filament == 0 && object.triangles.iter().all(|triangle| triangle.properties.is_none());
        let mut pieces = self.add_meshes(object, label, volumes, properties)?;
        if let ([(volume, _)], []) = (&pieces[..], &children[..])
            && volume.purpose == Purpose::Printed
        {
            let part = self.edit.add_part(&label.name, pieces.remove(0).1)?;
            self.number(part, &label.part_number)?;
            return Ok(made(part, is_bare));
        }
        // The format forbids it, but SolidWorks colours the object that holds a mesh.
        let property =
            object.property.filter(|_| children.iter().any(|child| self.made[&child.object].is_bare));
        let property = property.map(|[group, index]| properties.get(group, index, &mut self.job.warnings));
        let material = property.map(|own| self.palette.plain(own.paint, own.color, self.edit)).transpose()?;
        let listed = matched(children, volumes);

        // Components have no names, so an object that only holds another stands for a named use of that.
        if let ([], [child]) = (&pieces[..], &children[..])
            && child.transform == DAffine3::IDENTITY
            && let inner @ Made { link_label: None, link_material: None, .. } = self.made[&child.object]
            && label.name.len() + label.part_number.len() <= LONGEST_LINK_NAME
            && listed[0].is_none_or(|volume| {
                volume.purpose == Purpose::Printed && volume.filament.max(1) == inner.filament
            })
        {
            // PrusaSlicer writes each further copy of an object in this way, without a name.
            let link_label = Some(label).filter(|label| !label.name.is_empty());
            return Ok(Made {
                link_label,
                link_material: material,
                is_bare: inner.is_bare && material.is_none(),
                ..inner
            });
        }
        let group = self.edit.add_group(&label.name)?;
        self.number(group, &label.part_number)?;
        let mut links = Vec::new();
        for (volume, bodies) in pieces {
            let part = self
                .edit
                .add_part(if volume.name.is_empty() { &label.name } else { &volume.name }, bodies)?;
            links.push((self.edit.add_child(group, part, DAffine3::IDENTITY)?, volume.purpose));
        }
        for (child, volume) in children.iter().zip(listed) {
            let mut made = self.made[&child.object];
            if let Some(volume) = volume {
                made = self.with_filament(made, volume.filament.max(1))?;
            }
            let link = self.link(group, child, made, material)?;
            // A mesh that several volumes share has the name of the first, so the others' go to their links.
            let name = self.edit.name_of(link)?;
            if let Some(volume) = volume.filter(|volume| !volume.name.is_empty() && volume.name != name) {
                self.edit.rename_link(link, &volume.name)?;
            }
            links.push((link, volume.map_or(Purpose::Printed, |volume| volume.purpose)));
        }
        self.mark_helpers(&links, label)?;
        Ok(made(group, false))
    }

    /// A bare part gets the material.
    fn link(
        &mut self,
        group: NodeId,
        component: &Component,
        Made { node, link_label, link_material, is_bare, .. }: Made<'_>,
        material: Option<MaterialId>,
    ) -> Result<LinkId, Fault> {
        let link = self.edit.add_child(group, node, component.transform)?;
        if let Some(label) = link_label {
            self.edit.rename_link(link, &label.name)?;
            self.number(link, &label.part_number)?;
        }
        self.number(link, &component.part_number)?;
        if let Some(material) = link_material.or(material.filter(|_| is_bare)) {
            self.edit.assign_material([link], material)?;
        }
        Ok(link)
    }

    /// A further use of a mesh, with another filament where it is not painted.
    fn with_filament(&mut self, made: Made<'a>, filament: u8) -> Result<Made<'a>, Fault> {
        let Some(paint) = self.paint_of(filament).filter(|_| filament != made.filament) else {
            return Ok(made);
        };
        let new = self.palette.plain(Some(paint), None, self.edit)?;
        let old = self.palette.plain(self.paint_of(made.filament), None, self.edit)?;
        let node = self.edit.node(made.node)?;
        if node.bodies().iter().all(|body| body.material().is_none_or(|own| own == old)) {
            return Ok(Made { link_material: Some(new), ..made });
        }
        let recolored = |body: &Body| {
            let material = body.material().filter(|&own| own != old).unwrap_or(new);
            Some(Body::new(Arc::clone(body.mesh()?), material))
        };
        let name = node.name().to_owned();
        let bodies = Vec::from_iter(node.bodies().iter().filter_map(recolored));
        Ok(Made { node: self.edit.add_part(name, bodies)?, ..made })
    }

    /// Makes construction geometry of the volumes of an object that are not printed.
    fn mark_helpers(&mut self, links: &[(LinkId, Purpose)], object: &Label) -> Result<(), Fault> {
        let printed = || links.iter().filter(|(_, purpose)| *purpose == Purpose::Printed);
        for &(link, purpose) in links {
            let Some((name, color)) = purpose.look() else { continue };
            self.job.progress.repeat();
            let paint = *self.helpers.entry(purpose).or_insert_with(|| self.palette.add(named(name, color)));
            let material = self.palette.plain(Some(paint), None, self.edit)?;
            self.edit.assign_material([link], material)?;
            self.edit.set_role([link], Role::Construction)?;

            let scene = &**self.edit;
            let cuts =
                |other| scene.link(link).and_then(|own| Ok(slicer::cuts(scene, own, scene.link(other)?)));
            if purpose == Purpose::Negative && printed().any(|&(other, _)| cuts(other) == Ok(true)) {
                let [volume, object] =
                    [scene.name_of(link)?, &object.name].map(|name| quoted(name.as_bytes()));
                self.job.warnings.add(format!(
                    "the negative volume {volume} is not cut out of {object}, which stays whole"
                ));
            }
        }
        Ok(())
    }

    /// The bodies of each volume of the object's own mesh. Triangles that the slicer does not list are one more.
    fn add_meshes(
        &mut self,
        object: &mut Object,
        label: &Label,
        volumes: &[Volume],
        properties: &Properties,
    ) -> Result<Vec<(Volume, Vec<Body>)>, Fault> {
        let at = |done: usize| PARSED + (1.0 - PARSED) * done as f64 / self.triangles.max(1) as f64;
        let stage = at(self.done)..at(self.done + object.triangles.len());
        self.done += object.triangles.len();

        let mut pieces = Vec::from_iter(volumes.iter().filter(|volume| volume.triangles.is_some()).cloned());
        pieces.sort_by_key(|piece| piece.triangles.as_ref().map(|range| *range.start()));
        let rest = pieces.len();
        pieces.push(Volume { filament: label.filament, ..Volume::default() });
        let piece_of = |triangle: u32| {
            let begun = pieces[..rest]
                .partition_point(|piece| piece.triangles.iter().any(|range| *range.start() <= triangle));
            let holds = |&at: &usize| pieces[at].triangles.iter().any(|range| range.contains(&triangle));
            begun.checked_sub(1).filter(holds).unwrap_or(rest)
        };

        let mut parts = Parts::default();
        parts.positions = std::mem::take(&mut object.positions);
        for (number, triangle) in (0..).zip(std::mem::take(&mut object.triangles)) {
            let own = triangle
                .properties
                .map(|(group, all)| all.map(|index| properties.get(group, index, &mut self.job.warnings)));
            let own = own.unwrap_or_default();
            let part = piece_of(number);
            let corners = [0, 1, 2].map(|at| Corner {
                color: own[at].color,
                uv: own[at].uv,
                ..Corner::at(triangle.vertices[at])
            });
            let painted = self.paint_of(triangle.filament);
            if triangle.filament > 0 && painted.is_none() {
                self.job
                    .warnings
                    .add("painting with filaments whose colour the file does not give is left out");
            }
            let filament = if pieces[part].filament > 0 { pieces[part].filament } else { label.filament };
            let paint = if triangle.properties.is_some() {
                own[0].paint
            } else {
                painted.or(self.paint_of(filament))
            };
            parts.add_polygon(Place { part, paint }, &corners)?;
        }
        let bodies = parts.finish(pieces.len(), stage, &mut self.palette, self.job, self.edit)?;
        Ok(pieces.into_iter().zip(bodies).filter(|(_, bodies)| !bodies.is_empty()).collect())
    }

    fn paint_of(&self, filament: u8) -> Option<usize> {
        *self.filaments.get(usize::from(filament).checked_sub(1)?)?
    }

    fn number(&mut self, target: impl Into<Target>, part_number: &str) -> Result<(), Fault> {
        if !part_number.is_empty() {
            self.edit.set_attribute(target, PART_NUMBER.key(), part_number)?;
        }
        Ok(())
    }
}

fn named(name: &str, color: [u8; 4]) -> Material {
    let mut material = Material::new(Color::from_srgb8(color));
    material.name = name.to_owned();
    material
}

fn add_metadata(model: &Model, job: &mut Job, edit: &mut Edit<'_>) -> Result<(), Fault> {
    // Bambu Studio writes an empty list for no copyright.
    for (name, value) in model.metadata.iter().filter(|(_, value)| !matches!(value.as_str(), "" | "[]")) {
        // Bambu Studio has its own name for the licence.
        if let Some((key, _)) = NOTICES.iter().chain(&[(LICENSE, "License")]).find(|(_, own)| own == name) {
            edit.set_attribute(Target::Document, key.key(), value.as_str())?;
        }
        if name == "Title" {
            edit.rename_node(edit.root(), value)?;
        } else if name == ROOT_NUMBER {
            edit.set_attribute(edit.root(), PART_NUMBER.key(), value.as_str())?;
        } else if edit.set_attribute(Target::Document, &format!("3mf:{name}"), value.as_str()).is_err() {
            job.warnings.add(format!("the metadata {} is left out", quoted(name.as_bytes())));
        }
    }
    Ok(())
}

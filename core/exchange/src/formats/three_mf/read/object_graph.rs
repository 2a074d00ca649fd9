//! Follows the build items and components through the model parts of a package.

use std::collections::{HashMap, HashSet};

use petgraph::graph::{DiGraph, NodeIndex};
use pleach_geometry::glam::{DAffine3, DVec3};

use super::materials::PackageMaterials;
use super::model::{Model, Object, ObjectRef};
use super::package::Package;
use crate::reader::text::quoted;
use crate::reader::{ImportJob, ReadError, WithLocation};

/// An object that the build reaches, or the build itself.
pub(super) struct ReachedObject {
    pub(super) model: usize,
    pub(super) id: u32,
    pub(super) object: Object,
    pub(super) children: Vec<Component>,
}

/// An [`ObjectRef`] that has been resolved.
pub(super) struct Component {
    pub(super) object: NodeIndex,
    pub(super) id: u32,
    pub(super) transform: DAffine3,
    pub(super) part_number: String,
}

pub(super) struct ObjectGraph<'a> {
    pub(super) package: Package<'a>,
    pub(super) materials: PackageMaterials,
    /// Each model part with its key. The first is the root model, which has the build.
    pub(super) models: Vec<(String, Model)>,
    by_key: HashMap<String, usize>,
    pub(super) graph: DiGraph<ReachedObject, ()>,
    reached: HashMap<(usize, u32), NodeIndex>,
}

impl<'a> ObjectGraph<'a> {
    /// The build is the first node of the graph. Objects that it does not reach stay in their models.
    pub(super) fn read(package: Package<'a>, job: &mut ImportJob) -> Result<Self, ReadError> {
        let mut objects = Self {
            package,
            materials: PackageMaterials::default(),
            models: Vec::new(),
            by_key: HashMap::new(),
            graph: DiGraph::new(),
            reached: HashMap::new(),
        };
        objects.follow_build(job)?;
        Ok(objects)
    }

    fn follow_build(&mut self, job: &mut ImportJob) -> Result<(), ReadError> {
        let start = self.package.root_model_key(job)?;
        let model = self.model(&start, job)?;
        let mut build =
            Object { components: std::mem::take(&mut self.models[model].1.items), ..Object::default() };
        if build.components.is_empty() {
            build.components = top_level_objects(&self.models[model].1);
            if !build.components.is_empty() {
                job.warnings.add("the file has no build, so its objects are shown as they are");
            }
        }
        self.graph.add_node(ReachedObject { model, id: 0, object: build, children: Vec::new() });
        let mut next = 0;
        while next < self.graph.node_count() {
            let parent = NodeIndex::new(next);
            for each in std::mem::take(&mut self.graph[parent].object.components) {
                let child = self.find_object(self.graph[parent].model, &each, job)?;
                let [inner, outer] = [child, parent].map(|index| self.models[self.graph[index].model].1.unit);
                let transform = each.transform * DAffine3::from_scale(DVec3::splat(inner.length_in(outer)));
                self.graph[parent].children.push(Component {
                    object: child,
                    id: each.object,
                    transform,
                    part_number: each.part_number,
                });
                self.graph.add_edge(parent, child, ());
            }
            next += 1;
        }
        Ok(())
    }

    fn find_object(
        &mut self,
        from: usize,
        each: &ObjectRef,
        job: &mut ImportJob,
    ) -> Result<NodeIndex, ReadError> {
        let model = each.part.as_ref().map_or(Ok(from), |part| self.model(part, job))?;
        let id = each.object;
        if let Some(&known) = self.reached.get(&(model, id)) {
            return Ok(known);
        }
        let (key, Model { objects, .. }) = &mut self.models[model];
        let missing = || ReadError::malformed(format!("there is no object {id}"));
        let object = objects.remove(&id).ok_or_else(missing).at("the part", quoted(key.as_bytes()))?;
        job.has_geometry |= !object.positions.is_empty();
        if object.triangles.is_empty() && object.components.is_empty() {
            job.warnings.add(format!("object {id} has no triangles"));
        }
        let index = self.graph.add_node(ReachedObject { model, id, object, children: Vec::new() });
        self.reached.insert((model, id), index);
        Ok(index)
    }

    fn model(&mut self, key: &str, job: &mut ImportJob) -> Result<usize, ReadError> {
        if !self.by_key.contains_key(key) {
            let materials = &mut self.materials;
            let model = self.package.parse(key, job, |xml, root, package, warnings| {
                Model::read(xml, root, package, materials, warnings)
            })?;
            self.by_key.insert(key.to_owned(), self.models.len());
            self.models.push((key.to_owned(), model));
        }
        Ok(self.by_key[key])
    }
}

/// The objects that are not a component of another.
fn top_level_objects(model: &Model) -> Vec<ObjectRef> {
    let components = model.objects.values().flat_map(|object| &object.components);
    let used =
        HashSet::<u32>::from_iter(components.filter(|each| each.part.is_none()).map(|each| each.object));
    let mut ids = Vec::from_iter(model.objects.keys().copied().filter(|id| !used.contains(id)));
    ids.sort_unstable();
    let reference =
        |object| ObjectRef { part: None, object, transform: DAffine3::IDENTITY, part_number: String::new() };
    ids.into_iter().map(reference).collect()
}

use std::collections::HashMap;
use std::sync::Arc;

use pleach_geometry::Mesh;
use pleach_scene::metadata::PART_NUMBER;
use pleach_scene::{Body, Edit, NodeId};
use rustc_hash::FxHashMap;

use super::Source;
use super::json::{self, Int};
use super::materials::Materials;
use super::pose::Pose;
use super::primitives::{Arrays, Joined, Layout};
use crate::reader::{Fault, Locate};

/// Makes one part of each glTF mesh in each pose. Bodies that differ only in their material share a mesh.
pub(super) struct Meshes {
    materials: Materials,
    /// By the mesh and the bits of its morph weights. Each node poses a skin in its own space, so those are not shared.
    parts: FxHashMap<(Int, Vec<u64>), NodeId>,
    meshes: HashMap<Vec<Arrays>, Option<Arc<Mesh>>>,
    /// The size of all primitives in the file, and of those that are done.
    all: usize,
    done: usize,
}

/// The primitives that become one body. Some exporters write one for each face, which would be a draw each.
struct Alike {
    material: Option<Int>,
    layout: Layout,
    /// Each with its number in the glTF mesh.
    primitives: Vec<(usize, Arrays)>,
}

impl Meshes {
    pub(super) fn new(file: &json::File, materials: Materials) -> Self {
        let primitives = file.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let all = primitives.filter_map(|each| Some(Arrays::of(each, file).ok()??.size(file))).sum::<usize>()
            + file.nodes.len();
        Self { materials, parts: FxHashMap::default(), meshes: HashMap::new(), all, done: 0 }
    }

    /// Counts a node, or this many indices.
    pub(super) fn advance(&mut self, source: &Source<'_>, size: usize) -> Result<(), Fault> {
        self.done += size;
        Ok(source.progress.step(self.done, self.all)?)
    }

    pub(super) fn part(
        &mut self,
        source: &mut Source<'_>,
        edit: &mut Edit<'_>,
        index: Int,
        pose: &Pose<'_>,
    ) -> Result<NodeId, Fault> {
        source.buffers.spend(pose.weights.len())?;
        let key = (index, pose.weights.iter().map(|weight| weight.to_bits()).collect());
        if let Some(&part) = self.parts.get(&key).filter(|_| !pose.has_skin()) {
            return Ok(part);
        }
        let from = index.of(&source.file.meshes, "mesh")?;
        source.buffers.spend(from.primitives.len())?;
        let mut bodies = Vec::new();
        let mut empty = Vec::new();
        for alike in group(from, source.file, &mut empty).at("mesh", index)? {
            let Some(mesh) = self.mesh(source, (from, &alike), pose, &mut empty).at("mesh", index)? else {
                continue;
            };
            let material = match alike.material {
                Some(index) => Some(self.materials.get(source, edit, index)?),
                None if alike.layout.has_colors => Some(self.materials.white(edit)?),
                None => None,
            };
            bodies.push(Body::new(mesh, material));
        }
        for number in empty {
            source.warnings.add(format!("mesh {index}: primitive {number} has nothing to draw"));
        }
        let part = edit.add_part(from.name.clone().unwrap_or_default(), bodies)?;
        if let Some(number) = &from.extras.part_number {
            edit.set_attribute(part, PART_NUMBER.key(), number.as_str())?;
        }
        self.parts.extend((!pose.has_skin()).then_some((key, part)));
        Ok(part)
    }

    fn mesh(
        &mut self,
        source: &mut Source<'_>,
        (from, alike): (&json::Mesh, &Alike),
        pose: &Pose<'_>,
        empty: &mut Vec<usize>,
    ) -> Result<Option<Arc<Mesh>>, Fault> {
        let key: Vec<_> = alike.primitives.iter().map(|&(_, arrays)| arrays).collect();
        if let Some(known) = self.meshes.get(&key).filter(|_| pose.is_plain()) {
            return Ok(known.clone());
        }
        // Half of a primitive's size counts for reading it, and half for making the mesh.
        let mut joined = Joined::default();
        let mut half = 0;
        for &(number, arrays) in &alike.primitives {
            if !joined.append(source, (&from.primitives[number], arrays), pose).at("primitive", number)? {
                empty.push(number);
            }
            half += arrays.size(source.file) / 2;
            self.advance(source, arrays.size(source.file) / 2)?;
        }
        let watch =
            |share: f64| Ok(source.progress.step(self.done + (half as f64 * share) as usize, self.all)?);
        let mesh = joined.into_mesh(alike.layout, watch)?;
        self.advance(source, half)?;
        self.meshes.extend(pose.is_plain().then(|| (key, mesh.clone())));
        Ok(mesh)
    }
}

fn group(mesh: &json::Mesh, file: &json::File, empty: &mut Vec<usize>) -> Result<Vec<Alike>, Fault> {
    let mut groups = Vec::new();
    let mut places = HashMap::new();
    for (number, primitive) in mesh.primitives.iter().enumerate() {
        let Some(arrays) = Arrays::of(primitive, file).at("primitive", number)? else {
            empty.push(number);
            continue;
        };
        let material = primitive.material;
        let layout = arrays.layout;
        let place = *places.entry((material, layout)).or_insert_with(|| {
            groups.push(Alike { material, layout, primitives: Vec::new() });
            groups.len() - 1
        });
        groups[place].primitives.push((number, arrays));
    }
    Ok(groups)
}

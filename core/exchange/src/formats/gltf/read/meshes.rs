use std::collections::HashMap;
use std::sync::Arc;

use pleach_geometry::Mesh;
use pleach_scene::{Body, Edit, NodeId};
use rustc_hash::FxHashMap;

use super::Context;
use super::json::{self, Int};
use super::materials::Materials;
use super::pose::Pose;
use super::primitives::{Layout, MergedPrimitives, PrimitiveKey};
use crate::reader::{ReadError, WithLocation};

/// Makes one part of each glTF mesh in each pose. Bodies that differ only in their material share a mesh.
pub(super) struct Meshes {
    materials: Materials,
    /// Keyed by the mesh and the bits of its morph weights. Skinned meshes are not shared, since each is posed in its
    /// node's space.
    parts: FxHashMap<(Int, Vec<u64>), NodeId>,
    meshes: HashMap<Vec<PrimitiveKey>, Option<Arc<Mesh>>>,
    /// For progress: the size of all primitives in the file, and of those that are done.
    total: usize,
    done: usize,
}

/// Primitives that are merged into one body. Some exporters write a primitive per face, which would cost a draw call
/// each.
struct PrimitiveGroup {
    material: Option<Int>,
    layout: Layout,
    /// Each primitive with its index in the glTF mesh.
    primitives: Vec<(usize, PrimitiveKey)>,
}

impl Meshes {
    pub(super) fn new(file: &json::File, materials: Materials) -> Self {
        let primitives = file.meshes.iter().flat_map(|mesh| &mesh.primitives);
        let total =
            primitives.filter_map(|each| Some(PrimitiveKey::of(each, file).ok()??.size(file))).sum::<usize>()
                + file.nodes.len();
        Self { materials, parts: FxHashMap::default(), meshes: HashMap::new(), total, done: 0 }
    }

    /// Advances the progress by one node, or by this many indices.
    pub(super) fn advance(&mut self, context: &Context<'_>, size: usize) -> Result<(), ReadError> {
        self.done += size;
        Ok(context.progress.report(self.done, self.total)?)
    }

    pub(super) fn part(
        &mut self,
        context: &mut Context<'_>,
        edit: &mut Edit<'_>,
        index: Int,
        pose: &Pose<'_>,
    ) -> Result<NodeId, ReadError> {
        context.buffers.charge(pose.weights.len())?;
        let cache_key = (index, pose.weights.iter().map(|weight| weight.to_bits()).collect());
        if !pose.has_skin()
            && let Some(&part) = self.parts.get(&cache_key)
        {
            return Ok(part);
        }
        let from = index.of(&context.file.meshes, "mesh")?;
        context.buffers.charge(from.primitives.len())?;
        let mut bodies = Vec::new();
        let mut empty = Vec::new();
        for group in group_primitives(from, context.file, &mut empty).at("mesh", index)? {
            let Some(mesh) = self.mesh(context, from, &group, pose, &mut empty).at("mesh", index)? else {
                continue;
            };
            let material = match group.material {
                Some(index) => Some(self.materials.get(context, edit, index)?),
                None if group.layout.has_colors => Some(self.materials.white(edit)?),
                None => None,
            };
            bodies.push(Body::new(mesh, material));
        }
        for number in empty {
            context.warnings.add(format!("mesh {index}: primitive {number} has nothing to draw"));
        }
        let part = edit.add_part(from.name.clone().unwrap_or_default(), bodies)?;
        if let Some(data) = &from.extras.0 {
            data.set_on(edit, part)?;
        }
        if !pose.has_skin() {
            self.parts.insert(cache_key, part);
        }
        Ok(part)
    }

    fn mesh(
        &mut self,
        context: &mut Context<'_>,
        from: &json::Mesh,
        group: &PrimitiveGroup,
        pose: &Pose<'_>,
        empty: &mut Vec<usize>,
    ) -> Result<Option<Arc<Mesh>>, ReadError> {
        let cache_key: Vec<_> = group.primitives.iter().map(|&(_, key)| key).collect();
        if pose.is_identity()
            && let Some(known) = self.meshes.get(&cache_key)
        {
            return Ok(known.clone());
        }
        // Half of a primitive's size counts for reading it, and half for making the mesh.
        let mut merged = MergedPrimitives::default();
        let mut half = 0;
        for &(number, key) in &group.primitives {
            if !merged.append(context, &from.primitives[number], key, pose).at("primitive", number)? {
                empty.push(number);
            }
            half += key.size(context.file) / 2;
            self.advance(context, key.size(context.file) / 2)?;
        }
        let on_progress = |fraction: f64| {
            Ok(context.progress.report(self.done + (half as f64 * fraction) as usize, self.total)?)
        };
        let mesh = merged.into_mesh(group.layout, on_progress)?;
        self.advance(context, half)?;
        if pose.is_identity() {
            self.meshes.insert(cache_key, mesh.clone());
        }
        Ok(mesh)
    }
}

fn group_primitives(
    mesh: &json::Mesh,
    file: &json::File,
    empty: &mut Vec<usize>,
) -> Result<Vec<PrimitiveGroup>, ReadError> {
    let mut groups = Vec::new();
    let mut group_indices = HashMap::new();
    for (number, primitive) in mesh.primitives.iter().enumerate() {
        let Some(key) = PrimitiveKey::of(primitive, file).at("primitive", number)? else {
            empty.push(number);
            continue;
        };
        let material = primitive.material;
        let layout = key.layout;
        let group_index = *group_indices.entry((material, layout)).or_insert_with(|| {
            groups.push(PrimitiveGroup { material, layout, primitives: Vec::new() });
            groups.len() - 1
        });
        groups[group_index].primitives.push((number, key));
    }
    Ok(groups)
}

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use pleach_geometry::Mesh;
use pleach_scene::{Body, Edit, NodeId};
use rustc_hash::FxHashMap;

use super::Source;
use super::json::{self, Int};
use super::materials::Materials;
use super::primitives::{Arrays, Joined, Layout};
use crate::error::{Fault, Locate};

/// Makes one part of each glTF mesh. Bodies that differ only in their material share a mesh.
pub(super) struct Meshes {
    materials: Materials,
    parts: FxHashMap<Int, NodeId>,
    meshes: HashMap<Vec<Arrays>, Option<Arc<Mesh>>>,
}

/// The primitives that become one body. Some exporters write one for each face, which would be a draw each.
struct Alike {
    material: Option<Int>,
    layout: Layout,
    /// Each with its number in the glTF mesh.
    primitives: Vec<(usize, Arrays)>,
}

impl Meshes {
    pub(super) fn new(materials: Materials) -> Self {
        Self { materials, parts: FxHashMap::default(), meshes: HashMap::new() }
    }

    pub(super) fn part(
        &mut self,
        source: &mut Source<'_, '_>,
        edit: &mut Edit<'_>,
        index: Int,
    ) -> Result<NodeId, Fault> {
        if let Some(&part) = self.parts.get(&index) {
            return Ok(part);
        }
        let from = index.of(&source.file.meshes, "mesh")?;
        let (mut bodies, mut empty) = (Vec::new(), Vec::new());
        for alike in group(from, source.file, &mut empty).at("mesh", index)? {
            let Some(mesh) = self.mesh(source, &alike, &mut empty).at("mesh", index)? else { continue };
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
        self.parts.insert(index, part);
        Ok(part)
    }

    fn mesh(
        &mut self,
        source: &mut Source<'_, '_>,
        alike: &Alike,
        empty: &mut Vec<usize>,
    ) -> Result<Option<Arc<Mesh>>, Fault> {
        let unknown = match self.meshes.entry(alike.primitives.iter().map(|&(_, arrays)| arrays).collect()) {
            Entry::Occupied(known) => return Ok(known.get().clone()),
            Entry::Vacant(unknown) => unknown,
        };
        let mut joined = Joined::default();
        for &(number, arrays) in &alike.primitives {
            if !joined.append(source, arrays).at("primitive", number)? {
                empty.push(number);
            }
        }
        Ok(unknown.insert(joined.into_mesh(alike.layout)?).clone())
    }
}

fn group(mesh: &json::Mesh, file: &json::File, empty: &mut Vec<usize>) -> Result<Vec<Alike>, Fault> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for (number, primitive) in mesh.primitives.iter().enumerate() {
        let Some(arrays) = Arrays::of(primitive, file).at("primitive", number)? else {
            empty.push(number);
            continue;
        };
        let (material, layout) = (primitive.material, arrays.layout);
        let place = *places.entry((material, layout)).or_insert_with(|| {
            groups.push(Alike { material, layout, primitives: Vec::new() });
            groups.len() - 1
        });
        groups[place].primitives.push((number, arrays));
    }
    Ok(groups)
}

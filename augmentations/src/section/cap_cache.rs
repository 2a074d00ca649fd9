//! Finds the parts that a plane cuts, and caches their caps.

use std::cmp::Reverse;
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec4};
use pleach_geometry::{Aabb, Color, Material, Plane, Stamp};
use pleach_scene::SceneError;
use pleach_view::{StandIn, Update};
use rustc_hash::FxHashMap;

use super::caps::{Cap, caps};

const MAX_INSTANCES: usize = 2_000_000;
const MAX_PARTS: usize = 20_000;
const MAX_TRIANGLES: usize = 50_000_000;

#[derive(Debug, Default)]
pub(super) struct CapCache {
    /// The caps of the last update. Parts that have not moved reuse them, and so do instances that are cut alike.
    caps: FxHashMap<Key, Arc<[Cap]>>,
    pub(super) is_over_limit: bool,
}

/// The meshes of a part, and the bits of the planes in the part's local coordinates.
type Key = (Vec<Stamp>, Vec<[u64; 4]>);

impl CapCache {
    pub(super) fn update(
        &mut self,
        Update { scene, lens, .. }: &Update<'_>,
        plane: Plane,
        others: &[Plane],
        outline_color: Option<Color>,
    ) -> Result<Vec<StandIn>, SceneError> {
        let mut previous = std::mem::take(&mut self.caps);
        let mut stand_ins = Vec::new();
        let mut cursor = scene.walk(scene.root_instance())?;
        let mut instances = 0;
        let mut parts = 0;
        let mut triangles = 0;
        let outline_material = outline_color.map(|color| Arc::new(Material::unlit(color)));
        self.is_over_limit = false;
        while !self.is_over_limit && cursor.advance() {
            instances += 1;
            self.is_over_limit = instances > MAX_INSTANCES || parts > MAX_PARTS || triangles > MAX_TRIANGLES;
            let world = cursor.world_transform();
            let aabb = scene.bounds(cursor.node_id())?.aabb();
            let planes = planes_through(&aabb, &world, plane, others);
            let Some(planes) = planes.filter(|_| lens.shows(scene, &cursor.instance())) else {
                cursor.skip_children();
                continue;
            };
            let shown = cursor
                .node()
                .visible_bodies()
                .filter_map(|(index, body)| Some((index, lens.finest(body.mesh()?))));
            let (indices, meshes): (Vec<_>, Vec<_>) = shown.unzip();
            if meshes.is_empty() {
                continue;
            }
            let bits = planes.iter().map(|plane| (*plane + 0.0).to_array().map(f64::to_bits)).collect();
            let key = (meshes.iter().map(|mesh| mesh.stamp()).collect(), bits);
            let caps = self.caps.entry(key).or_insert_with_key(|key| {
                triangles += meshes.iter().map(|mesh| mesh.triangle_count()).sum::<usize>();
                previous.remove(key).unwrap_or_else(|| caps(&meshes, planes[0], &planes[1..]).into())
            });
            parts += usize::from(!caps.is_empty());
            for Cap { body, surface, outline } in caps.iter() {
                for (mesh, material) in [(surface, None), (outline, outline_material.clone())] {
                    let Some(mesh) = mesh else { continue };
                    stand_ins
                        .push_mut(
                            StandIn::new(cursor.instance(), mesh.clone(), world).with_body(indices[*body]),
                        )
                        .material = material;
                }
            }
        }
        // Where solids overlap, the cap of the smaller solid is drawn on top.
        stand_ins.sort_by_cached_key(|stand_in| {
            Reverse(stand_in.mesh.bounds().transformed(&stand_in.transform).sphere().radius.to_bits())
        });
        Ok(stand_ins)
    }
}

/// The plane, followed by the other planes that pass through a node's box, in the node's local coordinates. Returns
/// `None` if the plane misses the box, or if another plane clips the box away.
fn planes_through(aabb: &Aabb, world: &DAffine3, plane: Plane, others: &[Plane]) -> Option<Vec<DVec4>> {
    let classify = |plane: &Plane| {
        let normal = world.matrix3.transpose() * plane.normal();
        let equation = normal.extend(plane.distance_to(world.translation)) / normal.length();
        let center_distance = equation.dot(aabb.center().extend(1.0));
        let radius = equation.truncate().abs().dot(aabb.size()) * 0.5;
        // A face that lies in the plane is cut away, and needs a cap.
        (equation, center_distance - radius <= aabb.size().length() * 1e-6, center_distance + radius > 0.0)
    };
    let (local, is_cut, is_kept) = classify(&plane);
    if aabb.is_empty() || !is_cut || !is_kept {
        return None;
    }
    let mut planes = vec![local];
    for (equation, is_cut, is_kept) in others.iter().map(classify) {
        if !is_kept {
            return None;
        }
        if is_cut {
            planes.push(equation);
        }
    }
    Some(planes)
}

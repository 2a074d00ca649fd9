//! Finds the parts that a plane cuts, and keeps their caps.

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
pub(super) struct Survey {
    /// Those of the last cut. Parts that have not moved, and uses that are cut alike, share them.
    caps: FxHashMap<Key, Arc<[Cap]>>,
    pub(super) has_given_up: bool,
}

/// The meshes of a part, and the bits of the planes in its own space.
type Key = (Vec<Stamp>, Vec<[u64; 4]>);

impl Survey {
    pub(super) fn cut(
        &mut self,
        Update { scene, lens, .. }: &Update<'_>,
        plane: Plane,
        others: &[Plane],
        outline_color: Option<Color>,
    ) -> Result<Vec<StandIn>, SceneError> {
        let mut known = std::mem::take(&mut self.caps);
        let mut stand_ins = Vec::new();
        let mut cursor = scene.walk(scene.root_instance())?;
        let [mut instances, mut parts, mut triangles] = [0; 3];
        let ink = outline_color.map(|color| Arc::new(Material::unlit(color)));
        self.has_given_up = false;
        while !self.has_given_up && cursor.advance() {
            instances += 1;
            self.has_given_up = instances > MAX_INSTANCES || parts > MAX_PARTS || triangles > MAX_TRIANGLES;
            let world = cursor.world_transform();
            let aabb = scene.bounds(cursor.node_id())?.aabb();
            let planes = planes_through(&aabb, &world, plane, others);
            let Some(planes) = planes.filter(|_| lens.shows(scene, &cursor.instance())) else {
                cursor.skip_children();
                continue;
            };
            let meshes: Vec<_> = cursor.node().bodies().iter().filter_map(|body| body.mesh()).collect();
            if meshes.is_empty() {
                continue;
            }
            let bits = planes.iter().map(|plane| (*plane + 0.0).to_array().map(f64::to_bits)).collect();
            let key = (meshes.iter().map(|mesh| mesh.stamp()).collect(), bits);
            let caps = self.caps.entry(key).or_insert_with_key(|key| {
                triangles += meshes.iter().map(|mesh| mesh.triangle_count()).sum::<usize>();
                known.remove(key).unwrap_or_else(|| caps(&meshes, planes[0], &planes[1..]).into())
            });
            parts += usize::from(!caps.is_empty());
            for Cap { body, surface, outline } in caps.iter() {
                for (mesh, material) in [(surface, None), (outline, ink.clone())] {
                    let Some(mesh) = mesh else { continue };
                    stand_ins
                        .push_mut(StandIn::new(cursor.instance(), mesh.clone(), world).with_body(*body))
                        .material = material;
                }
            }
        }
        // Where solids overlap, the smaller one's cap is seen.
        stand_ins.sort_by_cached_key(|each| {
            Reverse(each.mesh.bounds().transformed(&each.transform).sphere().radius.to_bits())
        });
        Ok(stand_ins)
    }
}

/// In a node's own space: the plane, and the others that pass through its box. `None` if it has no cut that is kept.
fn planes_through(aabb: &Aabb, world: &DAffine3, plane: Plane, others: &[Plane]) -> Option<Vec<DVec4>> {
    let seen = |plane: &Plane| {
        let normal = world.matrix3.transpose() * plane.normal();
        let equation = normal.extend(plane.distance_to(world.translation)) / normal.length();
        let middle = equation.dot(aabb.center().extend(1.0));
        let reach = equation.truncate().abs().dot(aabb.size()) * 0.5;
        // A face that lies in the plane is cut away, and needs a cap.
        (equation, middle - reach <= aabb.size().length() * 1e-6, middle + reach > 0.0)
    };
    let (own, is_cut, is_kept) = seen(&plane);
    let mut planes = (!aabb.is_empty() && is_cut && is_kept).then(|| vec![own])?;
    for (equation, is_cut, is_kept) in others.iter().map(seen) {
        planes.extend(is_kept.then_some(is_cut)?.then_some(equation));
    }
    Some(planes)
}

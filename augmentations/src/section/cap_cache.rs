//! Finds the parts that a plane cuts, and caches their caps.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3, DVec4};
use pleach_geometry::{Aabb, Color, Material, Plane, Stamp};
use pleach_scene::{Instance, PlacedPart, Scene, SceneError};
use pleach_view::{Lens, StandIn, Update};
use rustc_hash::FxHashMap;

use super::caps::{Cap, caps};

const MAX_INSTANCES: usize = 200_000;
const MAX_PARTS: usize = 20_000;
const MAX_TRIANGLES: usize = 50_000_000;

#[derive(Debug, Default)]
pub(super) struct CapCache {
    /// The caps of the last update. Parts that have not moved reuse them, and so do instances that are cut alike.
    caps: FxHashMap<Key, Arc<[Cap]>>,
    pub(super) is_over_limit: bool,
    /// Whether the last update was for a moving view, and has left out caps that would hardly show.
    pub(super) lacks_small_caps: bool,
}

/// The meshes of a part, and the bits of the planes in the part's local coordinates.
type Key = (Vec<Stamp>, Vec<[u64; 4]>);

impl CapCache {
    pub(super) fn update(
        &mut self,
        Update { scene, lens, allowed_error, .. }: &Update<'_>,
        plane: Plane,
        others: &[Plane],
        outline_color: Option<Color>,
    ) -> Result<Vec<StandIn>, SceneError> {
        let mut previous = std::mem::take(&mut self.caps);
        let mut stand_ins = Vec::new();
        let mut parts = 0;
        let mut triangles = 0;
        let outline_material = outline_color.map(|color| Arc::new(Material::unlit(color)));
        self.lacks_small_caps = false;
        let (cut_parts, is_complete) = parts_at(scene, plane, others, |part| {
            let is_small = *allowed_error > 0.0
                && breadth_in_pixels(&part.aabb(), &part.world_transform(), lens) < 2.0 * allowed_error;
            self.lacks_small_caps |= is_small;
            !is_small
        })?;
        self.is_over_limit = !is_complete;
        for (instance, world) in cut_parts {
            if parts > MAX_PARTS || triangles > MAX_TRIANGLES {
                self.is_over_limit = true;
                break;
            }
            let aabb = scene.bounds(instance.node())?.aabb();
            let Some(planes) = planes_through(&aabb, &world, plane, others) else { continue };
            // A mesh that cannot be read is not drawn either.
            let shown =
                scene.node(instance.node())?.visible_bodies().filter(|_| lens.shows(scene, &instance));
            let loaded =
                shown.filter_map(|(index, _)| Some((index, scene.load_mesh(instance.node(), index).ok()?)));
            let (indices, meshes): (Vec<_>, Vec<_>) = loaded.unzip();
            let meshes = Vec::from_iter(meshes.iter().map(|mesh| lens.finest(mesh)));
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
                    let stand_in =
                        StandIn::new(instance.clone(), mesh.clone(), world).with_body(indices[*body]);
                    stand_ins.push_mut(stand_in).material = material;
                }
            }
        }
        // Where solids overlap, the cap of the smaller solid is drawn on top.
        stand_ins.sort_by_cached_key(|stand_in| {
            let radius = stand_in.mesh.bounds().transformed(&stand_in.transform).sphere().radius;
            (Reverse(radius.to_bits()), stand_in.instance.links())
        });
        Ok(stand_ins)
    }
}

/// The visible and wanted parts whose boxes may reach the plane, with their transforms, and whether those are all.
fn parts_at(
    scene: &Scene,
    plane: Plane,
    others: &[Plane],
    mut is_wanted: impl FnMut(&PlacedPart<'_>) -> bool,
) -> Result<(Vec<(Instance, DAffine3)>, bool), SceneError> {
    let margin = scene.bounds(scene.root())?.sphere().radius * 4e-6;
    let behind = Plane::new(plane.point() + plane.normal() * margin, -plane.normal())?;
    let mut parts = Vec::new();
    let searched = scene.parts_within(&[&[plane, behind], others].concat(), |part| {
        parts.extend(is_wanted(&part).then(|| (part.instance(), part.world_transform())));
        if parts.len() > MAX_INSTANCES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let is_complete = searched.is_ok() && parts.len() <= MAX_INSTANCES;
    Ok((parts, is_complete))
}

/// About the second longest side of a placed box, in the picture. No cap in the box is wider.
fn breadth_in_pixels(aabb: &Aabb, world: &DAffine3, lens: &Lens) -> f64 {
    let sides = aabb.size() * DVec3::from([world.x_axis, world.y_axis, world.z_axis].map(DVec3::length));
    let nearest = lens.depth_of(world.transform_point3(aabb.center())) - sides.length() * 0.5;
    (sides.element_sum() - sides.min_element() - sides.max_element()) / lens.pixel_size(nearest).max(0.0)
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

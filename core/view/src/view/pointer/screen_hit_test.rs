use pleach_geometry::glam::{DVec2, DVec3};
use pleach_geometry::{LocalRay, Ray, Stamp, intersect_collider};
use pleach_scene::pick_tree::hit_at;
use smallvec::SmallVec;

use super::target::PointerTarget;
use crate::augmentation::Segment;
use crate::compose::{ScreenBody, screen_bodies};
use crate::error::ViewError;
use crate::picking::{distance_to_line, is_inside, sides_of, stroke_radius};

impl PointerTarget {
    /// The topmost 2D element at a pixel that has a trigger. Elements without one let the pointer through.
    pub(crate) fn on_screen<'a>(
        segments: impl DoubleEndedIterator<Item = (Stamp, &'a Segment)>,
        pixel: DVec2,
        tolerance: f64,
    ) -> Result<Option<Self>, ViewError> {
        let point = pixel.extend(0.0);
        let ray = Ray::new(pixel.extend(0.0), DVec3::NEG_Z)?;
        for (owner, segment @ Segment { scene, .. }) in segments.rev() {
            // A segment without attributes has no triggers, so its triangles need no test.
            if scene.all_attributes().next().is_none() {
                continue;
            }
            for body in screen_bodies(segment)?.into_iter().rev() {
                let is_unclipped = pixel.cmpge(body.clip[0]).all() && pixel.cmplt(body.clip[1]).all();
                if body.is_pickable && is_unclipped && covers(&body, pixel, tolerance) {
                    let target =
                        Self::new(scene, hit_at(body.instance, body.index, point, &ray), Some(owner));
                    if !target.triggers.is_empty() {
                        return Ok(Some(target));
                    }
                }
            }
        }
        Ok(None)
    }
}

fn covers(
    ScreenBody { body, material, to_screen, .. }: &ScreenBody<'_>,
    pixel: DVec2,
    tolerance: f64,
) -> bool {
    if let Some(collider) = body.collider() {
        let above = collider.bounds().transformed(to_screen).aabb().max.z + 1.0;
        let ray = LocalRay { origin: pixel.extend(above), direction: DVec3::NEG_Z };
        return ray.inside(to_screen).is_some_and(|ray| intersect_collider(&collider, &ray).is_some());
    }
    let Some(mesh) = body.mesh() else { return false };
    let flat = |&index: &u32| {
        to_screen.transform_point3(mesh.origin() + mesh.offsets()[index as usize].as_dvec3()).truncate()
    };
    mesh.indices().chunks(mesh.topology().indices_per_element()).any(|element| {
        let corners: SmallVec<[DVec2; 3]> = element.iter().map(flat).collect();
        match stroke_radius(mesh, material) {
            None => is_inside(pixel, sides_of(&corners)),
            Some(radius) => {
                distance_to_line(pixel, corners[0], corners[corners.len() - 1]) <= tolerance.max(radius)
            }
        }
    })
}

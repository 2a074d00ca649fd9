//! Finds a point of an instance that shows, for a leader to end at.

use std::sync::Arc;

use pleach_geometry::Stamp;
use pleach_geometry::glam::{DVec2, DVec3};
use pleach_scene::{Anchor, ChangeKind, Instance};
use pleach_view::{PickOptions, Update, ViewError};
use rustc_hash::FxHashMap;

const SAMPLES_PER_MESH: usize = 64;
/// Of a group, so many instances are looked at for so many points.
const MAX_VISITED: usize = 256;
const MAX_SAMPLES: usize = 192;
/// One update tries so many points, and leaves out the labels that would need more.
const MAX_TRIED: usize = 30_000;
/// A tip should have this many pixels of its part around it.
const ROOM: f64 = 3.0;

#[derive(Debug, Default)]
pub(super) struct Tips {
    samples: FxHashMap<Stamp, Arc<[DVec3]>>,
    /// A tip stays on its point while that shows well, so that it does not jump about while the camera moves.
    last: FxHashMap<Instance, Anchor>,
    tried: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Tip {
    pub(super) pixel: DVec2,
    /// Whether it has room around it.
    pub(super) is_good: bool,
}

impl Tips {
    pub(super) fn begin(&mut self, update: &Update<'_>) {
        if update.changes.includes(ChangeKind::Structure) {
            *self = Self::default();
        }
        self.tried = 0;
    }

    /// The pixel of a point, unless something hides it. The parts of `owner` do not count as that.
    pub(super) fn at(
        &mut self,
        update: &Update<'_>,
        point: DVec3,
        owner: Option<&Instance>,
    ) -> Result<Option<DVec2>, ViewError> {
        let Update { scene, lens, .. } = *update;
        self.tried += 1;
        let Some(at) = lens.project(point).filter(|at| at.is_visible && self.tried <= MAX_TRIED) else {
            return Ok(None);
        };
        let hit = lens.pick(scene, at.pixel, &PickOptions::default().with_tolerance(0.0))?;
        // Where another part touches the point, a leader to the whole owner would seem to name that part.
        let margin = if owner.is_some() { 0.5 } else { -0.5 };
        let shows = hit.is_none_or(|hit| {
            hit.instance.ancestors().any(|each| Some(each) == owner)
                || lens.depth_of(hit.point) > at.depth + margin * lens.pixel_size(at.depth)
        });
        Ok(shows.then_some(at.pixel))
    }

    /// A point near the middle of what shows of an instance.
    pub(super) fn on(&mut self, update: &Update<'_>, instance: &Instance) -> Result<Option<Tip>, ViewError> {
        let last =
            self.last.get(instance).and_then(|anchor| update.lens.project(anchor.position(update.scene)?));
        if let Some(last) = last.filter(|last| last.is_visible)
            && covers(update, instance, last.pixel)?
            && has_room(update, instance, last.pixel)?
        {
            return Ok(Some(Tip { pixel: last.pixel, is_good: true }));
        }
        let mut shown = Vec::new();
        for (anchor, point) in self.samples_of(update, instance)? {
            self.tried += 1;
            if let Some(at) = update.lens.project(point).filter(|at| at.is_visible)
                && covers(update, instance, at.pixel)?
            {
                shown.push((at.pixel, anchor));
            }
        }
        let middle = shown.iter().map(|(pixel, _)| *pixel).sum::<DVec2>() / shown.len() as f64;
        shown.sort_by(|(a, _), (b, _)| a.distance(middle).total_cmp(&b.distance(middle)));
        for (pixel, anchor) in shown.iter().take(16) {
            if has_room(update, instance, *pixel)? {
                self.last.insert(instance.clone(), anchor.clone());
                return Ok(Some(Tip { pixel: *pixel, is_good: true }));
            }
        }
        // A pick passes through an unpickable part.
        let pixel = match (shown.first(), update.scene.look(instance)?.pickable) {
            (None, false) => self.at(update, update.scene.world_bounds(instance)?.sphere().center, None)?,
            (first, _) => first.map(|(pixel, _)| *pixel),
        };
        Ok(pixel.map(|pixel| Tip { pixel, is_good: false }))
    }

    /// Each with its position in the world.
    fn samples_of(
        &mut self,
        update: &Update<'_>,
        instance: &Instance,
    ) -> Result<Vec<(Anchor, DVec3)>, ViewError> {
        let mut all = Vec::new();
        let mut cursor = update.scene.walk(instance)?;
        for _ in (0..MAX_VISITED).take_while(|_| self.tried < MAX_TRIED) {
            if !cursor.advance() {
                break;
            }
            for mesh in cursor.node().visible_bodies().filter_map(|(_, body)| body.mesh()) {
                let samples =
                    self.samples.entry(mesh.stamp()).or_insert_with(|| match mesh.triangle_count() {
                        0 => mesh.corners().step_by(mesh.corners().len() / SAMPLES_PER_MESH + 1).collect(),
                        _ => mesh
                            .surface_samples(SAMPLES_PER_MESH)
                            .into_iter()
                            .map(|(point, _)| point)
                            .collect(),
                    });
                let (part, world) = (cursor.instance(), cursor.world_transform());
                all.extend(
                    samples
                        .iter()
                        .map(|&point| (Anchor::new(part.clone(), point), world.transform_point3(point))),
                );
            }
        }
        let step = all.len() / MAX_SAMPLES + 1;
        Ok(all.into_iter().step_by(step).collect())
    }
}

fn has_room(update: &Update<'_>, instance: &Instance, pixel: DVec2) -> Result<bool, ViewError> {
    let mut around = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter();
    around.try_fold(true, |so_far, step| Ok(so_far && covers(update, instance, pixel + step * ROOM)?))
}

fn covers(update: &Update<'_>, instance: &Instance, pixel: DVec2) -> Result<bool, ViewError> {
    let hit = update.lens.pick(update.scene, pixel, &PickOptions::default().with_tolerance(0.0))?;
    Ok(hit.is_some_and(|hit| hit.instance.ancestors().any(|each| each == instance)))
}

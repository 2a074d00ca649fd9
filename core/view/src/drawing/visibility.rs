//! Finds which pieces of a curve show, by rays at points along it. Lengths are millimetres on the page.

use pleach_geometry::glam::{DAffine3, DVec2, DVec3};
use pleach_scene::{Instance, Scene};

use super::clipping::{Area, clip_polyline};
use crate::camera::Lens;
use crate::error::ViewError;
use crate::picking::{PickOptions, Picker};

pub(super) const MILLIMETRES_PER_PIXEL: f64 = 25.4 / 96.0;

/// From one ray to the next. Something narrower may fail to hide a line.
const SAMPLE_SPACING: f64 = 0.6;
const BISECTIONS: usize = 5;
/// Rays pass on both sides of a curve, since one right on it would graze its faces and those of a part that touches.
const SIDESTEP: f64 = 0.05;
/// What is nearer by less than this hides nothing.
const DEPTH_TOLERANCE: f64 = 0.1;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Visibility {
    Visible,
    Hidden,
    /// Cut away, or beyond the area.
    Outside,
}

/// The faces that a curve lies in. They hide it only from farther than `reach`.
#[derive(Clone, Copy)]
pub(super) struct Support<'a> {
    pub(super) instance: &'a Instance,
    pub(super) faces: [Option<u64>; 2],
    pub(super) reach: f64,
    /// Where caps overlap, only the top one is hatched.
    pub(super) is_hatch: bool,
}

pub(super) struct Sight<'a> {
    pub(super) scene: &'a Scene,
    pub(super) lens: &'a Lens,
    picker: Picker<'a>,
    /// The top left corner of the lens's picture on the page.
    origin: DVec2,
    /// From the world to the page, with the depth as z.
    pub(super) to_page: DAffine3,
    to_world: DAffine3,
}

/// A polyline on the page, by its length as it is seen.
struct Track<'a> {
    points: &'a [DVec3],
    lengths: Vec<f64>,
}

impl<'a> Sight<'a> {
    pub(super) fn new(
        scene: &'a Scene,
        lens: &'a Lens,
        options: &'a PickOptions,
        origin: DVec2,
    ) -> Result<Self, ViewError> {
        let scale = MILLIMETRES_PER_PIXEL / lens.pixel_size(0.0);
        let to_page =
            DAffine3::from_translation((origin + lens.center() * MILLIMETRES_PER_PIXEL).extend(0.0))
                * DAffine3::from_scale(DVec3::new(scale, -scale, -scale))
                * lens.camera().world_to_view();
        Ok(Self {
            scene,
            lens,
            picker: Picker::new(lens, scene, options)?,
            origin,
            to_page,
            to_world: to_page.inverse(),
        })
    }

    pub(super) fn on_page(&self, pixel: DVec2) -> DVec2 {
        self.origin + pixel * MILLIMETRES_PER_PIXEL
    }

    pub(super) fn area(&self) -> Area {
        self.lens.picture().map(|corner| self.on_page(corner))
    }

    /// Splits a polyline where its visibility changes, and leaves out what is beyond the area.
    pub(super) fn split(
        &self,
        points: &[DVec3],
        support: Option<Support<'_>>,
        is_clipped: bool,
    ) -> Result<Vec<(Visibility, Vec<DVec2>)>, ViewError> {
        let mut pieces = Vec::new();
        for inside in clip_polyline(points, self.area()) {
            pieces.extend(self.split_inside(&inside, support, is_clipped)?);
        }
        Ok(pieces)
    }

    fn split_inside(
        &self,
        points: &[DVec3],
        support: Option<Support<'_>>,
        is_clipped: bool,
    ) -> Result<Vec<(Visibility, Vec<DVec2>)>, ViewError> {
        let track = Track::new(points);
        let count = (track.length() / SAMPLE_SPACING).ceil();
        if track.length() < SIDESTEP || !track.length().is_finite() {
            return Ok(Vec::new());
        }
        let step = track.length() / count;
        let visibility_at = |length: f64| {
            let (point, along) = track.at(length);
            self.visibility(point, along.perp(), support, is_clipped)
        };
        // Where an edge ends on another part, its very end tells little.
        let inset = (step * 0.25).min(2.0 * SIDESTEP);
        let places = Vec::from_iter(
            (0..=count as u32).map(|index| (f64::from(index) * step).clamp(inset, track.length() - inset)),
        );
        let mut samples = places.iter().map(|&place| visibility_at(place)).collect::<Result<Vec<_>, _>>()?;
        // A single ray that differs from its neighbours has slipped through a crack, or grazed a facet.
        for index in 1..samples.len() - 1 {
            if samples[index - 1] == samples[index + 1] && samples[index] != Visibility::Outside {
                samples[index] = samples[index - 1];
            }
        }
        let (mut pieces, mut start) = (Vec::new(), 0.0);
        for index in (1..samples.len()).filter(|&index| samples[index - 1] != samples[index]) {
            let mut range = [places[index - 1], places[index]];
            for _ in 0..BISECTIONS {
                let middle = range[0].midpoint(range[1]);
                range[usize::from(visibility_at(middle)? != samples[index - 1])] = middle;
            }
            let end = range[0].midpoint(range[1]);
            pieces.push((samples[index - 1], [std::mem::replace(&mut start, end), end]));
        }
        pieces.push((samples[samples.len() - 1], [start, track.length()]));
        // A line that dives behind an outline shows for the width of the sidestep.
        let is_stub = |[start, end]: [f64; 2]| pieces.len() > 1 && end - start < 4.0 * SIDESTEP;
        Ok(pieces
            .iter()
            .filter(|(_, range)| !is_stub(*range))
            .map(|&(own, range)| (own, track.between(range)))
            .collect())
    }

    pub(super) fn visibility(
        &self,
        point: DVec3,
        aside: DVec2,
        support: Option<Support<'_>>,
        is_clipped: bool,
    ) -> Result<Visibility, ViewError> {
        let pixel = (point.truncate() - self.origin) / MILLIMETRES_PER_PIXEL;
        let world = self.to_world.transform_point3(point);
        let millimetre = self.lens.pixel_size(0.0) / MILLIMETRES_PER_PIXEL;
        // What lies in a clip plane is drawn by the cap's outline.
        let is_cut_away = is_clipped
            && self.lens.clip_planes().iter().any(|plane| plane.distance_to(world) < 1e-3 * millimetre);
        if is_cut_away || !self.lens.contains(pixel) {
            return Ok(Visibility::Outside);
        }
        let beyond = if support.is_some_and(|own| own.is_hatch) { DEPTH_TOLERANCE } else { -DEPTH_TOLERANCE };
        for side in [SIDESTEP, -SIDESTEP] {
            let hit = self
                .picker
                .drawn_at(pixel + aside * side / MILLIMETRES_PER_PIXEL, (point.z + beyond) * millimetre)?;
            let is_own = hit.as_ref().zip(support).is_some_and(|(hit, own)| {
                let face = || Some(hit.face(self.scene.node(hit.instance.node()).ok()?)?.id);
                hit.instance == *own.instance
                    && point.z - self.lens.depth_of(hit.point) / millimetre < own.reach.max(DEPTH_TOLERANCE)
                    && (own.is_hatch || face().is_some_and(|face| own.faces.contains(&Some(face))))
            });
            if hit.is_none() || is_own {
                return Ok(Visibility::Visible);
            }
        }
        Ok(Visibility::Hidden)
    }
}

impl<'a> Track<'a> {
    fn new(points: &'a [DVec3]) -> Self {
        let mut length = 0.0;
        let lengths = points.array_windows().map(|[start, end]| {
            length += start.truncate().distance(end.truncate());
            length
        });
        Self { points, lengths: [0.0].into_iter().chain(lengths).collect() }
    }

    fn length(&self) -> f64 {
        self.lengths[self.lengths.len() - 1]
    }

    /// The point, and the unit direction on the page.
    fn at(&self, length: f64) -> (DVec3, DVec2) {
        let end = self.lengths.partition_point(|&own| own < length).clamp(1, self.points.len() - 1);
        let [from, to] = [self.points[end - 1], self.points[end]];
        let fraction = (length - self.lengths[end - 1])
            / (self.lengths[end] - self.lengths[end - 1]).max(f64::MIN_POSITIVE);
        (from.lerp(to, fraction.min(1.0)), (to - from).truncate().normalize_or(DVec2::X))
    }

    fn between(&self, [start, end]: [f64; 2]) -> Vec<DVec2> {
        let inner = self
            .points
            .iter()
            .zip(&self.lengths)
            .filter(|&(_, &own)| start < own && own < end)
            .map(|(point, _)| *point);
        [self.at(start).0].into_iter().chain(inner).chain([self.at(end).0]).map(DVec3::truncate).collect()
    }
}

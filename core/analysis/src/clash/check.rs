//! Finds the pairs of parts whose boxes meet, and compares each distinct pair once.

use std::fmt;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use pleach_geometry::glam::DAffine3;
use pleach_geometry::threads;
use pleach_geometry::{Aabb, require, require_positive};
use pleach_scene::{Instance, Instances, Scene, SceneError};
use rustc_hash::FxHashMap;

use super::classify::{Finding, classify};
use super::options::ClashOptions;
use super::report::{CheckedPart, Clash, ClashReport, PartState, ReportData};
use crate::pair::PairSpace;
use crate::parts::{Parts, PlacedPart, default_tolerance};
use crate::shape::part::PlacedShape;
use crate::spatial::near_leaves::{NearLeaves, Tree};

/// The most pairs of parts whose boxes may meet.
const MAX_PAIRS: usize = 1 << 24;
/// Two poses are the same if no point differs by more than about this share of the tolerance.
const POSE_STEP: f64 = 1.0 / 64.0;
/// The share of the progress that reading the meshes takes.
const READING_SHARE: f64 = 0.1;

/// A check for interferences, contacts and small gaps. Making it takes the parts' meshes and places from the scene, and
/// [`run`](Self::run) does the work, on any thread.
///
/// Hidden parts are checked too. Construction geometry, annotations, lines and points are not.
pub struct ClashCheck {
    parts: Parts,
    /// For each part, whether it is in the first set and in the second.
    sets: Vec<[bool; 2]>,
    clearance: f64,
    tolerance: f64,
    earlier: Option<ClashReport>,
}

/// The reason why a [`ClashCheck`] has no result.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ClashError {
    /// The progress callback cancelled the check.
    #[error("the check was cancelled")]
    Cancelled,
    /// A mesh cannot be read, or too many pairs of parts are close to each other.
    #[error(transparent)]
    Scene(#[from] SceneError),
}

/// The meshes of two parts, and the rounded numbers of their placements.
type PairKey = ([usize; 2], [u64; 21]);

impl ClashCheck {
    /// Checks each part inside these instances against each other.
    pub fn among(
        scene: &Scene,
        instances: impl Instances,
        options: &ClashOptions,
    ) -> Result<Self, SceneError> {
        Self::new(scene, instances.into_iter().map(|instance| (instance.into(), [true; 2])), options)
    }

    /// Checks each part inside the first instances against each part inside the second.
    pub fn between(
        scene: &Scene,
        first: impl Instances,
        second: impl Instances,
        options: &ClashOptions,
    ) -> Result<Self, SceneError> {
        let first = first.into_iter().map(|instance| (instance.into(), [true, false]));
        Self::new(
            scene,
            first.chain(second.into_iter().map(|instance| (instance.into(), [false, true]))),
            options,
        )
    }

    /// Keeps what an earlier check found between the parts that have not changed since, and compares only the others.
    /// The result is the same as without it.
    #[must_use]
    pub fn since(self, earlier: &ClashReport) -> Self {
        let is_comparable = earlier.0.lengths == [self.clearance, self.tolerance];
        Self { earlier: is_comparable.then(|| earlier.clone()), ..self }
    }

    /// Does the check, on all cores. The meshes that it reads stay in memory until it ends.
    pub fn run(self) -> Result<ClashReport, ClashError> {
        self.run_with_progress(|_| ControlFlow::Continue(()))
    }

    /// Like [`run`](Self::run), and calls a function on any thread with the fraction that is done. That function cancels
    /// the check by returning `Break`.
    pub fn run_with_progress(
        self,
        on_progress: impl Fn(f64) -> ControlFlow<()> + Sync,
    ) -> Result<ClashReport, ClashError> {
        let earlier_indices = self.earlier_indices();
        let boxes =
            map_with_progress(&earlier_indices, 0.0..READING_SHARE, &on_progress, |index, earlier| {
                let (Some(report), Some(earlier)) = (&self.earlier, earlier) else {
                    return self.box_of(index);
                };
                Ok(report.0.parts[*earlier as usize].aabb)
            })?;
        let pairs = self.near_pairs(&boxes, &earlier_indices)?;
        let (distinct, distinct_of_pair) = self.distinct_pairs(&pairs)?;
        let findings =
            map_with_progress(&distinct, READING_SHARE..1.0, &on_progress, |_, &pair| self.compare(pair))?;

        let new = pairs.iter().zip(distinct_of_pair);
        let new = new.filter_map(|(&pair, distinct)| Some((pair, self.clash_of(pair, findings[distinct]?))));
        let mut clashes = Vec::from_iter(new.chain(self.kept_clashes(&earlier_indices)));
        clashes.sort_unstable_by_key(|(pair, clash)| (clash.kind, *pair));
        let (indices, clashes) = clashes.into_iter().unzip();
        let parts = self.parts.placed.iter().zip(boxes).enumerate().map(|(index, (part, aabb))| {
            CheckedPart { instance: part.instance.clone(), state: self.state_of(index), aabb }
        });
        let lengths = [self.clearance, self.tolerance];
        let compared_pairs = distinct.len();
        Ok(ClashReport(Arc::new(ReportData {
            clashes,
            compared_pairs,
            indices,
            parts: parts.collect(),
            lengths,
        })))
    }

    fn new(
        scene: &Scene,
        tops: impl Iterator<Item = (Instance, [bool; 2])>,
        options: &ClashOptions,
    ) -> Result<Self, SceneError> {
        let tolerance = options.tolerance.unwrap_or_else(|| default_tolerance(scene));
        require_positive(tolerance, "the tolerance of a contact")?;
        require((0.0..f64::INFINITY).contains(&options.clearance), "a clearance", "finite and not negative")?;
        let mut parts = Parts::default();
        let mut sets = Vec::<[bool; 2]>::new();
        // A part may lie inside several of the instances.
        let mut indices = FxHashMap::default();
        for (top, own) in tops {
            let first = parts.placed.len();
            parts.add_inside(scene, &top)?;
            for part in parts.placed.split_off(first) {
                let index = *indices.entry(part.instance.clone()).or_insert(sets.len());
                if index == sets.len() {
                    sets.push(own);
                    parts.placed.push(part);
                }
                sets[index] = [0, 1].map(|set| sets[index][set] || own[set]);
            }
        }
        Ok(Self { parts, sets, clearance: options.clearance, tolerance, earlier: None })
    }

    fn part(&self, index: u32) -> &PlacedPart {
        &self.parts.placed[index as usize]
    }

    fn state_of(&self, index: usize) -> PartState {
        let part = &self.parts.placed[index];
        PartState {
            world: part.world,
            meshes: self.parts.sources[part.source].stamps.clone(),
            sets: self.sets[index],
        }
    }

    /// For each part that has not changed, its index in the earlier check.
    fn earlier_indices(&self) -> Vec<Option<u32>> {
        let earlier = self.earlier.as_ref().map_or(&[][..], |report| &report.0.parts);
        let by_instance = FxHashMap::from_iter(earlier.iter().map(|part| &part.instance).zip(0_u32..));
        let find = |(index, part): (usize, &PlacedPart)| {
            by_instance
                .get(&part.instance)
                .copied()
                .filter(|&at| earlier[at as usize].state == self.state_of(index))
        };
        self.parts.placed.iter().enumerate().map(find).collect()
    }

    fn kept_clashes(&self, earlier_indices: &[Option<u32>]) -> impl Iterator<Item = ([u32; 2], Clash)> {
        let new_indices = (0..).zip(earlier_indices).filter_map(|(new, earlier)| Some(((*earlier)?, new)));
        let new_indices = FxHashMap::<u32, u32>::from_iter(new_indices);
        let earlier = self.earlier.iter().flat_map(|report| report.0.indices.iter().zip(&report.0.clashes));
        earlier.filter_map(move |([a, b], clash)| {
            let pair = [*new_indices.get(a)?, *new_indices.get(b)?];
            let ordered = self.ordered(pair)?;
            let mut clash = clash.clone();
            if ordered != pair {
                clash.parts.reverse();
                clash.points.reverse();
            }
            Some((ordered, clash))
        })
    }

    fn box_of(&self, index: usize) -> Result<Aabb, SceneError> {
        let part = &self.parts.placed[index];
        let own =
            self.parts.sources[part.source].shape()?.aabb(|mesh| mesh.max_deviation + mesh.max_looseness);
        Ok(own.transformed(&part.world))
    }

    /// The part of the first set comes first, or else that which is first in the tree. `None` if the two are not to be
    /// compared.
    fn ordered(&self, [a, b]: [u32; 2]) -> Option<[u32; 2]> {
        let fits = |&[a, b]: &[u32; 2]| self.sets[a as usize][0] && self.sets[b as usize][1];
        [[a.min(b), a.max(b)], [a.max(b), a.min(b)]].into_iter().find(fits)
    }

    /// The pairs whose boxes are within reach, and of which at least one part is new or has changed.
    fn near_pairs(
        &self,
        boxes: &[Aabb],
        earlier_indices: &[Option<u32>],
    ) -> Result<Vec<[u32; 2]>, SceneError> {
        let has_changed = |index: u32| earlier_indices[index as usize].is_none();
        let tree = |set: usize, changed: Option<bool>| {
            let fits = |&index: &u32| {
                self.sets[index as usize][set] && changed.is_none_or(|is| is == has_changed(index))
            };
            let parts = Vec::from_iter((0..boxes.len() as u32).filter(fits));
            let (bvh, order) = Tree::over(&Vec::from_iter(parts.iter().map(|&index| boxes[index as usize])))?;
            Some((bvh, Vec::from_iter(order.into_iter().map(|at| parts[at as usize]))))
        };
        let mut pairs = Vec::new();
        for (is_first_changed, is_second_changed) in [(true, None), (false, Some(true))] {
            let Some(first) = tree(0, Some(is_first_changed)) else { continue };
            let Some(second) = tree(1, is_second_changed) else { continue };
            let mut near =
                NearLeaves::new([&first.0, &second.0].map(|bvh| Tree { bvh, placement: DAffine3::IDENTITY }));
            while let Some([a, b]) = near.next_within(self.clearance.max(self.tolerance)) {
                let pair = [first.1[a.start as usize], second.1[b.start as usize]];
                if pair[0] != pair[1] && self.ordered(pair) == Some(pair) {
                    pairs.push(pair);
                }
                if pairs.len() > MAX_PAIRS {
                    return Err(SceneError::OverBudget { what: "a clash check" });
                }
            }
        }
        // So that the same pair stands for its fellows in every run, and neighbours in memory are compared together.
        pairs.sort_unstable();
        Ok(pairs)
    }

    /// The first of each set of alike pairs, and for each pair the index of that one.
    fn distinct_pairs(&self, pairs: &[[u32; 2]]) -> Result<(Vec<[u32; 2]>, Vec<usize>), SceneError> {
        let mut indices = FxHashMap::default();
        let mut distinct = Vec::new();
        let index_of = |&pair: &[u32; 2]| {
            let index = *indices.entry(self.key_of(pair)?).or_insert(distinct.len());
            if index == distinct.len() {
                distinct.push(pair);
            }
            Ok(index)
        };
        let of_pairs = pairs.iter().map(index_of).collect::<Result<_, SceneError>>()?;
        Ok((distinct, of_pairs))
    }

    fn key_of(&self, pair: [u32; 2]) -> Result<PairKey, SceneError> {
        let sources = pair.map(|index| self.part(index).source);
        let placements = self.space_of(pair).placements;
        let mut numbers = [0.0; 21];
        for side in 0..2 {
            let aabb = self.parts.sources[sources[side]].shape()?.aabb(|_| 0.0);
            let farthest = aabb.min.abs().max(aabb.max.abs()).max_element();
            (placements[side].matrix3 * farthest).write_cols_to_slice(&mut numbers[9 * side..]);
        }
        placements[1].translation.write_to_slice(&mut numbers[18..]);
        Ok((sources, numbers.map(|number| ((number / (self.tolerance * POSE_STEP)).round() + 0.0).to_bits())))
    }

    fn space_of(&self, pair: [u32; 2]) -> PairSpace {
        PairSpace::new(pair.map(|index| &self.part(index).world))
    }

    fn compare(&self, pair: [u32; 2]) -> Result<Option<Finding>, SceneError> {
        let placements = self.space_of(pair).placements;
        let placed = |side: usize| {
            self.parts.sources[self.part(pair[side]).source]
                .shape()
                .map(|shape| PlacedShape::new(shape, placements[side]))
        };
        Ok(classify([&placed(0)?, &placed(1)?], self.clearance, self.tolerance))
    }

    fn clash_of(&self, pair: [u32; 2], Finding { kind, distance, points, is_approximate }: Finding) -> Clash {
        let to_world = self.space_of(pair).to_world;
        let parts = pair.map(|index| self.part(index).instance.clone());
        Clash {
            parts,
            kind,
            distance,
            points: points.map(|point| to_world.transform_point3(point)),
            is_approximate,
        }
    }
}

fn map_with_progress<T: Sync, R: Send>(
    items: &[T],
    shares: Range<f64>,
    on_progress: &(impl Fn(f64) -> ControlFlow<()> + Sync),
    work: impl Fn(usize, &T) -> Result<R, SceneError> + Sync,
) -> Result<Vec<R>, ClashError> {
    let done = AtomicUsize::new(0);
    let step = |(index, item)| {
        let result = work(index, item)?;
        let fraction = (done.fetch_add(1, Relaxed) + 1) as f64 / items.len() as f64;
        let flow = on_progress(shares.start + fraction * (shares.end - shares.start));
        if flow.is_break() { Err(ClashError::Cancelled) } else { Ok(result) }
    };
    threads::try_map(items.iter().enumerate(), step)
}

impl fmt::Debug for ClashCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClashCheck").field("parts", &self.parts.placed.len()).finish_non_exhaustive()
    }
}

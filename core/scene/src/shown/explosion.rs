//! The steps of an exploded view.

use std::sync::Arc;

use pleach_geometry::glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

use crate::instance::Instance;
use crate::scene::Scene;

/// An ordered list of steps that take an assembly apart. It changes no document: a view shows it through its
/// `Appearance`. Cloning is cheap.
///
/// An *amount* says how far the explosion has got. At 0 all is assembled and at 1 all is apart, and each step takes an
/// equal share in between.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Explosion {
    steps: Arc<Vec<ExplodeStep>>,
}

/// The moves of an [`Explosion`] that happen together.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct ExplodeStep {
    /// The moves.
    pub moves: Vec<ExplodeMove>,
}

/// One instance's move in a step of an [`Explosion`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ExplodeMove {
    /// The instance that moves, with all inside it.
    pub instance: Instance,
    /// The whole move, in world coordinates.
    pub translation: DVec3,
    /// Other instances that go along, such as the loosened screws of a cover.
    pub riders: Vec<Instance>,
}

/// The path that one move of an [`Explosion`] has taken so far.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Trail {
    /// The instance that has moved.
    pub instance: Instance,
    /// Where the middle of the instance would be without the move, and where it is with it.
    pub ends: [DVec3; 2],
}

impl ExplodeMove {
    /// A move without riders.
    pub fn new(instance: Instance, translation: DVec3) -> Self {
        Self { instance, translation, riders: Vec::new() }
    }
}

impl ExplodeStep {
    /// A step of these moves.
    pub fn new(moves: impl IntoIterator<Item = ExplodeMove>) -> Self {
        Self { moves: moves.into_iter().collect() }
    }
}

impl Explosion {
    /// An explosion of these steps.
    pub fn new(steps: impl IntoIterator<Item = ExplodeStep>) -> Self {
        Self { steps: Arc::new(steps.into_iter().collect()) }
    }

    /// The steps, in the order of taking apart.
    pub fn steps(&self) -> &[ExplodeStep] {
        &self.steps
    }

    /// The steps, to add, change, reorder or remove some.
    pub fn steps_mut(&mut self) -> &mut Vec<ExplodeStep> {
        Arc::make_mut(&mut self.steps)
    }

    /// The amount at which so many steps are complete.
    pub fn amount_after(&self, steps: usize) -> f64 {
        (steps as f64 / self.steps.len().max(1) as f64).min(1.0)
    }

    /// How many steps have begun at an amount.
    pub fn steps_begun(&self, amount: f64) -> usize {
        (self.progress(amount).ceil() as usize).min(self.steps.len())
    }

    /// The displacements at an amount. An instance may have several.
    pub fn displacements(&self, amount: f64) -> Vec<(Instance, DAffine3)> {
        let moved = self.moved(amount).flat_map(|(own, by)| {
            [&own.instance]
                .into_iter()
                .chain(&own.riders)
                .map(move |each| (each.clone(), DAffine3::from_translation(by)))
        });
        moved.collect()
    }

    /// The trails at an amount, the latest first. `shown` is the scene as a view shows it at that amount.
    pub fn trails(&self, assembled: &Scene, shown: &Scene, amount: f64) -> impl Iterator<Item = Trail> {
        // An instance's earlier trail ends where its later one starts.
        let mut later = FxHashMap::<&Instance, DVec3>::default();
        self.moved(amount).rev().filter_map(move |(own, by)| {
            let instance = shown.follow(&own.instance).ok()?;
            // What has parted inside a subassembly must not shift its trail.
            let aabb =
                Some(assembled.local_bounds(&instance).ok()?.aabb()).filter(|aabb| !aabb.is_empty())?;
            let middle = shown.world_transform(&instance).ok()?.transform_point3(aabb.center());
            let back = later.entry(&own.instance).or_default();
            *back += by;
            Some(Trail { instance, ends: [middle - *back, middle - *back + by] })
        })
    }

    /// In steps. An amount that is a whole number of them stays one, in spite of rounding.
    fn progress(&self, amount: f64) -> f64 {
        let steps = amount * self.steps.len() as f64;
        if (steps - steps.round()).abs() < 1e-9 { steps.round() } else { steps }
    }

    /// The moves that have begun, each with its translation so far.
    fn moved(&self, amount: f64) -> impl DoubleEndedIterator<Item = (&ExplodeMove, DVec3)> {
        let progress = self.progress(amount);
        self.steps[..self.steps_begun(amount)].iter().enumerate().flat_map(move |(index, step)| {
            step.moves.iter().map(move |own| (own, own.translation * (progress - index as f64).min(1.0)))
        })
    }
}

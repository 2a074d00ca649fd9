use std::sync::Arc;

use pleach_scene::batching::InstanceRanges;
use pleach_scene::pick_tree::rays_within;
use pleach_scene::{Instance, RayOptions, Scene};
use rustc_hash::FxHashSet;

/// What an appearance isolates and what it leaves unghosted, in one state of a scene's structure.
#[derive(Debug)]
pub(crate) struct Layers {
    pub(crate) isolated: Option<Layer>,
    pub(crate) focused: Option<Layer>,
    /// They meet only what is in both.
    pub(crate) rays: RayOptions,
}

/// Some living instances.
#[derive(Debug)]
pub(crate) struct Layer {
    pub(crate) coverage: InstanceRanges,
    above: FxHashSet<Instance>,
}

impl Layers {
    pub(super) fn new(scene: &Scene, isolated: Option<&[Instance]>, focused: Option<&[Instance]>) -> Self {
        let [isolated, focused] = [isolated, focused].map(|list| Some(Layer::new(scene, list?)));
        let mut layers = Self { isolated, focused, rays: RayOptions::default() };
        let listed = layers.both().flat_map(|layer| layer.coverage.instances());
        layers.rays = rays_within(listed.filter(|instance| layers.lets_picks_meet(instance)));
        layers
    }

    pub(crate) fn lets_picks_meet(&self, instance: &Instance) -> bool {
        self.both().all(|layer| layer.coverage.covers(instance))
    }

    /// Whether isolating leaves any of it.
    pub(crate) fn shows(&self, instance: &Instance) -> bool {
        self.isolated.iter().all(|layer| layer.coverage.covers(instance) || layer.above.contains(instance))
    }

    /// What isolating leaves of a coverage, unless nothing is isolated.
    pub(crate) fn left_of(&self, coverage: &InstanceRanges) -> Option<Arc<InstanceRanges>> {
        self.isolated.as_ref().map(|layer| coverage.overlap(&layer.coverage))
    }

    fn both(&self) -> impl Iterator<Item = &Layer> {
        self.isolated.iter().chain(&self.focused)
    }
}

impl Layer {
    fn new(scene: &Scene, instances: &[Instance]) -> Self {
        let alive: Vec<_> = instances.iter().filter_map(|instance| scene.follow(instance).ok()).collect();
        let mut above = FxHashSet::default();
        for instance in &alive {
            instance.ancestors().skip(1).all(|ancestor| above.insert(ancestor.clone()));
        }
        Self { coverage: InstanceRanges::new(alive), above }
    }
}

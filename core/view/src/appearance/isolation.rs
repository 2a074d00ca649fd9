use std::sync::Arc;

use pleach_scene::batching::InstanceRanges;
use pleach_scene::pick_tree::rays_within;
use pleach_scene::{Instance, RayOptions, Scene};
use rustc_hash::FxHashSet;

/// What an appearance isolates and what it leaves unghosted, in one state of a scene's structure.
#[derive(Debug)]
pub(crate) struct InstanceFilter {
    pub(crate) isolated: Option<InstanceSet>,
    pub(crate) unghosted: Option<InstanceSet>,
    /// They meet only what is in both.
    pub(crate) rays: RayOptions,
}

/// Some living instances.
#[derive(Debug)]
pub(crate) struct InstanceSet {
    pub(crate) ranges: InstanceRanges,
    ancestors: FxHashSet<Instance>,
}

impl InstanceFilter {
    pub(super) fn new(scene: &Scene, isolated: Option<&[Instance]>, unghosted: Option<&[Instance]>) -> Self {
        let [isolated, unghosted] = [isolated, unghosted].map(|list| Some(InstanceSet::new(scene, list?)));
        let mut filter = Self { isolated, unghosted, rays: RayOptions::default() };
        let listed = filter.sets().flat_map(|set| set.ranges.instances());
        filter.rays = rays_within(listed.filter(|instance| filter.shows_unghosted(instance)));
        filter
    }

    pub(crate) fn shows_unghosted(&self, instance: &Instance) -> bool {
        self.sets().all(|set| set.ranges.covers(instance))
    }

    /// Whether isolating leaves any of it.
    pub(crate) fn shows(&self, instance: &Instance) -> bool {
        self.isolated.iter().all(|set| set.ranges.covers(instance) || set.ancestors.contains(instance))
    }

    /// What isolating leaves of a coverage, unless nothing is isolated.
    pub(crate) fn isolated_part_of(&self, ranges: &InstanceRanges) -> Option<Arc<InstanceRanges>> {
        self.isolated.as_ref().map(|set| ranges.overlap(&set.ranges))
    }

    fn sets(&self) -> impl Iterator<Item = &InstanceSet> {
        self.isolated.iter().chain(&self.unghosted)
    }
}

impl InstanceSet {
    fn new(scene: &Scene, instances: &[Instance]) -> Self {
        let alive: Vec<_> = instances.iter().filter_map(|instance| scene.follow(instance).ok()).collect();
        let mut ancestors = FxHashSet::default();
        for instance in &alive {
            for ancestor in instance.ancestors().skip(1) {
                if !ancestors.insert(ancestor.clone()) {
                    break;
                }
            }
        }
        Self { ranges: InstanceRanges::new(alive), ancestors }
    }
}

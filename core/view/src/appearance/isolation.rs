//! Isolation and ghosting, resolved to sets of instances.

use std::sync::Arc;

use pleach_scene::batching::{InstanceLabels, InstanceRanges};
use pleach_scene::pick_tree::rays_within;
use pleach_scene::{Instance, RayOptions, Scene};
use rustc_hash::FxHashSet;

/// The instances that an appearance isolates and those that it leaves unghosted, resolved for one state of a scene's
/// structure.
#[derive(Debug)]
pub(crate) struct InstanceFilter {
    pub(crate) isolated: Option<InstanceSet>,
    pub(crate) unghosted: Option<InstanceSet>,
    /// Limits pick rays to the instances that are in both sets.
    pub(crate) rays: RayOptions,
}

/// Living instances, with everything below them.
#[derive(Debug)]
pub(crate) struct InstanceSet {
    pub(crate) ranges: InstanceRanges,
    /// Each instance has the label 0.
    pub(crate) labels: InstanceLabels,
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

    /// Whether isolation leaves any part of the instance visible.
    pub(crate) fn shows(&self, instance: &Instance) -> bool {
        self.isolated.iter().all(|set| set.ranges.covers(instance) || set.ancestors.contains(instance))
    }

    /// The part of `ranges` that isolation leaves visible, or `None` if nothing is isolated.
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
        let labels = InstanceLabels::new(alive.iter().map(|instance| (instance.clone(), 0)));
        Self { ranges: InstanceRanges::new(alive), labels, ancestors }
    }
}

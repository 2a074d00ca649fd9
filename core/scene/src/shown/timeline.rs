use pleach_geometry::glam::DAffine3;
use pleach_geometry::{GeometryError, affine};
use rustc_hash::FxHashMap;

use crate::instance::Instance;

/// Keyframe animation: displacements of instances over time, for a mechanism or a sequence of assembly. A view shows one
/// moment through `Appearance::displacing`.
///
/// Between two keys, an instance moves along a screw, so a turn about a hinge keeps the hinge in place. It turns the
/// shorter way, so keys must be less than half a turn apart.
#[derive(Debug, Clone, Default)]
pub struct Timeline {
    /// The keys of each instance, by their times.
    tracks: FxHashMap<Instance, Vec<(f64, DAffine3)>>,
}

impl Timeline {
    /// Sets the displacement that an instance has at a time.
    pub fn set_key(
        &mut self,
        instance: &Instance,
        time: f64,
        displacement: DAffine3,
    ) -> Result<(), GeometryError> {
        if !(time.is_finite() && displacement.is_finite()) {
            return Err(GeometryError::NotFinite { what: "a key of a timeline" });
        }
        let keys = self.tracks.entry(instance.clone()).or_default();
        let replaced = keys.partition_point(|key| key.0 < time)..keys.partition_point(|key| key.0 <= time);
        keys.splice(replaced, [(time, displacement)]);
        Ok(())
    }

    /// The time of the last key, or 0 if that is greater.
    pub fn end(&self) -> f64 {
        self.tracks.values().filter_map(|keys| keys.last()).fold(0.0, |end, key| key.0.max(end))
    }

    /// The displacements at a time. Before its first key and after its last, an instance rests there.
    pub fn at(&self, time: f64) -> impl Iterator<Item = (Instance, DAffine3)> {
        self.tracks.iter().map(move |(instance, keys)| {
            let next = keys.partition_point(|key| key.0 <= time);
            let [(start, from), (end, to)] =
                [next.saturating_sub(1), next.min(keys.len() - 1)].map(|index| &keys[index]);
            let between = || affine::interpolate(from, to, (time - start) / (end - start));
            (instance.clone(), if start == end { *from } else { between() })
        })
    }
}
